"""The first screen, and the terms that the page explains."""

import re
import tomllib
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest
from helpers.small_study import (
    CHANGES,
    DOMAINS,
    A,
    B,
    connect,
    march,
    page,
    small_tables,
    study,
    text_of,
    without,
)

import wordtide
from wordtide.display.finding import Evidence, Finding, sureness
from wordtide.display.reading import Reader
from wordtide.report import opening
from wordtide.report.findings import strongest
from wordtide.report.terms import explained, with_meanings


def opened(tables, analyses=(), *, sharing=False, **settings):
    return opening.gather(Reader(study(**settings), connect(tables), sharing=sharing), analyses)


def profiled(*, copies=0, authors=40, top_author=6):
    """Burst A has 120 posts in two days, where 19 are usual."""
    days = (march(1), march(2), 20, 1)
    return small_tables() | {
        "burst_profiles": [(A, 120, copies, 0, authors, 120, top_author, 50, 12, "before", *days)],
        "burst_authors": [(A, "ada", top_author)],
        "burst_terms": [(A, 1, "word", "river_bank", None, 60, 30, 1, 9.0, 0.001)],
    }


def test_the_lead_tells_the_largest_burst_and_which_posts_it_is_of():
    assert opened(small_tables(), query="bank").lead == (
        "Of 1,430 posts (1–10 Mar 2024), the 430 found by the search “bank” flared up twice, "
        "most of all during 9–10 Mar 2024."
    )


def test_a_study_without_bursts_opens_with_its_volume():
    tables = without("burst_slices", *CHANGES)
    tables["timeline"] = [(march(day), 30 if day == 7 else 10, 10.0, None) for day in range(1, 21)]
    assert opened(tables, seeds=[]).lead.endswith(
        "came at about 11 a day, and no burst was found. The busiest day was 7 Mar 2024, with 30."
    )


def test_a_rate_is_of_a_period_that_has_a_whole_post():
    tables = without("burst_slices", *CHANGES)
    tables["timeline"] = [(march(day), int(day % 7 < 2), 0.3, None) for day in range(1, 29)]
    assert "came at about 2 a week," in opened(tables, seeds=[]).lead


def test_a_burst_is_sized_against_the_usual_posts_of_its_days():
    first, second = (full.story for full in opened(profiled()).in_full)
    assert (first.size, first.artefact) == ("6.3 times the usual", "")
    assert first.drivers == "40 accounts took part, and 12 of them wrote half the posts."
    assert (second.size, second.ending) == ("", "It was still going on the last day.")


@pytest.mark.parametrize(
    ("about", "told"),
    [
        ({"top_author": 54}, "One account (ada) wrote 45% of its posts, enough to make most of this rise."),
        (
            {"copies": 96},
            "This rise is mostly repeated wording, as from reposts or a template: 80% of its posts",
        ),
    ],
)
def test_a_rise_that_a_bot_or_a_template_made_is_called_so_beside_the_lead(about, told):
    tables = profiled(**about)
    tables["burst_slices"] = tables["burst_slices"][:1]
    [caveat] = opened(tables).caveats
    assert caveat.startswith(told)
    [shared] = opened(tables, sharing=True).caveats
    assert shared == caveat.replace(" (ada)", "")


@pytest.mark.parametrize(("every", "is_flagged"), [(1, True), (5, False)])
def test_a_burst_after_a_gap_in_daily_posts_may_be_the_collection_resuming(every, is_flagged):
    tables = profiled()
    tables["burst_slices"] = [(A, march(51), march(52), 120, march(51), 80, 0.0, False, False, None)]
    tables["daily_counts"] = [("forum", march(day), 9, 9) for day in [*range(1, 31, every), 51, 52]]
    told = "Nothing was collected in the 20 days before, so this may only be the collection resuming."
    assert opened(tables).caveats == ([told] if is_flagged else [])


def test_the_only_author_of_a_study_is_no_bot():
    story = opened(profiled(authors=1, top_author=120)).in_full[0].story
    assert (story.artefact, story.drivers) == ("", "One account (ada) wrote it.")


def test_of_thirty_bursts_the_largest_are_told_in_full_and_a_change_in_collection_never():
    tables = without(*CHANGES, *DOMAINS)
    days = [march(1) + timedelta(3 * place) for place in range(30)]
    tables["burst_slices"] = [
        (
            f"burst-{day}",
            day,
            day,
            100 + place,
            day,
            9,
            5.0,
            False,
            False,
            "x entered" if place == 29 else None,
        )
        for place, day in enumerate(days)
    ]
    found = opened(tables)
    assert [full.story.burst.posts for full in found.in_full] == [125, 126, 127, 128]
    assert len(found.in_brief) == 26
    assert found.in_brief[-1].artefact == "This rise came from a change in collection: x entered."
    assert "flared up 29 times" in found.lead


def test_findings_rank_by_what_was_asked_and_then_by_the_posts_that_they_surely_account_for():
    def finding(topic, *evidence):
        return Finding(topic, "", topic, evidence=Evidence(*evidence) if evidence else None)

    large, unsure, asked = finding("a", 500), finding("b", 900, 0.1), finding("c", 5, 1, True)
    weak, void = finding("d"), finding("e", 900, 0)
    assert strongest([weak, unsure, void, large, asked]) == [asked, large, unsure]
    alike = [finding("a", posts) for posts in (900, 800, 700, 600)]
    assert strongest([*alike, large, unsure, asked]) == [asked, *alike[:3], unsure]


def test_sureness_is_what_the_cautious_end_leaves():
    assert [sureness(*ends) for ends in ((4, 1, 9), (-4, -9, -3), (4, -1, 9))] == [0.25, 0.75, 0]


ONLY_STABLE = "In all posts, with or without “bank”, the only stable theme is “west africa”"


@pytest.mark.parametrize(
    ("supports", "share", "told", "is_strong"),
    [
        ((0.05, 0.9), 0.4, f"{ONLY_STABLE} (20%). A larger one is too unsure to name.", True),
        ((0.05, 0.9), 0.1, f"{ONLY_STABLE} (5.0%). A larger one is too unsure to name.", False),
        (
            (0.05, 0.45),
            0.4,
            "None of the 2 themes is stable: each changes with the posts that are read.",
            False,
        ),
    ],
)
def test_a_theme_with_little_support_is_not_named_and_a_tiny_one_is_no_strong_finding(
    supports, share, told, is_strong
):
    connection = connect(small_tables())
    connection.execute("INSERT INTO community_counts (followed) VALUES (430)")
    connection.execute("INSERT INTO theme_trees (slice, k) VALUES ('all', 2)")
    for theme, (word, support) in enumerate(zip(("flimsy", "west_africa"), supports, strict=True), 1):
        connection.execute(
            "INSERT INTO theme_shares (slice, theme, terms, support, posts, share) VALUES ('all', ?, 1, ?, ?, ?)",
            [theme, support, 172 // theme, share / theme],
        )
        connection.execute(
            "INSERT INTO themes (slice, word, theme, leaf, texts, is_telling) VALUES ('all', ?, ?, 0, 9, true)",
            [word, theme],
        )
    summary = opening.gather(Reader(study(), connection), ["themes"]).summary
    assert [finding.text for finding in summary.strongest + summary.others] == [told]
    assert len(summary.strongest) == is_strong


def test_uncorrected_tests_make_no_strongest_finding():
    assert opened(small_tables(), ["change"]).summary.strongest
    assert not opened(small_tables(), ["change"], preset="paper").summary.strongest


def test_the_first_screen_has_the_one_timeline_and_no_unexplained_term():
    html = page(profiled())
    top = html.partition('<header id="top">')[2].partition("<nav")[0]
    assert (top.count('id="timeline-figure"'), html.count('id="timeline-figure"')) == (1, 1)
    assert all(f'id="story-{letter}"' in top for letter in "AB")
    assert B not in text_of(top)
    unexplained = text_of(re.sub(r'\w+<button class="explain"', "<button", top))
    assert "“river bank”" in unexplained
    assert not re.findall(
        r"\b(?:slice|domain|seed|pair|preset|cascade|subtheme)s?\b|_|\.toml| = ", unexplained
    )
    opens = set(re.findall(r'popovertarget="([\w-]+)"', html))
    assert opens == set(re.findall(r'<p popover id="([\w-]+)"', html)) >= {"term-q", "term-domain"}


def test_a_term_is_explained_once_and_never_within_the_posts_own_words():
    marked = explained("“theme <b>” is a theme among themes, with a domain.", "Its domain.")
    assert (
        re.sub("<button.*?</button>", "?", marked)
        == "“theme &lt;b&gt;” is a theme? among themes, with a domain."
    )
    assert "a topic" in with_meanings(marked)
    assert "semantic field" not in with_meanings(marked)


def test_every_term_of_a_template_has_exactly_one_meaning():
    package = Path(wordtide.__file__).parent
    meanings = Counter(
        term.lower()
        for path in package.rglob("terms.toml")
        for term in tomllib.loads(path.read_text("utf-8"))
    )
    used = {
        term.lower()
        for path in package.rglob("*.html")
        for term in re.findall(r'explain\("([^"]+)"\)', path.read_text("utf-8"))
    }
    assert len(used) > 30
    assert (used - set(meanings), [term for term, times in meanings.items() if times > 1]) == (set(), [])
