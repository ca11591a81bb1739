"""Why a word is in a domain: its way to the seed, and the sentence and posts that show it."""

import random
from itertools import combinations, pairwise

import igraph
import polars as pl
import pytest
from helpers.studies import make, write_study

import wordtide
from wordtide.analysis.cascade.report.reasons import steps_to_seed
from wordtide.analysis.cascade.report.section import gather
from wordtide.display.reading import Reader
from wordtide.report.posts.finder import Finder
from wordtide.settings import load_study


def network(edges):
    return pl.DataFrame(edges, ["word_a", "word_b", "weight"], orient="row")


def way_of(word, steps):
    return [word, *way_of(steps[word].via, steps)] if word in steps else [word]


def test_a_way_is_a_shortest_one_and_its_weakest_link_is_the_strongest_of_those():
    chance = random.Random(1)
    names = [f"w{number}" for number in range(40)]
    weights = {pair: chance.randint(1, 30) for pair in chance.sample(list(combinations(names, 2)), 70)}
    steps = steps_to_seed("w0", network([(*pair, weight) for pair, weight in weights.items()]), names)
    graph = igraph.Graph.TupleList(weights)

    def weakest(way):
        return min(weights.get((a, b)) or weights[b, a] for a, b in pairwise(way))

    for word in set(graph.vs["name"]) - {"w0"}:
        ways = [graph.vs[way]["name"] for way in graph.get_all_shortest_paths("w0", word)]
        assert (word in steps) == bool(ways)
        if ways:
            assert way_of(word, steps)[::-1] in ways
            assert weakest(way_of(word, steps)) == max(map(weakest, ways))
    assert max(len(way_of(word, steps)) for word in steps) > 3


def test_a_way_through_the_domain_goes_before_a_stronger_one():
    edges = network(
        [("seed", "says", 90), ("fever", "says", 50), ("seed", "virus", 9), ("fever", "virus", 5)]
    )
    assert steps_to_seed("seed", edges, ["fever", "virus"])["fever"] == ("virus", "fever", "virus")
    assert steps_to_seed("seed", edges, ["fever"])["fever"].via == "says"


@pytest.mark.slow
def test_a_word_that_came_through_another_opens_each_link_and_says_so(tmp_path):
    places = ["north", "south", "east", "west", "coast", "city"]
    texts = [f"{pair} {place}" for pair in ("ebola virus", "virus fever") for place in places]
    settings = {"scope": "slice", "prune": False, "resamples": 1}
    folder = write_study(
        tmp_path,
        texts,
        seeds=["ebola"],
        pairs={"min_count": 3},
        cascade=settings,
        domains={"ebola": {"level": 1, "keep": ["city"]}},
    )
    make(folder, "domain_edges", "domain_daily", "search_words", "domain_review", "burst_profiles")
    with wordtide.open(folder).connect() as connection:
        reader = Reader(load_study(folder), connection)
        [domain] = gather(reader).domains
        views = {word: list(reader.links.views)[number] for word, number in domain.views.items()}
        totals, drawn = Finder(reader.study, connection).samples(views["fever"].sides, 10)

    def said(word):
        return "".join(piece if isinstance(piece, str) else piece[0] for piece in views[word].note)

    assert views["fever"].names == ("fever + virus", "ebola + virus")
    assert [total.units for total in totals] == [6, 6]
    assert sorted(drawn["text"]) == sorted(texts)
    assert "It is in 6 distinct texts of those searched, and the seed is in 0 of these." in said("fever")
    assert "came into the network through “virus”" in said("fever")
    assert views["virus"].names == ("ebola + virus",)
    assert "It is in 12 distinct texts of those searched, and the seed is in 6 of these." in said("virus")
    assert "only because your review keeps it. No links lead from it to the seed." in said("city")
