"""The page's figures, drawn for files of their own."""

import logging
from collections.abc import Sequence
from html.parser import HTMLParser

import duckdb
from markupsafe import Markup

from wordtide.analysis import ANALYSES
from wordtide.core.errors import did_you_mean, list_some
from wordtide.core.figure_settings import Figures
from wordtide.core.study import Study
from wordtide.display.canvas import Canvas
from wordtide.display.reading import Reader
from wordtide.display.sheet import TO_LOWER, Sheet
from wordtide.report.page import render_bare
from wordtide.report.placing import placing

log = logging.getLogger("wordtide")


def sheets(
    study: Study,
    connection: duckdb.DuckDBPyConnection,
    analyses: Sequence[str] = ANALYSES,
    *,
    sharing: bool = False,
) -> dict[str, Sheet]:
    """The page's figures in order and by name, each with the caption that it has there."""
    found: dict[str, Sheet] = {}

    def note(sheet: Sheet, is_redrawn: bool) -> str:
        found[sheet.name] = sheet
        return Markup('<span data-sheet="{}"></span>').format(sheet.name)

    captions = _Captions()
    captions.feed(
        render_bare(Reader(study, connection, sharing=sharing, has_links=False), placing(note), analyses)
    )
    return {name: sheet._replace(note=captions.of(name)) for name, sheet in found.items()}


def figures(
    study: Study,
    connection: duckdb.DuckDBPyConnection,
    analyses: Sequence[str] = ANALYSES,
    *,
    sharing: bool = False,
) -> dict[str, Canvas]:
    """Each as study.toml asks for it, under a name that can be a file's."""
    settings, found = study.settings[Figures], sheets(study, connection, analyses, sharing=sharing)
    # A part of the report lacks most figures, and a shared copy knows some by other names.
    for name in settings.named if analyses == ANALYSES and not sharing else ():
        if name not in found:
            log.warning("figures.named: the report has no figure %r.%s", name, did_you_mean(name, found))
    printed, too_tall = {}, []
    for number, (name, sheet) in enumerate(found.items(), 1):
        layout = sheet.as_set(settings)
        printed[f"{number:03}-{name}"] = canvas = sheet.printed(layout)
        if layout.is_exceeded_by(canvas):
            too_tall.append(name)
    if too_tall:
        log.warning("Taller than a page, or than their `height`: %s. %s", list_some(too_tall, 3), TO_LOWER)
    return printed


class _Captions(HTMLParser):
    """Reads the text of each figure's caption, without what only a screen has."""

    def __init__(self) -> None:
        super().__init__()
        self._texts: dict[str, list[str]] = {}
        self._sheet: str | None = None
        self._is_in_caption = False
        self._skipped: list[str] = []

    def of(self, name: str) -> str:
        return " ".join("".join(self._texts.get(name, [])).split())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        self._sheet = given.get("data-sheet", self._sheet)
        self._is_in_caption |= tag == "figcaption"
        is_for_screens = {"scripted", "explain", "unexplored"} & set((given.get("class") or "").split())
        if self._is_in_caption and (is_for_screens or tag in self._skipped):
            self._skipped.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._skipped[-1:] == [tag]:
            self._skipped.pop()
        if tag in ("figcaption", "figure"):
            self._sheet, self._is_in_caption, self._skipped = None, False, []

    def handle_data(self, data: str) -> None:
        if self._sheet and self._is_in_caption and not self._skipped:
            self._texts.setdefault(self._sheet, []).append(data)
