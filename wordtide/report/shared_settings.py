"""A study's settings as they are shared. Text stays only under the keys that are listed here."""

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import PureWindowsPath
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from wordtide.analysis.axes.settings import Axes
from wordtide.analysis.leads.settings import Leads, Series
from wordtide.analysis.measures.settings import dictionary_files
from wordtide.core.figure_settings import Figures
from wordtide.core.path_variables import braced_names
from wordtide.core.section import WordList
from wordtide.core.settings import BUILT_IN_SLICES, Settings
from wordtide.core.study import FROZEN_FILE, SETTINGS_FILE, Study
from wordtide.core.user_files import read_toml
from wordtide.core.variable_names import AUTHOR, BUILT_IN_VARIABLES
from wordtide.ingest.words.tokenizer import split_phrases
from wordtide.report.shared_names import RUN, spelling

LEFT_OUT = "(left out)"
_CODES = {"timezone", "language", "languages", "encoding", "format", "shipped", "alignments", "cron"}
_NAMES = {
    "sources",
    "slices",
    "comparisons",
    "series",
    "own",
    "slice",
    "a",
    "b",
    "follow",
    "variables",
    "by",
    "key",
    "cut",
}
# Their entries are mostly copied from the report, so they are shown only as far as the tables show them.
_FROM_POSTS = {"phrases", "apart"}
# These are copied from a tree. One that the tables lack may be a forgotten author's.
_THEME_TERMS = {"terms", "merge"}
_WORD_LISTS = {"keep", "drop", "include", *_FROM_POSTS}
_WORDS = {
    *_WORD_LISTS,
    "seeds",
    "domains",
    "sense",
    "replace",
    "words",
    "keywords",
    "plus",
    "minus",
    "hashtag",
    "theme",
    "subtheme",
}
# The tables hold these too.
_QUOTED = {"query", "queries", "measures", "hypothesis", "theme_name"}
_PROSE = {"title", *_QUOTED}
# A handle, an address, or anything else that is written as they are.
_ADDRESS = re.compile(
    r"""[^\s"()]*(?:@|://|www\.|\w\.[a-z]{2,}/|\b(?:u|user)/|\.bsky\.|\w#\d{4})[^\s"()]*(?<!,)""",
    re.IGNORECASE,
)
# Nine digits or more, unless they open with a date or a year, as the names of slices often do.
_DATED = r"(?:19|20)\d\d\b|\d\d?[-.]\d\d?[-.](?:19|20)\d\d"
_PHONE = re.compile(
    rf"(?<![\d.-])(?<!\d )(?!{_DATED})[+(]*\d(?:[-. ()]{{0,2}}\d){{8,}}(?: ?(?:x|ext\.?) ?\d+)?"
)
_LONGEST_NAME = 6  # In runs of letters.


class _SharedStudy(Study):
    """It keeps its folder, which holds a frozen result's version, but is not called after it."""

    @property
    def title(self) -> str:
        return self.settings.title or "A shared study"


class Disguise:
    """The settings without the handles, addresses and authors' names that the user wrote into them."""

    def __init__(
        self,
        study: Study,
        authors_among: Callable[[Collection[str]], set[str]],
        measures: Collection[str] = (),
        variables: Collection[str] = (),
    ) -> None:
        """`measures` has the names of the declared ones, among which are a dictionary's categories.

        `variables` has those of the tables, which tell a variable in a path from a folder's own braces.
        """
        self._variables = variables
        self._study, settings = study, study.settings
        given: list[tuple[str, str]] = []
        self._rewritten(settings, "", lambda key, text: given.append((key, text)) or text)  # type: ignore[func-returns-value]
        given += [("measures", name) for name in measures] + [("variables", name) for name in variables]
        own = [text for key, text in given if key in _NAMES | _WORDS | _PROSE]
        self._authors = authors_among({spelling(text[a:b]) for text in own for a, b in _spans(text)})
        self.numbers: dict[str, str] = {}
        self.series = [*settings.sources, *settings.named(Series)]
        """The series that are no communities."""
        poles = [word for sides in settings[Axes].seeds.values() for side in sides for word in side]
        phrases = [*poles, *(text for key, text in given if key in (_WORDS - _FROM_POSTS) | {"queries"})]
        self.words = {word for words in self._split(*phrases) for word in words}
        """Those that the settings name, as the tables spell them."""
        built_in = {*BUILT_IN_SLICES, *BUILT_IN_VARIABLES, AUTHOR, "month", "quarter", "year"}
        self.renamed = {
            text: self._number(text) if key in _NAMES else self._without_people(text)
            for key, text in given
            if (key in _QUOTED or (key in _NAMES and text not in built_in)) and self._names_someone(text)
        }
        """The names and queries that the tables hold too, where they have to change."""
        self.quoted = self.renamed | {
            word: LEFT_OUT
            for phrase in filter(self._names_someone, phrases)
            for words in self._split(phrase)
            for word in (phrase, *filter(self._names_someone, (*words, "_".join(words))))
            if word not in self.renamed
        }
        """The same for what the tables' sentences quote."""
        self.quoted |= {PureWindowsPath(path).name: LEFT_OUT for path in dictionary_files(settings).values()}

    def study(self, alias: Callable[[str, str], str], value_alias: Callable[[str, str], str]) -> Study:
        """`alias` gives a word's or a community's, as the tables have it, and `value_alias` a variable's value's."""

        def shared(key: str, text: str) -> str:
            if key in _CODES:
                return text
            if key in _NAMES | {"queries", "measures"}:
                return self.renamed.get(text, text)
            if key == "communities":
                return alias("community", text)
            if key in _THEME_TERMS:
                return alias("word", text)
            if key == "paths":
                names = (
                    self.renamed.get(name, name) for name in braced_names(text) if name in self._variables
                )
                return "/".join([LEFT_OUT, *(f"{{{name}}}" for name in names)])
            if key in _FROM_POSTS:
                [words] = self._split(text.replace("_", " "))
                if any(alias("word", word).startswith("(word-") for word in (*words, "_".join(words))):
                    return self._number(text)
            if key in _WORDS and self._names_someone(text):
                [words] = self._split(text)
                hidden = alias("word", words[0]) if len(words) == 1 else ""
                return hidden if hidden.startswith("(word-") else self._number(text)
            return self._without_people(text) if key in _WORDS | _PROSE else LEFT_OUT

        settings = self._with_values(self._rewritten(self._study.settings, "", shared), value_alias)
        # A study without a title has its folder's name, and a frozen result's record has that as its title.
        if (self._study.folder / FROZEN_FILE).exists():
            written = read_toml(self._study.folder / SETTINGS_FILE)
            settings = settings if written.get("title") else settings.model_copy(update={"title": None})
        return _SharedStudy(self._study.folder, settings)

    def _with_values(self, shared: Settings, alias: Callable[[str, str], str]) -> Settings:
        """With the values that slices, leads and colours go by, whose aliases depend on their variable."""
        own = self._study.settings
        slices = {}
        for (name, masked), declared in zip(shared.slices.items(), own.slices.values(), strict=True):
            where = {
                self.renamed.get(variable, variable): [alias(variable, value) for value in values]
                for variable, values in declared.where.items()
            }
            slices[name] = masked.model_copy(update={"where": where})
        groups = [alias(own[Leads].by or "", value) for value in own[Leads].groups]
        leads = shared[Leads].model_copy(update={"groups": groups})
        colours = {
            self.renamed.get(variable, variable): {
                alias(variable, value): tone for value, tone in chosen.items()
            }
            for variable, chosen in own[Figures].colours.items()
        }
        # No copy holds a figure's key, which only finds the figure that has that name there too.
        named = {
            name: figure.model_copy(update={"title": figure.title and self._without_people(figure.title)})
            for name, figure in own[Figures].named.items()
        }
        figures = own[Figures].model_copy(update={"colours": colours, "named": named})
        return shared.model_copy(update={"slices": slices, "leads": leads, "figures": figures})

    def _rewritten(self, value: Any, key: str, change: Callable[[str, str], str]) -> Any:
        if isinstance(value, BaseModel):
            changes = {}
            for name, field in type(value).model_fields.items():
                given = getattr(value, name)
                if given != field.default and not _is_choice(field.annotation):
                    given = self._study.word_list(given) if field.annotation == WordList else given
                    # Elsewhere a `name` is a column's.
                    inner = "theme_name" if (key, name) == ("named", "name") else name
                    changes[name] = self._rewritten(given, inner, change)
            return value.model_copy(update=changes)
        if isinstance(value, dict):
            # What a source has under a variable's name is a column's.
            below = "column" if key == "variables" else key
            return {change(key, name): self._rewritten(inner, below, change) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self._rewritten(inner, key, change) for inner in value]
        return change(key, value) if isinstance(value, str) else value

    def _split(self, *phrases: str) -> tuple[tuple[str, ...], ...]:
        return split_phrases(phrases, self._study.settings.text.tokenizer) if phrases else ()

    def _names_someone(self, text: str) -> bool:
        return self._without_people(text) != text

    def _without_people(self, text: str) -> str:
        found = [match.span() for pattern in (_ADDRESS, _PHONE) for match in pattern.finditer(text)]
        found += [(a, b) for a, b in _spans(text) if spelling(text[a:b]) in self._authors]
        pieces, end = [], 0
        for a, b in sorted(found, key=lambda span: (span[0], -span[1])):
            if a >= end:
                pieces += [text[end:a], self._number(text[a:b])]
            end = max(end, b)
        return "".join([*pieces, text[end:]])

    def _number(self, name: str) -> str:
        return self.numbers.setdefault(name, f"(name-{len(self.numbers) + 1})")


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Each stretch of a text that could be a name."""
    runs = list(RUN.finditer(text))
    for place, first in enumerate(runs):
        yield from ((first.start(), last.end()) for last in runs[place : place + _LONGEST_NAME])


def _is_choice(annotation: Any) -> bool:
    """Whether a key takes only words of Wordtide's own."""
    inner = [argument for argument in get_args(annotation) if argument is not type(None)]
    return get_origin(annotation) is Literal or (bool(inner) and all(map(_is_choice, inner)))
