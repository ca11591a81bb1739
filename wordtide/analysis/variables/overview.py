"""Each declared variable's origin and counts."""

from typing import NamedTuple

import duckdb

from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.core.study import Study
from wordtide.core.variable_names import BUILT_IN_VARIABLES

_MOST_NAMED = 8
_SELECT = f"""
    WITH counts AS (
        SELECT
            variable, count(value) AS groups,
            (list((value, posts) ORDER BY posts DESC, value) FILTER (value NOT NULL))[:{_MOST_NAMED}] AS largest,
            sum(posts) AS posts, coalesce(sum(posts) FILTER (value IS NULL), 0) AS lacking
        FROM variable_values WHERE NOT list_contains($1, variable) GROUP BY variable
    ),
    disputes AS (SELECT variable, posts AS disputed FROM variable_notes WHERE kind = 'disputed')
    SELECT variable, groups, coalesce(largest, []), posts, lacking, coalesce(disputed, 0), keys,
        if($2, NULL, file), if($2, NULL, sha256)
    FROM counts LEFT JOIN disputes USING (variable) LEFT JOIN joined_tables USING (variable)
    ORDER BY keys IS NOT NULL, variable
"""


class Variable(NamedTuple):
    origin: str
    variable: str
    groups: int
    largest: list[tuple[str, int]]
    """The commonest values, with their posts."""
    posts: int
    lacking: int
    """The posts that have no value."""
    disputed: int
    """Those of them whose rows disagree."""
    keys: int | None
    file: str | None
    sha256: str | None
    """The last three are of its joined table. A shared study has no file or digest."""


def declared_variables(
    study: Study, connection: duckdb.DuckDBPyConnection, *, sharing: bool
) -> list[Variable]:
    """All but `source` and `community`, with the joined ones last."""
    rows = connection.execute(_SELECT, [list(BUILT_IN_VARIABLES), sharing]).fetchall()
    return [Variable(_origin(study, row[0]), *row) for row in rows]


def _origin(study: Study, name: str) -> str:
    if joined := study.settings.named(JoinedVariable).get(name):
        return f"a table joined on {joined.key}"
    sources = study.settings.sources.values()
    origins = {
        "a column of the exports": any(name in source.variables for source in sources),
        "the files' paths": any(f"{{{name}}}" in path for source in sources for path in source.paths),
    }
    return " and ".join(origin for origin, holds in origins.items() if holds) or "the exports"
