"""Draws a sample from a study's tables, and writes its sheet and its record."""

import io
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np
import polars as pl

from wordtide import dbt_like_sql
from wordtide.analysis.coding.design import with_history
from wordtide.analysis.coding.sampling import draw_sample
from wordtide.analysis.measures.judged import judged
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.files import write_atomically
from wordtide.core.fingerprint import fingerprint
from wordtide.core.sql_text import literal
from wordtide.core.study import DRAWS_FOLDER, Study
from wordtide.resources.coding.folders import folder_of
from wordtide.resources.coding.records import read_records
from wordtide.resources.coding.workbook import workbook_of

DRAWN_FROM = ("raw_posts", "tokens", "query_matches", "measures", "measure_posts", "model_scores")
# Without vowels, no spreadsheet takes an id for a date or a number.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


class Sample(NamedTuple):
    sheet: Path
    number: int
    rows: int


def key_posts(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(f"CREATE TEMP TABLE keyed AS {dbt_like_sql.render('keyed_posts')}")


def judged_posts(measure: str, kind: str) -> str:
    """A query for the rows of `query_matches` that a measure has judged, with `key` and `is_yes`. After `key_posts`."""
    yeses = f"SELECT (source, post_id) FROM measure_posts WHERE measure = {literal(measure)}"
    return (
        f"SELECT *, (source, post_id) IN ({yeses}) AS is_yes "
        f"FROM query_matches JOIN keyed USING (source, day, post_id) WHERE {judged(measure, kind)}"
    )


def posts_by_key(connection: duckdb.DuckDBPyConnection, keys: pl.DataFrame) -> pl.DataFrame:
    """The `source`, `day`, `post_id`, `digest` and `text` of the posts with these keys."""
    connection.register("wanted_keys", keys.select("key"))
    return connection.sql(
        "SELECT wanted.*, text FROM raw_posts JOIN (FROM keyed SEMI JOIN wanted_keys USING (key)) AS wanted "
        "USING (source, post_id)"
    ).pl()


def scored_posts(connection: duckdb.DuckDBPyConnection, measure: str, kind: str) -> pl.DataFrame:
    """Each judged post's `key` and `is_yes`, with a `score` that is high where a no is likely to be a miss."""
    scores = (
        f"SELECT source, post_id, score FROM model_scores WHERE measure = {literal(measure)}"
        if kind == "model"
        else dbt_like_sql.render("near_misses", measure=measure)
    )
    return connection.sql(
        f"SELECT key, is_yes, coalesce(score, 0) AS score FROM ({judged_posts(measure, kind)}) "
        f"LEFT JOIN (\n{scores}\n) USING (source, post_id)"
    ).pl()


def checkable_kind(connection: duckdb.DuckDBPyConnection, measure: str) -> str:
    """The kind of a measure that can be checked."""
    rows = connection.sql(
        "SELECT measure, kind, is_declared, words[1], one_in, notice FROM measures ORDER BY place"
    )
    measures = {name: rest for name, *rest in rows.fetchall()}
    if measure not in measures:
        parts = [name for name in measures if name.startswith(f"{measure}.")]
        known = f" The measures are: {list_some(list(measures), 12)}." if measures else ""
        hint = (
            f" Name one of its categories: {list_some(parts, 12)}."
            if parts
            else did_you_mean(measure, measures)
        )
        raise UserError(
            f"There is no measure {measure!r}.{hint or known or ' Declare one in study.toml, under [measures.NAME].'}"
        )
    kind, is_declared, word, one_in, notice = measures[measure]
    if kind == "theme" and not is_declared:
        raise UserError(
            f"A refresh can rename {measure}, and its codes would be lost. First declare it in study.toml, under "
            f'[measures.NAME], as theme = "{word}".'
        )
    if one_in is None:
        raise UserError(f"The measure {measure} has judged no post. {notice or ''}".strip())
    return str(kind)


def draw(study: Study, connection: duckdb.DuckDBPyConnection, measure: str, kind: str, size: int) -> Sample:
    """Write a further sheet and its record. No file that is there is touched. The caller holds the study's lock."""
    folder = folder_of(study.folder, measure)
    records = read_records(folder)
    number = max(records, default=0) + 1
    while (sheet := folder / f"sample-{number}.xlsx").exists():
        number += 1
    key_posts(connection)
    posts = with_history(scored_posts(connection, measure, kind), records)
    if posts["is_listed"].all():
        raise UserError(f"There is no post left to draw for {measure}. Its samples are in {folder}.")
    # The same study gives the same sample, so nobody can draw again until the result pleases.
    seed = fingerprint(study.settings.random_seed, measure, number, posts["key"].bitwise_xor())
    random = np.random.default_rng(int(seed, 16))
    frame = draw_sample(posts, size, random)
    fresh = frame.filter("is_drawn").join(posts.filter(~pl.col("is_listed")), on="key", how="semi")
    rows = posts_by_key(connection, fresh).sort("key")[random.permutation(len(fresh))]
    # Two samples must differ in their ids, also if the measure was edited and its folder deleted in between.
    tag = "".join(_LETTERS[int(digit, 16)] for digit in fingerprint(number, rows["key"].to_list())[:4])
    digits = max(3, len(str(len(rows))))
    rows = rows.with_columns(item=pl.Series([f"{tag}-{row:0{digits}}" for row in range(1, len(rows) + 1)]))
    record, workbook = io.BytesIO(), workbook_of(rows.select("item", "text").rows())
    frame.join(rows.select("key", "item", "digest"), on="key", how="left").sort("key").write_parquet(record)
    (folder / DRAWS_FOLDER).mkdir(parents=True, exist_ok=True)
    # The record goes first: codes without one would be work lost.
    write_atomically(folder / DRAWS_FOLDER / f"{number}.parquet", record.getvalue())
    write_atomically(sheet, workbook)
    return Sample(sheet, number, len(rows))
