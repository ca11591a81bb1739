"""One slice's dendrogram, with its themes beside the leaves."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import cast

from wordtide.analysis.themes.report.drawn_tree import Node, draw_branches, record_tree
from wordtide.analysis.themes.report.reading import Theme
from wordtide.core.wording import counted, percent, rounded, spaced
from wordtide.display.canvas import Canvas, Paint, fitted, text_width
from wordtide.display.palette import INK, MUTED, RULE, theme_colour, tint

_ROW, _LEAST_ROW, _GAP, _TOP = 14.5, 12, 4, 30


@dataclass(frozen=True)
class Dendrogram:
    root: Node
    themes: Mapping[int, Theme]
    """By number."""
    views: Mapping[str, int | None]
    """By word."""

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas, is_wide = Canvas(width), width > 600
        foot = min(0.56 * width, width - 350) if is_wide else 0.5 * width
        pitch = max(_ROW * stretch, _LEAST_ROW)
        rows: dict[str, float] = {}
        y, drawn = float(_TOP), set[int]()
        for number, group in groupby(self.root.leaves, lambda leaf: leaf.theme or 0):
            words = [leaf.word for leaf in group]
            y += self._draw_band(canvas, self.themes[number], pitch * len(words), foot + 4, y)
            rows |= {word: y + pitch * (row + 0.5) + 2 for row, word in enumerate(words)}
            self._draw_theme(
                canvas, number, {word: rows[word] for word in words}, foot + 4, is_first=number not in drawn
            )
            drawn.add(number)
            y += pitch * len(words) + 4 + _GAP

        def across(height: float) -> float:
            return foot - (foot - 4) * self.root.reach(height)

        canvas.line([4, foot], [20, 20], RULE)
        canvas.text(4, 14, rounded(self.root.height), 11)
        canvas.text(
            foot / 2, 14, "distance, square-root scale" if is_wide else "distance, √ scale", 11, ha="center"
        )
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
        for cells in canvas.rows:
            theme = self.themes[cast(int, cells["theme"])] if cells["word"] else None
            cells |= {
                "theme_name": theme and theme.label,
                "theme_share": theme and theme.share,
                "theme_terms": theme and theme.terms,
            }
        return canvas.finish(y)

    def _draw_band(self, canvas: Canvas, theme: Theme, height: float, x: float, y: float) -> float:
        """Returns the room that its name takes, above its words."""
        head, fill = (
            _ROW + 2 if theme.given else 0,
            tint(theme_colour(theme.number), 0.04 if theme.is_weak else 0.1),
        )
        canvas.box(x, y, canvas.width - x, head + height + 4, fill)
        if theme.given:
            name = fitted(theme.given, 12, (canvas.width - x - 12) / 1.12)
            canvas.text(x + 6, y + 15, name, color=INK, weight="bold", data={"posts": theme.view})
        return head

    def _draw_theme(
        self, canvas: Canvas, number: int, rows: Mapping[str, float], x: float, *, is_first: bool
    ) -> None:
        """A merged theme can have several bands, of which the first has its share."""
        theme, is_wide = self.themes[number], canvas.width > 600
        share = f"{percent(theme.share)} of posts" + (
            f", {counted(theme.terms, 'term')}" if canvas.width > 900 else ""
        )
        told = share + (", weak" if theme.is_weak else "") if is_first else "continued"
        left = min(x + 190, canvas.width - 200) if is_wide else canvas.width - 22
        for word, row in rows.items():
            shown = fitted(spaced(word), 12, left - x - 12)
            canvas.text(x + 6, row + 4.25, shown, color=INK, data={"posts": self.views[word]})
        y = min(rows.values()) + 4.25
        label, data = f"Theme {number}" if is_wide else str(number), {"posts": theme.view}
        canvas.text(left, y, label, color=MUTED if theme.is_weak else INK, weight="bold", data=data)
        if is_wide:
            canvas.text(left + 76, y, told, 11, data=data)
