"""Counts and shares by group and period. With intervals they are the rows that `measure_shares` would have."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from wordtide import dbt_like_sql
from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares import periods
from wordtide.analysis.shares.counting import shares_by
from wordtide.analysis.shares.groupings import with_larger_unit
from wordtide.analysis.shares.posts import Variable
from wordtide.analysis.shares.settings import Every, Shares
from wordtide.analysis.variables.values import joined_on
from wordtide.core.variable_names import AUTHOR
from wordtide.core.wording import counted, listed, period
from wordtide.display.selection import Selection
from wordtide.explorer.reading.index import index_of, repeats_of, variables_of
from wordtide.explorer.reading.selecting import counted_rows, day_number, day_of
from wordtide.explorer.snapshot import Snapshot, kept

_GAPS_NAMED = 3
_LONGER: dict[Every, Every] = {"day": "week", "week": "month"}
_BETWEEN_SAMPLES = """
    SELECT source, day + 1 AS first, lead(day) OVER (PARTITION BY source ORDER BY day) - 1 AS last, true
    FROM daily_counts SEMI JOIN sampled_sources USING (source) WHERE collected > 0 QUALIFY first <= last
"""
Intervals = dict[tuple[str | None, date | None], tuple[float, float]]
"""The two ends, by a group's value and a period's first day. That is None for all days together."""


class _Gap(NamedTuple):
    source: str
    first: date
    last: date
    is_between_samples: bool


@dataclass(frozen=True)
class Timeline:
    """The periods over which some posts lie."""

    snapshot: Snapshot
    among: Mask
    first: date
    last: date
    every: Every

    @classmethod
    def of(cls, snapshot: Snapshot, among: Mask, every: Every | None) -> Self:
        index, counted = index_of(snapshot), counted_rows(snapshot)
        whole, own = (index.day[rows] for rows in (counted, among if among.any() else counted))
        first, last = day_of(own.min()), day_of(own.max())
        # The study's own setting may be far too coarse for a few of its days.
        is_long = 2 * np.ptp(own) >= np.ptp(whole)
        usual = (snapshot.study.settings[Shares].every if is_long else None) or periods.default_every(
            first, last
        )
        timeline = cls(snapshot, among, first, last, every or usual)
        # A sample of days, such as each month's first, would be a few dots among gaps.
        while not every and timeline.every in _LONGER and timeline._is_mostly_gaps:
            timeline = replace(timeline, every=_LONGER[timeline.every])
        return timeline

    @property
    def _is_mostly_gaps(self) -> bool:
        is_missing = self._days.group_by("period").agg((pl.col("in_gap") & pl.col("is_empty")).all())[
            "in_gap"
        ]
        return is_missing.sum() > len(is_missing) / 2

    @cached_property
    def _days(self) -> pl.DataFrame:
        """Each day, with its period, and whether any of the posts' sources was silent then."""
        days = pl.date_range(self.first, self.last, eager=True).to_frame("day")
        in_gap = pl.any_horizontal(
            False, *(pl.col("day").is_between(gap.first, gap.last) for gap in self._gaps)
        )
        own = index_of(self.snapshot).day[self.among] - day_number(self.first)
        is_empty = pl.Series(np.bincount(own, minlength=len(days)) == 0)
        return days.with_columns(
            period=periods.first_day(pl.col("day"), self.every), in_gap=in_gap, is_empty=is_empty
        )

    @cached_property
    def _gaps(self) -> list[_Gap]:
        """The silences of the posts' sources within its days, the gravest first."""
        source = variables_of(self.snapshot)["source"]
        own = {source.values[int(code)] for code in np.flatnonzero(np.bincount(source.code[self.among]))}
        return [
            gap._replace(first=max(gap.first, self.first), last=min(gap.last, self.last))
            for gap in _collection_gaps(self.snapshot)
            if gap.source in own and gap.first <= self.last and gap.last >= self.first
        ]

    @cached_property
    def periods(self) -> pl.DataFrame:
        """Each `period`, with the first and last of its days that are within, and whether it lacks any."""
        is_cut = (pl.min("day") > pl.first("period")) | (
            pl.max("day") < periods.last_day(pl.first("period"), self.every)
        )
        return self._days.group_by("period", maintain_order=True).agg(
            first_day=pl.min("day"),
            last_day=pl.max("day"),
            is_partial=is_cut | (pl.col("in_gap") & pl.col("is_empty")).any(),
            has_gap=pl.any("in_gap"),
        )

    def as_json(self) -> dict[str, Any]:
        return {"every": self.every, "periods": self.periods.drop("period", "has_gap").to_dicts()}

    def counts(self, rows: Mask, group: Integers | None = None, groups: int = 1) -> Integers:
        """These posts, with a row for each group and a column for each period."""
        cell = self._days["period"].rle_id().to_numpy().astype(np.int64)
        cell = cell[index_of(self.snapshot).day[rows] - day_number(self.first)]
        if group is not None:
            cell += group[rows].astype(np.int64) * len(self.periods)
        return np.bincount(cell, minlength=groups * len(self.periods)).reshape(groups, -1)

    def line(
        self, selection: Selection, posts: Integers, of: Integers, ends: Intervals, value: str | None = None
    ) -> dict[str, Any]:
        """One group's total and points. A gap has None.

        A period with no posts to count among has a count of 0 and no share, as is usual in a keyword search's result.
        It is a gap before the group's first post and after its last, and where a source was not collected.
        """

        def point(posts: int, of: int, first: date | None) -> dict[str, Any]:
            low, high = ends.get((value, first), (None, None))
            return {"posts": posts, "of": of, "share": posts / of if of else None, "low": low, "high": high}

        has_posts = of > 0
        is_between = np.logical_or.accumulate(has_posts) & np.logical_or.accumulate(has_posts[::-1])[::-1]
        # These slices are chosen days, and say nothing of the days between.
        skips_days = selection.slice.startswith("burst") or selection.against is not None
        is_known = has_posts | (is_between & ~self.periods["has_gap"].to_numpy() & (not skips_days))
        cells = zip(posts.tolist(), of.tolist(), self.periods["period"], strict=True)
        points = [point(*cell) if known else None for cell, known in zip(cells, is_known, strict=True)]
        return point(int(posts.sum()), int(of.sum()), None) | {"points": points}

    def intervals(self, rows: Mask, among: Mask, by: str | None) -> Intervals:
        if not among.any():
            return {}
        posts = repeats_of(self.snapshot).posts.at(among)
        variable = _with_unit(self.snapshot, by).at(among) if by else Variable.of_all(posts)
        matches = csr_array(rows[among][:, None].astype(np.float64))
        shares = pl.concat(shares_by(variable, posts, matches, [""], self.every))
        return {
            (value, first): (low, high)
            for value, first, low, high in shares["value", "period", "low", "high"].rows()
        }

    def notes(self) -> Iterator[str]:
        has_several = len(variables_of(self.snapshot)["source"].values) > 1
        if sampled := sorted({gap.source for gap in self._gaps if gap.is_between_samples}):
            whose = f"The posts from {listed(sampled)}" if has_several else "The posts"
            yield f"{whose} look sampled. A count is of the sampled days alone, and the days between are unknown."
        if gaps := [gap for gap in self._gaps if not gap.is_between_samples]:
            told = [
                f"{f'from {gap.source} ' if has_several else ''}on {period(gap.first, gap.last)}"
                for gap in gaps[:_GAPS_NAMED]
            ]
            others = len(gaps) - len(told)
            told += [f"in {counted(others, 'other gap')}"] if others else []
            yield f"Nothing was collected {listed(told)}. Counts are missing or too low there."


@kept()
def _collection_gaps(snapshot: Snapshot) -> list[_Gap]:
    with snapshot.cursor() as connection:
        unusual = connection.sql(
            f"SELECT source, first_day, last_day, false FROM (\n{dbt_like_sql.render('collection_gaps')}) "
            "ANTI JOIN sampled_sources USING (source) ORDER BY posts_due DESC, source, first_day"
        ).fetchall()
        return [_Gap(*row) for row in (*unusual, *connection.sql(_BETWEEN_SAMPLES).fetchall())]


@kept()
def _with_unit(snapshot: Snapshot, name: str) -> Variable:
    """A variable with the larger unit that it belongs to among all counted posts, as `measure_shares` finds it."""
    counted, posts = counted_rows(snapshot), repeats_of(snapshot).posts
    every = variables_of(snapshot) | {AUTHOR: Variable(AUTHOR, [], posts.author)}
    own = {other: variable.at(counted) for other, variable in every.items()}
    others = [variable for other, variable in own.items() if other not in (name, AUTHOR)]
    key = next((own[key] for key in joined_on(snapshot.study, name)), None)
    unit = with_larger_unit(own[name], posts.at(counted), others, key).unit
    return Variable(name, every[name].values, every[name].code, every[str(unit.name)] if unit else None)
