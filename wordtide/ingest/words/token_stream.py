"""The tokens of many fields end to end, as numbers, so that a word is looked up once and not at each use."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import numpy.typing as npt
import polars as pl
import pyarrow as pa

from wordtide.ingest.words.tokenizer import PUNCTUATION

Phrase = tuple[str, ...]
Places = npt.NDArray[np.int64]
Flags = npt.NDArray[np.bool_]


class Found(NamedTuple):
    """Phrases in a stream, in order and without overlap."""

    starts: Places
    lengths: Places
    words: pl.Series
    """The word that stands for each."""

    @property
    def places(self) -> Places:
        return spans(self.starts, self.lengths)

    def beside(self, other: "Found") -> "Found":
        if not len(self.starts):
            return other
        order = np.argsort(starts := np.concatenate([self.starts, other.starts]))
        lengths = np.concatenate([self.lengths, other.lengths])
        return Found(starts[order], lengths[order], pl.concat([self.words, other.words]).gather(order))


NONE_FOUND = Found(np.zeros(0, np.int64), np.zeros(0, np.int64), pl.Series(dtype=pl.String))


@dataclass(frozen=True)
class TokenStream:
    distinct: pl.Series
    numbers: Places
    """Each token's place in `distinct`."""
    opens_clause: Flags
    """Whether punctuation or the start of its field comes before each token."""
    ends: Places
    """Where each field ends."""

    @classmethod
    def of(cls, tokens: pl.Series) -> Self:
        """From a list of tokens for each field. Punctuation among them is noted, and left out."""
        ends = np.cumsum(tokens.list.len().fill_null(0).to_numpy(), dtype=np.int64)
        distinct, numbers = _numbered(tokens.explode(empty_as_null=False, keep_nulls=False))
        every = cls(distinct, numbers, np.zeros(len(numbers), bool), ends)
        is_mark = distinct.is_in(list(PUNCTUATION)).to_numpy()[numbers]
        opens = every.opens_field[:-1]
        opens[1:] |= is_mark[:-1]
        return replace(every, opens_clause=opens).only(~is_mark)

    @property
    def lengths(self) -> Places:
        return np.diff(self.ends, prepend=0)

    @property
    def opens_field(self) -> Flags:
        """With one more for the end of the stream."""
        opens = np.zeros(len(self.numbers) + 1, bool)
        opens[0] = opens[self.ends] = True
        return opens

    @cached_property
    def _tokens(self) -> pl.Series:
        return self.distinct.gather(self.numbers)

    def lists(self) -> pl.Series:
        """Each field's tokens."""
        return in_lists(self._tokens, self.lengths)

    def by_post(self, fields: Places) -> pl.Series:
        """The tokens of each post, given how many fields it has."""
        return in_lists(self._tokens, np.diff(self.ends[np.cumsum(fields) - 1], prepend=0))

    def only(self, kept: Flags) -> Self:
        places = np.flatnonzero(kept)
        return replace(
            self,
            numbers=self.numbers[places],
            opens_clause=self.opens_clause[places],
            ends=np.searchsorted(places, self.ends),
        )

    def fields(self, kept: Places) -> Self:
        """Some fields, with no distinct token but theirs."""
        if len(kept) == len(self.ends):
            return self
        lengths = self.lengths[kept]
        places = spans(self.ends[kept] - lengths, lengths)
        is_used = np.bincount(self.numbers[places], minlength=len(self.distinct)) > 0
        numbers = (np.cumsum(is_used) - 1)[self.numbers[places]]
        return type(self)(
            self.distinct.filter(is_used), numbers, self.opens_clause[places], np.cumsum(lengths)
        )

    def field_of(self, places: Places) -> Places:
        return np.searchsorted(self.ends, places, side="right")

    def renamed(self, names: pl.Series) -> Self:
        """With these in the place of the `distinct` tokens. Some may be alike."""
        distinct, numbers = _numbered(names)
        return replace(self, distinct=distinct, numbers=numbers[self.numbers])

    def find(self, phrases: Mapping[Phrase, str], *, across_punctuation: bool) -> Found:
        """Where these phrases stand. Of two that overlap, the earlier wins, and then the longer."""
        number = {token: place for place, token in enumerate(self.distinct.to_list())} if phrases else {}
        # A trie, whose edges are named by a node's number and a token's.
        size, edges, words = len(self.distinct), dict[int, int](), dict[int, str]()
        for phrase, word in phrases.items():
            if phrase[0] in number and all(token in number for token in phrase):
                node = 0
                for token in phrase:
                    node = edges.setdefault(node * size + number[token], len(edges) + 1)
                words[node] = word
        if not words:
            return NONE_FOUND
        names, children = np.array([*sorted(edges.items()), (2**62, 0)], np.int64).T
        word_at = pl.Series([words.get(node) for node in range(len(edges) + 1)], dtype=pl.String)
        is_whole, first = word_at.is_not_null().to_numpy(), np.zeros(size, bool)
        first[names[names < size]] = True
        stops = self.opens_field if across_punctuation else np.append(self.opens_clause, True)

        starts = np.flatnonzero(first[self.numbers])
        longest, lengths = np.zeros((2, len(starts)), np.int64)
        alive, nodes, length = np.arange(len(starts)), np.zeros(len(starts), np.int64), 0
        while len(alive):
            edge = nodes * size + self.numbers[starts[alive] + length]
            place, length = np.searchsorted(names, edge), length + 1
            nodes = np.where(names[place] == edge, children[place], 0)
            ended = is_whole[nodes]
            longest[alive[ended]], lengths[alive[ended]] = nodes[ended], length
            goes_on = (nodes > 0) & ~stops[starts[alive] + length]
            alive, nodes = alive[goes_on], nodes[goes_on]
        found = np.flatnonzero(lengths)
        found = found[without_overlap(starts[found], lengths[found])]
        return Found(starts[found], lengths[found], word_at.gather(longest[found]))

    def closed_around(self, found: Found) -> Self:
        """As if punctuation stood around each of their tokens, so that no other phrase takes one."""
        opens = np.append(self.opens_clause, True)
        opens[found.places] = opens[found.starts + found.lengths] = True
        return replace(self, opens_clause=opens[:-1])

    def written(self, found: Found) -> pl.Series:
        """The tokens of each phrase, between spaces."""
        tokens = self.distinct.gather(self.numbers[found.places])
        return in_lists(tokens, found.lengths).list.join(" ")

    def joined(self, found: Found) -> Self:
        """With one word in the place of each phrase."""
        if not len(found.starts):
            return self
        distinct, renumbered = _numbered(pl.concat([self.distinct, found.words]))
        numbers, kept = renumbered[self.numbers], np.ones(len(self.numbers), bool)
        kept[found.places] = False
        numbers[found.starts], kept[found.starts] = renumbered[len(self.distinct) :], True
        return replace(self, distinct=distinct, numbers=numbers).only(kept)


def in_lists(items: pl.Series, lengths: Places) -> pl.Series:
    ends = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return pl.Series(
        pa.LargeListArray.from_arrays(ends, items.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()))
    )


def _numbered(tokens: pl.Series) -> tuple[pl.Series, Places]:
    encoded = tokens.rechunk().to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
    return pl.Series(encoded.dictionary, dtype=pl.String), encoded.indices.to_numpy().astype(np.int64)


def spans(starts: Places, lengths: Places) -> Places:
    """Every place in these runs."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def without_overlap(starts: Places, lengths: Places) -> Flags:
    ends, kept = starts + lengths, np.ones(len(starts), bool)
    # Only those that start inside an earlier one are in doubt.
    for index in np.flatnonzero(starts[1:] < np.maximum.accumulate(ends)[:-1]) + 1:
        earlier = index - 1
        while not kept[earlier]:
            earlier -= 1
        kept[index] = starts[index] >= ends[earlier]
    return kept
