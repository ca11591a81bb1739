"""From the coders' columns to one code a post. A blank is never a no, and never passed over if that could bias."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby
from operator import itemgetter
from typing import NamedTuple

import polars as pl

from wordtide.analysis.coding.limits import LEAST_CODED
from wordtide.core.errors import UserError
from wordtide.core.wording import counted

CODES = pl.Schema(
    {"item": pl.String, "yeses": pl.Int64, "noes": pl.Int64, "code": pl.Float64, "is_skipped": pl.Boolean}
)
FINAL = "final"
# A heading that anybody's copy may have. Any other is taken for a person's name.
_NOBODY_S = re.compile(r"coder?\d*|answer|label|column\d+")
_SUFFIX = re.compile(r"\.\w+$")
# So many blank rows in a row were not come to. The rows are in random order, so leaving them biases nothing.
_NOT_REACHED = 10
_MOST_SKIPPED = 0.2


class CodeColumn(NamedTuple):
    file: str
    heading: str
    """In lower case, without spaces or signs."""
    codes: dict[str, bool]
    """By item, without the blanks."""
    rows: int
    """The items of its sheet."""


class Codes(NamedTuple):
    items: pl.DataFrame
    """As `CODES`, for every item."""
    coders: list[CodeColumn]
    unusable: frozenset[int]
    """The draws whose codes do not count."""
    notices: list[str]
    """They name no file and no coder, since a shared report shows them."""


def gather_codes(columns: Iterable[CodeColumn], draws: dict[int, list[str]]) -> Codes:
    """`draws` has each sheet's items that are still in the study, in the order in which it listed them."""
    notices, usable = [], []
    for column in columns:
        if column.heading != FINAL and all(column.codes.values()) and len(column.codes) < column.rows:
            notices.append(
                "A column with only yeses and blanks does not count yet, since a blank can mean no or not read. "
                "Write no in each row that its coder has read."
            )
        else:
            usable.append(column)
    coders, copies = _coders(usable)
    if copies:
        notices.append(
            "Columns of two files have the same heading and never differ, so they count as one coder's. "
            "If they are two people's, put their names at the top."
        )
    votes = [coder.codes for coder in coders if coder.heading != FINAL]
    final = {item: code for coder in coders if coder.heading == FINAL for item, code in coder.codes.items()}
    rows: list[tuple[object, ...]] = []
    unusable = set()
    for draw, items in filter(itemgetter(1), draws.items()):
        said = [[codes[item] for codes in votes if item in codes] for item in items]
        codes = [
            _majority([final[item]] if item in final else its) for item, its in zip(items, said, strict=True)
        ]
        skipped = _skipped(codes)
        if fault := _fault(len(codes) - codes.count(None), sum(skipped), len(items)):
            unusable.add(draw)
            notices.append(f"Sample {draw} {fault}")
            codes, skipped = [None] * len(items), [False] * len(items)
        rows += zip(items, map(sum, said), (its.count(False) for its in said), codes, skipped, strict=True)
    frame = pl.DataFrame(rows, CODES, orient="row")
    return Codes(
        frame,
        [coder for coder in coders if coder.heading != FINAL],
        frozenset(unusable),
        list(dict.fromkeys(notices)),
    )


def _coders(columns: Sequence[CodeColumn]) -> tuple[list[CodeColumn], bool]:
    """Each coder's codes from all files, and whether a column without a name was taken for a copy of another.

    A backup, or the same sheet as CSV, must not pass for a second coder who always agrees.
    """
    for one, other in combinations(columns, 2):
        if _are_one_persons(one, other) and (differing := _differing(one, other)):
            raise UserError(
                f"{one.file} and {other.file} have different codes for {differing[0]} in the column "
                f"{one.heading!r}. Take the older file out of the folder. If they are two people's, put each one's "
                "name at the top of their column."
            )
    coders: list[CodeColumn] = []
    has_copies = False
    for column in columns:
        alike = (
            coder for coder in coders if coder.heading == column.heading and not _differing(coder, column)
        )
        if coder := next(alike, None):
            has_copies |= not (coder.codes.keys().isdisjoint(column.codes) or _are_one_persons(coder, column))
            coder.codes.update(column.codes)
        else:
            coders.append(column._replace(codes=dict(column.codes)))
    return coders, has_copies


def _are_one_persons(one: CodeColumn, other: CodeColumn) -> bool:
    is_same_file = _SUFFIX.sub("", one.file) == _SUFFIX.sub("", other.file)
    return one.heading == other.heading and (is_same_file or is_a_name(one.heading))


def is_a_name(heading: str) -> bool:
    return not _NOBODY_S.fullmatch(heading)


def _differing(one: CodeColumn, other: CodeColumn) -> list[str]:
    return sorted(item for item, code in one.codes.items() if other.codes.get(item, code) != code)


def _majority(said: Sequence[bool]) -> float | None:
    """A tie is a half. Leaving it out would drop just the posts at the border."""
    if not said:
        return None
    return 0.5 if 2 * sum(said) == len(said) else float(2 * sum(said) > len(said))


def _skipped(codes: Sequence[float | None]) -> list[bool]:
    """Which rows are blanks among coded ones."""
    skipped: list[bool] = []
    for is_blank, run in groupby(code is None for code in codes):
        length = len(list(run))
        skipped += [is_blank and length < _NOT_REACHED and len(skipped) + length < len(codes)] * length
    return skipped


def _fault(coded: int, skipped: int, rows: int) -> str | None:
    if not coded:
        return "is not coded yet."
    if coded < min(LEAST_CODED, rows):
        return f"has {counted(coded, 'code')}, and counts from {min(LEAST_CODED, rows)} on."
    if skipped > _MOST_SKIPPED * (coded + skipped):
        return (
            f"does not count yet: {skipped:,} blank rows lie among its {coded:,} coded ones, as after sorting or "
            "picking, so those are no random part of it. Sort it by id, and fill in the blanks from the top."
        )
    return None
