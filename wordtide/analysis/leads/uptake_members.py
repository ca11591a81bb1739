"""The days on which a burst's uptake is read, and the sources and communities that can be set in order on them."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from itertools import chain, islice, takewhile
from statistics import fmean
from typing import NamedTuple

import polars as pl

from wordtide.analysis.bursts.sampling import sampling_of
from wordtide.analysis.leads.known_days import known_days
from wordtide.analysis.leads.settings import MOST_MEMBERS

LEAST_POSTS = 10
_MARGIN_DAYS, _BASELINE_DAYS, _FURTHEST_DAYS = 2, 28, 182
_DAYS_BEYOND = 14

Period = tuple[date, date]


class Window(NamedTuple):
    """A burst, with the days around it."""

    slice: str
    first_day: date
    last_day: date
    days: list[date]
    """Its own and up to two on each side, since a small member can be early or late without moving the total."""
    baseline_days: list[date]
    """The nearest 28 before it that lie in no burst, or those after it where there is not a week of them."""


class Member(NamedTuple):
    """A source or a community."""

    kind: str
    name: str
    sources: frozenset[str]
    """Those that hold its posts in the window."""
    baseline_days: list[date]
    """Those of the window's on which it was being collected."""
    is_cut: bool
    """Whether its collection began, ended or paused within the window, which would pass for being late or early."""

    def overlaps(self, other: "Member") -> bool:
        return self.kind != other.kind and bool(self.sources & other.sources)


def window_of(name: str, burst: Period, bursts: Sequence[Period], span: Period) -> Window:
    """`span` has the first and last day of the study."""

    def is_quiet(day: date) -> bool:
        return span[0] <= day <= span[1] and not any(first <= day <= last for first, last in bursts)

    def beyond(edge: date, step: int, days: int) -> Iterator[date]:
        return (edge + timedelta(step * offset) for offset in range(1, days + 1))

    margins = (takewhile(is_quiet, beyond(*side, _MARGIN_DAYS)) for side in ((burst[0], -1), (burst[1], 1)))
    days = sorted(chain(pl.date_range(max(burst[0], span[0]), min(burst[1], span[1]), eager=True), *margins))
    before, after = (
        sorted(islice(filter(is_quiet, beyond(*side, _FURTHEST_DAYS)), _BASELINE_DAYS))
        for side in ((days[0], -1), (days[-1], 1))
    )
    # Without any baseline, a member that never rose would seem to be the first.
    return Window(name, *burst, days, before if len(before) >= min(len(after), 7) else after)


class Members:
    """A study's sources and communities, from the rows of `community_counts`."""

    def __init__(self, counts: pl.DataFrame, named: Collection[str] = ()) -> None:
        self._counts, self._named = counts.with_columns(posts="followed"), list(named)
        self.span: Period = counts.select(first=pl.col("day").min(), last=pl.col("day").max()).row(0)
        sources = counts.group_by("source").agg(
            pl.col("community").n_unique().alias("count"), pl.first("community")
        )
        self._has_sources = len(sources) > 1
        self._whole_sources = dict(sources.filter(count=1).select("source", "community").iter_rows())
        self._histories: dict[tuple[str, str], tuple[pl.DataFrame, pl.DataFrame, set[date]]] = {}

    def of(self, window: Window) -> list[Member]:
        """The busiest of each kind in a window, and the named communities. None if there are not two."""
        within = self._counts.filter(pl.col("day").is_between(window.days[0], window.days[-1]))
        members = []
        for kind in ("source", "community") if self._has_sources else ("community",):
            busy = (
                within.drop_nulls(kind)
                .group_by(kind)
                .agg(pl.col("posts").sum())
                .filter(pl.col("posts") >= LEAST_POSTS)
                .sort("posts", kind, descending=[True, False])
                .filter((pl.int_range(pl.len()) < MOST_MEMBERS) | pl.col(kind).is_in(self._named))
            )
            members += [self._member(kind, name, window) for name in busy[kind]]
        members = [member for member in members if not self._is_a_whole_source(member)]
        return members if len(members) > 1 else []

    def _is_a_whole_source(self, member: Member) -> bool:
        holders = [self._whole_sources.get(source) for source in member.sources]
        return member.kind == "community" and holders == [member.name]

    def _member(self, kind: str, name: str, window: Window) -> Member:
        if (kind, name) not in self._histories:
            rows = self._counts.filter(pl.col(kind) == name)
            daily = rows.group_by("day").agg(pl.col("posts", "collected").sum())
            known = set(known_days(daily)["day"])
            # A community that speaks only in bursts looks sampled. Whether it was is for its source to tell.
            if kind == "community" and sampling_of(daily):
                known = set(pl.date_range(min(known), max(known), eager=True))
            self._histories[kind, name] = rows, daily, known
        rows, daily, known = self._histories[kind, name]
        sources = frozenset(rows.filter(pl.col("day").is_between(window.days[0], window.days[-1]))["source"])
        first, last = min(known), max(known)
        has_gap = any(first < day < last and day not in known for day in window.days)
        collected: dict[date, int] = dict(daily.select("day", "collected").iter_rows())
        baseline_days = [day for day in window.baseline_days if day in known]
        if (
            not baseline_days
        ):  # It came during an earlier burst at best, and so is as new as one that comes now.
            collected = {day: posts for day, posts in collected.items() if day >= window.days[0]}
        is_cut = has_gap or any(self._is_cut(kind, collected, window, step) for step in (1, -1))
        if kind == "community":
            holders = [self._member("source", source, window) for source in sources]
            is_cut = is_cut or all(holder.is_cut for holder in holders)
            baseline_days = [
                day for day in baseline_days if any(day in holder.baseline_days for holder in holders)
            ]
        return Member(kind, name, sources, baseline_days, is_cut)

    def _is_cut(self, kind: str, collected: dict[date, int], window: Window, step: int) -> bool:
        """Whether its collection began within the window. With a `step` of -1 time runs back, and so whether it ended.

        One that a burst drew in falls back afterwards, and one that was added to the collection stays. A source that
        starts at full volume amid a burst is taken for an export of other dates.
        """
        days = window.days[::step]
        start, own_start, burst_start = (
            ends[::step][0] for ends in (self.span, sorted(collected), (window.first_day, window.last_day))
        )
        if own_start == start or own_start not in days:
            return False
        since = [collected.get(day, 0) for day in days[days.index(own_start) :]]
        later = (days[-1] + timedelta(step * offset) for offset in range(1, _DAYS_BEYOND + 1))
        beyond = [collected.get(day, 0) for day in later if self.span[0] <= day <= self.span[1]]
        stays = bool(beyond) and 2 * fmean(beyond) >= fmean(since)
        is_abrupt = step * (own_start - burst_start).days > 0 and 2 * since[0] >= max(since)
        return stays or (kind == "source" and is_abrupt)
