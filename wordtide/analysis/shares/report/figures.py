"""The figures: a few lines in one frame, or many in a panel each."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil
from typing import NamedTuple

from wordtide.analysis.shares.report.plot import Line, Plot, Scale
from wordtide.core.wording import day
from wordtide.display.canvas import LABEL_SIZE, Canvas, fitted, text_width
from wordtide.display.days import Window
from wordtide.display.palette import INK


class Panel(NamedTuple):
    title: str
    subtitle: str
    lines: Sequence[Line]


@dataclass(frozen=True)
class Figure(ABC):
    name: str
    """Short enough for a file's."""
    title: str
    note: str
    """All that a caption has to say."""
    share_title: str

    @property
    def opens_posts(self) -> bool:
        return False

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas = Canvas(width)
        return canvas.finish(self._body(canvas, 0, LABEL_SIZE, stretch))

    @abstractmethod
    def _body(self, canvas: Canvas, top: float, size: float, stretch: float) -> float:
        """Draw from `top` down with text of this size, and return the y below."""


@dataclass(frozen=True)
class OverTime(Figure):
    x_title: str
    window: Window
    days: Sequence[date]
    """Those that were tested."""
    panels: Sequence[Panel]
    backdrop: Line | None = None
    """All posts, behind the groups of one measure, whose panels then share a scale."""

    @property
    def opens_posts(self) -> bool:
        lines = (line for panel in self.panels for line in panel.lines)
        return any(point.view is not None for line in lines for point in line.points)

    def _body(self, canvas: Canvas, top: float, size: float, stretch: float) -> float:
        is_single = len(self.panels) == 1 and not self.panels[0].title
        (left, top), (right, floor), bottom = (self._single if is_single else self._grid)(
            canvas, top, size, stretch
        )
        y_title = fitted(self.share_title, size, max(floor - top, 14 * size))
        canvas.text(size, (top + floor) / 2, y_title, size, INK, ha="center", rotation=90)
        canvas.text((left + right) / 2, bottom + size, self.x_title, size, INK, ha="center")
        self._record(canvas)
        return bottom + 1.5 * size

    def _record(self, canvas: Canvas) -> None:
        """Where each panel is a measure, a row names that too."""
        lines = [(panel.title, line) for panel in self.panels for line in panel.lines]
        if self.backdrop and self.backdrop.has_firm_stretch:
            firm = [point for point in self.backdrop.points if not point.is_thin]
            lines.append(("", self.backdrop._replace(points=firm)))
        for title, line in lines:
            for point in line.points:
                canvas.record(
                    **({"measure": title} if title and not self.backdrop else {}),
                    group=line.name,
                    first_day=point.first_day,
                    last_day=point.last_day,
                    posts=point.posts,
                    matching=point.matching,
                    share=point.share,
                    low=point.low if point.has_band else None,
                    high=point.high if point.has_band else None,
                    is_partial=point.is_partial,
                )

    def _single(self, canvas: Canvas, top: float, size: float, stretch: float) -> "_Extent":
        lines = self.panels[0].lines
        scale = Scale.holding(lines, 7 if stretch > 0.7 else 4)
        names = [fitted(line.name, size, canvas.width / 4.5) for line in lines] if lines[1:] else []
        left = 2 * size + _tick_room(scale, size)
        # A phone has no room for names beside the lines.
        if canvas.width < 35 * size:
            top, names = self._legend(canvas, top, left, size), []
        right = canvas.width - max(
            (1.15 * text_width(name, size) + 2.8 * size for name in names), default=size
        )
        top += (2 if self.days else 1) * size
        floor = top + (11 * size + canvas.width / 5.5) * stretch
        plot = Plot(canvas, self.window, scale, (left, top, right, floor), size)
        plot.grid()
        free = 0.0
        for tested in sorted(self.days):
            x, half = plot.mark_day(tested), text_width(day(tested), size) / 2
            if (x := min(max(x, half), canvas.width - half)) - half >= free:
                canvas.text(x, top - 0.7 * size, day(tested), size, INK, ha="center")
                free = x + half + size / 2
        plot.draw(lines)
        plot.axis.dates(floor, size)
        ends = [plot.y(_last_value(line)) for line in lines]
        for line, name, y in zip(lines, names, _apart(ends, 1.25 * size, floor), strict=False):
            _key(canvas, right + size / 2, y, name, line, size)
        return (left, top), (right, floor), floor + 2.7 * size

    def _grid(self, canvas: Canvas, top: float, size: float, stretch: float) -> "_Extent":
        # A measure's name needs more room than a group's.
        least, fewest = (18 * size, 2) if self.backdrop else (25 * size, 1)
        across = min(max(int(canvas.width / least), fewest), len(self.panels))
        across = ceil(len(self.panels) / ceil(len(self.panels) / across))
        every = [line for panel in self.panels for line in panel.lines]
        steps = 4 if stretch > 0.7 else 2
        scales = [Scale.holding(every if self.backdrop else panel.lines, steps) for panel in self.panels]
        room = max(_tick_room(scale, size) for scale in scales)
        # A scale that all share is written once a row.
        margin, gap = 1.8 * size + room, size if self.backdrop else size + room
        pitch = (canvas.width - margin + gap - 2) / across
        first = top = self._legend(canvas, top, margin, size)
        height = (3.1 + 6.9 * stretch) * size
        for at, (panel, scale) in enumerate(zip(self.panels, scales, strict=True)):
            top = first + at // across * (height + 2.5 * size)
            left, floor = margin + at % across * pitch, top + height
            title = fitted(panel.title, size, (pitch - gap) / 1.1)
            canvas.text(left, top + size, title, size, INK, weight="bold")
            canvas.text(left, top + 2.2 * size, fitted(panel.subtitle, 0.9 * size, pitch - size), 0.9 * size)
            frame = left, top + 3.1 * size, left + pitch - gap, floor
            plot = Plot(canvas, self.window, scale, frame, 0.9 * size)
            plot.grid(labelled=not self.backdrop or at % across == 0)
            for tested in self.days:
                plot.mark_day(tested)
            if self.backdrop:
                plot.backdrop(self.backdrop)
            plot.draw(panel.lines)
            if at + across >= len(self.panels):
                plot.axis.dates(floor, 0.9 * size)
        return (margin, first), (canvas.width, top + height), top + height + 2.7 * size

    def _legend(self, canvas: Canvas, top: float, left: float, size: float) -> float:
        """Where a frame has several lines, name those once, above all frames. Returns the y below."""
        lines = {line.name: line for panel in self.panels if not self.backdrop for line in panel.lines}
        if len(lines) < 2:
            return top
        x = left
        for line in lines.values():
            name = fitted(line.name, size, canvas.width / 2)
            width = 1.15 * text_width(name, size) + 3.5 * size
            if x > left and x + width > canvas.width:
                x, top = left, top + 1.5 * size
            _key(canvas, x, top + 0.7 * size, name, line, size)
            x += width
        return top + 2.2 * size


# The plots' top left and bottom right, and the y below their dates.
_Extent = tuple[tuple[float, float], tuple[float, float], float]


def _tick_room(scale: Scale, size: float) -> float:
    return max(text_width(label, size) for label in scale.ticks.values()) + 5


def _key(canvas: Canvas, x: float, y: float, name: str, line: Line, size: float) -> None:
    """A line's name, after a piece of it."""
    canvas.line([x, x + 1.8 * size], [y, y], line.look.colour, size / 7.5, line.look.dashes)
    canvas.text(x + 2.2 * size, y + size / 3, name, size, INK, weight="bold")


def _last_value(line: Line) -> float:
    return next((point for point in reversed(line.points) if not point.is_thin), line.points[-1]).value


def _apart(ys: Sequence[float], distance: float, floor: float) -> list[float]:
    """The heights in their order, moved up as far as it takes to keep them apart and above the floor."""
    placed, lowest = list(ys), floor
    for at in sorted(range(len(ys)), key=lambda at: (-ys[at], -at)):
        placed[at] = min(ys[at], lowest)
        lowest = placed[at] - distance
    return placed
