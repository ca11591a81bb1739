"""All that the server does for a page, without HTTP: it answers, saves, undoes, and tells its state."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar
from uuid import uuid4

import duckdb

from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.explorer.declaring import Declared, declared
from wordtide.explorer.editing import Edit
from wordtide.explorer.pages import Page, drawn_page, gate_page, live_page
from wordtide.explorer.refreshing import Refresher
from wordtide.explorer.snapshot import WARMED, Snapshot
from wordtide.explorer.watching import Superseded, Watch
from wordtide.resources.warehouse import Warehouse

_T = TypeVar("_T")
_LOOK_SECONDS = 2

log = logging.getLogger("wordtide")


class _Saved(NamedTuple):
    id: str
    told: str
    edit: Edit


class Desk:
    """Any thread may call it. `results` is the version of the snapshot that the asking page shows."""

    def __init__(self, folder: Path, *, ahead: bool) -> None:
        self._watch = Watch(folder)
        self._refresher = Refresher(folder, after_each=self._after_refresh)
        self._saving = threading.Lock()
        self._saves: list[_Saved] = []
        """Those that are not undone, in order."""
        self._has_readers = ahead
        self._warmed: str | None = None
        self._at_last_refresh: str | None = None
        self._drawn: str | None = None
        self._closed = threading.Event()
        self._offered = declared()

    def follow(self) -> None:
        """Keep up with the folder until `close`, so that new results are ready, and erased posts gone, unasked."""
        while not self._closed.is_set():
            if self._has_readers or self._watch.newest:
                self._look()
            self._closed.wait(_LOOK_SECONDS)

    def close(self) -> None:
        self._closed.set()
        self._refresher.close()
        self._watch.close()

    def page(self) -> Page:
        self._has_readers = True
        self._watch.look()
        with suppress(Superseded):
            if self._watch.newest:
                return self._reading(None, lambda snapshot: live_page(snapshot, self._erasure()))
        return gate_page()

    def ask(self, name: str, body: bytes, results: str | None) -> object:
        offered = self._named("ask", name)
        asked = offered.read(body)
        return self._reading(results, lambda snapshot: offered.function(snapshot, asked))

    def save(self, name: str, body: bytes, results: str | None) -> dict[str, object]:
        offered = self._named("save", name)
        asked, edit = offered.read(body), Edit(self._watch.folder)
        self._require_writable()
        with self._saving:
            told = self._reading(results, lambda snapshot: offered.function(snapshot, asked, edit))
            edit.commit()
            self._saves.append(saved := _Saved(uuid4().hex, told, edit))
            return self.refresh() | {"id": saved.id, "told": told}

    def code(self, name: str, body: bytes, results: str | None) -> object:
        """A sample outlasts any refresh, so coding goes on whatever results the page shows."""
        offered = self._named("coding", name)
        asked = offered.read(body)
        self._require_writable()
        with self._saving:
            return self._reading(None, lambda snapshot: offered.function(snapshot, asked))

    def undo(self, saved: str) -> dict[str, object]:
        with self._saving:
            if not self._saves or self._saves[-1].id != saved:
                raise UserError("Only the last thing that was saved can be undone here.")
            self._saves[-1].edit.undo()
            self._saves.pop()
            return self.refresh() | {"told": "That is undone."}

    def refresh(self) -> dict[str, object]:
        self._require_writable()
        self._refresher.request()
        return {"awaited": True}

    def status(self) -> dict[str, object]:
        # Read first: once it says that the refresh has ended, its results have been seen.
        progress = self._refresher.progress
        self._look()
        watch, newest, last = self._watch, self._watch.newest, next(reversed(self._saves), None)
        return {
            "results": newest and newest.version,
            "is_drawn": bool(newest and newest.version == self._drawn),
            "erasure": self._erasure(),
            "behind": watch.behind,
            "is_being_written": bool(watch.behind) and self._is_being_written(),
            "problem": watch.problem,
            "refresh": progress,
            "saves": [saved.id for saved in self._saves],
            "undoable": {"id": last.id, "told": last.told} if last and last.edit.can_be_undone else None,
        }

    def _named(self, kind: str, name: str) -> Declared:
        if (kind, name) not in self._offered:
            raise UserError(f"The explorer has no {kind}/{name}.")
        return self._offered[kind, name]

    def _require_writable(self) -> None:
        if self._watch.is_frozen:
            raise UserError(
                "This is a frozen result, which can only be read. Explore its study to change that."
            )

    def _erasure(self) -> str:
        return fingerprint(self._watch.erasure())

    def _reading(self, results: str | None, read: Callable[[Snapshot], _T]) -> _T:
        erasure = self._watch.erasure()
        snapshot = self._watch.snapshot(results)
        try:
            found = read(snapshot)
        except (duckdb.Error, OSError):
            if snapshot.is_whole:
                raise
            self._watch.look(closely=True)
            raise Superseded from None
        if self._watch.erasure() != erasure:
            raise Superseded
        return found

    def _is_being_written(self) -> bool:
        """Asking takes the writer's lock for an instant, which must not be while a sample is being drawn."""
        if self._watch.is_frozen or not self._saving.acquire(blocking=False):
            return False
        try:
            with Warehouse(self._watch.folder).if_idle() as is_idle:
                return not is_idle
        except (UserError, OSError):
            return False
        finally:
            self._saving.release()

    def _after_refresh(self) -> None:
        self._watch.look(closely=True)
        self._at_last_refresh = newest.version if (newest := self._watch.newest) else None

    def _look(self) -> None:
        self._watch.look()
        newest = self._watch.newest
        # Another run has mended what made a refresh fail.
        if newest and newest.version != self._at_last_refresh and not self._watch.behind:
            self._refresher.forget_failure()
        # A run's last step draws the page, which need then not be done here.
        if self._has_readers and newest and newest.version != self._warmed and not self._is_being_written():
            self._warmed = newest.version
            threading.Thread(target=self._warm, args=[newest]).start()

    def _warm(self, snapshot: Snapshot) -> None:
        for build in (drawn_page, *WARMED):
            if self._closed.is_set() or snapshot is not self._watch.newest:
                return
            try:
                build(snapshot)
            except Exception:  # Whoever asks for it gets the error.
                log.debug("%s could not be built ahead.", build.__name__, exc_info=True)
            self._drawn = snapshot.version
