"""One t-SNE map of a word's neighbours. The dots stay where they are, and each label takes the nearest free spot."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordtide.analysis.axes.report.axis_figure import SIDE_COLOURS, side_dot, side_legend
from wordtide.analysis.shared.arrays import Floats
from wordtide.core.wording import spaced
from wordtide.display.canvas import Canvas, fitted, text_width
from wordtide.display.palette import UNKNOWN

_TOP, _MARGIN, _LINE, _DOT, _STEP = 40, 22, 14, 11, 3


def place_labels(dots: Floats, sizes: Floats, width: float, height: float) -> Floats:
    """The centres of boxes that cover neither a dot nor each other. Where no room is left, they go below `height`."""
    centres, taken = dots, np.full(dots.shape, float(_DOT))
    for dot, size in zip(dots, sizes, strict=True):
        xs = np.arange(size[0] / 2, width - size[0] / 2, _STEP)
        ys = np.arange(_TOP + size[1] / 2, max(height, centres[:, 1].max()) + 2 * size[1], _STEP)
        reach = (taken + size) / 2
        across = (np.abs(xs[:, None] - centres[:, 0]) < reach[:, 0]).astype(np.float32)
        down = (np.abs(ys[:, None] - centres[:, 1]) < reach[:, 1]).astype(np.float32)
        # Beside its dot is best, since a label above or below one may seem to be its neighbour's.
        gap = np.maximum(np.abs(xs - dot[0]) - size[0] / 2, 0) + np.abs(xs - dot[0]) / 100
        cost = np.where(across @ down.T > 0, np.inf, np.hypot(gap[:, None], 1.2 * (ys - dot[1])))
        column, row = np.unravel_index(cost.argmin(), cost.shape)
        centres, taken = np.vstack([centres, [xs[column], ys[row]]]), np.vstack([taken, size])
    return centres[len(dots) :]


class MapPoint(NamedTuple):
    word: str
    map: str
    side: int
    """0 for slice a, and 1 for slice b."""
    place: int
    """0 for the word itself."""
    neighbour: str
    x: float
    y: float


@dataclass(frozen=True)
class WordMap:
    points: list[MapPoint]
    """By place."""
    sides: tuple[str, str]

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas = Canvas(width)
        side_legend(canvas, self.sides)
        height = 100 + len(self.points) * (7 if width > 500 else 11) * stretch
        margin = max(_MARGIN, width / 12)
        dots = np.array([(point.x, point.y) for point in self.points])
        dots = (margin, _TOP + _MARGIN) + dots * (width - 2 * margin, height - _TOP - 2 * _MARGIN)
        names = [fitted(spaced(point.neighbour), 12, 170) for point in self.points]
        widths = [
            text_width(name, 12) * (1 if point.place else 1.12)
            for name, point in zip(names, self.points, strict=True)
        ]
        sizes = np.array([(length + 2, _LINE) for length in widths])
        labels = place_labels(dots, sizes, width, height)
        nearest = np.clip(dots, labels - sizes / 2.5, labels + sizes / 2.5)
        for dot, end, label, size in zip(dots, nearest, labels, sizes, strict=True):
            if (np.abs(dot - label) > (size[0] / 2 + _DOT, _LINE / 3)).any():
                canvas.line([dot[0], end[0]], [dot[1], end[1]], UNKNOWN, 0.7)
        for point, name, dot, label, size in zip(self.points, names, dots, labels, sizes, strict=True):
            side_dot(canvas, dot[0], dot[1], point.side, 3 if point.place else 4.5)
            canvas.record(
                word=point.neighbour, slice=self.sides[point.side], rank=point.place, x=point.x, y=point.y
            )
            # A browser's font is narrower than the measured one, so the end by the dot is the one to fix.
            towards = int(dot[0] > label[0] + size[0] / 4) - int(dot[0] < label[0] - size[0] / 4)
            canvas.text(
                label[0] + towards * size[0] / 2,
                label[1] + 4,
                name,
                color=SIDE_COLOURS[point.side],
                ha=("left", "center", "right")[towards + 1],
                weight="normal" if point.place else "bold",
            )
        return canvas.finish(max(height, labels[:, 1].max() + _LINE))
