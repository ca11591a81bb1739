"""Finds a query's posts and hits. Its patterns are tried once on each distinct token. The rest is numbers."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.core.errors import UserError
from wordtide.explorer.reading.wording import BREAK, Block, Wording
from wordtide.ingest.query.tree import AnyOf, Joined, Near, Not, Query, leaves
from wordtide.ingest.words.token_stream import without_overlap

# Patterns are joined up to this length, which RE2 still takes.
_PATTERN_LENGTH = 20_000
_NONE = np.zeros(0, np.int64)


class Spans(NamedTuple):
    """Runs of tokens, in order."""

    post: Integers
    start: Integers
    end: Integers

    def at(self, rows: Integers | Mask) -> "Spans":
        if rows.dtype == bool:
            return self if rows.all() else self.at(np.flatnonzero(rows))
        return Spans(*(column.take(rows) for column in self))

    @staticmethod
    def joined(parts: Iterable["Spans"]) -> "Spans":
        return Spans(*map(np.concatenate, zip(NO_SPANS, *parts, strict=True)))

    @staticmethod
    def merged(parts: Iterable["Spans"]) -> "Spans":
        """In order of their starts, and the longer first."""
        parts = [part for part in parts if len(part.post)]
        if len(parts) == 1:
            return parts[0]
        every = Spans.joined(parts)
        return every.at(np.argsort((every.start << 20) - every.end + every.start, kind="stable"))

    def apart(self) -> "Spans":
        """Of two that overlap, the earlier wins, and then the longer."""
        if not np.any(self.start[1:] < self.end[:-1]):
            return self
        longest = self.at(np.diff(self.start, prepend=-1) > 0)
        return longest.at(without_overlap(longest.start.astype(np.int64), longest.end - longest.start))


NO_SPANS = Spans(_NONE, _NONE, _NONE)


class Search:
    """Some queries, made ready for one study's tokens. They share each pass through the posts."""

    def __init__(self, wording: Wording, queries: Sequence[Query]) -> None:
        self._wording, self._queries = wording, queries
        lists = {leaf for query in queries for leaf in leaves(query)}
        patterns = sorted({pattern for leaf in lists for run in leaf.runs for pattern in run})
        self.is_named = _matching(wording.distinct, patterns)
        """Whether any term has each distinct token."""
        named = wording.distinct.filter(self.is_named)
        # Masks run over the named tokens alone, with a first place for all others.
        self.place = np.cumsum(self.is_named, dtype=np.int32) * self.is_named

        def mask(some: Sequence[str]) -> Mask:
            return np.append(False, _matching(named, some))

        self.runs: dict[AnyOf, list[list[Mask]]] = {}
        for leaf in lists:
            words = [mask([run[0] for run in leaf.runs if len(run) == 1])]
            phrases = ([mask([pattern]) for pattern in run] for run in leaf.runs if len(run) > 1)
            self.runs[leaf] = [run for run in (words, *phrases) if all(map(np.any, run))]

    def posts(self, among: Mask) -> Mask:
        """Which of these posts the first query finds."""

        def found_in(block: Block) -> Integers:
            return block.posts[_Pass(self, block).holds(self._queries[0])]

        found = np.zeros(len(among), bool)
        for posts in self._wording.by_block(among, found_in):
            found[posts] = True
        return found & among

    def counts(self, among: Mask) -> list[int]:
        """How many of these posts each query finds."""

        def counts_in(block: Block) -> list[int]:
            through, own = _Pass(self, block), among[block.posts]
            return [int(np.count_nonzero(through.holds(query) & own)) for query in self._queries]

        blocks = self._wording.by_block(among, counts_in) if self._queries else ()
        return list(map(sum, zip([0] * len(self._queries), *blocks, strict=True)))

    def hits(self, among: Mask, most: int | None = None, *, with_partners: bool = False) -> Spans:
        """Where the first query's terms stand in these posts, as places in `Wording.tokens`. Refuses over `most`.

        A term is a hit only where it helps to find the post, so never after NOT. Of `a NEAR/3 b` the hits are those
        uses of a that have a b near them, and those uses of b are their partners.
        """

        def hits_in(block: Block) -> Spans:
            parts = _Pass(self, block).hits(self._queries[0], among[block.posts], with_partners)
            post, start, end = Spans.merged(parts).apart()
            shift = (self._wording.starts[block.posts] - block.starts[:-1])[post]
            return Spans(block.posts[post], start + shift, end + shift)

        found, total = [], 0
        for spans in self._wording.by_block(among, hits_in):
            found.append(spans)
            total += len(spans.post)
            if most is not None and total > most:
                raise UserError(
                    f"These posts have over {most:,} hits, which is all that the study's `memory` has room for. "
                    "Narrow the query or the days, or raise `memory` in study.toml."
                )
        return Spans.joined(found)


class _Pass:
    """A search in one block. Its spans number the posts and the tokens within that."""

    def __init__(self, search: Search, block: Block) -> None:
        self._search, self._block = search, block
        self._at = np.flatnonzero(search.is_named.take(block.tokens))
        self._named = search.place.take(block.tokens[self._at])
        self._post = np.repeat(np.arange(len(block.posts)), np.diff(np.searchsorted(self._at, block.starts)))
        self._found: dict[AnyOf, Spans] = {}
        self._held: dict[Query, Mask] = {}

    def holds(self, query: Query) -> Mask:
        if query not in self._held:
            self._held[query] = self._holds(query)
        return self._held[query]

    def _holds(self, query: Query) -> Mask:
        if isinstance(query, Not):
            return ~self.holds(query.part)
        if isinstance(query, Joined):
            return reduce(
                np.logical_and if query.operator == "AND" else np.logical_or, map(self.holds, query.parts)
            )
        held = np.zeros(len(self._block.posts), bool)
        if isinstance(query, AnyOf):
            held[self._spans(query).post] = True
        else:
            is_rarer = len(self._spans(query.second).post) < len(self._spans(query.first).post)
            held[self._near(query, second=is_rarer).post] = True
        return held

    def hits(self, query: Query, among: Mask, with_partners: bool) -> list[Spans]:
        match query:
            case Not():
                return []
            case Joined():
                own = among & self.holds(query)
                return [spans for part in query.parts for spans in self.hits(part, own, with_partners)]
            case Near():
                found = [self._near(query, second=second) for second in (False, True)[: 1 + with_partners]]
            case AnyOf():
                found = [self._spans(query)]
        return [spans.at(among[spans.post]) for spans in found]

    def _spans(self, terms: AnyOf) -> Spans:
        if terms not in self._found:
            self._found[terms] = Spans.merged(map(self._run, self._search.runs[terms]))
        return self._found[terms]

    def _run(self, run: list[Mask]) -> Spans:
        named = np.flatnonzero(run[0].take(self._named))
        for step, mask in enumerate(run[1:], 1):
            # A post ends with a BREAK, which no term has, so this never reads past the block.
            named = named[mask.take(self._search.place.take(self._block.tokens[self._at[named] + step]))]
        start = self._at[named]
        return Spans(self._post[named], start, start + len(run))

    def _near(self, query: Near, *, second: bool) -> Spans:
        """Those uses of one side that have the other near."""
        own, other = map(self._spans, (query.second, query.first) if second else (query.first, query.second))
        if not (len(own.post) and len(other.post)):
            return NO_SPANS
        is_near = np.zeros(len(own.post), bool)
        # The nearest on each hand will do: if a field ends before that one, it ends before all.
        if not (query.is_ordered and second):
            after = other.start.take(np.searchsorted(other.start, own.end), mode="clip")
            is_near |= self._is_short(own.end, after, query.between)
        if second or not query.is_ordered:
            ends = np.sort(other.end)
            before = ends.take(np.searchsorted(ends, own.start, side="right") - 1, mode="clip")
            is_near |= self._is_short(before, own.start, query.between)
        return own.at(is_near)

    def _is_short(self, start: Integers, end: Integers, most: int) -> Mask:
        """Whether each stretch has at most so many tokens, all in one field."""
        is_short = (start <= end) & (end - start <= most)
        rows = np.flatnonzero(is_short)
        for step in range(most):
            rows = rows[start[rows] + step < end[rows]]
            is_short[rows[self._block.tokens[start[rows] + step] == BREAK]] = False
        return np.asarray(is_short)


def _matching(tokens: pa.Array, patterns: Sequence[str]) -> Mask:
    """Which tokens match one of the patterns whole. Arrow has RE2, as DuckDB does."""
    found = np.zeros(len(tokens), bool)
    ends = accumulate(map(len, patterns))
    for _, group in groupby(zip(patterns, ends, strict=True), lambda pair: pair[1] // _PATTERN_LENGTH):
        either = "|".join(pattern for pattern, _ in group)
        found |= pc.match_substring_regex(tokens, f"^(?:{either})$").to_numpy(zero_copy_only=False)
    return found
