"""How a template places a figure: `inline` both shows and exports it, and each of the others does one of the two."""

from collections.abc import Callable

from wordtide.display.canvas import Draw
from wordtide.display.svg import inline

Placing = dict[str, Callable[[Draw, str], str]]


def omit(draw: Draw, description: str) -> str:
    return ""


ON_A_PAGE: Placing = {"inline": inline, "on_page": inline, "for_paper": omit}
