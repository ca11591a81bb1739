"""Posts that are picked by variables: in slices, behind the points of a share's line, and by the command."""

import csv
import io
import json
import random
import shlex
from datetime import date, timedelta

import pytest
from helpers.small_study import typed
from helpers.studies import command, make, rows, write_posts, write_settings, write_study

import wordtide
from wordtide.core.errors import UserError
from wordtide.display import links
from wordtide.display.reading import Reader
from wordtide.report.posts.samples import SAMPLE_OF_A_POINT, page_samples
from wordtide.settings import load_study, parse_settings

FIRST = date(2021, 3, 1)
HOLDS = {"birds": {"hen", "owl", "owlet"}, "foxes": {"fox"}}
LEANS = {"ohio": "red", "utah": "red", "o'ahu": "blue"}
SETTINGS = {
    "sources": {
        "posts": {
            "paths": ["posts.csv"],
            "language": "en",
            "variables": {"state": "state", "text": "community"},
        }
    },
    "variables": {"lean": {"path": "leans.csv", "key": "state"}},
    "measures": {"birds": {"query": "hen OR owl*"}, "foxes": {"query": "fox"}},
    "slices": {
        "red": {"where": {"lean": "RED"}},
        "rest": {"where": {"lean": ["blue", ""], "community": "barn", "source": "posts"}},
    },
    "shares": {"by": ["state", "lean", "community"]},
    "comparisons": {"leans": {"a": "red", "b": "rest"}},
}
WEEKS = [(FIRST + timedelta(7 * week), FIRST + timedelta(7 * week + 6)) for week in range(3)]


@pytest.fixture(scope="module")
def posts():
    chance = random.Random(1)
    return [
        {
            "id": f"p{number}",
            "time": FIRST + timedelta(chance.randrange(20)),
            "community": chance.choice(["barn", "wood", ""]),
            "state": chance.choice(["Ohio", "ohio", "Utah", "O'ahu", "Guam", ""]),
            "text": " ".join(chance.choices(["fox", "den", "hen", "owl", "owlet", "yak", "elk"], k=3)),
        }
        for number in range(300)
    ]


def write_leans(folder, leans):
    write_posts(folder / "leans.csv", [{"state": state, "lean": lean} for state, lean in leans.items()])


@pytest.fixture(scope="module")
def made(tmp_path_factory, posts):
    folder = write_study(tmp_path_factory.mktemp("points"), posts, **SETTINGS)
    write_leans(folder, LEANS)
    make(folder, "measure_shares", "domain_words", "distinct_posts", "burst_profiles")
    return folder


def value_of(post, variable):
    return LEANS.get(post["state"].lower()) if variable == "lean" else post[variable] or None


def listed(folder, *options):
    return json.loads(command("posts", folder, *options, "--format", "json").stdout)


def ids(folder, *options):
    return {row["post_id"] for row in listed(folder, *options)}


def matching(posts, measure, variable, value, start, end):
    return {
        post["id"]
        for post in posts
        if HOLDS[measure] & set(post["text"].split())
        if variable is None or value_of(post, variable) == value
        if start is None or start <= post["time"] <= end
    }


def test_each_point_opens_the_posts_that_a_loop_finds(made, posts):
    groups = [(None, None), ("community", "barn"), ("community", None), ("lean", "red"), ("lean", None)]
    points = [(name, *group, *days) for name in HOLDS for group in groups for days in [(None, None), *WEEKS]]
    with wordtide.open(made).connect() as connection:
        reader = Reader(load_study(made), connection)
        views = [reader.links.measure(*point) for point in points]
        data = page_samples(reader)
    for point, view in zip(points, views, strict=True):
        [side] = data["views"][view][2]
        _, _, total, options, sample = data["sides"][side]
        expected = matching(posts, *point)
        assert total == len(expected) > 0
        assert len(sample) == (SAMPLE_OF_A_POINT if point[-1] else 10)
        for place, _, *marks in sample:
            text, _, post_id, *_ = data["posts"][place]
            marked = {text[start:end] for start, end in zip(marks[::2], marks[1::2], strict=True)}
            assert post_id in expected
            assert set() < marked <= HOLDS[point[0]]
    assert ids(made, *shlex.split(typed(options))) == expected


def test_each_point_has_as_many_posts_as_its_row_of_shares(made):
    select = "SELECT measure, variable, value, period, last_day, matching FROM measure_shares"
    shares = rows(wordtide.open(made), select)
    assert {"state", "lean", "community", None} == {variable for _, variable, *_ in shares}
    with wordtide.open(made).connect() as connection:
        reader = Reader(load_study(made), connection)
        views = [reader.links.measure(*point) for *point, _ in shares]
        data = page_samples(reader)
    assert [data["sides"][data["views"][view][2][0]][2] for view in views] == [row[-1] for row in shares]


def test_the_command_narrows_any_list_and_tells_the_variables(made, posts):
    limits = [
        "--where",
        "state=OHIO",
        "--where",
        "state=",
        "--where",
        "community=wood",
        "--from",
        "2021-03-08",
    ]
    within = [
        post
        for post in posts
        if post["state"].lower() in ("ohio", "") and post["community"] == "wood" and post["time"].day >= 8
    ]
    table = list(csv.DictReader(io.StringIO(command("posts", made, *limits, "--format", "csv").stdout)))
    assert {row["post_id"]: (row["lean"], row["text"], row["text (variable)"]) for row in table} == {
        post["id"]: (value_of(post, "lean") or "", post["text"], "wood") for post in within
    }
    texts = {post["text"] for post in within if "yak" in post["text"]}
    assert sorted(row["text"] for row in listed(made, *limits, "--word", "yak")) == sorted(texts)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--where lean", "VARIABLE=VALUE"),
        ("--where laen=red", "Did you mean 'lean'?"),
        ("--where lean=rde", "Did you mean 'red'?"),
        ("--measure bird", "Did you mean 'birds'?"),
        ("--from 2021-03-09 --to 2021-03-08", "Swap them"),
    ],
)
def test_the_command_names_a_slip(made, options, said):
    assert said in command("posts", made, *options.split(), code=2).stderr


def test_settings_that_are_written_out_read_back_and_an_empty_choice_is_refused(made):
    study = load_study(made)
    assert parse_settings(study.settings_written_out()).slices == study.settings.slices
    assert parse_settings(SETTINGS | {"slices": {"red": {"where": {"wave": 1}}, "rest": {}}}).slices[
        "red"
    ].where == {"wave": ["1"]}
    with pytest.raises(UserError, match="lean has no value"):
        parse_settings(SETTINGS | {"slices": {"red": {"where": {"lean": []}}}})


def test_a_slice_has_the_posts_with_its_values_and_follows_the_joined_table(study, posts):
    def texts(name):
        select = f"SELECT text FROM distinct_posts JOIN raw_posts USING (post_id) WHERE slice = '{name}'"
        return {text for (text,) in rows(wordtide.open(study), select)}

    rest = [post for post in posts if value_of(post, "lean") != "red" and post["community"] == "barn"]
    assert ids(study, "--slice", "rest") == {post["id"] for post in rest}
    assert texts("rest") == {post["text"] for post in rest}
    write_leans(study, LEANS | {"utah": "blue"})
    make(study, "distinct_posts")
    assert texts("red") == {post["text"] for post in posts if post["state"].lower() == "ohio"}
    write_settings(study, **SETTINGS | {"slices": SETTINGS["slices"] | {"red": {"where": {"lean": "rad"}}}})
    with pytest.raises(
        UserError, match=r"slices.red.where: no post has 'rad' as its lean. Did you mean 'red'"
    ):
        make(study, "slices")


def test_points_are_limited_apart_from_words_and_a_shared_page_has_none(monkeypatch):
    monkeypatch.setattr(links, "MOST_POINTS", 2)
    monkeypatch.setattr(links, "MOST_VIEWS", 2)
    page = links.Links(ordered=False, enabled=True)
    assert [page.measure("birds", None, None, *days) for days in [*WEEKS, WEEKS[0]]] == [0, 1, None, 0]
    assert [page.measure("birds"), page.word("fox", "all"), page.word("hen", "all")] == [2, 3, None]
    shared = links.Links(ordered=False, enabled=False)
    assert [shared.measure("birds"), shared.measure("birds", None, None, *WEEKS[0])] == [None, None]
