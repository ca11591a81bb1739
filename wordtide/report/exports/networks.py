"""A study's networks of words, as the graph formats all take them."""

from collections.abc import Callable, Iterator
from functools import partial
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import polars as pl

from wordtide.core.exported import Writer
from wordtide.core.sql_text import literal
from wordtide.core.wording import visible
from wordtide.report.exports.material import Material
from wordtide.report.exports.names import file_names

READS = (
    "ego_networks",
    "community_levels",
    "domain_words",
    "domain_edges",
    "ztest_deltas",
    "delta_communities",
    "bigram_tables",
    "themes",
)
ABOUT = """networks/ego/SEED
    The network that a seed's cascade starts from. `community` is a word's at level 1, and `level_N` at level N.
networks/domain/SEED
    A seed's domain. `community` is the subtheme.
networks/risen/COMPARISON, networks/fallen/COMPARISON
    The pairs that changed significantly, weighted by the size of z.
networks/slice/SLICE
    All pairs of a slice. `community` is a word's theme, if the dendrogram has it, and `theme_name` its name."""


class Network(NamedTuple):
    directed: bool
    nodes: pl.DataFrame
    """`word`, `community`, `strength`, and any other attributes. A node's number is its place, from 0."""
    edges: pl.DataFrame
    """`a` and `b` as numbers of nodes, `weight`, and any other attributes."""

    def to_networkx(self) -> nx.Graph:
        """A graph in which a node's id and its `label` are its word."""
        graph = nx.DiGraph() if self.directed else nx.Graph()
        words = [visible(word) for word in self.nodes["word"]]
        for word, attributes in zip(words, self.nodes.drop("word").iter_rows(named=True), strict=True):
            graph.add_node(word, label=word, **_known(attributes))
        for edge in self.edges.iter_rows(named=True):
            graph.add_edge(words[edge.pop("a")], words[edge.pop("b")], **_known(edge))
        return graph


def _known(attributes: dict[str, Any]) -> dict[str, Any]:
    """The attributes that have a value: a name, a flag or a finite number."""
    return {
        name: value
        for name, value in attributes.items()
        if isinstance(value, str) or (value is not None and isfinite(value))
    }


def network_files(
    material: Material, suffix: str, write: Callable[[Network, Path], None]
) -> dict[str, Writer]:
    """Each network's path, with a writer that loads it only when called, so that one is in memory at a time."""

    def writer(load: Callable[[], Network]) -> Writer:
        return lambda path: write(load(), path)

    return {
        f"networks/{stem}{suffix}": writer(partial(_load, material, nodes, edges))
        for stem, nodes, edges in _queries(material)
    }


def depth(material: Material, seed: str) -> int:
    return material.reader.number("SELECT max(level) FROM community_levels WHERE seed = $1", seed)


def _queries(material: Material) -> Iterator[tuple[str, str, str]]:
    """Each network's path without a suffix, and the queries for its words and its pairs."""
    for seed, stem in file_names(material.names("SELECT seed FROM community_levels")).items():
        own = f"WHERE seed = {literal(seed)}"
        levels = "".join(
            f"max(detected) FILTER (level = {level}) AS level_{level}, "
            for level in range(1, depth(material, seed) + 1)
        )
        yield (
            f"ego/{stem}",
            f"SELECT word, max(detected) FILTER (level = 1) AS community, {levels} max(level) AS last_level, "
            f"word IN (SELECT word FROM domain_words {own}) AS in_domain, word = {literal(seed)} AS is_seed "
            f"FROM community_levels {own} GROUP BY word",
            f"SELECT word_a, word_b, weight FROM ego_networks {own}",
        )
        yield (
            f"domain/{stem}",
            "SELECT word, subtheme AS community, stability, company, added, word = seed AS is_seed "
            f"FROM domain_words {own}",
            f"SELECT word_a, word_b, weight FROM domain_edges {own}",
        )
    for comparison, stem in file_names(material.names("SELECT comparison FROM delta_communities")).items():
        own = f"WHERE comparison = {literal(comparison)}"
        for direction in material.names(f"SELECT direction FROM delta_communities {own}"):
            yield (
                f"{direction}/{stem}",
                f"SELECT word, community FROM delta_communities {own} AND direction = '{direction}'",
                "SELECT word_a, word_b, abs(z) AS weight, z, p, q, ratio, weight_a, weight_b FROM ztest_deltas "
                f"{own} AND significant AND z {'>' if direction == 'risen' else '<'} 0",
            )
    for name, stem in file_names(material.names("SELECT slice FROM bigram_tables")).items():
        own = f"WHERE slice = {literal(name)}"
        yield (
            f"slice/{stem}",
            f"SELECT word, theme AS community, theme_name FROM themes {own}",
            f"SELECT word_a, word_b, {material.study.settings.pairs.weight} AS weight, count AS occurrences, texts "
            f"FROM bigram_tables {own}",
        )


def _load(material: Material, words: str, pairs: str) -> Network:
    edges = material.connection.sql(f"FROM ({pairs}) ORDER BY word_a, word_b").pl()
    nodes = material.connection.sql(
        f"WITH ends AS (SELECT unnest([word_a, word_b]) AS word, weight FROM ({pairs})), "
        "strengths AS (SELECT word, round(sum(weight ORDER BY weight), 6)::DOUBLE AS strength FROM ends GROUP BY word) "
        f"SELECT * REPLACE (coalesce(strength, 0) AS strength) FROM ({words}) FULL JOIN strengths USING (word) "
        "ORDER BY word"
    ).pl()
    a, b = (
        pl.col(end).replace_strict(nodes["word"], range(len(nodes)), return_dtype=pl.Int64)
        for end in ("word_a", "word_b")
    )
    edges = edges.select(a.alias("a"), b.alias("b"), pl.exclude("word_a", "word_b"))
    return Network(material.study.settings.pairs.ordered, nodes, edges)
