"""Reads any file of posts into one shape, with a row for every record, good or bad."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import polars as pl

from wordtide.core.ahead import ahead
from wordtide.core.errors import NeedsSetting, UserError
from wordtide.core.settings import Columns, Source
from wordtide.ingest.archives import inner_name, parts_of
from wordtide.ingest.cell_errors import CELL_ERRORS
from wordtide.ingest.columns import MIDNIGHT, MissingColumn, find_roles, is_zone_column
from wordtide.ingest.encoding import ACCENTED_SAMPLES, accented_words, first_accented_words
from wordtide.ingest.formats import open_table
from wordtide.ingest.formats.base import Export, InputFile, Roles, Table
from wordtide.ingest.garbled import were_utf8
from wordtide.ingest.limits import Growth
from wordtide.ingest.rows import MISSING, MISSING_OR_LOST, ROW_SCHEMA, as_read, judged, or_null
from wordtide.ingest.spellings import plain
from wordtide.ingest.streams import NoTable
from wordtide.ingest.tally import Tally
from wordtide.ingest.times import TimeReader
from wordtide.ingest.zones import UnclearTime

__all__ = [
    "ROW_SCHEMA",
    "Layout",
    "as_read",
    "inspect_file",
    "read_rows",
    "read_undated_rows",
    "with_guesses",
]

log = logging.getLogger("wordtide")
_Result = TypeVar("_Result")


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


def read_rows(path: Path, source: Source, study_timezone: str) -> Iterator[pl.DataFrame]:
    """Batches in ROW_SCHEMA, and their `member`. A file can be refused after its last, so keep none until then."""
    passed_over, size = [], 0

    def weigh(cells: pl.DataFrame) -> None:
        # Any format may hold a text once and use it often, as a page of retweets or a chat's name does.
        nonlocal size
        size += int(cells.estimated_size())
        Growth().check_repeats(path, path.stat().st_size, size, is_deflate=False)

    for name, rows in _each_part(
        InputFile(path, source, whole=True), lambda part: _rows(part, study_timezone, weigh)
    ):
        if isinstance(rows, NoTable):
            passed_over.append(rows)
            # A table may hold posts under columns that need naming, so the ledger keeps a trace of it.
            if not isinstance(rows, MissingColumn):
                continue
            note = {"reason": "not_a_post", "detail": "no table of posts", "fields": [], "is_garbled": False}
            rows = pl.DataFrame([note], ROW_SCHEMA)
        if name:
            detail = pl.concat_str(pl.lit(name), "detail", separator=": ", ignore_nulls=True)
            rows = rows.with_columns(detail=pl.when(pl.col("reason").is_not_null()).then(detail))
        yield rows.with_columns(member=pl.lit(name or None, pl.String))
    for cause in passed_over:
        log.warning("Passed over: %s", cause)


def read_undated_rows(path: Path, source: Source) -> Iterator[pl.DataFrame]:
    """As `read_rows`, for texts that are to be labelled and not stored. They need no time, and get a dummy."""

    def rows(file: InputFile) -> Iterator[pl.DataFrame]:
        table, export = open_table(file)
        for cells in _cells(table, find_roles(table, export, needed=["text"])):
            tidied = export.tidy(cells, source.columns) if export else cells
            yield judged(
                tidied, pl.zeros(len(tidied), pl.Int64, eager=True).cast(ROW_SCHEMA["posted_at"]), []
            )

    yield pl.DataFrame(schema=ROW_SCHEMA)
    yield from (
        it for _, it in _each_part(InputFile(path, source, whole=True), rows) if not isinstance(it, NoTable)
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
    """A codebook or a sheet of notes cannot be left out of `paths`, so it stops nothing if posts lie beside it."""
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
        table, export, roles = _open(file)
    except MissingColumn:
        # In JSON Lines, a key may first appear in a late record.
        table, export, roles = _open(replace(file, whole=True))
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


def _rows(
    file: InputFile, study_timezone: str, weigh: Callable[[pl.DataFrame], None]
) -> Iterator[pl.DataFrame]:
    table, export, roles = _open(file)
    source = file.source

    def every_time() -> Iterator[pl.Series]:
        return (cells["time"] for cells in _cells(table, {"time": roles["time"]}))

    # A column such as `created_utc` names its zone once for all its times.
    says_utc = any(plain(name).endswith(("utc", "gmt")) for name in roles["time"])
    exports_zone = export.timezone if export else None
    local_zone = "UTC" if says_utc else source.timezone or exports_zone or study_timezone
    # Beside times that are known to be UTC, a zone is that of the author's profile, unless the user lists it.
    takes_zones = len(source.columns.time or ()) == len(roles["time"]) or not (says_utc or exports_zone)
    times = TimeReader(source, local_zone, study_timezone, every_time, file.is_sheet)
    tally, samples_wanted = Tally(), ACCENTED_SAMPLES if table.encoding else 0
    for cells in ahead(_cells(table, roles)):
        weigh(cells)
        try:
            tidied = export.tidy(cells, source.columns) if export else cells
            posted_at = times.read(tidied["time"], tidied["zone"] if takes_zones else None)
        except UnclearTime as error:
            raise NeedsSetting(f"{file.path}: {error}", **error.guess) from None
        rows = judged(tidied, posted_at, source.communities)
        texts = rows["fields"].list.join(" ")
        misread = were_utf8(texts, table.encoding)
        accented = accented_words(texts, samples_wanted)
        samples_wanted -= accented.count()
        tally.add(rows, misread)
        yield rows.with_columns(
            pl.col("is_garbled") | misread.fill_null(False),
            encoding=pl.lit(table.encoding, pl.String),
            accented=accented,
        )
    tally.refuse_if_bad(table, roles)


def _open(file: InputFile) -> tuple[Table, Export | None, Roles]:
    table, export = open_table(file)
    return table, export, find_roles(table, export)


def _cells(table: Table, roles: Roles) -> Iterator[pl.DataFrame]:
    """The table's batches with a column for every role."""
    columns = list(dict.fromkeys(roles["time"] + sum(roles.values(), ())))

    def cell(role: str, name: str) -> pl.Expr:
        # "NA" may be the name of a country or a region, unless another column can stand in for it.
        keeps_na = role in ("community", "category") and len(roles[role]) == 1
        missing = {"time": [""], "text": MISSING, "comment": MISSING}.get(
            role, ["", *CELL_ERRORS] if keeps_na else MISSING_OR_LOST
        )
        return or_null(pl.col(str(columns.index(name))), missing)

    cells = {
        role: [cell(role, name) for name in names] or [pl.lit(None, pl.String)]
        for role, names in roles.items()
    }
    time, *clock = cells["time"]
    has_zone = clock and is_zone_column(roles["time"][-1], table.sample[roles["time"][-1]])
    cells["zone"] = [or_null(clock.pop(), MISSING_OR_LOST) if has_zone else pl.lit(None, pl.String)]
    if clock:
        time = pl.concat_str(time.str.replace(MIDNIGHT, ""), *clock, separator=" ", ignore_nulls=True)
    by_role = {
        role: (pl.concat_list if role == "text" else pl.coalesce)(found) for role, found in cells.items()
    }
    if roles.get("comment"):
        is_comment = by_role["comments_mark"].is_not_null()
        by_role["text"] = (
            pl.when(is_comment).then(pl.concat_list(cells["comment"])).otherwise(by_role["text"])
        )
    for batch in table.batches(columns):
        yield batch.select("line", "fault", **(by_role | {"time": time}))
