"""The writer's side of the warehouse: immutable Parquet files, published by renaming one catalog."""

import logging
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from uuid import uuid4

import duckdb
import pyarrow as pa
from filelock import BaseFileLock, FileLock, Timeout

from wordtide.core.ahead import ahead
from wordtide.core.capacity import Capacity
from wordtide.core.errors import UserError
from wordtide.core.files import flush_to_disk
from wordtide.core.sql_text import literal, unglobbed
from wordtide.core.study import FROZEN_FILE
from wordtide.resources.catalog import (
    CATALOG_FILE,
    ROWS,
    WAREHOUSE_FOLDER,
    Catalog,
    DamagedCatalog,
    StoredFile,
    connect,
)
from wordtide.resources.drafts import Draft, regrouped
from wordtide.resources.sorting import sorted_pieces
from wordtide.resources.stored_files import StoredFiles
from wordtide.tables import TABLES

# How long a replaced file stays, for the readers that still have the older catalog.
GRACE_SECONDS = 3600
_LOCK_FILE = "writer.lock"
_OWN_FILES = (_LOCK_FILE, "server.lock", "dagster/dagster.yaml")
# Few enough for articles. Short rows are joined again by their size.
_ROWS_AT_ONCE = 1024
_SMALL_STUDY_ROWS = 100_000
_BYTES_IN_TRANSIT, _MOST_RUN_BYTES = 300_000_000, 400_000_000

log = logging.getLogger("wordtide")


@dataclass
class _Batch:
    """What the steps of `Warehouse.batch` pass on."""

    catalog: Catalog
    taken_in: set[str] = field(default_factory=set)
    has_changed: bool = False


_batches: dict[Path, _Batch] = {}
# For each warehouse that is being written, an empty database for each bound that a step had.
_idle: dict[Path, dict[Capacity | None, duckdb.DuckDBPyConnection]] = {}


class Warehouse:
    def __init__(self, study_folder: Path) -> None:
        self.folder = study_folder / WAREHOUSE_FOLDER
        self.scratch = self.folder / "scratch"
        self.catalog_path = self.folder / CATALOG_FILE
        # Stands from the start of a `forget` to its end.
        self.erasing_flag = self.folder / "erasing"
        self.lost_posts = self.folder / "lost-posts.csv"
        self.is_frozen = (study_folder / FROZEN_FILE).exists()
        self.files = StoredFiles(self.folder, is_frozen=self.is_frozen)

    def catalog(self) -> Catalog:
        if batch := _batches.get(self.folder):
            return batch.catalog.copy()
        if not self.is_frozen:
            return Catalog.load(self.catalog_path)
        with suppress(DamagedCatalog):
            if self.catalog_path.exists():
                return Catalog.load(self.catalog_path)
        raise self.files.damage_error([CATALOG_FILE])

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
                _idle[self.folder] = {}
                shutil.rmtree(self.scratch, ignore_errors=True)
                self._prepare()
                self.sweep()
            yield
        finally:
            if lock.lock_counter == 1:
                for database in _idle.pop(self.folder, {}).values():
                    database.close()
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

    @contextmanager
    def lent(
        self, catalog: Catalog, tables: Iterable[str], capacity: Capacity | None
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        """The same for a step. In a small study, its database is then emptied and kept for the next step.

        Starting one takes longer than most steps do there. In a large study, closing it frees its memory.
        """
        idle = _idle.get(self.folder)
        if idle is None or catalog.rows(ROWS) > _SMALL_STUDY_ROWS:
            with self.connect(catalog, tables, capacity) as connection:
                yield connection
            return
        database = idle.pop(capacity, None) or bounded_connection(self.scratch_folder(), capacity)
        catalog.create_views(database, self.folder, tables)
        # Temporary tables and registered frames go with the cursor.
        with database.cursor() as connection:
            yield connection
        made = database.execute("SELECT table_name, table_type = 'VIEW' FROM information_schema.tables")
        for name, is_view in made.fetchall():
            database.execute(f"DROP {'VIEW' if is_view else 'TABLE'} {name}")
        idle[capacity] = database

    def scratch_folder(self) -> Path:
        """The folder for temporary files, which lasts until the lock is released."""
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
        return StoredFile(self.files.move_in(table, draft.path), draft.rows)

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Run steps that nobody watches or resumes. The caller holds the lock.

        Only the last catalog is written, also after an error. Writing one takes longer than a step does on a few
        thousand posts.
        """
        batch = _batches[self.folder] = _Batch(self.catalog())
        try:
            yield
        finally:
            del _batches[self.folder]
            if batch.has_changed:
                self.publish(batch.catalog, batch.taken_in)

    def publish(self, catalog: Catalog, taken_in: Iterable[str] = ()) -> None:
        """Make a catalog the current one, atomically. The stray files `taken_in` are then no longer needed."""
        if batch := _batches.get(self.folder):
            batch.catalog, batch.has_changed = catalog.copy(), True
            batch.taken_in.update(taken_in)
            return
        before, after = set(self.catalog().paths()), set(catalog.paths())
        draft = self.scratch_path(".duckdb")
        catalog.save(draft, self.folder, self.files.damaged(catalog))
        flush_to_disk(draft)
        self.files.swap_unused_marks(new=after - before, old=before.union(taken_in) - after)
        _replace(draft, self.catalog_path)

    def claim(self) -> None:
        """Create the folder. One that is there already must be Wordtide's, since files in it get deleted."""
        self.folder.mkdir(exist_ok=True)
        # A hidden file at the top is the system's or Git's.
        found = next(filter(Path.is_file, chain(self.folder.glob("[!.]*"), self.folder.glob("*/**/*"))), None)
        if found and not self._is_own():
            raise UserError(
                f"{self.folder} holds files that Wordtide did not write, such as {found.name}, and it needs a "
                "folder of that name for the study's tables. Nothing was changed. Rename yours."
            )

    def _is_own(self) -> bool:
        if any((self.folder / name).exists() for name in _OWN_FILES) or self.files.on_disk():
            return True
        with suppress(DamagedCatalog):
            return bool(Catalog.load(self.catalog_path).files)
        return False

    def _lock(self) -> BaseFileLock:
        self.claim()
        return FileLock(self.folder / _LOCK_FILE, is_singleton=True)

    def _prepare(self) -> None:
        try:
            catalog = self.catalog()
        except DamagedCatalog:
            log.warning("%s is damaged. A run recovers the study from its files.", self.catalog_path)
            self.files.set_aside(self.catalog_path)
            catalog = Catalog()
        self.files.start_marks(catalog, self.scratch_path(""))

    def sweep(self, grace_seconds: float = GRACE_SECONDS) -> None:
        """Delete the files that have been out of use for `grace_seconds`, and those that killed runs left."""
        self.files.sweep(self.catalog(), grace_seconds)


def bounded_connection(scratch: Path, capacity: Capacity | None) -> duckdb.DuckDBPyConnection:
    """A connection that spills to the scratch folder: past its capacity, or else when the machine is nearly full."""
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
    # Python has about as much room as DuckDB. Beside the pieces on their way, a run gets a third of that.
    run_bytes = min(max((share - _BYTES_IN_TRANSIT) // 3, share // 8), _MOST_RUN_BYTES)
    return ahead(sorted_pieces(pieces, order_by, Path(spill_folder).parent, run_bytes))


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
