"""How much a share moves between one run of days and the next, with no date to cause it."""

import numpy as np
from scipy.sparse import csr_array

from wordtide.analysis.shared.arrays import Integers
from wordtide.analysis.shares.clusters import Design, Estimate

# A short study has room only for shorter runs. News swings about as much over those, so they stand in.
_LEAST_RUNS = 8
# Overlapping runs tell half as much again as runs that lie end to end.
_OVERLAP_GAIN = 1.5


def with_swings(days: Design, estimate: Estimate, day: Integers, matches: csr_array, start: int) -> Estimate:
    """The `estimate` for the two sides of a date, whose units are `days`, made no more precise than at other dates.

    A story lasts for days or weeks, so days are not independent either. The same difference is therefore taken at
    each other date of the study that leaves `start` out of its runs. What those placebo differences have beyond the
    binomial variance is added to this one's. `day` and `matches` are those of all the group's posts.
    """
    dates, place = np.unique(day, return_inverse=True)
    run = max(min(int(days.units.max()), len(dates) // _LEAST_RUNS), 1)
    by_day = csr_array((np.ones(len(day)), (place + 1, np.arange(len(day)))))
    posts, yeses = by_day.sum(axis=1).cumsum()[:, None], (by_day @ matches).toarray().cumsum(axis=0)
    at = np.arange(run, len(dates) - run + 1)
    since = at - np.searchsorted(dates, start)
    # Where runs are shorter than the window, the next one holds the fading of the date's own story: no placebo.
    at = at[(since <= -run) | (since >= (2 * run if run < days.units.max() else run))]
    posts_a, posts_b, yeses_a, yeses_b = (
        sums[end] - sums[end - run] for sums in (posts, yeses) for end in (at, at + run)
    )
    share, size = (yeses_a + yeses_b) / (posts_a + posts_b), posts_a * posts_b / (posts_a + posts_b)
    excess = size * (yeses_b / posts_b - yeses_a / posts_a) ** 2 - share * (1 - share)
    swing = (excess.sum(axis=0) / size.sum()).clip(0)
    spread = estimate.share * (1 - estimate.share)
    wanted = swing + (spread / days.posts[:, None]).sum(axis=0)
    # Two sides without a yes have no spread to scale.
    present = (spread / estimate.posts).sum(axis=0)
    inflation = np.divide(wanted, present, out=np.ones(len(swing)), where=present > 0).clip(1)
    df = np.minimum(estimate.df, 1 + _OVERLAP_GAIN * len(at) / run)
    return Estimate(estimate.share, np.maximum(estimate.posts / inflation, 1), df)
