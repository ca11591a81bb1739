"""The words that tell two sets of posts apart, by the test that fills `word_deltas`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide import dbt_like_sql
from wordtide.analysis.change import Changes, z_test
from wordtide.analysis.change.settings import Change
from wordtide.analysis.shared.arrays import Mask
from wordtide.analysis.slices.thresholds import min_count_for
from wordtide.analysis.themes.search_words import named_in_query
from wordtide.explorer.reading.index import KEY, index_of, memory_of, random_order
from wordtide.explorer.snapshot import Snapshot

# What a token of one side takes until both sides are tested, and a row of weights within the test.
_BYTES_A_TOKEN, _BYTES_A_WEIGHT = 500, 4000


class Contrast(NamedTuple):
    changes: Changes
    """Its `word_a` is the word."""
    tested: tuple[int, int]
    """Each side's distinct posts."""
    set_aside: list[str]
    is_sampled: bool


def contrast(snapshot: Snapshot, sides: Sequence[Mask], aside: list[str], settings: Change) -> Contrast:
    """Test each word that is common enough, except those that one of the patterns `aside` finds, or finds a part of."""
    samples = [_within_memory(snapshot, rows) for rows in sides]
    distinct = dbt_like_sql.render("counted_posts", slice="", members="true")
    with snapshot.cursor() as connection:
        connection.execute(
            "CREATE TEMP TABLE posts (in_b BOOLEAN, text_id UBIGINT, author VARCHAR, words VARCHAR)"
        )
        for side, rows in enumerate(samples):
            connection.register("chosen", index_of(snapshot).key.filter(rows).to_frame())
            connection.execute(
                f"INSERT INTO posts WITH tokens AS MATERIALIZED (FROM (SELECT {KEY}, source, post_id, day, posted_at, "
                "author, texts, words FROM tokens) SEMI JOIN chosen USING (key)) "
                f"SELECT {bool(side)}, text_id, author, replace(words, ' | ', ' ') FROM (\n{distinct})"
            )
        # A post with no author is a cluster by itself.
        posts = connection.sql(
            "SELECT in_b, author NOT NULL AS is_author, string_split(words, ' ') AS word, "
            "dense_rank() OVER (ORDER BY author, if(author IS NULL, text_id, 0)) AS cluster FROM posts"
        ).pl()
    in_b, length = pl.col("in_b"), pl.col("word").list.len().cast(pl.Int64)
    totals = posts.group_by("cluster", "is_author").agg(
        total_a=(~in_b).sum().cast(pl.Int64),
        total_b=in_b.sum().cast(pl.Int64),
        length_a=(length * ~in_b).sum(),
        length_b=(length * in_b).sum(),
    )
    min_count = min_count_for(
        snapshot.study.settings, int(np.sum(samples)), posts.select(length.sum()).item()
    )
    held = posts.select("in_b", "cluster", pl.col("word").list.unique()).explode("word", empty_as_null=False)
    common = (
        held["word"]
        .value_counts()
        .filter(pl.col("count") >= min_count)
        .sort("count", "word", descending=[True, False])
    )
    set_aside = _named(common["word"].to_list(), aside)
    words = common["word"].filter(~common["word"].is_in(set_aside)).sort()
    changes = z_test(_weights(held, words, memory_of(snapshot) // _BYTES_A_WEIGHT), totals, settings)
    deltas = changes.deltas.with_columns(word_a=words.gather(changes.deltas["word_a"]))
    tested = int(totals["total_a"].sum()), int(totals["total_b"].sum())
    return Contrast(changes._replace(deltas=deltas), tested, set_aside, bool(np.sum(samples) < np.sum(sides)))


def _within_memory(snapshot: Snapshot, rows: Mask) -> Mask:
    """These posts, or as many of them as there is room for, in the study's random order."""
    index, posts = index_of(snapshot), np.flatnonzero(rows)
    drawn = posts[np.argsort(random_order(snapshot)[posts])]
    return index.only(
        drawn[np.diff(index.wording.starts)[drawn].cumsum() <= memory_of(snapshot) // _BYTES_A_TOKEN]
    )


def _named(words: list[str], patterns: list[str]) -> list[str]:
    """`face_masks` and `anti-mask` tell as little of a search for mask* as `masks` does."""
    if not patterns:
        return []
    return named_in_query(words, [f"(?:.*[ -])?(?:{pattern})(?:[ -].*)?" for pattern in patterns])


def _weights(held: pl.DataFrame, words: pl.Series, at_once: int) -> Iterator[pl.DataFrame]:
    """The `weights` of `z_test` in pieces, with each word as its place in `words`."""
    weights = (
        held.join(words.to_frame().with_row_index("word_a"), on="word")
        .group_by("word_a", "cluster")
        .agg(weight_a=(~pl.col("in_b")).sum(), weight_b=pl.col("in_b").sum())
        .with_columns(word_b=0)
        .cast(pl.Int64)
    )
    pieces = len(weights) // at_once + 1
    for piece in range(pieces):
        yield weights.filter(pl.col("word_a") * pieces // max(len(words), 1) == piece)
