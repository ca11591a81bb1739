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
    """In the rows that cannot be read again, move each kept column to its present name. Returns the part.

    A column that is kept no longer waits under a name that no variable can have. So its old name is free for another
    column, and it is there if it is wanted again.
    """
    recorded: dict[str, dict[str, str]] = json.loads(build.parts.get(KEPT_COLUMNS, "{}"))
    # A source that is new may be one of these under another name.
    of_former = {
        variable: column
        for name in sorted(recorded.keys() - build.settings.sources.keys())
        for variable, column in recorded[name].items()
    }
    columns = {}
    for name, source in build.settings.sources.items():
        before = recorded.get(name, of_former)
        now = {variable: plain(column) for variable, column in source.variables.items()}
        now |= {f"({column})": column for column in before.values() if column not in now.values()}
        files = [file for file in (*survey.kept, *survey.displaced.values()) if file.source == name]
        if before and now != before and files:
            moved = _moved(before, now)
            store.replace(files, f"SELECT * REPLACE ({moved} AS variables) FROM ({store.rows(files)})")
        if now:
            columns[name] = now
    return {KEPT_COLUMNS: json.dumps(columns, sort_keys=True)} if columns else {}


def _moved(before: dict[str, str], now: dict[str, str]) -> str:
    """The SQL for `variables` under the names of `now`. Both give each name's column."""
    cells = {column: f"json_extract(variables, {literal('/' + name)})" for name, column in before.items()}
    # In a patch, null takes a key away.
    patch = dict.fromkeys(before, "NULL") | {
        name: cells[column] for name, column in now.items() if column in cells
    }
    members = ", ".join(f"{literal(name)}, {cell}" for name, cell in sorted(patch.items()))
    return f"nullif(json_merge_patch(coalesce(variables, '{{}}'), json_object({members}))::VARCHAR, '{{}}')"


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
