"""The page's figures, drawn for files of their own."""

import re
from collections.abc import Sequence
from functools import partial

import duckdb

from wordtide.analysis import ANALYSES
from wordtide.core.study import Study
from wordtide.display.canvas import Canvas, Draw
from wordtide.display.reading import Reader
from wordtide.display.svg import WIDTHS
from wordtide.report.page import render
from wordtide.report.placing import Placing, omit

# A figure that is drawn for a paper is as wide as its text block, in points, and so needs no shrinking.
_PAPER_WIDTH = 470


def figures(
    study: Study, connection: duckdb.DuckDBPyConnection, analyses: Sequence[str] = ANALYSES
) -> dict[str, Canvas]:
    """The page's figures in order, each under a name that can be a file's."""
    found: dict[str, Canvas] = {}

    def note(width: int, draw: Draw, description: str) -> str:
        words = "-".join(re.findall(r"\w+", description.lower()))
        found[f"{len(found) + 1:03}-{words[:46].rstrip('-')}"] = draw(width)
        return ""

    placing: Placing = {
        "inline": partial(note, WIDTHS["wide"]),
        "on_page": omit,
        "for_paper": partial(note, _PAPER_WIDTH),
    }
    render(Reader(study, connection, sharing=True), placing, analyses)
    return found
