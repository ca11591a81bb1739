"""A corpus of a frame, beside a study of the same posts."""

import gc
import os
import subprocess
import sys
import tempfile

import pandas as pd
import polars as pl
import pytest
from helpers.notebook_posts import SEASONS, SPRING, WINTER, small_frame, steps_run, write_small_study
from helpers.studies import make
from polars.testing import assert_frame_equal

import wordtide
from wordtide.core.errors import UserError
from wordtide.tables import GROUPS

MEANING = {"dimensions": 10, "min_words": 1000, "exact": True, "words": ["duck"], "follow": "month"}
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_small_study(
        tmp_path_factory.mktemp("study"),
        timezone="Asia/Tokyo",
        seeds=["bank"],
        text={"drop": ["morning"]},
        pairs={"radius": 2},
        bursts={"min_posts": 10},
        cascade={"resamples": 2},
        domains={"bank": {"drop": ["water"]}},
        change={"alpha": 0.1},
        slices=SEASONS,
        comparisons={"winter vs spring": {"a": "winter", "b": "spring", "meaning": True}},
        themes={"k": 3, "splits": 3, "queries": ["rescue boats"]},
        leads={"max_lag": 3},
        meaning=MEANING,
    )


@pytest.fixture(scope="module")
def corpus():
    shared = {"timezone": "Asia/Tokyo", "seeds": "bank", "drop": "morning", "radius": 2, "min_posts": 10}
    return wordtide.Corpus(small_frame(), source="platform", **shared)


def seasons(corpus):
    return corpus.slice("winter", **WINTER), corpus.slice("spring", **SPRING)


def asked_rows(table):
    """A study also makes the rows of all posts, and of each burst."""
    if "comparison" in table.columns:
        return table.filter(comparison="winter vs spring")
    return table.filter(pl.col("slice").is_in(SEASONS)) if "slice" in table.columns else table


def assert_same_tables(result, study, analysis, filled, rows=lambda table: table, without=()):
    names = [table.name for table in GROUPS[analysis] if table.name not in without]
    make(study, *names)
    for name in names:
        assert_frame_equal(
            result[name], rows(wordtide.open(study)[name]), check_row_order=False, check_exact=True
        )
    assert [name for name in filled.split() if result[name].is_empty()] == []


def test_bursts_are_a_studys(corpus, study):
    assert_same_tables(corpus.bursts(), study, "bursts", "burst_slices timeline")


def test_a_domain_is_a_studys(corpus, study):
    result = corpus.domain("bank", resamples=2, drop="water")
    assert_same_tables(result, study, "cascade", "domain_words domain_posts domain_daily domain_review")


def test_a_comparison_is_a_studys(corpus, study):
    result = corpus.compare(*seasons(corpus), alpha=0.1)
    filled = "ztest_deltas word_deltas delta_communities"
    assert_same_tables(result, study, "change", filled, asked_rows, without=["domain_deltas"])


@slow
def test_without_slices_the_bursts_are_compared_as_in_a_study(corpus, study):
    result = corpus.compare(alpha=0.1, cascade_resamples=2)
    make(study, "ztest_deltas")
    expected = wordtide.open(study).ztest_deltas.filter(pl.col("comparison").str.starts_with("burst"))
    assert_frame_equal(result.ztest_deltas, expected, check_row_order=False)
    assert set(result.comparisons["kind"]) == {"successive", "first-last"}
    assert set(result.domain_deltas["seed"]) == {"bank"}


@slow
def test_themes_are_a_studys(corpus, study):
    result = corpus.themes(*seasons(corpus), k=3, splits=3, queries="rescue boats")
    assert_same_tables(result, study, "themes", "themes theme_posts query_terms tree_agreement", asked_rows)
    assert [text.split(":")[0] for text in result.findings[1:]] == ["“spring”", "“winter”"]


@slow
def test_leads_are_a_studys(corpus, study):
    result = corpus.leads(max_lag=3, change_alpha=0.1)
    assert_same_tables(result, study, "leads", "lead_lag lead_verdicts reframed_pairs")


@slow
def test_meaning_is_a_studys(corpus, study):
    result = corpus.meaning(*seasons(corpus), **MEANING)
    assert_same_tables(result, study, "meaning", "meaning_change word_vectors word_courses", asked_rows)


def test_a_call_runs_only_the_steps_that_it_needs_and_leaves_earlier_results_alone(corpus):
    of_bank = corpus.bursts()
    timeline = of_bank.timeline
    with steps_run() as ran:
        corpus.bursts()
        assert ran == {}
        by_step = corpus.bursts(method="step", step=1000)
    assert list(ran) == ["burst_slices"]
    assert by_step.burst_slices.is_empty()
    assert len(of_bank.burst_slices) == 3
    assert of_bank.timeline.equals(timeline)


@slow
def test_a_table_that_is_first_read_later_has_the_settings_of_its_own_call(corpus):
    small = corpus.domain("bank", resamples=2, max_words=10)
    burst = corpus.bursts().burst_slices["slice"][0]
    other = corpus.domain("river", resamples=2, slice=corpus.slice(sources="forum"))
    with steps_run() as ran:
        linked = {*small.domain_edges["word_a"], *small.domain_edges["word_b"]}
    assert linked == set(small.domain_words["word"])
    assert len(linked) == 10
    assert list(ran) == ["domain_edges"]
    assert set(other.domain_words["seed"]) == {"river"}
    assert set(corpus.themes(burst, splits=3).themes["slice"]) == {burst}


def test_its_files_go_with_the_corpus_and_its_last_result(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = wordtide.Corpus(small_frame().head(50)).bursts()
    gc.collect()
    assert result.timeline["posts"].sum() == 50
    assert any(tmp_path.iterdir())
    del result
    gc.collect()
    assert not any(tmp_path.iterdir())


@slow
def test_it_needs_neither_dagster_nor_pandas_and_leaves_no_file(tmp_path):
    code = """
import sys

class Absent:
    def find_spec(name, *_):
        if name in ("dagster", "pandas"):
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, Absent)
import polars, wordtide
print(wordtide.Corpus(polars.DataFrame({"date": ["2024-03-01"], "text": ["Rain"]})).bursts())
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    told = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert "No burst was found" in told
    assert not any(tmp_path.iterdir())


@slow
def test_shares_by_a_column_of_the_frame_equal_a_plain_count():
    frame = small_frame().gather_every(3)
    corpus = wordtide.Corpus(frame, themes_splits=3)
    result = corpus.shares('"rovers"', {"tea": '"tea"'}, by="ward")
    assert "Weirside" in result._repr_html_()
    assert "Measures and their shares." in result.methods
    assert "Themes." not in result.methods
    whole = result.measure_shares.filter(pl.col("period").is_null(), variable="ward")
    expected = {
        (word, ward, len(posts), posts["text"].str.contains(rf"(?i)\b{word}\b").sum())
        for word in ("rovers", "tea")
        for (ward,), posts in frame.group_by("ward")
    }
    assert set(whole["measure", "value", "posts", "matching"].rows()) == expected
    with pytest.raises(UserError, match=r"no column or variable 'wrd'\. Did you mean 'ward'"):
        corpus.shares("tea", by="wrd")
    with pytest.raises(UserError, match="Two different measures are called 'tea'"):
        corpus.shares("tea", "tea*")


@slow
def test_a_column_of_any_name_selects_and_groups():
    columns = {
        "News Desk": ["a", "a", None, "b"],
        "source": ["x", "y", "y", "y"],
        2020: [1.0, None, 1.0, 1.0],
    }
    frame = pd.DataFrame({"date": "2024-03-01", "text": ["tea", "rain", "more tea", "mud"]} | columns)
    corpus = wordtide.Corpus(frame)
    shares = corpus.shares("tea", by=list(columns)).measure_shares.filter(pl.col("period").is_null())
    assert set(shares.drop_nulls("variable")["variable", "value", "posts", "matching"].rows()) == {
        *(("news_desk", "a", 2, 1), ("news_desk", "b", 1, 0), ("news_desk", None, 1, 1)),
        *(("own_source", "x", 1, 1), ("own_source", "y", 3, 1)),
        *(("column_2020", "1", 3, 2), ("column_2020", None, 1, 0)),
    }
    blank = corpus.slice(where={"News Desk": [None, "b"]})
    compared = corpus.compare(blank, corpus.slice(where={2020: float("nan")})).distinct_posts
    assert dict(compared["slice"].value_counts().rows()) == {blank.name: 2, "2020 = (no value)": 1}
