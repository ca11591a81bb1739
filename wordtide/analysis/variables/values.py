"""A post's values as SQL, on any table with the columns `source`, `community`, `author` and `variables`."""

from collections.abc import Collection, Mapping, Sequence

import duckdb
import polars as pl

from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.analysis.variables.spellings import fold_all
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.path_variables import variables_in
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.variable_names import AUTHOR, BUILT_IN_VARIABLES
from wordtide.ingest.community_names import nearest
from wordtide.ingest.variable_cells import as_value

# A step that uses this module reads these.
VARIABLE_TABLES = ("variable_values", "variable_lookup")
NO_VALUE = "(no value)"
MOST_GROUPS = 1000
# In a SELECT, this makes a row of each `key` and `value` that a post has itself, as `variable_lookup` knows them.
ALL_AS_WRITTEN = """unnest(map_entries(map_concat(
    coalesce(variables, '{}')::JSON::MAP(VARCHAR, VARCHAR),
    MAP {'source': source, 'community': community, 'author': author}
)), recursive := true)"""

Where = Mapping[str, str | Sequence[str]]


def variable_names(study: Study, read: Collection[str] = ()) -> list[str]:
    """`source` and `community`, then those of the sources, then the joined ones. `read` is as for `variables_in`."""
    own = (
        name
        for source in study.settings.sources.values()
        for names in (*(variables_in(study.folder, path, read) for path in source.paths), source.variables)
        for name in names
    )
    return list(dict.fromkeys([*BUILT_IN_VARIABLES, *own, *study.settings.named(JoinedVariable)]))


def stored_variables(study: Study, connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Those that its tables know. A result that was frozen before there were variables has none."""
    stored = connection.sql("SELECT DISTINCT variable FROM variable_values").fetchall()
    return [name for name in variable_names(study) if (name,) in stored]


def joined_on(study: Study, name: str) -> list[str]:
    """What a variable is joined on, then what that is joined on, and so on. The last may be `author`."""
    joined = study.settings.named(JoinedVariable).get(name)
    return [joined.key, *joined_on(study, joined.key)] if joined else []


def larger_unit(study: Study, name: str) -> str | None:
    """What a joined variable belongs to, as a lean does to a state: `author`, or a variable that is not joined."""
    return next(reversed(joined_on(study, name)), None)


def as_written(name: str) -> str:
    """The SQL for what a post itself has for a variable that is not joined."""
    if name in (*BUILT_IN_VARIABLES, AUTHOR):
        return name
    return f"json_extract_string(variables, {literal('/' + name)})"


def value_of(study: Study, name: str) -> str:
    """The SQL for a post's value, which is null if it has none. `name` may also be `author`."""
    if name in ("source", AUTHOR):
        return name
    return (
        f"(SELECT lookup.value FROM variable_lookup AS lookup WHERE lookup.variable = {literal(name)} "
        f"AND lookup.written = {as_written(larger_unit(study, name) or name)})"
    )


def having_values(study: Study, where: Where) -> str:
    """A SQL condition for the posts that have one of the given values of each variable, in any letter case.

    `""` and `NO_VALUE` stand for having none.
    """
    conditions = []
    for name, given in sorted(where.items()):
        written = as_written(larger_unit(study, name) or name)
        known = (
            f"SELECT lookup.written FROM variable_lookup AS lookup WHERE lookup.variable = {literal(name)}"
        )
        folded = literal(fold_all(name, named_values(given)))
        condition = f"coalesce({written} IN ({known} AND list_contains({folded}, lookup.folded)), false)"
        if len(named_values(given)) < len(_listed(given)):
            condition += f" OR coalesce({written} NOT IN ({known}), true)"
        conditions.append(f"({condition})")
    return " AND ".join(conditions) or "true"


def check_values(study: Study, connection: duckdb.DuckDBPyConnection, key: str, where: Where) -> None:
    """Refuse a variable that the study lacks, or a value that no post has. `key` is the setting to blame."""
    for name, given in where.items():
        known = _values(study, connection, key, name)
        had = set(fold_all(name, known))
        for value in (value for value in named_values(given) if had.isdisjoint(fold_all(name, [value]))):
            hint = nearest(value, known) or f" It has: {list_some(known, 12) or 'no value at all'}."
            raise UserError(f"{key}: no post has {value!r} as its {name}.{hint}")


def check_groups(study: Study, connection: duckdb.DuckDBPyConnection, key: str, name: str) -> None:
    """Refuse a variable that the study lacks, or that has too many values to group the posts by."""
    if len(known := _values(study, connection, key, name)) > MOST_GROUPS:
        raise UserError(
            f"{key}: {name} has {len(known):,} values, and groups can be made of {MOST_GROUPS:,} at most. "
            f'Sort them into a few in a table of your own, and join that under [variables.NAME] with key = "{name}".'
        )


def _values(study: Study, connection: duckdb.DuckDBPyConnection, key: str, name: str) -> list[str]:
    """The commonest first."""
    if name not in (names := variable_names(study)):
        hint = did_you_mean(name, names) or f" The study has: {', '.join(names)}."
        raise UserError(f"{key}: there is no variable {name!r}.{hint}")
    select = (
        "SELECT value FROM variable_values WHERE variable = $1 AND value NOT NULL ORDER BY posts DESC, value"
    )
    return [value for (value,) in connection.execute(select, [name]).fetchall()]


def _listed(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def named_values(given: str | Sequence[str]) -> list[str]:
    """As a cell with each would be read, so that "1.0" finds 1. Those that stand for no value are left out."""
    cells = pl.DataFrame({"cell": _listed(given)}, {"cell": pl.String})
    values = cells.select(pl.coalesce(as_value(pl.col("cell")), pl.col("cell").str.strip_chars()))
    return [value for value in values.to_series() if value not in ("", NO_VALUE)]
