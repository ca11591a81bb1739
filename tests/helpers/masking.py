"""A study's copy for sharing, without the cost of a whole run."""

from contextlib import contextmanager
from uuid import uuid4

import polars as pl

import wordtide
from wordtide.report import sharing
from wordtide.tables import TABLES


@contextmanager
def masked_copy(study, *keep, **planted):
    """Of a study that was run only in part, with some rows planted in later tables."""
    results = wordtide.open(study.folder)
    connection = results.connect()
    for name in TABLES.keys() - set(results.tables):
        columns = ", ".join(f"{it.name} {it.type}" for it in TABLES[name].columns)
        connection.execute(f"CREATE TABLE {name} ({columns})")
    for name, rows in planted.items():
        connection.register("planted", pl.DataFrame(rows))
        connection.execute(f"INSERT INTO {name} BY NAME FROM planted")
    with sharing.masked(study, connection, study.folder / f"{uuid4()}.duckdb", keep) as copy:
        yield copy
