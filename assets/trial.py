"""Runs the study's own steps under other settings, and keeps what they make out of the warehouse."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl
import pyarrow as pa

from wordtide.assets.step import Step
from wordtide.core.settings import Settings
from wordtide.resources.build import Build
from wordtide.resources.drafts import write_draft
from wordtide.resources.warehouse import rows_of


class Trial(Build):
    """What a step writes becomes a temporary table, which hides the study's table of that name from later steps."""

    def __init__(self, build: Build, settings: Settings, reads: Iterable[str]) -> None:
        # A copy, so that the trial leaves no mark in the catalog that is published.
        catalog = replace(
            build.catalog, parts={name: dict(parts) for name, parts in build.catalog.parts.items()}
        )
        self._drafts: dict[tuple[str, str], Path] = {}
        study = replace(build.study, settings=settings)
        super().__init__(
            study, build.warehouse, catalog, build.request, step="", code="", writes=(), reads=reads
        )

    def make(self, step: Step, part: str) -> None:
        """Make one slice, seed or comparison of a step's tables."""
        self.rebuilt = [part]
        step.build(self)
        # Later steps look up the part, which the study may lack.
        self.catalog.parts.setdefault(step.name, {}).setdefault(part, "")

    def path_of(self, table: str, part: str) -> Path:
        return self._drafts.get((table, part)) or super().path_of(table, part)

    def stale_parts(self, materials: Mapping[str, object], keep: Iterable[str] = ()) -> list[str]:
        return self.rebuilt

    def write(self, table: str, rows: str | pl.DataFrame, part: str = "") -> None:
        if isinstance(rows, pl.DataFrame):
            self.connection.register("frame_to_keep", rows)
        select = rows if isinstance(rows, str) else "FROM frame_to_keep"
        self.connection.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS {select}")

    def write_sorted(self, table: str, pieces: Iterable[pa.Table], part: str = "") -> None:
        path = self._drafts[table, part] = write_draft(self.scratch, table, pieces).path
        self.write(table, rows_of(path))
