"""A stratified random sample of a measure's yeses, its near misses and its other noes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

STRATA = pl.Enum(["yes", "nearest", "near", "far"])
# A row for each post that a draw could take. `is_new` says that no earlier draw could.
FRAME = pl.Schema({"key": pl.UInt64(), "stratum": STRATA, "is_new": pl.Boolean(), "is_drawn": pl.Boolean()})

# Of a sample, each stratum gets at least so much. The yeses need theirs for the precision.
_LEAST_SHARES = np.array([0.15, 0.06, 0.04, 0])
# The guess: the coders' yeses in each stratum for each of the measure's, and at most this share of the stratum.
_GUESSED_POSTS, _MOST_GUESSED = np.array([0.75, 0.4, 0.3, 0.15]), np.array([0.75, 0.4, 0.25, 0.2])
# Fewer rows than these are not worth setting apart for the old posts, and the new ones get as many more.
_FEW_ROWS = 8


def draw_sample(posts: pl.DataFrame, size: int, random: np.random.Generator) -> pl.DataFrame:
    """The posts as a `FRAME`, of which `size` are drawn for the first time, or all that are left.

    They come with a `key`, `is_yes`, a `score` that is high for a likely miss, `is_new`, `is_listed` (an earlier
    sample has it) and `is_counted` (that sample was of the measure as it is now). A listed post can be drawn again,
    so that all of a stratum have the same chance. It then takes no row.
    """
    posts = posts.sort("key").with_columns(lot=random.permutation(len(posts)))
    old, new = (_with_strata(posts.filter(is_new=is_new)) for is_new in (False, True))
    drawn = []
    for part, rows in zip((old, new), _rows_of_old_and_new(old, new, size), strict=True):
        strata = [part.filter(stratum=name).sort("lot") for name in STRATA.categories]
        sizes = np.array([len(stratum) for stratum in strata])
        free = sizes - np.array([stratum["is_listed"].sum() for stratum in strata])
        for stratum, wanted, most in zip(strata, _allocation(sizes, free, rows), free, strict=True):
            is_free = ~pl.col("is_listed")
            is_drawn = pl.lit(value=True) if wanted == most and rows else is_free.cum_sum() - is_free < wanted
            drawn.append(stratum.with_columns(is_drawn=is_drawn).select(FRAME.names()))
    return pl.concat(drawn).sort("key")


def _with_strata(posts: pl.DataFrame) -> pl.DataFrame:
    """The nearest noes are as many as the yeses, and the near ones four times that, or a fiftieth of all."""
    yeses = int(posts["is_yes"].sum())
    noes = len(posts) - yeses
    nearest, near = min(yeses, 0.15 * noes), min(max(5 * yeses, 0.02 * noes), 0.45 * noes)
    place = pl.int_range(pl.len()) + 1
    stratum = (
        pl.when("is_yes")
        .then(pl.lit("yes"))
        .when((place > near) | (pl.col("score") <= 0))
        .then(pl.lit("far"))
        .when(place > nearest)
        .then(pl.lit("near"))
        .otherwise(pl.lit("nearest"))
    )
    ranked = posts.sort("is_yes", "score", "lot", descending=[False, True, False])
    return ranked.with_columns(stratum=stratum.cast(STRATA))


def _rows_of_old_and_new(old: pl.DataFrame, new: pl.DataFrame, size: int) -> tuple[int, int]:
    """The new posts go first, until as large a share of them is drawn as of the old."""
    counted, free = int(old["is_counted"].sum()), len(old) - int(old["is_listed"].sum())
    fair = round((size + counted) * len(new) / (len(old) + len(new))) + _FEW_ROWS
    of_new = min(len(new), size if fair > size - _FEW_ROWS else max(fair, size - free))
    return min(size - of_new, free), of_new


def _allocation(sizes: NDArray[np.int64], free: NDArray[np.int64], rows: int) -> NDArray[np.int64]:
    """Neyman's, under a guess at the coders' share of yeses in each stratum. A wrong guess only costs width."""
    found = sizes[0] / np.maximum(sizes, 1)
    # Even a stratum without a miss must be read to show that, so no guess is below 1%.
    guess = np.minimum(_GUESSED_POSTS * found + 0.01, _MOST_GUESSED)
    need = sizes * np.sqrt(guess * (1 - guess))
    given = np.minimum(free, np.ceil(rows * _LEAST_SHARES).astype(np.int64) if rows >= len(sizes) else 0)
    # Row by row, to where it takes most off the variance.
    for _ in range(rows - given.sum()):
        given[np.argmax(np.where(given < free, need / np.sqrt(given * (given + 1) + 1e-12), -1))] += 1
    return given
