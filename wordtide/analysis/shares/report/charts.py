"""Which groups a figure has, how they are laid out, and which of their points open posts."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property
from statistics import median

from wordtide.analysis.shares.report import captions
from wordtide.analysis.shares.report.figures import OverTime, Panel
from wordtide.analysis.shares.report.numbers import FEW_POSTS, share
from wordtide.analysis.shares.report.plot import Line, Point, Scale
from wordtide.analysis.shares.report.ranking import Ranking
from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import Measure, Share
from wordtide.analysis.shares.settings import MIN_UNITS, MOST_PAIRED, Shares
from wordtide.core.wording import counted, listed, spaced
from wordtide.display.days import Window, days_of
from wordtide.display.looks import Look

MOST_PANELS = 12
# More bands hide each other, and so do over two that typically take more than this part of the frame's height.
_MOST_LINES, _WIDEST_BAND = 4, 0.2
# These keep the page small: a point costs some 80 bytes, and one that opens posts some 1,200.
_MOST_POINTS, _MOST_VIEWS = 12_000, 2_000

_Periods = dict[Share, list[Share]]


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
        return [self._view(row) if row.matching else None for row in rows]

    def _view(self, row: Share) -> int | None:
        measure, last_day = self._results.measures[row.measure], row.last_day if row.period else None
        return self._reader.links.measure(
            row.measure, row.variable, row.value, row.period, last_day, title=measure.qualified(measure.name)
        )

    def over_time(self, measure: Measure, variable: str | None) -> OverTime:
        """Its groups' lines in one frame, or a panel for each of the largest."""
        groups, every = self._results.groups(measure.measure, variable), self._results.every
        periods = self._largest(groups)
        drawn, backdrop = self._for_one_frame(periods), None
        whose = "a group's" if variable else "all"
        facts = [*captions.about(measure, f"Each point is their share of {whose} posts in one {every}.")]
        if drawn and not self._are_muddled(drawn):
            panels = [Panel("", "", self._lines(drawn))]
            facts.append(f"Over the whole period: {captions.sizes(list(drawn), _share_and_size)}.")
        else:
            drawn, whole = periods, self._results.periods(self._results.groups(measure.measure, None))
            [backdrop] = self._lines(whole, linked=False)
            panels = [
                Panel(
                    line.name,
                    f"{share(group.share)} of {counted(group.posts, 'post')}",
                    [line._replace(look=line.look._replace(dashes=()))],
                )
                for group, line in zip(drawn, self._lines(drawn), strict=True)
            ]
        facts += captions.left_out([group for group in groups if group not in drawn], _share_and_size)
        titles = f"{measure.name}, by {self._by(variable)}", _title(measure, self._by(variable))
        return self._over_time(titles, captions.share_title(measure), facts, panels, list(drawn), backdrop)

    def side_by_side(self, measures: Sequence[Measure], variable: str | None, name: str) -> OverTime:
        """A panel for each measure, with its groups' lines if those are few, and else that of all posts."""
        groups = self._results.groups(measures[0].measure, variable)
        shown = list(self._for_one_frame(self._largest(groups)))
        if not shown:
            return self.side_by_side(measures, None, name)
        wanted = (
            self._results.group(one.measure, variable, group.value) for one in measures for group in shown
        )
        drawn = self._results.periods([row for row in wanted if row])
        lines = list(zip(drawn, self._lines(drawn), strict=True))
        panels = [
            Panel(
                measure.short_name if measure.is_declared else spaced(measure.short_name),
                f"A {measure.kind}, with {share(whole.share)} of all posts",
                [line for group, line in lines if group.measure == measure.measure],
            )
            for measure in measures
            for whole in self._results.groups(measure.measure, None)
        ]
        facts = [
            *(["Each panel has its own scale."] if panels[1:] else []),
            f"{'The groups' if variable else 'In all'}: {captions.sizes(shown, _size)}.",
            *captions.left_out([group for group in groups if group not in shown], _size),
        ]
        title = f"{name}, by {self._by(variable)}"
        return self._over_time((title, title), "Share of posts", facts, panels, shown, None)

    def ranking(self, measure: Measure, shown: Sequence[Share]) -> Ranking:
        """Some of one variable's groups, in their order."""
        variable = str(shown[0].variable)
        groups, [whole] = (self._results.groups(measure.measure, name) for name in (variable, None))
        facts = [
            *captions.about(measure, "Each dot is their share of a group's posts."),
            *captions.left_out([group for group in groups if group not in shown], _share_and_size),
            captions.population(self._reader.settings.query, self._window),
            captions.intervals("Bars", shown),
            f"The upright line is all posts, with {_share_and_size(whole)}.",
            *(
                [f"A hollow dot has under {FEW_POSTS} posts."]
                if any(row.posts < FEW_POSTS for row in shown)
                else []
            ),
        ]
        titles = f"{measure.name}, by {variable}", _title(measure, variable)
        return Ranking(*titles, " ".join(facts), captions.share_title(measure), shown, whole.share)

    def _by(self, variable: str | None) -> str:
        return listed([*filter(None, [variable]), self._results.every])

    def _largest(self, groups: Sequence[Share]) -> _Periods:
        return self._results.periods(largest(groups, MOST_PANELS - (groups[-1].value is None)))

    def _for_one_frame(self, periods: _Periods) -> _Periods:
        """Nothing if the groups are too many. A line that is mostly chance gives way where two others are not."""
        firm = {group: rows for group, rows in periods.items() if not self._line(group, rows).is_thin}
        chosen = firm if _valued(firm) > 1 else periods
        return chosen if _valued(periods) <= MOST_PAIRED and _valued(chosen) <= _MOST_LINES else {}

    def _are_muddled(self, periods: _Periods) -> bool:
        lines = [self._line(*entry) for entry in periods.items()]
        heights = [(row.high or 0) - (row.low or 0) for rows in periods.values() for row in rows]
        return len(lines) > 2 and median(heights) > _WIDEST_BAND * Scale.holding(lines, 7).top

    def _lines(self, periods: _Periods, *, linked: bool = True) -> list[Line]:
        """Those that will be drawn, and so take room."""
        rows = [row for own in periods.values() for row in own]
        self._points_left -= len(rows)
        views = dict(zip(rows, self.views(rows), strict=True)) if linked else {}
        return [self._line(*entry, views) for entry in periods.items()]

    def _line(self, group: Share, rows: list[Share], views: dict[Share, int | None] | None = None) -> Line:
        points = [self._point(row, views.get(row) if views else None) for row in rows]
        return Line(group.group, points, self._look(group))

    def _look(self, group: Share) -> Look:
        """A group looks the same in every figure."""
        if group.value is None:
            return self._reader.looks.of(group.variable, None)
        place = [row.value for row in self._results.groups(group.measure, group.variable)].index(group.value)
        return self._reader.looks.of(group.variable, group.value, place)

    def _point(self, row: Share, view: int | None) -> Point:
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

    def _over_time(
        self,
        titles: tuple[str, str],
        share_title: str,
        facts: list[str],
        panels: list[Panel],
        groups: list[Share],
        backdrop: Line | None,
    ) -> OverTime:
        settings, every, window = self._reader.settings, self._results.every, self._window
        dates = [day for day in settings[Shares].dates if window[0] <= day <= window[1]]
        note = [
            *facts,
            captions.population(settings.query, window),
            *captions.key(
                [line for panel in panels for line in panel.lines], captions.intervals("Bands", groups), every
            ),
            *(["The thin dotted line is all posts."] if backdrop and backdrop.has_firm_stretch else []),
            *([f"An upright line marks {'each' if dates[1:] else 'the'} date tested."] if dates else []),
        ]
        x_title = captions.time_title(every, settings.timezone)
        return OverTime(*titles, " ".join(note), share_title, x_title, window, dates, panels, backdrop)


def largest(groups: Sequence[Share], most: int) -> list[Share]:
    """So many of the groups, and always the posts without a value."""
    return [group for place, group in enumerate(groups) if place < most or group.value is None]


def _valued(groups: Iterable[Share]) -> int:
    return sum(group.value is not None for group in groups)


def _title(measure: Measure, by: str) -> str:
    return measure.qualified(f"Share of posts that match “{measure.name}”, by {by}")


def _size(group: Share) -> str:
    return group.size


def _share_and_size(group: Share) -> str:
    return f"{share(group.share)} of {group.size}"
