"""One workbook with a sheet for each table. Its first sheet tells of all that Excel cannot hold."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import partial
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from wordtide.core.errors import list_some
from wordtide.core.exported import Writer
from wordtide.core.tables import Table
from wordtide.core.wording import counted
from wordtide.report.exports.material import Material, column_list, log, rows_of

ABOUT = """tables.xlsx
    A sheet for each table, without any formula. The sheet Contents says what is too large for Excel, and Columns
    what each column means. Times are in UTC. Numbers of over 15 digits are text."""
MOST_ROWS, _MOST_CHARACTERS, _MOST_DIGITS, _LONGEST_NAME = 1_048_575, 32_767, 15, 31
# A larger workbook takes minutes to write and to open. So many bytes of text count as one more cell.
MOST_CELLS, _BYTES_PER_CELL = 5_000_000, 100
# Nobody reads these in a spreadsheet, so they give way first.
_LEAST_WANTED = {
    "imported_rows",
    "tokens",
    "slice_texts",
    "distinct_posts",
    "query_matches",
    "measure_posts",
    "meaning_texts",
    "word_vectors",
    "aligned_embeddings",
}
_CUT = " […cut]"
# Excel takes 1900 for a leap year, and has no earlier day.
_FIRST_DAY = date(1900, 3, 1).toordinal()
_CONTENTS = ("table", "rows", "one row is", "note")


def files(material: Material) -> dict[str, Writer]:
    return {"tables.xlsx": partial(_write, material)}


def _write(material: Material, path: Path) -> None:
    rows = {
        table.name: material.reader.number(f"SELECT count(*) FROM {table.name}") for table in material.tables
    }
    fitting = _fitting(material, rows)
    # Rows wait in files of their own. Those stay beside the workbook, since they hold posts.
    with (
        TemporaryDirectory(dir=path.parent) as waiting,
        Workbook(path, {"constant_memory": True, "tmpdir": waiting, "use_zip64": True}) as workbook,
    ):
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # noqa: DTZ001
        book = _Book(workbook)
        contents = book.sheet("Contents", _CONTENTS, [24, 10, 100, 80])
        header, *columns = column_list(material.tables)
        book.fill(book.sheet("Columns", header, [24, 22, 14, 110]), columns)
        for place, table in enumerate(material.tables, 1):
            note, name = None, _sheet_name(table.name, place)
            if table.name not in fitting:
                note = "No sheet: it is too large. Its CSV and Parquet files have it whole."
            elif rows[table.name]:
                names = [
                    f"{column.name} (UTC)" if column.type == "TIMESTAMPTZ" else column.name
                    for column in table.columns
                ]
                widths = [max(len(title) + 4, 12) + (4 if title.endswith("(UTC)") else 0) for title in names]
                if cut := book.fill(book.sheet(name, names, widths), _rows(material, table)):
                    note = f"Cut at Excel's {_MOST_CHARACTERS:,} characters and marked{_CUT}: {counted(cut, 'cell')}."
                    log.warning("tables.xlsx, %s. %s The CSV and Parquet files have all.", table.name, note)
                contents.write_url(place, 0, f"internal:'{name}'!A1", string=table.name)
            style = workbook.get_default_url_format() if workbook.get_worksheet_by_name(name) else None
            contents.write_string(place, 0, table.name, style)
            book.fill(contents, [(None, rows[table.name], table.description, note)], first=place)
    if too_large := [name for name in rows if name not in fitting]:
        log.warning(
            "Too large for tables.xlsx: %s. The CSV and Parquet files have all.",
            list_some(too_large, len(rows)),
        )


def _fitting(material: Material, rows: dict[str, int]) -> set[str]:
    """The tables that fit whole, taken smallest first. Half a table would give wrong sums."""
    cells = {
        table.name: rows[table.name] * len(table.columns)
        for table in material.tables
        if rows[table.name] <= MOST_ROWS
    }
    for table in material.tables:
        text_columns = [column.name for column in table.columns if column.type.endswith(("VARCHAR", "]"))]
        if text_columns and 0 < cells.get(table.name, 0) <= MOST_CELLS:
            size = (
                f"SELECT sum(strlen(concat({', '.join(f'{name}::VARCHAR' for name in text_columns)}))) AS n"
            )
            cells[table.name] += material.reader.number(f"{size} FROM {table.name}") // _BYTES_PER_CELL
    fitting, total = set(), 0
    for name in sorted(cells, key=lambda name: (name in _LEAST_WANTED, cells[name])):
        if total + cells[name] <= MOST_CELLS:
            total += cells[name]
            fitting.add(name)
    return fitting


def _sheet_name(table: str, place: int) -> str:
    return table if len(table) <= _LONGEST_NAME else f"{table[: _LONGEST_NAME - 4]}~{place}"


def _rows(material: Material, table: Table) -> Iterator[tuple[Any, ...]]:
    casts = {"TIMESTAMPTZ": "timezone('UTC', {})", "UBIGINT": "{}::VARCHAR"}
    rows = material.connection.sql(rows_of(table, flat=True)).project(
        ", ".join(casts.get(column.type, "{}").format(column.name) for column in table.columns)
    )
    for batch in rows.to_arrow_reader(4096):
        yield from pl.DataFrame(batch).iter_rows()


class _Book:
    """Writes each cell as its own type. XlsxWriter's `write` would guess formulas and links from text."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._header = workbook.add_format({"bold": True, "bottom": 1})
        self._calendar = {
            date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        # Text that is edited stays text.
        self._text = workbook.add_format({"quote_prefix": True})

    def sheet(self, name: str, header: Sequence[str], widths: Sequence[int]) -> Worksheet:
        sheet = self._workbook.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for column, (title, width) in enumerate(zip(header, widths, strict=True)):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, title, self._header)
        return sheet

    def fill(self, sheet: Worksheet, rows: Iterable[Sequence[Any]], first: int = 1) -> int:
        """Write rows from the row `first` on. Returns the number of cells that had to be cut."""
        cut = 0
        for row, values in enumerate(rows, first):
            for column, value in enumerate(values):
                kind = type(value)
                if value is None:
                    continue
                if kind is bool:
                    sheet.write_boolean(row, column, value)
                elif (kind is int and abs(value) < 10**_MOST_DIGITS) or (kind is float and isfinite(value)):
                    sheet.write_number(row, column, value)
                elif kind in self._calendar and value.toordinal() >= _FIRST_DAY:
                    sheet.write_datetime(row, column, value, self._calendar[kind])
                else:
                    text = str(value)
                    # Excel counts an emoji as two characters.
                    if (
                        len(text) > _MOST_CHARACTERS // 2
                        and len(units := text.encode("utf-16-le")) > 2 * _MOST_CHARACTERS
                    ):
                        text = (
                            units[: 2 * (_MOST_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
                        )
                        cut += 1
                    sheet.write_string(row, column, text, self._text)
        return cut
