"""Reads LIWC's dictionaries: the .dic of 2001 to 2015, and the table of LIWC-22.

A .dic lists its numbered categories between two lines of `%`, and then each entry with the numbers of its own.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, takewhile
from typing import NamedTuple

from wordtide.analysis.measures.dictionary import Context, Dictionary, Entry, category_names
from wordtide.core.errors import UserError, list_some
from wordtide.core.wording import counted, shortened

TERM_COLUMN = "DicTerm"
# A spreadsheet saves it with its empty cells.
PERCENT_LINE = re.compile(r'^[ \t]*"?%"?[ \t]*[,;]*$', re.MULTILINE)
_HEADING = re.compile(r"(?P<indent>\s*)(?P<number>[0-9]{1,9})\s+(?P<name>\S.*)")
# 2007 has `(2 134)125/464`: 125 after a word of category 2 or 134, and else 464. `<of>131/125` looks at the next word.
_CODE = re.compile(
    r"(?:\((?P<before>[0-9 ]{1,99})\)|<(?P<after>[^<>]{1,99})>)?(?P<yes>[0-9]{1,9})(?:/(?P<no>[0-9]{1,9}))?(?:[\s,]+|$)"
)
# 2015 has `(did not) like`, `(53) like*` with a category's number, and `kind (of)`.
_WITH_CONTEXT = re.compile(r"(?:\((?P<before>[^()]+)\) )?(?P<text>.+?)(?: \((?P<after>[^()]+)\))?")
_MOST_CONDITIONS, _LONGEST_LINE = 4, 2000


class _Heading(NamedTuple):
    depth: int
    number: int
    name: str


def read_dic(text: str) -> Dictionary:
    marks = list(PERCENT_LINE.finditer(text))[:2]
    if len(marks) < 2:
        raise UserError("its list of categories does not end in a line of `%`. Add that line.")
    opening, closing = (text.count("\n", 0, mark.start()) + 1 for mark in marks)
    as_csv = re.search(r'^[,;"]*[0-9]+"?([,;])', text[marks[0].end() : marks[1].start()], re.MULTILINE)
    lines = list(_tabbed_lines(text, as_csv[1] if as_csv else "\t"))
    headings = [_heading(number, line) for number, line in lines if opening < number < closing]
    for code, uses in Counter(heading.number for heading in headings).items():
        if uses > 1:
            raise UserError(f"two categories have the number {code}. Give each its own.")
    names = dict(zip((heading.number for heading in headings), _short_names(headings), strict=True))
    codes = _Codes(names, set())
    entries = [entry for number, line in lines if number > closing for entry in codes.entries(number, line)]
    entries = _with_bare_headings(entries, [heading.depth for heading in headings], list(names.values()))
    used = {category for entry in entries for category in entry.categories}
    unlisted = f"Its entries name {counted(len(codes.unlisted), 'number')} that no category has"
    return Dictionary(
        tuple(name for name in names.values() if name in used),
        tuple(entries),
        is_exclusive=True,
        notes=(f"{unlisted}: {list_some(list(map(str, sorted(codes.unlisted))))}.",)
        if codes.unlisted
        else (),
    )


def read_dicx(categories: Sequence[str], rows: Iterable[Sequence[str]]) -> Dictionary:
    """Each row has its line, its entry, and then an `X` under each of the entry's categories."""
    names, entries = category_names(categories), []
    for line, text, *cells in rows:
        for cell in cells:
            if not re.fullmatch(r"[xX]?|[01](?:[.,]0+)?", cell):
                raise UserError(
                    f"line {line} has {shortened(cell, 20)!r} in place of an X. A measure says yes or no, and takes "
                    "no weights. Mark the entries that count with X."
                )
        own = tuple(name for name, cell in zip(names, cells, strict=True) if cell[:1] not in ("", "0"))
        entries += [Entry(text, own)] if text else []
    used = {category for entry in entries for category in entry.categories}
    return Dictionary(tuple(name for name in names if name in used), tuple(entries), is_exclusive=True)


def _tabbed_lines(text: str, separator: str) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, by their numbers, with tabs between their cells."""
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise UserError(
                f"line {number} has over {_LONGEST_LINE:,} characters. Give each entry its own line."
            )
        if tabbed := "\t".join(next(csv.reader([line], delimiter=separator), [])).rstrip():
            yield number, tabbed


def _heading(number: int, line: str) -> _Heading:
    if not (found := _HEADING.fullmatch(line)):
        raise UserError(
            f"line {number}, {shortened(line.strip(), 40)!r}, is no category. Write a number and then a name."
        )
    return _Heading(len(found["indent"].expandtabs()), int(found["number"]), found["name"].partition("\t")[0])


def _short_names(headings: list[_Heading]) -> list[str]:
    """`posemo (Positive Emotions)` is `posemo`, as in LIWC's output, unless another would be too."""
    short = [re.sub(r"(?<=\S) +\(.*\)$", "", heading.name) for heading in headings]
    uses = Counter(short)
    return category_names(
        name if uses[name] == 1 else heading.name for name, heading in zip(short, headings, strict=True)
    )


def _with_bare_headings(entries: list[Entry], depths: list[int], names: list[str]) -> list[Entry]:
    """LIWC gives an entry each level's number. A category that none has stands for those indented under it."""
    used = {category for entry in entries for category in entry.categories}
    above: dict[str, list[str]] = {}
    for place, name in enumerate(names):
        later = range(place + 1, len(names)) if name not in used else ()
        for under in takewhile(lambda other, own=place: depths[other] > depths[own], later):  # type: ignore[misc]
            above.setdefault(names[under], []).append(name)

    def with_headings(own: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*own, *(heading for name in own for heading in above.get(name, ()))]))

    return [entry._replace(categories=with_headings(entry.categories)) for entry in entries]


@dataclass(frozen=True)
class _Codes:
    """Reads the lines of entries, and notes the numbers that no category has."""

    names: Mapping[int, str]
    unlisted: set[int]

    def entries(self, number: int, line: str) -> Iterator[Entry]:
        """A line's entry, once for each choice of its conditions that can hold."""
        written, codes = self._split(number, line.strip())
        parts = _WITH_CONTEXT.fullmatch(" ".join(written.split()))
        assert parts
        own, conditions = self._contexts(parts), [self._contexts(code) for code in codes]
        possible = list(dict.fromkeys(filter(None, conditions)))
        if len(possible) > _MOST_CONDITIONS:
            raise UserError(f"line {number} has over {_MOST_CONDITIONS} conditions. Take some out.")
        for choice in product([False, True], repeat=len(possible)):
            holding = [condition for condition, holds in zip(possible, choice, strict=True) if holds]
            numbers = (
                code["yes" if not condition or condition in holding else "no"]
                for code, condition in zip(codes, conditions, strict=True)
            )
            yield Entry(parts["text"], self._named(filter(None, numbers)), sum(holding, own))

    def _split(self, number: int, line: str) -> tuple[str, list[re.Match[str]]]:
        """The entry, and its codes. Without a tab, those are all that can be read as codes at the line's end."""
        written, tab, rest = line.partition("\t")
        if tab:
            if (codes := _codes(rest.strip())) is None:
                raise UserError(
                    f"line {number} has {shortened(rest.strip(), 40)!r} where the numbers of its categories belong."
                )
            return written, codes
        for space in re.finditer(r"\s+", line):
            if codes := _codes(line[space.end() :]):
                if len(codes) > 1 and int(codes[0]["yes"]) not in self.names:
                    raise UserError(
                        f"in line {number}, {codes[0]['yes']} may be a category or the end of the entry. "
                        "Put a tab after the entry."
                    )
                return line[: space.start()], codes
        return line, []

    def _contexts(self, found: re.Match[str]) -> tuple[Context, ...]:
        before, after = found["before"], found["after"]
        contexts = [Context(False, after)] if after else []
        if before and re.fullmatch("[0-9 ]{1,99}", before):
            contexts.append(Context(True, categories=self._named(before.split())))
        elif before:
            contexts.append(Context(True, before))
        return tuple(contexts)

    def _named(self, written: Iterable[str]) -> tuple[str, ...]:
        numbers = list(map(int, written))
        self.unlisted.update(number for number in numbers if number not in self.names)
        return tuple(dict.fromkeys(self.names[number] for number in numbers if number in self.names))


def _codes(text: str) -> list[re.Match[str]] | None:
    """None unless the text is nothing but codes."""
    codes, place = [], 0
    while code := _CODE.match(text, place):
        codes.append(code)
        place = code.end()
    return codes if place == len(text) else None
