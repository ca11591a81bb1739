import random

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from helpers import planted
from helpers.naive import counted_in_a_loop
from helpers.permuted_authors import clustered_p, permuted_p
from helpers.studies import command, results_of, rows
from scipy import stats
from scipy.stats import binomtest
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint, proportions_ztest

from wordtide.analysis.change import z_test
from wordtide.analysis.change.fisher import exact_z
from wordtide.analysis.change.report.findings import tell
from wordtide.analysis.change.settings import Change
from wordtide.display.reading import Reader
from wordtide.settings import load_study

HALVES = {
    "slices": {"a": {"communities": ["a"]}, "b": {"communities": ["b"]}},
    "comparisons": {"halves": {"a": "a", "b": "b"}},
}


def as_posts(**sides):
    return [{"time": "2021-03-01", "community": side, "text": text} for side in sides for text in sides[side]]


@pytest.mark.parametrize("preset", ["careful", "paper"])
def test_z_and_q_equal_statsmodels(tmp_path, preset):
    rng = random.Random(1)
    a = [planted.text(rng, planted.SUBTHEMES[0], core=planted.CORE) for _ in range(300)] + ["red fox"] * 40
    b = [planted.text(rng, rng.choice(planted.SUBTHEMES), core=planted.CORE) for _ in range(400)]
    results = results_of(
        tmp_path, as_posts(a=a, b=b), "ztest_deltas", preset=preset, pairs={"min_count": 8}, **HALVES
    )

    unit = int(preset == "careful")
    counts = [counted_in_a_loop([[text.split()] for text in side], 3, False) for side in (b, a)]
    totals = [len(set(b)), len(set(a))] if unit else [sum(n for n, _ in side.values()) for side in counts]
    weights = {pair: [side.get(pair, (0, 0))[unit] for side in counts] for pair in counts[0] | counts[1]}
    tested = sorted(pair for pair, weight in weights.items() if sum(weight) >= 8)
    z, p = np.array([proportions_ztest(weights[pair], totals) for pair in tested]).T
    q = multipletests(p, method="fdr_bh")[1]

    deltas = results.ztest_deltas
    assert deltas.select("word_a", "word_b").rows() == tested
    assert (("fox", "red") in tested) == (preset == "paper")
    for column, expected in {"z": z, "p": p, "q": q}.items():
        np.testing.assert_allclose(deltas[column], expected, rtol=1e-9, atol=1e-14)
    assert deltas["significant"].to_list() == list((q if unit else p) < 0.05)
    assert 0 < deltas["significant"].sum() < len(deltas)


def test_neither_fields_nor_length_read_as_change_and_the_command_gives_each_share(tmp_path):
    """A search's result: articles say its word in headline and abstract, and have three times a tweet's words."""
    rng = random.Random(4)
    vocabulary = [f"{first}{last}" for first in planted.UNRELATED[0][:8] for last in "bcdfg"]

    def words(number):
        return ", ".join(rng.choices(vocabulary, k=number))

    posts = []
    for number in range(1600):
        is_article, has_word = number % 2, rng.random() < 0.55
        own = "origins, " * has_word
        title = own + words(3) if is_article else ""
        text = (
            own
            + words(9 if is_article else 4)
            + ", leak, lab" * (rng.random() < (0.02 if is_article else 0.2))
        )
        posts.append(
            {"id": number, "time": "2021-03-01", "community": "ba"[is_article], "title": title, "text": text}
        )
    fields = {"posts": {"paths": ["*.csv"], "columns": {"text": ["title", "text"]}}}
    results = results_of(tmp_path, posts, "ztest_deltas", "word_deltas", sources=fields, **HALVES)

    assert rows(results, "SELECT word FROM word_deltas WHERE significant ORDER BY ALL") == [
        ("lab",),
        ("leak",),
    ]
    pairs = results.ztest_deltas.filter("significant")
    assert ("lab", "leak") in pairs["word_a", "word_b"].rows()
    assert pairs.filter(
        ~pl.col("word_a").is_in(["lab", "leak"]) & ~pl.col("word_b").is_in(["lab", "leak"])
    ).is_empty()
    articles = [post for post in posts if post["title"]]
    holders = sum("origins" in post["text"] for post in articles)
    assert rows(results, "SELECT weight_a, total_a FROM word_deltas WHERE word = 'origins'") == [
        (holders, 800)
    ]
    listed = ["posts", tmp_path, "--slice", "a", "--distinct", "--count"]
    assert [command(*listed, *more).stdout for more in (["--word", "origins"], [])] == [
        f"{holders}\n",
        "800\n",
    ]
    assert "add --distinct" in command("posts", tmp_path, "--slice", "a", "--word", "origins").stderr


def test_distinct_posts_are_those_of_a_loop(tmp_path):
    story = " ".join(planted.UNRELATED[0][:20])
    fields = [
        ("red fox", "hen den"),
        ("", "red fox hen den"),
        ("red fox", "owl fox"),
        ("yak", story),
        ("elk fox", story),
        ("the", "of"),
        *((title, "daily harbour digest") for title in ("ant", "bee", "cow")),
    ]
    posts = [
        {
            "id": f"{side}{place}",
            "time": f"2021-03-0{place + 1}",
            "community": side,
            "title": title,
            "text": text,
        }
        for side in "ab"
        for place, (title, text) in enumerate(fields)
    ]
    sources = {"posts": {"paths": ["*.csv"], "columns": {"text": ["title", "text"]}}}
    settings = {"text": {"find_phrases": False}, "templates": {"once": False}, "pairs": {"min_count": 1}}
    results = results_of(tmp_path, posts, "ztest_deltas", sources=sources, **settings, **HALVES)
    assert rows(
        results,
        "SELECT array_to_string(words, ' '), copies FROM distinct_posts WHERE slice = 'a' ORDER BY post_id",
    ) == [
        ("red fox | hen den", 2),
        ("red fox | owl fox", 1),
        (f"yak | {story}", 1),
        ("elk fox", 1),
        ("ant | daily harbour digest", 1),
        ("bee", 1),
        ("cow", 1),
    ]
    with_fox = "SELECT if(word_a = 'fox', word_b, word_a), weight_a FROM ztest_deltas WHERE 'fox' IN (word_a, word_b)"
    assert dict(rows(results, with_fox)) == {"red": 2, "owl": 1, "elk": 1}
    for pair, count in {"red": 2, "hen": 0}.items():
        listed = command("posts", tmp_path, "--slice", "a", "--pair", "fox", pair, "--distinct", "--count")
        assert listed.stdout == f"{count}\n"


def one_pair(weights_a, totals_a, weights_b, totals_b, **settings):
    """Each list has an entry for each author."""
    authors = pl.DataFrame(
        {"weight_a": weights_a, "total_a": totals_a, "weight_b": weights_b, "total_b": totals_b}
    )
    authors = authors.with_row_index("cluster").with_columns(
        is_author=True, word_a=pl.lit("x"), word_b=pl.lit("y")
    )
    used = authors.filter(pl.col("weight_a") + pl.col("weight_b") > 0).select("^w.*$", "cluster")
    found = z_test(used, authors.select("cluster", "is_author", "total_a", "total_b"), Change(**settings))
    return found.deltas.row(0, named=True), found.test


def test_the_clustered_z_equals_a_regressions_with_clustered_errors():
    rng = np.random.default_rng(2)
    authors, texts = 60, 50
    held = rng.binomial(
        texts, np.clip(rng.beta(1, 6, (authors, 1)) * rng.lognormal(0, 0.8, (authors, 2)), 0, 1)
    )
    row, test = one_pair(held[:, 0], [texts] * authors, held[:, 1], [texts] * authors)

    cells = [(a, side, n < held[a, side]) for a in range(authors) for side in (0, 1) for n in range(texts)]
    author, side, holds = np.array(cells).T
    fit = sm.OLS(holds, sm.add_constant(side)).fit(cov_type="cluster", cov_kwds={"groups": author})
    assert row["z"] == pytest.approx(fit.tvalues[1], rel=1e-3)
    assert abs(row["z"]) < abs(proportions_ztest(held.sum(axis=0), [authors * texts] * 2)[0])
    assert "clustered by author" in test
    assert (row["authors_a"], row["authors_b"]) == tuple((held > 0).sum(axis=0))


def test_clustering_never_makes_z_larger_than_the_plain_one():
    row, _ = one_pair([10] * 20, [100] * 20, [12] * 20, [100] * 20)
    assert row["z"] == pytest.approx(proportions_ztest([240, 200], [2000, 2000])[0])


def test_one_author_who_repeats_a_pair_is_no_change():
    sides = ([2] * 30, [100] * 30, [2] * 29 + [90], [100] * 30)
    assert not one_pair(*sides)[0]["significant"]
    assert one_pair(*sides, cluster=False)[0]["p"] < 1e-6


def test_a_large_rise_in_a_small_slice_is_not_taken_for_clustering():
    """31 of 214 posts, by 25 authors, against 12 of 5,146 by 10."""
    totals_a, totals_b = [13] * 346 + [12] * 54, [2] * 107 + [0] * 293
    weights_a, weights_b = [0] * 390 + [2, 2] + [1] * 8, [2] * 6 + [1] * 19 + [0] * 375
    row, _ = one_pair(weights_a, totals_a, weights_b, totals_b)
    assert (row["weight_a"], row["total_a"], row["weight_b"], row["total_b"]) == (12, 5146, 31, 214)
    assert row["p"] < 1e-15
    assert 25 < row["ratio_low"] < row["ratio"] < row["ratio_high"] < 150


@pytest.mark.parametrize("in_b", [130, 43, 10])
def test_power_is_near_a_permutation_tests_and_chance_stays_chance(in_b):
    rng = np.random.default_rng(in_b)
    posts, is_b = rng.integers(50, 400, 260), np.arange(260) < in_b
    rates = rng.gamma(0.7, 0.004, (260, 4300))
    rates[is_b, :300] += rng.gamma(1, 0.06 / np.sqrt(in_b), (in_b, 300)) * rng.uniform(0.1, 0.6, 300)
    held = rng.binomial(posts[:, None], rates)
    p = clustered_p(held, posts, is_b)
    assert (p[:300] < 0.01).mean() > 0.9 * (permuted_p(held[:, :300], posts, is_b, 2000) < 0.01).mean() > 0.2
    assert (p[300:] < 0.01).mean() < 0.015


def test_a_rare_pair_in_a_small_slice_gets_an_exact_p():
    row, test = one_pair([2], [100_000], [2], [2_000])
    share = 2_000 / 102_000
    tails = [binomtest(seen, 4, share, alternative="greater").pvalue for seen in (2, 3)]
    assert row["z"] > 6
    assert row["p"] == pytest.approx(sum(tails), rel=0.01)
    assert "Fisher" in test


def test_the_effect_size_and_its_interval_equal_statsmodels():
    row, _ = one_pair([30], [1000], [90], [1500])
    assert row["ratio"] == pytest.approx(2)
    interval = confint_proportions_2indep(90, 1500, 30, 1000, compare="ratio", method="log")
    assert (row["ratio_low"], row["ratio_high"]) == pytest.approx(interval)


def test_beside_a_count_of_zero_the_interval_ends_where_the_test_does():
    rose, fell = one_pair([0], [311], [79], [1981])[0], one_pair([79], [1981], [0], [311])[0]
    least = proportion_confint(79, 79, method="jeffreys")[0]
    assert rose["ratio_low"] == pytest.approx(least / (1 - least) * 311 / 1981)
    assert rose["ratio_low"] == pytest.approx(1 / fell["ratio_high"])
    assert 1 < rose["ratio_low"] < rose["ratio"]


def test_planted_changes_are_found_and_form_communities(tmp_path):
    rng = random.Random(3)
    a, b = ([planted.text(rng, planted.UNRELATED[0]) for _ in range(1500)] for _ in "ab")
    a[:60] = [f"{text} old, tale" for text in a[:60]]
    b[:60] = [f"red, fox, den {text}" for text in b[:60]]
    b[60:120] = [f"blue, whale {text}" for text in b[60:120]]
    results = results_of(
        tmp_path, as_posts(a=a, b=b), "delta_communities", "word_deltas", pairs={"min_count": 40}, **HALVES
    )
    changed = "SELECT word_a || ' ' || word_b, z > 0 FROM ztest_deltas WHERE significant"
    assert dict(rows(results, changed)) == {
        "blue whale": True,
        "den fox": True,
        "den red": True,
        "fox red": True,
        "old tale": False,
    }
    assert rows(
        results,
        "SELECT direction, community, list(word ORDER BY word) FROM delta_communities GROUP BY ALL ORDER BY ALL",
    ) == [
        ("fallen", 1, ["old", "tale"]),
        ("risen", 1, ["den", "fox", "red"]),
        ("risen", 2, ["blue", "whale"]),
    ]
    words = results.word_deltas.filter(pl.col("q") < 0.001)["word"]
    assert set(words) == {"blue", "den", "fox", "old", "red", "tale", "whale"}


def test_the_summary_names_a_phrase_that_rose_though_no_pair_did(tmp_path):
    rng = random.Random(3)
    a, b = ([planted.text(rng, planted.UNRELATED[0]) for _ in range(500)] for _ in "ab")
    b[:60] = [f"blue whale {text}" for text in b[:60]]
    results = results_of(
        tmp_path, as_posts(a=a, b=b), "ztest_deltas", "word_deltas", pairs={"min_count": 40}, **HALVES
    )
    [finding] = tell(Reader(load_study(tmp_path), results.connect()))
    assert "“blue whale” rose from 0% to 12% of the posts" in finding.text


@pytest.mark.parametrize(("total_a", "total_b"), [(7, 40), (300, 90_000), (2_000_000, 50_000)])
def test_the_exact_p_is_scipys(total_a, total_b):
    random = np.random.default_rng(total_a)
    share = np.append(10 ** random.uniform(-5, 0, 60), [0, 1])
    a, b = random.binomial(total_a, share), random.binomial(total_b, share ** random.choice([1, 1.1], 62))
    in_b = stats.hypergeom(total_a + total_b, a + b, total_b)
    tail = np.where(b * total_a > a * total_b, in_b.sf(b), in_b.cdf(b - 1)) + in_b.pmf(b) / 2
    assert 2 * stats.norm.sf(exact_z(a, b, np.full(62, total_a), np.full(62, total_b))) == pytest.approx(
        np.minimum(2 * tail, 1), rel=1e-6, abs=1e-300
    )
