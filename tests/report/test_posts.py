"""The posts behind a number, from the command and in the page."""

import json
import random
import re
import shlex
import shutil
from collections import Counter
from datetime import date, timedelta

import pytest
from helpers.naive import counted_in_a_loop
from helpers.planted import BURSTS, corpus
from helpers.small_study import data_of, text_of, typed
from helpers.studies import command, make, rows, write_settings, write_study

import wordtide
from wordtide.display.selection import Selection
from wordtide.report.page import render_report
from wordtide.report.posts import samples
from wordtide.report.posts.finder import Finder
from wordtide.settings import load_study

WORDS = ["fox", "den", "hen", "owl", "yak"]
TWO_FIELDS = {"sources": {"posts": {"paths": ["*.csv"], "columns": {"text": ["title", "text"]}}}}


def listed(folder, *options):
    return json.loads(command("posts", folder, *options, "--format", "json").stdout)


@pytest.fixture(scope="module")
def posts():
    """So few words that there are many copies, and many repeats within a text."""
    chance = random.Random(1)
    return [
        {
            "id": f"p{number}",
            "time": date(2021, 3, 1) + timedelta(number % 9),
            "author": f"a{number % 7}",
            "title": " ".join(chance.choices(WORDS, k=2)),
            "text": " the ".join(chance.choices(WORDS, k=chance.randint(1, 6))),
        }
        for number in range(300)
    ]


def fields_of(post):
    return [post["title"].split(), post["text"].split(" the ")]


@pytest.fixture(scope="module")
def small(tmp_path_factory, posts):
    folder = write_study(tmp_path_factory.mktemp("small"), posts, pairs={"min_count": 1}, **TWO_FIELDS)
    make(folder, "bigram_tables")
    return folder


def test_a_pair_has_the_rows_that_a_loop_and_the_table_count(small, posts):
    count, texts = counted_in_a_loop(map(fields_of, posts), 3, False)["den", "fox"]
    in_table = "SELECT count, texts FROM bigram_tables WHERE (slice, word_a, word_b) = ('all', 'den', 'fox')"
    assert rows(wordtide.open(small), in_table) == [(count, texts)]
    by_text = listed(small, "--pair", "#Fox", "den")
    assert (len(by_text), sum(row["copies"] * row["uses"] for row in by_text)) == (texts, count)
    assert len(listed(small, "--pair", "fox", "den", "--per", "use")) == count
    holders = [
        post["id"] for post in posts if ("den", "fox") in counted_in_a_loop([fields_of(post)], 3, False)
    ]
    by_post = listed(small, "--pair", "fox", "den", "--per", "post")
    assert sorted(row["post_id"] for row in by_post) == sorted(holders)
    assert [row["posted_at"] for row in by_post] == sorted(row["posted_at"] for row in by_post)


def test_a_word_is_counted_in_distinct_texts(small, posts):
    texts = {tuple(field) for post in posts for field in fields_of(post) if "owl" in field}
    assert command("posts", small, "--word", "OWL", "--count").stdout == f"{len(texts)}\n"
    assert listed(small, "--word", "absent") == []


def test_a_word_is_named_by_any_form_and_a_phrase_with_spaces(tmp_path):
    texts = [
        "origin of the White House",
        "origin story",
        "origins told by the White House's cook",
        "white hen",
    ]
    make(write_study(tmp_path, texts, text={"phrases": ["white house"]}), "slice_texts")
    for word, ids in {
        "Origins": ["0", "1", "2"],
        "white house": ["0", "2"],
        "White House's": ["0", "2"],
    }.items():
        assert [row["post_id"] for row in listed(tmp_path, "--word", word)] == ids
    assert "only within white_house" in command("posts", tmp_path, "--word", "house", code=2).output


def test_ordered_pairs_under_the_papers_weight(tmp_path, posts):
    make(
        write_study(tmp_path, posts, pairs={"ordered": True, "weight": "count"}, **TWO_FIELDS),
        "bigram_tables",
    )
    counts = counted_in_a_loop(map(fields_of, posts), 3, True)
    assert counts["fox", "den"] != counts["den", "fox"]
    for pair in [("fox", "den"), ("den", "fox")]:
        assert len(listed(tmp_path, "--pair", *pair)) == counts[pair][0]


def test_every_post_is_as_likely_to_be_drawn_and_the_seed_decides(small, posts):
    study, drawn = load_study(small), Counter()
    with wordtide.open(small).connect() as connection:
        for seed in range(12):
            seeded = type(study)(small, study.settings.model_copy(update={"random_seed": seed}))
            drawn.update(Finder(seeded, connection).listing(Selection("slice", "all"), "post", 30)["post_id"])
    assert len(drawn) > 180
    assert 140 < sum(times for name, times in drawn.items() if int(name[1:]) < 150) < 220


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--slice", "al"], "There is no slice 'al'. Did you mean 'all'?"),
        (["--word", "red fox"], "'red fox' is not one whole word"),
        (["--word", "fox", "--theme", "1"], "Give only one of"),
        (["--word", "The"], "'the' is in the posts, but is not counted"),
        (["--pair", "fox", "the"], "'the' is in the posts, but is not counted"),
        (["--query", "(fox"], "its brackets do not pair up"),
        (["--series", "a", "b"], "--series needs --pair"),
        (["--subtheme", "1"], "--subtheme needs --domain"),
        (["--per", "text"], "A slice is counted in posts"),
        (["--theme", "1"], "themes is not up to date"),
    ],
)
def test_a_mistake_is_named(small, options, message):
    assert message in command("posts", small, *options, code=2).output


def test_changed_settings_are_refused_since_they_would_pick_other_posts(small, tmp_path):
    shutil.copytree(small, tmp_path / "copy")
    write_settings(tmp_path / "copy", query="fox", **TWO_FIELDS)
    assert "First: wordtide run" in command("posts", tmp_path / "copy", code=2).output


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = write_study(
        tmp_path_factory.mktemp("whole"),
        corpus(20),
        seeds=["lab"],
        cascade={"resamples": 2},
        slices={"early": {"to": BURSTS[0][1]}, "late's": {"from": BURSTS[1][0]}},
        comparisons={"years": {"a": "early", "b": "late's", "meaning": True}},
        meaning={"min_words": 1000, "min_tokens": 2, "dimensions": 20, "epochs": 1, "rank_by": "distance"},
    )
    make(folder)
    return folder


@pytest.mark.slow
def test_every_total_in_the_page_is_the_tables(whole):
    results = wordtide.open(whole)
    tables = """
        SELECT ['--slice', slice], posts FROM slices
        UNION SELECT ['--slice', slice, '--theme', theme::VARCHAR], posts FROM theme_shares
        UNION SELECT ['--slice', slice, '--word', word], texts FROM frequent_terms
        UNION SELECT ['--slice', slice, '--pair', word_a, word_b], texts FROM bigram_tables
        UNION SELECT ['--slice', slice_a, '--pair', word_a, word_b, '--distinct'], weight_a
            FROM ztest_deltas JOIN comparisons USING (comparison)
        UNION SELECT ['--slice', slice_b, '--word', word, '--distinct'], weight_b
            FROM word_deltas JOIN comparisons USING (comparison)
        UNION SELECT ['--slice', slice, '--meaning', word], count FROM meaning_words
        UNION SELECT ['--slice', burst, '--domain', seed], sum(domain_posts) FROM domain_daily GROUP BY ALL
        UNION SELECT ['--slice', burst, '--domain', seed, '--subtheme', subtheme::VARCHAR], sum(subtheme_daily.posts)
            FROM subtheme_daily JOIN timeline USING (day) GROUP BY ALL
    """
    counts = {tuple(options): count for options, count in rows(results, tables)}
    page, examples = data_of((whole / "report.html").read_text("utf-8"))["posts"], {}
    for _, told, units, options, sample in page["sides"]:
        options, total = tuple(shlex.split(typed(options))), int(told.split()[0].replace(",", ""))
        assert total == counts.get(options, total), options
        assert len(sample) == min(
            units, samples.SAMPLE_OF_A_POINT if {"--from", "--branch"} & set(options) else samples.SAMPLE
        )
        if options in counts and units > samples.SAMPLE:
            examples[tuple(option for option in options if option.startswith("--"))] = options, total, sample
    assert len(examples) >= 8
    for options, total, sample in examples.values():
        assert len(listed(whole, *options)) == total
        drawn = {row["post_id"] for row in listed(whole, *options, "--sample", samples.SAMPLE)}
        assert drawn == {page["posts"][place][2] for place, *_ in sample}


@pytest.mark.slow
def test_a_lack_of_room_shortens_all_samples_alike(whole, monkeypatch):
    monkeypatch.setattr(samples, "MOST_BYTES", 400_000)
    with wordtide.open(whole).connect() as connection:
        page = data_of(render_report(load_study(whole), connection))["posts"]
    # A point of a share's line has a shorter sample to begin with.
    sizes = {
        len(sample)
        for _, _, units, options, sample in page["sides"]
        if units >= samples.SAMPLE and not {"from", "branch"} & options.keys()
    }
    assert 0 < max(sizes) - 1 <= min(sizes) <= max(sizes) < samples.SAMPLE


@pytest.mark.slow
def test_a_frozen_result_keeps_its_posts_when_the_study_moves_on(whole, tmp_path):
    folder = shutil.copytree(whole, tmp_path / "copy")
    before = listed(folder, "--burst", str(BURSTS[0][0]), "--word", "lab")
    make(folder)
    command("freeze", folder, "paper")
    write_settings(folder, query="sport*")
    assert listed(folder, "--burst", str(BURSTS[0][0]), "--word", "lab", "--frozen", "paper") == before != []


@pytest.mark.slow
def test_a_frozen_result_says_that_forgotten_posts_are_still_counted(tmp_path):
    make(write_study(tmp_path, ["red fox", "red hen", "old owl"]))
    command("freeze", tmp_path, "v1")
    assert "erased" not in command("posts", tmp_path, "--frozen", "v1").output
    command("forget", tmp_path, "--post", "2", "--yes")
    left = command("posts", tmp_path, "--frozen", "v1", "--count")
    assert (left.stdout, "Posts were erased from this frozen result" in left.stderr) == ("2\n", True)
    record = tmp_path / "frozen" / "v1" / "frozen.toml"
    record.write_text(re.sub('wordtide = ".*"', 'wordtide = "0.0.7"', record.read_text("utf-8")), "utf-8")
    command("export", tmp_path, "--frozen", "v1", "--share", "--only", "report")
    shared = (tmp_path / "exports" / "share-frozen-v1" / "report.html").read_text("utf-8")
    assert "Wordtide 0.0.7," in shared
    assert tmp_path.name not in shared
    for page in (shared, record.with_name("report.html").read_text("utf-8")):
        assert "Posts were erased from this frozen result" in text_of(page)
