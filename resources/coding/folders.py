"""Where a measure's sheets and draws lie. Every run looks here, so it loads no reader."""

import hashlib
import re
from pathlib import Path

from wordtide.core.study import CODING_FOLDER, DRAWS_FOLDER
from wordtide.ingest.file_names import NO_EXPORT

TABLES = (".xlsx", ".xlsm", ".xls", ".csv", ".tsv", ".txt")
UNREADABLE = (".ods", ".numbers", ".gsheet")


def folder_of(study_folder: Path, measure: str) -> Path:
    """Under the measure's name, as far as every system allows."""
    return study_folder / CODING_FOLDER / re.sub(r"[^\w.-]|\.$", "+", measure)


def drawn_folders(study_folder: Path) -> list[Path]:
    return sorted(filter(records_in, study_folder.glob(f"{CODING_FOLDER}/*/")))


def records_in(folder: Path) -> dict[int, Path]:
    """By the number of the draw, in that order."""
    found = (path for path in folder.glob(f"{DRAWS_FOLDER}/*.parquet") if path.stem.isdecimal())
    return dict(sorted((int(path.stem), path) for path in found))


def sheets_in(folder: Path) -> list[Path]:
    """The files that may hold codes, without hidden ones and those by which an office program locks a file."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (*TABLES, *UNREADABLE)
        and path.is_file()
        and not any(map(NO_EXPORT.search, path.relative_to(folder).parts))
    ]


def coding_files(study_folder: Path) -> list[Path]:
    """Each sheet and record."""
    folders = drawn_folders(study_folder)
    paths = [path for folder in folders for path in (*records_in(folder).values(), *sheets_in(folder))]
    # A sheet in the wrong place, or without its record, counts too, so that a run tells of it.
    if folders or any(study_folder.glob(f"{CODING_FOLDER}/*/sample-*")):
        paths += sheets_in(study_folder / CODING_FOLDER)
    return paths


def file_digests(study_folder: Path) -> dict[str, str]:
    """The SHA-256 of each of those, by its path within the study."""
    return {
        path.relative_to(study_folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in coding_files(study_folder)
    }
