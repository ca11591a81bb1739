"""The values that the paths of a study's files give, whether or not the files are still there."""

import json
from collections.abc import Iterable

import polars as pl

from wordtide.core.path_variables import path_values, variables_in
from wordtide.core.study import Study
from wordtide.ingest.variable_cells import as_value
from wordtide.resources.catalog import InputFile


def patterns_with_variables(study: Study) -> dict[str, dict[str, list[str]]]:
    """For each source that has such paths, those with their variables."""
    found = {
        name: {path: names for path in source.paths if (names := variables_in(study.folder, path))}
        for name, source in study.settings.sources.items()
    }
    return {name: patterns for name, patterns in found.items() if patterns}


def values_by_file(study: Study, files: Iterable[InputFile]) -> pl.DataFrame:
    """Source, file, and its values as the JSON object `from_path`. Of several paths that fit, the first counts."""
    patterns, rows = patterns_with_variables(study), []
    for source, file in sorted({(file.source, file.file) for file in files}):
        for pattern, names in patterns.get(source, {}).items():
            found = path_values(study.folder, pattern, names, file) or {}
            rows += [(source, file, name, value) for name, value in found.items()]
    values = pl.DataFrame(rows, dict.fromkeys(["source", "file", "name", "value"], pl.String), orient="row")
    by_file: dict[tuple[str, str], dict[str, str]] = {}
    for source, file, name, value in values.with_columns(value=as_value(pl.col("value"))).drop_nulls().rows():
        by_file.setdefault((source, file), {}).setdefault(name, value)
    objects = [
        (*place, json.dumps(found, ensure_ascii=False, sort_keys=True, separators=(",", ":")))
        for place, found in by_file.items()
    ]
    return pl.DataFrame(objects, dict.fromkeys(["source", "file", "from_path"], pl.String), orient="row")
