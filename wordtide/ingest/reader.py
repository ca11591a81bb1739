"""Reads any file of posts into one shape, with a row for every record, good or bad."""

import logging
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import polars as pl

from wordtide.core.errors import NeedsSetting, UserError
from wordtide.core.settings import Columns, Source
from wordtide.ingest.archives import inner_name, parts_of
from wordtide.ingest.columns import MissingColumn
from wordtide.ingest.encoding import first_accented_words
from wordtide.ingest.formats.base import InputFile
from wordtide.ingest.limits import Growth
from wordtide.ingest.parts import Part, rows_of_small_parts
from wordtide.ingest.rows import ROW_SCHEMA, as_read, cleaned_rows
from wordtide.ingest.streams import NoRows, NoTable

__all__ = [
    "ROW_SCHEMA",
    "Layout",
    "as_read",
    "column_names",
    "inspect_file",
    "read_files_rows",
    "read_rows",
    "read_undated_rows",
    "with_guesses",
]

log = logging.getLogger("wordtide")
_Result = TypeVar("_Result")
_Place = tuple[int, str | None]
_PLACE = pl.Schema({"file": pl.Int64, "member": pl.String})
_SMALL_PARTS_AT_ONCE = 250


@dataclass(frozen=True)
class Layout:
    """What a file was taken for."""

    format: str
    encoding: str | None
    columns: dict[str, tuple[str, ...]]
    """The file's columns for each role that it fills."""
    unused: tuple[str, ...]
    accented: tuple[str, ...] = ()
    """Some of its words with accents, which show whether the encoding is right."""


def inspect_file(path: Path, source: Source) -> dict[str, Layout | NoTable]:
    """The layout of a file, judged by its start, under "". An archive or a workbook has one for each part."""
    return dict(_each_part(InputFile(path, source, whole=False), lambda part: [_layout(part)]))


def column_names(path: Path, source: Source) -> list[str]:
    """Those of all the file's parts that hold posts."""
    with suppress(NoTable):
        found = _each_part(InputFile(path, source, whole=True), lambda part: Part(part).table.sample)
        return list(dict.fromkeys(name for _, name in found if isinstance(name, str)))
    return []


def read_rows(path: Path, source: Source, study_timezone: str) -> Iterator[pl.DataFrame]:
    """Batches in ROW_SCHEMA, and their `member`. A file can be refused after its last, so keep none until then."""
    return (rows.drop("file") for rows in read_files_rows([path], source, study_timezone))


def read_files_rows(
    paths: Sequence[Path], source: Source, study_timezone: str, may_be_empty: Container[Path] = ()
) -> Iterator[pl.DataFrame]:
    """As `read_rows` for many files in turn, with each row's `file` as its index among them."""
    small: list[tuple[_Place, Part]] = []

    def joined() -> Iterator[pl.DataFrame]:
        if small:
            rows = rows_of_small_parts([part for _, part in small], study_timezone)
            places = pl.DataFrame([place for place, _ in small], _PLACE, orient="row")[rows["part"]]
            small.clear()
            yield _with_member_in_detail(rows.drop("part").with_columns(places))

    for number, path in enumerate(paths):
        with suppress(*[NoRows] if path in may_be_empty else []):
            for member, found in _parts(path, source, study_timezone):
                if isinstance(found, Part):
                    small.append(((number, member), found))
                if not isinstance(found, Part) or len(small) == _SMALL_PARTS_AT_ONCE:
                    yield from joined()
                if not isinstance(found, Part):
                    yield _with_member_in_detail(
                        found.with_columns(file=pl.lit(number, pl.Int64), member=pl.lit(member, pl.String))
                    )
    yield from joined()


def _parts(path: Path, source: Source, timezone: str) -> Iterator[tuple[str | None, Part | pl.DataFrame]]:
    """Each member's name, with the member itself if it is small, or else with its rows batch by batch."""
    passed_over, size, packed = [], 0, path.stat().st_size

    def check_size(cells: pl.DataFrame) -> None:
        # Any format may hold a text once and use it often, as a page of retweets or a chat's name does.
        nonlocal size
        size += int(cells.estimated_size())
        Growth().check_repeats(path, packed, size, is_deflate=False)

    def read(file: InputFile) -> Iterable[Part | pl.DataFrame]:
        part = Part(file)
        batches = part.start(check_size)
        return [part] if part.is_small else part.rows(batches, timezone)

    for name, found in _each_part(InputFile(path, source, whole=True), read):
        if isinstance(found, NoTable):
            passed_over.append(found)
            # A table may hold posts under columns that need naming, so the ledger keeps a trace of it.
            if not isinstance(found, MissingColumn):
                continue
            note = {"reason": "not_a_post", "detail": "no table of posts", "fields": [], "is_garbled": False}
            found = pl.DataFrame([note], ROW_SCHEMA)
        yield name or None, found
    for cause in passed_over:
        log.warning("Passed over: %s", cause)


def _with_member_in_detail(rows: pl.DataFrame) -> pl.DataFrame:
    detail = pl.concat_str("member", "detail", separator=": ", ignore_nulls=True)
    is_in_member = pl.col("reason").is_not_null() & pl.col("member").is_not_null()
    return rows.with_columns(detail=pl.when(is_in_member).then(detail).otherwise("detail"))


def read_undated_rows(path: Path, source: Source) -> Iterator[pl.DataFrame]:
    """As `read_rows`, for texts that are to be labelled and not stored. They need no time, and get a dummy."""

    def rows(file: InputFile) -> Iterator[pl.DataFrame]:
        part = Part(file, needed=["text"])
        for tidied in map(part.tidied, part.table.batches(part.columns)):
            yield cleaned_rows(
                tidied, pl.zeros(len(tidied), pl.Int64, eager=True).cast(ROW_SCHEMA["posted_at"]), []
            )

    yield pl.DataFrame(schema=ROW_SCHEMA)
    yield from (
        batch
        for _, batch in _each_part(InputFile(path, source, whole=True), rows)
        if not isinstance(batch, NoTable)
    )


def with_guesses(read: Callable[[Source], _Result], source: Source) -> _Result:
    """What `read` gives once each setting that it asks for is guessed. The result is fit only to compare files."""
    while True:
        try:
            return read(source)
        except NeedsSetting as error:
            # A setting is guessed only once, so that the questions end.
            if not error.guess or any(
                getattr(source, key) != Source.model_fields[key].default for key in error.guess
            ):
                raise
            source = source.model_copy(update=error.guess)


def _each_part(
    file: InputFile, read: Callable[[InputFile], Iterable[_Result]]
) -> Iterator[tuple[str, _Result | NoTable]]:
    """Each part's name, with what `read` gives for it or with its refusal. Raises only if no part is read.

    A codebook or a sheet of notes cannot be left out of `paths`, so it stops nothing if posts lie beside it.
    """
    refusals, any_read = [], False
    for part in parts_of(file):
        try:
            yield from ((inner_name(part.path), result) for result in read(part))
            any_read = True
        except NoTable as refusal:
            refusals.append(refusal)
            yield inner_name(part.path), refusal
    if not any_read:
        refusals.sort(key=lambda refusal: not isinstance(refusal, MissingColumn))
        raise next(iter(refusals), UserError(f"{file.path} holds no export. Leave it out of `paths`."))


def _layout(file: InputFile) -> Layout:
    try:
        part = Part(file)
    except MissingColumn:
        # In JSON Lines, a key may first appear in a late record.
        part = Part(replace(file, whole=True))
    table, export, roles = part.table, part.export, part.roles
    taken = {name for names in roles.values() for name in names}
    unused = tuple(name for name in table.sample if name not in taken)
    shown = {role: roles[role] for role in (*Columns.model_fields, "comment", "repost") if roles[role]}
    # A format that makes its own posts has no columns that the user would know.
    shown = {role: names for role, names in shown.items() if names != table.roles.get(role)}
    accented = first_accented_words(file.path, table.encoding) if table.encoding else ()
    return Layout(
        export.name if export else table.format,
        table.encoding,
        shown,
        () if table.roles else unused,
        accented,
    )
