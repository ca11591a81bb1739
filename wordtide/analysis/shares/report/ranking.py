"""Many groups' shares over the whole study, as dots with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from wordtide.analysis.shares.report.figures import Figure
from wordtide.analysis.shares.report.numbers import FEW_POSTS, interval, share
from wordtide.analysis.shares.report.plot import Scale
from wordtide.analysis.shares.report.records import ALL_POSTS, Share
from wordtide.display.canvas import Canvas, Paint, fitted, text_width
from wordtide.display.palette import ESTIMATE, INK, INTERVAL, MUTED, RULE


@dataclass(frozen=True)
class Ranking(Figure):
    groups: Sequence[Share]
    overall: float

    def _body(self, canvas: Canvas, top: float, size: float, stretch: float) -> float:
        columns = max(min(int(canvas.width / (26 * size)), ceil(len(self.groups) / 16)), 1)
        rows, pitch, step = (
            ceil(len(self.groups) / columns),
            canvas.width / columns,
            max(1.35 * stretch, 1.05) * size,
        )
        names = [fitted(group.group, size, 0.4 * pitch) for group in self.groups]
        margin, floor = max(text_width(name, size) for name in names) + size, top + (rows + 0.3) * step
        firm = [group for group in self.groups if group.posts >= FEW_POSTS] or self.groups
        highest = max(self.overall, *(group.share for group in firm))
        scale = Scale.up_to(highest, max(group.high or 0 for group in firm), 4)

        def x(column: int, value: float) -> float:
            return round(column * pitch + margin + (pitch - margin - 2 * size) * min(value / scale.top, 1), 1)

        for column in range(columns):
            for value, label in scale.ticks.items():
                canvas.line([x(column, value)] * 2, [top, floor], RULE if value else MUTED, 0.6)
                canvas.text(x(column, value), floor + 1.3 * size, label, size, ha="center")
            canvas.line([x(column, self.overall)] * 2, [top, floor], INK, 0.7, (4, 3))
        for place, (group, name) in enumerate(zip(self.groups, names, strict=True)):
            column, y = place // rows, round(top + (place % rows + 0.6) * step, 1)
            canvas.text(x(column, 0) - size / 2, y + size / 3, name, size, INK, ha="right")
            canvas.line([x(column, group.low or 0), x(column, group.high or 0)], [y, y], INTERVAL, size / 8)
            paint = Paint(ESTIMATE) if group.posts >= FEW_POSTS else Paint("#ffffff", ESTIMATE)
            canvas.record(
                group=group.group,
                posts=group.posts,
                matching=group.matching,
                share=group.share,
                low=group.low,
                high=group.high,
            )
            tip = f"{group.group}: {share(group.share)} ({interval(group.low, group.high)}) of {group.size}"
            if group.share <= scale.top:
                canvas.dot(x(column, group.share), y, size / 4, paint, tip)
            else:
                canvas.text(
                    x(column, 1), y + size / 3, f"{share(group.share)} →", size, INK, ha="right", tip=tip
                )
        canvas.record(group=ALL_POSTS, share=self.overall)
        canvas.text(canvas.width / 2, floor + 3 * size, self.share_title, size, INK, ha="center")
        return floor + 3.5 * size
