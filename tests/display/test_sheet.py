"""A figure on paper: its size, its type, its title and its numbers."""

import csv
import io
from datetime import date
from xml.etree import ElementTree

import pytest

from wordtide.core.figure_settings import Figures
from wordtide.display.canvas import Canvas, Text
from wordtide.display.days import DayAxis, burst_key
from wordtide.display.printing import save
from wordtide.display.records import Burst
from wordtide.display.sheet import Sheet, as_csv


def draw(width):
    canvas = Canvas(width)
    canvas.text(width, 20, "label", ha="right")
    return canvas.finish(30)


def printed(**settings):
    sheet = Sheet("mine", draw, "The title", "The caption")
    return sheet.printed(sheet.as_set(Figures.model_validate(settings)))


def texts(canvas):
    return [mark.text for mark in canvas.marks if isinstance(mark, Text)]


@pytest.mark.parametrize(
    ("settings", "millimetres", "points"),
    [
        ({}, 170, 8),
        ({"width": "column"}, 85, 8),
        ({"width": 120, "font_size": 10}, 120, 10),
        ({"width": "slide", "named": {"mine": {"width": 100, "font_size": 7}}}, 100, 7),
        ({"width": 55, "font_size": 12}, 55, 6),
    ],
)
def test_the_file_has_the_width_and_the_type_that_were_asked_for(settings, millimetres, points):
    save(printed(**settings), file := io.BytesIO(), "svg")
    root = ElementTree.fromstring(file.getvalue())
    assert float(root.get("width").removesuffix("pt")) / 72 * 25.4 == pytest.approx(millimetres)
    label, title, _ = root.findall(".//{*}text")
    size = float(label.get("style").partition("px")[0].split()[-1])
    assert size == pytest.approx(points, abs=0.05)
    assert 0 < float(title.get("transform").split()[-1].rstrip(")") or title.get("y")) < float(label.get("y"))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["The title", "The caption"]),
        ({"titles": False, "notes": False}, []),
        ({"named": {"mine": {"title": ""}}}, ["The caption"]),
        (
            {"titles": False, "named": {"mine": {"title": "Mine", "note": False}, "other": {"title": "No"}}},
            ["Mine"],
        ),
    ],
)
def test_a_title_and_a_caption_can_be_changed_or_left_off(settings, expected):
    assert texts(printed(**settings)) == ["label", *expected]


def test_the_numbers_are_safe_in_a_spreadsheet():
    canvas = Canvas(100)
    canvas.record(word='=SUM(1,"2")', day=date(2024, 3, 1), value=-0.123456789, holds=True)
    canvas.record(word="two\nlines", value=12345678.5, other=float("nan"))
    assert list(csv.reader(io.StringIO(as_csv(canvas)))) == [
        ["word", "day", "value", "holds", "other"],
        ['\'=SUM(1,"2")', "2024-03-01", "-0.123457", "true", ""],
        ["two\\nlines", "", "12345678.5", "", ""],
    ]


@pytest.mark.parametrize(
    ("width", "expected"),
    [
        (1000, ["Dallas, nurse, Texas", "2–5 Mar 2024", "Burst", "7–9 Mar 2024, not over"]),
        (350, ["A", "B", "A", "Dallas, nurse, Texas (2–5 Mar 2024)", "B", "Burst (7–9 Mar 2024, not over)"]),
    ],
)
def test_a_burst_has_its_name_and_dates_above_it_or_else_in_a_key(width, expected):
    first = Burst("a", 0, date(2024, 3, 2), date(2024, 3, 5), 9, None, 0, None, False, False, None)
    second = first._replace(place=1, first_day=date(2024, 3, 7), last_day=date(2024, 3, 9), is_open=True)
    canvas, bursts = Canvas(width), [first._replace(words=("Dallas", "nurse", "Texas")), second]
    lettered = DayAxis(canvas, (date(2024, 3, 1), date(2024, 3, 20)), 0).bursts(bursts, 40, 100)
    burst_key(canvas, lettered, 100)
    assert texts(canvas) == expected
