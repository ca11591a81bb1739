"""The writer's side of the warehouse: immutable Parquet files, published by renaming one catalog."""

import logging
import os
import re
import shutil
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import BaseFileLock, FileLock, Timeout

from wordtide.core.ahead import ahead
from wordtide.core.capacity import Capacity
from wordtide.core.errors import DamageError, UserError, list_some
from wordtide.core.files import flush_to_disk
from wordtide.core.sql_text import literal, unglobbed
from wordtide.core.study import FROZEN_FILE
from wordtide.core.tables import TABLES
from wordtide.resources.catalog import (
    CATALOG_FILE,
    WAREHOUSE_FOLDER,
    Catalog,
    DamagedCatalog,
    StoredFile,
    connect,
)
from wordtide.resources.drafts import Draft, regrouped
from wordtide.resources.sorting import sorted_pieces

# How long a replaced file stays, for the readers that still have the older catalog.
GRACE_SECONDS = 3600
_STORED_NAME = re.compile(r"[0-9a-f]{20}\.parquet")
_PARQUET_MARK = b"PAR1"
_LOCK_FILE = "writer.lock"
_OWN_FILES = (_LOCK_FILE, "server.lock", CATALOG_FILE, "dagster/dagster.yaml")
# Few enough for articles. Short rows are joined again by their size.
_ROWS_AT_ONCE = 1024
_MOST_RUN_BYTES = 400_000_000

log = logging.getLogger("wordtide")


class Warehouse:
    def __init__(self, study_folder: Path) -> None:
        self.folder = study_folder / WAREHOUSE_FOLDER
        self.scratch = self.folder / "scratch"
        self.catalog_path = self.folder / CATALOG_FILE
        # Stands from the start of a `forget` to its end.
        self.erasing_flag = self.folder / "erasing"
        self.damaged_folder = self.folder / "damaged"
        self.lost_posts = self.folder / "lost-posts.csv"
        self.is_frozen = (study_folder / FROZEN_FILE).exists()
        # An empty file for each stored one that no catalog needs. Only those are deleted, so losing the catalog
        # loses no post.
        self._unused = self.folder / "unused"

    def catalog(self) -> Catalog:
        if not self.is_frozen:
            return Catalog.load(self.catalog_path)
        with suppress(DamagedCatalog):
            if self.catalog_path.exists():
                return Catalog.load(self.catalog_path)
        raise self.damage_error([CATALOG_FILE])

    def damaged(self, catalog: Catalog, tables: Iterable[str] | None = None) -> dict[str, list[str]]:
        """By table, the catalog's files that are missing or cut short."""
        found = {
            name: [path for path in catalog.paths([name]) if not self.is_whole(path)]
            for name in (catalog.files if tables is None else tables)
        }
        return {name: paths for name, paths in found.items() if paths}

    def is_whole(self, path: str) -> bool:
        try:
            with (self.folder / path).open("rb", buffering=0) as file:
                start, size = file.read(4), file.seek(0, os.SEEK_END)
                file.seek(max(size - 4, 4))
                return start == file.read(4) == _PARQUET_MARK
        except FileNotFoundError:
            return False

    def set_aside_unreadable(self, catalog: Catalog, tables: Iterable[str]) -> list[str]:
        """Read these tables' files to their ends. Those that fail are moved away, and so count as missing."""
        unreadable = []
        for path in filter(self.is_whole, catalog.paths(tables)):
            with (self.folder / path).open("rb") as file:
                try:
                    deque(pq.ParquetFile(file).iter_batches(_ROWS_AT_ONCE, use_threads=False), maxlen=0)
                except (OSError, pa.ArrowInvalid):
                    unreadable.append(path)
        for path in unreadable:
            self._set_aside(self.folder / path)
        return unreadable

    def _set_aside(self, path: Path) -> None:
        self.damaged_folder.mkdir(exist_ok=True)
        path.replace(self.damaged_folder / path.name)

    def require_whole(self, catalog: Catalog, tables: Iterable[str] | None = None) -> None:
        if damaged := self.damaged(catalog, tables):
            raise self.damage_error([path for paths in damaged.values() for path in paths])

    def damage_error(self, paths: list[str]) -> DamageError:
        fix = (
            "A frozen result cannot be made anew: restore it from a backup, or delete it."
            if self.is_frozen
            else "`wordtide run` mends that."
        )
        return DamageError(f"Missing or damaged in {self.folder}: {list_some(paths)}. {fix}")

    def strays(self, catalog: Catalog) -> list[str]:
        """The stored files that nothing accounts for: the catalog that named them is lost, or was never published."""
        if self._lacks_marks(catalog):
            return []
        current, unused = set(catalog.paths()), self._marked()
        return [path for path in self._stored() if path not in current and path not in unused]

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock of a process that dies, and it can be entered again."""
        lock = self._lock()
        try:
            lock.acquire(timeout=1)
        except Timeout:
            log.warning("Waiting for another run of this study to finish.")
            lock.acquire()
        try:
            if lock.lock_counter == 1:
                shutil.rmtree(self.scratch, ignore_errors=True)
                self._prepare()
                self.sweep()
            yield
        finally:
            if lock.lock_counter == 1:
                shutil.rmtree(self.scratch, ignore_errors=True)
            lock.release()

    @contextmanager
    def if_idle(self) -> Iterator[bool]:
        """Hold the writer's lock if it is free, and say whether it was."""
        try:
            held = self._lock().acquire(timeout=0)
        except Timeout:
            yield False
        else:
            with held:
                yield True

    def connect(
        self, catalog: Catalog, tables: Iterable[str], capacity: Capacity | None = None
    ) -> duckdb.DuckDBPyConnection:
        """A connection for a writer, with views of these tables alone."""
        connection = bounded_connection(self.scratch_folder(), capacity)
        catalog.create_views(connection, self.folder, tables)
        return connection

    def scratch_folder(self) -> Path:
        """It lasts until the lock is released."""
        self.scratch.mkdir(exist_ok=True)
        return self.scratch

    def scratch_path(self, suffix: str) -> Path:
        """An unused path that lasts until the lock is released."""
        return self.scratch_folder() / f"{uuid4().hex}{suffix}"

    def select(self, file: StoredFile) -> str:
        """A query for the rows of one stored file."""
        return rows_of(self.folder / file.path)

    def write(self, connection: duckdb.DuckDBPyConnection, name: str, select: str) -> StoredFile:
        """Store rows of a table in a new file, in its declared types and in the order of its key."""
        path = self.scratch_path(".parquet")
        key = ", ".join(TABLES[name].key)
        options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1"
        [(rows,)] = connection.execute(
            f"COPY ({_as_declared(name, select)} ORDER BY {key}) TO {literal(path)} ({options})"
        ).fetchall()
        flush_to_disk(path)
        return self.adopt(name, Draft(path, rows))

    def adopt(self, table: str, draft: Draft) -> StoredFile:
        """Move a finished file in. It counts once a catalog that names it is published."""
        relative = f"data/{table}/{uuid4().hex[:20]}.parquet"
        (self.folder / relative).parent.mkdir(parents=True, exist_ok=True)
        self._mark(relative).touch()
        draft.path.replace(self.folder / relative)
        return StoredFile(relative, draft.rows)

    def publish(self, catalog: Catalog, taken_in: Iterable[str] = ()) -> None:
        """Make a catalog the current one, all at once. It holds all that is needed of the strays `taken_in`."""
        before, after = set(self.catalog().paths()), set(catalog.paths())
        draft = self.scratch_path(".duckdb")
        catalog.save(draft, self.folder, self.damaged(catalog))
        flush_to_disk(draft)
        # In this order, a crash at any point leaves the old files or the new ones unmarked.
        for path in after - before:
            self._mark(path).unlink(missing_ok=True)
        for path in before.union(taken_in) - after:
            self._mark(path).touch()
            # Its grace period starts now.
            with suppress(FileNotFoundError):
                os.utime(self.folder / path)
        _replace(draft, self.catalog_path)

    def claim(self) -> None:
        """Create the folder. One that is there already must be Wordtide's, since files in it get deleted."""
        self.folder.mkdir(exist_ok=True)
        found = next(filter(Path.is_file, self.folder.rglob("[!.]*")), None)
        if found and not (any((self.folder / name).exists() for name in _OWN_FILES) or self._stored()):
            raise UserError(
                f"{self.folder} holds files that Wordtide did not write, such as {found.name}, and it needs a "
                "folder of that name for the study's tables. Nothing was changed. Rename yours."
            )

    def _lock(self) -> BaseFileLock:
        self.claim()
        return FileLock(self.folder / _LOCK_FILE, is_singleton=True)

    def _prepare(self) -> None:
        try:
            catalog = self.catalog()
        except DamagedCatalog:
            log.warning("%s is damaged, so the study is recovered from its files.", self.catalog_path)
            self._set_aside(self.catalog_path)
            catalog = Catalog()
        if self._lacks_marks(catalog):
            marks = self.scratch_path("")
            marks.mkdir()
            for path in set(self._stored()) - set(catalog.paths()):
                (marks / self._mark(path).name).touch()
            marks.rename(self._unused)
        self._unused.mkdir(exist_ok=True)

    def _lacks_marks(self, catalog: Catalog) -> bool:
        """In format 1, every file that the catalog did not name was out of use."""
        return catalog.format == 1 and not self._unused.exists()

    def _stored(self) -> list[str]:
        found = sorted(self.folder.glob("data/*/*.parquet"))
        return [f"data/{it.parent.name}/{it.name}" for it in found if _STORED_NAME.fullmatch(it.name)]

    def _mark(self, path: str) -> Path:
        return self._unused / ".".join(path.split("/")[1:]).removesuffix(".parquet")

    def _marked(self) -> set[str]:
        return {f"data/{mark.stem}/{mark.suffix[1:]}.parquet" for mark in self._unused.glob("[!.]*.*")}

    def sweep(self, grace_seconds: float = GRACE_SECONDS) -> None:
        """Delete the files that have been out of use for so long, and those that killed runs left."""
        current = set(self.catalog().paths())
        for path in self._marked():
            file = self.folder / path
            if path not in current and file.exists():
                if grace_seconds and time.time() - file.stat().st_mtime <= grace_seconds:
                    continue
                try:
                    file.unlink()
                except PermissionError:
                    # Windows keeps a file that a reader has open. The next run tries again.
                    if grace_seconds:
                        continue
                    raise
            self._mark(path).unlink()


def bounded_connection(scratch: Path, capacity: Capacity | None) -> duckdb.DuckDBPyConnection:
    """It spills into the scratch folder. Without a capacity, it does so only when the machine is nearly full."""
    connection = connect()
    connection.execute(f"SET temp_directory = {literal(scratch / uuid4().hex)}")
    if capacity:
        connection.execute(f"SET memory_limit = '{capacity.database}B'; SET threads = {capacity.threads}")
        # Otherwise what one step has freed stays with DuckDB, out of reach of the next step's arrays.
        connection.execute("SET allocator_background_threads = true")
    return connection


def rows_of(path: Path) -> str:
    """A query for the rows of one Parquet file."""
    return f"FROM read_parquet({literal(unglobbed(path))}, hive_partitioning = false)"


def pieces_of(
    connection: duckdb.DuckDBPyConnection, select: str, order_by: Sequence[str] = ()
) -> Iterator[pa.Table]:
    """A query's rows, never all in memory at once. Run no other query until the last is read.

    Rows that hold whole texts are sorted by `order_by`, and never by the query: see `sorting`. They belong on the
    left of a join, which streams, while the right is held. DuckDB cannot tell long rows, so it may not swap the sides.
    """
    [(spill_folder, share)] = connection.sql(
        "SELECT current_setting('temp_directory'), parse_formatted_bytes(current_setting('memory_limit'))"
    ).fetchall()
    connection.execute("SET disabled_optimizers = 'join_order, build_side_probe_side'")
    try:
        batches = connection.sql(select).to_arrow_reader(_ROWS_AT_ONCE)
    finally:
        with connection.cursor() as beside_the_stream:
            beside_the_stream.execute("RESET disabled_optimizers")
    pieces = ahead(regrouped(pa.Table.from_batches([batch]) for batch in batches))
    if not order_by:
        return pieces
    return ahead(sorted_pieces(pieces, order_by, Path(spill_folder).parent, min(share // 6, _MOST_RUN_BYTES)))


def sorted_rows(connection: duckdb.DuckDBPyConnection, table: str, select: str) -> Iterator[pa.Table]:
    return pieces_of(connection, _as_declared(table, select), TABLES[table].key)


def _as_declared(table: str, select: str) -> str:
    columns = ", ".join(f"{column.name}::{column.type} AS {column.name}" for column in TABLES[table].stored)
    return f"SELECT {columns} FROM (\n{select}\n)"


def _replace(draft: Path, path: Path) -> None:
    # Windows refuses while a reader has the catalog open, which lasts some milliseconds.
    for _ in range(100):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)
