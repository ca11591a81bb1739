"""Names and merges: which theme an entry lands on, and what a study makes of it."""

import re
import shutil
from collections import Counter
from datetime import date

import networkx as nx
import polars as pl
import pytest
from helpers.planted_themes import theme_words, themed_texts
from helpers.studies import command, every_table, make, rows, write_settings, write_study

import wordtide
from wordtide.analysis.themes.names import Placed, cut_themes, place, place_all
from wordtide.core.errors import UserError
from wordtide.settings import load_study

CUT = {1: list("abcdefgh"), 2: list("ijkl"), 3: list("mn")}


@pytest.mark.parametrize(
    ("entry", "parts", "nearest", "notice"),
    [
        (["dcba"], (1,), None, None),
        (["abcz"], (1,), None, None),
        (["abd"], (1,), None, None),
        (["mn", "ijkl"], (2, 3), None, None),
        # The tree has joined the two by itself.
        (["abcd", "efgh"], (1,), None, None),
        # A larger theme swallowed it.
        (["efgh"], (), 1, "other terms lead"),
        (["abij"], (), 1, "No theme has more than 2 of its 4 terms"),
        (["wxyz"], (), None, "none of its terms"),
        (["a"], (), 1, "1 term for a theme, too few"),
        (["abcd", "wxyz"], (), None, "none of its terms for part 2 of the merge"),
    ],
)
def test_an_entry_lands_only_on_themes_that_its_terms_lead(entry, parts, nearest, notice):
    placed = place(entry, CUT)
    assert placed[:2] == (parts, nearest)
    assert notice in placed.notice if notice else placed.notice is None


def test_two_entries_for_one_theme_both_go_without():
    placed = place_all([["abcd"], ["ijkl", "abc"], ["mn"]], CUT)
    assert [one.parts for one in placed] == [(), (), (3,)]


def test_a_merge_has_its_branchs_support_or_the_least_that_its_parts_allow():
    terms = pl.DataFrame({"leaf": range(6), "part": [1, 1, 2, 2, 3, 3]})
    joins = [(6, 0, 1, 0.9), (7, 2, 3, 0.3), (8, 4, 5, 0.8), (9, 6, 7, 0.6), (10, 9, 8, None)]
    branches = pl.DataFrame(joins, ["branch", "left_node", "right_node", "support"], orient="row")

    def merged(*parts):
        return cut_themes(terms, branches, [Placed(parts)]).rows()

    assert merged(1, 2) == [(1, 1, 0.6), (2, 1, 0.6), (3, 3, 0.8)]
    assert merged(1, 3) == [(1, 1, 0.7), (2, 2, 0.3), (3, 1, 0.7)]
    assert merged(2, 3)[1:] == [(2, 2, 0.1), (3, 2, 0.1)]


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ([{"name": "3", "terms": ["a"]}], "taken for a theme's number"),
        ([{"name": " ", "terms": ["a"]}], "name is empty"),
        ([{"name": "x" * 61, "terms": ["a"]}], "60 characters at most"),
        ([{"name": "A", "terms": [3]}], "numbers the themes anew"),
        ([{"name": "A", "terms": []}], "List the theme's first terms"),
        ([{"terms": ["a"], "merge": ["b", "c"]}], "a list of terms for each theme"),
        ([{"terms": ["a"]}], "needs a `name`"),
        ([{"name": "Flu", "terms": ["a"]}, {"name": "flu", "terms": ["b"]}], "two themes are named 'flu'"),
    ],
)
def test_a_faulty_entry_is_refused(tmp_path, named, message):
    write_settings(tmp_path, themes={"named": named})
    with pytest.raises(UserError, match=re.escape(message)):
        load_study(tmp_path)


THEMES = theme_words(4, size=6)
POSTS = [
    {
        "id": f"{day}-{at}",
        "time": f"2021-03-0{day}T12:00Z",
        "text": " ".join(words),
        "author": f"writer{at % 40}",
    }
    for day in (1, 2)
    for at, (_, words) in enumerate(themed_texts(day, THEMES, [4, 3, 2, 2], 220, stray=0))
]
PLAIN = {"splits": 3, "days": [date(2021, 3, 1), date(2021, 3, 2)]}
MARKUP = "=<b>Rain</b> & writer7"
NAMED = [
    {"name": MARKUP, "terms": [word.upper() for word in THEMES[0]], "merge": [THEMES[3]]},
    {"name": "Second", "terms": THEMES[1]},
    {"name": "Lost", "terms": [*THEMES[2][:2], "unheard", "unseen"]},
    {"terms": THEMES[0], "merge": [THEMES[1]], "slice": "day-2021-03-01"},
    {"name": "Nowhere", "terms": THEMES[0], "slice": "burst-2000-01-01"},
]
MEASURES = {"rain": {"theme": MARKUP}, "lost": {"theme": "lost"}, "fourth": {"theme": THEMES[3][0]}}


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    """A study that was named after its first run, its tables before that, and the parts that were made anew."""
    folder = write_study(tmp_path_factory.mktemp("names"), POSTS, themes=PLAIN)
    make(folder)
    before = every_table(folder)
    posts = wordtide.open(folder).sql("FROM theme_posts JOIN themes USING (slice, theme) WHERE slice = 'all'")
    held = [set(posts.filter(word=words[0])["post_id"]) for words in THEMES]
    write_settings(folder, themes=PLAIN | {"named": NAMED}, measures=MEASURES)
    return folder, before, held, make(folder)


@pytest.mark.slow
def test_a_merged_theme_is_one_theme_everywhere_and_no_tree_is_fitted_again(renamed):
    folder, _, held, made = renamed
    results, both = wordtide.open(folder), held[0] | held[3]
    assert all(part.startswith("names of ") for part in made["themes"])
    [(number, terms, posts, share)] = results.theme_shares.filter(theme_name=MARKUP)[
        "theme", "terms", "posts", "share"
    ].rows()
    assert (terms, posts, share) == (12, len(both), len(both) / len(POSTS))
    assert set(results.themes.filter(slice="all", theme=number)["word"]) == {*THEMES[0], *THEMES[3]}
    assert sorted(results.theme_posts.filter(theme_name=MARKUP)["post_id"]) == sorted(both)
    for measure in ("rain", "fourth"):
        assert sorted(results.measure_posts.filter(measure=measure)["post_id"]) == sorted(both)
    leading = results.measures.filter(measure="rain")["words"].item()
    assert [sum(word in THEMES[part] for word in leading[:4]) for part in (0, 3)] == [2, 2]
    assert command("posts", folder, "--theme", number, "--count").stdout.split()[0] == str(len(both))
    assert Counter(results.theme_shares["slice"]) == {"all": 3, "day-2021-03-01": 3, "day-2021-03-02": 4}
    assert Counter(results.theme_changes["side"]) == {"a": 3, "b": 4}
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "=&lt;b&gt;Rain&lt;/b&gt; &amp; writer7" in page
    assert "<b>Rain" not in page
    assert "Theme: Second" in page
    assert "We merged 4 themes into 2" in page
    assert "The name “Lost” fits no theme, and is not used." in page


@pytest.mark.slow
def test_a_name_that_fits_no_theme_is_told_and_not_used(renamed):
    results = wordtide.open(renamed[0])
    assert rows(results, "SELECT theme_name, notice FROM theme_names WHERE theme IS NULL ORDER BY ALL") == [
        ("Lost", "No theme has more than 2 of its 4 terms."),
        ("Nowhere", "Its slice has no themes."),
    ]
    assert set(results.theme_shares["theme_name"]) == {MARKUP, "Second", None}
    assert rows(results, "SELECT posts, notice FROM measures WHERE measure = 'lost'") == [
        (None, "The name “Lost” fits no theme.")
    ]


@pytest.mark.slow
def test_a_shared_copy_keeps_the_names_but_for_people_and_rare_terms(renamed, tmp_path):
    folder = shutil.copytree(renamed[0], tmp_path / "study")
    command("export", folder, "--share", "--only", "csv", "--only", "report", "--only", "gexf")
    shared = "".join(path.read_text("utf-8") for path in (folder / "exports").rglob("*.*"))
    assert "writer7" not in shared
    assert "unheard" not in shared
    [shares] = (folder / "exports").rglob("theme_shares.csv")
    assert {"Second", "'=<b>Rain</b> & (name-1)"} <= set(pl.read_csv(shares)["theme_name"])
    [network] = (folder / "exports").rglob("slice/all.gexf")
    assert nx.read_gexf(network).nodes[THEMES[1][0]]["theme_name"] == "Second"


@pytest.mark.slow
def test_taking_the_names_out_gives_the_first_tables_again_and_a_cut_leaves_the_tree(renamed, tmp_path):
    folder = shutil.copytree(renamed[0], tmp_path / "study")
    write_settings(folder, themes=PLAIN)
    assert make(folder)["themes"] == []
    assert every_table(folder) == renamed[1]
    write_settings(folder, themes=PLAIN | {"cut": {"all": 6}})
    assert make(folder, "themes")["themes"] == ["all"]
    results = wordtide.open(folder)
    assert dict(results.theme_trees["slice", "k"].rows()) == {
        "all": 6,
        "day-2021-03-01": 4,
        "day-2021-03-02": 4,
    }
    assert results.theme_branches.rows() == renamed[1]["theme_branches"]
