"""The counts of posts by day and by community."""

from collections.abc import Iterable

import polars as pl

from wordtide.analysis.slices.members import followed_condition, query_condition
from wordtide.assets.step import step
from wordtide.resources.build import PARTITION_KEY, Build, Partition


@step(models=["daily_counts"], settings=query_condition, partitioned=True)
def daily_counts(build: Build) -> None:
    """Only a day with posts is a part. The others count 0, between a source's first post and its last."""
    query = query_condition(build.study)
    tokenized = build.partitions_of("tokens")
    with_posts = {*tokenized, *map(Partition.parse, build.catalog.pending.get("tokens", ()))}
    stale = build.stale_partitions({key: (query, tokenized.get(key)) for key in with_posts})
    fresh = build.frame("daily_counts", query=query, partitions=stale)

    build.catalog.create_views(build.connection, build.warehouse.folder, ["daily_counts"])
    earlier = build.query("FROM daily_counts")
    standing = _keys(map(Partition.parse, build.parts.keys() - set(build.rebuilt)))
    kept = earlier.join(standing, on=PARTITION_KEY.names(), how="semi")

    quiet = _days_without(_keys(with_posts)).join(kept, on=PARTITION_KEY.names(), how="anti")
    if build.request.partitions is not None:
        # A backfill vouches only for its own days, and for those that were known to be quiet.
        known = pl.concat(
            [_keys(build.request.partitions), earlier.filter(collected=0).select(PARTITION_KEY.names())]
        )
        unasked = quiet.join(known, on=PARTITION_KEY.names(), how="anti")
        build.pending |= {str(Partition(*key)) for key in unasked.iter_rows()}
        quiet = quiet.join(known, on=PARTITION_KEY.names(), how="semi")

    # Earlier studies have a file for each month.
    for part in list(build.catalog.files["daily_counts"]):
        build.clear(part)
    zeros = quiet.with_columns(posts=0, collected=0)
    build.write("daily_counts", pl.concat([fresh, kept, zeros], how="diagonal_relaxed"))


def _keys(partitions: Iterable[Partition]) -> pl.DataFrame:
    return pl.DataFrame(list(partitions), PARTITION_KEY, orient="row")


def _days_without(keys: pl.DataFrame) -> pl.DataFrame:
    """The days that are missing between each source's first and last."""
    spans = keys.group_by("source").agg(first=pl.col("day").min(), last=pl.col("day").max())
    days = spans.select(pl.date_ranges("first", "last").alias("day"), "source").explode("day")
    return days.join(keys, on=PARTITION_KEY.names(), how="anti")


@step(models=["community_counts"], settings=followed_condition)
def community_counts(build: Build) -> None:
    conditions = {"query": query_condition(build.study), "followed": followed_condition(build.study)}
    build.write("community_counts", build.model("community_counts", community="community", **conditions))
