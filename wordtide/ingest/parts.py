"""One table of posts, which is a file, a sheet or a member of an archive: from its records to rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache, partial
from itertools import chain, islice

import polars as pl

from wordtide.core.ahead import ahead
from wordtide.core.errors import NeedsSetting, UserError
from wordtide.ingest.cell_errors import CELL_ERRORS
from wordtide.ingest.columns import MIDNIGHT, find_roles, is_zone_column
from wordtide.ingest.encoding import ACCENTED_SAMPLES, accented_words
from wordtide.ingest.formats import open_table
from wordtide.ingest.formats.base import InputFile, Roles
from wordtide.ingest.garbled import were_utf8
from wordtide.ingest.rows import MISSING, MISSING_OR_LOST, cleaned_rows, or_null
from wordtide.ingest.spellings import plain
from wordtide.ingest.tally import Tally
from wordtide.ingest.times import Calendar, TimeReader, days_as_written
from wordtide.ingest.variable_cells import VARIABLE_ROLE
from wordtide.ingest.zones import UnclearTime

_SMALL_BYTES = 64_000


class Part:
    def __init__(self, file: InputFile, needed: Sequence[str] = ("time", "text")) -> None:
        self.file = file
        self.table, self.export = open_table(file)
        self.roles = find_roles(self.table, self.export, needed)
        time = self.roles["time"]
        self.columns = list(dict.fromkeys(time + sum(self.roles.values(), ())))
        self.has_zone = len(time) > 1 and is_zone_column(time[-1], self.table.sample[time[-1]])
        self.records: list[pl.DataFrame] = []
        """All its records if the part is small, and else none."""

    @property
    def is_small(self) -> bool:
        return bool(self.records)

    @property
    def kind(self) -> object:
        """A key that is equal for parts that turn records into rows alike, but for the order of day and month."""
        if self.file.is_sheet or (self.export and self.export.looks_at_all_rows):
            return id(self)
        return self.export, self.table.encoding, self.has_zone, tuple(self.roles.items())

    def start(self, check_size: Callable[[pl.DataFrame], None]) -> Iterator[pl.DataFrame]:
        """Its batches of records, each passed to `check_size`. This reads far enough to set `is_small`."""

        def checked_batches() -> Iterator[pl.DataFrame]:
            for batch in self.table.batches(self.columns):
                check_size(batch)
                yield batch

        batches = checked_batches()
        first = list(islice(batches, 1))
        if first and len(first[0]) and first[0].estimated_size() < _SMALL_BYTES:
            first += islice(batches, 1)
            self.records = first if len(first) == 1 else []
        return chain(iter(first), batches)

    def rows(self, batches: Iterable[pl.DataFrame], study_timezone: str) -> Iterator[pl.DataFrame]:
        """Batches in ROW_SCHEMA. The part can be refused after the last."""

        def every_day() -> set[str]:
            time = self.roles["time"]
            whole = self.records or self.table.batches(list(time))
            days = (days_as_written(self._cells(batch, {"time": time})["time"]) for batch in whole)
            return {day for written in days for day in written.drop_nulls().unique()}

        calendar = Calendar(self.file.source, every_day, self.file.is_sheet)
        tally, samples_wanted = Tally(), ACCENTED_SAMPLES if self.table.encoding else 0
        for cells in ahead(map(self.tidied, batches)):
            rows, misread = self.to_rows(cells, calendar, study_timezone)
            accented = accented_words(rows["fields"].list.join(" "), samples_wanted)
            samples_wanted -= accented.count()
            tally.add(rows, misread)
            yield rows.with_columns(accented=accented)
        tally.refuse_if_bad(self.table, self.roles)

    def tidied(self, records: pl.DataFrame) -> pl.DataFrame:
        """The records with a column for every role, and without the platform's quirks."""
        cells = self._cells(records, self.roles)
        try:
            return self.export.tidy(cells, self.file.source.columns) if self.export else cells
        except UnclearTime as error:
            raise NeedsSetting(f"{self.file.path}: {error}", **error.guess) from None

    def to_rows(
        self, cells: pl.DataFrame, calendar: Calendar, study_timezone: str
    ) -> tuple[pl.DataFrame, pl.Series]:
        """Rows in ROW_SCHEMA, and whether each was UTF-8 in a file that is read as something else."""
        source, time = self.file.source, self.roles["time"]
        # A column such as `created_utc` names its zone once for all its times.
        says_utc = any(plain(name).endswith(("utc", "gmt")) for name in time)
        exports_zone = self.export.timezone if self.export else None
        local_zone = "UTC" if says_utc else source.timezone or exports_zone or study_timezone
        # Beside times that are known to be UTC, a zone is that of the author's profile, unless the user lists it.
        takes_zones = len(source.columns.time or ()) == len(time) or not (says_utc or exports_zone)
        try:
            times = TimeReader(source, local_zone, study_timezone, calendar)
            posted_at = times.read(cells["time"], cells["zone"] if takes_zones else None)
        except UnclearTime as error:
            raise NeedsSetting(f"{self.file.path}: {error}", **error.guess) from None
        rows = cleaned_rows(cells, posted_at, source.communities)
        misread = were_utf8(rows["fields"].list.join(" "), self.table.encoding)
        encoding = pl.lit(self.table.encoding, pl.String)
        return rows.with_columns(pl.col("is_garbled") | misread.fill_null(False), encoding=encoding), misread

    def _cells(self, records: pl.DataFrame, roles: Roles) -> pl.DataFrame:
        def cell(role: str, name: str) -> pl.Expr:
            # "NA" may be the name of a country or a region, unless another column can stand in for it.
            keeps_na = role in ("community", "category") and len(roles[role]) == 1
            missing = {"time": [""], "text": MISSING, "comment": MISSING}.get(
                role, ["", *CELL_ERRORS] if keeps_na else MISSING_OR_LOST
            )
            written = pl.col(str(self.columns.index(name)))
            return written if role.startswith(VARIABLE_ROLE) else or_null(written, missing)

        cells = {
            role: [cell(role, name) for name in names] or [pl.lit(None, pl.String)]
            for role, names in roles.items()
        }
        time, *clock = cells["time"]
        cells["zone"] = [or_null(clock.pop(), MISSING_OR_LOST) if self.has_zone else pl.lit(None, pl.String)]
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
        return records.select("line", "fault", **(by_role | {"time": time}))


def rows_of_small_parts(parts: Sequence[Part], study_timezone: str) -> pl.DataFrame:
    """The rows of all the parts, as each would give them alone, with its index as `part`.

    A call of Polars costs a small part more than its rows do, so those of one kind are worked on together.
    """
    kinds: dict[object, dict[int, Part]] = {}
    for number, part in enumerate(parts):
        kinds.setdefault(part.kind, {})[number] = part
    found = []
    for alike in kinds.values():
        # Alone, the part that is at fault tells so under its own name.
        with suppress(UserError):
            if len(alike) > 1:
                found.append(_rows_together(alike, study_timezone))
                continue
        for number, part in alike.items():
            found += (
                batch.with_columns(part=pl.lit(number, pl.Int64))
                for batch in part.rows(part.records, study_timezone)
            )
    return pl.concat(found).sort("part", maintain_order=True)


def _rows_together(parts: dict[int, Part], study_timezone: str) -> pl.DataFrame:
    first = next(iter(parts.values()))
    records = pl.concat(part.records[0].select(first.records[0].columns) for part in parts.values())
    numbers = pl.Series([number for number, part in parts.items() for _ in range(len(part.records[0]))])
    cells = first.tidied(records)
    rows, misread = first.to_rows(cells, _SharedCalendar(first, cells["time"], numbers), study_timezone)
    accented = accented_words(rows["fields"].list.join(" "), len(rows) if first.table.encoding else 0)
    rows = rows.with_columns(part=numbers, accented=accented).with_columns(
        accented=pl.when(pl.col("accented").cum_count().over("part") <= ACCENTED_SAMPLES).then("accented")
    )
    is_bad = rows["reason"].is_in(["malformed", "bad_time"]) | misread
    for number in numbers.filter(is_bad).unique():
        tally, own = Tally(), numbers == number
        tally.add(rows.filter(own), misread.filter(own))
        tally.refuse_if_bad(parts[number].table, parts[number].roles)
    return rows


class _SharedCalendar(Calendar):
    """Reads a day as each part that has it would, and refuses if they disagree."""

    def __init__(self, first: Part, times: pl.Series, numbers: pl.Series) -> None:
        super().__init__(first.file.source, set)

        @cache
        def readings() -> dict[str, date | None]:
            days = pl.DataFrame({"part": numbers, "day": days_as_written(times)}).drop_nulls().unique()
            found: dict[str, date | None] = {}
            for written in days.group_by("part").all()["day"].to_list():
                calendar = Calendar(self.source, partial(set, written))
                for day in written:
                    if found.setdefault(day, calendar.day(day)) != calendar.day(day):
                        raise UnclearTime(f"{day} is two days.")
            return found

        self._readings = readings

    def day(self, written: str) -> date | None:
        return self._readings().get(written)
