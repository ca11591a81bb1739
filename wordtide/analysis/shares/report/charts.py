"""Which lines a figure has, and the facts of its caption."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property

from wordtide.analysis.shares.report.figures import Figure, Panel
from wordtide.analysis.shares.report.looks import PLAIN, WITHOUT_VALUE, Look, looks_of
from wordtide.analysis.shares.report.numbers import share
from wordtide.analysis.shares.report.plot import FEW_POSTS, Line, Point
from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import Measure, Share
from wordtide.analysis.shares.settings import MIN_UNITS, Shares
from wordtide.core.wording import counted, listed, period, shortened
from wordtide.display.days import Window, days_of
from wordtide.display.phrases import quoted_query

# More bands than this hide each other.
MOST_LINES, MOST_PANELS = 4, 12
# These keep the page small: a point costs some 80 bytes, and one that opens posts some 3,000.
_MOST_POINTS, _MOST_VIEWS = 12_000, 1_000
_LONGEST_NAME, _LONGEST_DEFINITION = 40, 400


class Charts:
    """Makes a page's figures, the most wanted first, for as long as it has room."""

    def __init__(self, results: Results) -> None:
        self._results, self._reader = results, results.reader
        self._points_left, self._views_left = _MOST_POINTS, _MOST_VIEWS

    @property
    def has_room(self) -> bool:
        return self._points_left > 0

    def views(self, rows: Sequence[Share]) -> list[int | None]:
        """What opens each row's posts. A figure or table has all or none, so that it does not puzzle."""
        if (wanted := sum(row.matching > 0 for row in rows)) > self._views_left:
            return [None] * len(rows)
        self._views_left -= wanted
        opening = self._reader.links.measure
        return [
            opening(row.measure, row.variable, row.value, row.period, row.last_day if row.period else None)
            if row.matching
            else None
            for row in rows
        ]

    def of_measure(self, measure: Measure, variable: str | None) -> Figure:
        """Its groups' lines in one frame, or a panel for each."""
        groups = self._results.groups(measure.measure, variable)
        periods = self._drawable(groups)
        lines, backdrop = self._lines(periods), None
        panels = [Panel("", "", lines)]
        if sum(group.value is not None for group in periods) > MOST_LINES:
            whole = self._results.periods(self._results.groups(measure.measure, None))
            [backdrop] = self._lines(whole, linked=False)
            panels = [
                Panel(
                    line.name,
                    f"{share(group.share)} of {counted(group.posts, 'post')}",
                    [line._replace(look=PLAIN)],
                )
                for group, line in zip(periods, lines, strict=True)
            ]
        whose = "a group's" if variable else "all"
        facts = [
            f"{shortened(measure.definition, _LONGEST_DEFINITION).rstrip('.')}.",
            f"Each point is their share of {whose} posts in one {self._results.every}.",
            *_trust(measure),
            *_sizes(groups, list(periods), lambda group: f"{share(group.share)} of {group.size}"),
        ]
        title = measure.qualified(f"Share of {measure.phrase} in the posts, by {self._by(variable)}")
        y_title = "Share of posts" + (
            " (unchecked model)" if measure.kind == "model" and not measure.coded else ""
        )
        return self._figure(title, y_title, facts, panels, list(periods), backdrop)

    def of_many(self, measures: Sequence[Measure], variable: str | None, title: str) -> Figure:
        """A panel for each measure, with its groups' lines if those are few, and else that of all posts."""
        groups = self._results.groups(measures[0].measure, variable)
        values = [group.value for group in self._drawable(groups)]
        if sum(value is not None for value in values) > MOST_LINES:
            return self.of_many(measures, None, title)
        drawn = self._results.periods(
            [
                row
                for one in measures
                for row in self._results.groups(one.measure, variable)
                if row.value in values
            ]
        )
        lines = list(zip(drawn, self._lines(drawn), strict=True))
        panels = [
            Panel(
                measure.short_name,
                f"A {measure.kind}, with {share(whole.share)} of all posts",
                [line for group, line in lines if group.measure == measure.measure],
            )
            for measure in measures
            for whole in self._results.groups(measure.measure, None)
        ]
        shown = [group for group in groups if group.value in values]
        facts = ["Each panel has its own scale.", *_sizes(groups, shown, lambda group: group.size)]
        return self._figure(f"{title}, by {self._by(variable)}", "Share of posts", facts, panels, shown, None)

    def _by(self, variable: str | None) -> str:
        return listed([*filter(None, [variable]), self._results.every])

    def _drawable(self, groups: Sequence[Share]) -> dict[Share, list[Share]]:
        """The largest groups and that without a value, each with its periods.

        A line that is mostly chance would hide the others, so it is drawn only where all are such.
        """
        largest = [group for place, group in enumerate(groups) if place < MOST_PANELS or group.value is None]
        periods = self._results.periods(largest)
        firm = {
            group: rows
            for group, rows in periods.items()
            if not Line("", [self._point(row) for row in rows], PLAIN).is_thin
        }
        return firm if len(firm) > 1 or len(firm) == len(periods) else periods

    def _lines(self, periods: dict[Share, list[Share]], *, linked: bool = True) -> list[Line]:
        rows = [row for own in periods.values() for row in own]
        self._points_left -= len(rows)
        views = iter(self.views(rows) if linked else [None] * len(rows))
        return [
            Line(group.group, [self._point(row, next(views)) for row in own], self._look(group))
            for group, own in periods.items()
        ]

    def _look(self, group: Share) -> Look:
        """A group looks the same in every figure."""
        if group.value is None:
            return WITHOUT_VALUE if group.variable else PLAIN
        return self._looks[group.variable][group.value]

    @cached_property
    def _looks(self) -> dict[str | None, dict[str, Look]]:
        query = (
            "SELECT value FROM measure_shares WHERE variable = $1 AND period IS NULL GROUP BY value "
            "ORDER BY max(posts) DESC, value"
        )
        return {name: looks_of(self._reader.names(query, name)) for name in self._results.variables}

    def _point(self, row: Share, view: int | None = None) -> Point:
        first, last = row.period or date.min, row.last_day or date.min
        ordinal = first.toordinal()
        place = {"day": ordinal, "week": ordinal // 7, "month": 12 * first.year + first.month}[
            self._results.every
        ]
        is_partial = row.is_partial or (
            bool(self._known) and not self._known.issuperset(days_of((first, last)))
        )
        has_interval = row.low is not None and row.units >= MIN_UNITS
        bounds = (row.low, row.high) if has_interval else (None, None)
        first, last = max(first, self._window[0]), min(last, self._window[1])
        return Point(place, first, last, row.posts, row.matching, row.share, *bounds, is_partial, view)

    @cached_property
    def _known(self) -> set[date]:
        """The days on which anything was collected."""
        return {day for (day,) in self._reader.connection.execute("SELECT day FROM timeline").fetchall()}

    @cached_property
    def _window(self) -> Window:
        """The study's days, which every figure has."""
        [(first, last)] = self._reader.connection.execute(
            "SELECT coalesce(first, min(period)), coalesce(last, max(last_day)) "
            "FROM measure_shares, (SELECT min(day) AS first, max(day) AS last FROM query_matches) "
            "GROUP BY first, last"
        ).fetchall()
        return first, last

    def _figure(
        self,
        title: str,
        y_title: str,
        facts: list[str],
        panels: list[Panel],
        groups: list[Share],
        backdrop: Line | None,
    ) -> Figure:
        settings, every, window = self._reader.settings, self._results.every, self._window
        query = (
            f" that match {quoted_query(shortened(settings.query, 200))}" if settings.query.strip() else ""
        )
        dates = [day for day in settings[Shares].dates if window[0] <= day <= window[1]]
        key = [
            f"All shares are of the study's posts{query}, {period(*window)}.",
            *_key([line for panel in panels for line in panel.lines], groups, every),
            *(["The grey line is all posts."] if backdrop else []),
            *([f"An upright line marks {'each' if dates[1:] else 'the'} date tested."] if dates else []),
        ]
        x_title = f"{every.capitalize()} ({'from Monday, ' if every == 'week' else ''}{settings.timezone})"
        return Figure(title, " ".join([*facts, *key]), x_title, y_title, window, dates, panels, backdrop)


def _trust(measure: Measure) -> Iterator[str]:
    if check := measure.coded:
        yield (
            f"Against {counted(check.coded, 'coded post')}, the measure's precision is {share(check.precision)} and "
            f"its recall {share(check.recall)}. The lines are not corrected for those errors."
        )
    elif measure.kind == "model":
        yield "Nobody has checked the model's labels against people's coding."
    if measure.notice:
        yield measure.notice


def _sizes(groups: Sequence[Share], drawn: Sequence[Share], size: Callable[[Share], str]) -> Iterator[str]:
    """Those of a few lines, which have no panel to say so, and of what is left out."""

    def told(some: Sequence[Share]) -> str:
        return "; ".join(f"{shortened(group.group, _LONGEST_NAME)} ({size(group)})" for group in some)

    if sum(group.value is not None for group in drawn) <= MOST_LINES:
        yield f"Over the whole period: {told(drawn)}."
    absent = [group for group in groups if group not in drawn]
    named = [group for group in absent if len(absent) <= MOST_LINES or group.value is None]
    if rest := [group for group in absent if group not in named]:
        posts = counted(sum(group.posts for group in rest), "post")
        yield f"Not drawn: {counted(len(rest), 'smaller group')}, with {posts}."
    if named:
        yield f"Too small to draw: {told(named)}."


def _key(lines: Sequence[Line], groups: Sequence[Share], every: str) -> Iterator[str]:
    """What the marks mean, as far as the figure has them."""
    points = [point for line in lines for point in line.points]
    units = listed(list(dict.fromkeys(group.unit for group in groups)))
    if not all(point.is_thin for point in points):
        yield f"Bands are 95% confidence intervals, clustered by {units} and allowing for copies."
    if any(point.is_thin for point in points):
        yield (
            f"A faint line or a circle (a triangle, if above the scale) rests on under {FEW_POSTS} posts or "
            f"{MIN_UNITS} independent units, and has no band."
        )
    if any(point.is_partial for point in points):
        yield f"A square is a {every} that the study covers only in part."
    if any(line.points[-1].place - line.points[0].place >= len(line.points) for line in lines):
        yield f"A gap is a {every} without posts."
