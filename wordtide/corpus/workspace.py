"""A corpus' temporary warehouse, in which it runs a study's steps, and the tables that results keep of it."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from wordtide import dbt_like_sql
from wordtide.assets.refresh import accept_as_it_is, refresh, staleness, steps_for
from wordtide.assets.step import Step
from wordtide.core.errors import UserError
from wordtide.core.study import Study
from wordtide.corpus.origin import Origin
from wordtide.resources.build import Request
from wordtide.resources.catalog import ROWS, Catalog
from wordtide.resources.warehouse import Warehouse


class Stored(NamedTuple):
    """Tables that lie ready: those of an opened study, or of a result."""

    warehouse: Warehouse
    catalog: Catalog


class Workspace:
    """It is deleted when its corpus and all its results are gone."""

    def __init__(self, origin: Origin | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="wordtide-")).resolve()
        self._delete = weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self._warehouse, self._origin = Warehouse(self.folder), origin
        if origin:
            steps = origin.reading_steps
            origin.warehouse.files.require_whole(origin.catalog, _tables_of(steps))
            with self._warehouse.writing():
                self._take(Stored(origin.warehouse, origin.catalog), steps)

    def make(self, study: Study, assets: Sequence[str], earlier: Stored | None = None) -> Stored:
        """Run the stale steps among those that the assets need. Returns their tables, which later calls leave alone.

        They start from the opened study's tables where that leaves less to do, and build on what an `earlier` call
        returned. The caller `discard`s what it gets.
        """
        self.refuse_if_erased()
        steps = steps_for(assets)
        with self._warehouse.writing():
            if origin := self._nearer_start(study, steps):
                self._take(origin, [step for step in steps if step.name in origin.catalog.stamps])
            if earlier:
                self._take(earlier, [step for step in steps if step.name in earlier.catalog.stamps])
            if self._origin:
                self._accept_stored_rows(study, self._origin)
            stale = staleness(study, self._warehouse.catalog(), steps, outside=False)
            with self._warehouse.batch():
                for step in steps:
                    if step.name in stale:
                        refresh(step, study, Request())
            self._warehouse.sweep(grace_seconds=0)
            return self._keep(steps)

    def refuse_if_erased(self) -> None:
        """Erased posts must not live on in a notebook that was left open, nor in its temporary files."""
        if self._origin and (self._origin.has_erased_since or not self._delete.alive):
            self._delete()
            raise UserError(
                "Posts were erased from the study after this corpus was taken from it. Take it again, "
                "as in `wordtide.open(...).corpus`."
            )

    def _accept_stored_rows(self, study: Study, origin: Origin) -> None:
        """So that no step reads a file of the study, whatever has changed since it was read."""
        before, catalog = self._warehouse.catalog(), self._warehouse.catalog()
        for step in origin.reading_steps:
            accept_as_it_is(step, study, catalog)
        # The first format of the warehouse did not store which rows are one post.
        if not catalog.files["matched_rows"]:
            with self._warehouse.connect(catalog, [ROWS]) as connection:
                matches = dbt_like_sql.render("matched_rows", unwanted="false")
                catalog.files["matched_rows"][""] = self._warehouse.write(connection, "matched_rows", matches)
        if catalog != before:
            self._warehouse.publish(catalog)

    def _nearer_start(self, study: Study, steps: list[Step]) -> Stored | None:
        if self._origin is None:
            return None
        warehouse, catalog = self._origin.warehouse, self._origin.catalog.copy()
        for step in self._origin.reading_steps:
            accept_as_it_is(step, study, catalog)
        here, there = (
            len(staleness(study, start, steps, outside=False))
            for start in (self._warehouse.catalog(), catalog)
        )
        # A later run of the study may have deleted some of the files.
        is_nearer = here and there <= here and not warehouse.files.damaged(catalog, _tables_of(steps))
        return Stored(warehouse, catalog) if is_nearer else None

    def _take(self, start: Stored, steps: list[Step]) -> None:
        """Put some steps' tables in place of this warehouse's, with the fingerprints that tell if they still hold."""
        catalog = self._warehouse.catalog()
        _copy_entries(start.catalog, catalog, steps)
        for path in catalog.paths(_tables_of(steps)):
            source, target = start.warehouse.folder / path, self._warehouse.folder / path
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                # A link would share its times with the study's file, and a warehouse sets those.
                draft = shutil.copyfile(source, self._warehouse.scratch_path(".parquet"))
                draft.replace(target)
        self._warehouse.publish(catalog)

    def _keep(self, steps: list[Step]) -> Stored:
        kept = Stored(Warehouse(Path(tempfile.mkdtemp(prefix="result-", dir=self.folder))), Catalog())
        _copy_entries(self._warehouse.catalog(), kept.catalog, steps)
        for path in kept.catalog.paths():
            link = kept.warehouse.folder / path
            link.parent.mkdir(parents=True, exist_ok=True)
            link.hardlink_to(self._warehouse.folder / path)
        return kept


def discard(kept: Stored) -> None:
    """Delete what `Workspace.make` returned."""
    shutil.rmtree(kept.warehouse.folder.parent, ignore_errors=True)


def _tables_of(steps: Iterable[Step]) -> list[str]:
    return [table for step in steps for table in step.tables]


def _copy_entries(source: Catalog, target: Catalog, steps: list[Step]) -> None:
    names = [step.name for step in steps]
    target.inputs = list(source.inputs)
    target.stamps |= {name: source.stamps[name] for name in names if name in source.stamps}
    target.parts |= {name: dict(source.parts.get(name, {})) for name in names}
    target.pending |= {name: set(source.pending.get(name, ())) for name in names}
    target.files |= {table: dict(source.files.get(table, {})) for table in _tables_of(steps)}
