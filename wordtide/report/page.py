"""report.html: one file that needs no network."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import duckdb
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wordtide.core.study import Study
from wordtide.report import palette, wording
from wordtide.report.figures.canvas import Draw
from wordtide.report.figures.svg import inline
from wordtide.report.findings import summarize
from wordtide.report.parts import PARTS
from wordtide.report.posts.samples import page_samples
from wordtide.report.reading import Reader
from wordtide.report.script import as_json, policy, script
from wordtide.report.shared_voices import LEAST_VOICES


def render_report(study: Study, connection: duckdb.DuckDBPyConnection, *, sharing: bool = False) -> str:
    """With `sharing`, it holds no post."""
    return _render(Reader(study, connection, sharing=sharing), inline)


def figures(study: Study, connection: duckdb.DuckDBPyConnection) -> dict[str, Draw]:
    """The page's figures in order, each under a name that can be a file's."""
    found: dict[str, Draw] = {}

    def note(draw: Draw, description: str) -> str:
        words = "-".join(re.findall(r"\w+", description.lower()))
        found[f"{len(found) + 1:03}-{words[:46].rstrip('-')}"] = draw
        return ""

    _render(Reader(study, connection, sharing=True), note)
    return found


def _render(reader: Reader, place_figure: Callable[[Draw, str], str]) -> str:
    gathered = [(part, part.gather(reader)) for part in PARTS]
    parts = [(part, found) for part, found in gathered if found]
    return (
        _templates()
        .get_template("page.html")
        .render(
            reader=reader,
            links=reader.links,
            settings=reader.settings,
            inline=place_figure,
            findings=summarize(reader),
            parts=parts,
            absent=[part for part, found in gathered if not found],
            style=_style(),
            script=script(),
            policy=policy(),
            least_voices=LEAST_VOICES,
            # Called at the end of the page, when every view has been asked for.
            data=lambda: as_json(
                {part.name: found.data for part, found in parts if hasattr(found, "data")}
                | {"palette": palette.FOR_SCRIPT, "posts": page_samples(reader)}
            ),
        )
    )


def _style() -> Markup:
    sheets = [
        files("wordtide.report") / "templates" / f"{name}.css"
        for name in ["report", "controls", *(it.name for it in PARTS)]
    ]
    return Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sheets if sheet.is_file()))


def _printable(value: object) -> object:
    """Runs on all that a template prints, before it is escaped."""
    return wording.visible(value) if type(value) is str else value


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("wordtide.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        # Indentation stays, since it is all that parts two optional sentences on lines of their own.
        trim_blocks=True,
    )
    environment.globals |= {
        "period": wording.period,
        "colour": palette.subtheme_colour,
        "theme_colour": palette.theme_colour,
    }
    environment.filters |= {
        "number": "{:,.0f}".format,
        "counted": wording.counted,
        "day": wording.day,
        "percent": wording.percent,
        "probability": wording.probability,
        "rounded": wording.rounded,
        "shortened": wording.shortened,
        "without_folders": wording.without_folders,
    }
    return environment
