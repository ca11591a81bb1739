"""Follows a study's folder while runs and editors write to it, and knows which snapshot may answer."""

import gc
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wordtide.assets import STEPS
from wordtide.assets.refresh import code_of, staleness
from wordtide.core.errors import UserError
from wordtide.core.forgotten import FORGOTTEN_FILE
from wordtide.core.review import REVIEW_FILE
from wordtide.core.study import SETTINGS_FILE, Study
from wordtide.explorer.snapshot import TABLE_STEPS, Snapshot, mismatch, read_study, version_of
from wordtide.resources.catalog import Catalog
from wordtide.resources.input_files import stat_of
from wordtide.resources.warehouse import Warehouse

# How often it looks at the files that have no fixed name: exports, word lists and coded sheets.
_OTHER_FILES_SECONDS = 20
_MOST_TIME_LOOKING = 0.05
_SETTINGS_REMEMBERED = 8


class Superseded(UserError):
    """The results that a page shows are no longer held."""

    def __init__(self) -> None:
        super().__init__("The results have changed since this page was opened. Reload it.")


def _stat(path: Path) -> str | None:
    try:
        return stat_of(path)
    except OSError:
        return None


def _why_behind(study: Study, catalog: Catalog) -> str | None:
    # Only the second reads the user's files, which can take long.
    reasons = staleness(study, catalog, TABLE_STEPS, outside=False) or staleness(study, catalog, TABLE_STEPS)
    for name, reason in reasons.items():
        stamp, step = catalog.stamps.get(name), STEPS[name]
        if stamp and stamp.code != code_of(step):
            return "Wordtide has been updated since they were made"
        if stamp and not step.ran_with(study, catalog):
            return "the study's settings have changed"
        is_unfinished = not stamp or catalog.outdated.intersection(step.tables) or catalog.pending.get(name)
        return "the last run has not finished" if is_unfinished else reason
    return None


class Watch:
    """A snapshot is taken only of a whole run's tables. Until there is a newer one, the last goes on answering."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._warehouse = folder, Warehouse(folder)
        # What is forgotten leaves a frozen result too, but is recorded in its study.
        self.is_frozen = self._warehouse.is_frozen
        study = folder.parents[1] if self.is_frozen else folder
        self._erasing_flag, self._forgotten = Warehouse(study).erasing_flag, study / FORGOTTEN_FILE
        self._lock = threading.Lock()
        self._snapshots: list[Snapshot] = []
        """The newest first, and then the earlier one that a page last asked about."""
        # A run goes on with the settings that it started with, whatever is saved meanwhile.
        self._studies: deque[Study] = deque(maxlen=_SETTINGS_REMEMBERED)
        self._stats: object = None
        self._next_look = 0.0
        self._last_asked: str | None = None
        self._is_closed = False
        self._erasure = self.erasure()
        self.behind: str | None = None
        """Why the tables are not what a run would make now."""
        self.problem: str | None = None
        """Why no run could make them."""

    @property
    def newest(self) -> Snapshot | None:
        return next(iter(self._snapshots), None)

    def erasure(self) -> str:
        """Changes whenever a `forget` starts or ends."""
        return f"{_stat(self._forgotten)} {self._erasing_flag.exists()}"

    def snapshot(self, version: str | None = None) -> Snapshot:
        """That of a page, so that its answers agree with its figures. Without a version, the newest."""
        if version is None or self.erasure() != self._erasure:
            self.look()
        for snapshot in self._snapshots:
            if version in (None, snapshot.version):
                self._last_asked = version or self._last_asked
                return snapshot
        if version is not None:
            raise Superseded
        raise UserError(self.problem or f"The study's tables are not up to date: {self.behind}.")

    def look(self, *, closely: bool = False) -> None:
        """Catch up with the folder. `closely`, even if no file with a fixed name has changed."""
        with self._lock:
            if self._is_closed:
                return
            if (erasure := self.erasure()) != self._erasure:
                self._let_go()
                self._erasure, closely = erasure, True
            watched = (self.folder / SETTINGS_FILE, self.folder / REVIEW_FILE, self._warehouse.catalog_path)
            stats = [_stat(path) for path in watched]
            if closely or stats != self._stats or time.monotonic() > self._next_look:
                start = time.monotonic()
                self.behind, self.problem = self._catch_up()
                pause = max(_OTHER_FILES_SECONDS, (time.monotonic() - start) / _MOST_TIME_LOOKING)
                self._stats, self._next_look = stats, start + pause

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._let_go()

    def _let_go(self) -> None:
        """Drop all that is held of the posts, in memory and in scratch folders."""
        held, self._snapshots = self._snapshots, []
        while held:
            held.pop().remove_scratch()
        gc.collect()

    def _catch_up(self) -> tuple[str | None, str | None]:
        """Take a snapshot if there are new whole results. Returns `behind` and `problem`."""
        if self._erasing_flag.exists():
            return "a `wordtide forget` is under way, or was cut short", None
        self._snapshots = [snapshot for snapshot in self._snapshots if snapshot.is_whole]
        behind = problem = None
        try:
            catalog = self._warehouse.catalog()
        except UserError as error:
            return str(error).rstrip("."), None
        try:
            study = read_study(self.folder)
            if not self.is_frozen:
                behind = _why_behind(study, catalog)
            self._remember(study)
        except (UserError, OSError) as error:
            problem = str(error)
        newest = self.newest
        for study in [*self._studies, *([newest.study] if newest else [])]:
            with suppress(UserError, OSError):
                if not mismatch(study, catalog):
                    self._take(study, catalog)
                    break
        if not (self._snapshots or behind or problem):
            problem = str(self._warehouse.files.damage_error(list(self._warehouse.files.damaged(catalog))))
        return behind, problem

    def _remember(self, study: Study) -> None:
        now = study.settings_written_out(), study.review
        if not self._studies or (self._studies[0].settings_written_out(), self._studies[0].review) != now:
            self._studies.appendleft(study)

    def _take(self, study: Study, catalog: Catalog) -> None:
        newest = self.newest
        if not newest or newest.version != version_of(study, catalog):
            taken = Snapshot(replace(study, read_forms=None), catalog, newest)
            earlier = sorted(self._snapshots, key=lambda snapshot: snapshot.version != self._last_asked)
            self._snapshots = [taken, *earlier[:1]]
