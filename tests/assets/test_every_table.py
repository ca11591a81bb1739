"""One small study that makes every table: a refresh equals a fresh run, and `forget` leaves nothing behind.

test_refresh.py and tests/cli/test_forget_and_freeze.py go through the many kinds of change and of target.
"""

import random
import shutil
from datetime import date, timedelta

import pytest
from helpers.studies import command, every_table, holders, make, write_posts, write_settings

import wordtide

TOPICS = [
    ["river", "flood", "water", "rain", "boats", "levee", "mud", "rescue", "storm", "dam", "tide", "pumps"],
    [
        "loan",
        "rates",
        "money",
        "credit",
        "branch",
        "savings",
        "debt",
        "fees",
        "cash",
        "bonds",
        "tax",
        "shares",
    ],
]
SECRET, AUTHOR = "zebraquux", "quuxperson"
FIRST_DAY, BURST, DAYS = date(2021, 3, 1), 35, 50
SETTINGS = {
    "sources": {"posts": {"paths": ["in"], "mode": "replace", "variables": {"team": "team"}}},
    "seeds": ["bank"],
    "cascade": {"slice": "all", "resamples": 1},
    "slices": {
        "early": {"to": date(2021, 3, 25)},
        "late": {"from": date(2021, 3, 26), "where": {"community": ["north", "south"]}},
    },
    "comparisons": {"halves": {"a": "early", "b": "late", "meaning": True}},
    "measures": {"wet": {"query": "flood OR rain"}, "words": {"dictionary": {"money": ["loan*", "cash"]}}},
    "shares": {"dates": [date(2021, 3, 26)]},
    "themes": {"splits": 3, "queries": ["river flood"]},
    "leads": {"communities": ["north", "south"]},
    "meaning": {
        "words": ["flood"],
        "follow": "month",
        "min_words": 100,
        "min_uses": 10,
        "dimensions": 8,
        "exact": True,
    },
    "axes": {"shipped": [], "maps": 0, "own": {"wet": {"plus": ["river"], "minus": ["loan"]}}},
    "barriers": {
        "classifiers": {"models": ["naive_bayes"], "barriers": ["geographic"], "min_events": 30, "folds": 2}
    },
    "sensitivity": {"radius": [2], "min_count": [], "algorithm": [], "preset": [], "random_seed": []},
}


def posts_of(days, name):
    rng, posts = random.Random(name), []
    for day in days:
        for _ in range(60 if day == BURST else rng.randint(3, 8)):
            number, topic = len(posts), 0 if day == BURST else rng.randrange(2)
            words = [*rng.sample(TOPICS[topic], 8), *(["bank"] if topic == 0 else [])]
            posts.append(
                {
                    "id": f"{name}{number}",
                    "time": f"{FIRST_DAY + timedelta(day)}T12:00:00Z",
                    "text": " ".join(rng.sample(words, len(words))),
                    "author": f"user{number % 40}",
                    "community": rng.choice(["north", "south"]),
                    "team": ["even", "odd"][number % 2],
                    "url": f"https://paper{rng.randrange(6)}.{rng.choice(['de', 'fr'])}/{number}",
                    "event": f"{name} {number // 3}",
                    "concepts": words[0].title(),
                }
            )
    return posts


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A study that was run, and refreshed after new days, late and faulty posts, a template, edits and deletions."""
    folder = tmp_path_factory.mktemp("every-table") / "study"
    posts = posts_of(range(DAYS - 5), "old")
    for post in [post for post in posts if "bank" in post["text"]][::6]:
        post |= {"author": AUTHOR, "team": "quuxteam", "text": post["text"].replace("bank", f"bank {SECRET}")}
    write_posts(folder / "in" / "old.csv", posts)
    write_settings(folder, **SETTINGS)
    make(folder)
    posts[30]["text"] = "an edited word on the levee"
    write_posts(
        folder / "in" / "old.csv", [post for post in posts if not post["time"].startswith("2021-03-10")]
    )
    new = posts_of([3, *range(DAYS - 5, DAYS)], "new")
    for number, post in enumerate(new[:8]):
        post["text"] = (
            f"Hello reader{number}, your post was removed because it breaks the rules of this forum"
        )
    new[8]["text"], new[9]["time"] = "un cafÃ© by the river", "soon"
    write_posts(folder / "in" / "new.csv", new)
    make(folder)
    return folder


def test_a_refreshed_study_equals_a_fresh_one(made, tmp_path):
    fresh = shutil.copytree(
        made, tmp_path / "study", ignore=shutil.ignore_patterns("warehouse", "report.html")
    )
    make(fresh)
    tables = every_table(made)
    assert tables == every_table(fresh)
    assert (made / "report.html").read_bytes() == (fresh / "report.html").read_bytes()
    filled = {name for name, held in tables.items() if held}
    assert filled >= {
        "template_texts",
        "burst_slices",
        "domain_posts",
        "ztest_deltas",
        "sensitivity",
        "themes",
    }
    assert filled >= {"lead_lag", "meaning_change", "axis_scores", "barrier_labels", "barrier_scores"}
    assert filled >= {"variable_values", "measure_posts", "measure_shares", "share_tests"}


def test_after_forget_no_table_and_no_report_holds_the_posts(study):
    before = every_table(study)
    holding = {name for name, held in before.items() if SECRET in repr(held)}
    assert holding >= {
        "raw_posts",
        "ego_networks",
        "ztest_deltas",
        "themes",
        "meaning_change",
        "barrier_weights",
    }
    assert "report.html" in holders(study, SECRET)
    theirs = len(wordtide.open(study).raw_posts.filter(author=AUTHOR))

    assert f"Erased {theirs} posts" in command("forget", study, "--author", AUTHOR).stdout
    assert holders(study, "quux") == []
    after = every_table(study)
    assert after.keys() == before.keys()
    assert len(after["raw_posts"]) == len(before["raw_posts"]) - theirs
    assert "levee" in (study / "report.html").read_text(encoding="utf-8")
