"""A figure as a file of its own, drawn by matplotlib."""

import gc
import logging
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib.style
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch, Rectangle
from matplotlib.patheffects import Stroke
from matplotlib.text import Text as Label
from matplotlib.transforms import Affine2D

from wordtide.display.canvas import MARGIN, Box, Canvas, Dot, Mark, Text

_POINTS_AN_INCH = 72
_FONT = "DejaVu Sans"
# Fonts of placeholders, of coloured emoji and of mathematics.
_NOT_FOR_TEXT = ("Last Resort", ".LastResort", "Noto Color", "Apple Color", "STIX", "cm")
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def save(canvas: Canvas, path: Path | BinaryIO, format: str) -> None:
    """Write it as `svg`, `pdf` or `png`. What is `unprintable` becomes a box in the last two."""
    # Whatever shows an SVG picks its fonts.
    families = ["sans-serif"] if format == "svg" else _fonts_for(canvas)[0]
    with figure_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+")
        matplotlib.rcParams["font.family"] = families
        figure_of(canvas).savefig(path, format=format, dpi=300, metadata=_UNDATED.get(format))
    # A figure is a cycle of references, and holds all its pixels until it is collected.
    gc.collect(1)


def unprintable(canvas: Canvas) -> list[str]:
    """The characters that no installed font has."""
    return _fonts_for(canvas)[1]


def _fonts_for(canvas: Canvas) -> tuple[list[str], list[str]]:
    """The installed families that it takes to print a figure's text, and the characters that none has."""
    text = "".join(mark.text for mark in canvas.marks if isinstance(mark, Text))
    # Joiners and variation selectors have no shape.
    missing = {
        ord(sign) for sign in text if unicodedata.category(sign) != "Cf" and sign not in "\ufe0e\ufe0f"
    }
    missing -= _characters(font_manager.findfont(_FONT))
    families = [_FONT]
    while missing and _installed():
        family, has = max(_installed().items(), key=lambda font: len(font[1] & missing))
        if missing.isdisjoint(has):
            break
        families.append(family)
        missing -= has
    return families, [chr(code) for code in sorted(missing)]


@cache
def _installed() -> dict[str, set[int]]:
    """Each family's characters. Matplotlib's own list would lack a font that was installed after its first use."""
    # It would tell of every fallback font that has no bold.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    for path in font_manager.findSystemFonts():
        # It cannot draw from a colour font, for one.
        with suppress(RuntimeError, OSError):
            font_manager.fontManager.addfont(path)
    upright = (
        font for font in font_manager.fontManager.ttflist if (font.style, font.weight) == ("normal", 400)
    )
    paths = {
        font.name: font.fname
        for font in upright
        if not font.name.startswith(_NOT_FOR_TEXT) and Path(font.fname).exists()
    }
    return {name: _characters(path) for name, path in sorted(paths.items())}


def _characters(font: str) -> set[int]:
    return set(font_manager.get_font(font).get_charmap())


@contextmanager
def figure_style() -> Iterator[None]:
    """Draw and save within this: it sets the user's matplotlibrc aside, and keeps text as text."""
    settings = {
        "svg.fonttype": "none",
        "svg.hashsalt": "wordtide",
        # Hinting would widen a line beyond what was measured.
        "text.hinting": "no_hinting",
        "pdf.fonttype": 42,
        "font.sans-serif": [_FONT],
    }
    with matplotlib.style.context(["default", settings]):
        yield


def millimetres(canvas: Canvas) -> list[float]:
    """Its width and height on paper."""
    return [round(25.4 * inches, 1) for inches in _inches(canvas)]


def _inches(canvas: Canvas) -> tuple[float, float]:
    across, down = canvas.points
    return across / _POINTS_AN_INCH, down / _POINTS_AN_INCH


def figure_of(canvas: Canvas) -> Figure:
    figure, inches = Figure(_inches(canvas), dpi=_POINTS_AN_INCH), canvas.scale / _POINTS_AN_INCH
    to_inches = Affine2D().scale(1, -1).translate(MARGIN, canvas.height + MARGIN).scale(inches)
    for artist in _artists(canvas):
        artist.set(transform=to_inches + figure.dpi_scale_trans, zorder=1, clip_on=False)
        figure.add_artist(artist)
    return figure


def _artists(canvas: Canvas) -> Iterator[Artist]:
    for mark in canvas.marks:
        if isinstance(mark, Text) and mark.has_halo:
            # An effect turns text into outlines, so the halo is a twin under the text.
            halo = _artist(mark, canvas.scale)
            halo.set_path_effects([Stroke(linewidth=3 * canvas.scale, foreground="white", alpha=0.75)])
            yield halo
        yield _artist(mark, canvas.scale)


def _artist(mark: Mark, scale: float) -> Artist:
    if isinstance(mark, Text):
        font = mark._replace(size=mark.size * scale)._asdict()
        del font["has_halo"]
        place = font.pop("x"), font.pop("y"), font.pop("text")
        return Label(*place, parse_math=False, rotation_mode="anchor", **font)
    paint: dict[str, Any] = {
        "facecolor": mark.paint.fill or "none",
        "edgecolor": mark.paint.edge or "none",
        "linewidth": mark.paint.width * scale,
        "linestyle": (0, mark.paint.dashes) if mark.paint.dashes else "solid",
        "alpha": mark.paint.alpha,
        "joinstyle": "round",
    }
    if isinstance(mark, Box):
        return Rectangle((mark.x, mark.y), mark.width, mark.height, **paint)
    if isinstance(mark, Dot):
        return Circle((mark.x, mark.y), mark.radius, **paint)
    return PathPatch(mark.outline, **paint)
