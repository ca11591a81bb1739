"""The variables' values, and the joins of the user's tables."""

import logging

import polars as pl

from wordtide.analysis.shares.settings import Shares
from wordtide.analysis.variables.joining import NOTES, joined
from wordtide.analysis.variables.notes import worded_notes
from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.analysis.variables.spellings import with_values
from wordtide.analysis.variables.values import as_written, check_groups, joined_on, variable_names
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.variable_names import AUTHOR, BUILT_IN_VARIABLES
from wordtide.ingest.community_names import community_key
from wordtide.resources.build import Build
from wordtide.resources.catalog import Catalog
from wordtide.resources.joined_tables import read_joined, table_digests

log = logging.getLogger("wordtide")


def _settings(study: Study) -> object:
    return variable_names(study), study.settings.named(JoinedVariable)


def _changed_table(study: Study, catalog: Catalog) -> str | None:
    read = catalog.parts.get("variable_values", {})
    changed = (name for name, digest in table_digests(study).items() if read.get(name, digest) != digest)
    return next((f"the table of {name} changed" for name in changed), None)


@step(
    "variable_lookup",
    "variable_notes",
    reads=["raw_posts"],
    settings=lambda study: (_settings(study), study.settings[Shares].by),
    outside=_changed_table,
)
def variable_values(build: Build) -> None:
    """A joined variable's part is the SHA-256 of its table, so the catalog records which content was read."""
    study, names = build.study, variable_names(build.study)
    build.parts.clear()
    made_from = fingerprint(build.code, _settings(study), build.catalog.stamps["raw_posts"].output)
    build.parts.update({"": made_from} | table_digests(study))
    found: dict[str, pl.DataFrame] = {}
    notes = [pl.Schema({"variable": pl.String} | NOTES).to_frame()]
    for name in dict.fromkeys(key for last in names for key in [*reversed(joined_on(study, last)), last]):
        chain = joined_on(study, name)
        found[name], noted = _joined(study, name, found[chain[0]]) if chain else _own(build, name)
        notes.append(noted.with_columns(variable=pl.lit(name)))
    values = pl.concat(
        found[name].select("written", "posts", "value", variable=pl.lit(name, pl.String)) for name in names
    )
    build.write("variable_values", values.group_by("variable", "value").agg(pl.col("posts").sum()))
    # Told here, and not minutes later when the shares are due.
    build.catalog.create_views(build.connection, build.warehouse.folder, ["variable_values"])
    for name in build.settings[Shares].by or ():
        check_groups(study, build.connection, "shares.by", name)
    build.write("variable_lookup", values.drop_nulls().with_columns(folded=community_key(pl.col("value"))))
    all_notes = pl.concat(notes, how="diagonal_relaxed").filter(pl.col("variable") != AUTHOR)
    build.write("variable_notes", all_notes)
    for _, sentence in worded_notes(study, all_notes.filter(~pl.col("variable").is_in(BUILT_IN_VARIABLES))):
        log.warning("%s", sentence)


def _own(build: Build, name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each `written` form of a variable that the posts have themselves, with its `posts` and `value`; and notes."""
    is_own_column = name in (*BUILT_IN_VARIABLES, AUTHOR)
    disputed = "false" if is_own_column else f"json_type(variables, {literal('/' + name)}) = 'NULL'"
    counts = build.query(
        f"SELECT {as_written(name)} AS written, count(*) AS posts, count(*) FILTER ({disputed}) AS disputed "
        "FROM raw_posts GROUP BY ALL"
    )
    if name == "source":
        found = counts.with_columns(value="written")
    else:
        found = with_values(counts, may_be_missing=not is_own_column)
    written, value = pl.col("written"), pl.col("value")
    notes = [
        found.filter(written != value).with_columns(kind=pl.lit("respelled")),
        found.filter(written.is_not_null() & value.is_null()).with_columns(kind=pl.lit("missing")),
        found.filter(pl.col("disputed") > 0).with_columns(kind=pl.lit("disputed"), posts="disputed"),
    ]
    return found, pl.concat(notes).select("kind", "posts", value="written")


def _joined(study: Study, name: str, keys: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The same for a joined variable, given those of the variable that it is joined on."""
    try:
        rows = read_joined(study, name)
        spelled = with_values(rows.group_by(written="value").len("posts"))
        rows = rows.join(spelled, left_on="value", right_on="written", how="left", maintain_order="left")
        rows = rows.select("line", "key", value="value_right")
        posts = keys.select("written", "posts", key="value")
        found, notes = joined(posts.drop_nulls("key"), rows)
    except UserError as error:
        path = study.settings.named(JoinedVariable)[name].path
        raise UserError(
            f"variables.{name}: {error}" if path in str(error) else f"variables.{name}: in {path}, {error}"
        ) from None
    return pl.concat([found, posts.filter(pl.col("key").is_null())], how="diagonal"), notes
