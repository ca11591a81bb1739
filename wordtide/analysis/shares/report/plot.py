"""Shares over time within one frame: the scale, the bands, the lines, and the points that open posts."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby, pairwise
from math import ceil, floor, log10, nan
from typing import NamedTuple

from matplotlib.path import Path as Outline

from wordtide.analysis.shares.report.numbers import FEW_POSTS, interval, share
from wordtide.core.wording import period
from wordtide.display import palette
from wordtide.display.canvas import Canvas, Paint
from wordtide.display.days import DayAxis, Window
from wordtide.display.looks import Look

# A share of fewer posts moves by over three points with each one.
_REACH, _LEAST_FOR_MARKS = 12, 2.5


class Point(NamedTuple):
    place: int
    """Its period's number. The line breaks where one is missing."""
    first_day: date
    last_day: date
    posts: int
    matching: int
    share: float
    low: float | None
    high: float | None
    is_partial: bool
    """Whether the study lacks some days of its period."""
    view: int | None = None
    is_count: bool = False
    """Whether `matching` is drawn, and not the share."""

    @property
    def value(self) -> float:
        return self.matching if self.is_count else self.share

    @property
    def is_thin(self) -> bool:
        return not self.is_count and (self.posts < FEW_POSTS or self.low is None)

    @property
    def has_band(self) -> bool:
        return not (self.is_count or self.is_thin)


class Line(NamedTuple):
    name: str
    points: Sequence[Point]
    look: Look

    @property
    def is_thin(self) -> bool:
        return 2 * sum(point.is_thin for point in self.points) > len(self.points)

    @property
    def has_firm_stretch(self) -> bool:
        """Whether any of it is drawn as a backdrop, which leaves out thin and lone points."""
        return any(run[1:] for run in _runs([point for point in self.points if not point.is_thin]))


class Scale(NamedTuple):
    """From 0 to a round share, or count."""

    step: float
    steps: int
    is_count: bool = False

    @classmethod
    def holding(cls, lines: Sequence[Line], most_steps: int) -> "Scale":
        """It holds every firm share, and nearly all the others."""
        points = [point for line in lines for point in line.points]
        if points[0].is_count:
            # No step is less than one post.
            most = max(most_steps, *(point.matching for point in points))
            return cls.up_to(most, 0, most_steps)._replace(is_count=True)
        shares = sorted(point.share for point in points)
        firm = [point for point in points if not point.is_thin and point.share]
        highest = max([shares[(len(shares) - 1) * 19 // 20], *(point.share for point in firm)]) or shares[-1]
        return cls.up_to(highest, max((point.high or 0 for point in firm), default=0), most_steps)

    @classmethod
    def up_to(cls, highest: float, highest_end: float, most_steps: int) -> "Scale":
        """It holds the intervals' ends too, as far as that leaves the shares readable."""
        reach = max(highest, min(highest_end, 1.5 * highest)) or 0.01
        power = 10 ** floor(log10(reach / most_steps))
        steps = (round(power * times, 12) for times in (1, 2, 5, 10))
        step = next(step for step in steps if reach / step <= most_steps + 1e-9)
        return cls(step, ceil(reach / step - 1e-9))

    @property
    def top(self) -> float:
        return self.step * self.steps

    @property
    def ticks(self) -> dict[float, str]:
        values = (self.step * at for at in range(self.steps + 1))
        return {
            value: f"{value:,.0f}" if self.is_count else f"{round(100 * value, 8):g}%" for value in values
        }


class Plot:
    def __init__(
        self,
        canvas: Canvas,
        window: Window,
        scale: Scale,
        frame: tuple[float, float, float, float],
        size: float,
    ) -> None:
        """`frame` is the left, top, right and floor, and `size` that of the text, which the marks follow."""
        self.canvas, self.scale, self.size = canvas, scale, size
        left, self.top, right, self.floor = frame
        self.axis = DayAxis(canvas, window, left)
        self.axis.right = right

    def y(self, value: float) -> float:
        return self.floor - (self.floor - self.top) * min(value / self.scale.top, 1)

    def x(self, point: Point) -> float:
        return round((self.axis.x(point.first_day) + self.axis.x(point.last_day, 1)) / 2, 1)

    def grid(self, *, labelled: bool = True) -> None:
        for value, label in self.scale.ticks.items():
            y, colour = self.y(value), palette.RULE if value else palette.MUTED
            self.canvas.line([self.axis.left, self.axis.right], [y, y], colour, 0.6)
            if labelled:
                self.canvas.text(self.axis.left - 5, y + self.size / 3, label, self.size, ha="right")

    def mark_day(self, day: date) -> float:
        """Draw an upright line where the day begins, and return its x."""
        x = self.axis.x(day)
        self.canvas.line([x, x], [self.top - 3, self.floor], palette.INK, 0.7, (4, 3))
        return x

    def backdrop(self, line: Line) -> None:
        """A line to hold the others against. Its dots tell it from a pale one in grey print."""
        for run in _runs([point for point in line.points if not point.is_thin]):
            self._join(run, Look(palette.MUTED, (1, 2)), self.size / 13)

    def draw(self, lines: Sequence[Line]) -> None:
        """Every band lies under every line, and the first line on top."""
        for line in lines:
            self.canvas.colour_of(line.look)
            self._band(line, 0.1 if lines[2:] else 0.17)
        for line in reversed(lines):
            self._line(line)
        for line in lines:
            self._targets(line, [other for other in lines if other is not line])

    def _band(self, line: Line, alpha: float) -> None:
        for run in _runs([point for point in line.points if point.has_band]):
            # A lone period has no neighbour to reach to, and gets a bar.
            xs = [self.x(point) for point in run] if run[1:] else [self.x(run[0]) - 2, self.x(run[0]) + 2]
            ends = list(zip(xs, run if run[1:] else run * 2, strict=True))
            edge = [(x, round(self.y(point.high or 0), 1)) for x, point in ends]
            edge += [(x, round(self.y(point.low or 0), 1)) for x, point in reversed(ends)]
            self.canvas.shape(Outline(edge), Paint(line.look.colour, alpha=alpha))

    def _line(self, line: Line) -> None:
        width, radius = self.size / (7.5 if self._room(line) > 4 else 11), self.size / 5
        faint = Look(palette.tint(line.look.colour, 0.55), line.look.dashes)
        for run in _runs(line.points):
            for is_faint, steps in groupby(pairwise(run), lambda step: step[0].is_thin or step[1].is_thin):
                starts, ends = zip(*steps, strict=True)
                self._join(
                    [starts[0], *ends], faint if is_faint else line.look, width * (0.6 if is_faint else 1)
                )
            has_room = self._room(line) >= _LEAST_FOR_MARKS * radius
            for point in run:
                # Where marks would touch, a stretch keeps those at its ends.
                is_marked = has_room or point is run[0] or point is run[-1]
                self._mark(point, line.look.colour, radius, is_alone=len(run) == 1, is_marked=is_marked)

    def _mark(self, point: Point, colour: str, radius: float, *, is_alone: bool, is_marked: bool) -> None:
        x, y, hollow = self.x(point), self.y(point.value), Paint("#ffffff", colour, radius / 2.5)
        if point.value > self.scale.top * (1 + 1e-9):
            self._polygon([(x - radius, y), (x, y - 2 * radius), (x + radius, y)], hollow)
        elif point.is_partial and is_marked:
            corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
            self._polygon([(x + radius * across, y + radius * down) for across, down in corners], hollow)
        elif point.is_thin and is_marked:
            self.canvas.dot(x, y, radius, hollow)
        elif is_alone:
            self.canvas.dot(x, y, radius, Paint(colour))

    def _polygon(self, corners: list[tuple[float, float]], paint: Paint) -> None:
        self.canvas.shape(Outline([*corners, corners[0]], closed=True), paint)

    def _join(self, run: Sequence[Point], look: Look, width: float) -> None:
        ys = [round(self.y(point.value), 1) if run[1:] else nan for point in run]
        self.canvas.line(map(self.x, run), ys, look.colour, round(width, 2), look.dashes)

    def _room(self, line: Line) -> float:
        """The width of a period."""
        days = max((point.last_day - point.first_day).days + 1 for point in line.points)
        return (self.axis.right - self.axis.left) * days / len(self.axis.days)

    def _targets(self, line: Line, others: Sequence[Line]) -> None:
        """Each reaches at most halfway to the next line's point, so that none hides another."""
        rivals = [{point.place: self.y(point.value) for point in other.points} for other in others]
        width = round(min(self._room(line), 2 * _REACH), 1)
        for point in line.points:
            if point.view is None:
                continue
            y = self.y(point.value)
            halfway = [(y + ys[point.place]) / 2 for ys in rivals if point.place in ys]
            top = max([y - _REACH, *(other for other in halfway if other < y)])
            bottom = min([y + _REACH, *(other for other in halfway if other > y)])
            box = self.x(point) - width / 2, round(top, 1), width, round(bottom - top, 1)
            self.canvas.target(*box, _tip(line, point), {"posts": point.view})


def _runs(points: Sequence[Point]) -> Iterator[list[Point]]:
    """The stretches of periods that follow each other."""
    for _, run in groupby(enumerate(points), lambda entry: entry[1].place - entry[0]):
        yield [point for _, point in run]


def _tip(line: Line, point: Point) -> str:
    bounds = f" ({interval(point.low, point.high)})" if point.low is not None else ""
    return (
        f"{line.name}, {period(point.first_day, point.last_day)}: {share(point.share)}{bounds}, "
        f"{point.matching:,} of {point.posts:,}"
    )
