"""The paper's paired dot plot: each target's score on one axis in both slices."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from wordtide.analysis.axes.report.reading import AxisTest
from wordtide.core.wording import spaced
from wordtide.display.canvas import Canvas, Key, Paint, fitted, text_width
from wordtide.display.palette import INK, MUTED, RULE, SUBTHEMES, UNKNOWN

SIDE_COLOURS = SUBTHEMES[:2]
_ROW, _MARGIN = 22, 14


def side_dot(canvas: Canvas, x: float, y: float, side: int, radius: float, tip: str | None = None) -> None:
    canvas.dot(x, y, radius, _paint(side), tip)


def side_legend(canvas: Canvas, names: tuple[str, str]) -> float:
    """Draw the two slices' names at the top, and return the y below them."""
    return canvas.legend([Key(name, _paint(side), "dot") for side, name in enumerate(names)], 0, 0)


def _paint(side: int) -> Paint:
    """Hollow for slice a and filled for slice b, so that they differ in grey print too."""
    return Paint(SIDE_COLOURS[side] if side else "white", SIDE_COLOURS[side], 1.6)


class ScoredTarget(NamedTuple):
    word: str
    score_a: float
    score_b: float
    expected: float | None
    significant: bool | None


@dataclass(frozen=True)
class AxisPlot:
    axis: AxisTest
    targets: list[ScoredTarget]
    """From top to bottom."""
    views: Mapping[str, int | None]
    """By word."""
    sides: tuple[str, str]

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas = Canvas(width)
        top = side_legend(canvas, self.sides) + 25
        names = [
            fitted(spaced(target.word), 12, width / 3.5) + (" *" if target.significant else "")
            for target in self.targets
        ]
        left = max(text_width(name, 12) for name in names) * 1.1 + 2 * _MARGIN
        values = [value or 0 for row in self.targets for value in (row.score_a, row.score_b, row.expected)]
        reach = max(ceil(10 * max(map(abs, values))), 1) / 10
        pitch = max(_ROW * stretch, 14)
        bottom = top + pitch * len(names)

        def across(score: float) -> float:
            return left + (width - _MARGIN - left) * (1 + score / reach) / 2

        for level in (-reach, -reach / 2, 0, reach / 2, reach):
            canvas.line([across(level)] * 2, [top, bottom], RULE if level else UNKNOWN)
            canvas.text(across(level), bottom + 15, f"{level:.2g}".replace("-", "−"), 11, ha="center")
        room = (width - left) / 2 - 30
        canvas.text(left, top - 7, f"← {fitted(self.axis.minus, 12, room)}", color=INK)
        canvas.text(across(reach), top - 7, f"{fitted(self.axis.plus, 12, room)} →", color=INK, ha="right")
        for row, (name, target) in enumerate(zip(names, self.targets, strict=True)):
            y, scores = top + pitch * (row + 0.5), (target.score_a, target.score_b)
            data = {"posts": self.views[target.word]}
            weight = "bold" if target.significant else "normal"
            canvas.text(left - _MARGIN, y + 4, name, color=INK, ha="right", weight=weight, data=data)
            canvas.line([across(score) for score in scores], [y, y], UNKNOWN, 2)
            if target.expected is not None:
                canvas.line([across(target.expected)] * 2, [y - 7, y + 7], MUTED, 1.5)
            for side, score in enumerate(scores):
                expected = target.expected if side else None
                canvas.record(
                    word=target.word,
                    slice=self.sides[side],
                    score=score,
                    expected=expected,
                    significant=target.significant,
                )
                side_dot(
                    canvas, across(score), y, side, 4.5, f"{target.word} in {self.sides[side]}: {score:.2f}"
                )
        canvas.text(across(0), bottom + 32, "Cosine with the axis", color=INK, ha="center")
        return canvas.finish(bottom + 36)
