"""The values that the paths of a study's files give, whether or not the files are still there."""

import json
import re
from collections.abc import Collection

import polars as pl

from wordtide.core.errors import UserError
from wordtide.core.path_variables import path_values, variables_in
from wordtide.core.study import Study
from wordtide.core.variable_names import checked_variable_name
from wordtide.ingest.variable_cells import as_value
from wordtide.resources.catalog import InputFile


def patterns_with_variables(study: Study, read: Collection[str] = ()) -> dict[str, dict[str, list[str]]]:
    """For each source that has such paths, those with their variables."""
    found = {
        name: {path: names for path in source.paths if (names := variables_in(study.folder, path, read))}
        for name, source in study.settings.sources.items()
    }
    for source, patterns in found.items():
        for variable in (variable for names in patterns.values() for variable in names):
            try:
                checked_variable_name(variable)
            except ValueError as error:
                raise UserError(f"study.toml: sources.{source}.paths: {error}") from None
    return {name: patterns for name, patterns in found.items() if patterns}


def values_by_file(study: Study, files: Collection[InputFile]) -> pl.DataFrame:
    """Source, file, and its values as the JSON object `from_path`. Of several paths that fit, the first counts."""
    patterns, rows = patterns_with_variables(study, {file.file for file in files}), []
    for source, with_variables in patterns.items():
        own = sorted({file.file for file in files if file.source == source})
        for pattern, names in with_variables.items():
            found = {file: path_values(study.folder, pattern, names, file) or {} for file in own}
            _refuse_cut_names(study, source, pattern, found)
            rows += [(source, file, name, value) for file in own for name, value in found[file].items()]
    values = pl.DataFrame(rows, dict.fromkeys(["source", "file", "name", "value"], pl.String), orient="row")
    by_file: dict[tuple[str, str], dict[str, str]] = {}
    for source, file, name, value in values.with_columns(value=as_value(pl.col("value"))).drop_nulls().rows():
        by_file.setdefault((source, file), {}).setdefault(name, value)
    objects = [
        (*place, json.dumps(found, ensure_ascii=False, sort_keys=True, separators=(",", ":")))
        for place, found in by_file.items()
    ]
    return pl.DataFrame(objects, dict.fromkeys(["source", "file", "from_path"], pl.String), orient="row")


def _refuse_cut_names(study: Study, source: str, pattern: str, found: dict[str, dict[str, str]]) -> None:
    """Refuse `{state}_*.csv` where it would make one state, "new", of new_york_1.csv and new_jersey_1.csv.

    The sign is a value that goes on in several ways, and only so, while other files' values are whole.
    """
    longer: dict[tuple[str, str], set[str]] = {}
    for file, values in found.items():
        longest = path_values(study.folder, pattern, list(values), file, longest=True) or {}
        for name, value in values.items():
            more = re.match(r"(?:[\W_][^\W\d_]+)*", longest[name].removeprefix(value))
            is_same_start = longest[name].startswith(value)
            longer.setdefault((name, value), set()).add(value + more[0] if more and is_same_start else value)
    with_whole_values = {name for (name, value), ways in longer.items() if value in ways}
    for (name, value), ways in longer.items():
        if len(ways) > 1 and value not in ways and name in with_whole_values:
            one, other, *_ = sorted(ways)
            raise UserError(
                f"study.toml: sources.{source}.paths: in {pattern!r}, {{{name}}} would be {value!r} for both "
                f"{one!r} and {other!r}. Write out what follows it in the files' names, as in {{{name}}}_20*.csv."
            )
