"""What a step has at hand while it runs: its inputs, the SQL models, and a draft of the next catalog."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import duckdb
import polars as pl
import pyarrow as pa

from wordtide import dbt_like_sql
from wordtide.core.capacity import Capacity
from wordtide.core.fingerprint import fingerprint
from wordtide.core.sql_text import literal, unglobbed
from wordtide.core.study import FORM_TABLES, Study
from wordtide.resources.catalog import Catalog
from wordtide.resources.drafts import Draft, ThinYears, part_holding, write_by_period, write_draft, year_of
from wordtide.resources.warehouse import Warehouse, pieces_of, rows_of, sorted_rows
from wordtide.resources.workers import run_tasks

PARTITION_KEY = pl.Schema({"day": pl.Date, "source": pl.String})
_Result = TypeVar("_Result")


class Partition(NamedTuple):
    day: date
    source: str

    def __str__(self) -> str:
        return f"{self.day}|{self.source}"

    @staticmethod
    def parse(key: str) -> "Partition":
        day, source = key.split("|")
        return Partition(date.fromisoformat(day), source)


class Request(NamedTuple):
    """What a run was asked for."""

    partitions: frozenset[Partition] | None = None
    """None asks for every stale partition."""
    accept_loss: bool = False
    fetch: bool = False
    """Whether a step may send requests to a service that the study names."""
    bounded: bool = True
    """Whether DuckDB is held to its share of the study's memory."""


class Build:
    def __init__(
        self,
        study: Study,
        warehouse: Warehouse,
        catalog: Catalog,
        request: Request,
        *,
        step: str,
        code: str,
        writes: Iterable[str],
        reads: Iterable[str],
    ) -> None:
        self.study = replace(study, read_forms=cache(partial(_read_forms, warehouse, catalog)))
        self.settings, self.warehouse, self.request = study.settings, warehouse, request
        self.catalog = catalog
        self.code = code
        """The fingerprint of the step's code, which goes into that of each part."""
        self.parts = self.catalog.parts.setdefault(step, {})
        self.rebuilt: list[str] = []
        self.pending: set[str] = set()
        self.taken_in: list[str] = []
        """The warehouse's stray files that are needed no more once this step is published."""
        self._files = {table: self.catalog.files.setdefault(table, {}) for table in writes}
        self._wanted: set[Partition] = set()
        self._reads, self._open = list(reads), ExitStack()

    @cached_property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """Only the declared tables are there to read, so the lineage cannot leave one out.

        It is opened on first use, which a step that the study does not ask for never comes to.
        """
        return self._open.enter_context(self.warehouse.lent(self.catalog, self._reads, self.bound))

    def close(self) -> None:
        self._open.close()

    @property
    def capacity(self) -> Capacity:
        return Capacity.of(self.settings.memory)

    @property
    def bound(self) -> Capacity | None:
        """What DuckDB is held to."""
        return self.capacity if self.request.bounded else None

    @property
    def scratch(self) -> Path:
        return self.warehouse.scratch_folder()

    def run(self, tasks: Sequence[Callable[[], _Result]], *, threaded: bool = False) -> Iterator[_Result]:
        """Functions of `resources/tasks/` with their arguments, here or on the study's cluster."""
        return run_tasks(tasks, self.settings, self.scratch, threaded=threaded)

    def path_of(self, table: str, part: str) -> Path:
        return self.warehouse.folder / self.catalog.files[table][part].path

    def model(self, name: str, **variables: object) -> str:
        """A model's SQL, with the study's settings as its variables."""
        pairs = self.settings.pairs
        shared = {"timezone": self.settings.timezone, "radius": pairs.radius, "ordered": pairs.ordered}
        return dbt_like_sql.render(name, **(shared | {"weight": pairs.weight} | variables))

    def frame(self, model: str, **variables: object) -> pl.DataFrame:
        return self.query(self.model(model, **variables))

    def query(self, select: str, *parameters: object) -> pl.DataFrame:
        return self.connection.sql(select, params=parameters).pl()

    def batches(self, select: str, order_by: Sequence[str] = ()) -> Iterator[pl.DataFrame]:
        """A query's rows, never all in memory at once. Run no other query until the last is read."""
        return map(pl.DataFrame, pieces_of(self.connection, select, order_by))

    def one_or_more_batches(self, select: str, order_by: Sequence[str] = ()) -> Iterator[pl.DataFrame]:
        """The same after an empty one, so that what is made of no rows has its columns."""
        yield self.query(f"FROM (\n{select}\n) LIMIT 0")
        yield from self.batches(select, order_by)

    def parts_of(self, step: str) -> dict[str, str]:
        """The fingerprints of an earlier step's parts."""
        return self.catalog.parts.get(step, {})

    def partitions_of(self, step: str) -> dict[Partition, str]:
        return {Partition.parse(key): made_from for key, made_from in self.parts_of(step).items()}

    def stale_parts(self, materials: Mapping[str, object], keep: Iterable[str] = ()) -> list[str]:
        """Given what each part is made from, settings included, name those that must be written anew.

        Any other part is dropped, unless it is in `keep`.
        """
        for part in self.parts.keys() - materials.keys() - set(keep):
            del self.parts[part]
            self.clear(part)
        wanted = {part: fingerprint(self.code, made_from) for part, made_from in materials.items()}
        self.rebuilt = sorted(part for part, made_from in wanted.items() if self.parts.get(part) != made_from)
        self.parts.update(wanted)
        return self.rebuilt

    def write(self, table: str, rows: str | pl.DataFrame, part: str = "") -> None:
        """Store a SELECT's rows, or a frame's, as a table or as one part of it."""
        if isinstance(rows, pl.DataFrame):
            self.connection.register("frame_to_write", rows)
            rows = "FROM frame_to_write"
        self._files[table][part] = self.warehouse.write(self.connection, table, rows)

    def write_sorted(self, table: str, pieces: Iterable[pa.Table], part: str = "") -> None:
        """The same for rows that are too many to hold, and that come in the order of the table's key."""
        self.adopt(table, write_draft(self.scratch, table, pieces), part)

    def adopt(self, table: str, draft: Draft, part: str = "") -> None:
        self._files[table][part] = self.warehouse.adopt(table, draft)

    def clear(self, part: str) -> None:
        """Drop a part from each of the step's tables."""
        for files in self._files.values():
            files.pop(part, None)

    def stage(self, frames: Iterable[pl.DataFrame]) -> list[str]:
        """Park frames on disk one by one, and return their paths as read_parquet takes them."""
        paths = []
        for frame in frames:
            path = self.warehouse.scratch_path(".parquet")
            frame.write_parquet(path, compression="lz4")
            paths.append(unglobbed(path))
        return paths

    def stale_partitions(self, materials: Mapping[Partition, object]) -> str:
        """Given what each partition is made from, a SQL condition for those to make now.

        They are also listed in the table `wanted_partitions`.
        """
        wanted = {str(key): fingerprint(self.code, made_from) for key, made_from in materials.items()}
        stale = {
            Partition.parse(key) for key in wanted | self.parts if wanted.get(key) != self.parts.get(key)
        }
        self._wanted = stale if self.request.partitions is None else stale & self.request.partitions
        self.pending = set(map(str, stale - self._wanted))
        for key in map(str, self._wanted):
            self.parts.pop(key, None)
        self.rebuilt = sorted(key for key in map(str, self._wanted) if key in wanted)
        self.parts.update({key: wanted[key] for key in self.rebuilt})
        keys = [Partition.parse(key) for key in self.rebuilt]
        self.connection.register("wanted_partitions", pl.DataFrame(keys, PARTITION_KEY, orient="row"))
        if not keys or len(keys) == len(wanted):
            return "true" if keys else "false"
        # The range lets DuckDB skip whole files.
        return (
            f"day BETWEEN {literal(min(keys).day)} AND {literal(max(keys).day)} "
            "AND (day, source) IN (SELECT (day, source) FROM wanted_partitions)"
        )

    def thin_years_of(self, table: str) -> ThinYears:
        """The years that an earlier partitioned table keeps in one file, so that the next is stored alike."""
        return frozenset(part for part in self.catalog.files[table] if part == year_of(part))

    def write_partitions(self, table: str, select: str, thin: ThinYears) -> None:
        """Replace the stale partitions by these rows."""
        self.adopt_partitions(
            table,
            write_by_period(self.scratch, table, sorted_rows(self.connection, table, select), thin),
            thin,
        )

    def adopt_partitions(self, table: str, drafts: Mapping[str, Draft], thin: ThinYears) -> None:
        """Replace the stale partitions by the rows of these months, and rewrite only the months that hold them."""
        files, months = self._files[table], by_month(map(Partition.parse, self.parts), thin)
        self._regroup(table, months, thin)
        for month in by_month(self._wanted, thin):
            earlier, draft = files.pop(month, None), drafts.get(month)
            kept = [key.day for key in months.get(month, []) if key not in self._wanted]
            if kept and earlier:
                rows = f"{self.warehouse.select(earlier)} WHERE day IN {literal(kept)}"
                rows += f" UNION ALL BY NAME {rows_of(draft.path)}" if draft else ""
                self.write_sorted(table, sorted_rows(self.connection, table, rows), month)
            elif draft:
                self.adopt(table, draft, month)

    def _regroup(self, table: str, months: Mapping[str, list[Partition]], thin: ThinYears) -> None:
        """Split the file of a year that is no longer thin, and join those of one that has become so."""
        files = self._files[table]
        misfits = {
            part: files.pop(part)
            for part in list(files)
            if (part == year_of(part)) != (year_of(part) in thin)
        }
        needed = {year_of(month) for month, keys in months.items() if not self._wanted.issuperset(keys)}
        if selects := [
            self.warehouse.select(file) for part, file in misfits.items() if year_of(part) in needed
        ]:
            rows = sorted_rows(self.connection, table, " UNION ALL ".join(selects))
            for month, draft in write_by_period(self.scratch, table, rows, thin).items():
                self.adopt(table, draft, month)


def _read_forms(warehouse: Warehouse, catalog: Catalog, table: str) -> pl.DataFrame:
    """Any step that comes after `tokens` may read these, since they are made with it or before it."""
    with warehouse.lent(catalog, FORM_TABLES, None) as connection:
        return connection.sql(f"FROM {table}").pl()


def by_month(partitions: Iterable[Partition], thin: ThinYears) -> dict[str, list[Partition]]:
    months: dict[str, list[Partition]] = {}
    for partition in partitions:
        months.setdefault(part_holding(partition.source, partition.day, thin), []).append(partition)
    return months
