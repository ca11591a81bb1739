"""A domain and its largest subthemes over time: by day in a figure, and by burst in a table."""

from collections import Counter
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from wordtide.analysis.cascade.report.daily_figure import DomainDays, Strip
from wordtide.analysis.cascade.report.posts import domain_view
from wordtide.analysis.cascade.report.reading import Subtheme
from wordtide.display import palette
from wordtide.display.days import Series, Window
from wordtide.display.reading import Reader

_MOST_BURSTS = 8


class _DomainDay(NamedTuple):
    day: date
    burst: str | None
    posts: int
    domain_posts: int


class _SubthemeDay(NamedTuple):
    subtheme: int
    day: date
    posts: int


class Period(NamedTuple):
    """A column of the table."""

    title: str
    period: str
    burst: str | None
    """Its slice, or None for all other days."""


class Course(NamedTuple):
    figure: DomainDays
    is_cut: bool
    """Whether the figure leaves out quiet days at the ends."""
    outside: int
    """The domain's posts on those days."""
    columns: list[Period]
    more_bursts: int
    totals: list[float]
    """All posts, by column."""
    whole: list[float]
    """The domain's posts, by column."""
    top_share: float
    rows: list[tuple[Subtheme, list[float]]]
    views: dict[int, list[int | None]]
    """By subtheme and column. The whole domain is 0."""


def gather(reader: Reader, seed: str, subthemes: list[Subtheme]) -> Course | None:
    """None if no post belongs to the domain."""
    days = reader.rows(_DomainDay, "FROM domain_daily WHERE seed = $1 ORDER BY day", seed)
    used = {row.day: row.domain_posts for row in days}
    if not any(used.values()):
        return None
    uses = reader.rows(_SubthemeDay, "FROM subtheme_daily WHERE seed = $1 ORDER BY subtheme, day", seed)
    strips = [Strip("The whole domain", palette.MUTED, used, 64)] + [
        Strip(
            f"{subtheme.number}. {subtheme.name}",
            palette.subtheme_colour(subtheme.number),
            {row.day: row.posts for row in uses if row.subtheme == subtheme.number},
            30,
        )
        for subtheme in subthemes
    ]
    bursts = reader.largest_bursts(_MOST_BURSTS)
    columns = [Period(burst.name if burst.words else "Burst", burst.period, burst.slice) for burst in bursts]
    shown = {column.burst for column in columns}
    column_of = {row.day: row.burst if row.burst in shown else None for row in days}
    if None in column_of.values():
        columns.append(Period("Other days" if bursts else "All days", "", None))

    def by_column(series: Series) -> list[float]:
        sums: Counter[str | None] = Counter()
        for day, posts in series.items():
            sums.update({column_of[day]: posts})
        return [sums[column.burst] for column in columns]

    window, totals, whole = _busy_days(used), by_column({row.day: row.posts for row in days}), by_column(used)
    return Course(
        figure=DomainDays(strips, reader.bursts, window),
        is_cut=window != (days[0].day, days[-1].day),
        outside=sum(posts for day, posts in used.items() if not window[0] <= day <= window[1]),
        columns=columns,
        more_bursts=len(reader.true_bursts) - len(bursts),
        totals=totals,
        whole=whole,
        top_share=max(part / max(total, 1) for part, total in zip(whole, totals, strict=True)),
        rows=[
            (subtheme, by_column(strip.posts)) for subtheme, strip in zip(subthemes, strips[1:], strict=True)
        ],
        views=_views(reader, seed, subthemes, [column.burst for column in columns] if bursts else ["all"]),
    )


def _views(
    reader: Reader, seed: str, subthemes: list[Subtheme], slices: list[str | None]
) -> dict[int, list[int | None]]:
    """The view of each cell. The days outside the bursts are no slice, and have none."""
    own = {subtheme.number: [row.word for row in subtheme.words] for subtheme in subthemes}
    marked = {0: [word for words in own.values() for word in words]} | own
    return {
        number: [
            reader.links.number(domain_view(seed, name, number or None, words)) if name else None
            for name in slices
        ]
        for number, words in marked.items()
    }


def _busy_days(posts: Series) -> Window:
    """All the days, unless long stretches at the ends hold no more than 1% of the posts each."""
    days, total = list(posts), sum(posts.values())
    so_far = list(zip(days, accumulate(posts.values()), strict=True))
    start, end = (next(day for day, seen in so_far if seen >= share * total) for share in (0.01, 0.99))
    start, end = max(start - timedelta(14), days[0]), min(end + timedelta(14), days[-1])
    return (start, end) if end - start < 0.6 * (days[-1] - days[0]) else (days[0], days[-1])
