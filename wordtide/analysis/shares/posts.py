"""Posts as the statistics take them, their groups, and which of them count as independent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.settings import MIN_UNITS


def coded(values: pl.Series) -> Integers:
    """Each value's place among the sorted ones, and NONE for a null."""
    return (values.rank("dense").cast(pl.Int32) - 1).fill_null(NONE).to_numpy()


class Posts(NamedTuple):
    day: Integers
    """Since 1970."""
    author: Integers
    text: Integers
    """The same for copies, and for the uses of one template."""

    def at(self, rows: Integers | Mask) -> "Posts":
        return Posts(*(column[rows] for column in self))


@dataclass(frozen=True)
class Variable:
    name: str | None
    """None makes one group of all posts."""
    values: Sequence[str | None]
    code: Integers
    """Each post's place in `values`, or NONE."""
    unit: "Variable | None" = None
    """The larger unit to which it belongs, as a lean does to a state."""

    @classmethod
    def of(cls, column: pl.Series) -> Self:
        return cls(column.name, column.drop_nulls().unique().sort().to_list(), coded(column))

    @classmethod
    def of_all(cls, posts: Posts) -> Self:
        return cls(None, [None], np.zeros(len(posts.day), np.int32))

    def at(self, rows: Integers | Mask) -> Self:
        return replace(self, code=self.code[rows], unit=self.unit and self.unit.at(rows))


class Unit(NamedTuple):
    """A kind of thing that can count as independent."""

    name: str
    code: Integers
    """Each post's, or NONE."""

    def count_by(self, cell: Integers, rows: Integers | slice = slice(None)) -> Integers:
        """How many there are in each cell, given the cells of those rows."""
        return distinct_by(cell, self.code[rows])


LARGER, AUTHOR, TEXT = range(3)
"""The levels of unit, from the coarsest."""


class Clusters(NamedTuple):
    """The clusters of each post, when posts are grouped by some variable."""

    unit: Integers
    """Its larger unit, or else its author, or else its text."""
    level: Integers
    """Which of those three that is."""
    crossed: list[Integers]
    kinds: tuple[Unit, ...]
    """By level."""

    @staticmethod
    def of(posts: Posts, variable: Variable) -> "Clusters":
        author = np.where(_is_own_account(posts, variable), NONE, posts.author)
        larger = variable.unit.code if variable.unit else np.full(len(author), NONE)
        level = np.select([larger != NONE, author != NONE], [LARGER, AUTHOR], TEXT).astype(np.int8)
        kinds = (
            Unit(str(variable.unit and variable.unit.name), larger),
            Unit("author", posts.author),
            Unit("text", posts.text),
        )
        unit = np.choose(level, [kind.code for kind in kinds]).astype(np.int64) * len(kinds) + level
        return Clusters(unit, level, [author, posts.text] if variable.unit else [posts.text], kinds)

    def clusterings(self, rows: Integers | slice = slice(None)) -> list[Integers]:
        return [clusters[rows] for clusters in (self.unit, *self.crossed)]

    def usual_level(self, rows: Integers | Mask) -> int:
        """The one that most of these posts have."""
        counts = np.bincount(self.level[rows])
        return int(counts.argmax()) if len(counts) else TEXT

    def name(self, rows: Integers | Mask) -> str:
        return self.kinds[self.usual_level(rows)].name


def distinct_by(group: Integers, member: Integers) -> Integers:
    """How many distinct members each group has. NONE is neither."""
    has, base = (group != NONE) & (member != NONE), int(member.max(initial=0)) + 1
    pairs = np.unique(group[has].astype(np.int64) * base + member[has])
    return np.bincount(pairs // base, minlength=int(group.max(initial=0)) + 1)


def _is_own_account(posts: Posts, variable: Variable) -> Mask:
    """Whether a post's author is the very thing described, and no sample: as where each group is one outlet."""
    authors = distinct_by(variable.code, posts.author)
    if variable.name is None:
        return np.full(len(posts.author), authors[0] < MIN_UNITS)
    is_single = authors == 1
    if variable.unit or 2 * is_single.sum() < (authors > 0).sum():
        is_single[:] = False
    return np.asarray((variable.code != NONE) & is_single[variable.code])
