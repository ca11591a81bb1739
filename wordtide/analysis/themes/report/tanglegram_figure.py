"""Two dendrograms face to face, with a line from each term in one to the same term in the other."""

from dataclasses import dataclass

from wordtide.analysis.themes.report.drawn_tree import Node, draw_branches, record_tree
from wordtide.core.wording import spaced
from wordtide.display.canvas import Canvas, fitted
from wordtide.display.palette import INK, theme_colour, tint
from wordtide.display.records import Slice

_ROW, _TOP, _ROUNDS = 16, 40, 4


@dataclass(frozen=True)
class Tanglegram:
    """Both trees have the same leaves."""

    a: Node
    b: Node
    sides: tuple[Slice, Slice]

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        for _ in range(_ROUNDS):
            self.b.follow(self.a)
            self.a.follow(self.b)
        canvas, pitch = Canvas(width), max(_ROW * stretch, 12)
        tree, label, size = (
            (0.28 * width, 130, 12) if width > 700 else (max(0.35 * width - 70, 30), 70 + width / 16, 10)
        )
        left, right = (
            self._draw_side(canvas, root, side, tree, label, size, pitch, is_left=root is self.a)
            for root, side in zip((self.a, self.b), self.sides, strict=True)
        )
        for leaf in self.a.leaves:
            ends = [left[leaf.word], right[leaf.word]]
            canvas.line(
                [tree + label, width - tree - label], ends, tint(theme_colour(leaf.theme or 0), 0.7), 1.3
            )
        return canvas.finish(_TOP + pitch * len(left))

    @staticmethod
    def _draw_side(
        canvas: Canvas,
        root: Node,
        side: Slice,
        tree: float,
        label: float,
        size: float,
        pitch: float,
        *,
        is_left: bool,
    ) -> dict[str, float]:
        def mirrored(x: float) -> float:
            return x if is_left else canvas.width - x

        rows = {leaf.word: _TOP + pitch * (row + 0.5) for row, leaf in enumerate(root.leaves)}
        align = "left" if is_left else "right"
        room = canvas.width / 2 - 8
        canvas.text(mirrored(0), 14, fitted(side.name, size, room / 1.1), size, INK, ha=align, weight="bold")
        canvas.text(mirrored(0), 29, fitted(side.period, size - 1, room), size - 1, ha=align)
        record_tree(canvas, root, tree=side.title)
        draw_branches(canvas, root, rows, lambda height: mirrored(tree - (tree - 2) * root.reach(height)))
        for leaf in root.leaves:
            y = rows[leaf.word] + 4
            canvas.text(mirrored(tree + 10), y, str(leaf.theme), 9, ha="center")
            canvas.text(
                mirrored(tree + 19), y, fitted(spaced(leaf.word), size, label - 16), size, INK, ha=align
            )
        return rows
