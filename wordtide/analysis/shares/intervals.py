"""Intervals for a share and for the difference of two, which also hold near 0 and 1.

A share's is Korn and Graubard's (1998): Clopper and Pearson's at the effective sample size. A difference's is put
together from those of its two shares (Newcombe 1998; Zou and Donner 2008), and its p is where that interval ends at 0.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtr, stdtr, stdtrit

from wordtide.analysis.shared.arrays import Floats, Integers
from wordtide.analysis.shares.clusters import Estimate
from wordtide.analysis.shares.settings import ALPHA

# Further out, the tails of the beta distribution are too thin to invert.
_LARGEST_Z = 12.0
_HALVINGS = 24


class Difference(NamedTuple):
    """Of side b less side a, by measure."""

    low: Floats
    high: Floats
    p: Floats


def share_interval(estimate: Estimate, posts: Integers) -> tuple[Floats, Floats, Floats]:
    """The two ends, and the effective sample size after the degrees of freedom have cut it."""
    level = 1 - ALPHA / 2
    cut = (stdtrit(np.maximum(posts - 1, 1), level) / stdtrit(estimate.df, level)) ** 2
    effective = np.maximum(estimate.posts * np.minimum(cut, 1), 1)
    low, high = (
        _lower_end(share * effective, effective, ALPHA / 2) for share in (estimate.share, 1 - estimate.share)
    )
    return low, 1 - high, effective


def difference_of(*estimates: Estimate) -> Difference:
    """For two cells. Given several estimates of their precision, the most cautious holds."""
    low, high, p = zip(*map(_difference, estimates), strict=True)
    return Difference(np.min(low, axis=0), np.max(high, axis=0), np.max(p, axis=0))


def _difference(estimate: Estimate) -> Difference:
    share, posts, df = estimate
    difference, critical = share[1] - share[0], stdtrit(df, 1 - ALPHA / 2).clip(max=_LARGEST_Z)
    # Seen so, b's share can only fall and a's only rise. Their complements do the reverse.
    falling = np.stack([1 - share[0], share[1]])
    low = difference - _reach(falling, posts, critical)
    high = difference + _reach(1 - falling, posts, critical)
    towards_zero = np.where(difference > 0, falling, 1 - falling)
    z = np.zeros(len(difference))
    for halving in range(1, _HALVINGS + 1):
        further = z + _LARGEST_Z / 2**halving
        z = np.where(_reach(towards_zero, posts, further) < np.abs(difference), further, z)
    return Difference(low.clip(-1), high.clip(max=1), 2 * stdtr(df, -z))


def _reach(share: Floats, posts: Floats, z: Floats) -> Floats:
    """How far the sum of two shares can fall, at z standard errors."""
    # One bot or one template is worth a single yes, which must not make a difference against a share near 0. So the
    # first yes counts for nothing, and from two on all count.
    yes = np.minimum(share * posts, 2 * (share * posts - 1))
    return np.asarray(np.hypot(*(share - _lower_end(yes, posts, ndtr(-z)))))


def _lower_end(yes: Floats, posts: Floats, tail: Floats | float) -> Floats:
    return np.where(yes > 1e-9, betaincinv(yes.clip(1e-9), posts - yes + 1, tail), 0)
