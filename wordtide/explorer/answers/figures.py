"""A figure of the page, or a trend, drawn for a paper with the title, size and colours that are asked for."""

import io
from typing import Literal, Self

from pydantic import Field, model_validator

from wordtide.analysis import ANALYSES, modules_named
from wordtide.analysis.shares.report.trend_figure import trend_figure
from wordtide.analysis.shares.settings import Every
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.figure_settings import NAMED_WIDTHS, Colour, Figures, FontSize, Height, Title, Width
from wordtide.core.study import SETTINGS_FILE, Study
from wordtide.display.canvas import LABEL_SIZE, Canvas
from wordtide.display.looks import Looks
from wordtide.display.printing import millimetres, save, unprintable
from wordtide.display.sheet import TO_LOWER, Layout, Sheet, as_csv, name_from
from wordtide.explorer.answers.trend import TrendAsked, trend
from wordtide.explorer.declaring import Asked, Download, answer, change
from wordtide.explorer.editing import Edit
from wordtide.explorer.pages import DRAWING
from wordtide.explorer.reading.asking import OfSelection
from wordtide.explorer.reading.base import described
from wordtide.explorer.reading.selecting import named
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.report.figures import sheets
from wordtide.settings import with_figures

_MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png", "csv": "text/csv"}
_Colours = tuple[tuple[str, str, str], ...]


class ShownTrend(OfSelection):
    by: str | None = None
    every: Every | None = None
    show: Literal["share", "posts"] = "share"
    hidden: list[str | None] = []
    """The values whose lines are switched off."""


class FigureAsked(Asked):
    """What is left out is as study.toml has it."""

    name: str | None = None
    section: str | None = None
    """The anchor of the section that has it, which spares gathering the others."""
    trend: ShownTrend | None = None
    title: Title | None = None
    note: bool | None = None
    width: Width | None = None
    height: Height | Literal["fit"] | None = None
    """`fit` lets it follow from the content."""
    font_size: FontSize | None = None
    colours: list[tuple[str, str, Colour]] = Field([], max_length=200)
    """Each after its variable and value."""

    @model_validator(mode="after")
    def _is_one_figure(self) -> Self:
        if (self.name is None) == (self.trend is None):
            raise ValueError("Ask for either a figure's name or a trend")
        return self


class FileAsked(FigureAsked):
    format: Literal["svg", "pdf", "png", "csv"]


@answer
def figure(snapshot: Snapshot, asked: FigureAsked) -> dict[str, object]:
    """A preview, with all that the dialog's fields show."""
    sheet, layout, canvas = _drawn(snapshot, asked)
    with DRAWING:
        missing = unprintable(canvas)
    warnings = (
        [f"No font here has {list_some(missing, 5)}, so PDF and PNG show boxes. Use SVG."] if missing else []
    )
    if layout.is_exceeded_by(canvas):
        warnings.append(f"It is taller than {'you asked' if layout.height else 'a page'}. {TO_LOWER}")
    return {
        "svg": _content(canvas, "svg").decode(),
        "title": layout.title,
        "has_note": bool(sheet.note),
        "note": layout.has_note,
        "named_widths": NAMED_WIDTHS,
        "millimetres": millimetres(canvas),
        "height": layout.height,
        "font_size": layout.font_size,
        "drawn_font_size": round(canvas.scale * LABEL_SIZE, 1),
        "colours": [(*group, colour) for group, colour in canvas.colours.items()],
        "warning": " ".join(warnings),
    }


@answer
def figure_file(snapshot: Snapshot, asked: FileAsked) -> Download:
    sheet, _, canvas = _drawn(snapshot, asked)
    return Download(
        f"{sheet.name}.{asked.format}", _content(canvas, asked.format), _MEDIA_TYPES[asked.format]
    )


@change
def keep_figure(snapshot: Snapshot, asked: FigureAsked, edit: Edit) -> str:
    """A trend is no figure of the report, so only its colours last."""
    for *group, colour in asked.colours:
        edit.set(("figures", "colours", *group), colour)
    if asked.name is None:
        return f"The colours are kept in {SETTINGS_FILE}, for every figure."
    usual = _sheet(snapshot, asked, ()).as_set(
        snapshot.study.settings[Figures].model_copy(update={"named": {}})
    )
    width = next((name for name, size in NAMED_WIDTHS.items() if size == asked.width), asked.width)
    fields: list[tuple[str, object, object]] = [
        ("title", asked.title, usual.title),
        ("width", width, usual.width),
        ("height", asked.height, "fit" if asked.height == "fit" else usual.height),
        ("font_size", asked.font_size, usual.font_size),
        ("note", asked.note, usual.has_note),
    ]
    for key, value, default in fields:
        if value is not None:
            written = int(value) if isinstance(value, float) and value.is_integer() else value
            edit.set(("figures", "named", asked.name, key), None if value == default else written)
    return f"The figure's settings are kept in {SETTINGS_FILE}, and `wordtide export` follows them."


def _drawn(snapshot: Snapshot, asked: FigureAsked) -> tuple[Sheet, Layout, Canvas]:
    colours = tuple(asked.colours)
    if asked.trend:
        sheet = _trend_sheet(snapshot, asked.trend.model_dump_json(), colours)
    else:
        sheet = _sheet(snapshot, asked, colours)
    given = {"title": asked.title, "has_note": asked.note, "width": asked.width, "font_size": asked.font_size}
    layout = sheet.as_set(snapshot.study.settings[Figures])
    layout = layout._replace(**{key: value for key, value in given.items() if value is not None})  # type: ignore[arg-type]
    if asked.height:
        layout = layout._replace(height=None if asked.height == "fit" else asked.height)
    with DRAWING:
        return sheet, layout, sheet.printed(layout)


def _content(canvas: Canvas, format: str) -> bytes:
    if format == "csv":
        return as_csv(canvas).encode("utf-8-sig")
    file = io.BytesIO()
    with DRAWING:
        save(canvas, file, format)
    return file.getvalue()


def _sheet(snapshot: Snapshot, asked: FigureAsked, colours: _Colours) -> Sheet:
    name, found = str(asked.name), _sheets(snapshot, asked.section, colours)
    if name not in found:
        raise UserError(f"The report has no figure {name!r}.{did_you_mean(name, found)}")
    return found[name]


@kept()
def _sheets(snapshot: Snapshot, section: str | None, colours: _Colours) -> dict[str, Sheet]:
    own = [
        name for name, module in modules_named("report.section").items() if module.SECTION.anchor == section
    ]
    with DRAWING, snapshot.cursor() as connection:
        return sheets(_recoloured(snapshot.study, colours), connection, own or ANALYSES)


@kept()
def _trend_sheet(snapshot: Snapshot, shown_as_json: str, colours: _Colours) -> Sheet:
    shown, settings = (
        ShownTrend.model_validate_json(shown_as_json),
        _recoloured(snapshot.study, colours).settings,
    )
    is_count = shown.show == "posts"
    found = trend(
        snapshot,
        TrendAsked(selection=shown.selection, by=shown.by, every=shown.every, intervals=not is_count),
    )
    with snapshot.cursor() as connection:
        looks = Looks(connection, settings[Figures].colours)
    selection = named(snapshot, shown.selection)
    subject = described(snapshot, selection)
    if query := selection.limits.query:
        matching = f"that match “{' '.join(query.split())}”"
        rest = subject.removeprefix("all posts")
        subject = f"{subject} {matching}" if rest == subject else f"the posts {matching}{rest}"
    drawn = trend_figure(found, subject, looks, settings.timezone, is_count=is_count, hidden=shown.hidden)
    return Sheet(name_from(drawn.name), drawn.draw, drawn.title, drawn.note)


def _recoloured(study: Study, colours: _Colours) -> Study:
    chosen = {variable: dict(values) for variable, values in study.settings[Figures].colours.items()}
    for variable, value, colour in colours:
        chosen.setdefault(variable, {})[value] = colour
    return with_figures(study, {"colours": chosen})
