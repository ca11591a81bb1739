"""Which columns each column comes from: parsed from a table's SQL, or declared where Python makes it."""

from collections import defaultdict

from sqlglot import exp
from sqlglot.lineage import lineage

from wordtide import dbt_like_sql
from wordtide.tables import TABLES


def column_sources(table: str) -> dict[str, list[tuple[str, str]]]:
    """For each column that has any, the tables and columns that it is made from."""
    if declared := TABLES[table].made_from:
        return {
            column: [(name.split(".")[0], name.split(".")[1]) for name in sources.split()]
            for columns, sources in declared.items()
            for column in columns.split()
        }
    if table not in dbt_like_sql.models() or not dbt_like_sql.tables_read(table):
        return {}
    # A query is a condition on `wording`. No other variable names a column.
    variables = defaultdict[str, object](
        lambda: 1,
        query="wording IS NOT NULL",
        followed="wording IS NOT NULL",
        community="community",
        members="true",
        partitions="true",
    )
    schema = {name: {column.name: "TEXT" for column in table.columns} for name, table in TABLES.items()}
    schema["wanted_partitions"] = {"source": "TEXT", "day": "TEXT"}
    roots = lineage(None, dbt_like_sql.render_with(table, variables), schema, dialect="duckdb")
    found = {
        column: sorted(
            {
                (node.source.name, node.name.split(".")[-1].strip('"'))
                for node in root.walk()
                if isinstance(node.source, exp.Table) and node.source.name in TABLES
            }
        )
        for column, root in roots.items()
    }
    return {column: sources for column, sources in found.items() if sources}
