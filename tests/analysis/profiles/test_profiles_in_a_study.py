"""A study with one burst."""

import re
from collections import Counter
from datetime import timedelta

import polars as pl
import pytest
from helpers import planted_storm as storm
from helpers.planted_storm import BURST, STORM
from helpers.small_study import text_of
from helpers.studies import FEW_RESAMPLES, command, holders, make, results_of, rows, write_posts, write_study

import wordtide
from wordtide.core.wording import day
from wordtide.orchestration.forgetting import erase
from wordtide.resources.forget_targets import Targets, find_targets

POSTS = storm.posts()
POSTS.append(POSTS[0] | {"id": len(POSTS), "time": "2021-05-08T10:11:12+00:00", "text": "broke"})
IN_BURST = [post for post in POSTS if "2021-04-10" <= str(post["time"]) < "2021-04-13"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("storm") / "study"
    make(write_study(folder, POSTS, bursts=storm.DECLARED, text={"find_phrases": False}, **FEW_RESAMPLES))
    return folder


def test_an_only_burst_is_compared_with_the_four_weeks_on_each_side(made):
    results = wordtide.open(made)
    assert rows(results, "SELECT slice_a, slice_b FROM comparisons WHERE kind = 'before-after'") == [
        (BURST, f"{BURST}-after"),
        (f"{BURST}-before", BURST),
    ]
    days = results.raw_posts["day"]
    sides = dict(rows(results, "SELECT kind, posts FROM slices"))
    assert sides["before"] == days.is_between(STORM[0] - timedelta(28), STORM[0], closed="left").sum()
    assert sides["after"] == days.is_between(STORM[1], STORM[1] + timedelta(28), closed="right").sum()
    risen = rows(
        results, f"SELECT word FROM word_deltas WHERE significant AND z > 0 AND comparison LIKE '%{BURST}'"
    )
    assert {("flood",), ("levee",)} <= set(risen)
    text = text_of((made / "report.html").read_text("utf-8"))
    before, after = f"The weeks before {day(STORM[0])}", f"→ The weeks after {day(STORM[1])}"
    assert re.search(f"{before} [^→]+ → flood.*{after}", text)
    # The finding gives a side's own days, since a study can end before its four weeks do.
    assert re.search(r"the days before \(13 Mar – 9 Apr 2021\)|the days after \(13 Apr – 9 May 2021\)", text)


def section(folder, anchor):
    page = (folder / "report.html").read_text("utf-8")
    return text_of(re.split("</section>|</header>", page.partition(f' id="{anchor}">')[2])[0])


def test_the_subject_marks_the_burst_and_no_spammer_template_or_copy_does(made):
    terms = wordtide.open(made).burst_terms
    assert set(terms["word"].drop_nulls()) == {"flood", "levee", "broke"}
    assert terms["phrase"].drop_nulls().to_list() == ["levee broke"]
    assert re.search(
        r"The words that stood out were “ ?flood ?”, “ ?levee ?” and “ ?levee broke ?”\. \d+ accounts",
        section(made, "top"),
    )


def test_every_share_is_that_of_the_posts_as_written_and_of_the_command(made):
    results = wordtide.open(made)
    profile = results.burst_profiles.row(0, named=True)
    before = [post for post in POSTS if "2021-03-13" <= str(post["time"]) < "2021-04-10"]
    assert (profile["posts"], profile["reference"]) == (len(IN_BURST), "before")
    # Four weeks have fewer than 500 posts, so the reference reaches further back.
    assert profile["reference_first_day"] < STORM[0] - timedelta(28)
    reference = [post for post in POSTS if str(post["time"]) < "2021-04-10"]
    assert len(before) < profile["reference_posts"] == len(reference)
    for term, posts, earlier in rows(
        results, "SELECT coalesce(word, phrase), posts, reference_posts FROM burst_terms"
    ):
        assert [posts, earlier] == [
            sum(term in post["text"] for post in side) for side in (IN_BURST, reference)
        ]

    def listed(*options):
        return int(command("posts", made, "--count", "--slice", *options).stdout)

    assert listed(BURST, "--marker", "levee broke") == sum("levee broke" in post["text"] for post in IN_BURST)
    assert listed(f"{BURST}-reference", "--marker", "levee") == 1
    assert listed(f"{BURST}-reference") == len(reference)
    assert (
        "Did you mean 'levee'" in command("posts", made, "--slice", BURST, "--marker", "leve", code=2).output
    )


def test_its_authors_and_copies_are_counted(made):
    profile = wordtide.open(made).burst_profiles.row(0, named=True)
    busiest = [count for _, count in Counter(post["author"] for post in IN_BURST).most_common()]
    half = next(place for place in range(len(busiest)) if 2 * sum(busiest[:place]) >= len(IN_BURST))
    figures = "authors top_author_posts top_ten_posts authors_of_half copies near_copies"
    assert [profile[name] for name in figures.split()] == [len(busiest), 45, sum(busiest[:10]), half, 24, 24]
    assert "Busiest authors: spammer (10%)" in section(made, "profiles")


def test_the_first_to_use_a_phrase_is_found_before_the_burst_began(made):
    found = rows(
        wordtide.open(made),
        "SELECT author, rivals FROM burst_posts JOIN burst_terms USING (slice, place) "
        "JOIN raw_posts USING (source, post_id) WHERE role = 'first use' AND phrase = 'levee broke'",
    )
    assert found == [("lookout", 0)]
    assert "9 Apr 2021, 19:00: lookout, hills" in section(made, "profiles")


def test_communities_are_set_in_order_and_bare_dates_are_no_midnight(made):
    results = wordtide.open(made)
    times = {name: row for name, *row in rows(results, "SELECT member, by_hour, hours FROM burst_uptake")}
    assert times == {
        "coast": [True, pytest.approx(7.5, abs=1)],
        "hills": [True, pytest.approx(20, abs=2)],
        "press": [False, pytest.approx(50.4, abs=2)],
    }
    assert rows(results, "SELECT member_a, member_b, by_hour FROM burst_leads WHERE significant") == [
        ("coast", "hills", True),
        ("coast", "press", False),
        ("hills", "press", False),
    ]
    assert re.search(
        r"“coast” took up the burst of 10–12 Apr 2021 about 1\d hours before “hills”", section(made, "top")
    )
    assert re.search(r"\| press community \| \d+ \| 12 Apr[^,]+\|", section(made, "leads"))


def test_a_shared_copy_has_the_words_and_the_order_but_no_name_post_or_phrase(study):
    command("export", study, "--share", "--only", "report", "--only", "csv")
    shared = study / "exports" / "share"
    assert "flood" in section(shared, "profiles")
    assert "“(community-1)” took up the burst of" in section(shared, "top")
    for secret in ("spammer", "lookout", "hills", "levee broke"):
        assert holders(shared, secret) == []


def test_a_frozen_result_loses_a_phrase_that_only_the_forgotten_wrote(study):
    command("freeze", study, "v1")
    gone = find_targets(study, Targets(containing=("levee broke",))).forgotten
    erase(study, gone)
    terms = wordtide.open(study, "v1").burst_terms
    assert {"levee", "broke"} <= set(terms["word"])
    assert terms["phrase"].count() == 0


def test_a_later_day_leaves_a_profile_alone_and_an_earlier_post_does_not(study):
    before = wordtide.open(study).burst_terms
    write_posts(
        study / "later.csv", [POSTS[0] | {"id": "later", "time": "2021-05-09T10:11:12Z", "text": "calm"}]
    )
    assert make(study, "burst_profiles")["burst_profiles"] == []
    assert wordtide.open(study).burst_terms.equals(before)
    write_posts(
        study / "early.csv", [POSTS[0] | {"id": "early", "time": "2021-04-02T10:11:12Z", "text": "flood"}]
    )
    assert make(study, "burst_profiles")["burst_profiles"] == [BURST]
    assert wordtide.open(study).burst_terms.filter(word="flood")["reference_posts"].item() == 1


def test_with_no_weeks_before_a_sampled_burst_is_set_against_those_after(tmp_path, monkeypatch):
    monkeypatch.setattr("wordtide.assets.profiles.MOST_WORDS_READ", 1500)
    posts = [post | {"time": str(post["time"])[:10]} for post in POSTS if str(post["time"]) >= "2021-04-10"]
    results = results_of(tmp_path, posts, "burst_profiles", bursts=storm.DECLARED)
    assert results.burst_profiles["reference", "one_in"].row(0) == ("after", 2)
    flood = results.burst_terms.filter(word="flood").row(0, named=True)
    assert flood["posts"] == sum("flood" in post["text"] for post in IN_BURST)
    first = results.burst_posts.filter(role="first use", place=flood["place"])
    tied = sum("flood" in post["text"] and post["time"] == "2021-04-10" for post in posts)
    assert first["has_clock", "rivals"].row(0) == (False, tied - 1)


def test_a_burst_without_words_or_other_days_is_told_as_that():
    frame = pl.DataFrame(
        {"time": ["2021-04-10"] * 2 + ["2021-04-12"] * 3, "text": ["the", "of", "red fox", "red hen", "a"]}
    )
    days = [{"from": day, "to": day} for day in ("2021-04-10", "2021-04-12")]
    result = wordtide.Corpus(frame).profiles(declared=days)
    assert result.findings[1:] == [
        "10 Apr 2021: 2 posts.",
        "12 Apr 2021: 3 posts. No word clearly stood out. The commonest were “red”, “fox” and “hen”.",
    ]
    assert "too few other posts to set it against" in result._repr_html_()


def test_a_wave_that_the_quiet_weeks_do_not_mark_is_set_against_the_wave_before():
    days = {"2021-04-01": ("levee", 60), "2021-04-10": ("rain", 240), "2021-04-11": ("levee", 60)}
    posts = [
        (day, f"{word} own{number}x{day[-2:]}")
        for day, (word, count) in days.items()
        for number in range(count)
    ]
    corpus = wordtide.Corpus(pl.DataFrame(posts, ["time", "text"], orient="row"))
    result = corpus.profiles(declared=[{"from": day, "to": day} for day in list(days)[1:]])
    assert result.burst_profiles["reference", "reference_posts"].rows() == [("before", 60), ("recent", 300)]
    assert result.burst_terms["word", "posts", "reference_posts"].rows() == [
        ("rain", 240, 0),
        ("levee", 60, 60),
    ]


def test_a_surname_is_first_used_within_the_full_name():
    days = {"2021-04-01": ("calm", 60), "2021-04-08": ("ada quux", 1), "2021-04-10": ("quux", 30)}
    posts = [
        (day, f"{words} own{n}x{day[-2:]}") for day, (words, count) in days.items() for n in range(count)
    ]
    corpus = wordtide.Corpus(pl.DataFrame(posts, ["time", "text"], orient="row"), phrases=["ada quux"])
    result = corpus.profiles(declared=[{"from": "2021-04-10", "to": "2021-04-10"}])
    assert result.burst_terms["word", "posts", "reference_posts"].rows() == [("quux", 30, 0)]
    first = result.burst_posts.filter(role="first use").join(corpus.table("raw_posts"), on="post_id")
    assert first["text"].to_list() == ["ada quux own0x08"]


def test_a_notebook_shows_that_there_is_no_burst_to_profile():
    frame = pl.DataFrame({"time": ["2021-04-10", "2021-04-12"], "text": ["red fox", "red hen"]})
    assert "No burst was found." in wordtide.Corpus(frame).profiles()._repr_html_()
