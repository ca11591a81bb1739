"""A figure as SVG elements of the page."""

from collections.abc import Iterator, Mapping
from html import escape
from xml.etree import ElementTree

import numpy as np
from markupsafe import Markup
from matplotlib.path import Path as Outline

from wordtide.core.wording import visible
from wordtide.display.canvas import Box, Canvas, Dot, Group, Mark, Paint, Text

# Each figure is drawn twice, since text in a shrunken figure cannot be read on a phone.
WIDTHS = {"wide": 1000, "narrow": 350}
_COMMANDS = {Outline.MOVETO: "M", Outline.LINETO: "L", Outline.CURVE3: "Q", Outline.CURVE4: "C"}
_ANCHORS = {"left": None, "center": "middle", "right": "end"}


def as_svg(canvas: Canvas, css_class: str, description: str) -> Markup:
    # A screen reader does not look into an image, so a figure with buttons is none.
    role = "group" if any("posts" in group.data for group in canvas.groups) else "img"
    attributes = {"class": css_class, "viewBox": f"0 0 {canvas.width:g} {canvas.height:.1f}", "role": role}
    body = "".join(map(_group, canvas.groups))
    return Markup(_element("svg", attributes | {"aria-label": description}, body))


def as_tree(canvas: Canvas, css_class: str, description: str) -> list[object]:
    """The same for `pictureOf` in figures.js, since the page's scripts may make no elements from markup."""
    return _tree(ElementTree.fromstring(as_svg(canvas, css_class, description)))


def _tree(element: ElementTree.Element) -> list[object]:
    return [element.tag, element.attrib, element.text or "", *map(_tree, element)]


def _group(group: Group) -> str:
    body = "".join(map(_mark, group.marks))
    if not (group.tip or group.data):
        return body
    title = _element("title", {}, escape(visible(group.tip))) if group.tip else ""
    return _element("g", {f"data-{name}": value for name, value in group.data.items()}, title + body)


def _mark(mark: Mark) -> str:
    if isinstance(mark, Text):
        attributes = {
            "x": mark.x,
            "y": mark.y,
            "font-size": mark.size,
            "fill": mark.color,
            "text-anchor": _ANCHORS[mark.ha],
            "font-weight": None if mark.weight == "normal" else mark.weight,
            "font-style": None if mark.style == "normal" else mark.style,
            "transform": f"rotate({-mark.rotation:g} {mark.x:g} {mark.y:g})" if mark.rotation else None,
        }
        return _element("text", attributes, escape(mark.text))
    if isinstance(mark, Box):
        return _painted("rect", mark.paint, x=mark.x, y=mark.y, width=mark.width, height=mark.height)
    if isinstance(mark, Dot):
        return _painted("circle", mark.paint, cx=mark.x, cy=mark.y, r=mark.radius)
    return _painted("path", mark.paint, d="".join(_steps(mark.outline)))


def _steps(outline: Outline) -> Iterator[str]:
    points = np.asarray(outline.vertices).tolist()
    polyline = [Outline.MOVETO, *[Outline.LINETO] * (len(points) - 1)]
    codes, last = np.asarray(polyline if outline.codes is None else outline.codes).tolist(), None
    for (x, y), code in zip(points, codes, strict=True):
        if code == Outline.CLOSEPOLY:
            yield "Z"
        else:
            yield f"{' ' if code == last != Outline.MOVETO else _COMMANDS[code]}{_number(x)} {_number(y)}"
        last = code


def _painted(tag: str, paint: Paint, **geometry: object) -> str:
    colours = {
        "fill": paint.fill or "none",
        "stroke": paint.edge,
        "stroke-width": paint.edge and paint.width,
        "stroke-dasharray": " ".join(f"{length * paint.width:g}" for length in paint.dashes) or None,
        "opacity": None if paint.alpha == 1 else paint.alpha,
    }
    return _element(tag, geometry | colours)


def _element(tag: str, attributes: Mapping[str, object], body: str = "") -> str:
    written = "".join(
        f' {name}="{_number(value) if isinstance(value, float) else escape(visible(str(value)))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{body}</{tag}>" if body or tag == "svg" else f"<{tag}{written}/>"


def _number(value: float) -> str:
    return f"{round(value, 2):g}"
