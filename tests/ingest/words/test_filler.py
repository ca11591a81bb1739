"""Filler names nothing that has another word, and is no term of a tree."""

import random

import pytest
from helpers.planted_themes import theme_words, themed_texts
from helpers.small_study import connect, small_tables, study
from helpers.studies import results_of

from wordtide.analysis.cascade.report.levels import levels
from wordtide.analysis.cascade.report.reading import senses_of, subthemes_of
from wordtide.analysis.change.report import section as changes
from wordtide.analysis.themes.report.reading import themes_of
from wordtide.analysis.themes.report.trees import shown_tree
from wordtide.display.reading import Reader
from wordtide.ingest.words.filler import filler_last, is_filler, leading_words
from wordtide.ingest.words.tokenizer import split_phrases

ENGLISH = {"en": 1}


@pytest.mark.parametrize(
    ("language", "filler", "others"),
    [
        ("en", "like get got really lol yeah gonna not never", "war health people work time police halt sin"),
        ("en", "😂 👍🏽 🇳🇿 ❤️ 1️⃣ ℹ️ hahaha sooo yesss loool", "g7 9th kkk aaa iii haiti"),
        ("en", "feel_like thank_you", "white_house gain_of_function"),
        ("de", "halt mal gibt eigentlich nicht", "krieg gesundheit menschen arbeit"),
        ("es", "pues hace bueno jajaja no", "guerra salud gente trabajo estado"),
        ("pt", "kkk kkkkkk tipo vai né não", "guerra saúde pessoas trabalho"),
        ("fr", "fait vraiment mdr pas", "guerre santé gens travail"),
        ("ru", "вообще сказал ахаха не", "война здоровье люди работа"),
        ("tr", "gerçekten dedi değil", "savaş sağlık insanlar iş"),
        ("ar", "يعني قال ههههه لا", "حرب صحة الناس عمل"),
        ("ja", "ちょっと 思う べ ない", "戦争 健康 仕事"),
        ("ko", "진짜 ㅋㅋㅋ 않다", "전쟁 건강 사람"),
        ("zh", "觉得 真的 哈哈 不", "战争 健康 人民 工作"),
        ("haw", "😂 lol hahaha", "kaua hana get"),
    ],
)
def test_filler_is_told_from_common_words_that_have_a_subject(language, filler, others):
    filler, others = split_phrases((filler, others))
    assert [word for word in filler + others if is_filler(word, {language: 1})] == list(filler)


@pytest.mark.parametrize(
    ("word", "languages", "expected"),
    [
        ("halt", {"de": 90, "en": 10}, True),
        ("halt", {"de": 1, "en": 999}, False),
        ("sin", {"es": 1, "en": 999}, False),
        ("pues", {"es": 1, "en": 99}, True),
        ("get", {"es": 99, "en": 1}, True),
        ("war", {"de": 99, "en": 1}, False),
        ("no", {"pt": 99, "en": 1}, True),
    ],
)
def test_the_language_that_uses_a_word_most_decides(word, languages, expected):
    assert is_filler(word, languages) == expected


def test_a_group_is_named_by_filler_only_if_it_has_nothing_else():
    assert leading_words(["like", "war", "😂", "work", "peace"], 2, ENGLISH) == ["war", "work"]
    assert leading_words(["like", "war", "😂"], 2, ENGLISH) == ["war"]
    assert leading_words(["like", "😂", "get"], 2, ENGLISH) == ["like", "😂"]
    assert filler_last(["like", "war", "😂", "peace"], ENGLISH) == ["war", "peace", "like", "😂"]


def _reader(tables):
    connection = connect(tables)
    connection.execute("INSERT INTO tokens (language) VALUES ('en')")
    return Reader(study(), connection)


@pytest.mark.parametrize("filler", ["like", "😂"])
def test_filler_leads_no_subtheme_sense_or_community(filler):
    tables = small_tables(river=filler)
    tables["delta_communities"].append((*tables["delta_communities"][0][:2], filler, 1, 9.0))
    reader = _reader(tables)
    first = subthemes_of(reader, "bank")[0]
    assert (first.name, [row.word for row in first.words]) == ("rain", ["bank", "rain", filler])
    assert senses_of(reader, "bank")[0].words == ["rain"]
    assert levels(reader, "bank", {"bank", filler, "rain"}).chosen.kept.communities.shown == [
        (3, ["bank", "rain"])
    ]
    rose = changes._direction(reader, tables["comparisons"][0][0], rose=True)
    assert rose.communities.shown == [(3, ["council", "inquiry"])]


def test_filler_leads_no_theme_at_any_cut():
    words = ["get", "😂", "river", "rain"]
    reader = _reader(
        small_tables()
        | {
            "themes": [
                ("all", word, 1, leaf, 9 - leaf, 9.0 - leaf, 1.0, True, None, 1)
                for leaf, word in enumerate(words)
            ],
            "theme_trees": [("all", 20, 4, 1, 1, "", None, 0, [])],
            "theme_shares": [("all", 1, 4, None, 20, 1.0, None)],
            "theme_branches": [
                ("all", 4 + at, 3 + at if at else 0, at + 1, at + 1.0, at + 2, None) for at in range(3)
            ],
        }
    )
    [theme] = themes_of(reader, "all")
    assert theme.name == "river, rain"
    ranks = {
        word: rank for _, word, rank, _ in shown_tree(reader, reader.slices["all"], [theme]).data["terms"]
    }
    assert sorted(ranks, key=ranks.get) == ["river", "rain", "get", "😂"]


def test_filler_is_counted_but_is_a_term_only_if_it_is_kept(tmp_path):
    chat, rng = ["like", "get", "lol", "😂"], random.Random(0)
    texts = themed_texts(1, theme_words(2), [1, 1], 150)
    posts = [" ".join([*text, *rng.sample(chat, 2)]) for _, text in texts]
    results = results_of(tmp_path, posts, "themes", text={"keep": ["like"]}, themes={"splits": 3})
    assert set(chat) <= set(results.word_counts["word"])
    assert set(chat) & set(results.themes["word"]) == {"like"}
