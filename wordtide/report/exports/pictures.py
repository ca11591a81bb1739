"""Every figure of the report as SVG, PDF or PNG, with its numbers as CSV."""

from functools import partial
from pathlib import Path

from wordtide.core.errors import list_some
from wordtide.core.exported import Writer
from wordtide.display.canvas import Canvas
from wordtide.display.printing import save, unprintable
from wordtide.display.sheet import as_csv
from wordtide.report.exports.material import Material, log
from wordtide.report.exports.names import file_names

ABOUT = """figures/NAME.svg, .pdf, .png, .csv
    The report's figures, each with the numbers that it shows. Text stays text in SVG and PDF. [figures] in study.toml
    sets their width, titles and colours."""


def files(format: str, material: Material) -> dict[str, Writer]:
    return writers(material.figures, format, "figures/") | writers(material.figures, "csv", "figures/")


def writers(figures: dict[str, Canvas], format: str, prefix: str = "") -> dict[str, Writer]:
    """What writes each figure, by the name of its file."""
    stems = file_names(figures)
    canvases = {f"{prefix}{stems[name]}.{format}": canvas for name, canvas in figures.items()}
    if format == "csv":
        return {name: partial(_write_numbers, canvas) for name, canvas in canvases.items()}
    boxed = {
        name: missing
        for name, canvas in canvases.items()
        if format != "svg" and (missing := unprintable(canvas))
    }
    if boxed:
        log.warning(
            "No font here has %s, so boxes take their place in %s. Use the SVG files, or install a font such as Noto "
            "Sans CJK or the black-and-white Noto Emoji, and export again.",
            list_some(sorted(set().union(*boxed.values())), 5),
            list_some(list(boxed), 2),
        )
    return {name: partial(save, canvas, format=format) for name, canvas in canvases.items()}


def _write_numbers(canvas: Canvas, path: Path) -> None:
    path.write_bytes(as_csv(canvas).encode("utf-8-sig"))
