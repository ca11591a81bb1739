import pytest
from helpers.planted_axes import TURNED, texts
from helpers.studies import make, results_of, rows, write_settings, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.settings import parse_settings

SIDES = {
    "slices": {name: {"communities": [name]} for name in "DR"},
    "comparisons": {"parties": {"a": "D", "b": "R", "meaning": True}},
}


def posts_of(**by_community):
    return [
        {"id": f"{name}{number}", "time": "2021-03-01T12:00:00Z", "community": name, "text": text}
        for name, written in by_community.items()
        for number, text in enumerate(written)
    ]


def page(folder):
    return " ".join((folder / "report.html").read_text(encoding="utf-8").split())


def test_communities_are_ranked_by_the_query_without_any_comparison(tmp_path):
    posts = posts_of(big=["covid news"] * 3 + ["cat news"] * 9, small=["covid news"] * 2, none=["cat news"])
    results = results_of(tmp_path, [*posts, posts[0] | {"id": "x", "community": ""}], query="covid")
    assert rows(results, "FROM community_ranking ORDER BY place") == [
        ("big", 1, 3, 12, 0.25),
        ("small", 2, 2, 2, 1.0),
        ("none", 3, 0, 1, 0.0),
    ]
    assert '<bdi>big</bdi><td class="n">3<td class="n">12' in page(tmp_path)


def test_mistakes_in_an_axis_are_named(tmp_path):
    with pytest.raises(UserError, match=r"no shipped axis 'good-bad'.*'good/bad'"):
        parse_settings({"sources": {"s": {"paths": "x"}}, "axes": {"shipped": "good-bad"}})
    own = {"own": {"risk": {"plus": ["safe", "#Risky"], "minus": "risky"}}}
    with pytest.raises(UserError, match=r"axes\.own\.risk has 'risky' in both poles"):
        make(write_study(tmp_path, posts_of(D=["a b c"], R=["c d e"]), **SIDES, axes=own), "axis_scores")


@pytest.mark.slow
def test_a_planted_connotation_reaches_the_report_and_a_new_axis_trains_nothing(tmp_path):
    posts = posts_of(D=map(" ".join, texts(0, False, 3000)), R=map(" ".join, texts(1, True, 3000)))
    settings = SIDES | {"meaning": {"dimensions": 24, "epochs": 20, "exact": True}, "axes": {"maps": 1}}
    # The report needs every table, and this test reads neither pairs nor themes.
    settings |= {"pairs": {"radius": 1, "min_count": 30}, "themes": {"splits": 3, "terms": 4}}
    results = results_of(tmp_path, posts, **settings)
    assert rows(results, "SELECT axis, significant FROM axis_tests WHERE reason IS NULL") == [
        ("good/bad", None)
    ]
    assert set(results.axis_targets.filter("significant")["word"]) == set(TURNED)
    assert results.word_maps["word"].n_unique() == 1
    assert "“masks” leans more to “bad”" in page(tmp_path)
    assert "The pole “betrayal” is too rare in “D” and “R”" in page(tmp_path)

    settings["axes"]["own"] = {"<mood>": {"plus": "JoyA", "minus": ["woea", "taa"]}}
    write_settings(tmp_path, **settings)
    assert set(make(tmp_path)) == {"axis_scores", "report"}
    assert "<bdi>&lt;mood&gt;</bdi>" in page(tmp_path)
    assert page(tmp_path).count("drifted to unrelated words") == 1

    settings["meaning"]["words"] = ["Masks", "unheard"]
    write_settings(tmp_path, **settings, preset="paper")
    make(tmp_path, "axis_scores", "word_maps")
    assert wordtide.open(tmp_path).axis_scores.is_empty()  # Every text is under the paper's ten words.
