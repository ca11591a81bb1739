"""A figure as a list of marks, placed in pixels from the top left. `svg` and `printing` draw them."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from math import isnan
from pathlib import Path
from typing import Literal, NamedTuple

import matplotlib
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline

from wordtide.core.wording import visible
from wordtide.display.looks import Look
from wordtide.display.palette import INK, MUTED

# For the page's script: each becomes a data- attribute, unless it is None.
Data = Mapping[str, object]
Cell = str | float | date | None
# The size of most labels, and the white around a figure in a file.
LABEL_SIZE, MARGIN = 12, 6
# How much wider than the normal one each weight can be.
_BOLD = {"normal": 1.0, "bold": 1.15}


class Text(NamedTuple):
    x: float
    y: float
    """The baseline."""
    text: str
    size: float
    color: str
    ha: str
    weight: str
    style: str
    rotation: float
    """In degrees against the clock, about its x and y."""
    has_halo: bool
    """A white edge, for a label that lies on other marks. On the page, the class `haloed` gives it."""


class Paint(NamedTuple):
    fill: str | None = None
    edge: str | None = None
    width: float = 1
    alpha: float = 1
    dashes: tuple[float, ...] = ()
    """The lengths of dashes and gaps in turn, in widths of the line."""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    paint: Paint


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    paint: Paint


class Shape(NamedTuple):
    outline: Outline
    paint: Paint


Mark = Text | Box | Dot | Shape


class Group(NamedTuple):
    """Marks that share a tooltip, and answer to a click as one."""

    marks: list[Mark]
    tip: str | None
    data: Data


class Key(NamedTuple):
    """An entry of a legend."""

    name: str
    paint: Paint
    sign: Literal["box", "line", "dot"] = "box"


class Canvas:
    def __init__(self, width: float) -> None:
        self.width, self.height = width, 0.0
        self.groups: list[Group] = []
        self.rows: list[dict[str, Cell]] = []
        """The numbers that it shows."""
        self.colours: dict[tuple[str, str], str] = {}
        """Those that study.toml can set, by variable and value."""
        self.top, self.scale = 0.0, 1.0
        """On paper: the y of its upper edge, which a title moves up, and the points in a pixel."""

    @property
    def marks(self) -> list[Mark]:
        return [mark for group in self.groups for mark in group.marks]

    @property
    def points(self) -> tuple[float, float]:
        """Its width and height on paper."""
        return self.scale * (self.width + 2 * MARGIN), self.scale * (self.height - self.top + 2 * MARGIN)

    def finish(self, height: float) -> "Canvas":
        """Fix the height, which is known only once all is drawn."""
        self.height = height
        return self

    def record(self, **cells: Cell) -> None:
        """Note what a mark stands for, as a row of the figure's CSV."""
        self.rows.append(cells)

    def colour_of(self, look: Look) -> str:
        """Its colour, which the explorer then offers to change."""
        if look.group:
            self.colours[look.group] = look.colour
        return look.colour

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 12,
        color: str = MUTED,
        *,
        ha: str = "left",
        weight: str = "normal",
        style: str = "normal",
        rotation: float = 0,
        has_halo: bool = False,
        tip: str | None = None,
        data: Data | None = None,
    ) -> None:
        self._add(Text(x, y, visible(text), size, color, ha, weight, style, rotation, has_halo), tip, data)

    def line(
        self,
        xs: Iterable[float],
        ys: Iterable[float],
        color: str,
        width: float = 1,
        dashes: tuple[float, ...] = (),
    ) -> None:
        """Draw a line, which breaks where a y is not a number."""
        points, codes, is_broken = [], [], True
        for x, y in zip(xs, ys, strict=True):
            if not isnan(y):
                points.append((x, y))
                codes.append(Outline.MOVETO if is_broken else Outline.LINETO)
            is_broken = isnan(y)
        if points:
            self.shape(Outline(points, codes), Paint(edge=color, width=width, dashes=dashes))

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: str,
        tip: str | None = None,
        data: Data | None = None,
    ) -> None:
        self._add(Box(x, min(y, y + height), width, abs(height), Paint(color)), tip, data)

    def dot(
        self,
        x: float,
        y: float,
        radius: float,
        paint: Paint,
        tip: str | None = None,
        data: Data | None = None,
    ) -> None:
        self._add(Dot(x, y, radius, paint), tip, data)

    def shape(self, outline: Outline, paint: Paint, data: Data | None = None) -> None:
        self._add(Shape(outline, paint), None, data)

    def legend(self, keys: Sequence[Key], x: float, y: float) -> float:
        """Draw names in rows from `y` down, and return the y below them."""
        left = x
        for whole, paint, sign in keys:
            room = {"box": 20, "line": 32, "dot": 14}[sign]
            name = fitted(whole, 12, self.width - left - room)
            if x > left and x + room + text_width(name, 12) > self.width:
                x, y = left, y + 19
            if sign == "line":
                self.shape(Outline([(x, y + 8), (x + room - 6, y + 8)]), paint)
            else:
                self._add(
                    Box(x, y + 2, 14, 11, paint) if sign == "box" else Dot(x + 5, y + 8, 4, paint), None, None
                )
            self.text(x + room, y + 12, name, color=INK)
            x += room + 14 + text_width(name, 12)
        return y + 19 if keys else y

    def paragraph(
        self, y: float, text: str, size: float, color: str = MUTED, weight: str = "normal"
    ) -> float:
        """Draw a text in lines of the canvas' width from `y` down, and return the y below them."""
        lines = [""]
        for word in text.split():
            # Chinese and Japanese have no spaces to break at.
            pieces = [word] if text_width(word, size, weight) <= self.width else list(word)
            for piece in (f" {pieces[0]}", *pieces[1:]):
                if text_width((lines[-1] + piece).lstrip(), size, weight) > self.width:
                    lines.append("")
                lines[-1] = (lines[-1] + piece).lstrip()
        for line in filter(None, lines):
            self.text(0, y + size, line, size, color, weight=weight)
            y += 1.35 * size
        return y

    def target(self, x: float, y: float, width: float, height: float, tip: str, data: Data) -> None:
        """An unseen box that answers the pointer."""
        self._add(Box(x, y, width, height, Paint()), tip, data)

    def _add(self, mark: Mark, tip: str | None, data: Data | None) -> None:
        data = {name: value for name, value in (data or {}).items() if value is not None}
        if self.groups and self.groups[-1][1:] == (tip, data):
            self.groups[-1].marks.append(mark)
        else:
            self.groups.append(Group([mark], tip, data))


# Draws a figure at a width, with its plots or rows at so many times their usual height, as far as they can be.
Draw = Callable[[int, float], Canvas]


def text_width(text: str, size: float, weight: str = "normal") -> float:
    """At least the width that a browser gives it: DejaVu Sans is wider than the fonts that the page asks for."""
    return size * _BOLD[weight] * sum(map(_advance, visible(text)))


def fitted(text: str, size: float, width: float, weight: str = "normal") -> str:
    """The text, cut short if it is wider than this."""
    if text_width(text, size, weight) <= width:
        return text
    text = text[:200]
    while text and text_width(text + "…", size, weight) > width:
        text = text[:-1]
    return text + "…"


@cache
def _font() -> FT2Font:
    font = FT2Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")))
    font.set_size(100, 72)
    return font


@cache
def _advance(character: str) -> float:
    """A character's width, as a share of the font's size."""
    category = unicodedata.category(character)
    if category in ("Mn", "Cf"):
        return 0
    if category == "So":
        return 1.4  # Emoji come from a colour font, which is wider than any other.
    if not _font().get_char_index(ord(character)):
        return 1.05
    return _font().load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
