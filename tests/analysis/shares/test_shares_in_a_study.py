"""From files and study.toml to the shares and their tests."""

import random
import shutil
from collections import defaultdict
from datetime import date, timedelta

import pytest
from helpers.studies import make, rows, write_posts, write_settings

import wordtide
from wordtide.core.errors import UserError

FIRST, DAYS = date(2021, 3, 3), 30
LEANS = {f"s{number}": ("red", "blue")[number % 2] for number in range(10)}
WORDS = [f"{one}{other}o" for one in ("bl", "cr", "dr", "fl", "gr", "pl", "sk", "tr") for other in "aeiu"]
PETITION = (
    "please sign our petition against the harbour bridge toll before the county council votes on friday"
)
SETTINGS = {
    "sources": {"posts": {"paths": ["in"], "variables": {"state": "state"}}},
    "variables": {"lean": {"path": "states.csv", "key": "state"}},
    "measures": {"masks": {"query": "mask*"}, "toll": {"query": "toll"}},
    "shares": {"by": ["lean", "community"], "every": "week", "dates": [date(2021, 3, 18)]},
}


def planted():
    """Blue states write more of masks. Sixty people in the north sign a petition with words of their own."""
    rng = random.Random(0)
    for number in range(900):
        state, words = rng.choice([*LEANS, "unlisted", ""]), rng.sample(WORDS, 6)
        is_signed = number % 15 == 0
        words += ["masks"] if rng.random() < (0.6 if LEANS.get(state) == "blue" else 0.1) else []
        yield {
            "id": number,
            "time": f"{FIRST + timedelta(number % 899 * DAYS // 899)}T12:00:07Z",
            "text": f"{PETITION} {words[0]} {words[1]}" if is_signed else " ".join(words),
            "author": "[deleted]" if number % 3 == 1 else f"user{number % 300}",
            "community": "north" if is_signed else rng.choice(["north", "south"]),
            "state": state,
        }


POSTS = list(planted())


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shares")
    write_posts(folder / "in" / "posts.csv", POSTS)
    (folder / "states.csv").write_text("state,lean\n" + "".join(f"{s},{lean}\n" for s, lean in LEANS.items()))
    write_settings(folder, **SETTINGS)
    make(folder, "measure_shares")
    return folder


def test_the_shares_equal_a_plain_loops(made):
    answers = defaultdict(list)
    for post in POSTS:
        day = date.fromisoformat(post["time"][:10])
        for group in (None, None), ("lean", LEANS.get(post["state"])), ("community", post["community"]):
            for period in None, day - timedelta(day.weekday()):
                answers[*group, period].append("masks" in post["text"])
    found = rows(
        wordtide.open(made),
        "SELECT variable, value, period, posts, matching, share FROM measure_shares WHERE measure = 'masks'",
    )
    assert {row[:3]: row[3:] for row in found} == {
        key: (len(yes), sum(yes), sum(yes) / len(yes)) for key, yes in answers.items()
    }


def test_the_first_and_the_last_week_are_partial(made):
    partial = "SELECT DISTINCT period, last_day FROM measure_shares WHERE is_partial ORDER BY period"
    assert rows(wordtide.open(made), partial) == [
        (date(2021, 3, 1), date(2021, 3, 7)),
        (date(2021, 3, 29), date(2021, 4, 4)),
    ]


def test_a_joined_lean_counts_states_and_only_the_planted_difference_is_found(made):
    tests = wordtide.open(made).sql("FROM share_tests WHERE measure IN ('masks', 'toll')")
    found = tests.filter("is_significant")[
        "measure", "kind", "value_a", "value_b", "unit", "units_a", "units_b"
    ]
    assert found.rows() == [("masks", "groups", "blue", "red", "state", 5, 5)]
    assert tests.filter(kind="date")["p"].count() == 2 * 5
    assert tests.filter(measure="toll", variable="community", kind="groups")["difference"].item() < -0.1


def test_the_deleted_are_neither_one_author_nor_many(made):
    [(units,)] = rows(
        wordtide.open(made),
        "SELECT units FROM measure_shares WHERE measure = 'masks' AND variable IS NULL AND period IS NULL",
    )
    assert units == 200


def test_an_edited_table_and_a_misspelled_variable_reach_the_shares(made, tmp_path):
    folder = shutil.copytree(made, tmp_path / "study")
    (folder / "states.csv").write_text("state,lean\ns0,red\ns1,blue\ns3,blue\n")
    make(folder, "measure_shares")
    untested = "SELECT DISTINCT untested FROM share_tests WHERE variable = 'lean' AND kind = 'groups'"
    assert rows(wordtide.open(folder), untested) == [
        ("One side has only 1 value of state, and a test needs 4 on each.",)
    ]
    write_settings(folder, **SETTINGS | {"shares": {"by": "laen"}})
    with pytest.raises(UserError, match=r"shares\.by: there is no variable 'laen'\. Did you mean 'lean'"):
        make(folder, "measure_shares")
