"""Turns the paths that `wordtide init` is given into sources."""

import glob
import os
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import combinations
from pathlib import Path

import polars as pl

from wordtide.cli.init_paths import MOST_OF_ONE_FOLDER, Rewritten, rewritten, siblings
from wordtide.core.errors import UserError
from wordtide.core.settings import MOST_SOURCES, Source
from wordtide.ingest.columns import NoHeader
from wordtide.ingest.files import find_files, matching_files
from wordtide.ingest.likely_variables import LikelyVariable, likely_variables
from wordtide.ingest.overlap import overlap, post_marks
from wordtide.ingest.reader import Layout, inspect_file, with_guesses


@dataclass
class FoundSource:
    given: list[Path]
    paths: list[str]
    """The given paths, as study.toml will have them."""
    header: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    layouts: list[tuple[str, Layout | UserError]] = field(default_factory=list)
    """What each file or part is taken for, after its label. An error means that it is passed over."""
    problems: list[str] = field(default_factory=list)
    """Why files cannot be read without another setting."""
    shapes: dict[object, list[Path]] = field(default_factory=dict)
    """The columns, or the platform, of each layout, with the files that have it."""
    by_folder: Rewritten | None = None
    """Its paths with variables. `paths` has those, unless the folders may be people's."""
    variables: list[LikelyVariable] = field(default_factory=list)

    @property
    def settings(self) -> Source:
        # The study's folder may not exist yet, and then no relative glob matches.
        return Source(paths=[_as_pattern(path, Path()) for path in self.given], header=self.header)


def find_sources(folder: Path, paths: tuple[str, ...]) -> dict[str, FoundSource]:
    """The sources by name. Files of one layout that overlap become one, as duplicates are found only within one."""
    given = list(dict.fromkeys(Path(os.path.abspath(Path(path).expanduser())) for path in paths))  # noqa: PTH100
    sources = _of_like_folders(folder, given)
    taken = {path for source in sources.values() for path in source.given}
    named = _by_name([path for path in given if path not in taken], sources)
    if len(named) > MOST_SOURCES:
        raise UserError(
            f"These paths would make {len(named):,} sources, and a study has at most {MOST_SOURCES}. Name the folder "
            "that holds them all, or put the glob in quotes."
        )
    sources |= {name: _with_pattern(folder, _inspected(folder, name, own)) for name, own in named.items()}

    @cache
    def marks(name: str) -> pl.DataFrame:
        return post_marks(sources[name].files, sources[name].settings)

    joins = {name: name for name in sources}
    for first, second in combinations(sources, 2):
        is_alike = sources[first].shapes.keys() & sources[second].shapes.keys()
        if is_alike and joins[first] != joins[second] and overlap(marks(first), marks(second)):
            joins = {name: joins[first] if to == joins[second] else to for name, to in joins.items()}
    joined = {}
    for name in dict.fromkeys(joins.values()):
        members = [source for member, source in sources.items() if joins[member] == name]
        found = joined[name] = members[0] if len(members) == 1 else _joined(folder, name, members)
        of_folders = found.by_folder.values if found.by_folder else {}
        likely = likely_variables(found.files, found.settings)
        found.variables = [variable for variable in likely if variable.name not in of_folders]
    return joined


def _joined(folder: Path, name: str, members: list[FoundSource]) -> FoundSource:
    found = _inspected(folder, name, [path for member in members for path in member.given])
    found.paths = [path for member in members for path in member.paths]
    found.by_folder = next(filter(None, (member.by_folder for member in members)), None)
    return found


def _of_like_folders(folder: Path, given: list[Path]) -> dict[str, FoundSource]:
    """One source for paths such as `states/ohio/a.csv` and `states/texas/b.csv`, if most of those share a layout."""
    holder, members = siblings(folder.resolve(), given)
    if not members:
        return {}
    name = _slug(holder) or "posts"
    found = _with_pattern(folder, _inspected(folder, name, list(members)))
    groups = {file: group for path, group in members.items() for file in _files_of(folder, found, [path])}
    sharing = Counter(shape for shape, files in found.shapes.items() for _ in set(map(groups.get, files)))
    is_alike = 2 * max(sharing.values(), default=0) > len(set(members.values()))
    return {name: found} if found.by_folder and is_alike else {}


def _with_pattern(folder: Path, found: FoundSource) -> FoundSource:
    found.by_folder = rewritten(found.given, found.files, partial(_files_of, folder, found))
    if found.by_folder and not found.by_folder.may_identify:
        found.paths = [as_setting(folder, path) for path in found.by_folder.paths]
    return found


def _files_of(folder: Path, found: FoundSource, paths: list[Path]) -> set[Path]:
    source = Source(paths=["."], header=found.header)
    matches = (matching_files(folder.resolve(), _as_pattern(path, Path()), source) for path in paths)
    return {file for one in matches for file in one.files.values()}


def _inspected(folder: Path, name: str, given: list[Path]) -> FoundSource:
    found = FoundSource(given, [as_setting(folder, path) for path in given])
    try:
        found.files = find_files(folder.resolve(), name, found.settings)
    except UserError as error:
        problem = str(error).removeprefix(f"sources.{name}: ").partition(" Correct `paths`")[0]
        raise UserError(f"{problem} Check the path.") from None
    for path in found.files:
        try:
            parts = guessed = _parts(path, found)
        except UserError as error:
            found.problems.append(str(error))
            parts = guessed = {}
            with suppress(UserError):
                guessed = with_guesses(partial(inspect_file, path), found.settings)
        for shape in _shapes(guessed):
            found.shapes.setdefault(shape, []).append(path)
        for part, layout in parts.items():
            found.layouts.append((f"{path.name} ({part})" if part else path.name, layout))
    return found


def _parts(path: Path, found: FoundSource) -> Mapping[str, Layout | UserError]:
    """The layout of each part of a file. The first file without a header gives the source its `header`."""
    try:
        return inspect_file(path, found.settings)
    except NoHeader as error:
        found.header = found.settings.model_copy(update=error.guess).header
        return inspect_file(path, found.settings)


def _shapes(parts: Mapping[str, Layout | UserError]) -> set[object]:
    return {
        tuple(layout.columns.items()) or layout.format
        for layout in parts.values()
        if isinstance(layout, Layout)
    }


def _by_name(paths: list[Path], taken: Mapping[str, object]) -> dict[str, list[Path]]:
    groups: dict[tuple[Path, str], list[Path]] = {}
    for path in paths:
        stem = path.name if path.is_dir() else re.sub(r"\d+|[*?\[\]]|(\.[A-Za-z]\w*)+$", "", path.name)
        groups.setdefault((path.parent, stem), []).append(path)
    if len(groups) > MOST_OF_ONE_FOLDER and len({parent for parent, _ in groups}) == 1:
        groups = {(next(iter(groups))[0], ""): [path for group in groups.values() for path in group]}

    sources: dict[str, list[Path]] = {}
    for (parent, stem), group in groups.items():
        alone = group[0].name.split(".")[0] if len(group) == 1 and _slug(stem) else stem
        name = base = _slug(alone) or _slug(parent.name) or "posts"
        while name in sources or name in taken:
            name = f"{base}-{len(sources) + 1}" if name == base else f"{name}-"
        sources[name] = group
    return sources


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


def as_setting(folder: Path, path: Path) -> str:
    """A path for study.toml. It is relative where study and files share a project, so a copy reads its own files."""
    written, study = Path(os.path.abspath(folder)), folder.resolve()  # noqa: PTH100
    # `..` starts at the study's real place. Links below the folder that holds both stay as they are written.
    shared = _common_folder(written, path)
    place = shared.resolve() / path.relative_to(shared) if shared else path
    project = _common_folder(study, place)
    if project is None or not (project == study or _is_project(project, study)):
        return _as_pattern(path, Path())
    return _as_pattern(Path(os.path.relpath(place, study)), study)


def _common_folder(folder: Path, path: Path) -> Path | None:
    """The deepest folder that holds both. Two drives have none."""
    return next((holder for holder in (folder, *folder.parents) if path.is_relative_to(holder)), None)


def _is_project(holder: Path, study: Path) -> bool:
    """Whether a folder is likely to be copied with its study. A home folder, or one such as /mnt, is not."""
    is_near = holder == study.parent or len(holder.parts) > 2
    return is_near and not Path.home().resolve().is_relative_to(holder)


def _as_pattern(path: Path, start: Path) -> str:
    """A path as a glob, with any brackets in the existing folders above it escaped."""
    real = next(
        (ancestor for ancestor in (path, *path.parents) if Path(os.path.normpath(start / ancestor)).exists()),
        path,
    )
    return (path if real == path else glob.escape(str(real)) / path.relative_to(real)).as_posix()
