from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from helpers.small_study import lines, march, page, small_tables, text_of, without

import wordtide
from wordtide.analysis.bursts import Bursts, burst_tables, find_bursts
from wordtide.analysis.bursts.sampling import find_sampled
from wordtide.analysis.leads.known_days import known_days

YEAR = [date(2022, 1, 1) + timedelta(number) for number in range(365)]
FIRSTS = [day for day in YEAR if day.day == 1]
RANDOM = np.random.default_rng(0)


def export(days, posts, source="forum"):
    rows = pl.DataFrame({"day": days, "posts": np.broadcast_to(posts, len(days))}).filter(pl.col("posts") > 0)
    return rows.with_columns(source=pl.lit(source), community=pl.lit(None, pl.String), collected="posts")


SAMPLES = {
    "a month is missing": ("monthly", export(FIRSTS[:7] + FIRSTS[8:], 20_000)),
    "cut in another zone": ("monthly", export([day - timedelta(1) for day in FIRSTS], 500)),
    "a search within a sample": ("monthly", export(FIRSTS, [1, 0, 60, 2, 1, 0, 3, 1, 1, 2, 0, 1])),
    "stray posts": ("monthly", pl.concat([export(FIRSTS, 500), export([YEAR[40], YEAR[200]], 1)])),
    "Mondays": ("weekly", export(YEAR[2::7], RANDOM.poisson(3, 52))),
    "random days": (
        "irregular",
        export(sorted(RANDOM.choice(YEAR, 30, False)), RANDOM.integers(20, 400, 30)),
    ),
    "a week in a month": ("irregular", export([day for day in YEAR if day.day <= 7], 50)),
    "two days": ("irregular", export([YEAR[0], YEAR[100]], 300)),
}


@pytest.mark.parametrize(("pattern", "counts"), SAMPLES.values(), ids=SAMPLES)
def test_the_days_between_samples_are_unknown(pattern, counts):
    days = counts["day"].sort()
    assert find_sampled(counts).rows() == [("forum", days[0], days[-1], len(days), pattern)]
    timeline, bursts = find_bursts(counts, Bursts())
    assert timeline["day"].to_list() == known_days(counts)["day"].to_list() == days.to_list()
    assert bursts.is_empty()


@pytest.mark.parametrize("rate", [0.02, 0.1, 0.5, 1.5])
def test_a_rare_word_is_no_sample(rate):
    random, weekdays = np.random.default_rng(0), [day for day in YEAR if day.weekday() < 5]
    sources = [
        export(days, random.poisson(rate, len(days)), str(n)) for n, days in enumerate([YEAR, weekdays] * 10)
    ]
    assert find_sampled(pl.concat(sources)).is_empty()


def test_a_rare_word_keeps_its_empty_days_and_its_bursts():
    posts = np.random.default_rng(0).poisson(0.05, 365)
    posts[[0, 100, 101, 102, 250, 364]] = 1, 80, 30, 8, 60, 1
    timeline, bursts = find_bursts(export(YEAR, posts), Bursts())
    assert timeline["posts"].to_list() == posts.tolist()
    assert bursts["peak_day"].to_list() == [YEAR[100], YEAR[250]]


@pytest.mark.parametrize(("weekdays", "patterns"), [((0, 1, 2, 3, 4), []), ((0, 2, 4), ["irregular"])])
def test_a_paper_that_appears_on_some_weekdays_has_its_burst(weekdays, patterns):
    days = [day for day in YEAR[:150] if day.weekday() in weekdays]
    counts = export(days, [200 if date(2022, 4, 4) <= day <= date(2022, 4, 15) else 40 for day in days])
    assert find_sampled(counts)["pattern"].to_list() == patterns
    assert find_bursts(counts, Bursts()).bursts["first_day", "last_day"].rows() == [
        (date(2022, 4, 4), date(2022, 4, 15))
    ]


def test_a_sampled_source_makes_no_burst_beside_a_daily_one():
    daily = export(YEAR[:120], [150 if 70 <= number < 75 else 30 for number in range(120)], "news")
    bursts = find_bursts(pl.concat([daily, export(FIRSTS, 5000)]), Bursts()).bursts
    assert bursts["first_day", "last_day"].rows() == [(YEAR[70], YEAR[74])]


def test_a_sampled_day_within_a_burst_is_neither_its_peak_nor_among_its_posts():
    daily = export(YEAR[:90], [{58: 150, 59: 150, 60: 200}.get(number, 30) for number in range(90)], "news")
    tables = burst_tables(pl.concat([daily, export(FIRSTS, 5000)]), Bursts())
    assert tables["burst_slices"]["posts", "peak_day"].rows() == [(500, YEAR[60])]
    assert tables["burst_peaks"]["day", "posts"].rows() == [(YEAR[60], 200)]
    assert tables["sampled_sources"]["source", "is_left_out"].rows() == [("forum", True)]
    assert tables["timeline"]["posts"][59] == 5150
    assert not burst_tables(export(FIRSTS, 5000), Bursts())["sampled_sources"]["is_left_out"].any()


def test_a_sampled_source_is_in_neither_a_profile_nor_its_reference():
    posts = [("news", day, "levee" if 58 <= number <= 60 else "calm") for number, day in enumerate(YEAR[:70])]
    posts = posts * 2 + posts[58:61] * 18 + [("forum", day, "meme") for day in FIRSTS[:4]] * 50
    rows = [(source, day, f"{word} own{number}") for number, (source, day, word) in enumerate(posts)]
    result = wordtide.Corpus(
        pl.DataFrame(rows, ["source", "time", "text"], orient="row"), source="source"
    ).profiles()
    assert result.burst_profiles["posts", "reference_posts"].rows() == [(60, 116)]
    assert result.burst_terms["word"].to_list() == ["levee"]


def test_a_sample_within_a_daily_source_is_a_change_in_collection():
    posts = [400 if day.day == 1 or day == YEAR[130] else 10 for day in YEAR[10:200]]
    bursts = find_bursts(export(YEAR[10:200], posts), Bursts()).bursts
    assert dict(bursts["first_day", "collection_change"].rows()) == {YEAR[130]: None} | dict.fromkeys(
        FIRSTS[1:7], "source forum spikes once a month"
    )


def test_the_report_tells_of_sampling():
    tables = without("burst_slices") | {
        "timeline": [(march(day), 50, None, None) for day in (1, 8, 15, 22)],
        "sampled_sources": [("forum", march(1), march(22), 4, "weekly", False)],
    }
    told = " ".join(lines(tables))
    assert "“forum” covers only 4 of 22 days, once a week. The days between count as unknown" in told
    assert "none was sought" in told
    assert "No burst was found" not in told


def test_the_report_lists_the_peaks_of_a_burst_that_has_several():
    first, second = (row[0] for row in small_tables()["burst_slices"])
    peaks = [(first, march(3), 80, None), (second, march(9), 100, 20.0), (second, march(10), 150, None)]
    text = text_of(page(small_tables() | {"burst_peaks": peaks}))
    burst = "B 9–10 Mar 2024"
    assert f"Trough | {burst} | 9 Mar 2024 | 100 | 20 | {burst} | 10 Mar 2024 (highest) | 150 | –" in text
