"""Reads the coders' sheets as they were saved, and refuses one whose codes could land on the wrong posts."""

import logging
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from wordtide.analysis.coding.codes import FINAL, CodeColumn
from wordtide.core.errors import UserError, list_some
from wordtide.core.wording import shortened
from wordtide.ingest.spellings import plain
from wordtide.resources.barriers.cells import LINE, every_table
from wordtide.resources.coding.folders import UNREADABLE, sheets_in
from wordtide.resources.coding.workbook import ID, NOTES, TEXT

# With what spreadsheets in other languages write for TRUE and FALSE.
_YES = """yes y 1 true t x ✓ ✔ ☑ ✅ ja j wahr waar sant oui vrai si sí sì sim s verdadero verdadeiro vero tak prawda
    evet kyllä да истина はい 是 네"""
_NO = """no n 0 false f nein nee nej nei falsch onwaar falskt non faux não nao falso nie fałsz hayır ei нет ложь
    いいえ 否 아니요"""
_MEANINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_CODER = re.compile(rf"coder.*|code\d*|{FINAL}")
_REMARKS = re.compile(rf"{TEXT}.*|{NOTES[:-1]}.*|comment.*|remark.*")
_ITEM = re.compile(r"[A-Z]{4}-\d+")

log = logging.getLogger("wordtide")


class Sheet(NamedTuple):
    name: str
    """Its file, and its tab if the workbook has several with posts."""
    cells: pl.DataFrame
    ids: str
    """The column that has the items."""
    text: str | None


def sheets_of(path: Path, items: Collection[str]) -> list[Sheet]:
    """A file's tables that are, or were, a sample. A codebook beside them is none."""
    if path.suffix.lower() in UNREADABLE:
        raise UserError(
            f"{path} cannot be read. Save it as .xlsx or CSV, and take this file out of the folder."
        )
    # Prose is no table, and would be refused as a broken one. The zeros are UTF-16's.
    if path.suffix.lower() == ".txt" and not _ITEM.search(
        path.read_bytes().decode("latin-1").replace("\0", "")
    ):
        return []
    found = {}
    for tab, cells in every_table(path, [ID, TEXT]):
        named = {plain(column): column for column in reversed(cells.columns)}
        known = {
            column: int(cells[column].str.to_uppercase().is_in(list(items)).sum())
            for column in cells.columns
            if column != LINE
        }
        ids = max(known, key=known.__getitem__) if any(known.values()) else named.get(ID)
        is_sample = any(map(_CODER.fullmatch, named.keys() - {"code"})) or TEXT in named
        if ids is None and is_sample:
            raise UserError(
                f"{path} has lost its column {ID}. Put that back, or take the file out of the folder."
            )
        if ids and (known[ids] or is_sample):
            found[tab] = cells, ids, named.get(TEXT)
    return [
        Sheet(f"{path}" if len(found) == 1 else f"{path} (tab {tab})", *sheet) for tab, sheet in found.items()
    ]


def read_columns(folder: Path, texts: Mapping[str, str | None]) -> Iterator[CodeColumn]:
    """Each coder's column in a measure's folder. `texts` has every item, with its post if that is still there."""
    for path in sheets_in(folder):
        if not (sheets := sheets_of(path, texts)):
            log.warning("%s has no row of a sample, and is not read.", path)
        for sheet in sheets:
            yield from _code_columns(sheet._replace(cells=_checked_rows(sheet, texts)))


def _checked_rows(sheet: Sheet, texts: Mapping[str, str | None]) -> pl.DataFrame:
    """The rows of posts, without any sums or remarks below them."""
    item = pl.col(sheet.ids).str.to_uppercase()
    text = pl.col(sheet.text) if sheet.text else item
    cells = sheet.cells.with_columns(item).filter((text != "") | item.str.contains(_ITEM.pattern))
    openings = {_opening(text) for text in texts.values() if text}
    lines: dict[str, int] = {}
    faults = []
    for line, given, shown in cells.select(LINE, item, text.alias("\0text")).rows():
        own = texts.get(given)
        if given not in texts:
            faults.append(
                f"line {line} has " + (f"{shortened(given, 30)!r}, which was not drawn" if given else "none")
            )
        elif given in lines:
            faults.append(f"{given} stands on lines {lines[given]} and {line}")
        # An old encoding writes ? for what it lacks, and what is left can be another post's text.
        elif own and shown.count("?") <= own.count("?") and _opening(shown) in openings - {_opening(own), ""}:
            faults.append(f"line {line} has {given} beside another post's text")
        lines[given] = line
    if faults:
        raise UserError(
            f"The ids in {sheet.name} have changed, or it is no sample of this measure: {list_some(faults, 2)}. "
            "Its codes could go to the wrong posts. Put the ids back from an earlier copy, or take the file out of "
            "the folder."
        )
    return cells


def _opening(text: str) -> str:
    return plain(text[:400])[:100]


def is_for_remarks(heading: str) -> bool:
    return bool(_REMARKS.fullmatch(heading)) or NOTES[:-1] in heading


def has_only_codes(sheet: Sheet) -> bool:
    """Whether it holds nothing but ids and codes, and so no post."""
    cells = {cell for column in sheet.cells.drop(LINE, sheet.ids) for cell in column}
    return all(_meaning(cell) is not None for cell in cells - {""})


def _code_columns(sheet: Sheet) -> Iterator[CodeColumn]:
    """Those that are headed as a coder's, or that mostly hold codes."""
    filled = {
        column: sheet.cells.filter(pl.col(column) != "").select(LINE, sheet.ids, column).rows()
        for column in sheet.cells.columns
        if column not in (LINE, sheet.ids) and not is_for_remarks(plain(column))
    }
    filled = {column: rows for column, rows in filled.items() if rows}
    coders = [
        column
        for column, rows in filled.items()
        if _CODER.fullmatch(plain(column))
        or 2 * sum(_meaning(cell) is not None for *_, cell in rows) > len(rows)
    ]
    # A column of a few recurring words may be somebody's own way to write the codes.
    doubtful = [
        column
        for column, rows in filled.items()
        if column not in coders and 1 < len({cell for *_, cell in rows}) <= min(4, len(rows) / 5)
    ]
    for column in coders or doubtful:
        for line, _, cell in filled[column]:
            if _meaning(cell) is None:
                raise UserError(
                    f"{sheet.name}, line {line}: the column {column!r} has {shortened(cell, 30)!r}, which is no "
                    f"code. Write yes or no, or leave it blank. For remarks, start a column's heading "
                    f"with {NOTES}."
                )
        codes = {item: bool(_meaning(cell)) for _, item, cell in filled[column]}
        marks = {cell.lower() for *_, cell in filled[column]}
        if "x" in marks and len(marks) > 1 and all(codes.values()):
            raise UserError(
                f"{sheet.name}: the column {column!r} has x beside another mark for yes, so x may mean no. "
                "Write yes or no in its place."
            )
        yield CodeColumn(sheet.name, plain(column), codes, len(sheet.cells))


def _meaning(cell: str) -> bool | None:
    """None for what is no code."""
    word = unicodedata.normalize("NFKC", cell).lower().strip(" '\"\u200b\ufe0f")
    return _MEANINGS.get(re.sub(r"[.,]0*$|!$", "", word))
