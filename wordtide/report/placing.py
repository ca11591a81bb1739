"""What `inline` in a template does with a figure: it shows it on the page, or notes it for a file of its own."""

import json
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Callable

from markupsafe import Markup

from wordtide.core.figure_settings import Figures
from wordtide.core.wording import visible
from wordtide.display.canvas import Canvas, Draw, Group
from wordtide.display.sheet import Sheet, name_from, packed_csv
from wordtide.display.svg import WIDTHS, as_svg, as_tree

Placing = dict[str, Callable[..., str]]
# With its margins, 170 mm where labels have 8 points.
_PAGE_WIDTH = 710


def placing(place: Callable[[Sheet, bool], str]) -> Placing:
    """For one rendering of the page, in which no two figures get the same name."""
    uses: Counter[str] = Counter()

    def inline(draw: Draw, title: str, name: str = "", *, is_redrawn: bool = False) -> str:
        """`name` has the words for its files, if not the title's. A script draws one that `is_redrawn` anew."""
        stem = name_from(name or title)
        uses[stem] += 1
        return place(
            Sheet(stem if uses[stem] == 1 else f"{stem}--{uses[stem]}", draw, str(title)), is_redrawn
        )

    return {"inline": inline}


def on_a_page(settings: Figures) -> Placing:
    """Each figure at both widths, of which the style sheet shows one, and then what figures.js needs to save it."""

    def show(sheet: Sheet, is_redrawn: bool) -> str:
        canvases = {name: sheet.draw(width, 1) for name, width in WIDTHS.items()}
        pictures = Markup("\n").join(as_svg(canvas, name, sheet.title) for name, canvas in canvases.items())
        layout = sheet.as_set(settings)
        return pictures + Markup(
            '<span class="figure-save" data-name="{}" data-title="{}"{} data-csv="{}" data-page="{}"></span>'
        ).format(
            sheet.name,
            visible(layout.title),
            Markup(" data-note") if layout.has_note else "",
            "" if is_redrawn else packed_csv(canvases["wide"]),
            "" if is_redrawn else _packed_picture(sheet.draw(_PAGE_WIDTH, 1)),
        )

    return placing(show)


def _packed_picture(canvas: Canvas) -> str:
    """One that is only saved and never shown, in a quarter of the room."""
    canvas.groups = [Group(canvas.marks, None, {})]
    return b64encode(zlib.compress(json.dumps(as_tree(canvas, "page", "")).encode())).decode()
