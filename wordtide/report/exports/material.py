"""What every kind of export is made from."""

import logging
from dataclasses import dataclass
from functools import cached_property

import duckdb

from wordtide.core.study import Study
from wordtide.core.tables import Table
from wordtide.display.canvas import Canvas
from wordtide.display.reading import Reader
from wordtide.report.figures import figures

log = logging.getLogger("wordtide")


@dataclass
class Material:
    study: Study
    connection: duckdb.DuckDBPyConnection
    tables: list[Table]
    """Those to write, each with the columns to write."""
    sharing: bool = False

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.study, self.connection, sharing=self.sharing)

    @cached_property
    def figures(self) -> dict[str, Canvas]:
        return figures(self.study, self.connection, sharing=self.sharing)

    def names(self, query: str) -> list[str]:
        """The distinct values of a query's one column."""
        return [
            name for (name,) in self.connection.sql(f"SELECT DISTINCT * FROM ({query}) ORDER BY 1").fetchall()
        ]


def rows_of(table: Table, *, flat: bool = False) -> str:
    """A query for a table in the order of its key. `flat` gives lists as JSON, for files that have none."""
    columns = (
        f"to_json({column.name})::VARCHAR AS {column.name}"
        if flat and column.type.endswith("]")
        else column.name
        for column in table.columns
    )
    return f"SELECT {', '.join(columns)} FROM {table.name} ORDER BY {', '.join(table.key)}"


def column_list(tables: list[Table]) -> list[tuple[str, ...]]:
    """What each column means, under a header."""
    return [
        ("table", "column", "type", "meaning"),
        *(
            (table.name, column.name, column.type, column.description)
            for table in tables
            for column in table.columns
        ),
    ]
