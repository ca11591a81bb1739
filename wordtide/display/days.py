"""What the figures over time share: an axis of days, and daily bars."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from itertools import groupby

from matplotlib.path import Path as Outline

from wordtide.core.wording import MONTHS
from wordtide.display import palette
from wordtide.display.canvas import Canvas, Paint

Series = Mapping[date, float]
Window = tuple[date, date]
_TICK_ROOM, _WIDEST_DAY = 62, 70


def days_of(window: Window) -> list[date]:
    return [window[0] + timedelta(offset) for offset in range((window[1] - window[0]).days + 1)]


class DayAxis:
    def __init__(self, canvas: Canvas, window: Window, left: float) -> None:
        self.canvas, self.window, self.days, self.left = canvas, window, days_of(window), left
        self.right = min(canvas.width - 2, left + _WIDEST_DAY * len(self.days))

    def x(self, day: date, part: float = 0) -> float:
        """The x at which this `part` of a day has passed, from 0 to 1. It stays within the axis."""
        share = ((day - self.window[0]).days + part) / len(self.days)
        return self.left + (self.right - self.left) * min(max(share, 0), 1)

    @property
    def is_dense(self) -> bool:
        """Whether a day is too narrow to be told from the next."""
        return self.right - self.left < 2 * len(self.days)

    def bars(self, series: Series, floor: float, scale: float, colour: str) -> None:
        """Draw a bar a day. They make one outline, which takes far fewer bytes than a box for each."""
        points = [(self.left, floor)]
        for value, run in groupby(self.days, lambda day: series.get(day, 0)):
            days, y = list(run), floor - value * scale
            points += [(self.x(days[0]), y), (self.x(days[-1], 1), y)]
        # The hairline keeps a single day's spike in sight where a day is thinner than a pixel.
        self.canvas.shape(
            Outline([*points, (self.right, floor)]), Paint(colour, colour if self.is_dense else None, 0.4)
        )

    def gaps(self, known: Series, floor: float) -> None:
        """The floor of a panel: solid under the known days, and a grey strip where nothing was collected."""
        for is_known, run in groupby(self.days, known.__contains__):
            days = list(run)
            start, end = self.x(days[0]), self.x(days[-1], 1)
            if is_known:
                self.canvas.line([start, end], [floor, floor], palette.MUTED, 0.8)
            else:
                self.canvas.box(start, floor - 3, end - start, 6, palette.UNKNOWN, "Not collected")

    def dates(self, floor: float, size: float = 12) -> None:
        """Ticks at the finest step that has room. The year stands under the first, and where it changes."""
        scale = size / 12
        room = (self.right - self.left) / (_TICK_ROOM * scale)
        year = None
        for day, label in next(ticks for ticks in self._tickings() if len(ticks) <= room):
            x = self.x(day, 0.5)
            self.canvas.line([x, x], [floor, floor + 4], palette.MUTED, 0.8)
            x = min(max(x, 18 * scale), self.canvas.width - 20 * scale)
            self.canvas.text(x, floor + 17 * scale, label, size, ha="center")
            if day.year != year and label != str(day.year):
                self.canvas.text(x, floor + 31 * scale, str(day.year), size, ha="center")
            year = day.year

    def _tickings(self) -> Iterator[list[tuple[date, str]]]:
        """Each way to mark the axis, as days with their labels, from the finest to the coarsest."""
        days = self.days
        for step in (1, 2, 7, 14) if len(days) <= 100 else ():
            yield [(day, f"{day.day} {MONTHS[day.month - 1]}") for day in days[::step]]
        firsts = [day for day in days if day.day == 1]
        for step in (1, 2, 3, 6):
            yield [(day, MONTHS[day.month - 1]) for day in firsts if (day.month - 1) % step == 0]
        for step in (1, 2, 5, 10, 50, 5000):
            yield [(day, str(day.year)) for day in firsts if day.month == 1 and day.year % step == 0]
