"""Which values of variables a shared folder may show. Any value can be a name, so most have numbers."""

from collections.abc import Collection

import duckdb

from wordtide.analysis.variables.values import ALL_AS_WRITTEN
from wordtide.core.sql_text import literal
from wordtide.core.variable_names import BUILT_IN_VARIABLES
from wordtide.report.shared_voices import LEAST_VOICES

# A joined column of so few values sorts its keys into classes. A person may have several accounts, but not so many.
_MOST_CLASSES, _LEAST_KEYS = 12, 5
_LONGEST_NAME = 4  # In words.


def find_values(connection: duckdb.DuckDBPyConnection, keep: Collection[str]) -> None:
    """Make `declared_values`: each value with its known `authors`, and whether it `is_class` or `is_kept`."""
    kept = f"{literal(list(keep))}::VARCHAR[]"
    connection.execute(f"""
        CREATE TABLE declared_values AS
        WITH voices AS (
            SELECT source, community, author, variables, count(*) FILTER (author IS NULL) AS unsigned
            FROM tokens WHERE EXISTS (FROM variable_values WHERE variable NOT IN {BUILT_IN_VARIABLES}) GROUP BY ALL
        ),
        written AS (
            SELECT lower(author) AS author, unsigned, {ALL_AS_WRITTEN} FROM voices
        ),
        counts AS (
            SELECT variable, lookup.value, count(DISTINCT author) AS authors, sum(unsigned) AS unsigned,
                count(DISTINCT lower(lookup.written)) AS keys, bool_and(variable <> written_for) AS is_joined
            FROM variable_lookup AS lookup JOIN written ON key = written_for AND written.value = lookup.written
            WHERE variable NOT IN {BUILT_IN_VARIABLES}
            GROUP BY ALL
        )
        SELECT
            variable, value, authors,
            is_joined AND count(*) OVER (PARTITION BY variable) <= {_MOST_CLASSES} AND keys >= {_LEAST_KEYS}
                AND if(authors > 0, authors, unsigned) >= {LEAST_VOICES} AS is_class,
            list_contains({kept}, variable) AS is_kept
        FROM counts
    """)


# Like a community, a value without two known authors may be one person's handle or name.
VALUES_OF_PEOPLE = f"""
    SELECT value FROM declared_values
    WHERE authors < 2 AND NOT (is_class OR is_kept) AND len(string_split(value, ' ')) <= {_LONGEST_NAME}
        AND regexp_matches(value, '\\pL')
"""
