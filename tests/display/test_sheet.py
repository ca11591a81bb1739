"""A figure on paper: its size, its type, its title and its numbers."""

import csv
import io
from datetime import date, timedelta
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from wordtide.core.figure_settings import Figures
from wordtide.display.burst_bands import BurstBands
from wordtide.display.canvas import Canvas, Text, text_width
from wordtide.display.days import DayAxis
from wordtide.display.printing import millimetres, save
from wordtide.display.records import Burst
from wordtide.display.sheet import Layout, Sheet, as_csv


def draw(width, stretch):
    canvas = Canvas(width)
    canvas.text(width, 20, "label", ha="right")
    return canvas.finish(30 * stretch)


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


def rows(width, stretch):
    """About 280 mm of rows that cannot be squeezed."""
    return draw(width, max(40 * stretch, 40))


@pytest.mark.parametrize(
    ("drawing", "height", "is_reached", "points"),
    [(draw, 50, True, 8), (rows, 400, True, 8), (rows, None, True, 6.67), (rows, 100, False, 6)],
)
def test_a_height_is_reached_by_stretching_and_then_by_smaller_type(drawing, height, is_reached, points):
    layout = Layout("", False, 85, 8, height)
    canvas = Sheet("mine", drawing, "").printed(layout)
    assert (millimetres(canvas) == pytest.approx([85, height or 240], abs=0.1)) == is_reached
    assert layout.is_exceeded_by(canvas) != is_reached
    assert canvas.marks[0].size * canvas.scale == pytest.approx(points, abs=0.03)


def test_a_title_without_spaces_is_broken_and_loses_nothing():
    title = "新型冠状病毒肺炎疫情" * 6
    _, *lines, _ = texts(printed(width="column", named={"mine": {"title": title}}))
    assert "".join(lines) == title
    assert len(lines) > 1
    assert max(text_width(line, 14.5, "bold") for line in lines) <= 350


def named_bursts(width, bursts, last_day):
    canvas = Canvas(width)
    bands = BurstBands(DayAxis(canvas, (date(2024, 3, 1), last_day), 0), bursts)
    bands.draw(bands.head, bands.head + 100)
    bands.footnote(bands.head + 100)
    return canvas


DALLAS = Burst("a", 0, date(2024, 3, 2), date(2024, 3, 5), 9, None, 0, None, False, False, None)


@pytest.mark.parametrize(
    ("width", "expected"),
    [
        (1000, ["Dallas, nurse, Texas", "2–5 Mar 2024", "Burst", "7–9 Mar 2024, not over"]),
        (250, ["Dallas,", "nurse,", "Texas", "2–5 Mar", "Burst", "7–9 Mar, not over"]),
    ],
)
def test_a_burst_has_its_name_and_dates_above_it(width, expected):
    second = DALLAS._replace(first_day=date(2024, 3, 7), last_day=date(2024, 3, 9), is_open=True)
    bursts = [DALLAS._replace(words=("Dallas", "nurse", "Texas")), second]
    assert texts(named_bursts(width, bursts, date(2024, 3, 20))) == expected


@pytest.mark.parametrize("count", [20, 60])
def test_crowded_bursts_have_upright_names_in_order_and_the_smallest_give_way(count):
    days = [date(2024, 3, 1) + timedelta(600 // count * place + 5) for place in range(count)]
    bursts = [
        DALLAS._replace(first_day=day, last_day=day, posts=place % 3, words=(f"word{place}",))
        for place, day in enumerate(days)
    ]
    canvas = named_bursts(350, bursts, date(2025, 10, 30))
    names = [mark for mark in canvas.marks if isinstance(mark, Text) and mark.rotation]
    places = [int(name.text.removeprefix("word")) for name in names]
    assert places == sorted(places)
    assert set(places) >= set(range(count) if count == 20 else range(2, count, 3))
    assert all(right.x - left.x > left.size for left, right in pairwise(names))
    assert texts(canvas)[len(names) :] == (
        [f"No room for the names of {count - len(names)} smaller bursts."] if count == 60 else []
    )
