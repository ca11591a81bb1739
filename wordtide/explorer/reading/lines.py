"""A selection's hits, and those that are left when copies and templates count once."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.display.selection import Selection
from wordtide.explorer.reading.index import index_of, memory_of, repeats_of
from wordtide.explorer.reading.search import NO_SPANS, Search, Spans
from wordtide.explorer.reading.selecting import rows_of, search_for, sought
from wordtide.explorer.snapshot import Snapshot

# What a hit takes while it is folded and sorted, with room for a second request beside it.
_BYTES_A_HIT = 400
# Within one template, two lines are alike if they have the hit and so many tokens on either hand in common.
_TOKENS_ALIKE = 3
_ODD = np.uint64(0x9E3779B97F4A7C15)


def search_of(snapshot: Snapshot, selection: Selection) -> Search | None:
    query = sought(snapshot, selection)
    return search_for(snapshot, query) if query else None


def hits_of(snapshot: Snapshot, selection: Selection, among: Mask | None = None) -> Spans:
    search, most = search_of(snapshot, selection), memory_of(snapshot) // _BYTES_A_HIT
    return search.hits(rows_of(snapshot, selection) if among is None else among, most) if search else NO_SPANS


def copies_of(snapshot: Snapshot, rows: Mask, wordings: Integers) -> Integers:
    """For the earliest of these posts with each wording, how many have it. 0 for any other post."""
    posts = np.flatnonzero(rows)
    wording, turn = wordings[posts], index_of(snapshot).turn[posts]
    first, copies = np.full(len(rows), len(rows)), np.zeros(len(rows), np.int64)
    np.minimum.at(first, wording, turn)
    copies[posts] = np.where(first[wording] == turn, np.bincount(wording)[wording], 0)
    return copies


def distinct(snapshot: Snapshot, rows: Mask) -> Mask:
    """Those of these posts that are no copy of an earlier one."""
    return copies_of(snapshot, rows, repeats_of(snapshot).text) > 0


class Lines(NamedTuple):
    spans: Spans
    copies: Integers
    """How many hits each stands for."""


def folded(snapshot: Snapshot, spans: Spans, rows: Mask) -> Lines:
    """One line for the copies of a text, and one for a passage that many texts repeat, such as a signature."""
    wording, template = index_of(snapshot).wording, repeats_of(snapshot).template[spans.post]
    # Posts that are mostly one template have one wording, as in the intervals of shares.
    copies = copies_of(snapshot, rows, repeats_of(snapshot).posts.text)[spans.post]
    for step in (1, -1):
        inside = np.flatnonzero((template != NONE) & (copies > 0) & (spans.end > spans.start))
        some = spans.at(inside)
        beside = list(wording.beside(some.end - 1 if step > 0 else some.start, step, _TOKENS_ALIKE))
        # The end of a post is no wording that two lines share.
        key = digest(template[inside], forms_of(wording.tokens, some), *beside)
        alike = pl.DataFrame({"key": key, "line": inside, "copies": copies[inside]}).filter(beside[-1] > 0)
        groups = alike.group_by("key").agg(pl.min("line"), pl.sum("copies"))
        copies[alike["line"].to_numpy()] = 0
        copies[groups["line"].to_numpy()] = groups["copies"].to_numpy()
    is_shown = copies > 0
    return Lines(spans, copies) if is_shown.all() else Lines(spans.at(is_shown), copies[is_shown])


def forms_of(tokens: Integers, spans: Spans) -> Integers:
    """A number for each run, which is the same for runs of the same tokens."""
    forms, longer = tokens[spans.start].astype(np.uint64), np.flatnonzero(spans.end - spans.start > 1)
    step = 1
    while len(longer):
        forms[longer] = digest(forms[longer], tokens[spans.start[longer] + step])
        step += 1
        longer = longer[spans.end[longer] - spans.start[longer] > step]
    return forms


def digest(*columns: Integers) -> Integers:
    """64 well-mixed bits for each row, which no library's version changes."""
    mixed = np.ones(len(columns[0]), np.uint64)
    for column in columns:
        mixed += column.astype(np.uint64)
        for _ in range(2):
            mixed *= _ODD
            mixed ^= mixed >> np.uint64(32)
    return mixed


def page_of(keys: Integers, offset: int, limit: int) -> Integers:
    """The rows that a stable sort of all the keys would put on one page."""
    end = min(offset + limit, len(keys))
    if offset >= end:
        return np.zeros(0, np.int64)
    low, high = np.partition(keys, [offset, end - 1])[[offset, end - 1]]
    within, before = np.flatnonzero((keys >= low) & (keys <= high)), np.count_nonzero(keys < low)
    return within[np.argsort(keys[within], kind="stable")][offset - before : end - before]
