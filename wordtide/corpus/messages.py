"""Rewords what a study would say for someone who has no study: it names an argument where it named a key of a file."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wordtide.core.errors import UserError
from wordtide.corpus.arguments import TOP, Arguments
from wordtide.corpus.slices import KEYWORDS

_FILE = r"(?:study|review)\.toml"
_UNDER_TABLE = r"[Uu]nder \[(\w+)[^\]]*\]"
# The tables whose keys stand under the name of a source or a seed.
_NAMED_TABLES = {
    "source": r"sources\.[\w.-]+",
    "columns": r"sources\.[\w.-]+\.columns",
    "domains": r"domains\.[^:]+?",
}
# Applied in this order, once each key has its argument's name.
_PHRASES: dict[str, str | Callable[[re.Match[str]], str]] = {
    rf"^{_FILE}: ": "",
    # A slice's keys are those of a call of its own, and a table alone is no argument.
    rf"^slices\..+?\.({'|'.join(KEYWORDS)})(?=:| = )": lambda found: KEYWORDS[found[1]],
    r"^(?:(?:slices|comparisons)\..+?|bursts|meaning): ": "",
    r"\bquery of slices\.": "query of the slice ",
    r"^(\w+)\.(\w+) is missing": r"\1: '\2' is missing",
    r"must be a table\. Write .*": "must be a dict, or a list of them where it takes several.",
    rf"\bwhich {_FILE} names": "which you name",
    rf"\bis set in {_FILE}": "was asked for",
    rf"a comparison in {_FILE}": "two slices as `a` and `b`",
    r" and the lists under \[text\]": ", `drop` and `include`",
    r"excluded under \[templates\]": "left out by `exclude`",
    rf"(?:In {_FILE}|(?=U){_UNDER_TABLE}), (?P<first>\w)": lambda found: found["first"].upper(),
    rf" (?:{_UNDER_TABLE}|under (?:its|the) source|(?:in|to) {_FILE})": "",
    r", in a source of its own if other files need the present one": "",
    r"; a relative path starts at the study's folder": "",
    r"^sources\.[\w.-]+\.variables\.[^:]+: ": "variables: ",
    r"a few in a table of your own, and join .*": "a few first.",
    r"If it is a table to join, .*?\? ": "",
    # From TOML to Python. An equation in brackets is a statistic.
    r"columns = \{ (.*?) \}": r"\1",
    r'" = "': '": "',
    r"(?<!\()\b(\w+) = ": r"\1=",
    r"(?<==)(true|false)\b": lambda found: found[0].title(),
    r"\b([Tt]he|[Tt]his|[Aa]) study\b": r"\1 corpus",
    r"\bOn line (\d+)": r"In row \1",
}
# What the user wrote stays as it is. An apostrophe within a word opens no quotation.
_QUOTED = r"(?<!\w)'[^']*'(?!\w)|“[^”]*”"
_HELD = "\ue000"


def without_files(text: str) -> str:
    """Where it tells what was read, since a frame's file is the corpus' own affair."""
    read = r"(?<=[Rr]ead )([\d,]+ \w+) from [\d,]+ files?( of)?"
    return re.sub(read, lambda found: f"{found[1]} from" if found[2] else found[1], text)


@dataclass(frozen=True)
class Wording:
    """How one call speaks."""

    arguments: Arguments
    folder: Path
    """The corpus' own, which no message should name."""
    files: Mapping[str, str]
    """Each source's file in it."""

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            raise UserError(self.reworded(str(error))) from None

    def reworded(self, text: str) -> str:
        text = self._with_frames(without_files(text.replace(_HELD, "")))
        if "slices." in text:
            text = re.sub(r"'(from|to)' (?=\(\d)", lambda found: f"{KEYWORDS[found[1]]} ", text)
        quotations = re.findall(_QUOTED, text)
        text = re.sub(_QUOTED, lambda found: f"{_HELD}{quotations.index(found[0])}{_HELD}", text)
        text = self._with_arguments(text)
        for pattern, replacement in _PHRASES.items():
            text = re.sub(pattern, replacement, text)
        return re.sub(rf"{_HELD}(\d+){_HELD}", lambda found: quotations[int(found[1])], text)

    def _with_frames(self, text: str) -> str:
        for source, file in self.files.items():
            frame = "the frame" if len(self.files) == 1 else f"the frame of {source!r}"
            text = re.sub(rf"{re.escape(str(self.folder / file))}\b|\b{file}\b", frame, text)
        return re.sub(r"^the frame", "The frame", text)

    def _with_arguments(self, text: str) -> str:
        """A key is known by its path, as `pairs.radius`, or by a table that the message names beside it."""
        tables = re.findall(_UNDER_TABLE, text) + (["source"] if "its source" in text else [])
        for table in tables:
            text = re.sub(r"(?<!\{ )\b\w+(?= = | under \[|` )", partial(self._keyword, table), text)
        for table, name in dict.fromkeys(self.arguments.keys.values()):
            path = f"(?<=: ){name}" if table == TOP else rf"\b{_NAMED_TABLES.get(table, table)}\.{name}"
            # A number after it is the place in its list.
            text = re.sub(rf"{path}\b(?:\.\d+)?", self.arguments.name_of(table, name) or name, text)
        return text

    def _keyword(self, table: str, key: re.Match[str]) -> str:
        return self.arguments.name_of(table, key[0]) or key[0]
