import re
import subprocess
import sys
import tomllib
from importlib.metadata import version

import pytest
from helpers import planted
from helpers.small_study import (
    A_TO_B,
    CHANGES,
    DOMAINS,
    connect,
    march,
    page,
    small_tables,
    study,
    text_of,
    without,
)
from helpers.studies import make, write_settings, write_study

import wordtide
from wordtide.core.study import Study
from wordtide.demo import write_demo
from wordtide.display.reading import Reader
from wordtide.report.methods import methods_text, write_methods
from wordtide.report.tables_read import TABLES_READ
from wordtide.resources.warehouse import Warehouse
from wordtide.settings import load_study


def methods(tables=None, **settings):
    return methods_text(Reader(study(**settings), connect(small_tables() if tables is None else tables)))


@pytest.fixture(scope="module")
def text():
    return methods()


@pytest.mark.parametrize(
    "expected",
    [
        "We read 1,436 rows from 1 file of 1 source and kept 1,430 posts, dated 1–10 Mar 2024 (time zone UTC).",
        "We left out 6 rows (duplicate: 4, bad time: 2).",
        "2 bursts with 370 posts (3–4 Mar 2024 and 9–10 Mar 2024, still open)",
        "in the bursts taken together (370 posts, 300 distinct texts)",
        "a threshold scaled to the amount of text (3)",
        "the first network had 8 words, and the cascade stopped at level 2 (6 words), where every group",
        "Its 200 distinct texts fell into 3 statistical senses, of which the commonest (180 texts)",
        "Of the level's words, 1 was removed",
        "5 words in 2 subthemes, and 1 of these words has a stability under 0.5.",
        "the burst of 3–4 Mar 2024 with the burst of 9–10 Mar 2024 (3 pairs tested, 1 rose, 1 fell)",
        f"Wordtide {version('wordtide')}, under its “careful” preset and with the random seed 1. No setting",
    ],
)
def test_it_says(text, expected):
    assert expected in text


def test_the_page_has_the_same_text_to_copy(text):
    copied = re.search(r"(?s)<div data-copy.*?</div>", page(small_tables()))[0]
    assert text_of(copied) == " ".join(text.split()[1:])


def test_it_tells_the_test_that_ran_and_not_the_one_that_was_asked_for(text):
    assert "was not clustered by author, which takes 5 known authors" in text
    assert "Bell" not in text
    ran = "Shares of distinct posts: two-proportion z-test, clustered by author, with p from Fisher's exact test."
    clustered = methods(small_tables() | {"change_tests": [(A_TO_B, ran, 3, 12, 20, 3, 1, 1)]})
    assert "from the variance clustered by author (Bell & McCaffrey, 2002)" in clustered
    assert "this applied in the comparison" in clustered
    assert "this applied in no comparison" in text


def test_it_counts_the_reviews_choices_apart_from_the_cascades(text):
    assert "it has gained 1 word" in text
    dropped = [("bank", word, "dropped", "review.toml") for word in ("today", "unheard")]
    reviewed = methods(small_tables() | {"domain_review": dropped})
    assert "In our review, we dropped 1 word." in reviewed
    assert "lack of company" not in reviewed
    older = methods(without("domain_review"), domains={"bank": {"drop": ["today"]}})
    assert "1 was removed for lack of company or of a link with the seed, or in our review." in older


def test_only_what_ran_is_told_and_only_what_is_cited_is_listed():
    def outline(tables, **settings):
        paragraphs, references = write_methods(Reader(study(**settings), connect(tables)))
        return list(paragraphs)[3:-1], [entry.split(",")[0] for entry in references]

    networks = ["Word pairs", "Semantic domains", "Change between slices"]
    assert outline(small_tables()) == (networks, ["Barbaresi", "Benjamini", "Danowski", "Traag"])
    assert outline(small_tables(), preset="paper") == (networks, ["Clauset", "Danowski"])
    assert outline(without(*CHANGES, *DOMAINS), text={"forms": False}) == ([], [])


def test_forms_phrases_and_negators_are_told_as_they_were_set(text):
    told = ["dictionaries of simplemma", "A name had capitals in at least", "Negators were kept"]
    assert [sentence in text for sentence in [*told, "Snowball", "neither stemmed"]] == [True] * 3 + [
        False
    ] * 2
    for key, sentence in zip(["forms", "find_phrases", "negation"], told, strict=True):
        without_it = methods(text={key: False})
        assert [other for other in told if other not in without_it] == [sentence]
    assert "neither stemmed nor lemmatized" in methods(preset="paper")


def test_overrides_are_those_from_the_chosen_preset():
    changed = {"pairs": {"radius": 3, "weight": "texts"}, "change": {"alpha": 0.01}, "barriers": {}}
    assert "preset's: change.alpha = 0.01.\n" in methods(**changed)
    assert 'preset\'s: pairs.weight = "texts"; change.alpha = 0.01.\n' in methods(preset="paper", **changed)


def test_it_names_no_author_community_or_path():
    tables = small_tables(source="secret")
    tables["slices"].append(("secret", "declared", march(2), march(5), 77, ""))
    tables["slice_sizes"].append(("secret", 70, 200, 3, 2))
    text = methods(
        tables,
        title="secret",
        query="flood AND (@secret OR @secret_two)",
        sources={"secret": {"paths": ["secret.csv"], "communities": ["secret"]}},
        text={"drop": "secret.txt", "keep": ["secret"], "replace": {"secret": "x"}},
        slices={"secret": {"communities": ["secret"], "sources": ["secret"], "query": "@secret"}},
        cascade={"slice": "secret"},
        leads={"communities": ["secret"]},
        senses={"model": "../secret"},
        barriers={
            "contact": "secret",
            "publishers": "secret.csv",
            "culture": {"path": "secret.csv", "year": 2019},
            "concepts": {"anchors": "secret.csv"},
            "events": {"sources": ["secret"]},
        },
    )
    assert "secret" not in text
    assert "“flood AND (@account OR @account)”" in text
    assert "Slice S1 has 77 posts (2–5 Mar 2024, from 1 source, from 1 community" in text
    assert "barriers.culture.year = 2019" in text


def test_a_frozen_result_keeps_the_version_that_made_it(tmp_path):
    (tmp_path / "frozen.toml").write_text('versions = { wordtide = "0.0.7" }')
    assert "Wordtide 0.0.7," in methods_text(
        Reader(Study(tmp_path, study().settings), connect(small_tables()))
    )


LEADS = {"communities": ["north", "south"]}
RUNS = {
    "careful": (
        {"leads": LEADS},
        ["weighted Leiden", "negative binomial", "most informative", "prewhitened", "Bell & McCaffrey"],
        ["Clauset", "Euclidean", "without correction", "as there was no burst"],
    ),
    "paper": (
        {"preset": "paper", "leads": LEADS},
        [
            "unweighted Clauset",
            "rise of 500 posts",
            "No burst",
            "as there was no burst",
            "correlated as they were",
        ],
        ["Leiden", "Benjamini", "lack of company", "Change between", "near copies"],
    ),
    "changed": (
        {
            "random_seed": 7,
            "query": "NOT sportaa",
            "bursts": {"declared": [{"from": first, "to": last} for first, last in planted.BURSTS]},
            "pairs": {"radius": 2, "min_count": 6, "ordered": True},
            "cascade": {"algorithm": "louvain", "slice": "all", "prune": False, "resamples": 3},
            "domains": {"lab": {"level": 1, "keep": ["zebra"], "drop": ["coreaa", "coreab", "unheard"]}},
            "change": {"cluster": False, "correction": "none", "alpha": 0.01},
            "themes": {"k": 4, "linkage": "average", "splits": 3},
        },
        [
            "set by date",
            "radius of 2 words",
            "fixed threshold of 6",
            "we chose level 1",
            "we dropped 2 words and added 1 word",
            "p < 0.01, without correction",
            "themes was 4, by our choice",
            "6 random halves",
            "random seed 7",
        ],
        ["Leiden", "Ward", "within its comparison", "negative binomial", "Leads and lags"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", RUNS)
def test_a_real_run_is_told_as_its_tables_have_it(tmp_path, name):
    settings, said, unsaid = RUNS[name]
    make(write_study(tmp_path, planted.corpus(20), seeds=["lab"], **settings))
    results = wordtide.open(tmp_path)
    # No paper has the shares, whose tests are corrected under either preset.
    text = methods_text(
        Reader(load_study(tmp_path), results.connect()), without=["Measures and their shares"]
    )
    level = results.cascade_levels.filter("chosen").row(0, named=True)
    size = results.slice_sizes.filter(slice=level["slice"]).row(0, named=True)
    said = [
        *said,
        f"{results.slices.filter(slice='all')['posts'].item():,} posts",
        f"{size['texts']:,} distinct texts",
        f"level {level['level']} ({level['words']} words)",
        f"has {len(results.domain_words)} words in {results.domain_words['subtheme'].n_unique()} subtheme",
    ]
    for _, tests in results.ztest_deltas.group_by("comparison"):
        z = tests.filter("significant")["z"]
        said.append(f"({len(tests):,} pairs tested, {(z > 0).sum()} rose, {(z < 0).sum()} fell)")
    assert [it for it in said if it not in text] == []
    assert [it for it in unsaid if it in text] == []
    assert re.search(rf"whose weight reached [^.]*\b{size['min_count']}\b", text)


DEMO = {
    "careful": (
        ["shift in their contexts", "against control words", "Whole events were held out", "labels balanced"],
        ["Wilcoxon", "with no test", "letters"],
    ),
    "paper": (
        [
            "of at least 4 letters with at least 100 uses",
            "with no test",
            "that test cannot reach",
            "Articles were held out",
        ],
        ["control words", "ranked by the shift", "labels balanced"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("preset", DEMO)
def test_meanings_axes_and_barriers_are_told_as_their_tables_have_them(tmp_path, preset):
    write_demo(tmp_path)
    settings = tomllib.loads((tmp_path / "study.toml").read_text(encoding="utf-8"))
    settings["barriers"]["classifiers"] |= {"models": ["naive_bayes"], "folds": 3}
    settings["meaning"] |= {"epochs": 2}
    write_settings(tmp_path, **settings, preset=preset)
    make(
        tmp_path,
        "axis_scores",
        "word_maps",
        "word_courses",
        "barrier_scores",
        "barrier_counts",
        "change_tests",
    )
    results, warehouse = wordtide.open(tmp_path), Warehouse(tmp_path)
    with warehouse.connect(warehouse.catalog(), TABLES_READ) as connection:
        paragraphs = write_methods(Reader(load_study(tmp_path), connection)).paragraphs
    text, (said, unsaid) = " ".join(paragraphs.values()), DEMO[preset]
    known = results.barrier_counts.filter(category="all", label="labelled")
    said = [
        *said,
        "30 dimensions, a window of 5, a minimum count of 5 and 2 epochs",
        f"we ranked {len(results.meaning_change)} words",
        f"neighbours of {results.word_maps['word'].n_unique()} words",
        f"{len(results.news_articles):,} articles in {results.news_articles['event_id'].n_unique()} events",
        *(f"{events} ({barrier})" for barrier, events in known["barrier", "events"].rows()),
        "We trained naive Bayes on TF-IDF",
        "3-fold",
    ]
    assert [it for it in said if it not in text] == []
    assert [it for it in unsaid if it in text] == []
    assert not {"Word senses", "Semantic domains", "Themes"} & paragraphs.keys()


def test_the_report_loads_no_library_of_the_analyses():
    code = "import sys, wordtide.report.page; print(*{'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_garbled_text_the_comparison_texts_and_the_direction_of_a_rise_are_told():
    told = methods(
        small_tables() | {"garbled_files": [("forum", "forum.csv", 12, 3)]}, languages=["en"], query="bank"
    )
    assert "had garbled was kept as it was in 12 posts" in told
    assert "taken from all posts read in those languages, whatever the query" in told
    assert "A pair rose if its share was larger in the slice named second." in told


def test_the_stop_lists_are_named():
    assert "They came from Wordtide's lists of function words." in methods()
    assert "for English, and else from stopwordsiso." in methods(preset="paper")
    assert "They came from" not in methods(text={"stop_words": False})
