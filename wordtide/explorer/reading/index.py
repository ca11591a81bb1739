"""The study in memory, with a row for each post of `tokens`. Each part is read once, and nothing is stored."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from wordtide import dbt_like_sql
from wordtide.analysis.shared.arrays import Integers, Mask
from wordtide.analysis.shares.posts import Posts, Variable, coded
from wordtide.analysis.variables.values import stored_variables, value_of
from wordtide.core.capacity import Capacity
from wordtide.explorer.reading.spool import Spool
from wordtide.explorer.reading.wording import Wording
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.report.posts.finder import Finder
from wordtide.resources.warehouse import pieces_of

KEY = "md5_number_lower(source || ' ' || post_id) AS key"
"""What ties the rows of a query to those of the index."""
TEMPLATE_USES = (
    f"SELECT {KEY}, template, joined, places "
    f"FROM (\n{dbt_like_sql.render('post_texts', members='true')}) JOIN template_texts USING (text_id)"
)
"""A query for each field that has some of a template's wording."""
# The tokens and the texts may each take one of so many parts of the study's `memory`.
_PARTS_OF_MEMORY = 8


def memory_of(snapshot: Snapshot) -> int:
    return Capacity.of(snapshot.study.settings.memory).memory


@dataclass(frozen=True)
class Index:
    key: pl.Series
    day: Integers
    """Since 1970."""
    time: Integers
    """In microseconds since 1970."""
    wording: Wording

    def __len__(self) -> int:
        return len(self.key)

    def among(self, keys: pl.Series) -> Mask:
        return self.key.is_in(keys.implode()).to_numpy()

    def aligned(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Rows that have a `key`, in the index's order, with nulls for a post that has none."""
        return self.key.to_frame().join(rows, on="key", how="left", maintain_order="left").drop("key")

    def only(self, rows: Integers) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[rows] = True
        return mask

    @cached_property
    def turn(self) -> Integers:
        """Each post's place in order of time."""
        turn = np.empty(len(self), np.int64)
        turn[np.argsort(self.time, kind="stable")] = np.arange(len(self))
        return turn


@kept(tables=("tokens",), warm=True)
def index_of(snapshot: Snapshot) -> Index:
    about = [pl.DataFrame(schema={"key": pl.UInt64, "day": pl.Int32, "time": pl.Int64})]

    def wordings() -> Iterator[pa.ChunkedArray]:
        columns = f"{KEY}, (day - DATE '1970-01-01')::INTEGER AS day, epoch_us(posted_at) AS time, wording"
        with snapshot.cursor() as connection:
            for piece in pieces_of(connection, f"SELECT {columns} FROM tokens"):
                about.append(pl.DataFrame(piece.drop_columns("wording")))
                yield piece["wording"]

    wording = Wording.of(wordings(), memory_of(snapshot) // _PARTS_OF_MEMORY)
    key, day, time = pl.concat(about, rechunk=True)
    return Index(key, day.to_numpy(), time.to_numpy(), wording)


class Records(NamedTuple):
    """Each post as it was written. To pick fifty out of `raw_posts` would mean to unpack most of its files."""

    content: Integers
    start: Integers
    end: Integers

    def of(self, row: int) -> dict[str, Any]:
        record: dict[str, Any] = json.loads(self.content[self.start[row] : self.end[row]].tobytes())
        return record


@kept(tables=("tokens", "raw_posts"), warm=True)
def records_of(snapshot: Snapshot) -> Records:
    fields = ", ".join(
        f"{name} := {name}" for name in ("source", "post_id", "author", "community", "url", "text")
    )
    select = f"SELECT {KEY}, to_json(struct_pack({fields}))::VARCHAR AS record FROM raw_posts"
    spool = Spool(np.uint8, memory_of(snapshot) // _PARTS_OF_MEMORY)
    sizes = [pl.DataFrame(schema={"key": pl.UInt64, "size": pl.Int64})]
    with snapshot.cursor() as connection:
        for piece in pieces_of(connection, select):
            _, ends, content = piece["record"].cast(pa.large_string()).combine_chunks().buffers()
            ends = np.frombuffer(ends, np.int64)[: len(piece) + 1]
            spool.append(np.frombuffer(content, np.uint8)[ends[0] : ends[-1]])
            sizes.append(pl.DataFrame({"key": piece["key"], "size": np.diff(ends)}))
    end = pl.col("size").cum_sum()
    places = index_of(snapshot).aligned(pl.concat(sizes).select("key", start=end - pl.col("size"), end=end))
    return Records(spool.finished(), places["start"].to_numpy(), places["end"].to_numpy())


class Repeats(NamedTuple):
    posts: Posts
    """Each post's day, author and wording, as the intervals of shares take them."""
    text: Integers
    """The same only for copies."""
    template: Integers
    """The commonest template that it repeats a part of, or NONE."""


@kept(tables=("tokens", "query_matches", "template_texts"), warm=True)
def repeats_of(snapshot: Snapshot) -> Repeats:
    index, matches = index_of(snapshot), "FROM query_matches"
    with snapshot.cursor() as connection:
        # A slice with a query of its own can hold posts that the study does not count.
        if connection.sql("SELECT count(*) FROM query_matches").fetchall() != [(len(index),)]:
            every = dbt_like_sql.render("query_matches", matched="NULL", partitions="true", query="true")
            matches = f"SELECT * EXCLUDE (wording) FROM (\n{every})"
        clusters = connection.sql(
            f"WITH query_matches AS MATERIALIZED ({matches}) SELECT {KEY}, author_id, wording_id, text_id "
            f"FROM (\n{dbt_like_sql.render('clustered_posts')}) JOIN query_matches USING (source, post_id)"
        ).pl()
        templates = connection.sql(
            f"SELECT key, min(template) AS template FROM ({TEMPLATE_USES}) GROUP BY key"
        ).pl()
    author, wording, text = map(coded, index.aligned(clusters))
    return Repeats(Posts(index.day, author, wording), text, coded(index.aligned(templates)["template"]))


@kept(warm=True)
def variables_of(snapshot: Snapshot) -> dict[str, Variable]:
    with snapshot.cursor() as connection:
        # A result that was frozen before there were variables knows only its sources.
        names = stored_variables(snapshot.study, connection) or ["source"]
        columns = "".join(
            f", {value_of(snapshot.study, name)} AS _{place}" for place, name in enumerate(names)
        )
        values = index_of(snapshot).aligned(connection.sql(f"SELECT {KEY}{columns} FROM tokens").pl())
    return {name: Variable.of(column.alias(name)) for name, column in zip(names, values, strict=True)}


@kept(warm=True)
def random_order(snapshot: Snapshot) -> Integers:
    """A number for each post, by which `wordtide posts --sample` draws them."""
    with snapshot.cursor() as connection:
        order = connection.sql(
            f"SELECT {KEY}, {Finder(snapshot.study, connection).post_order} FROM tokens"
        ).pl()
    return index_of(snapshot).aligned(order).to_series().to_numpy()


@kept(tables=("tokens",))
def author_order(snapshot: Snapshot) -> Integers:
    """Each post's place in the alphabet of authors. Those without one come last."""
    places = "SELECT author, row_number() OVER (ORDER BY lower(author), author) AS place FROM tokens GROUP BY author"
    with snapshot.cursor() as connection:
        order = connection.sql(f"SELECT {KEY}, place FROM tokens JOIN ({places}) USING (author)").pl()
    return index_of(snapshot).aligned(order)["place"].fill_null(len(order) + 1).to_numpy()
