"""Joins a column of the user's table to the values that the posts have."""

import polars as pl

from wordtide.analysis.variables.spellings import folded
from wordtide.core.errors import UserError, list_some
from wordtide.ingest.community_names import caseless

NOTES = pl.Schema({"kind": pl.String, "value": pl.String, "line": pl.Int64, "posts": pl.Int64})
# What stands before a name where it is copied from a page: its address, `@`, `r/` or `u/`.
_BEFORE_A_NAME = r"^(?:(?:https?://)?(?:\w+\.)?(?:twitter|x|reddit)\.com)?/?(?:@|r/|u/|user/)?"


def join_key(key: pl.Expr) -> pl.Expr:
    """What all the spellings of a key have in common."""
    return folded("", caseless(key).str.replace(_BEFORE_A_NAME, "").str.strip_chars_end("/"))


def distinct_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """Of a table's `line`, `key` and `value`, the first row of each key. A key with two values is refused."""
    keyed = rows.with_columns(folded=join_key(pl.col("key")))
    clashes = keyed.filter(pl.col("value").n_unique().over("folded") > 1)
    if len(clashes):
        keys = clashes.unique("folded", keep="first", maintain_order=True)["key"].to_list()
        first = clashes.filter(folded=clashes["folded"][0]).unique("value", keep="first", maintain_order=True)
        places = [
            f"on line {line} with {repr(value) if value else 'no value'}"
            for line, value in first.select("line", "value").head(2).rows()
        ]
        others = f" The same goes for {list_some(list(map(repr, keys[1:])))}." if keys[1:] else ""
        raise UserError(
            f"the key {keys[0]!r} stands twice: {' and '.join(places)}.{others} Keep one row for each key."
        )
    return keyed.unique("folded", keep="first", maintain_order=True)


def _as_in_table(keys: pl.Series, listed: pl.Series) -> pl.Series:
    """Folded keys, where a folder's `new_york` is the table's `new york`. Handles have no space, so they stay apart."""
    squeezed = pl.col("key").str.replace_all(r"[ _-]+(\pL)", "${1}")
    unlisted = keys.to_frame("key").unique().filter(~pl.col("key").is_in(listed.implode()))
    pairs = unlisted.join(
        listed.to_frame("key").select(listed="key", squeezed=squeezed), left_on=squeezed, right_on="squeezed"
    ).filter(pl.col("key").is_unique(), (pl.col("key") + pl.col("listed")).str.contains(" "))
    return keys.replace(pairs["key"], pairs["listed"])


def joined(posts: pl.DataFrame, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What the table gives for each of the posts' keys, and notes on the keys that found nothing on either side.

    `posts` has `key` and `posts`, and gets `value`. `rows` has `line`, `key` and `value`.
    """
    table = distinct_rows(rows)
    keys = _as_in_table(posts.select(join_key(pl.col("key"))).to_series(), table["folded"])
    found = posts.with_columns(folded=keys).join(table.drop("key"), on="folded", how="left")
    by_key = found.group_by("key", "folded", "line", "value").agg(pl.col("posts").sum())
    again = rows.filter(join_key(pl.col("key")).is_first_distinct().not_()).select(
        "line", folded=join_key(pl.col("key"))
    )
    notes = {
        "unlisted": by_key.filter(pl.col("line").is_null()),
        "blank": by_key.filter(pl.col("line").is_not_null() & pl.col("value").is_null()),
        "unused": table.join(found, on="folded", how="anti").with_columns(posts=0),
        # In the posts' spelling, by which `forget` knows it.
        "repeated": again.join(by_key.group_by("folded").agg(pl.col("key").min(), posts=None), on="folded"),
    }
    return found.drop("line", "folded"), pl.concat(
        frame.select(kind=pl.lit(kind), value="key", line="line", posts="posts").cast(NOTES)
        for kind, frame in notes.items()
    ).unique()
