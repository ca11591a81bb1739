import gzip
import hashlib
import json

import polars as pl
import pytest
from helpers.studies import rows

import wordtide
from wordtide.analysis.bursts import find_bursts
from wordtide.analysis.leads.lead_lag import lead_lag
from wordtide.demo import BURSTS, vocabulary, write_demo
from wordtide.demo.script import FALLEN
from wordtide.settings import load_study


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder)
    return folder


@pytest.fixture(scope="module")
def posts(folder):
    """The good rows, read without Wordtide's readers."""
    exports = folder / "exports"
    lines = gzip.decompress((exports / "forum.jsonl.gz").read_bytes()).decode().splitlines()
    sources = {
        "microblog": pl.read_csv(exports / "microblog.csv"),
        "forum": pl.DataFrame([json.loads(line) for line in lines if line.endswith("}")]),
        "news": pl.read_csv(exports / "news.tsv", separator="\t").rename({"body": "text"}),
    }
    rows = pl.concat(
        [rows.with_columns(source=pl.lit(name)) for name, rows in sources.items()], how="diagonal"
    )
    return rows.with_columns(day=pl.col("created_at").str.head(10).str.to_date(strict=False)).drop_nulls(
        "day"
    )


def share_about(posts, name):
    words = pl.col("text").str.to_lowercase().str.extract_all(r"[a-z']+")
    # Short words such as "by" belong to one topic only by accident.
    own = [word for word in vocabulary(name) if len(word) > 4]
    return posts.select(words.list.eval(pl.element().is_in(own)).list.any().mean()).item()


def test_the_study_is_valid_and_says_that_it_is_invented(folder):
    study = load_study(folder)
    assert "invented" in study.title
    assert study.settings.seeds == ["bank"]
    paths = {folder / path for source in study.settings.sources.values() for path in source.paths}
    assert paths == set((folder / "exports").iterdir())


def test_the_exports_have_the_same_bytes_everywhere(folder):
    """After a change to the story, put the new digest here."""
    content = b"".join(path.read_bytes() for path in sorted(folder.glob("*/*")))
    assert hashlib.sha256(content).hexdigest()[:16] == "d9051e0ce9b2f673"


def test_the_planted_bursts_are_found(folder, posts):
    counts = posts.group_by("source", "community", "day").agg(posts=pl.len(), collected=pl.len())
    bursts = find_bursts(counts, load_study(folder).settings.bursts).bursts
    assert bursts["first_day", "last_day"].rows() == BURSTS
    assert bursts["collection_change"].count() == 0


def test_the_planted_leads_are_found(folder, posts):
    radio = pl.read_csv(folder / "series" / "radio.csv", try_parse_dates=True)
    series = pl.concat(
        [
            posts.group_by("day", series="source").agg(value=pl.len().cast(pl.Int64)),
            radio.select(day="date", series=pl.lit("radio"), value="minutes"),
        ]
    )
    pairs = [("microblog", "news"), ("microblog", "radio"), ("news", "radio")]
    verdicts = lead_lag(series, pairs, load_study(folder).settings.leads)[1]
    assert verdicts["verdict", "lag"].rows() == [("a leads", 1), ("a leads", 2), ("a leads", 1)]


def test_each_burst_has_its_own_leading_subtheme(posts):
    subthemes = ["breach", "rescue", "inquiry"]
    for leader, (first, last) in zip(subthemes, BURSTS, strict=True):
        during = posts.filter(pl.col("day").is_between(first, last))
        assert max(subthemes, key=lambda name: share_about(during, name)) == leader
        assert share_about(during, "river") > 0.6


def test_the_other_senses_lead_outside_the_bursts(posts):
    before = posts.filter(pl.col("day") < BURSTS[0][0])
    assert min(share_about(before, "money"), share_about(before, "food")) > 2 * share_about(before, "river")


def test_the_posts_are_varied_and_whole(posts):
    assert 12_000 < posts.height == posts["id"].n_unique() < 18_000
    assert 0.8 < posts["text"].n_unique() / posts.height < 0.95
    assert posts["text"].str.starts_with("RT @demo_").mean() > 0.03
    assert posts["text"].str.contains(r"^[A-Z][^{}<>|]*[.?]$").all()
    assert posts["author"].str.starts_with("demo_").all()


def test_a_vocabulary_holds_only_what_no_other_topic_uses():
    assert {"river", "flood", "sandbags", "shelter"} <= vocabulary("river")
    assert {"sandbags"} == {"river", "sandbags", "shelter"} & vocabulary("breach")
    assert not {"bank", "today", "marrowby", "mortgage"} & vocabulary("river")
    with pytest.raises(KeyError, match="weather"):
        vocabulary("weather")


@pytest.mark.slow
def test_the_planted_changes_of_meaning_are_found(finished_demo):
    results = wordtide.open(finished_demo.folder)
    top = results.meaning_change.filter("significant").sort("score", descending=True)["word"]
    assert top[0] == "duck"
    assert set(top[1:4]) == set(FALLEN)
    assert results.word_courses.filter("moved", word="duck")["period"].to_list() == ["2024-04"]
    leaning = rows(results, "SELECT axis, word, score_a > 0, score_b > 0 FROM axis_targets WHERE significant")
    assert set(leaning) == {
        ("travel", "duck", False, True),
        *(("good/bad", it, True, False) for it in FALLEN),
    }


@pytest.mark.slow
def test_every_barrier_gets_labels_that_follow_the_topic(finished_demo):
    results = wordtide.open(finished_demo.folder)
    labels = results.barrier_labels.filter(pl.col("publishers") > 1)
    counts = labels.pivot("label", index="barrier", values="event_id", aggregate_function="len")
    assert len(counts) == 5
    assert min(*counts["crossing"], *counts["not-crossing"]) >= 30
    crossed = (
        "SELECT avg((label = 'crossing')::INT) FROM barrier_labels JOIN news_articles USING (event_id) "
        "JOIN article_concepts USING (source, post_id) WHERE barrier = 'geographic' AND concept = '{}'"
    )
    assert results.sql(crossed.format("Levee")).item() > 0.8
    assert results.sql(crossed.format("Rescue")).item() < 0.2
