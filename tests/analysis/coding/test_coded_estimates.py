"""The estimates and their intervals, against published values, closed forms and planted truths."""

from functools import cache

import numpy as np
import polars as pl
import pytest
from helpers.planted_codes import fully_coded, planted_posts, share_from, with_a_draw
from scipy.stats import binom, binomtest, hypergeom

from wordtide.analysis.coding.agreement import krippendorff_alpha
from wordtide.analysis.coding.corrections import corrected_differences, corrected_rows
from wordtide.analysis.coding.design import AS_DRAWN, cells_by
from wordtide.analysis.coding.intervals import (
    Cell,
    Estimate,
    among_posts_like_these,
    corrected_share,
    precision,
    recall,
)

CELLS = [Cell(True, 1000, 50, 40), Cell(False, 2000, 50, 10), Cell(False, 97_000, 200, 1)]


def test_alpha_is_that_of_krippendorffs_binary_example():
    meg, owen = [0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]
    units = [(a + b, 2 - a - b) for a, b in zip(meg, owen, strict=True)]
    assert krippendorff_alpha(units) == pytest.approx(0.095, abs=0.0005)


def test_alpha_with_gaps_equals_a_count_of_every_pair_of_codes():
    units = [[1, 1, 0], [0, 0], [1], [1, 1, 1, 1], [0, 1], [0, 0, 0]]
    paired = [unit for unit in units if len(unit) > 1]
    every = [code for unit in paired for code in unit]
    within = sum((a != b) / (len(unit) - 1) for unit in paired for a in unit for b in unit)
    overall = sum(a != b for a in every for b in every) / (len(every) - 1)
    assert krippendorff_alpha((sum(unit), unit.count(0)) for unit in units) == pytest.approx(
        1 - within / overall
    )
    assert krippendorff_alpha([(0, 2), (0, 3), (1, 0)]) is None


def test_the_estimates_weigh_each_code_by_its_stratum():
    assert corrected_share(CELLS).value == pytest.approx((800 + 400 + 485) / 100_000)
    assert precision(CELLS).value == pytest.approx(0.8)
    assert recall(CELLS).value == pytest.approx(800 / (800 + 400 + 485))


@pytest.mark.parametrize("yeses", [0, 1, 7, 100])
def test_one_stratum_has_the_binomial_mid_p_interval(yeses):
    _, low, high = corrected_share([Cell(False, 10**9, 200, yeses)])
    assert binom.cdf(yeses, 200, high) - binom.pmf(yeses, 200, high) / 2 == pytest.approx(0.025, abs=0.001)
    if yeses:
        assert binom.sf(yeses, 200, low) + binom.pmf(yeses, 200, low) / 2 == pytest.approx(0.025, abs=0.001)


def test_a_sample_without_a_miss_still_allows_for_misses():
    cells = [Cell(True, 500, 50, 50), Cell(False, 99_500, 250, 0)]
    assert corrected_share(cells).high == pytest.approx(0.005 + 3 / 250, rel=0.02)
    assert recall(cells) == pytest.approx((1, 500 / (500 + 99_500 * 3 / 250), 1), rel=0.02)


@pytest.mark.parametrize(
    ("posts", "misses"), [(50_000, 150), (50_000, 600), (50_000, 1500), (300, 1), (500, 4)]
)
def test_misses_that_hide_among_the_far_noes_are_covered(posts, misses):
    share = cache(
        lambda found, missed: corrected_share([Cell(True, 200, 45, found), Cell(False, posts, 225, missed)])
    )
    truth = (160 + misses) / (200 + posts)
    chances = np.outer(hypergeom.pmf(range(46), 200, 160, 45), hypergeom.pmf(range(25), posts, misses, 225))
    likely = zip(*np.nonzero(chances > 1e-4), strict=True)
    assert (
        sum(chances[counts] for counts in likely if share(*counts).low <= truth <= share(*counts).high) > 0.93
    )


def test_skipped_posts_and_a_stratum_without_codes_can_be_anything():
    blank = corrected_share([Cell(False, 10_000, 90, 9, skipped=10)])
    assert blank.value == pytest.approx(0.1)
    assert blank.low == pytest.approx(corrected_share([Cell(False, 10_000, 100, 9)]).low)
    assert blank.high == pytest.approx(corrected_share([Cell(False, 10_000, 100, 19)]).high)
    assert corrected_share([Cell(False, 80, 80, 8), Cell(False, 20, 0, 0)]) == pytest.approx(
        (0.1, 0.08, 0.28)
    )
    assert precision([Cell(True, 20, 0, 0), Cell(False, 80, 40, 4)]) is None
    assert recall([Cell(True, 20, 10, 0), Cell(False, 80, 40, 0)]) is None


def test_a_tie_is_half_a_yes_and_can_be_either_answer():
    posts = planted_posts(3000, share=0.1, recall=0.5, seed=1)
    coded = fully_coded(with_a_draw({}, posts, np.random.default_rng(1)), posts)

    def share(code):
        """With this code for every tenth post."""
        is_open = pl.col("is_drawn") & (pl.col("key") % 10 == 0)
        changed = coded.with_columns(code=pl.when(is_open).then(code).otherwise("code"))
        return corrected_share(cells_by(changed, [], AS_DRAWN)[()])

    no, tie, yes = share(0.0), share(0.5), share(1.0)
    assert tie.value == pytest.approx((no.value + yes.value) / 2)
    assert tie.low < no.value < yes.value < tie.high


def test_a_census_leaves_only_the_chance_in_who_posted():
    share = corrected_share([Cell(True, 30, 30, 25), Cell(False, 170, 170, 15)])
    assert share == pytest.approx((0.2, 0.2, 0.2))
    assert among_posts_like_these(share, 50)[1:] == pytest.approx(
        binomtest(10, 50).proportion_ci(method="wilson")
    )
    assert among_posts_like_these(Estimate(0, 0, 0), 50).high > 0.07


def test_a_draw_favours_the_yeses_and_the_near_misses():
    posts = planted_posts(20_000, share=0.01, recall=0.5, seed=1)
    [frame] = with_a_draw({}, posts, np.random.default_rng(1)).values()
    strata = frame.join(posts, on="key").group_by("stratum")
    strata = strata.agg(pl.mean("is_drawn", "is_yes"), pl.min("score"), rows=pl.sum("is_drawn")).sort(
        "stratum"
    )
    assert strata["rows"].sum() == 300
    assert strata["is_yes"].to_list() == [1, 0, 0, 0]
    assert strata["is_drawn"].is_sorted(descending=True)
    assert strata["score"][1:].is_sorted(descending=True)


def test_further_draws_take_other_posts_and_end_in_the_truth():
    posts, frames, listed = planted_posts(700, share=0.2, recall=0.5, seed=2), {}, set()
    for total in (300, 600, 700):
        frames = with_a_draw(frames, posts, np.random.default_rng(total))
        listed |= set(frames[len(frames)].filter("is_drawn")["key"])
        assert len(listed) == total
    assert share_from(frames, posts) == pytest.approx([posts["truth"].mean()] * 3)


def test_a_further_draw_goes_first_to_the_new_posts_and_each_post_weighs_one():
    random, old = np.random.default_rng(1), planted_posts(3000, share=0.1, recall=0.5, seed=3)
    posts = pl.concat([old, planted_posts(1000, share=0.3, recall=0.2, seed=4, first=3000)])
    first = with_a_draw({}, old, random)
    assert len(fully_coded(first, posts)) == 3000
    both = with_a_draw(first, posts, random)
    assert 150 <= len(both[2].filter("is_new", "is_drawn")) <= 160
    assert fully_coded(both, posts)["part"].sum() == pytest.approx(4000, abs=0.01)


def test_an_edit_of_the_measure_cannot_move_the_corrected_share():
    posts = planted_posts(3000, share=0.1, recall=0.5, seed=5)
    frames = with_a_draw({}, posts, np.random.default_rng(1))
    assert share_from(frames, posts.with_columns(is_yes="truth")) == share_from(frames, posts)


def test_a_difference_that_only_the_measures_errors_made_is_corrected_away():
    sides = {"a": (0.9, 0, 5000), "b": (0.2, 5000, 5000), "few": (0.5, 10_000, 100)}
    posts = pl.concat(
        planted_posts(count, share=0.3, recall=found, seed=first, first=first).with_columns(
            value=pl.lit(value)
        )
        for value, (found, first, count) in sides.items()
    ).with_columns(period=pl.lit(None, pl.Date))
    shares = posts.group_by("value", "period").agg(posts=pl.len(), effective_posts=pl.len())
    shared = fully_coded(with_a_draw({}, posts, np.random.default_rng(1), 1000), posts)
    shares = shares.with_columns(measure=pl.lit("m"), variable=pl.lit("side"))
    rows = list(corrected_rows(shared, posts.select("key", "value", "period"), shares))
    a, b = sorted(rows, key=lambda row: row["value"])
    assert a["raw_share"] - b["raw_share"] > 0.2
    assert all(row["low"] < row["coding_low"] < 0.3 < row["coding_high"] < row["high"] for row in rows)

    def interval(reach):
        test = {
            "variable": "side",
            "value_a": "a",
            "value_b": "b",
            "difference": 0,
            "low": -reach,
            "high": reach,
        }
        [row] = corrected_differences(rows, pl.DataFrame([test]))
        return row["low"], row["high"]

    assert -0.1 < interval(0.01)[0] < 0 < interval(0.01)[1] < 0.1
    # As where a few states stand behind each side.
    assert interval(0.3)[1] > 0.3
