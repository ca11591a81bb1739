"""Finds a source's files on disk, and tells what each holds now by its times and its hash."""

import hashlib
import os
import time
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from wordtide.analysis.barriers.settings import Barriers
from wordtide.analysis.cascade.settings import Review
from wordtide.analysis.leads.settings import Series
from wordtide.analysis.measures.settings import dictionary_files
from wordtide.analysis.variables.settings import JoinedVariable
from wordtide.core.errors import UserError, list_some
from wordtide.core.fingerprint import fingerprint
from wordtide.core.path_variables import braced_names, path_values, variables_in
from wordtide.core.settings import Source
from wordtide.core.study import UNMATCHED_FILE, Study
from wordtide.ingest.files import Matches, find_files, matching_files, spelled_out
from wordtide.resources.catalog import InputFile

# A file that changes again within this time is still being written.
_STILL_SECONDS = 0.5


def read_with(study: Study, source: str) -> str:
    """A fingerprint of the settings that decide how a source's files are read."""
    settings = study.settings.sources[source].model_dump(
        exclude={"paths", "feed", "mode", "language"}, exclude_defaults=True
    )
    return fingerprint(settings, study.settings.timezone)


def pattern_of(study: Study, source: str, label: str) -> str:
    """The entry of a source's `paths` that would find a file, whether or not the file is there."""
    place = spelled_out(study.folder, label)
    for pattern in study.patterns(source):
        given = spelled_out(study.folder, pattern)
        if place.is_relative_to(given) or fnmatch(str(place), str(given).replace(f"**{os.sep}", "*")):
            return pattern
        if (names := braced_names(pattern)) and path_values(study.folder, pattern, names, label):
            return pattern
    return ""


def stat_of(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def has_changed(path: Path, file: InputFile) -> bool:
    try:
        return stat_of(path) != file.stat
    except FileNotFoundError:
        return True


def still_holds(path: Path, earlier: InputFile) -> bool:
    """Whether a file still starts with an earlier content. It may have grown: it was being written, or is a log."""
    return (
        bool(earlier.sha256) and path.is_file() and _hash(path, earlier.size, stat_of(path)) == earlier.sha256
    )


def export_files(study: Study, source: str, pattern: str) -> Matches:
    """The files of posts that an entry of a source's `paths` finds."""
    found = matching_files(study.folder, pattern, study.settings.sources[source])
    others = files_without_posts(study, pattern)
    return found._replace(files={real: path for real, path in found.files.items() if real not in others})


def files_without_posts(study: Study, pattern: str) -> set[Path]:
    """The files that study.toml names as a series, a table or a word list, unless the pattern is that very name."""

    def real(given: str) -> Path:
        return Path(os.path.realpath(spelled_out(study.folder, given)))

    settings = study.settings
    named = [
        UNMATCHED_FILE,
        *(table.path for table in (settings[Barriers].tables.values() if settings.get(Barriers) else ())),
        *(joined.path for joined in settings.named(JoinedVariable).values()),
        *dictionary_files(settings).values(),
        *(series.path for series in settings.named(Series).values()),
        *(settings.text.keep, settings.text.drop, settings.text.include),
        *(
            word_list
            for review in settings.named(Review).values()
            for word_list in (review.keep, review.drop)
        ),
    ]
    files = {real(given) for given in named if isinstance(given, str) and "\0" not in given}
    return files if "\0" in pattern else files - {real(pattern)}


def source_files(
    study: Study, name: str, source: Source, known: list[InputFile], passed_over: list[Path]
) -> dict[str, tuple[Path, str]]:
    """A source's files by their names in the ledger, each with the entry of `paths` that found it.

    The files that its paths pass over are added to `passed_over`.
    """
    found: dict[Path, tuple[str, Path, str]] = {}
    for pattern in study.patterns(name):
        # Braces that were a folder's own do not come to stand for its neighbours once it is gone.
        read = [file.file for file in known if file.pattern == pattern]
        if variables_in(study.folder, pattern) != variables_in(study.folder, pattern, read):
            continue
        paths, others_found = export_files(study, name, pattern)
        passed_over += others_found
        was_read = (
            file.pattern == pattern
            or (file.source == name and (not file.pattern or pattern_of(study, name, file.file) == pattern))
            for file in known
        )
        if not paths and pattern in source.paths and not any(was_read):
            # This raises the better error where nothing matches at all.
            others = find_files(study.folder, name, source.model_copy(update={"paths": [pattern]}))
            raise UserError(
                f"sources.{name}: {pattern!r} matches only a series or a word list: "
                f"{list_some([path.name for path in others])}. Add an export, or correct `paths` in study.toml."
            )
        absolute = Path(pattern).is_absolute() or pattern.startswith("~")
        for real, path in paths.items():
            label = (path if absolute else Path(os.path.relpath(path, study.folder))).as_posix()
            found.setdefault(real, (label, path, pattern))
    return {label: (path, pattern) for label, path, pattern in found.values()}


def current_content(path: Path, file: InputFile, history: list[InputFile]) -> InputFile | None:
    """The file as it is now, or None if it is being written."""
    try:
        stat = stat_of(path)
        if digest := next((earlier.sha256 for earlier in history if earlier.stat == stat), None):
            return replace(file, size=path.stat().st_size, stat=stat, sha256=digest)
        if 0 <= (age := time.time() - path.stat().st_mtime) < _STILL_SECONDS:
            time.sleep(_STILL_SECONDS - age)
        size = path.stat().st_size
        digest = _hash(path, size, stat)
        return replace(file, size=size, stat=stat, sha256=digest) if stat_of(path) == stat else None
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from None


@cache
def _hash(path: Path, size: int, stat: str) -> str:
    """The SHA-256 of a file's first `size` bytes, as it was at `stat`."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while size and (block := file.read(min(size, 1 << 20))):
            digest.update(block)
            size -= len(block)
    return digest.hexdigest()
