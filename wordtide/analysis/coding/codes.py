"""From the coders' columns to one code a post. A blank is never a no, and never passed over if that could bias."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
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
    """As `CODES`, for every item that was drawn."""
    coders: int
    unusable: frozenset[int]
    """The draws whose codes do not count."""
    notices: list[str]
    """They name no file and no coder, since a shared report shows them."""


def gather_codes(columns: Iterable[CodeColumn], draws: dict[int, list[str]]) -> Codes:
    """`draws` has the items that each sheet listed, in the order in which it did."""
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
    rows, unusable = [], set()
    for draw, items in draws.items():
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
    return Codes(frame, len(votes), frozenset(unusable), list(dict.fromkeys(notices)))


def _coders(columns: Sequence[CodeColumn]) -> tuple[list[CodeColumn], bool]:
    """Each coder's codes from all files, and whether a column without a name was taken for a copy of another.

    A backup, or the same sheet as CSV, must not pass for a second coder who always agrees.
    """
    coders: list[CodeColumn] = []
    has_copies = False
    for column in columns:
        for coder in (coder for coder in coders if coder.heading == column.heading):
            shared = sorted(coder.codes.keys() & column.codes.keys())
            differing = [item for item in shared if coder.codes[item] != column.codes[item]]
            is_same_file = coder.file.rpartition(".")[0] == column.file.rpartition(".")[0]
            is_known = is_same_file or not _NOBODY_S.fullmatch(column.heading)
            if differing and is_known:
                raise UserError(
                    f"{coder.file} and {column.file} have different codes for {differing[0]} in the column "
                    f"{column.heading!r}. Take the older file out of the folder. If they are two people's, put "
                    "each one's name at the top of their column."
                )
            if not differing:
                has_copies |= bool(shared) and not is_known
                coder.codes.update(column.codes)
                break
        else:
            coders.append(column._replace(codes=dict(column.codes)))
    return coders, has_copies


def _majority(said: Sequence[bool]) -> float | None:
    """A tie is a half. Leaving it out would drop just the posts at the border."""
    if not said:
        return None
    return 0.5 if 2 * sum(said) == len(said) else float(2 * sum(said) > len(said))


def _skipped(codes: Sequence[float | None]) -> list[bool]:
    """Which blanks stand among coded rows, or so near the end that the coder meant to finish."""
    runs = [(is_blank, len(list(run))) for is_blank, run in groupby(code is None for code in codes)]
    return [is_blank and length < _NOT_REACHED for is_blank, length in runs for _ in range(length)]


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
