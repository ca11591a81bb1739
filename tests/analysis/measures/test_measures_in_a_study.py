"""Each kind of measure against a plain loop or the tables that it comes from, and what a new day costs."""

import random
import re
import shutil
from collections import Counter

import pytest
from helpers import planted
from helpers.masking import masked_copy
from helpers.studies import (
    FEW_RESAMPLES,
    command,
    every_table,
    make,
    rows,
    write_posts,
    write_settings,
    write_study,
)

import wordtide
from wordtide.settings import load_study
from wordtide.tables import TABLES


def planted_posts():
    """Half are about a lab. Some authors are called as the words of another theme are."""
    rng, authors = random.Random(0), [*planted.words("writer", 40), "user8", "user9", *planted.UNRELATED[1]]
    endings = ["", " We wear masks.", " A mask, @user7!", " Said the White House", " #N95 for us", *[""] * 8]
    for number in range(480):
        if number % 2:
            text = planted.text(rng, rng.choice(planted.SUBTHEMES), core=planted.CORE, seed_share=0.8)
        else:
            text = planted.text(rng, rng.choice(planted.UNRELATED))
        time = f"2021-03-0{number // 80 + 1}T12:00:00Z"
        yield {
            "id": f"p{number}",
            "time": time,
            "author": rng.choice(authors),
            "text": text + rng.choice(endings),
        }


POSTS = list(planted_posts())
QUERIES = {
    "masks": ("mask OR n95", r"\b(masks?|n95)\b"),
    "both": ("leak* AND NOT lab", r"^(?!.*\blab\b).*\bleak"),
    "phrase": ('"the white house" OR @user7', r"the white house|@user7"),
}
CATEGORIES = {"words.us": r"\b(we|us)\b", "words.home": r"\bhouse\b", "own.one": r"\bmask\b"}
MEASURES = {name: {"query": query} for name, (query, _) in QUERIES.items()} | {
    "words": {"dictionary": "user9.dic"},
    "own": {"dictionary": {"one": ["mask"], "user8": ["licensedentry"]}},
    "leaks": {"domain": "Lab", "subtheme": "leakaa"},
    "sport": {"theme": "Sportaa"},
    "gone": {"theme": "zebra"},
    "slip": {"query": "maks"},
}
SETTINGS = FEW_RESAMPLES | {"seeds": ["lab"], "query": "NOT commonaf", "measures": MEASURES}
COUNTED = [post for post in POSTS if "commonaf" not in post["text"]]
OWN_TABLES = ("query_matches", "query_forms", "measures", "measure_posts")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = write_study(tmp_path_factory.mktemp("measures"), POSTS, **SETTINGS)
    (folder / "user9.dic").write_text("%\n1\tus\n2\thome\n%\nwe\t1\nus\t1\nhouse\t2\nlicensedentry\t2\n")
    make(folder, "measures", "domain_daily")
    return folder


def yeses(folder, measure):
    found = rows(wordtide.open(folder), f"SELECT post_id FROM measure_posts WHERE measure = '{measure}'")
    return {post_id for (post_id,) in found}


def own_tables(folder):
    return every_table(folder, without=TABLES.keys() - set(OWN_TABLES))


@pytest.mark.slow
def test_queries_and_categories_say_yes_of_what_a_plain_loop_finds(made):
    results = wordtide.open(made)
    assert "said_the_white_house" in results.table("word_forms")["word"]
    assert sorted(results.table("query_matches")["post_id"]) == sorted(post["id"] for post in COUNTED)
    counts = dict(rows(results, "SELECT measure, posts FROM measures"))
    for name, pattern in (CATEGORIES | {name: pattern for name, (_, pattern) in QUERIES.items()}).items():
        expected = {post["id"] for post in COUNTED if re.search(pattern, post["text"].lower())}
        assert yeses(made, name) == expected
        assert counts[name] == len(expected) > 0


@pytest.mark.slow
def test_domains_and_themes_agree_with_their_own_tables(made):
    results = wordtide.open(made)

    def by_day(measure):
        return dict(
            rows(results, f"SELECT day, count(*) FROM measure_posts WHERE measure = '{measure}' GROUP BY day")
        )

    daily = rows(results, "SELECT day, posts, domain_posts FROM domain_daily")
    assert by_day("domain:lab") == {day: posts for day, _, posts in daily if posts} != {}
    assert Counter(results.table("query_matches")["day"]) == {day: posts for day, posts, _ in daily if posts}
    of_word = "JOIN domain_words USING (subtheme) WHERE word = 'leakaa'"
    assert by_day("leaks") == dict(rows(results, f"SELECT day, posts FROM subtheme_daily {of_word}")) != {}

    themes = rows(
        results,
        "SELECT word, posts, share FROM themes JOIN theme_shares USING (slice, theme) WHERE slice = 'all'",
    )
    sizes = {word: (posts, pytest.approx(share)) for word, posts, share in themes}
    measured = rows(
        results,
        "SELECT measure, words, posts FROM measures WHERE kind = 'theme' AND one_in = 1 ORDER BY place",
    )
    for _, words, posts in measured:
        assert sizes[words[0]] == (posts, posts / len(COUNTED))
    (declared, words, posts), *unasked = measured
    assert (declared, words[0][:5], posts) == ("sport", "sport", sizes["sportaa"][0])
    assert [name for name, *_ in unasked] == ["theme:" + "+".join(words[:3]) for _, words, _ in unasked]
    assert unasked[0][2] == max(posts for word, posts, _ in themes if not word.startswith("sport"))
    assert len({words[0] for _, words, _ in measured}) == len(measured) >= 5


@pytest.mark.slow
def test_a_query_that_finds_nothing_says_so(made):
    found = rows(wordtide.open(made), "SELECT posts, notice FROM measures WHERE measure = 'slip'")
    assert found == [(0, "No post matches the query.")]


@pytest.mark.slow
def test_a_word_of_no_theme_judges_nothing_and_says_so(made):
    [(one_in, posts, notice)] = rows(
        wordtide.open(made), "SELECT one_in, posts, notice FROM measures WHERE measure = 'gone'"
    )
    assert (one_in, posts) == (None, None)
    assert notice.startswith("“zebra” is no word of any theme.")


@pytest.mark.parametrize(
    ("measure", "told"),
    [
        ({"domain": "labs"}, "measures.m: 'labs' is no seed.*Did you mean 'lab'"),
        ({"query": "mask AND"}, "query of measures.m 'mask AND' cannot be read"),
        ({"theme": 3}, "a refresh numbers the themes anew"),
        ({"query": "a", "theme": "b"}, "both `query` and `theme`"),
        ({"subtheme": "b"}, "`subtheme` needs `domain`"),
        ({"query": " "}, "`query` is empty"),
        ({"dictionary": "absent.dic"}, "there is no file"),
    ],
)
def test_a_wrong_measure_is_refused_before_any_work(tmp_path, measure, told):
    write_study(tmp_path, ["a post"], seeds=["lab"], measures={"m": measure})
    assert re.search(told, command("run", tmp_path, code=2).stderr)
    assert not list(tmp_path.rglob("*.parquet"))


def test_a_new_day_is_matched_alone_unless_an_old_one_has_the_form_that_it_brings(tmp_path):
    def posts(day, *texts, language="en"):
        return [
            {"id": f"{day}-{number}", "time": f"2021-03-{day:02}T12:00:00Z", "lang": language, "text": text}
            for number, text in enumerate(texts)
        ]

    def add(day, *texts, **more):
        write_posts(folder / f"{day}.csv", posts(day, *texts, **more))
        return make(folder, "query_matches").get("query_matches")

    def matches():
        return dict(rows(wordtide.open(folder), "SELECT post_id, measures FROM query_matches"))

    folder = tmp_path / "study"
    measures = {"masks": {"query": "mask"}, "bans": {"query": "ban"}, "own": {"dictionary": {"us": ["we"]}}}
    write_settings(folder, query="NOT advert", measures=measures)
    # Enough that a few more posts leave the lexicon as it is.
    texts = [f"{word} {other}" for word in ("a mask", "the ban", "an advert") for other in planted.COMMON]
    write_posts(folder / "1.csv", posts(1, *texts))
    write_posts(folder / "2.csv", posts(2, "los bans no sirven", language="es"))
    add(3, "a quiet day")
    assert matches()["2-0"] == []

    assert add(4, "we wear masks", "two adverts") == ["2021-03-04|posts"]
    assert matches()["4-0"] == ["masks", "own.us"]
    assert "4-1" not in matches()

    assert add(5, "more bans") == ["2021-03-02|posts", "2021-03-05|posts"]
    assert matches()["2-0"] == ["bans"]
    fresh = shutil.copytree(folder, tmp_path / "fresh", ignore=shutil.ignore_patterns("warehouse"))
    make(fresh, "query_matches")
    assert own_tables(fresh) == own_tables(folder)


@pytest.mark.slow
def test_an_edited_dictionary_is_applied_and_one_that_is_only_saved_again_is_not(study):
    path = study / "user9.dic"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert make(study, "measures") == {}
    path.write_text("%\n1\tus\n%\nwe\t1\n")
    assert "query_matches" in make(study, "measures")
    assert yeses(study, "words.us") == {post["id"] for post in COUNTED if " We " in post["text"]}
    assert yeses(study, "words.home") == set()


@pytest.mark.slow
def test_a_refresh_equals_a_fresh_run(study, made):
    write_posts(study / "posts.csv", POSTS[:-80])
    write_settings(
        study, **SETTINGS | {"measures": {"masks": {"query": "n95"}, "sport": {"theme": "foodaa"}}}
    )
    make(study, "measures", accept_loss=True)
    write_study(study, POSTS, **SETTINGS)
    make(study, "measures")
    assert own_tables(study) == own_tables(made)


@pytest.mark.slow
def test_a_shared_copy_has_no_entry_of_a_dictionary_and_no_name_of_an_author(study):
    with masked_copy(load_study(study)) as (shared, masked):
        told = repr([shared.settings.model_dump(), masked.sql("FROM measures").fetchall()])
        names = {name for (name,) in masked.sql("SELECT measure FROM measure_posts").fetchall()}
    assert {"masks", "phrase", "words.us", "domain:lab"} < names
    assert any(name.startswith("theme:(word-") for name in names)
    assert list(shared.settings.measures) == list(MEASURES)
    assert re.findall("licensedentry|user7|user8|user9|food", told + repr(names)) == []
