"""Posts as the statistics take them, their groups, and which of them count as independent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.settings import MIN_UNITS, MOST_PAIRED

# Platforms write these for the many people whose names are gone or were never given.
NOBODY = r"(?i)^(?:\[ ?(?:deleted|removed|unknown) ?\]|anonymous|deleted user|unknown|n/?a|nan|null|none|-|)$"
# A unit is taken for a variable's own only if nearly all of that variable's posts have one.
_LEAST_COVERED = 0.9


def coded(values: pl.Series) -> Integers:
    """Each value's place among the sorted ones, and NONE for a null."""
    return (values.rank("dense").cast(pl.Int32) - 1).fill_null(NONE).to_numpy()


class Posts(NamedTuple):
    day: Integers
    """Since 1970."""
    author: Integers
    text: Integers
    """The same for copies."""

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


class Clusters(NamedTuple):
    """The clusters of each post, when posts are grouped by some variable."""

    unit: Integers
    """Its larger unit, or else its author, or else its text."""
    level: Integers
    """Which of those three that is, from 0."""
    crossed: list[Integers]
    names: tuple[str, ...]
    """Those of the three."""

    @staticmethod
    def of(posts: Posts, variable: Variable) -> "Clusters":
        author = np.where(_is_own_account(posts, variable), NONE, posts.author)
        larger = variable.unit.code if variable.unit else np.full(len(author), NONE)
        level = np.select([larger != NONE, author != NONE], [0, 1], 2).astype(np.int8)
        unit = np.choose(level, [larger, author, posts.text]).astype(np.int64) * 3 + level
        crossed = [author, posts.text] if variable.unit else [posts.text]
        return Clusters(unit, level, crossed, (str(variable.unit and variable.unit.name), "author", "text"))

    def clusterings(self, rows: Integers | slice = slice(None)) -> list[Integers]:
        return [clusters[rows] for clusters in (self.unit, *self.crossed)]

    def name(self, rows: Integers | Mask) -> str:
        """The unit that most of these posts have."""
        return self.names[np.bincount(self.level[rows], minlength=1).argmax()]


def with_larger_unit(
    variable: Variable, posts: Posts, others: Iterable[Variable], *, key: Variable | None, is_declared: bool
) -> Variable:
    """The variable with the unit that it belongs to: the coarsest of `others` that settles it, or its join's `key`.

    Fifty states with a subreddit or two each are the things compared, and no trait of subreddits. So the more a
    variable looks like that, the more units a group must typically have.
    """
    is_trait = is_declared and len(variable.values) <= MOST_PAIRED
    has_value = variable.code != NONE
    if key and not is_trait and distinct_by(variable.code, key.code).max() < 2:
        return variable  # It only gives its key's values other names.
    finest = len(np.unique((key.code if key else Clusters.of(posts, variable).unit)[has_value]))
    for other in sorted(others, key=lambda other: len(other.values)):
        units = distinct_by(variable.code, other.code)
        if (
            len(variable.values) < units.sum() < min(finest, has_value.sum() / 2)
            and np.mean(other.code[has_value] != NONE) >= _LEAST_COVERED
            and distinct_by(other.code, variable.code).max() == 1
            and ((is_trait and not key) or np.median(units) >= MIN_UNITS)
        ):
            return replace(variable, unit=other)
    return replace(variable, unit=key)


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
