"""What `wordtide init` writes and says of a source's likely variables."""

from pathlib import Path

import tomlkit

from wordtide.cli.init_sources import FoundSource, as_setting
from wordtide.core.errors import list_some
from wordtide.core.wording import counted, percent, shortened
from wordtide.ingest.likely_variables import LikelyVariable


def kept_variables(source: FoundSource) -> list[str]:
    """The names of those that are no comments."""
    of_folders = source.by_folder.values if source.by_folder and not source.by_folder.may_identify else {}
    return [*of_folders, *(variable.name for variable in source.variables if variable.is_kept)]


def offered_lines(folder: Path, source: FoundSource) -> list[str]:
    """For study.toml. They hold no value, since `forget` could not reach it there."""
    lines = []
    if source.by_folder and source.by_folder.may_identify:
        paths = tomlkit.item([as_setting(folder, path) for path in source.by_folder.paths]).as_string()
        lines += [
            "# These paths in place of those above would keep the names, which may identify people:",
            f"# {paths}",
        ]
    if source.variables:
        lines.append("# Columns to keep as variables, by which the report compares the posts:")
    for variable in source.variables:
        line = f"variables.{tomlkit.key(variable.name).as_string()} = {tomlkit.item(variable.column).as_string()}"
        lines.append(f"{line if variable.is_kept else f'# {line}':<45} # {_extent(variable)}")
    return lines


def told_lines(source: FoundSource) -> list[str]:
    """For the terminal."""
    lines = []
    if (found := source.by_folder) and not found.may_identify:
        lines += [
            f"Variable {name}, from the paths: {_some(values)}" for name, values in found.values.items()
        ]
        if found.outside:
            lines.append(f"  Read without a value for it: {list_some([file.name for file in found.outside])}")
    for variable in (variable for variable in source.variables if variable.is_kept):
        lines.append(f"Variable {variable.name}, from the column {variable.column}: {_some(variable.values)}")
    if others := [variable.name for variable in source.variables if not variable.is_kept]:
        lines.append(f"To keep as variables too, take off their # in study.toml: {', '.join(others)}")
    return lines


def _extent(variable: LikelyVariable) -> str:
    warning = ". It may identify people" if variable.may_identify else ""
    return (
        f"{counted(len(variable.values), 'value')}, in {percent(variable.filled)} of the rows seen{warning}"
    )


def _some(values: list[str]) -> str:
    return list_some([shortened(value, 30) for value in values], 4)
