"""The words that stand near a selection's hits more than their frequency explains.

logDice is Rychlý's (2008), and the log-likelihood ratio Dunning's (1993). The window counts all tokens, as NEAR does.
As in the study's pairs, a word counts with its forms and a phrase as one word, once in each distinct text, and once
for a template.
"""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import Field
from scipy.special import xlogy

from wordtide.analysis.change.settings import MIN_AUTHORS
from wordtide.analysis.shared.arrays import Floats, Integers
from wordtide.analysis.shares.clusters import NONE
from wordtide.core.errors import UserError
from wordtide.core.wording import counted
from wordtide.display.selection import Selection
from wordtide.explorer.declaring import answer
from wordtide.explorer.reading.asking import MOST_ROWS, OfSelection
from wordtide.explorer.reading.base import base_of
from wordtide.explorer.reading.index import index_of, memory_of, repeats_of
from wordtide.explorer.reading.lines import distinct, hits_of
from wordtide.explorer.reading.search import Spans
from wordtide.explorer.reading.selecting import (
    ALL,
    as_json,
    authors_of,
    named,
    narrowed,
    rows_of,
    sought,
    terms_of,
)
from wordtide.explorer.reading.words import fixed_of, texts_by_word, texts_of_hits, words_of
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.ingest.query.tree import AnyOf, Near, Query, any_of, leaves

Side = Literal["both", "left", "right"]
# A collocate needs so many texts, or two beside a word that has fewer than `_FEW_TEXTS` itself.
_MIN_TEXTS, _FEW_TEXTS = 3, 50
_BYTES_A_NEIGHBOUR = 80


class CollocatesAsked(OfSelection):
    window: int = Field(5, ge=1, le=20)
    side: Side = "both"
    sort: Literal["log_dice", "log_likelihood", "texts"] = "log_dice"
    limit: int = Field(50, ge=1, le=MOST_ROWS)


@answer
def collocates(snapshot: Snapshot, asked: CollocatesAsked) -> dict[str, Any]:
    selection = named(snapshot, asked.selection)
    table, texts = scored(snapshot, selection, asked)
    rows, query = table.head(asked.limit).to_dicts(), sought(snapshot, selection)
    node = any_of(leaves(query, sought=True) if query else [])
    near = [_near(node, word, asked) for word in terms_of(snapshot).words([row["word"] for row in rows])]
    return {
        "selection": selection.as_options,
        "window": asked.window,
        "side": asked.side,
        "sort": asked.sort,
        "texts": texts,
        "collocates": len(table),
        "rows": [
            row | {"posts": posts, "selection": as_json(narrower)}
            for row, (narrower, posts) in zip(
                rows, narrowed(snapshot, selection, near, implying=True), strict=True
            )
        ],
        "notes": list(_notes(query, texts, rows)),
    }


def scored(snapshot: Snapshot, selection: Selection, asked: CollocatesAsked) -> tuple[pl.DataFrame, int]:
    """Every collocate, the strongest first, and the number of distinct texts that have a hit."""
    rows = rows_of(snapshot, selection)
    hits = hits_of(snapshot, selection, distinct(snapshot, rows))
    texts = pl.Series(texts_of_hits(snapshot, hits)).n_unique()
    base = base_of(snapshot, selection).selection or ALL
    counts = _counts(
        _neighbours(snapshot, hits, asked.window, asked.side), authors_of(snapshot, rows) >= MIN_AUTHORS
    )
    in_base = _texts_in(snapshot, base)
    together, alone = counts["weight"].to_numpy(), in_base[counts["word"].to_numpy()]
    # A template's wording counts once beside the hits, and is not among those.
    alone = np.maximum(alone, counts["texts"].to_numpy())
    beside, every = int(counts["texts"].sum()), int(in_base.sum())
    table = counts.with_columns(
        word=words_of(snapshot).spelled.gather(counts["word"]),
        log_dice=14 + np.log2(2 * together / (texts + alone)),
        log_likelihood=log_likelihood(together, beside, alone, max(every, beside)),
    ).filter(pl.col("weight") >= (_MIN_TEXTS if texts >= _FEW_TEXTS else 2), pl.col("log_likelihood") > 0)
    return table.sort(asked.sort, "word", descending=[True, False]), texts


@kept()
def _texts_in(snapshot: Snapshot, selection: Selection) -> Integers:
    return texts_by_word(snapshot, distinct(snapshot, rows_of(snapshot, selection)))


def _neighbours(snapshot: Snapshot, hits: Spans, window: int, side: Side) -> pl.DataFrame:
    """Each counted word near a hit, with its text, its author, and whether it stands to the left."""
    wording, repeats, words = index_of(snapshot).wording, repeats_of(snapshot), words_of(snapshot)
    hands = {"left": [-1], "right": [1], "both": [-1, 1]}[side]
    if len(hits.post) * window * len(hands) * _BYTES_A_NEIGHBOUR > memory_of(snapshot):
        raise UserError(
            f"{counted(len(hits.post), 'hit')} with a window of {window} need more than the study's `memory`. "
            "Narrow the window, the query or the days, or raise `memory` in study.toml."
        )
    # The query's own words are no news.
    is_news = np.append(np.ones(len(words.spelled), bool), False)
    is_news[words.of_token[wording.tokens[hits.start[hits.end - hits.start == 1]]]] = False
    found, of_hit = [], texts_of_hits(snapshot, hits)
    for step in hands:
        edge = hits.start if step < 0 else hits.end - 1
        for between, tokens in enumerate(wording.beside(edge, step, window)):
            rows = np.flatnonzero(is_news[words.of_token[tokens]])
            # A phrase that takes in the hit is left apart: the collocate of `health` is `care`.
            reach = {"after" if step < 0 else "before": between}
            phrase = words.phrase_at(wording.tokens, edge[rows] + step * (between + 1), **reach)
            post, word = hits.post[rows], np.where(phrase == NONE, words.of_token[tokens[rows]], phrase)
            near = {
                # Beside a hit that counts once for its template, no word may count more often.
                "text": np.where(of_hit[rows] < 0, of_hit[rows], fixed_of(snapshot).texts(post, word)),
                "word": word,
                "author": repeats.posts.author[post],
            }
            found.append(pl.DataFrame(near).cast(pl.Int32).with_columns(is_left=step < 0))
    return pl.concat(found)


def _counts(near: pl.DataFrame, has_authors: bool) -> pl.DataFrame:
    """By word. In `weight`, on which the scores rest, no author counts for more than all the others together."""
    is_left, is_known, texts = pl.col("is_left"), pl.col("author") != NONE, pl.col("texts")
    counts = (
        near.lazy()
        .group_by("word", "text")
        .agg(pl.min("author"), left=is_left.any(), right=~is_left.all())
        .group_by("word", "author")
        .agg(pl.sum("left", "right"), texts=pl.len())
        .group_by("word")
        .agg(pl.sum("texts", "left", "right"), authors=is_known.sum(), busiest=(texts * is_known).max())
        .cast(pl.Int64)
    )
    weight = pl.min_horizontal(texts, 2 * (texts - pl.col("busiest"))).clip(1) if has_authors else texts
    return counts.with_columns(weight=weight).drop("busiest").collect()


def log_likelihood(together: Integers, beside: int, alone: Integers, every: int) -> Floats:
    """G² of a word among those `beside` the hits against `every` word, negative where it is rarer there."""
    elsewhere = alone - together
    cells = np.array([together, beside - together, elsewhere, every - beside - elsewhere]).clip(0)
    rows, columns = cells[[0, 0, 2, 2]] + cells[[1, 1, 3, 3]], cells[[0, 1, 0, 1]] + cells[[2, 3, 2, 3]]
    expected = rows * (columns / cells.sum(axis=0))
    size = 2 * (xlogy(cells, cells) - xlogy(cells, expected)).sum(axis=0)
    return np.asarray(size * np.sign(cells[0] - expected[0]))


def _near(node: AnyOf, word: AnyOf | None, asked: CollocatesAsked) -> Near | None:
    if word is None:
        return None
    first, second = (word, node) if asked.side == "left" else (node, word)
    return Near(first, second, asked.window - 1, asked.side != "both")


def _notes(query: Query | None, texts: int, rows: list[dict[str, Any]]) -> Iterator[str]:
    if query is None:
        yield "Collocates are the words near a word. Add a query to see them."
    elif texts and not rows:
        yield f"No word stands near it often enough in its {counted(texts, 'distinct text')}."
    if any(row["weight"] < row["texts"] for row in rows):
        yield "Where one author wrote most of a word's texts, the scores count those only as far as others match them."
