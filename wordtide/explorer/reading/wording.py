"""The `wording` of all posts end to end, with a number for each token."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.core.capacity import cores
from wordtide.explorer.reading.spool import Spool
from wordtide.ingest.words.token_stream import spans

BREAK = 0
"""The number that stands before and after each post, and between its fields."""
_T = TypeVar("_T")
_TOKENS_AT_ONCE, _MOST_THREADS = 500_000, 4
# It costs about this many times more to pick a token out than to look at it where it is.
_COST_OF_PICKING = 4


class Block(NamedTuple):
    """Some whole posts."""

    posts: Integers
    tokens: Integers
    starts: Integers
    """Where each post starts in `tokens`, and where the last ends."""


@dataclass(frozen=True)
class Wording:
    distinct: pa.Array
    """The token that each number stands for."""
    tokens: Integers
    starts: Integers
    """Where each post starts, and where the last ends."""

    @classmethod
    def of(cls, pieces: Iterable[pa.ChunkedArray], room: int) -> Self:
        """From the column `wording` in pieces. Tokens beyond `room` bytes lie on disk."""
        numbers, spool, lengths = {"": BREAK}, Spool(np.int32, room), [np.zeros(1, np.int64)]
        for piece in pieces:
            split = pc.split_pattern(piece.combine_chunks(), " ")
            coded = split.flatten().dictionary_encode()
            own = [
                BREAK if token == "|" else numbers.setdefault(token, len(numbers))
                for token in coded.dictionary.to_pylist()
            ]
            spool.append(np.array(own, np.int32).take(coded.indices.to_numpy()))
            lengths.append(split.value_lengths().to_numpy())
        return cls(
            pa.array(list(numbers), pa.large_string()), spool.finished(), np.concatenate(lengths).cumsum()
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def by_block(self, among: Mask, read: Callable[[Block], _T]) -> Iterator[_T]:
        """Read these posts on several threads. The results come in the posts' order."""
        rows = np.flatnonzero(among)
        ends = np.cumsum(self.starts[rows + 1] - self.starts[rows])
        parts = np.split(rows, np.flatnonzero(np.diff(ends // _TOKENS_AT_ONCE)) + 1) if len(rows) else []
        with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as threads:
            yield from threads.map(lambda part: read(self._block(part)), parts)

    def _block(self, rows: Integers) -> Block:
        """Where these posts lie close together, it has those between them too."""
        starts, sizes = self.starts[rows[0] : rows[-1] + 2], self.starts[rows + 1] - self.starts[rows]
        if starts[-1] - starts[0] < _COST_OF_PICKING * sizes.sum():
            return Block(
                np.arange(rows[0], rows[-1] + 1), self.tokens[starts[0] : starts[-1]], starts - starts[0]
            )
        return Block(
            rows,
            self.tokens[spans(self.starts[rows].astype(np.int64), sizes)],
            np.append(0, np.cumsum(sizes)),
        )

    def beside(self, places: Integers, step: int, count: int) -> Iterator[Integers]:
        """The next `count` tokens from each place, forwards or backwards by `step`. Past its field, all are BREAK."""
        is_within = np.ones(len(places), bool)
        for distance in range(1, count + 1):
            tokens = self.tokens.take(places + step * distance, mode="clip")
            is_within &= tokens != BREAK
            yield tokens * is_within

    def spelled(self, start: int, end: int) -> list[str]:
        """The tokens from one place to before another, with "" for a BREAK."""
        tokens: list[str] = self.distinct.take(self.tokens[start:end]).to_pylist()
        return tokens

    @cached_property
    def alphabetical(self) -> Integers:
        """Each token's place in a dictionary's order, where an accent only breaks ties.

        Numbers, emoji and mentions follow the words, and BREAK is last, so that a sorted page opens with words.
        """
        token = pl.col("token")
        bare = token.str.normalize("NFD").str.replace_all("[\u0300-\u036f]", "")
        order = pl.DataFrame({"token": self.distinct}).select(
            pl.arg_sort_by(token == "", ~token.str.contains(r"^\p{L}"), bare, token).arg_sort()
        )
        return order.to_series().to_numpy().astype(np.int64)
