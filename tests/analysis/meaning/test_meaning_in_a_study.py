"""Change of meaning as a study makes it, and as its report shows it."""

import random
from collections import Counter

import numpy as np
import polars as pl
import pytest
from helpers.browsing import browsing, needs_chromium
from helpers.planted_meaning import TOPICS, exchange, sentences
from helpers.studies import (
    command,
    holders,
    make,
    rows,
    write_posts,
    write_settings,
    write_study,
)
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cosine

import wordtide
from wordtide.core.errors import UserError

pytestmark = pytest.mark.slow

NAME = TOPICS[3][6]
YEARS = {"slices": {str(year): {"from": f"{year}-01-01", "to": f"{year}-12-31"} for year in (2019, 2020)}}
YEARS["comparisons"] = {"years": {"a": "2019", "b": "2020", "meaning": True}}
SMALL = {"dimensions": 20, "epochs": 2}


def dated(posts):
    return [
        {
            "id": post["id"],
            "author": post["author"],
            "time": f"{2019 + post['group']}-{post['id'] % 12 + 1:02}-01",
            "lang": "en",
            "text": post["text"],
        }
        for post in posts
    ]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    posts = sentences(1, 4000)
    changed = exchange(posts, 1, pairs=2)
    for post in (it for it in posts if it["group"]):
        post["text"] = post["text"].replace(TOPICS[4][1], NAME.title() + " <b>")
    folder = write_study(
        tmp_path_factory.mktemp("meaning"),
        dated(posts),
        **YEARS,
        meaning=SMALL | {"words": [NAME, "absent"], "follow": "year"},
        # The report needs every table, and these tests read neither pairs nor themes.
        pairs={"radius": 1, "min_count": 30},
        themes={"splits": 3, "terms": 4},
    )
    make(folder)
    return folder, changed


def test_the_planted_words_lead_the_table_and_the_report(planted):
    folder, changed = planted
    results = wordtide.open(folder)
    significant = results.meaning_change.filter("significant")
    assert set(significant.top_k(5, by="score")["word"]) == {*changed, NAME}
    assert results.meaning_change.filter("likely_name")["word", "kind"].rows() == [(NAME, "name")]
    assert set(significant.bottom_k(4, by="rank")["word"]) == changed
    assert rows(results, "SELECT word, kind FROM surging_words") == [(TOPICS[4][1], "gone")]
    assert rows(results, "SELECT word, period, count > 30, moved FROM word_courses") == [
        ("absent", "2019", False, None),
        ("absent", "2020", False, None),
        (NAME, "2019", True, None),
        (NAME, "2020", True, True),
    ]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert f"<mark>{NAME.title()}</mark> &lt;b&gt;" in page
    assert "could not be tested. Untested: 2019 and 2020 (under 30 uses)." in page
    assert "Untested: it needs 30 uses on each side" in page
    assert f"Names: “{NAME}”." in page


@needs_chromium
def test_a_long_verdict_leaves_a_followed_word_on_one_line(planted):
    with browsing(planted[0] / "report.html") as page:
        word = page.locator("#course-1 > summary > b")
        height = word.locator("bdi").bounding_box()["height"]
        page.locator("#course-1 > summary > span").evaluate("it => it.append(' Untested.'.repeat(40))")
        assert word.locator("bdi").bounding_box()["height"] == height


def test_counts_equal_a_loop_and_examples_hold_their_word(planted):
    results = wordtide.open(planted[0])
    texts = {
        text.lower().replace(" <b>", "")
        for text in results.raw_posts.filter(pl.col("day").dt.year() == 2020)["text"]
    }
    uses = Counter(word for text in texts for word in text.split())
    assert all(
        uses[word] == count for word, count in rows(results, "SELECT word, count_b FROM meaning_change")
    )
    assert rows(
        results,
        "SELECT DISTINCT contains(lower(text), word), year(day)::VARCHAR = slice "
        "FROM meaning_examples JOIN raw_posts USING (source, post_id)",
    ) == [(True, True)]


def test_the_paper_preset_equals_gensim_and_scipy(tmp_path):
    from gensim.models import Word2Vec

    posts = dated(sentences(2, 4000))
    left_out = [
        posts[0] | {"id": "copy", "text": posts[0]["text"].upper() + " 42 @someone"},
        posts[0] | {"id": "short", "text": "only nine words are in this post of mine"},
        posts[0]
        | {"id": "german", "lang": "de", "text": "eins zwei drei vier fünf sechs sieben acht neun zehn elf"},
    ]
    make(
        write_study(tmp_path, posts + left_out, **YEARS, preset="paper", meaning={"exact": True}),
        "meaning_change",
    )
    results, models = wordtide.open(tmp_path), []
    for year in ("2019", "2020"):
        texts = results.meaning_texts.filter(slice=year)["text"].to_list()
        assert sorted(texts) == sorted({post["text"] for post in posts if post["time"].startswith(year)})
        (tmp_path / "texts").write_text("\n".join(texts) + "\n")
        models.append(
            Word2Vec(
                corpus_file=str(tmp_path / "texts"),
                vector_size=300,
                window=5,
                min_count=5,
                sg=0,
                workers=1,
                seed=1,
            ).wv
        )
    shared = sorted(set(models[0].index_to_key) & set(models[1].index_to_key))
    a, b = (np.array([model.get_vector(word, norm=True) for word in shared]) for model in models)
    b = b @ orthogonal_procrustes(b, a)[0]
    expected = {
        word: pytest.approx(cosine(a[row], b[row]), abs=1e-5)
        for row, word in enumerate(shared)
        if len(word) > 3 and min(model.get_vecattr(word, "count") for model in models) >= 100
    }
    assert len(expected) > 20
    assert (
        dict(
            rows(
                results,
                "SELECT word, distance FROM meaning_change WHERE score = distance AND significant IS NULL",
            )
        )
        == expected
    )


def test_models_are_shared_and_retrained_only_when_their_texts_change(tmp_path):
    posts = dated(sentences(3, 4000))
    both = YEARS | {
        "comparisons": YEARS["comparisons"] | {"back": {"a": "2020", "b": "2019", "meaning": True}}
    }
    assert make(write_study(tmp_path, posts, **both, meaning=SMALL), "aligned_embeddings")[
        "word_vectors"
    ] == ["2019", "2020"]
    late = next(post for post in posts if post["time"] >= "2020")
    copy = next(post for post in posts if post["time"] < "2020") | {"id": "copy"}
    # The two differ only in a stop word.
    write_posts(
        tmp_path / "posts.csv",
        [post | {"text": post["text"] + " the" * (post is late)} for post in [*posts, copy]],
    )
    assert make(tmp_path, "aligned_embeddings")["word_vectors"] == ["2020"]
    write_settings(tmp_path, **both, meaning=SMALL | {"min_uses": 40})
    assert "word_vectors" not in make(tmp_path, "meaning_change")


def test_the_score_depends_on_neither_training_nor_the_order_of_rows(tmp_path):
    posts = sentences(4, 4000)
    exchange(posts, 4)
    tables = []
    for name, given in {"a": dated(posts), "b": random.Random(0).sample(dated(posts), 4000)}.items():
        make(write_study(tmp_path / name, given, **YEARS, meaning=SMALL), "meaning_change")
        tables.append(wordtide.open(tmp_path / name).meaning_change.drop("distance"))
    assert tables[0].equals(tables[1])
    assert tables[0]["significant"].sum() >= 5


def test_an_edit_of_capitals_alone_changes_the_names_and_trains_nothing(tmp_path):
    posts = dated(sentences(3, 4000))
    make(write_study(tmp_path, posts, **YEARS, meaning=SMALL), "meaning_change")
    write_posts(
        tmp_path / "posts.csv", [it | {"text": it["text"].replace(NAME, NAME.title())} for it in posts]
    )
    assert not make(tmp_path, "meaning_change").get("word_vectors")
    assert wordtide.open(tmp_path).meaning_change.filter("likely_name")["word"].to_list() == [NAME]


def test_title_case_makes_no_names_and_templates_are_marked(tmp_path):
    places = TOPICS[0][:12]
    posts = [{"title": f"Fresh Hope For Texas {place}"} for place in places + TOPICS[1]]
    posts += [
        {"title": "Hope Or Fear", "text": f"{place} doctors in Texas {other} hope by DM. Luckily {place}"}
        for place in places
        for other in TOPICS[2][:2]
    ]
    notice = "please contact moderators concerning questions since robots perform removals automatically here"
    posts += [{"text": f"{' '.join(TOPICS[3][n : n + 3])} {notice}"} for n in (0, 3, 6)]
    posts = [{"id": n, "time": "2020-01-01", "title": "", "text": ""} | post for n, post in enumerate(posts)]
    sources = {"posts": {"paths": ["posts.csv"], "columns": {"text": ["title", "text"]}}}
    kept = {"keep": ["fresh hope", "doctors in texas", "hope by dm"]}
    settings = {"sources": sources, "meaning": {"words": "hope", "follow": "year"}, "templates": kept}
    write_posts(tmp_path / "posts.csv", posts)
    write_settings(tmp_path, **settings)
    make(tmp_path, "meaning_words")
    words = wordtide.open(tmp_path).meaning_words
    cases = {word: tuple(shares) for word, *shares in words["word", "capitals", "all_capitals"].rows()}
    assert [cases[word] for word in ("texas", "hope", "dm", "luckily", "fresh")] == [
        (1, 0),
        (0, 0),
        (1, 1),
        (0, 0),
        (None, None),
    ]
    assert set(words.filter(pl.col("in_templates") > 0)["word"]) == {*TOPICS[3][:9], *notice.split()}


def test_few_authors_shared_posts_and_empty_periods_are_told(tmp_path):
    posts = [
        post | {"time": "2020-08-01" if post["id"] % 2 else "2019-12-31", "community": post["author"]}
        for post in dated(sentences(3, 1500, authors=8))
    ]
    settings = {
        "slices": {"one": {"communities": ["user0"]}},
        "comparisons": {"nested": {"a": "one", "b": "all", "meaning": True}},
        "meaning": SMALL | {"min_words": 100, "min_uses": 10, "words": "the", "follow": "quarter"},
    }
    make(write_study(tmp_path, posts, **settings), "meaning_change", "word_courses")
    results = wordtide.open(tmp_path)
    assert results.meaning_tests["test"].item() == (
        "Contexts compared, with authors shuffled between the slices. One account wrote all or nearly all of “one”, "
        "so its habits count too. With only 8 authors in “all”, even a large change can fail the test. The slices "
        f"share {sum(it['author'] == 'user0' for it in posts)} of these posts, which hides part of any change."
    )
    assert rows(results, "SELECT step, period, count > 0, untested FROM word_courses") == [
        (1, "2019-Q4", True, None),
        (2, "2020-Q1", False, "no texts"),
        (3, "2020-Q2", False, "no texts"),
        (4, "2020-Q3", True, None),
    ]


def test_too_few_common_words_get_the_size_that_they_would_need(tmp_path):
    # Each of the 30 words stands in 20 texts a year.
    posts = [
        {"id": f"{year}-{n}", "time": f"{year}-01-01", "text": " ".join((TOPICS[0] * 2)[n : n + 20])}
        for year in (2019, 2020)
        for n in range(30)
    ]
    settings = {"meaning": SMALL | {"min_words": 100, "min_count": 50}, "templates": {"once": False}}
    make(write_study(tmp_path, posts, **YEARS, **settings), "meaning_change")
    reason = wordtide.open(tmp_path).meaning_tests["reason"].item()
    assert reason.endswith(
        "both use 50 times, and they have 0. That would take about 2.5 times as much text."
    )


def test_a_chosen_word_that_is_dropped_is_refused(tmp_path):
    write_study(tmp_path, ["red fox den"], meaning={"words": "Fox", "follow": "year"}, text={"drop": ["fox"]})
    with pytest.raises(UserError, match=r"'fox' is in meaning\.words and in text\.drop"):
        make(tmp_path, "word_courses")


def test_a_small_slice_gets_the_size_that_it_would_need(tmp_path):
    posts = [
        {"id": n, "time": f"{2019 + n % 2}-01-01", "text": f"the red fox {word}"}
        for n, word in enumerate(TOPICS[0])
    ]
    make(write_study(tmp_path, posts, **YEARS, meaning={"words": ["fox"], "follow": ["2019", "2020"]}))
    results = wordtide.open(tmp_path)
    assert results.meaning_change.is_empty()
    assert "60 words" in (reason := results.meaning_tests["reason"].item())
    assert reason.endswith("would need 20,000: about 5,000 such texts in place of 15.")
    assert reason in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("meaning", "message"),
    [
        ({"follow": "month"}, "needs the words to follow"),
        ({"follow": "week", "words": "fox"}, "takes two different slices"),
        ({"follow": ["2019", "2021"], "words": "fox"}, "there is no slice '2021'"),
    ],
)
def test_a_wrong_series_is_refused(tmp_path, meaning, message):
    with pytest.raises(UserError, match=message):
        make(write_study(tmp_path, ["red fox"], **YEARS, meaning=meaning))


def test_forget_reaches_the_meanings_and_themes_of_a_frozen_result(tmp_path):
    posts = dated(sentences(5, 4000))
    for post in [it for it in posts if TOPICS[0][0] in it["text"]][:100]:
        post |= {
            "author": "secretive",
            "text": post["text"].replace(TOPICS[0][0], f"{TOPICS[0][0]} zzsecretzz"),
        }
    write_posts(tmp_path / "in" / "posts.csv", posts)
    meaning = SMALL | {"words": TOPICS[0][:1], "follow": "year", "min_words": 10_000}
    # No pair is read here, and testing thousands of them would take most of the time.
    others = {"themes": {"splits": 3}, "pairs": {"radius": 1, "min_count": 30}}
    write_settings(tmp_path, sources={"posts": {"paths": ["in"]}}, **YEARS, meaning=meaning, **others)
    make(tmp_path)
    command("freeze", tmp_path, "v1")
    assert {"meaning_neighbours", "word_courses", "themes"} <= {
        path.split("/")[-2] for path in holders(tmp_path, "zzsecretzz") if "/" in path
    }
    command("forget", tmp_path, "--author", "secretive")
    assert holders(tmp_path, "zzsecretzz") + holders(tmp_path, "secretive") == []
