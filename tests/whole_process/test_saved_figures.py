"""The demo's figures: drawn for paper, and saved from the page and from the explorer."""

import io
import re
import shutil
from xml.etree import ElementTree

import polars as pl
import pytest
from helpers.browsing import browsing, needs_chromium
from PIL import Image
from polars.testing import assert_frame_equal

import wordtide
from wordtide.core.errors import UserError
from wordtide.core.figure_settings import Figures
from wordtide.display.canvas import MARGIN, Text, text_width
from wordtide.display.sheet import Layout, as_csv
from wordtide.explorer.answers.figures import FigureAsked, FileAsked, figure, figure_file, keep_figure
from wordtide.explorer.editing import Edit
from wordtide.explorer.snapshot import open_snapshot
from wordtide.report.figures import sheets
from wordtide.settings import load_study

pytestmark = pytest.mark.slow
RESCUE = {"name": "rescue-by-ground-and-week", "section": "shares"}


@pytest.fixture(scope="module")
def results(finished_demo):
    return wordtide.open(finished_demo.folder)


@pytest.fixture(scope="module")
def drawn(finished_demo, results):
    return sheets(load_study(finished_demo.folder), results.connect())


@pytest.fixture(scope="module")
def on_paper(drawn):
    return {
        (name, width): sheet.printed(Layout(sheet.title, True, width, 8))
        for name, sheet in drawn.items()
        for width in ("column", "page")
    }


@pytest.fixture(scope="module")
def snapshot(finished_demo):
    return open_snapshot(finished_demo.folder)


def numbers(text):
    return pl.read_csv(io.StringIO(text.removeprefix("\ufeff")), try_parse_dates=True)


def words_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_every_figure_has_its_numbers_whatever_its_size(drawn, on_paper):
    assert len({type(sheet.draw.__self__) for sheet in drawn.values()}) >= 14
    for name in drawn:
        table = as_csv(on_paper[name, "page"])
        assert table == as_csv(on_paper[name, "column"]), name
        assert any(kind.is_numeric() or kind.is_temporal() for kind in numbers(table).dtypes), name


def test_on_paper_all_text_is_legible_within_the_figure_and_in_real_names(on_paper):
    for which, canvas in on_paper.items():
        for mark in (mark for mark in canvas.marks if isinstance(mark, Text) and not mark.rotation):
            width = text_width(mark.text, mark.size)
            left = mark.x - width * {"left": 0, "center": 0.5, "right": 1}[mark.ha]
            assert -MARGIN <= left <= canvas.width + MARGIN - width, (which, mark.text)
            assert canvas.top < mark.y <= canvas.height + MARGIN, (which, mark.text)
            assert mark.size * canvas.scale >= 6, (which, mark.text)
            assert not re.search(r"[Bb]urst [A-Z]\b|burst-\d|[Cc]lick|\w_\w", mark.text), (which, mark.text)


def test_the_numbers_are_those_of_the_tables(on_paper, results):
    days = numbers(as_csv(on_paper["posts-a-day-with-the-bursts", "page"]))
    assert dict(days.group_by("day").agg(pl.sum("posts")).rows()) == dict(
        results.timeline["day", "posts"].rows()
    )
    stored = results.measure_shares.filter(measure="rescue", variable="ground").drop_nulls("period")
    assert_frame_equal(
        numbers(as_csv(on_paper[RESCUE["name"], "page"]))["group", "first_day", "posts", "matching", "share"],
        stored.select(
            "posts", "matching", "share", group=pl.col("value").fill_null("(no value)"), first_day="period"
        ),
        check_row_order=False,
        check_column_order=False,
    )


def test_the_explorer_draws_a_figure_with_ones_own_title_size_and_colour(snapshot):
    own = {"title": "<Rescues> & more", "width": 120, "height": 70, "colours": [("ground", "low", "#123456")]}
    shown = figure(snapshot, FigureAsked(**RESCUE, **own))
    assert shown["millimetres"] == [120, 70]
    assert "<Rescues> & more" in words_of(shown["svg"])
    assert ("ground", "low", "#123456") in shown["colours"]
    assert "stroke: #123456" in shown["svg"]
    assert figure_file(snapshot, FileAsked(**RESCUE, **own, format="pdf")).content.startswith(b"%PDF")
    with pytest.raises(UserError, match=r"no figure 'rescue-by-ground'.*'rescue-by-ground-and-week'"):
        figure(snapshot, FigureAsked(name="rescue-by-ground", section="shares"))


def test_what_is_kept_is_what_the_export_draws(finished_demo, snapshot, results, tmp_path):
    shutil.copytree(finished_demo.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("warehouse"))
    own = {"title": "Rescues", "width": 85, "font_size": 8, "colours": [("ground", "low", "#123456")]}
    keep_figure(snapshot, FigureAsked(**RESCUE, **own), edit := Edit(tmp_path / "copy"))
    edit.commit()
    assert edit.get(("figures", "named")) == {RESCUE["name"]: {"title": "Rescues", "width": "column"}}
    study = load_study(tmp_path / "copy")
    sheet = sheets(study, results.connect(), ["shares"])[RESCUE["name"]]
    layout = sheet.as_set(study.settings[Figures])
    assert layout == ("Rescues", True, "column", 8, None)
    assert sheet.printed(layout).colours["ground", "low"] == "#123456"


def test_a_trend_is_saved_with_the_numbers_and_the_colours_of_the_same_measure(snapshot, on_paper):
    query = snapshot.study.settings.measures["rescue"].query
    trend = {"selection": {"query": query}, "by": "ground", "every": "week"}
    measure = on_paper[RESCUE["name"], "page"]
    saved = numbers(figure_file(snapshot, FileAsked(trend=trend, format="csv")).content.decode())
    columns = ["group", "first_day", "posts", "matching", "share"]
    assert_frame_equal(saved[columns], numbers(as_csv(measure))[columns], check_row_order=False)
    shown = figure(snapshot, FigureAsked(trend=trend | {"show": "posts", "hidden": ["high"]}))
    assert shown["colours"] == [("ground", "low", measure.colours["ground", "low"])]
    assert shown["title"].startswith(f"Number of posts that match “{query}”")
    ticks = [int(word) for word in words_of(shown["svg"]) if word.isdigit() and word != "2024"]
    assert ticks[-2] < saved.filter(pl.col("group") != "high")["matching"].max() <= ticks[-1]


def test_a_day_without_posts_has_a_count_of_zero_and_no_share(snapshot):
    def days(show):
        trend = {
            "selection": {"query": "flood", "slice": "seed:bank"},
            "by": "ward",
            "every": "day",
            "show": show,
        }
        return numbers(figure_file(snapshot, FileAsked(trend=trend, format="csv")).content.decode())

    counts, shares = days("posts"), days("share")
    assert 0 < counts["share"].null_count() == (counts["posts"] == 0).sum() == len(counts) - len(shares)
    assert counts["matching"].sum() == shares["matching"].sum() > 0


def saved(page, kind):
    with page.expect_download() as download:
        page.locator(".figure-dialog").get_by_role("button", name=kind).click()
    return download.value.path().read_bytes()


@needs_chromium
def test_a_figure_is_saved_from_the_file_with_its_title_legend_and_numbers(
    finished_demo, drawn, on_paper, results
):
    with browsing(finished_demo.folder / "report.html") as page:
        names = page.locator(".figure-save").evaluate_all("all => all.map((one) => one.dataset.name)")
        assert names == list(drawn)
        page.locator(f"[data-name={RESCUE['name']}] button").click()
        page.locator(".figure-dialog").get_by_label("Title").fill("<b>Rescues</b>")
        assert ElementTree.fromstring(saved(page, "SVG")).get("width") == "169.8mm"
        page.locator(".figure-dialog select").select_option("Column")
        words = words_of(saved(page, "SVG"))
        assert {"<b>Rescues</b>", "low", "high"} <= set(words)
        assert " ".join(words).endswith(drawn[RESCUE["name"]].note)
        assert saved(page, "CSV").decode("utf-8-sig") == as_csv(on_paper[RESCUE["name"], "page"])
        picture = Image.open(io.BytesIO(saved(page, "PNG")))
        assert picture.width / picture.info["dpi"][0] * 25.4 == pytest.approx(85, abs=0.5)
        low = tuple(bytes.fromhex(on_paper[RESCUE["name"], "page"].colours["ground", "low"][1:]))
        assert low in {colour for _, colour in picture.convert("RGB").getcolors(10**6)}
        page.keyboard.press("Escape")

        page.locator("#timeline-figure .save-figure").click()
        assert {"microblog", "news"} <= set(words_of(saved(page, "SVG")))
        assert numbers(saved(page, "CSV").decode())["posts"].sum() == results.timeline["posts"].sum()
        page.keyboard.press("Escape")

        # The slider's tree has the same leaves and joins as the run's, and one theme less.
        page.locator("#themes input[type=range]").first.press("ArrowLeft")
        page.locator(".recut .save-figure").first.click()
        recut, as_run = (
            numbers(saved(page, "CSV").decode()),
            numbers(as_csv(on_paper["themes-of-all", "page"])),
        )
        assert_frame_equal(
            recut["node", "parent", "word", "distance"],
            as_run["node", "parent", "word", "distance"],
            abs_tol=0.01,
        )
        assert recut["theme"].max() == as_run["theme"].max() - 1
