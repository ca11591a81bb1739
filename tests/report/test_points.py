"""The posts behind the points of a share's line, on the page and from the command."""

import random
from datetime import date, timedelta

import pytest
from helpers.studies import make, write_study

import wordtide
from wordtide.display import links
from wordtide.display.reading import Reader
from wordtide.report.posts.samples import SAMPLE_OF_A_POINT, page_samples
from wordtide.settings import load_study

FIRST = date(2021, 3, 1)
HOLDS = {"birds": {"hen", "owl", "owlet"}, "foxes": {"fox"}}
WEEKS = [(FIRST + timedelta(7 * week), FIRST + timedelta(7 * week + 6)) for week in range(3)]


@pytest.fixture(scope="module")
def posts():
    chance = random.Random(1)
    return [
        {
            "id": f"p{number}",
            "time": FIRST + timedelta(chance.randrange(20)),
            "community": chance.choice(["barn", "wood", ""]),
            "text": " ".join(chance.choices(["fox", "den", "hen", "owl", "owlet", "yak", "elk"], k=3)),
        }
        for number in range(300)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, posts):
    measures = {"birds": {"query": "hen OR owl*"}, "foxes": {"query": "fox"}}
    folder = write_study(tmp_path_factory.mktemp("points"), posts, measures=measures)
    make(folder, "measures", "domain_words")
    return folder


def matching(posts, measure, variable, value, start, end):
    return {
        post["id"]
        for post in posts
        if HOLDS[measure] & set(post["text"].split())
        if variable is None or (post[variable] or None) == value
        if start is None or start <= post["time"] <= end
    }


def test_each_point_opens_the_posts_that_a_loop_finds(folder, posts):
    groups = [(None, None), ("community", "barn"), ("community", None)]
    points = [(name, *group, *days) for name in HOLDS for group in groups for days in [(None, None), *WEEKS]]
    with wordtide.open(folder).connect() as connection:
        reader = Reader(load_study(folder), connection)
        views = [reader.links.measure(*point) for point in points]
        data = page_samples(reader)
    for point, view in zip(points, views, strict=True):
        [side] = data["views"][view][2]
        _, _, total, _, sample = data["sides"][side]
        expected = matching(posts, *point)
        assert total == len(expected) > 0
        assert len(sample) == (SAMPLE_OF_A_POINT if point[-1] else 10)
        for place, _, *marks in sample:
            text, _, post_id, *_ = data["posts"][place]
            marked = {text[start:end] for start, end in zip(marks[::2], marks[1::2], strict=True)}
            assert post_id in expected
            assert set() < marked <= HOLDS[point[0]]


def test_points_are_limited_apart_from_words_and_a_shared_page_has_none(monkeypatch):
    monkeypatch.setattr(links, "MOST_POINTS", 2)
    monkeypatch.setattr(links, "MOST_VIEWS", 2)
    page = links.Links(ordered=False, enabled=True)
    assert [page.measure("birds", None, None, *days) for days in [*WEEKS, WEEKS[0]]] == [0, 1, None, 0]
    assert [page.measure("birds"), page.word("fox", "all"), page.word("hen", "all")] == [2, 3, None]
    shared = links.Links(ordered=False, enabled=False)
    assert [shared.measure("birds"), shared.measure("birds", None, None, *WEEKS[0])] == [None, None]
