"""One slice's dendrogram, with its themes beside the leaves."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import cast

from wordtide.analysis.themes.report.drawn_tree import Node, draw_branches, record_tree
from wordtide.analysis.themes.report.reading import Theme
from wordtide.core.wording import counted, percent, rounded
from wordtide.display.canvas import Canvas, Paint, fitted, text_width
from wordtide.display.palette import INK, MUTED, RULE, theme_colour, tint

_ROW, _GAP, _TOP = 16, 8, 34


@dataclass(frozen=True)
class Dendrogram:
    root: Node
    themes: Mapping[int, Theme]
    """By number."""
    views: Mapping[str, int | None]
    """By word."""

    def draw(self, width: int) -> Canvas:
        canvas, is_wide = Canvas(width), width > 600
        foot = width * (0.56 if is_wide else 0.5)
        rows: dict[str, float] = {}
        y = float(_TOP)
        for number, group in groupby(self.root.leaves, lambda leaf: leaf.theme or 0):
            words = [leaf.word for leaf in group]
            rows |= {word: y + _ROW * (row + 0.5) + 2 for row, word in enumerate(words)}
            self._draw_theme(canvas, number, words, foot + 4, y, is_wide=is_wide)
            y += _ROW * len(words) + 4 + _GAP

        def across(height: float) -> float:
            return foot - (foot - 4) * self.root.reach(height)

        canvas.line([4, foot], [20, 20], RULE)
        canvas.text(4, 14, rounded(self.root.height), 11)
        canvas.text(foot / 2, 14, "distance, square-root scale" if is_wide else "distance", 11, ha="center")
        canvas.text(foot, 14, "0", 11, ha="right")
        draw_branches(canvas, self.root, rows, across)
        for node in self.root.walk():
            for child in node.children:
                if child.support is None:
                    continue
                x, row, support = across(child.height), child.place(rows), percent(child.support)
                tip = f"{counted(child.terms, 'term')}, support {support}"
                canvas.dot(x, row, 2.5, Paint(theme_colour(child.theme) if child.theme else MUTED), tip)
                if x - across(node.height) > text_width(support, 9) + 2:
                    canvas.text(x - 4, row - 3, support, 9, ha="right")
        record_tree(canvas, self.root)
        for row in canvas.rows:
            theme = self.themes[cast(int, row["theme"])] if row["word"] else None
            row |= {"theme_share": theme and theme.share, "theme_terms": theme and theme.terms}
        return canvas.finish(y)

    def _draw_theme(
        self, canvas: Canvas, number: int, words: list[str], x: float, y: float, *, is_wide: bool
    ) -> None:
        theme, colour, height = self.themes[number], theme_colour(number), _ROW * len(words) + 4
        canvas.box(x, y, canvas.width - x, height, tint(colour, 0.1))
        room = 170 if is_wide else canvas.width - x - 32
        for row, word in enumerate(words):
            canvas.text(
                x + 6,
                y + _ROW * row + 14,
                fitted(word, 12, room),
                color=INK,
                data={"posts": self.views[word]},
            )
        label, data = f"Theme {number}" if is_wide else str(number), {"posts": theme.view}
        canvas.text(
            x + 190 if is_wide else canvas.width - 22, y + 14, label, color=INK, weight="bold", data=data
        )
        if is_wide:
            canvas.text(
                x + 262,
                y + 14,
                f"{percent(theme.share)} of posts, {counted(theme.terms, 'term')}",
                11,
                data=data,
            )
