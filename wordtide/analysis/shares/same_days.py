"""Weights under which two groups are compared at the same times, so that covering other days makes no difference."""

import numpy as np

from wordtide.analysis.shared.arrays import Floats, Integers

_LENGTHS = (1, 7, 28, 91)
# A longer stratum is taken only if the shorter would keep less than this share of what it does.
_LEAST_KEPT = 0.6
# Groups that follow each other share the one stratum in which they meet. Those that alternate share many.
_LEAST_STRATA = 6


def same_day_weights(day: Integers, side: Integers) -> Floats:
    """Each post's weight, as in Mantel and Haenszel's difference of risks. It is 0 if the other side has no post then.

    The strata are days. Where posts are so sparse that the sides seldom meet on one, they are weeks or longer.
    """
    if not len(day):
        return np.zeros(0)
    found: list[tuple[float, Floats]] = []
    for length in _LENGTHS:
        # Day 0 was a Thursday.
        stratum = (day + 3) // length - (day.min() + 3) // length
        posts = np.bincount(stratum * 2 + side, minlength=2 * stratum.max() + 2).reshape(-1, 2)
        weights = posts[:, ::-1] / posts.sum(axis=1, keepdims=True).clip(1)
        kept = posts[:, 0] * weights[:, 0]
        if length == 1 or 0 < _LEAST_STRATA * np.sum(kept**2) <= kept.sum() ** 2:
            found.append((kept.sum(), weights[stratum, side]))
    most = max(total for total, _ in found)
    return next(weights for total, weights in found if total >= _LEAST_KEPT * most)
