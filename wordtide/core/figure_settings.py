"""[figures]: how the figures look, and at what size they are exported."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from wordtide.core.errors import did_you_mean
from wordtide.core.section import Section
from wordtide.core.settings import Settings

NAMED_WIDTHS = {"column": 85, "page": 170, "slide": 250}
"""In millimetres."""
PAGE_HEIGHT = 240
_POINTS_A_MM, _WIDEST = 72 / 25.4, 600
# The figures are laid out for a width of at least so many times their type's size, which is a phone's.
_LEAST_EMS = 26


def _width(given: Any) -> Any:
    if isinstance(given, str) and given in NAMED_WIDTHS:
        return given
    if isinstance(given, str) and (found := re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:mm)?", given)):
        given = float(found[1])
    if isinstance(given, int | float) and not isinstance(given, bool) and 40 <= given <= _WIDEST:
        return given
    names = ", ".join(f'"{name}"' for name in NAMED_WIDTHS)
    raise ValueError(f"{given!r} is not a width. Use {names}, or millimetres from 40 to {_WIDEST}.")


def _colour(given: str) -> str:
    """As #rrggbb."""
    colour = given.strip().lower()
    if re.fullmatch(r"#([0-9a-f]{3}){1,2}", colour):
        return colour if len(colour) == 7 else "#" + "".join(2 * digit for digit in colour[1:])
    from matplotlib.colors import CSS4_COLORS  # Matplotlib is slow to load.

    if colour not in CSS4_COLORS:
        hint = did_you_mean(colour, CSS4_COLORS)
        raise ValueError(f'{given!r} is not a colour. Use one such as "#0061a8" or "teal".{hint}')
    return str(CSS4_COLORS[colour]).lower()


def _by_value(given: Any) -> Any:
    if not isinstance(given, dict):
        raise ValueError('a colour goes to a value under its variable, as in party = { D = "#0061a8" }.')
    return given


Width = Annotated[float | str, BeforeValidator(_width)]
Colour = Annotated[str, AfterValidator(_colour)]
Height = Annotated[float, Field(ge=30, le=1000)]
FontSize = Annotated[float, Field(ge=5, le=24)]
Title = Annotated[str, Field(max_length=300)]


class OneFigure(Section):
    """One figure, under the name of its exported file without the number in front."""

    title: Title | None = None
    """Its title. `""` leaves it off."""
    width: Width | None = None
    """Its width, in place of that of all figures."""
    height: Height | None = None
    """Its height, likewise."""
    font_size: FontSize | None = None
    """The size of its labels, likewise."""
    note: bool | None = None
    """Whether its caption stands under it, in place of `notes`."""


class Figures(Section):
    """How the figures look. A change makes only the report anew."""

    width: Width = "page"
    """The width of an exported figure: `"column"` (85 mm), `"page"` (170 mm), `"slide"` (250 mm), or millimetres."""
    height: Height | None = None
    """Its height in millimetres, with title and caption. Left out, it follows from the content, up to a page's 240."""
    font_size: FontSize = 8
    """The size of its labels, in points. It is less in a figure that would be too narrow or too low for them."""
    titles: bool = True
    """Whether an exported figure has its title above it."""
    notes: bool = True
    """Whether it has its caption under it."""
    colours: dict[str, Annotated[dict[str, Colour], BeforeValidator(_by_value)]] = {}
    """The colours of groups, by variable and value: `party = { D = "#0061a8", R = "firebrick" }`."""
    named: dict[str, OneFigure] = {}


def in_points(length: float | str) -> float:
    return _POINTS_A_MM * (NAMED_WIDTHS[length] if isinstance(length, str) else length)


def fitting_font_size(width: float | str, wanted: float) -> float:
    return min(wanted, in_points(width) / _LEAST_EMS)


class FigureKeys(Settings):
    """Apart from the shared keys, whose code every step rests on."""

    figures: Figures = Figures()
