"""Words by their share in one slice and in the other. Those far from the diagonal changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from wordtide.analysis.change.report.reading import WordDelta
from wordtide.core.wording import percent, spaced
from wordtide.display.canvas import Canvas, Key, Paint, fitted, text_width
from wordtide.display.palette import FELL, INK, MUTED, ROSE, RULE, UNKNOWN
from wordtide.display.records import Slice

_LEFT, _TOP, _GUTTER, _LINE = 48, 30, 22, 13
# From where to where a label reaches, and at what height.
_Room = tuple[float, float, float]


@dataclass(frozen=True)
class WordScatter:
    words: Sequence[WordDelta]
    named: Mapping[str, int | None]
    """The words to label while there is room, with their views."""
    sides: tuple[Slice, Slice]
    unit: str
    """What the shares are of: posts, texts or words."""

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas, bottom = Canvas(width), _TOP + (460 if width > 600 else 330) * stretch
        shares = {row.word: (row.weight_a / row.total_a, row.weight_b / row.total_b) for row in self.words}
        logs = [log10(share) for pair in shares.values() for share in pair if share]
        low, high = min(logs) - 0.05, max(logs) + 0.2

        def place(share_a: float, share_b: float) -> tuple[float, float]:
            """A word's x and y. A share of 0 has no logarithm, and stands in a gutter."""
            x, y = (
                _GUTTER + (room - _GUTTER) * (log10(share) - low) / (high - low) if share else _GUTTER / 3
                for share, room in ((share_a, width - _LEFT - 8), (share_b, bottom - _TOP))
            )
            return _LEFT + x, bottom - y

        for share in [0, *(10.0**power for power in range(ceil(low), min(floor(high), 0) + 1))]:
            (x, y), label = place(share, share), f"{100 * share:.10f}".rstrip("0").rstrip(".") + "%"
            canvas.line([x, x], [_TOP, bottom], RULE, 0.7)
            canvas.line([_LEFT, width], [y, y], RULE, 0.7)
            if not share or x - text_width(label, 11) / 2 > _LEFT + _GUTTER - 4:
                canvas.text(min(x, width - 18), bottom + 15, label if share else "0", 11, ha="center")
            canvas.text(_LEFT - 5, y + 4, label if share else "0", 11, ha="right")
        canvas.line([_LEFT + _GUTTER, width - 8], [bottom - _GUTTER, _TOP], MUTED, 0.7)
        canvas.text(0, 14, f"↑ {self._axis_title(self.sides[1], width)}", 12, INK, weight="bold")
        canvas.text(
            width,
            bottom + 36,
            f"{self._axis_title(self.sides[0], width)} →",
            12,
            INK,
            ha="right",
            weight="bold",
        )
        dots = {}
        for row in sorted(self.words, key=lambda row: row.significant):
            x, y = place(*shares[row.word])
            dots[round(x / 2), round(y / 2)] = (x, y, _colour(row, UNKNOWN))
        for x, y, colour in dots.values():
            canvas.dot(round(x), round(y), 2, Paint(colour, alpha=0.45))
        rows = {row.word: row for row in self.words}
        taken: list[_Room] = []
        for word in self.named:
            taken += self._label(canvas, rows[word], *place(*shares[word]), taken)
        for row in self.words:
            (share_a, share_b), change = shares[row.word], "rose" if row.z > 0 else "fell"
            canvas.record(
                word=row.word, share_x=share_a, share_y=share_b, change=change if row.significant else None
            )
        used = {colour for *_, colour in dots.values()}
        keys = {"rose": ROSE, "fell": FELL, "no reliable change": UNKNOWN}
        return canvas.finish(
            canvas.legend(
                [Key(name, Paint(tone), "dot") for name, tone in keys.items() if tone in used],
                _LEFT,
                bottom + 44,
            )
        )

    def _label(self, canvas: Canvas, row: WordDelta, x: float, y: float, taken: list[_Room]) -> list[_Room]:
        """Draw a word beside its dot, and return the room that the two take: none if neither side is free."""
        label = fitted(spaced(row.word), 12, 170)
        reach = text_width(label, 12) + 6
        # Most dots lie along the diagonal, so a label points away from that if it can.
        for side in (-1, 1) if row.z > 0 else (1, -1):
            left, right = min(x - 4, x + side * reach), max(x + 4, x + side * reach)
            if (
                left >= _LEFT
                and right <= canvas.width
                and not any(
                    left < end and start < right and abs(y - level) < _LINE for start, end, level in taken
                )
            ):
                tip = (
                    f"{row.word}: {percent(row.weight_a, row.total_a)} → {percent(row.weight_b, row.total_b)}"
                )
                data, colour = {"posts": self.named[row.word]}, _colour(row, MUTED)
                canvas.dot(x, y, 3, Paint(_colour(row, UNKNOWN)), tip, data)
                canvas.text(
                    x + side * 5,
                    y + 4,
                    label,
                    color=colour,
                    ha="left" if side > 0 else "right",
                    style="normal" if row.significant else "italic",
                    has_halo=True,
                    tip=tip,
                    data=data,
                )
                return [(left, right, y)]
        return []

    def _axis_title(self, side: Slice, width: float) -> str:
        """With a burst's words or another slice's dates, where there is room."""
        room, title = width - 22, f"Share of {self.unit} in {side.label}"
        in_full = (
            f"{title} ({side.name})"
            if side.burst and side.burst.words
            else f"Share of {self.unit} in {side.dated}"
        )
        titles = in_full, title, f"Share of {self.unit}, {side.short}"
        fitting = (title for title in titles if text_width(title, 12, "bold") <= room)
        return next(fitting, fitted(titles[-1], 12, room, "bold"))


def _colour(row: WordDelta, unchanged: str) -> str:
    return (ROSE if row.z > 0 else FELL) if row.significant else unchanged
