"""`wordtide code`, and what the next runs make of the codes."""

import random
import shutil

import openpyxl
import pytest
from helpers.studies import command, every_table, holders, make, write_posts, write_settings

import wordtide
from wordtide.analysis.coding.report.methods_text import checks
from wordtide.analysis.coding.tables import TABLES
from wordtide.display.reading import Reader
from wordtide.report.sharing import shareable
from wordtide.settings import load_study

FILLER = ["bridge", "harbour", "garden", "ticket", "window", "market", "letter", "engine", "valley", "castle"]


def posts(first, count):
    """Of ten, one has the query's word and one says the same without it."""
    chance = random.Random(first)
    return [
        {
            "id": number,
            "time": f"2021-03-0{1 + number % 2}T12:00:00Z",
            "author": f"user{number % 41}",
            "community": "red" if number % 20 < 10 else "blue",
            "text": " ".join(
                [
                    *[["mask wear"], ["covering wear"], *[[]] * 8][number % 10],
                    *chance.sample(FILLER, 3),
                    f"zq{number}q",
                ]
            ),
        }
        for number in range(first, first + count)
    ]


def settle(folder, query="mask", source="posts"):
    write_settings(
        folder, sources={source: {"paths": ["**/*.csv", "."]}}, measures={"masks": {"query": query}}
    )


def fill_in(path):
    book = openpyxl.load_workbook(path)
    for row in book.active.iter_rows(min_row=2):
        row[1].value = row[2].value = "yes" if "wear" in row[4].value else "no"
    book.save(path)


def check_of(folder):
    make(folder, "measure_checks")
    return wordtide.open(folder).measure_checks.row(0, named=True)


@pytest.fixture(scope="module")
def coded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coded")
    write_posts(folder / "in" / "a.csv", posts(0, 1000))
    settle(folder)
    make(folder, "measure_checks")
    assert "coding/masks/sample-1.xlsx" in command("code", folder, "masks").output
    assert check_of(folder)["notice"] == "Sample 1 is not coded yet."
    fill_in(folder / "coding/masks/sample-1.xlsx")
    assert list(make(folder, "measure_checks")) == ["measure_checks"]
    return folder


@pytest.fixture
def moved(coded, tmp_path):
    return shutil.copytree(coded, tmp_path / "moved")


def test_the_codes_give_the_planted_recall_and_shares(coded):
    results, check = wordtide.open(coded), check_of(coded)
    assert (check["coded"], check["coders"], check["alpha"], check["precision"]) == (300, 2, 1, 1)
    # The misses share a word with the yeses, so the nearest stratum has them all.
    assert check["recall"] == pytest.approx(0.5)
    assert set(results.coded_posts.filter(code=1, is_yes=False)["stratum"]) == {"nearest"}
    whole = results.corrected_shares.filter(results.corrected_shares["period"].is_null())
    assert set(whole["value"]) == {None, "red", "blue"}
    for row in whole.to_dicts():
        assert (row["raw_share"], row["share"]) == pytest.approx((0.1, 0.2))
        assert row["low"] < row["coding_low"] < 0.2 < row["coding_high"] < row["high"]
    assert results.corrected_differences["difference"].to_list() == pytest.approx([0])
    with results.connect() as connection:
        assert "Recall was 50%" in " ".join(checks(Reader(load_study(coded), connection)))
    assert make(coded, "measure_checks") == {}


def test_the_order_of_the_rows_gives_nothing_away(coded):
    rows = wordtide.open(coded).coded_posts.sort("item").with_row_index()
    assert abs(rows.select("index", "is_yes").cast(float).corr()[0, 1]) < 0.2
    book = openpyxl.load_workbook(coded / "coding/masks/sample-1.xlsx")
    assert [sheet.sheet_state for sheet in book] == ["visible"] * 2
    assert [cell.value for cell in book.active[1]] == ["id", "coder 1", "coder 2", "coder 3", "text", "notes"]


def test_a_wrong_name_and_a_theme_that_a_refresh_may_rename_are_refused(coded):
    assert "Did you mean 'masks'?" in command("code", coded, "mask", code=2).output
    [theme, *_] = wordtide.open(coded).measures.filter(kind="theme").to_dicts()
    assert f'theme = "{theme["words"][0]}"' in command("code", coded, theme["measure"], code=2).output


@pytest.mark.slow
def test_the_codes_outlive_new_posts_and_an_edit_and_a_further_sample_adds_to_them(coded, moved):
    write_posts(moved / "in" / "b.csv", posts(1000, 500))
    settle(moved, "mask OR covering")
    check = check_of(moved)
    assert (check["coded"], check["new_posts"], check["changed_posts"], check["recall"]) == (300, 500, 100, 1)
    assert check["is_outgrown"]
    assert "has outgrown the codes" in check["notice"]
    shares = "SELECT share, coding_low, coding_high FROM corrected_shares ORDER BY ALL"
    assert wordtide.open(moved).sql(shares).rows() == wordtide.open(coded).sql(shares).rows()
    first = (moved / "coding/masks/sample-1.xlsx").read_bytes()
    command("code", moved, "masks", "--size", 100)
    assert (moved / "coding/masks/sample-1.xlsx").read_bytes() == first
    fill_in(moved / "coding/masks/sample-2.xlsx")
    check = check_of(moved)
    assert (check["coded"], check["covered_posts"]) == (400, 1500)
    # The further sample's rows, and the earlier posts that it drew again.
    assert 100 <= check["accuracy_codes"] < 150
    assert check["notice"] == (
        f"Precision and recall rest on the {check['accuracy_codes']} coded posts drawn since the measure last changed."
    )


@pytest.mark.slow
def test_a_fresh_run_under_another_sources_name_gives_the_same(coded, moved):
    shutil.rmtree(moved / "warehouse")
    settle(moved, source="renamed")
    make(moved, "measure_checks")
    names = {table.name for table in TABLES} - {"coded_posts"}
    others = set(wordtide.open(moved).tables) - names
    assert every_table(moved, others) == every_table(coded, others)


@pytest.mark.slow
def test_forget_names_the_row_and_no_table_has_its_text_or_a_coders_name(moved, monkeypatch):
    monkeypatch.setattr("wordtide.cli.forget.run_and_tell", lambda folder, fetch: None)
    sheet = moved / "coding/masks/sample-1.xlsx"
    book = openpyxl.load_workbook(sheet)
    book.active["B1"] = "Annabel"
    book.save(sheet)
    item, text = book.active["A9"].value, book.active["E9"].value
    told = command("forget", moved, "--containing", text.split()[-1]).output
    assert f"Delete the rows {item} in {sheet}" in told
    assert check_of(moved)["coded"] == 299
    assert {table.name for table in shareable(TABLES)} == {table.name for table in TABLES} - {"coded_posts"}
    assert holders(moved / "warehouse", "annabel") == holders(moved / "warehouse", text.split()[-1]) == []
