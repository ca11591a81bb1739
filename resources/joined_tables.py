"""Reads the user's tables that give variables."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.study import Study
from wordtide.ingest.spellings import USUAL_NAMES, first_named, plain
from wordtide.ingest.variable_cells import as_value
from wordtide.resources.barriers import digest_of
from wordtide.resources.barriers.cells import LINE, read_cells

# How a spreadsheet saves a number of 12 digits or more.
_ROUNDED_ID = r"^\d[.,]\d+E\+\d\d$"


def table_paths(study: Study) -> dict[str, Path]:
    """Each joined variable's table. One that is gone is refused, as its groups would be empty."""
    tables = study.settings.named(JoinedVariable)
    return {name: study.named_file(joined.path, f"variables.{name}") for name, joined in tables.items()}


def table_digests(study: Study) -> dict[str, str]:
    return {name: digest_of(path) for name, path in table_paths(study).items()}


def read_joined(study: Study, name: str) -> pl.DataFrame:
    """The `line`, the `key` and the `written` value of each row of a variable's table that has a key."""
    joined = study.settings.named(JoinedVariable)[name]
    wanted = {"key_column": joined.key_column or joined.key, "column": joined.column or name}

    def find(columns: Collection[str], setting: str) -> str | None:
        given = wanted[setting]
        alike = [column for column in columns if plain(column) == plain(given) != ""]
        usual = USUAL_NAMES.get(given, "") if setting == "key_column" and not joined.key_column else ""
        others = [column for column in columns if plain(column) != plain(wanted["column"])]
        return given if given in columns else next(iter([*alike, *first_named(others, usual)]), None)

    def suits(columns: Collection[str]) -> int:
        return sum(find(columns, setting) is not None for setting in wanted)

    cells = read_cells(table_paths(study)[name], joined, list(wanted.values()), suits)
    columns = [column for column in cells.columns if column != LINE]
    found = {}
    for setting, given in wanted.items():
        if (column := find(columns, setting)) is None:
            raise UserError(
                f"{joined.path} has no column {given!r}.{did_you_mean(given, columns)} It has "
                f'{list_some(columns, 12)}. Name the right one in study.toml: {setting} = "..."'
            )
        # An apostrophe keeps a cell such as @handle from being a formula in a spreadsheet.
        found[setting] = pl.nth(cells.columns.index(column)).str.replace("^'([-=+@])", "${1}")
    rows = cells.select(line=LINE, key=found["key_column"], written=found["column"])
    for line, key, _ in rows.filter(pl.col("key").str.contains(_ROUNDED_ID)).head(1).rows():
        raise UserError(
            f"{joined.path}, line {line}: a spreadsheet has rounded the key to {key}. Format that column as text, "
            "and then paste the keys in anew."
        )
    rows = rows.with_columns(key=as_value(pl.col("key")), written=as_value(pl.col("written"))).drop_nulls(
        "key"
    )
    if rows["written"].is_null().all():
        raise UserError(
            f"{joined.path} has no row with both {' and '.join(map(repr, wanted.values()))} filled in."
        )
    return rows
