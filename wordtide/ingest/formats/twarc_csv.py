"""What twarc-csv makes of the API v2's tweets."""

import json

import polars as pl

from wordtide.core.settings import Columns
from wordtide.ingest.formats.base import NOT_A_POST, Export, Roles, Sample, printable
from wordtide.ingest.spellings import all_named, first_named

_REPOST = "referenced_tweets.retweeted.id referenced_posts.retweeted.id retweeted_user_id retweeted_username"
_JSON_STRING = r'^"(?:[ !#-\[\]-~]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"$'


def _recognizes(columns: Sample) -> bool:
    marks = f"{_REPOST} __twarc.retrieved_at public_metrics.retweet_count public_metrics.repost_count note_post.text"
    return bool(first_named(columns, marks)) and len(all_named(columns, "id created_at text")) == 3


def _roles(columns: Sample) -> Roles:
    return {
        "id": first_named(columns, "id"),
        "text": first_named(columns, "text"),
        "author": all_named(columns, "author.username username author_id"),
        "repost": all_named(columns, _REPOST),
        "references": first_named(columns, "referenced_tweets referenced_posts"),
        "referenced_as": first_named(columns, "type") if first_named(columns, "referenced_tweets") else (),
        "long_text": all_named(columns, "note_tweet.text note_post.text"),
    }


def _tidy(rows: pl.DataFrame, mapped: Columns) -> pl.DataFrame:
    if not mapped.text:
        rows = rows.with_columns(text=pl.concat_list(pl.coalesce("long_text", pl.col("text").list.first())))
    # The option that writes texts as JSON quotes every other cell too.
    rows = rows.with_columns(pl.col("id", "time", "author", "language").str.strip_chars('"'))
    fields = rows["text"].explode().drop_nulls()
    # A line break is written as a backslash and an n, which would join the next word.
    text = pl.element().str.replace_all(r"\n", "\n", literal=True)
    # Early versions, and an option since, write every text as a JSON string.
    if len(fields) and fields.str.contains(_JSON_STRING).all():
        text = pl.element().replace({field: printable(json.loads(field)) for field in fields})
    # Early versions also left the references as JSON in one cell, and gave the referenced tweets rows.
    is_retweet = pl.col("references").str.contains(r"""["']type["']: ?["']retweeted""")
    is_referenced = pl.col("referenced_as").is_in(
        ["retweeted", "quoted", "replied_to"]
    ) & ~is_retweet.fill_null(False)
    return rows.with_columns(
        pl.col("text").list.eval(text),
        repost=pl.when(is_retweet).then(pl.lit("true")).otherwise("repost"),
        fault=pl.when(is_referenced).then(pl.lit(f"{NOT_A_POST}a referenced tweet")).otherwise("fault"),
    )


TWARC_CSV = Export("twarc-csv", _recognizes, _roles, _tidy, looks_at_all_rows=True)
