"""A figure that stands alone: drawn for a size on paper, with its title and its caption, and its numbers as CSV."""

import re
from functools import cache, partial
from math import isnan
from typing import NamedTuple

from wordtide.core.figure_settings import PAGE_HEIGHT, Figures, OneFigure, fitting_font_size, in_points
from wordtide.core.spreadsheets import defused
from wordtide.core.wording import visible
from wordtide.display.canvas import LABEL_SIZE, MARGIN, Canvas, Cell, Draw, Text
from wordtide.display.palette import INK

_TITLE_SIZE, _NOTE_SIZE, _LONGEST_NAME = 14.5, 11, 46
# Journals take no smaller type, and a lower plot shows nothing.
_SMALLEST_POINTS, _LEAST_STRETCH, _MOST_STRETCH = 6, 0.4, 8
TO_LOWER = "A greater width, smaller type or no caption makes a figure lower."


class Layout(NamedTuple):
    title: str
    has_note: bool
    width: float | str
    font_size: float
    height: float | None = None

    def is_exceeded_by(self, canvas: Canvas) -> bool:
        """Whether it is taller than was asked for, or else than a page."""
        return canvas.points[1] > in_points((self.height or PAGE_HEIGHT) + 0.5)


class Sheet(NamedTuple):
    name: str
    """Its key under [figures.named], and the stem of its files."""
    draw: Draw
    title: str
    note: str = ""

    def as_set(self, settings: Figures) -> Layout:
        own = settings.named.get(self.name, OneFigure())
        title = (self.title if settings.titles else "") if own.title is None else own.title
        has_note = settings.notes if own.note is None else own.note
        width, font_size = own.width or settings.width, own.font_size or settings.font_size
        return Layout(title, has_note, width, font_size, own.height or settings.height)

    def printed(self, layout: Layout) -> Canvas:
        """Drawn anew for its size. Where lower plots and rows do not make it low enough, the type shrinks too."""
        wanted = fitting_font_size(layout.width, layout.font_size)
        canvas = self._laid_out(layout, wanted, 1)
        if layout.height is None and not layout.is_exceeded_by(canvas):
            return canvas
        smallest = min((mark.size for mark in canvas.marks if isinstance(mark, Text)), default=LABEL_SIZE)
        least = min(_SMALLEST_POINTS * LABEL_SIZE / smallest, wanted)
        for font_size in dict.fromkeys(wanted + (least - wanted) * step / 3 for step in range(4)):
            canvas = self._stretched(layout, font_size)
            if not layout.is_exceeded_by(canvas):
                break
        return canvas

    def _stretched(self, layout: Layout, font_size: float) -> Canvas:
        """As near to its height as stretching brings it."""
        from scipy.optimize import brentq  # It is slow to load, and the page does without it.

        laid_out = cache(partial(self._laid_out, layout, font_size))

        def excess(stretch: float) -> float:
            return laid_out(stretch).points[1] - in_points(layout.height or PAGE_HEIGHT)

        if excess(_LEAST_STRETCH) >= 0:
            return laid_out(_LEAST_STRETCH)
        if excess(_MOST_STRETCH) <= 0:
            return laid_out(_MOST_STRETCH)
        return laid_out(brentq(excess, _LEAST_STRETCH, _MOST_STRETCH, xtol=1e-4))

    def _laid_out(self, layout: Layout, font_size: float, stretch: float) -> Canvas:
        across = in_points(layout.width) * LABEL_SIZE / font_size
        canvas = self.draw(int(across - 2 * MARGIN), stretch)
        canvas.scale = in_points(layout.width) / (canvas.width + 2 * MARGIN)
        if layout.title:
            canvas.top = -Canvas(canvas.width).paragraph(0, layout.title, _TITLE_SIZE, INK, "bold") - 8
            canvas.paragraph(canvas.top, layout.title, _TITLE_SIZE, INK, "bold")
        if layout.has_note and self.note:
            canvas.finish(canvas.paragraph(canvas.height + 8, self.note, _NOTE_SIZE, INK))
        return canvas


def name_from(words: str) -> str:
    """`masks-by-party-and-week`."""
    return "-".join(re.findall(r"\w+", words.lower()))[:_LONGEST_NAME].rstrip("-") or "figure"


def as_csv(canvas: Canvas) -> str:
    """The numbers that it shows. A column is empty in the rows that it does not apply to."""
    return "".join(",".join(row) + "\n" for row in zip(*_columns(canvas), strict=True))


def packed_csv(canvas: Canvas) -> str:
    """The same for the page, in a third of the room: a column a line, with tabs between its cells.

    `=` repeats the cell above, and `@7` that of row 7. No cell starts so, since a spreadsheet would run it.
    """
    lines = []
    for column in _columns(canvas):
        firsts: dict[str, int] = {}
        cells = []
        for row, cell in enumerate(column):
            first = firsts.setdefault(cell, row)
            repeats = [] if first == row else ["=" if column[row - 1] == cell else f"@{first}"]
            cells.append(min([cell, *repeats], key=len))
        lines.append("\t".join(cells))
    return "\n".join(lines)


def _columns(canvas: Canvas) -> list[list[str]]:
    names = dict.fromkeys(name for row in canvas.rows for name in row)
    return [[name, *(_written(row.get(name)) for row in canvas.rows)] for name in names]


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        text = defused(visible(cell))
        return '"' + text.replace('"', '""') + '"' if re.search('[",]', text) else text
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        # Six digits are finer than any figure, and a count or a large value keeps all of its own.
        return "" if isnan(cell) else f"{cell:.6g}" if abs(cell) < 1e5 else f"{cell:.15g}"
    return "" if cell is None else str(cell)
