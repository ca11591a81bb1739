"""A measure's draws as one design over the study's posts of today.

Each draw is a stratified sample of its own, with the strata that it was drawn by. Where several could have taken a
post, they share it. So no estimate of a share depends on what the measure says today, and one that was edited to
fit the codes cannot hide its other errors.
"""

from collections.abc import Mapping, Sequence

import polars as pl

from wordtide.analysis.coding.intervals import Cell

# A domain's or a theme's posts shift a little with each refresh. Up to this share of the yeses, it is the same measure.
_MOST_DRIFT = 0.05
AS_DRAWN = pl.col("stratum") == "yes"
_STRATUM = ("draw", "is_new", "stratum")


def stacked(posts: pl.DataFrame, frames: Mapping[int, pl.DataFrame], codes: pl.DataFrame) -> pl.DataFrame:
    """A row for each draw and each of the `posts` that it could take, with the `code` of one that it did take.

    `posts` have a `key` and `is_yes`, and `codes` a `key`, `code` and `is_skipped`.
    """
    every = pl.concat(
        frame.select("key", "stratum", "is_new", "is_drawn", draw=pl.lit(draw, pl.Int32))
        for draw, frame in frames.items()
    )
    return (
        every.join(posts.select("key", "is_yes"), on="key")
        .join(codes.select("key", "code", "is_skipped"), on="key", how="left")
        .with_columns(
            code=pl.when("is_drawn").then("code"),
            is_skipped=pl.col("is_drawn") & pl.col("is_skipped").fill_null(value=False),
        )
    )


def of_the_same_measure(stack: pl.DataFrame) -> list[int]:
    """The draws at which the measure said what it says now, or nearly."""
    changes = stack.group_by("draw").agg(
        is_same=(pl.col("is_yes") != AS_DRAWN).sum() <= _MOST_DRIFT * (AS_DRAWN | pl.col("is_yes")).sum()
    )
    return sorted(changes.filter("is_same")["draw"])


def with_history(posts: pl.DataFrame, frames: Mapping[int, pl.DataFrame]) -> pl.DataFrame:
    """The posts with what `draw_sample` must know of the earlier draws."""
    if not frames:
        return posts.with_columns(is_new=True, is_listed=False, is_counted=False)
    stack = stacked(posts, frames, posts.clear().select("key", code=0.0, is_skipped=False))
    drawn = stack.filter("is_drawn")
    keys = {
        "is_listed": drawn["key"],
        "is_counted": drawn.filter(pl.col("draw").is_in(of_the_same_measure(stack)))["key"],
    }
    return posts.with_columns(
        is_new=~pl.col("key").is_in(stack["key"].implode()),
        **{name: pl.col("key").is_in(its.implode()) for name, its in keys.items()},
    )


def shared_out(stack: pl.DataFrame) -> pl.DataFrame:
    """The rows of the posts that codes speak for, each with its draw's `part` in the post.

    That goes by the draw's precision in its largest stratum, which no code has a say in. A census takes all.
    """
    strata = stack.group_by(_STRATUM).agg(
        posts=pl.len().cast(pl.Int64), coded=pl.count("code").cast(pl.Int64)
    )
    left = pl.col("posts") - pl.col("coded")
    # Whole numbers, since a sum of floats would depend on the order of the rows.
    odds = pl.when(left > 0).then(1 + pl.col("coded") * 10**9 // left).otherwise(10**17)
    says = (
        strata.filter(pl.sum("coded").over("draw", "is_new") > 0)
        .group_by("draw", "is_new")
        .agg(say=odds.sort_by("posts", "stratum").last())
    )
    return (
        stack.join(says, on=["draw", "is_new"])
        .with_columns(part=(pl.col("say") / pl.sum("say").over("key")).round(6))
        .filter(pl.col("part") > 0)
    )


def cells_by(
    shared: pl.DataFrame, by: Sequence[str], answer: pl.Expr
) -> dict[tuple[object, ...], list[Cell]]:
    """The cells of each group. Within one, the coded posts are a simple random sample."""
    keys = [*by, *_STRATUM, "part", "answer"]
    counts = (
        shared.with_columns(answer=answer)
        .group_by(keys)
        .agg(
            posts=pl.len(),
            coded=pl.count("code"),
            yeses=pl.sum("code"),
            skipped=pl.sum("is_skipped"),
            tied=(pl.col("code") == 0.5).sum(),
        )
        .sort(keys)
        .select(*by, "answer", "posts", "coded", "yeses", "skipped", "part", "tied")
    )
    groups: dict[tuple[object, ...], list[Cell]] = {}
    for row in counts.iter_rows():
        groups.setdefault(row[: len(by)], []).append(Cell(*row[len(by) :]))
    return groups
