"""What a format has to provide. A `Table` is a way to store records; an `Export` is a platform's columns."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import polars as pl

from wordtide.core.settings import Columns, Source
from wordtide.ingest.encoding import detect_encoding
from wordtide.ingest.spellings import named_like
from wordtide.ingest.streams import Place, open_text, read_magic

BATCH_ROWS = 50_000
BATCH_CHARACTERS = 16_000_000
SAMPLE_ROWS = 200
UNDECODABLE = "bytes that do not fit the file's encoding"
# Starts the fault of a record that is sound, but tells of something other than a post.
NOT_A_POST = "no post: "
_START_SIZE = 262_144

Roles = dict[str, tuple[str, ...]]
Sample = dict[str, list[str]]
# A record's first line, its length in characters, what is wrong with it if anything, and its cells.
Record = tuple[int, int, str | None, Sequence[str | None]]


@dataclass
class InputFile:
    """A file, with what is known of it before its format is."""

    path: Place
    source: Source
    whole: bool
    """Whether all of it may be searched for its encoding and its columns, or only its start."""
    is_sheet: bool = False
    first_objects: list[dict[str, Any]] | None = None
    """Kept by the first JSON format that looks at them, for the others."""

    @cached_property
    def magic(self) -> bytes:
        return read_magic(self.path)

    @cached_property
    def encoding(self) -> str:
        return "utf-8" if self.is_sheet else self.source.encoding or detect_encoding(self.path, self.whole)

    @cached_property
    def start(self) -> str:
        with open_text(self.path, self.encoding) as text:
            return text.read(_START_SIZE).removeprefix("\ufeff")


class Table(ABC):
    """A file opened as named columns of text."""

    names: ClassVar[tuple[str, ...]]
    """What `format` may say to choose it."""
    format: str
    encoding: str | None = None
    sample: Sample
    """Every column, in the file's order, with some of its first values."""
    roles: ClassVar[Roles] = {}
    """The roles of a format whose columns are fixed, so that none is guessed. `repost` is one too."""

    def __init__(self, file: InputFile) -> None:
        self.file = file

    @staticmethod
    @abstractmethod
    def recognizes(file: InputFile) -> bool: ...

    @abstractmethod
    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        """One row a record: `line`, `fault`, then `columns` as text named "0", "1"... The time is first."""

    def column_named(self, name: str) -> tuple[str, ...]:
        """The column to ask `batches` for, if the file may have one of that name."""
        return named_like(self.sample, name)


@dataclass(frozen=True)
class Export:
    """A platform's export, in whichever kind of table it is stored."""

    name: str
    recognizes: Callable[[Sample], bool]
    roles: Callable[[Sample], Roles]
    """The roles that it settles; an empty one says that there is none. The rest are found by name.

    It may add roles of its own for `tidy`. Of several columns for one role, the first with a value counts.
    """
    tidy: Callable[[pl.DataFrame, Columns], pl.DataFrame] = lambda rows, mapped: rows
    """Undoes its quirks, in a frame with a column for each role; `text` is a list."""
    timezone: str | None = None
    """The zone in which it writes times without naming it."""
    looks_at_all_rows: bool = False
    """Whether `tidy` judges a row by the others, and so must not be given two files at once."""


def in_batches(records: Iterable[Record], width: int) -> Iterator[pl.DataFrame]:
    """Gathers records that were parsed one by one into the frames of `Table.batches`."""
    schema = pl.Schema({"line": pl.Int64, "fault": pl.String} | {str(at): pl.String for at in range(width)})
    # One flat list, because a tuple for each row keeps the garbage collector busy.
    values: list[object] = []
    characters, most_values = 0, BATCH_ROWS * len(schema)
    for line, length, fault, cells in records:
        values += line, fault
        values += cells or [None] * width
        characters += length
        if len(values) == most_values or characters > BATCH_CHARACTERS:
            yield _frame(values, schema)
            values, characters = [], 0
    if values:
        yield _frame(values, schema)


def _frame(values: list[object], schema: pl.Schema) -> pl.DataFrame:
    step = len(schema)
    try:
        return pl.DataFrame([values[at::step] for at in range(step)], schema, orient="col")
    except UnicodeEncodeError:
        rows = [_without_surrogates(values[at : at + step]) for at in range(0, len(values), step)]
        return pl.DataFrame(rows, schema, orient="row")


def _without_surrogates(row: list[object]) -> list[object]:
    if any(isinstance(cell, str) and re.search("[\udc80-\udcff]", cell) for cell in row):
        return [row[0], UNDECODABLE, *[None] * (len(row) - 2)]
    # What remains is half an emoji, which JSON can hold when a text was cut to length.
    return [printable(cell) if isinstance(cell, str) else cell for cell in row]


def printable(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
