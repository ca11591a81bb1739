"""What the figures over time share: an axis of days, daily bars, and the bursts behind them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import groupby
from math import ceil

from matplotlib.path import Path as Outline

from wordtide.core.wording import MONTHS, counted
from wordtide.display import palette
from wordtide.display.canvas import Canvas, Paint, fitted, text_width
from wordtide.display.records import Burst

Series = Mapping[date, float]
Window = tuple[date, date]
_TICK_ROOM, _WIDEST_DAY, _MOST_IN_A_KEY = 62, 70, 12
# The room above a panel that its bursts' names and dates take.
BURST_HEAD = 36


def days_of(window: Window) -> list[date]:
    return [window[0] + timedelta(offset) for offset in range((window[1] - window[0]).days + 1)]


def burst_key(canvas: Canvas, lettered: Iterable[Burst], top: float) -> float:
    """Tell what each letter stands for, in as many columns as fit. Returns the y below."""
    bursts = set(lettered)
    shown = sorted(
        sorted(bursts, key=lambda burst: (-burst.posts, burst.place))[:_MOST_IN_A_KEY],
        key=lambda burst: burst.place,
    )
    if not shown:
        return top
    indent = 10 + 9 * len(shown[-1].letter)
    widest = max(text_width(_in_full(burst), 11) for burst in shown) + indent + 12
    rows = ceil(len(shown) / max(int(canvas.width / widest), 1))
    pitch = canvas.width / ceil(len(shown) / rows)
    for at, burst in enumerate(shown):
        x, y = at // rows * min(pitch, widest + 12), top + 14 + at % rows * 16
        dates = f" ({_dates(burst)})"
        name = fitted(_head(burst), 11, pitch - indent - text_width(dates, 11))
        canvas.text(x, y, burst.letter, 11, palette.BURST_EDGE, weight="bold")
        canvas.text(x + indent, y, name + dates, 11, palette.INK)
    if len(bursts) > len(shown):
        rows += 1
        canvas.text(0, top - 2 + rows * 16, f"and {counted(len(bursts) - len(shown), 'smaller burst')}", 11)
    return top + 4 + rows * 16


def _head(burst: Burst) -> str:
    return "Change in collection" if burst.collection_change else burst.name if burst.words else "Burst"


def _dates(burst: Burst) -> str:
    return burst.period + (", not over" if burst.is_open else "")


def _in_full(burst: Burst) -> str:
    return f"{_head(burst)} ({_dates(burst)})"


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

    def bursts(self, bursts: Sequence[Burst], top: float, floor: float) -> list[Burst]:
        """Draw a band for each, under its name and dates if all have room for those.

        Otherwise a band has its letter, which the larger burst keeps where two would collide. Returns the bursts
        that have one, for `burst_key`.
        """
        shown = [one for one in bursts if one.last_day >= self.window[0] and one.first_day <= self.window[1]]
        named = self._places(
            shown, lambda one: max(1.15 * text_width(_head(one), 12), text_width(_dates(one), 11))
        )
        places = (
            named if len(named) == len(shown) else self._places(shown, lambda one: 10 * len(one.letter) - 6)
        )
        for burst in shown:
            start, end = self.x(burst.first_day), self.x(burst.last_day, 1)
            # A little narrower than its days, so that two bursts in a row stay apart.
            middle, width = (start + end) / 2, max(end - start - 1.5, 3)
            tip, data = f"{_in_full(burst)}, {counted(burst.posts, 'post')}", {"posts": burst.view}
            fill, ink = palette.BURST, palette.BURST_EDGE
            if burst.collection_change:
                fill, ink = palette.SET_ASIDE, palette.MUTED
            self.canvas.box(middle - width / 2, top, width, floor - top, fill, tip, data)
            self.canvas.box(middle - width / 2, top - 2, width, 2, ink, tip, data)
            if burst not in places:
                continue
            write = partial(self.canvas.text, places[burst], color=ink, ha="center", tip=tip, data=data)
            if places is named:
                write(top - 21, _head(burst), weight="bold")
                write(top - 7, _dates(burst), 11)
            else:
                write(top - 7, burst.letter, weight="bold")
        return [] if places is named else [burst for burst in shown if burst in places]

    def _places(self, bursts: Sequence[Burst], width_of: Callable[[Burst], float]) -> dict[Burst, float]:
        """The middle of each label that has room, the largest burst's first."""
        places: dict[Burst, float] = {}
        for burst in sorted(bursts, key=lambda burst: -burst.posts):
            half, middle = width_of(burst) / 2, (self.x(burst.first_day) + self.x(burst.last_day, 1)) / 2
            x = min(max(middle, half + 3), self.canvas.width - half - 3)
            if x >= half and all(
                abs(x - at) >= half + width_of(other) / 2 + 8 for other, at in places.items()
            ):
                places[burst] = x
        return places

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
