"""The tables that barriers are judged by: publishers and country profiles, and the files that hold them."""

import hashlib
from pathlib import Path

from wordtide.analysis.barriers.settings import Barriers
from wordtide.core.errors import UserError
from wordtide.core.study import UNMATCHED_FILE, WIKIDATA_FILE, Study


def table_files(study: Study) -> dict[str, Path]:
    """The files that [barriers] names, by their keys."""
    tables = study.settings[Barriers].tables if study.settings.get(Barriers) else {}
    return {key: study.named_file(table.path, f"barriers.{key}") for key, table in tables.items()}


def files_read(study: Study) -> dict[str, Path]:
    """The files of `table_files`, and the files of Wordtide's own that hold facts about publishers."""
    barriers = study.settings.get(Barriers)
    own = {
        "filled-in": barriers and UNMATCHED_FILE,
        "wikidata": barriers and barriers.wikidata and WIKIDATA_FILE,
    }
    return table_files(study) | {
        key: study.folder / name for key, name in own.items() if name and (study.folder / name).is_file()
    }


def digest_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from None
