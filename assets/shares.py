"""Each measure's share by group and period, and the tests between shares."""

import polars as pl

from wordtide.analysis.shares import periods
from wordtide.analysis.shares.settings import ALPHA, MOST_PAIRED, Shares
from wordtide.assets.step import step
from wordtide.resources.build import Build


@step(
    "share_tests",
    reads=["query_matches", "measures", "measure_posts"],
    settings=lambda study: study.settings[Shares],
)
def measure_shares(build: Build) -> None:
    from scipy.stats import beta

    build.clear("")
    days = build.query(
        "SELECT measure, community, day, count(*) AS posts, count(yes) AS matching "
        "FROM query_matches JOIN measures ON text_id % one_in = 0 "
        "LEFT JOIN (SELECT *, true AS yes FROM measure_posts) USING (measure, source, day, post_id) GROUP BY ALL"
    )
    if days.is_empty():
        return
    first, last = days.select(first=pl.min("day"), last=pl.max("day")).row(0)
    every = build.settings[Shares].every or periods.default_every(first, last)
    nothing = pl.lit(None, pl.String)
    groupings = [(nothing, nothing)]
    if 2 <= days["community"].drop_nulls().n_unique() <= MOST_PAIRED:
        groupings.append((pl.lit("community"), pl.col("community")))
    cells = pl.concat(
        days.with_columns(variable=variable, value=value, period=period)
        .group_by("measure", "variable", "value", "period")
        .agg(pl.sum("posts", "matching"))
        for variable, value in groupings
        for period in (pl.lit(None, pl.Date), periods.first_day(pl.col("day"), every))
    )
    yes, no = cells["matching"].to_numpy(), (cells["posts"] - cells["matching"]).to_numpy()
    end = periods.last_day(pl.col("period"), every)
    build.write(
        "measure_shares",
        cells.with_columns(
            last_day=end,
            every=pl.lit(every),
            is_partial=((pl.col("period") < first) | (end > last)).fill_null(value=False),
            share=pl.col("matching") / pl.col("posts"),
            low=pl.Series(beta.ppf(ALPHA / 2, yes, no + 1)).fill_nan(0),
            high=pl.Series(beta.ppf(1 - ALPHA / 2, yes + 1, no)).fill_nan(1),
            effective_posts="posts",
            units="posts",
            unit=pl.lit("post"),
        ),
    )
