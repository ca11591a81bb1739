"""Two selections side by side: their sizes, their overlap, their trends, and the words that tell them apart."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from pydantic import Field

from wordtide.analysis.change.settings import Change
from wordtide.analysis.shared.arrays import Mask
from wordtide.analysis.shares.settings import Every
from wordtide.core.seeds import SEED_SLICE
from wordtide.core.wording import counted
from wordtide.display.selection import Selection
from wordtide.explorer.declaring import Asked, answer
from wordtide.explorer.reading.asking import MOST_ROWS
from wordtide.explorer.reading.base import base_of
from wordtide.explorer.reading.contrast import Contrast, contrast
from wordtide.explorer.reading.selecting import (
    as_json,
    authors_of,
    named,
    narrowed,
    own_terms,
    rows_of,
    terms_of,
)
from wordtide.explorer.reading.timeline import Timeline
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.ingest.query.tree import Query, leaves

# By how the two lie, which posts the words are tested on.
_COMPARED = {
    "apart": "The two have no post in common. The words are tested on all their posts.",
    "overlap": "The {shared} that both hold cannot tell them apart, so the words are tested on the others.",
    "a_in_b": "The first lies wholly within the second, so its words are tested against the rest of the second.",
    "b_in_a": "The second lies wholly within the first, so its words are tested against the rest of the first.",
    "same": "The two hold the same posts, so no word tells them apart.",
}


class CompareAsked(Asked):
    a: dict[str, Any] = {}
    b: dict[str, Any] = {}
    every: Every | None = None
    limit: int = Field(40, ge=1, le=MOST_ROWS)


class _Side(NamedTuple):
    name: str
    selection: Selection
    rows: Mask


@answer
def compare(snapshot: Snapshot, asked: CompareAsked) -> dict[str, Any]:
    selections = named(snapshot, asked.a), named(snapshot, asked.b)
    a, b = sides = [
        _Side(name, one, rows_of(snapshot, one)) for name, one in zip("ab", selections, strict=True)
    ]
    shared, found = int(np.sum(a.rows & b.rows)), contrast_of(snapshot, *selections)
    relation = _relation(int(a.rows.sum()), int(b.rows.sum()), shared)
    bases = [base_of(snapshot, one) for one in selections]
    timeline = Timeline.of(snapshot, bases[0].rows | bases[1].rows, asked.every)
    answered = timeline.as_json() | {
        side.name: timeline.line(
            side.selection, timeline.counts(side.rows)[0], timeline.counts(base.rows)[0], {}
        )
        | {"selection": side.selection.as_options, "authors": authors_of(snapshot, side.rows)}
        | {"share_of": base.told, "tested": tested}
        for side, base, tested in zip(sides, bases, found.tested, strict=True)
    }
    words = word_table(found).filter("significant")
    return answered | {
        "overlap": shared,
        "relation": relation,
        "compared": _COMPARED[relation].format(shared=counted(shared, "post")),
        "test": found.changes.test,
        "tested": len(found.changes.deltas),
        "significant": len(words),
        "set_aside": found.set_aside,
        "words": _listed(snapshot, sides, words.filter(pl.int_range(pl.len()).over("side") < asked.limit)),
        "notes": [*_notes(sides, found), *timeline.notes()],
    }


@kept()
def contrast_of(snapshot: Snapshot, a: Selection, b: Selection) -> Contrast:
    first, second = rows_of(snapshot, a), rows_of(snapshot, b)
    own = [set(_defining(snapshot, one)) for one in (a, b)]
    # A query that both have chose the posts of both alike.
    runs = {run for query in own[0] ^ own[1] for leaf in leaves(query) for run in leaf.runs}
    aside = sorted({" ".join(run) for run in runs} | {pattern for run in runs for pattern in run})
    only_a, only_b = first & ~second, second & ~first
    if only_a.any() != only_b.any():
        # One lies within the other, and is tested whole against the rest.
        only_a, only_b = (only_a, second) if only_a.any() else (first, only_b)
    return contrast(snapshot, (only_a, only_b), aside, snapshot.study.settings[Change])


def word_table(found: Contrast) -> pl.DataFrame:
    """Each tested word, the surest first, with the `side` that uses it more and that side's ratio to the other."""
    is_b, ratio = pl.col("ratio") > 1, pl.col("ratio")
    return found.changes.deltas.sort("p", -pl.col("z").abs(), "word_a").select(
        word="word_a",
        side=pl.when(is_b).then(pl.lit("b")).otherwise(pl.lit("a")),
        a="weight_a",
        b="weight_b",
        share_a=pl.col("weight_a") / pl.col("total_a"),
        share_b=pl.col("weight_b") / pl.col("total_b"),
        authors_a="authors_a",
        authors_b="authors_b",
        ratio=pl.when(is_b).then(ratio).otherwise(1 / ratio),
        ratio_low=pl.when(is_b).then("ratio_low").otherwise(1 / pl.col("ratio_high")),
        ratio_high=pl.when(is_b).then("ratio_high").otherwise(1 / pl.col("ratio_low")),
        p="p",
        q="q",
        significant="significant",
    )


def _relation(a: int, b: int, shared: int) -> str:
    if not shared:
        return "apart"
    return {(True, True): "same", (True, False): "a_in_b", (False, True): "b_in_a"}.get(
        (a == shared, b == shared), "overlap"
    )


def _defining(snapshot: Snapshot, selection: Selection) -> Iterator[Query]:
    """The queries and words by which its posts were chosen."""
    terms, settings = terms_of(snapshot), snapshot.study.settings
    declared = settings.slices.get(selection.slice)
    of_slice = declared.query if declared and declared.query is not None else settings.query
    seeds = [selection.slice.removeprefix(SEED_SLICE)] if selection.slice.startswith(SEED_SLICE) else []
    seeds += map(terms.vocabulary.seed_word, settings.seeds if selection.limits.with_seed else ())
    queries = map(terms.query, (selection.limits.query, of_slice))
    return filter(None, (*queries, *terms.words(seeds), own_terms(snapshot, selection)))


def _listed(snapshot: Snapshot, sides: list[_Side], words: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    rows = words.drop("significant").to_dicts()
    terms = terms_of(snapshot).words(words["word"].to_list())
    for side in sides:
        for row, (narrower, posts) in zip(rows, narrowed(snapshot, side.selection, terms), strict=True):
            row |= {f"selection_{side.name}": as_json(narrower), f"posts_{side.name}": posts}
    return {side.name: [row for row in rows if row["side"] == side.name] for side in sides}


def _notes(sides: list[_Side], found: Contrast) -> Iterator[str]:
    for side, ordinal in zip(sides, ("first", "second"), strict=True):
        if not side.rows.any():
            yield f"The {ordinal} has no posts, so nothing can be compared."
        elif side.selection.kind in ("theme", "branch", "domain"):
            yield (
                f"The {ordinal} is a {side.selection.kind}, whose posts were chosen by their words. Those words are "
                "bound to differ, so read the list as a description and not as a test."
            )
    if found.is_sampled:
        yield "The study's `memory` has no room to test so many posts, so the words are tested on a random sample."
