"""What the import does about each source's `variables`, beyond reading their cells."""

import json

from wordtide.core.errors import UserError, did_you_mean, list_some
from wordtide.core.sql_text import literal
from wordtide.ingest.reader import column_names
from wordtide.ingest.spellings import named_like, plain
from wordtide.resources.build import Build
from wordtide.resources.row_store import RowStore
from wordtide.resources.survey import Survey

# The part of `imported_rows` that records, by source, the name under which each column was last kept.
KEPT_COLUMNS = "kept columns"


def follow_renamed_variables(build: Build, store: RowStore, survey: Survey) -> dict[str, str]:
    """Where a kept column has a new name, give that to the rows that cannot be read again. Returns the part."""
    columns: dict[str, dict[str, str]] = json.loads(build.parts.get(KEPT_COLUMNS, "{}"))
    for name, source in build.settings.sources.items():
        before = columns.get(name, {})
        copies = [
            f"{literal(new)}, json_extract(variables, {literal('/' + old)})"
            for new, column in source.variables.items()
            for old in [old for old in before if before[old] == plain(column)][-1:]
            if before.get(new) != plain(column)
        ]
        files = [file for file in (*survey.kept, *survey.displaced.values()) if file.source == name]
        if copies and files:
            renamed = (
                f"nullif(json_merge_patch(variables, json_object({', '.join(copies)}))::VARCHAR, '{{}}')"
            )
            store.replace(files, f"SELECT * REPLACE ({renamed} AS variables) FROM ({store.rows(files)})")
        if now := {new: plain(column) for new, column in source.variables.items()}:
            columns[name] = {
                old: column for old, column in before.items() if column not in now.values()
            } | now
    return {KEPT_COLUMNS: json.dumps(columns)} if columns else {}


def refuse_missing_columns(build: Build, survey: Survey) -> None:
    """Refuse a kept column that no file of its source has, since a slip would leave every post without a value."""
    for name, source in build.settings.sources.items():
        paths = [path for file, path in survey.on_disk.items() if file.source == name and file.size]
        for variable, column in source.variables.items() if paths else ():
            valued = "SELECT true FROM imported_rows WHERE source = $1 AND json_exists(variables, $2) LIMIT 1"
            if len(build.query(valued, name, f"/{variable}")):
                continue
            seen: dict[str, None] = {}
            for path in paths:
                seen |= dict.fromkeys(names := column_names(path, source))
                if named_like(names, column):
                    break
            else:
                if seen:
                    hint = did_you_mean(column, seen, 3) or f" They have: {list_some(list(seen), 30)}."
                    raise UserError(
                        f"study.toml: sources.{name}.variables.{variable}: no file has a column {column!r}.{hint}"
                    )
