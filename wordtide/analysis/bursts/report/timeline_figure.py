"""Posts a day, stacked by source, with the baseline and the bursts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import nan
from statistics import fmean

from matplotlib.ticker import MaxNLocator

from wordtide.core.wording import period
from wordtide.display import palette
from wordtide.display.burst_bands import BurstBands
from wordtide.display.canvas import Canvas, Key, Paint, text_width
from wordtide.display.days import DayAxis, Series, Window, days_of
from wordtide.display.looks import Look, Looks, told_apart
from wordtide.display.records import Burst


def _weeks(days: Sequence[date]) -> list[list[date]]:
    return [list(week) for _, week in groupby(days, lambda day: day.isocalendar()[:2])]


@dataclass(frozen=True)
class Timeline:
    posts: Series
    """Only the known days."""
    baseline: Series
    sources: Mapping[str, Series]
    bursts: Sequence[Burst]
    zoom: Window | None
    looks: Looks

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas, whole = Canvas(width), (min(self.posts), max(self.posts))
        top = canvas.legend(self._legend(canvas, whole), 0, 0) + 8
        height = (120 + width / 10) * stretch
        top = self._panel(canvas, whole, "↑ Posts a day", top, height * (0.55 if self.zoom else 1))
        if self.zoom:
            top = self._panel(canvas, self.zoom, f"Closer: {period(*self.zoom)}", top + 10, height)
        self._record(canvas, whole)
        return canvas.finish(top)

    @property
    def _looks(self) -> list[Look]:
        """The last can stand for several sources."""
        looks = [self.looks.of_series(name, place) for place, name in enumerate(self.sources)]
        return told_apart(looks, has_dashes=False)

    def _record(self, canvas: Canvas, whole: Window) -> None:
        bursts = {day: burst for burst in self.bursts for day in days_of((burst.first_day, burst.last_day))}
        weekly = {day: self._mean_baseline(week) for week in _weeks(days_of(whole)) for day in week}
        for day in days_of(whole):
            burst = bursts.get(day)
            for source, posts in self.sources.items():
                canvas.record(
                    day=day,
                    source=source,
                    posts=posts.get(day) if day in self.posts else None,
                    baseline_of_all=self.baseline.get(day),
                    baseline_week_mean=weekly[day],
                    burst=burst and ("change in collection" if burst.collection_change else burst.name),
                )

    def _mean_baseline(self, days: Sequence[date]) -> float:
        return fmean(self.baseline.get(day, nan) for day in days)

    def _legend(self, canvas: Canvas, whole: Window) -> list[Key]:
        optional = [
            (Key("baseline", Paint(edge=palette.BASELINE, width=1.5), "line"), self.baseline),
            (Key("burst", Paint(palette.BURST)), any(not burst.collection_change for burst in self.bursts)),
            (
                Key("change in collection", Paint(palette.SET_ASIDE)),
                any(burst.collection_change for burst in self.bursts),
            ),
            (Key("not collected", Paint(palette.UNKNOWN)), len(self.posts) < len(days_of(whole))),
        ]
        sources = zip(self.sources, map(canvas.colour_of, self._looks), strict=True)
        return [
            *(Key(name, Paint(colour)) for name, colour in sources),
            *(key for key, shown in optional if shown),
        ]

    def _panel(self, canvas: Canvas, window: Window, title: str, top: float, height: float) -> float:
        """Draw the days of a window. Returns the y below them."""
        days = days_of(window)
        highest = max(max(self.posts.get(day, 0), self.baseline.get(day, 0), 1) for day in days)
        marks = MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]).tick_values(0, highest)
        canvas.text(0, top + 12, title, 12, palette.INK)
        axis = DayAxis(canvas, window, text_width(f"{max(self.posts.values()):,}", 12) + 8)
        bands = BurstBands(axis, self.bursts, None if window is self.zoom else self.zoom)
        top += 18 + (bands.head or 8)
        floor, scale = top + height, height / highest / 1.05
        bands.draw(top, floor)
        for mark in (mark for mark in marks if 0 <= mark * scale <= height):
            y = floor - mark * scale
            if mark:
                canvas.line([axis.left, axis.right], [y, y], palette.RULE, 0.6)
            canvas.text(axis.left - 6, y + 4, f"{mark:,.0f}", ha="right")
        # Each layer is painted over the sum of itself and those above it.
        stacked: Counter[date] = Counter()
        layers = []
        for series, look in zip(self.sources.values(), self._looks, strict=True):
            stacked.update(series)
            layers.append((dict(stacked), look.colour))
        for layer, colour in reversed(layers):
            axis.bars(layer, floor, scale, colour)
        axis.gaps(self.posts, floor)
        if self.baseline:
            # On a dense axis the baseline's weekday pattern would only blot out the bars.
            runs = _weeks(days) if axis.is_dense else [[day] for day in days]
            xs = [axis.x(run[0], len(run) / 2) for run in runs]
            ys = [floor - scale * self._mean_baseline(run) for run in runs]
            canvas.line(xs, ys, palette.BASELINE, 1.3)
        axis.dates(floor)
        return bands.footnote(floor + 36)
