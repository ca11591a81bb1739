import re
import runpy
from datetime import date

import polars as pl
import pytest
import zstandard
from helpers.studies import CORPORA, REPO, command, make, needs_corpora, rows

import wordtide

pytestmark = [pytest.mark.slow, needs_corpora]
HEALTH = CORPORA / "health-news-tweets.csv.gz"


def test_the_ebola_bursts_and_how_they_differ(tmp_path):
    command("init", tmp_path, HEALTH, "--seed", "ebola")
    told = command("run", tmp_path).stdout
    assert re.search(r"bursts in the posts with “ebola”: .*30 Sep – \d+ Oct 2014", told)
    assert all(word in told for word in ("outbreak", "Liberia", "Dallas"))
    results = wordtide.open(tmp_path)
    assert rows(results, "SELECT rows_read, kept FROM import_ledger") == [(63_326, 63_326)]
    october = results.burst_slices.filter(pl.lit(date(2014, 10, 15)).is_between("first_day", "last_day"))
    assert october["collection_change"].to_list() == [None]
    risen = rows(results, "SELECT word_a, word_b FROM ztest_deltas WHERE significant AND z > 0")
    assert ("dallas", "ebola") in risen
    domain = set(results.domain_words["word"])
    assert domain >= {"outbreak", "liberia", "virus", "africa"}
    assert domain.isdisjoint(["cancer", "obamacare", "diet"])
    assert "dallas" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_result_of_a_search_tells_its_story(tmp_path):
    with zstandard.open(CORPORA / "nyt-headlines" / "2018.csv.zst") as file:
        headlines = pl.read_csv(file.read(), infer_schema=False)
    found = headlines.filter(pl.any_horizontal(pl.col("headline", "abstract").str.contains("Kavanaugh")))
    found.write_csv(tmp_path / "export.csv")
    command("init", tmp_path / "study", tmp_path / "export.csv", "--seed", "kavanaugh")
    make(tmp_path / "study", "domain_words")
    results = wordtide.open(tmp_path / "study")
    # The day after the nomination, the first hearing, and Christine Blasey Ford's testimony.
    days = [date(2018, 7, 10), date(2018, 9, 4), date(2018, 9, 27)]
    periods = results.burst_slices["first_day", "last_day"].rows()
    assert all(first <= day <= last for day, (first, last) in zip(days, periods, strict=True))
    words = set(results.domain_words["word"])
    assert words >= {"brett", "supreme_court", "judge", "blasey", "confirmation", "senate", "assault"}
    assert words.isdisjoint(["briefing", "evening", "need", "know", "day", "quotation", "tuesday"])


def test_random_halves_of_the_authors_show_no_change():
    """The scorecard does this on whole corpora."""
    halves = runpy.run_path(str(REPO / "benchmarks" / "random_halves.py"))
    found = halves["significant"](
        halves["read"](halves["CONGRESS"]).sample(10_000, seed=0), "author", splits=2
    )
    assert found["tested"].min() > 500
    assert found["significant"].mean() <= 1
