"""Rewrites the paths that `wordtide init` is given, so that the names of their folders become variables."""

import glob
import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from wordtide.core.path_variables import path_values
from wordtide.ingest.likely_patterns import SUFFIX, UNNAMED, LikelyPattern, file_pattern, folder_patterns

FilesOf = Callable[[list[Path]], set[Path]]
"""The files that some paths name."""
# More paths than this are a shell's expansion of `*`, and make one source.
MOST_OF_ONE_FOLDER = 8


class Rewritten(NamedTuple):
    paths: list[Path]
    """They name just the files that the given ones do."""
    values: dict[str, list[str]]
    """Each variable's."""
    outside: list[Path]
    """The files that get no value."""
    may_identify: bool


def siblings(study: Path, given: Collection[Path]) -> tuple[str, dict[Path, str]]:
    """The paths that lie in like folders, each with the name of its own, after the name of what holds those."""
    places = {
        path: path if path.is_dir() else path.parent
        for path in given
        if path.exists() or path.parent.is_dir()
    }
    top = _common(places.values())
    if top is None or not (patterns := folder_patterns(top, places.values())):
        return "", {}
    widest = patterns[-1]
    found = {path: _values(top, widest, place) for path, place in places.items()}
    members = {path: values[widest.names[0]] for path, values in found.items() if values}
    holder = next(folder for folder in (top / widest.path).parents if folder.is_dir())
    # Whoever names a few folders means them as sources, and a study's neighbours may be anything.
    is_unclear = any(path.is_dir() for path in members) or study.is_relative_to(holder)
    is_few = len(set(members.values())) <= MOST_OF_ONE_FOLDER
    if Path.home().is_relative_to(holder) or (widest.names == (UNNAMED,) and is_few and is_unclear):
        return "", {}
    return holder.name, members


def rewritten(given: list[Path], files: list[Path], files_of: FilesOf) -> Rewritten | None:
    """None if the files follow no pattern, or if no glob for it names only them."""
    if (top := _common([file.parent for file in files])) is None:
        return None
    if patterns := folder_patterns(top, {file.parent for file in files}):
        choices = list(_globs(top, patterns, given, files))
    elif (pattern := file_pattern(top, files)) is not None:
        patterns, choices = [pattern], [[top / pattern.path]]
    else:
        return None
    found = {file: _deepest(top, patterns, file)[1] for file in files}
    inside = {file for file, values in found.items() if values}
    paths = next((paths for paths in choices if files_of(paths) == inside), None)
    if paths is None:
        return None
    # A folder above the pattern stays, for the files that lie outside it now or will one day.
    rest = [
        path for path in given if top.is_relative_to(path) or "**" in path.parts or files_of([path]) - inside
    ]
    names = dict.fromkeys(name for pattern in patterns for name in pattern.names)
    values = {name: sorted({own[name] for own in found.values() if name in own}) for name in names}
    return Rewritten([*paths, *rest], values, sorted(found.keys() - inside), patterns[0].may_identify)


def _globs(
    top: Path, patterns: list[LikelyPattern], given: list[Path], files: list[Path]
) -> Iterator[list[Path]]:
    """Ways to name the files within the patterns' folders, the nearest to what was given first."""
    asked = {path.name for path in given if not path.exists()}
    endings: list[Callable[[Path], Collection[str]]] = [
        lambda file: [name for name in asked if file.match(name)] or [f"*{_suffix(file)}"],
        lambda file: [glob.escape(file.name)],
    ]
    placed = [(file, pattern) for file in files if (pattern := _deepest(top, patterns, file)[0])]
    for ending in [] if any(path.is_dir() for path in given) else endings:
        found = {
            top.joinpath(
                pattern.path, *["*"] * (len(file.parent.parts) - len((top / pattern.path).parts)), name
            )
            for file, pattern in placed
            for name in ending(file)
        }
        yield sorted(found, key=lambda path: (-str(path).count("{"), path))
    yield [top / pattern.path / "*" for pattern in patterns]


def _suffix(file: Path) -> str:
    return file.name.removeprefix(SUFFIX.sub("", file.name))


def _deepest(
    top: Path, patterns: list[LikelyPattern], file: Path
) -> tuple[LikelyPattern | None, dict[str, str]]:
    """The first pattern that a file follows, with its values."""
    for pattern in patterns:
        if values := _values(top, pattern, file.parent if pattern.path.endswith("}") else file):
            return pattern, values
    return None, {}


def _values(top: Path, pattern: LikelyPattern, place: Path) -> dict[str, str] | None:
    return path_values(top, pattern.path, list(pattern.names), str(place))


def _common(folders: Collection[Path]) -> Path | None:
    """The deepest folder that holds them all. Two drives have none."""
    return (
        Path(os.path.commonpath(list(folders))) if len({folder.anchor for folder in folders}) == 1 else None
    )
