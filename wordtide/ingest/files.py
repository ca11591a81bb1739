"""Finds the files that a source's paths name."""

import glob
import os
import re
from pathlib import Path
from typing import NamedTuple

from wordtide.core.errors import UserError, did_you_mean
from wordtide.core.exported import Exported
from wordtide.core.path_variables import as_glob, variables_in
from wordtide.core.settings import Source
from wordtide.core.study import CODING_FOLDER, DRAWS_FOLDER, FEEDS_FOLDER, FROZEN_FOLDER, REPORT_FILE
from wordtide.ingest.file_names import NO_EXPORT, Verdict, verdict_on
from wordtide.ingest.formats.base import InputFile


class Matches(NamedTuple):
    files: dict[Path, Path]
    """Each file as it was found, by its path without links."""
    passed_over: list[Path]
    """Files that may hold posts, and are read only if they are named."""


def find_files(study_folder: Path, source_name: str, source: Source) -> list[Path]:
    """Every file of a source, sorted, each once."""
    found: dict[Path, Path] = {}
    for pattern in source.paths:
        try:
            matches = _expand(study_folder, pattern, source)
        except OSError as error:
            problem = f"{error.filename} cannot be opened ({error.strerror}). Check its permissions."
            raise UserError(f"sources.{source_name}: {problem}") from None
        if not matches.files:
            raise UserError(f"sources.{source_name}: {_why_nothing(study_folder, pattern, matches)}")
        found = matches.files | found
    return sorted(found.values())


def matching_files(study_folder: Path, pattern: str, source: Source) -> Matches:
    """The files that one of a source's paths names, which may be none."""
    try:
        return _expand(study_folder, pattern, source)
    except OSError:
        return Matches({}, [])


def spelled_out(study_folder: Path, pattern: str) -> Path:
    """An absolute path. Links stay as they are written, so that the ledger names the files that the user named."""
    return Path(os.path.abspath(study_folder / os.path.expanduser(pattern)))  # noqa: PTH100, PTH111


def _expand(study_folder: Path, pattern: str, source: Source) -> Matches:
    found = Matches({}, [])
    if not pattern.strip() or "\0" in pattern:
        return found
    literal = spelled_out(study_folder, pattern)
    exported = Exported(study_folder)
    if literal.is_file():
        return found if exported.seems_to_hold(literal) else Matches({literal.resolve(): literal}, [])
    seen: set[Path] = set()
    # A path such as "." must not take in what Wordtide wrote. A feed's folder is read only by its own name.
    own = [
        (study_folder / name).resolve() for name in ("warehouse", REPORT_FILE, FROZEN_FOLDER, FEEDS_FOLDER)
    ]
    own += [draws.parent.resolve() for draws in study_folder.glob(f"{CODING_FOLDER}/*/{DRAWS_FOLDER}/")]
    own = own[:2] + [folder for folder in own[2:] if not literal.resolve().is_relative_to(folder)]

    def walk(path: Path, real: Path, named: bool = False) -> None:
        if real in seen or (not named and NO_EXPORT.search(path.name)):
            return
        if any(real.parts[: len(place.parts)] == place.parts for place in own):
            return
        if path.is_dir():
            seen.add(real)
            for child in sorted(path.iterdir()):
                walk(child, Path(os.path.realpath(child)) if child.is_symlink() else real / child.name)
        elif path.is_file() and not exported.seems_to_hold(path):
            # A glob such as "*.log" asks for that very suffix.
            is_asked = bool(path.suffix) and path.suffix == literal.suffix
            match Verdict.READ if is_asked else verdict_on(path.name, InputFile(path, source, whole=False)):
                case Verdict.READ:
                    found.files[real] = min(path, found.files.get(real, path))
                case Verdict.MAY_HOLD_POSTS:
                    found.passed_over.append(path)

    if literal.is_dir():
        walk(literal, literal.resolve(), named=True)
        return found
    # With root_dir, brackets in the study's own path are not taken for a pattern.
    pattern = as_glob(pattern, variables_in(study_folder, pattern))
    matches = glob.glob(os.path.expanduser(pattern), root_dir=study_folder, recursive=True)  # noqa: PTH111, PTH207
    for path in (spelled_out(study_folder, match) for match in sorted(matches)):
        walk(path, Path(os.path.realpath(path)))
    return found


def _why_nothing(study_folder: Path, pattern: str, matches: Matches) -> str:
    path = spelled_out(study_folder, pattern)
    fix = "Correct `paths` in study.toml; a relative path starts at the study's folder."
    if not pattern.strip():
        return f"a path is empty. {fix}"
    if matches.passed_over:
        return f"{path} has only files such as {matches.passed_over[0].name}, which are read only if named. {fix}"
    if os.path.isdir(path):  # noqa: PTH112
        return f"the folder {path} holds no export. Put CSV, Excel, JSON or Parquet files in it."
    if Exported(study_folder).seems_to_hold(path):
        return f"{path} was written by `wordtide export`, and holds no posts. {fix}"
    if re.search(r"[*?[{]", pattern):
        return f"no export matches {path}. {fix}"
    neighbours = [file.name for file in path.parent.glob("*")]
    return f"{path} does not exist.{did_you_mean(path.name, neighbours)} {fix}"
