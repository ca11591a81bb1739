"""The rows of `measure_shares`."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from wordtide.analysis.shares import periods
from wordtide.analysis.shares.clusters import NONE, Design
from wordtide.analysis.shares.intervals import share_interval
from wordtide.analysis.shares.posts import Clusters, Posts, Variable
from wordtide.analysis.shares.settings import Every


def shares_by(
    variable: Variable, posts: Posts, matches: csr_array, measures: Sequence[str], every: Every
) -> Iterator[pl.DataFrame]:
    """Each measure's share in each group: for the whole study, and then by period.

    `matches` has a row for each post and a column for each measure, with 1 for a yes.
    """
    clusters, groups = Clusters.of(posts, variable), len(variable.values) + 1
    group = np.where(variable.code == NONE, groups - 1, variable.code)
    values = pl.Series([*variable.values, None], dtype=pl.String)
    kinds = len(clusters.kinds)
    levels = (
        np.bincount(group * kinds + clusters.level, minlength=groups * kinds)
        .reshape(groups, -1)
        .argmax(axis=1)
    )
    units = pl.Series([clusters.kinds[level].name for level in levels])
    start = pl.select(periods.first_day(pl.lit(pl.Series(posts.day)).cast(pl.Date), every)).to_series()
    for period in (None, start.to_physical().to_numpy().astype(np.int64)):
        keys, cell = np.unique(group if period is None else period * groups + group, return_inverse=True)
        design = Design(cell, clusters.clusterings())
        estimate = design.shares(matches)
        low, high, effective = share_interval(estimate, design.posts[:, None])
        counts = {level: clusters.kinds[level].count_by(cell) for level in np.unique(levels[keys % groups])}
        cells = pl.DataFrame(
            {
                "value": values[keys % groups],
                "unit": units[keys % groups],
                "period": pl.Series([None] * len(keys) if period is None else keys // groups).cast(pl.Date),
                "posts": design.posts,
                "units": np.select([levels[keys % groups] == level for level in counts], [*counts.values()]),
            }
        )
        columns = {"share": estimate.share, "low": low, "high": high, "effective_posts": effective}
        yield cells.join(
            pl.DataFrame({"measure": measures}), how="cross", maintain_order="left_right"
        ).with_columns(
            **{name: column.ravel() for name, column in columns.items()},
            matching=np.rint(estimate.share * design.posts[:, None]).astype(np.int64).ravel(),
            variable=pl.lit(variable.name, pl.String),
        )
