"""One state of a study: a catalog's tables, the settings that made them, and what has been built from both."""

import tempfile
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from shutil import rmtree
from typing import Any, Concatenate, ParamSpec, TypeVar

import duckdb

from wordtide.assets import STEPS
from wordtide.assets.refresh import code_of, steps_for
from wordtide.core.capacity import OPERATIONAL, Capacity
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.core.section import WordList
from wordtide.core.study import FROZEN_FILE, Study, study_folder
from wordtide.resources.catalog import Catalog
from wordtide.resources.frozen import frozen_study
from wordtide.resources.warehouse import Warehouse, bounded_connection
from wordtide.settings import load_study
from wordtide.tables import TABLES

_P = ParamSpec("_P")
_T = TypeVar("_T")
_KEYS_KEPT = 16
# The report is no table, and fails by itself where the user's own file has its name.
TABLE_STEPS = [step for step in STEPS.values() if step.tables]
WARMED: list[Callable[["Snapshot"], object]] = []
"""What is built in the background for each new snapshot."""


@dataclass(frozen=True)
class _PinnedStudy(Study):
    """Reads each word list once, so that a later edit of its file does not reach tables that were made before."""

    lists: dict[str, list[str]] = field(default_factory=dict, compare=False)

    def word_list(self, given: WordList) -> list[str]:
        if not isinstance(given, str):
            return given
        if given not in self.lists:
            self.lists[given] = super().word_list(given)
        return self.lists[given]


def read_study(folder: Path) -> Study:
    """A study or a frozen result, with its files as they are now."""
    study = frozen_study(folder) if (folder / FROZEN_FILE).exists() else load_study(folder)
    return _PinnedStudy(study.folder, study.settings, study.review)


def mismatch(study: Study, catalog: Catalog) -> str | None:
    """Why a catalog's tables are not those of one whole run under a study's settings, if they are not."""
    if (study.folder / FROZEN_FILE).exists():
        return None
    selecting = steps_for(["slices"])
    for step in TABLE_STEPS:
        stamp = catalog.stamps.get(step.name)
        if stamp is None or catalog.pending.get(step.name):
            return f"{step.name} has not been made yet"
        # Another release may know other keys, so its fingerprint of a method's settings tells nothing.
        if not step.ran_with(study, catalog) and (stamp.code == code_of(step) or step in selecting):
            return f"{step.name} was made with other settings"
        if catalog.outdated.intersection(step.tables):
            return f"{step.name} was made from tables that have changed since"
    return None


def version_of(study: Study, catalog: Catalog) -> str:
    """Tells one state from another, also across restarts."""
    settings = study.settings.model_dump(exclude=set(OPERATIONAL))
    return fingerprint(sorted(catalog.paths()), study.title, settings, study.review)


class _Slot:
    """A value that is built once, however many threads ask for it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._value: list[Any] = []

    def get(self, build: Callable[[], _T]) -> _T:
        with self._lock:
            if not self._value:
                self._value.append(build())
            return self._value[0]


@dataclass
class _Shelf:
    """The values of one function by its arguments, the last used at the end."""

    tables: tuple[str, ...]
    slots: OrderedDict[object, _Slot] = field(default_factory=OrderedDict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def slot(self, key: object) -> _Slot:
        with self.lock:
            slot = self.slots.setdefault(key, _Slot())
            self.slots.move_to_end(key)
            if len(self.slots) > _KEYS_KEPT:
                self.slots.popitem(last=False)
            return slot


class Snapshot:
    """Never changes, whatever a run publishes meanwhile. Its memory and folder go when nothing refers to it."""

    def __init__(self, study: Study, catalog: Catalog, earlier: "Snapshot | None" = None) -> None:
        self.warehouse, self.catalog = Warehouse(study.folder), catalog
        self.warehouse.files.require_whole(catalog)
        self.version = version_of(study, catalog)
        self.scratch = Path(tempfile.mkdtemp(prefix="wordtide-"))
        """A private folder for files that last as long as the snapshot."""
        self.remove_scratch = weakref.finalize(self, rmtree, self.scratch, ignore_errors=True)
        memory = study.settings.memory
        self._database = bounded_connection(self.scratch, Capacity.of(memory) if memory else None)
        # A table that is newer than a frozen result is there, and empty.
        catalog.create_views(self._database, self.warehouse.folder, TABLES)
        self.study = study.with_forms(self._database)
        self._shelves: dict[object, _Shelf] = {
            build: shelf
            for build, shelf in (earlier._shelves.copy().items() if earlier else ())
            if earlier and shelf.tables and earlier.catalog.paths(shelf.tables) == catalog.paths(shelf.tables)
        }

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection for one request or thread, with a view of each table. Its temporary tables go with it."""
        with self._database.cursor() as connection:
            yield connection

    @property
    def is_whole(self) -> bool:
        """Whether its files are all there. A run deletes those that were replaced over an hour ago."""
        return not self.warehouse.files.damaged(self.catalog)


def kept(
    *, tables: tuple[str, ...] = (), warm: bool = False
) -> Callable[[Callable[Concatenate[Snapshot, _P], _T]], Callable[Concatenate[Snapshot, _P], _T]]:
    """Have a function of a snapshot, and of hashable arguments, build its value once.

    With `tables`, the next snapshot takes the values over while those tables' files are the same, so they may rest
    on no setting, cursor or scratch file. With `warm`, the value is built before anyone asks.
    """

    def declare(build: Callable[Concatenate[Snapshot, _P], _T]) -> Callable[Concatenate[Snapshot, _P], _T]:
        @wraps(build)
        def get(snapshot: Snapshot, /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
            slot = snapshot._shelves.setdefault(build, _Shelf(tables)).slot((args, *sorted(kwargs.items())))
            return slot.get(lambda: build(snapshot, *args, **kwargs))

        if warm:
            WARMED.append(get)
        return get

    return declare


def open_snapshot(folder: str | Path) -> Snapshot:
    """A study as it is now, without a server."""
    study = read_study(study_folder(folder))
    catalog = Warehouse(study.folder).catalog()
    if reason := mismatch(study, catalog):
        raise UserError(f"The tables are not up to date: {reason}. First: wordtide run {folder}")
    return Snapshot(study, catalog)
