"""Reads the user's tables that give variables."""

import hashlib
from collections.abc import Collection
from pathlib import Path

import polars as pl

from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.study import Study
from wordtide.ingest.files import spelled_out
from wordtide.ingest.spellings import USUAL_NAMES, first_named, plain
from wordtide.ingest.variable_cells import as_value
from wordtide.resources.barriers.cells import LINE, read_cells


def table_paths(study: Study) -> dict[str, Path]:
    tables = study.settings.named(JoinedVariable)
    return {name: spelled_out(study.folder, joined.path) for name, joined in tables.items()}


def table_digests(study: Study) -> dict[str, str]:
    """The SHA-256 of each joined variable's table. One that is gone is refused, as its groups would be empty."""
    digests = {}
    for name, path in table_paths(study).items():
        if not path.is_file():
            hint = did_you_mean(path.name, [file.name for file in path.parent.glob("*")])
            raise UserError(
                f"variables.{name}: the table {path} does not exist.{hint} Put it back, or correct `path` in "
                "study.toml; a relative path starts at the study's folder."
            )
        with path.open("rb") as file:
            digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests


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
        found[setting] = as_value(pl.nth(cells.columns.index(column)).str.replace("^'([-=+@])", "${1}"))
    rows = cells.select(line=LINE, key=found["key_column"], written=found["column"]).drop_nulls("key")
    if rows["written"].is_null().all():
        raise UserError(
            f"{joined.path} has no row with both {' and '.join(map(repr, wanted.values()))} filled in."
        )
    return rows
