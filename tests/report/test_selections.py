"""A selection from an object of options, as the command and the explorer read it."""

import json
import random
import shlex
from datetime import date, timedelta

import pytest
from helpers.studies import command, make, rows, write_settings, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.display.selection import Events, Limits, Selection
from wordtide.report.posts.finder import Finder
from wordtide.report.posts.naming import selection_from
from wordtide.report.posts.options import Options
from wordtide.settings import load_study

WORDS = ["fox", "foxglove", "den", "hen", "owl", "yak"]
SETTINGS = {"query": "NOT yak", "seeds": ["owl"]}


@pytest.fixture(scope="module")
def posts():
    chance = random.Random(2)
    return [
        {
            "id": f"p{number}",
            "time": date(2021, 3, 1) + timedelta(number % 5),
            "community": "ab"[number % 2],
            "text": " ".join(chance.choices(WORDS, k=3)),
        }
        for number in range(120)
    ]


@pytest.fixture(scope="module")
def small(tmp_path_factory, posts):
    folder = write_study(tmp_path_factory.mktemp("small"), posts, **SETTINGS)
    make(folder, "bigram_tables", "distinct_posts")
    with wordtide.open(folder).connect() as connection:
        yield load_study(folder), connection


@pytest.fixture(scope="module")
def demo(finished_demo):
    with wordtide.open(finished_demo.folder).connect() as connection:
        yield load_study(finished_demo.folder), connection


def ids_of(study, connection, options):
    query = Finder(study, connection).posts(selection_from(study, connection, options))
    return sorted(name for _, name in connection.sql(query).fetchall())


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"query": "fox"}, lambda words, post: "fox" in words),
        (
            {"query": "fox* NOT den"},
            lambda words, post: {"fox", "foxglove"} & {*words} and "den" not in words,
        ),
        ({"query": "yak OR hen"}, lambda words, post: "hen" in words),
        ({"query": '"hen den"', "word": "hen"}, lambda words, post: "hen den" in post["text"]),
        (
            {"pair": ["hen", "den"], "with-seed": "true"},
            lambda words, post: {"hen", "den", "owl"} == {*words},
        ),
        (
            {"query": "owl", "where": "community=a", "from": "2021-03-04", "to": "", "word": None},
            lambda words, post: "owl" in words and post["community"] == "a" and post["time"].day >= 4,
        ),
    ],
)
def test_options_narrow_the_studys_own_query_as_a_loop_does(small, posts, options, holds):
    study, connection = small
    wanted = [post["id"] for post in posts if "yak" not in post["text"] and holds(post["text"].split(), post)]
    assert ids_of(*small, options) == sorted(wanted) != []
    selection = selection_from(study, connection, options)
    assert selection_from(study, connection, json.loads(json.dumps(selection.as_options))) == selection
    typed = command("posts", study.folder, *shlex.split(selection.options), "--per", "post", "--count")
    assert int(typed.stdout) == len(wanted)


def test_selections_with_other_limits_are_not_found_in_one_pass(small):
    finder = Finder(*small)
    limits = [Limits(), Limits(query="hen"), Limits(last_day=date(2021, 3, 2)), Limits(with_seed=True)]
    selections = [Selection("word", "all", ("den",), limits=each) for each in limits]
    totals, _ = finder.samples(selections, 3)
    assert totals == [finder.total(selection) for selection in selections]
    assert len(set(totals)) == len(limits)


def test_the_random_order_is_that_of_a_sample(small):
    finder, selection = Finder(*small), Selection("slice", "all", limits=Limits(query="fox"))
    first = small[1].sql(
        f"SELECT post_id FROM ({finder.posts(selection)}) ORDER BY {finder.post_order} LIMIT 5"
    )
    assert set(first.pl()["post_id"]) == set(finder.listing(selection, "post", 5)["post_id"])


def test_an_edit_of_the_settings_stops_the_command_but_not_the_explorer(small, posts):
    study, _ = small
    write_settings(study.folder, query="hen")
    try:
        assert "First: wordtide run" in command("posts", study.folder, "--query", "fox", code=2).output
        assert len(ids_of(*small, {})) == sum("yak" not in post["text"] for post in posts)
    finally:
        write_settings(study.folder, **SETTINGS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["query"], "A selection is an object"),
        ({"qeury": "fox"}, "no option 'qeury'. Did you mean 'query'"),
        ({"first_day": "2021-03-01"}, "no option 'first_day'"),
        ({"query": ["fox"]}, "--query takes text"),
        ({"word": "\ud800"}, "--word takes text"),
        ({"slice": "a\0"}, "--slice takes text"),
        ({"pair": "ab"}, "--pair takes a list of two texts"),
        ({"pair": ["a", "b", "c"]}, "--pair takes a list of two texts"),
        ({"where": [{"party": "D"}]}, "--where takes a list of VARIABLE=VALUE"),
        ({"from": "2021-02-30"}, "--from takes a day"),
        ({"to": 1614556800}, "--to takes a day"),
        ({"branch": True}, "--branch takes a whole number"),
        ({"theme": 1.5}, "--theme takes a number or a name"),
        ({"distinct": "perhaps"}, "--distinct takes true or false"),
        ({"label": "crossing"}, "--label needs --barrier"),
        ({"meaning": "fox", "query": "den"}, "--meaning takes a whole slice"),
    ],
)
def test_a_bad_shape_is_named(options, message):
    with pytest.raises(UserError, match=message):
        Options.read(options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"branch": 10**30}, "has no branch"),
        ({"theme": 99}, "no theme of all numbered 99"),
        ({"theme": "Weather"}, "no theme of all called 'Weather'"),
        ({"barrier": "geografic"}, "Did you mean 'geographic'"),
        ({"barrier": "geographic", "label": "crosing"}, "Did you mean 'crossing'"),
        ({"barrier": "geographic", "between": ["x", "y"]}, "no deciding country 'x'"),
        ({"barrier": "geographic", "category": "x"}, "no category 'x'"),
    ],
)
def test_what_the_study_lacks_is_named(demo, options, message):
    with pytest.raises(UserError, match=message):
        selection_from(*demo, options)


@pytest.mark.slow
def test_a_query_has_the_posts_of_its_measure(demo):
    assert (
        ids_of(*demo, {"query": "rescu* OR evacu* OR stranded"}) == ids_of(*demo, {"measure": "rescue"}) != []
    )


@pytest.mark.slow
def test_a_theme_is_found_by_its_name(finished_demo, demo):
    with wordtide.open(finished_demo.folder).connect() as connection:
        connection.execute(
            "CREATE TEMP TABLE named AS SELECT * REPLACE (if(theme = 2, 'Rain', NULL) AS theme_name) FROM theme_shares"
        )
        connection.execute("CREATE OR REPLACE TEMP VIEW theme_shares AS FROM named")
        assert selection_from(demo[0], connection, {"theme": "Rain"}) == selection_from(*demo, {"theme": "2"})


@pytest.mark.slow
def test_each_branch_has_the_posts_that_hold_any_of_its_terms(finished_demo, demo):
    results = wordtide.open(finished_demo.folder)
    nodes = {
        leaf: {word} for leaf, word in rows(results, "SELECT leaf, word FROM themes WHERE slice = 'news'")
    }
    for branch, left, right in rows(
        results,
        "SELECT branch, left_node, right_node FROM theme_branches WHERE slice = 'news' ORDER BY branch",
    ):
        nodes[branch] = nodes[left] | nodes[right]
    posts = rows(results, "SELECT post_id, words FROM tokens WHERE source = 'news'")
    holders = {
        node: sorted(name for name, words in posts if not terms.isdisjoint(words))
        for node, terms in nodes.items()
    }
    totals, _ = Finder(*demo).samples([Selection("branch", "news", number=node) for node in nodes], 3)
    assert len(nodes) > 50
    assert [total.units for total in totals] == [len(names) for names in holders.values()]
    assert ids_of(*demo, {"slice": "news", "branch": max(nodes) - 1}) == holders[max(nodes) - 1]


@pytest.mark.slow
def test_each_count_of_a_barrier_has_the_tables_articles_and_events(finished_demo, demo):
    results, finder = wordtide.open(finished_demo.folder), Finder(*demo)
    counts = rows(
        results, "SELECT barrier, label, category, articles, events FROM barrier_counts ORDER BY ALL"
    )
    selections = [Selection("barrier", "all", events=Events(*row[:3])) for row in counts]
    totals, _ = finder.samples(selections, 3)
    assert [total.units for total in totals] == [articles for *_, articles, _ in counts]
    assert any(articles > events for *_, articles, events in counts)
    for selection, (barrier, label, category, articles, events) in zip(selections, counts, strict=True):
        if (barrier, category) == ("cultural", "all") and label != "labelled":
            listed = finder.listing(selection_from(*demo, selection.as_options), "post")
            assert (len(listed), listed["event_id"].n_unique(), {*listed["label"]}) == (
                articles,
                events,
                {label},
            )
    [(a, b, events), *_] = rows(
        results,
        "SELECT value_a, value_b, count(*) AS events FROM barrier_labels "
        "WHERE (barrier, label) = ('political', 'crossing') GROUP BY ALL ORDER BY events DESC",
    )
    options = "--barrier", "political", "--label", "crossing", "--between", b, a, "--format", "json"
    between = json.loads(command("posts", finished_demo.folder, *options).stdout)
    assert len({row["event_id"] for row in between}) == events
