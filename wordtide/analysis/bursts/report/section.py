"""The timeline and its bursts."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from wordtide.analysis.bursts.report.reading import followed_seeds, is_too_sparse, sampling
from wordtide.analysis.bursts.report.timeline_figure import Timeline
from wordtide.core.wording import visible
from wordtide.display import palette
from wordtide.display.days import Series, Window, days_of
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.records import Burst

MOST_BURSTS, _UNFOLDED_BURSTS = 200, 12
_MOST_SWITCHES = 24
# A second panel is worth its room where it shows at most this much of the days.
_ZOOM_SHARE, _LONG_DAYS = 0.6, 400


class _Day(NamedTuple):
    day: date
    posts: int
    baseline: float | None


class _SourceDays(NamedTuple):
    source: str
    days: list[date]
    posts: list[int]


class _Peak(NamedTuple):
    slice: str
    day: date
    posts: int
    trough: float | None


class BurstsContent(NamedTuple):
    figure: Timeline | None
    days: int
    followed: str
    """The seeds whose posts alone are shown, as a phrase. Empty if all posts are."""
    sources_differ: bool
    """Whether they begin or end on different days."""
    bursts: list[Burst]
    folded: bool
    peaks: list[tuple[Burst, _Peak]]
    """Those of the bursts that have several."""
    sampling: str
    is_too_sparse: bool
    data: dict[str, object] | None
    """For timeline.js."""


def gather(reader: Reader) -> BurstsContent:
    days = reader.rows(_Day, "FROM timeline ORDER BY day")
    posts = {row.day: row.posts for row in days}
    baseline = {row.day: row.baseline for row in days if row.baseline is not None}
    extents = reader.number(
        "SELECT count(*) FROM (SELECT DISTINCT min(day), max(day) FROM daily_counts GROUP BY source)"
    )
    figure = None
    if days:
        zoom = _zoom(reader, days[0].day, days[-1].day)
        figure = Timeline(
            posts, baseline, _sources(reader, len(palette.GROUPS)), reader.bursts, zoom, reader.looks
        )
    return BurstsContent(
        figure=figure,
        days=len(days),
        followed=followed_seeds(reader),
        sources_differ=extents > 1,
        bursts=reader.bursts[:MOST_BURSTS],
        folded=len(reader.bursts) > _UNFOLDED_BURSTS,
        peaks=_peaks(reader),
        sampling=sampling(reader),
        is_too_sparse=is_too_sparse(reader),
        data=_data(reader, posts, baseline) if days else None,
    )


def _peaks(reader: Reader) -> list[tuple[Burst, _Peak]]:
    shown = {burst.slice: burst for burst in reader.bursts[:MOST_BURSTS]}
    peaks = reader.rows(_Peak, "FROM burst_peaks QUALIFY count(*) OVER (PARTITION BY slice) > 1 ORDER BY day")
    return [(shown[peak.slice], peak) for peak in peaks if peak.slice in shown]


def _data(reader: Reader, posts: Series, baseline: Series) -> dict[str, object]:
    """For the script: a value for every day, which is null where it is unknown."""
    days = days_of((min(posts), max(posts)))
    sources = _sources(reader, _MOST_SWITCHES)
    every = reader.names("SELECT DISTINCT source FROM daily_counts ORDER BY source")
    return {
        "first": days[0],
        "about": visible(f"Posts with {seeds}" if (seeds := followed_seeds(reader)) else "All posts"),
        "known": [int(day in posts) for day in days],
        "baseline": [round(baseline[day], 1) if day in baseline else None for day in days],
        "sources": [
            {
                "name": visible(name),
                "members": [name] if name in every else [other for other in every if other not in sources],
                "posts": [series.get(day) for day in days],
            }
            for name, series in sources.items()
        ],
        "bursts": [
            {
                "slice": burst.slice,
                "name": visible(burst.name),
                "words": [visible(word) for word in burst.words],
                "period": burst.period,
                "from": (burst.first_day - days[0]).days,
                "to": (burst.last_day - days[0]).days,
                "posts": burst.posts,
                "aside": bool(burst.collection_change),
                "open": burst.is_open,
                "view": burst.view,
            }
            for burst in reader.bursts
        ],
    }


def _sources(reader: Reader, most: int) -> dict[str, Series]:
    """Each source's posts a day, the largest first. Past `most`, the last stands for all the rest."""
    counts = reader.rows(
        _SourceDays,
        "SELECT source, list(day ORDER BY day) AS days, list(shown ORDER BY day) AS posts FROM ("
        "SELECT source, day, coalesce(followed, posts) AS shown FROM daily_counts LEFT JOIN "
        "(SELECT source, day, sum(followed)::BIGINT AS followed FROM community_counts GROUP BY ALL) "
        "USING (source, day) WHERE collected > 0 OR source NOT IN (SELECT source FROM sampled_sources)"
        ") GROUP BY source ORDER BY sum(shown) DESC, source",
    )
    rest = [row.source for row in counts[most - 1 :]] if len(counts) > most else []
    sources: dict[str, Counter[date]] = {}
    for row in counts:
        name = f"{len(rest)} other sources" if row.source in rest else row.source
        sources.setdefault(name, Counter()).update(dict(zip(row.days, row.posts, strict=True)))
    return dict(sources)


def _zoom(reader: Reader, first: date, last: date) -> Window | None:
    """The days of a closer panel, if any: around all true bursts if they lie close together, or else the largest."""
    span = (last - first).days
    choices = [(reader.true_bursts, 10), (reader.largest_bursts(1) if span > _LONG_DAYS else [], 45)]
    for bursts, margin in choices:
        if bursts:
            start = max(bursts[0].first_day - timedelta(margin), first)
            end = min(bursts[-1].last_day + timedelta(margin), last)
            if span > _LONG_DAYS / 2 and (end - start).days < _ZOOM_SHARE * span:
                return start, end
    return None


SECTION = PageSection("timeline", "When it flared up", gather)
