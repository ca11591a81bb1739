"""The corrected shares of groups and periods, each from its own codes, and the differences between groups."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from wordtide.analysis.coding.design import AS_DRAWN, cells_by
from wordtide.analysis.coding.intervals import Estimate, added, among_posts_like_these, corrected_share
from wordtide.analysis.coding.limits import LEAST_CODED

Row = dict[str, Any]
_GROUP = ["value", "period"]


def corrected_rows(shared: pl.DataFrame, groups: pl.DataFrame, shares: pl.DataFrame) -> Iterator[Row]:
    """Those rows of `measure_shares` that have enough codes. `groups` gives each `key` a `value` and a `period`.

    A measure need not err alike in all groups and at all times, so none borrows another's errors.
    """
    grouped = shared.join(groups, on="key")
    counts = (
        grouped.group_by("key", *_GROUP)
        .agg(pl.first("is_yes"), is_coded=pl.count("code") > 0)
        .group_by(_GROUP)
        .agg(covered=pl.len(), coded=pl.sum("is_coded"), matching=pl.sum("is_yes"))
        .filter(pl.col("coded") >= pl.min_horizontal(LEAST_CODED, pl.sum("covered")))
    )
    cells = cells_by(grouped.join(counts, on=_GROUP, how="semi", nulls_equal=True), _GROUP, AS_DRAWN)
    plain = shares.select("measure", "variable", *_GROUP, "posts", "effective_posts")
    for row in plain.join(counts, on=_GROUP, nulls_equal=True).iter_rows(named=True):
        coded = corrected_share(cells[row["value"], row["period"]])
        # Where the plain share has no interval to speak of, a single post's worth is the least.
        whole = among_posts_like_these(coded, max(row["effective_posts"] or 1, 1))
        yield row | {
            "posts": row["covered"],
            "new_posts": row["posts"] - row["covered"],
            "raw_share": row["matching"] / row["covered"],
            "share": coded.value,
            "low": whole.low,
            "high": whole.high,
            "coding_low": coded.low,
            "coding_high": coded.high,
        }


def corrected_differences(rows: Sequence[Row], tests: pl.DataFrame) -> Iterator[Row]:
    """For the `tests` between two groups. Groups have no coded post in common, so their errors are independent."""
    groups = {(row["variable"], row["value"]): row for row in rows if row["period"] is None}
    for test in tests.iter_rows(named=True):
        a, b = (groups.get((test["variable"], test[side])) for side in ("value_a", "value_b"))
        if not (a and b):
            continue
        # The test knows the units. Their spread grows with the shares, if those were too low.
        raw = a["raw_share"] + b["raw_share"]
        units = Estimate(0, test["low"] - test["difference"], test["high"] - test["difference"])
        units = units.times(max(1, (a["share"] + b["share"]) / raw) if raw else 1)
        by_test = added([_of(b, "coding_"), _of(a, "coding_").times(-1), units])
        by_shares = added([_of(b), _of(a).times(-1)])
        yield test | {
            "difference": by_test.value,
            "low": max(min(by_test.low, by_shares.low), -1),
            "high": min(max(by_test.high, by_shares.high), 1),
        }


def _of(row: Row, ends: str = "") -> Estimate:
    return Estimate(row["share"], row[f"{ends}low"], row[f"{ends}high"])
