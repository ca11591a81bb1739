"""Joins a column of the user's table to the values that the posts have."""

import polars as pl

from wordtide.core.errors import UserError, list_some
from wordtide.ingest.community_names import community_key

NOTES = pl.Schema({"kind": pl.String, "value": pl.String, "line": pl.Int64, "posts": pl.Int64})
# What stands before a name where it is copied from a page: its address, `@` or `u/`.
_BEFORE_A_NAME = r"^(?:(?:https?://)?(?:\w+\.)?(?:twitter|x|reddit)\.com)?/?(?:@|r/|u/|user/)?"


def join_key(name: pl.Expr) -> pl.Expr:
    """What all the spellings of a key have in common."""
    return community_key(name).str.replace(_BEFORE_A_NAME, "").str.strip_chars_end("/")


def _without_zeros(key: pl.Expr) -> pl.Expr:
    return key.str.replace(r"^0+(\d+)$", "${1}")


def distinct_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """Of a table's `line`, `key` and `value`, the first row of each key. A key with two values is refused."""
    keyed = rows.with_columns(folded=join_key(pl.col("key")))
    clashes = keyed.filter(community_key(pl.col("value")).n_unique().over("folded") > 1)
    if len(clashes):
        keys = clashes.unique("folded", keep="first", maintain_order=True)["key"].to_list()
        first = clashes.filter(folded=clashes["folded"][0]).unique("value", keep="first", maintain_order=True)
        places = [
            f"on line {line} with {repr(value) if value else 'no value'}"
            for line, value in first.select("line", "value").head(2).rows()
        ]
        others = f" So do {list_some(list(map(repr, keys[1:])))}." if keys[1:] else ""
        raise UserError(
            f"the key {keys[0]!r} stands twice: {' and '.join(places)}.{others} Keep one row for each key."
        )
    return keyed.unique("folded", keep="first", maintain_order=True)


def joined(posts: pl.DataFrame, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What the table gives for each of the posts' keys, and notes on the keys that found nothing on either side.

    `posts` has `key` and `posts`, and gets `value`. `rows` has `line`, `key` and `value`.
    """
    table = distinct_rows(rows)
    keys = posts.with_columns(folded=join_key(pl.col("key")))
    exact = keys.join(table.select("folded", "line"), on="folded", how="left")
    # A spreadsheet takes the zeros off 01001. They matter only where the table has that number in two ways.
    numbers = table.select(number=_without_zeros(pl.col("folded")), near="line").unique("number", keep="none")
    found = (
        exact.join(numbers, left_on=_without_zeros(pl.col("folded")), right_on="number", how="left")
        .select(*posts.columns, line=pl.coalesce("line", "near"))
        .join(table.select("line", "value"), on="line", how="left")
    )
    by_key = found.group_by("key", "line", "value").agg(pl.col("posts").sum())
    notes = {
        "unlisted": by_key.filter(pl.col("line").is_null()),
        "blank": by_key.filter(pl.col("line").is_not_null() & pl.col("value").is_null()),
        "unused": table.join(found, on="line", how="anti").with_columns(posts=0),
        "repeated": rows.join(table, on="line", how="anti").with_columns(posts=None),
    }
    return found.drop("line"), pl.concat(
        frame.select(kind=pl.lit(kind), value="key", line="line", posts="posts").cast(NOTES)
        for kind, frame in notes.items()
    )
