"""The corpus of an opened study."""

import shutil
import tarfile
import tempfile

import polars as pl
import pytest
from helpers.notebook_posts import SEASONS, small_frame, steps_run, write_small_study
from helpers.studies import REPO, holders, make, write_settings, write_study
from polars.testing import assert_frame_equal

import wordtide
from wordtide.core.errors import UserError
from wordtide.orchestration.forgetting import erase
from wordtide.resources.catalog import FORMAT_VERSION
from wordtide.resources.forget_targets import Targets, find_targets
from wordtide.resources.warehouse import Warehouse

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Its exports and its series are spoilt after the run, so that reading them again would show."""
    folder = write_small_study(
        tmp_path_factory.mktemp("study"),
        seeds=["bank", "duck"],
        text={"drop": "dull.txt"},
        cascade={"resamples": 2},
        slices=SEASONS,
        comparisons={"seasons": {"a": "winter", "b": "spring"}},
        series={"radio": {"path": "radio.csv"}},
        variables={"kind": {"path": "kinds.csv", "key": "source"}},
        measures={"rescue": {"query": "rescu*"}, "topics": {"dictionary": "topics.yml"}},
        shares={"by": ["kind"]},
        themes={"splits": 3},
    )
    (folder / "kinds.csv").write_text("source,kind\nnews,press\nforum,public\nmicroblog,public\n")
    (folder / "topics.yml").write_text("sport: [rovers, goal*]\n")
    (folder / "dull.txt").write_text("morning\n")
    (folder / "review.toml").write_text('[domains.bank]\ndrop = ["water"]\n')
    days = small_frame().group_by(date=pl.col("time").dt.date()).len().sort("date")
    days.write_csv(folder / "radio.csv")
    make(folder, "domain_words", "ztest_deltas", "lead_lag", "measure_shares")
    for path in folder.glob("*.csv"):
        path.write_text("spoilt")
    return folder


def state_of(folder):
    return {
        path: (it.st_mtime_ns, it.st_ctime_ns, it.st_size)
        for path in folder.rglob("*")
        for it in [path.stat()]
    }


def test_its_shares_are_the_studys_by_the_stored_join(study):
    opened = wordtide.open(study)
    assert opened.corpus.shares().measure_shares.equals(opened.measure_shares)
    topics = opened.corpus.shares("topics").measure_shares
    assert topics.equals(opened.measure_shares.filter(measure="topics.sport"))
    assert set(topics["value"]) == {None, "press", "public"}


def test_it_gives_the_studys_tables_without_making_them_again(study):
    opened = wordtide.open(study)
    with steps_run() as ran:
        corpus = opened.corpus
        assert corpus.bursts().burst_slices.equals(opened.burst_slices)
        assert corpus.leads().lead_lag.equals(opened.lead_lag)
        assert ran == {}
        assert corpus.domain("bank").domain_words.equals(opened.domain_words.filter(seed="bank"))
        assert corpus.domain().domain_words.equals(opened.domain_words)
        seasons = corpus.compare("winter", "spring").ztest_deltas
        assert seasons.equals(opened.ztest_deltas.filter(comparison="seasons"))
        assert corpus.compare().ztest_deltas.equals(opened.ztest_deltas)
    assert len(seasons) > 100
    assert "radio" in opened.lead_lag["series_b"]
    assert {step: parts for step, parts in ran.items() if parts} == {}
    assert opened.corpus is corpus


def test_other_settings_give_what_a_frame_would_and_change_nothing_in_the_study(study):
    before, corpus = state_of(study), wordtide.open(study).corpus
    of_frame = wordtide.Corpus(small_frame(), source="platform", drop="morning")
    asked = {"radius": 2, "query": "NOT school", "resamples": 2}
    found = corpus.domain("river", **asked)
    assert_frame_equal(found.domain_words, of_frame.domain("river", **asked).domain_words)
    assert len(found.domain_words) > 20
    assert "radio" in corpus.leads(query="NOT school").daily_series["series"]

    words = set(corpus.domain("Bank", keep="pasta").domain_words["word"])
    assert "pasta" in words
    assert "water" not in words, "the study's review still holds"
    assert state_of(study) == before


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_frozen_result_of_any_release_is_a_corpus(tmp_path, version):
    with tarfile.open(REPO / "tests" / "stored" / f"format-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    before, frozen = state_of(tmp_path), wordtide.open(tmp_path / "study", frozen="v1")
    columns = ["source", "post_id", "posted_at", "text"]
    assert_frame_equal(frozen.corpus.raw_posts[columns], frozen.raw_posts[columns], check_row_order=False)
    assert frozen.corpus.bursts(query="", of="posts").timeline["posts"].sum() == len(frozen.raw_posts)
    assert state_of(tmp_path) == before


def test_it_keeps_its_posts_through_a_run_but_not_through_forget(tmp_path, monkeypatch):
    posts = ["The river rises", "Sandbags at the hall", "My secret is zqsecret"]
    folder = write_study(tmp_path / "study", posts)
    make(folder, "burst_slices")
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    opened = wordtide.open(folder)
    corpus = opened.corpus

    make(write_study(folder, [*posts, "Boats are out"]), "burst_slices")
    shutil.rmtree(folder / "warehouse" / "data" / "tokens")
    result = corpus.bursts()
    assert result.timeline["posts"].to_list() == [3]
    assert len(opened.corpus.raw_posts) == 4
    assert "When it flared up" in result._repr_html_()
    assert holders(temporary, "zqsecret")

    with Warehouse(folder).writing():
        erase(folder, find_targets(folder, Targets((), (), ("zqsecret",), (), None)).forgotten)
    for use in (
        corpus.bursts,
        corpus.__repr__,
        result._repr_html_,
        lambda: result.timeline,
        lambda: corpus.tokens,
    ):
        with pytest.raises(wordtide.UserError, match="Posts were erased from the study"):
            use()
    assert sorted(opened.corpus.raw_posts["text"]) == sorted([*posts[:2], "Boats are out"])
    assert holders(temporary, "zqsecret") == []


def test_it_leaves_out_the_settings_that_reach_other_machines(tmp_path):
    make(write_study(tmp_path, ["The river rises"]), "raw_posts")
    write_settings(tmp_path, cluster={"scheduler": "tcp://head-node:8786"}, memory="2GB")
    document = wordtide.open(tmp_path).corpus._document
    assert "cluster" not in document
    assert document["memory"] == "2GB"


def test_posts_are_never_taken_for_read_under_settings_that_they_were_not(tmp_path):
    posts = [
        {"id": at, "date": "2021-03-01", "text": f"river bank {at}", "community": "ab"[at % 2]}
        for at in range(6)
    ]
    make(write_study(tmp_path, posts, slices={"a": {"communities": "a"}}), "import_ledger")
    corpus = wordtide.open(tmp_path).corpus
    with pytest.raises(UserError, match="`timezone` must stay 'UTC'"):
        corpus.bursts(timezone="America/New_York")
    with pytest.raises(UserError, match="Two different slices are called 'a'"):
        corpus.slice("a", communities="b")
    for changed in (
        {"timezone": "America/New_York"},
        {"sources": {"posts": {"paths": "*.csv", "communities": "a"}}},
    ):
        write_settings(tmp_path, **changed)
        with pytest.raises(UserError, match=r"read under other settings.*wordtide run"):
            _ = wordtide.open(tmp_path).corpus
    make(tmp_path, "import_ledger")
    assert len(wordtide.open(tmp_path).corpus.raw_posts) == 3
