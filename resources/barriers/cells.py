"""Opens a user's table as cells of text, with the readers that open posts."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from wordtide.analysis.barriers.settings import TableFile
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.settings import Columns, Source
from wordtide.ingest.archives import inner_name, parts_of
from wordtide.ingest.formats import open_table
from wordtide.ingest.formats.base import InputFile
from wordtide.ingest.spellings import plain
from wordtide.ingest.streams import NoTable

# No header has this character, so the file's own columns keep their names.
LINE = "\0line"
MOST_ROWS = 2_000_000


class Note(NamedTuple):
    """Something that was left out of a table, or decided about it."""

    line: int | None
    cell: str | None
    note: str


def read_cells(
    path: Path, table: TableFile, header: list[str], suits: Callable[[Collection[str]], int]
) -> pl.DataFrame:
    """A table's columns as text, beside each row's line. Of several sheets, the one that `suits` scores highest.

    The first row with one of the names in `header` is the header.
    """
    best, chosen, names, cells = -1, [], [], None
    for name, part in _parts(path, header, table.encoding):
        names.append(name)
        if table.sheet and name and plain(name) != plain(table.sheet):
            continue
        try:
            sheet = open_table(part)[0]
        except NoTable:
            continue
        columns = list(sheet.sample)
        if (fit := suits(columns)) > best:
            best, chosen, cells = fit, [name], _joined_batches(path, sheet.batches(columns), columns)
        elif fit == best:
            chosen.append(name)
    if cells is None and table.sheet and any(names):
        raise UserError(f"{path} has no table in a sheet {table.sheet!r}. It has {list_some(names, 12)}.")
    if cells is None:
        raise UserError(f"{path} holds no table. Save it as CSV, with a header and two columns or more.")
    if len(chosen) > 1:
        raise UserError(
            f'{path} has several sheets that fit: {list_some(chosen, 12)}. Name one, as in sheet = "{chosen[0]}".'
        )
    return _checked(path, cells)


def every_table(path: Path, header: list[str]) -> Iterator[tuple[str, pl.DataFrame]]:
    """The same for each sheet that holds a table, beside its name."""
    for name, part in _parts(path, header, None):
        try:
            sheet = open_table(part)[0]
        except NoTable:
            continue
        columns = list(sheet.sample)
        yield name, _checked(path, _joined_batches(path, sheet.batches(columns), columns))


def _parts(path: Path, header: list[str], encoding: str | None) -> Iterator[tuple[str, InputFile]]:
    source = Source(paths=[str(path)], encoding=encoding, columns=Columns(time=header, text=header))
    return ((inner_name(part.path), part) for part in parts_of(InputFile(path, source, whole=True)))


def _checked(path: Path, cells: pl.DataFrame) -> pl.DataFrame:
    for line, fault in cells.select(LINE, "\0fault").drop_nulls().head(1).rows():
        raise UserError(f"{path}, line {line}: {fault}. Correct that row.")
    return cells.drop("\0fault").with_columns(pl.exclude(LINE).fill_null("").str.strip_chars())


def _joined_batches(path: Path, batches: Iterable[pl.DataFrame], columns: list[str]) -> pl.DataFrame:
    schema = pl.Schema({LINE: pl.Int64, "\0fault": pl.String} | dict.fromkeys(columns, pl.String))
    frames = [schema.to_frame()]
    for batch in batches:
        frames.append(batch.rename(dict(zip(batch.columns, schema, strict=True))).cast(schema))
        if sum(map(len, frames)) > MOST_ROWS:
            raise UserError(f"{path} has over {MOST_ROWS:,} rows. Keep only those that you need.")
    return pl.concat(frames)


def column_named(cells: pl.DataFrame, name: str) -> str:
    columns = [column for column in cells.columns if column != LINE]
    if name in columns:
        return name
    for column in columns:
        if plain(column) == plain(name):
            return column
    hint = did_you_mean(name, columns) or f" It has {list_some(columns, 12)}."
    raise UserError(f"the table has no column {name!r}.{hint}")
