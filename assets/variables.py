"""The variables' values, and the joins of the user's tables."""

import logging
from pathlib import Path

import polars as pl

from wordtide.analysis.shares.settings import Shares
from wordtide.analysis.variables.joining import NOTES, joined
from wordtide.analysis.variables.notes import worded_notes
from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.analysis.variables.spellings import folded, with_values
from wordtide.analysis.variables.values import (
    as_written,
    check_groups,
    joined_on,
    larger_unit,
    variable_names,
)
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.core.forgotten import Forgotten
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.variable_names import AUTHOR, BUILT_IN_VARIABLES
from wordtide.resources.build import Build
from wordtide.resources.catalog import Catalog
from wordtide.resources.joined_tables import read_joined, table_digests

_TABLES = pl.Schema({"variable": pl.String, "file": pl.String, "sha256": pl.String, "keys": pl.Int64})

log = logging.getLogger("wordtide")


def _has_forgotten(study: Study) -> bool:
    return bool(study.settings.named(JoinedVariable) and Forgotten.load(study.folder).marks)


def _settings(study: Study) -> object:
    return variable_names(study), study.settings.named(JoinedVariable), _has_forgotten(study)


def _changed_table(study: Study, catalog: Catalog) -> str | None:
    read = catalog.parts.get("variable_values", {})
    changed = (name for name, digest in table_digests(study).items() if read.get(name, digest) != digest)
    return next((f"the table of {name} changed" for name in changed), None)


@step(
    "variable_lookup",
    "variable_notes",
    "joined_tables",
    reads=["raw_posts"],
    settings=lambda study: (_settings(study), study.settings[Shares].by),
    outside=_changed_table,
)
def variable_values(build: Build) -> None:
    """A joined variable's part is the SHA-256 of its table."""
    study, digests = build.study, table_digests(build.study)
    names = variable_names(study, {file.file for file in build.catalog.inputs})
    build.parts.clear()
    build.parts.update({"": fingerprint(build.code, _settings(study), build.catalog.stamps["raw_posts"])})
    build.parts.update(digests)
    found: dict[str, pl.DataFrame] = {}
    notes, tables = [pl.Schema({"variable": pl.String} | NOTES).to_frame()], []
    for name in dict.fromkeys(key for last in names for key in [*reversed(joined_on(study, last)), last]):
        if table := study.settings.named(JoinedVariable).get(name):
            found[name], noted, keys = _joined(study, name, found[table.key])
            tables.append((name, Path(table.path).name, digests[name], keys))
        else:
            found[name], noted = _own(build, name)
        notes += [noted.with_columns(variable=pl.lit(name))] if name in names else []
    values = pl.concat(
        found[name].select(
            "written",
            "posts",
            "value",
            folded=folded(name, pl.col("value")),
            variable=pl.lit(name),
            written_for=pl.lit(larger_unit(study, name) or name),
        )
        for name in names
    )
    all_notes = pl.concat(notes, how="diagonal_relaxed")
    build.write("variable_values", values.group_by("variable", "value").agg(pl.col("posts").sum()))
    # Told here, and not minutes later when the shares are due.
    build.catalog.create_views(build.connection, build.warehouse.folder, ["variable_values"])
    for name in build.settings[Shares].by or ():
        check_groups(study, build.connection, "shares.by", name)
    build.write("variable_lookup", values.drop_nulls())
    build.write("variable_notes", all_notes)
    build.write("joined_tables", pl.DataFrame(tables, _TABLES, orient="row"))
    for sentence in worded_notes(study, all_notes):
        log.warning("Variable %s", sentence)


def _own(build: Build, name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each `written` form of a variable that the posts have themselves, with its `posts` and `value`; and notes."""
    is_cell = name not in (*BUILT_IN_VARIABLES, AUTHOR)
    disputed = f"json_type(variables, {literal('/' + name)}) = 'NULL'" if is_cell else "false"
    counts = build.query(
        f"SELECT {as_written(name)} AS written, count(*) AS posts, count(*) FILTER ({disputed}) AS disputed "
        "FROM raw_posts GROUP BY ALL"
    )
    written, value = pl.col("written"), pl.col("value")
    found = (
        counts.with_columns(value=written) if name == "source" else with_values(name, counts, is_cell=is_cell)
    )
    notes = [
        found.filter(written != value).with_columns(kind=pl.lit("respelled")),
        found.filter(written.is_not_null() & value.is_null()).with_columns(kind=pl.lit("missing")),
        found.filter(pl.col("disputed") > 0).with_columns(kind=pl.lit("disputed"), posts="disputed"),
    ]
    return found, pl.concat(notes).select("kind", "posts", value="written")


def _joined(study: Study, name: str, keys: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, int]:
    """The same for a joined variable, given the values of what it is joined on; and its table's rows."""
    posts = keys.select("written", "posts", key="value")
    try:
        rows = read_joined(study, name)
        spelled = with_values(name, rows.group_by("written").len("posts"))
        rows = rows.join(spelled, on="written", how="left", maintain_order="left").select(
            "line", "key", "value"
        )
        found, notes = joined(posts.drop_nulls("key"), rows)
    except UserError as error:
        path = study.settings.named(JoinedVariable)[name].path
        place = "" if Path(path).name in str(error) else f"in {path}, "
        raise UserError(f"variables.{name}: {place}{error}") from None
    if _has_forgotten(study):
        # A key that no post has may be all that is left of a forgotten person, so only its line is told.
        notes = notes.with_columns(value=pl.when(pl.col("kind") != "unused").then("value"))
    return pl.concat([found, posts.filter(pl.col("key").is_null())], how="diagonal"), notes, len(rows)
