"""report.html: one file that needs no network."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import duckdb
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wordtide.analysis import ANALYSES, modules_named
from wordtide.core import wording
from wordtide.core.figure_settings import Figures
from wordtide.core.study import Study
from wordtide.display import palette
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.report import inputs, opening
from wordtide.report.findings import summarize
from wordtide.report.methods import write_methods
from wordtide.report.placing import Placing, on_a_page
from wordtide.report.posts.samples import page_samples
from wordtide.report.script import as_json, policy, script, section_script
from wordtide.report.shared_voices import LEAST_VOICES
from wordtide.report.terms import explain, explained, with_meanings


class _Placed(NamedTuple):
    """A section, with the path of its template and style sheet within the package, less their suffix."""

    section: PageSection
    stem: str


def render_report(study: Study, connection: duckdb.DuckDBPyConnection, *, sharing: bool = False) -> str:
    """With `sharing`, it holds no post."""
    return render(Reader(study, connection, sharing=sharing), on_a_page(study.settings[Figures]), ANALYSES)


def render_section(
    study: Study, connection: duckdb.DuckDBPyConnection, analysis: str, reworded: Callable[[str], str]
) -> str:
    """One analysis' findings and section as a page for a notebook, whose reader has no study.toml.

    `reworded` puts a stored sentence that names that file in other words.
    """
    reader = Reader(study, connection)
    [(section, stem), *_] = placed = _sections([analysis])
    found = section.gather(reader)
    return _fill(
        "notebook.html",
        reader,
        section_script(analysis),
        _script_data([(section, stem, found)]) | {"inNotebook": True},
        findings=summarize(reader, [analysis]),
        section=section,
        stem=stem,
        it=found,
        style=_style(placed),
        in_notebook=True,
        reworded=reworded,
        **on_a_page(study.settings[Figures]),
    )


def _sections(analyses: Sequence[str]) -> list[_Placed]:
    modules = modules_named("report.section", analyses)
    methods = PageSection("methods", "Methods, for your paper", partial(write_methods, analyses=analyses))
    return [
        *(_Placed(module.SECTION, f"analysis/{name}/report/section") for name, module in modules.items()),
        _Placed(methods, "report/templates/methods"),
        _Placed(PageSection("inputs", "What was read", inputs.gather), "report/templates/inputs"),
    ]


def render(reader: Reader, placing: Placing, analyses: Sequence[str]) -> str:
    """The whole page, with its figures placed in the given way."""
    sections = _sections(analyses)
    gathered = [(section, stem, section.gather(reader)) for section, stem in sections]
    shown = [(section, stem, found) for section, stem, found in gathered if found]
    return _fill(
        "page.html",
        reader,
        script(),
        _script_data(shown),
        opening=opening.gather(reader, analyses),
        sections=shown,
        absent=[(section, stem.rpartition("/")[0]) for section, stem, found in gathered if not found],
        style=_style(sections),
        in_notebook=False,
        reworded=str,
        least_voices=LEAST_VOICES,
        **placing,
    )


def render_bare(reader: Reader, placing: Placing, analyses: Sequence[str]) -> str:
    """Only these analyses' sections, for their figures: worded as in a notebook, and with no page around them."""
    gathered = {
        name: module.SECTION.gather(reader)
        for name, module in modules_named("report.section", analyses).items()
    }
    shared = {"reader": reader, "links": reader.links, "settings": reader.settings, "reworded": str}
    return "".join(
        _templates()
        .get_template(f"analysis/{name}/report/section.html")
        .render(it=found, in_notebook=True, **shared, **placing)
        for name, found in gathered.items()
        if found
    )


def _script_data(shown: Sequence[tuple[PageSection, str, object]]) -> dict[str, object]:
    return {section.anchor: found.data for section, _, found in shown if hasattr(found, "data")}


def _fill(template: str, reader: Reader, code: Markup, data: dict[str, object], **values: object) -> str:
    """A page with its script, which is `code`, and with the script's `data` and samples of posts."""
    colours = palette.FOR_SCRIPT | reader.looks.for_script(is_live=False)
    return (
        _templates()
        .get_template(f"report/templates/{template}")
        .render(
            reader=reader,
            links=reader.links,
            settings=reader.settings,
            script=code,
            policy=policy(code),
            # Called at the end of the page, when every view has been asked for.
            data=lambda: as_json(data | {"palette": colours, "posts": page_samples(reader, data)}),
            **values,
        )
    )


def _style(sections: list[_Placed]) -> Markup:
    package = Path(__file__).parents[1]
    # The others build on report.css.
    shared = sorted(package.glob("report/templates/*.css"), key=lambda path: (path.stem != "report", path))
    sheets = dict.fromkeys([*shared, *(package / f"{stem}.css" for _, stem in sections)])
    return Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sheets if sheet.is_file()))


def _printable(value: object) -> object:
    """Runs on all that a template prints, before it is escaped."""
    return wording.visible(value) if type(value) is str else value


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("wordtide", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        # Indentation stays, since it is all that parts two optional sentences on lines of their own.
        trim_blocks=True,
    )
    environment.globals |= {
        "explain": explain,
        "period": wording.period,
        "colour": palette.subtheme_colour,
        "theme_colour": palette.theme_colour,
    }
    environment.filters |= {
        "number": "{:,.0f}".format,
        "counted": wording.counted,
        "day": wording.day,
        "explained": explained,
        "percent": wording.percent,
        "probability": wording.probability,
        "rounded": wording.rounded,
        "shortened": wording.shortened,
        "spaced": wording.spaced,
        "with_meanings": with_meanings,
        "without_folders": wording.without_folders,
    }
    return environment
