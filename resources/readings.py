"""What classifiers have read: each text's scores, under a digest of the text.

They take hours to make, so they lie beside the tables. There they outlast a step that fails and any change of code or
settings, and no export or frozen result takes them.
"""

import logging
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordtide.analysis.measures.model_labels import Classifier
from wordtide.resources.catalog import WAREHOUSE_FOLDER

READINGS_FILE = f"{WAREHOUSE_FOLDER}/model-readings.sqlite"
# The most work that a killed process loses.
_SECONDS_A_COMMIT = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS classifiers (asked TEXT PRIMARY KEY, description TEXT);
CREATE TABLE IF NOT EXISTS readings (
    reader TEXT, digest TEXT, scores BLOB, is_truncated INTEGER, PRIMARY KEY (reader, digest)
) WITHOUT ROWID;
"""

log = logging.getLogger("wordtide")


class Reading(NamedTuple):
    digest: str
    scores: NDArray[np.float32]
    is_truncated: bool


class Readings:
    """A `reader` stands for a model's revision with a hypothesis, and `asked` for a model as study.toml names it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def classifiers(self) -> Mapping[str, Classifier]:
        rows = self._database.execute("SELECT asked, description FROM classifiers")
        return {asked: Classifier.model_validate_json(description) for asked, description in rows}

    def remember(self, asked: str, classifier: Classifier) -> None:
        with self._database:
            self._database.execute(
                "REPLACE INTO classifiers VALUES (?, ?)", (asked, classifier.model_dump_json())
            )

    def of(self, reader: str) -> list[Reading]:
        rows = self._database.execute(
            "SELECT digest, scores, is_truncated FROM readings WHERE reader = ?", [reader]
        )
        return [Reading(digest, np.frombuffer(scores, "<f4"), bool(cut)) for digest, scores, cut in rows]

    def add(self, reader: str, readings: Iterable[Reading]) -> None:
        """Store them as they come."""
        committed = time.monotonic()
        try:
            for digest, scores, is_truncated in readings:
                row = reader, digest, scores.astype("<f4").tobytes(), is_truncated
                self._database.execute("INSERT INTO readings VALUES (?, ?, ?, ?)", row)
                if time.monotonic() - committed > _SECONDS_A_COMMIT:
                    self._database.commit()
                    committed = time.monotonic()
        finally:
            self._database.commit()


@contextmanager
def open_readings(study_folder: Path) -> Iterator[Readings]:
    """The caller holds the warehouse's lock."""
    with closing(_connect(study_folder / READINGS_FILE)) as database:
        yield Readings(database)


def keep_readings(study_folder: Path, digests: Iterable[str]) -> None:
    """Erase the readings of all texts but these."""
    path = study_folder / READINGS_FILE
    if not path.exists():
        return
    with closing(_connect(path)) as database:
        gone = {digest for (digest,) in database.execute("SELECT digest FROM readings")}
        gone.difference_update(digests)
        readers = [reader for (reader,) in database.execute("SELECT DISTINCT reader FROM readings")]
        with database:
            keys = ((reader, digest) for reader in readers for digest in gone)
            database.executemany("DELETE FROM readings WHERE reader = ? AND digest = ?", keys)
        # Deleted rows stay in the file until it is written anew.
        database.execute("VACUUM")


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    try:
        if database.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError
    except sqlite3.OperationalError:  # It is locked or out of reach, and may be sound.
        raise
    except sqlite3.DatabaseError:
        log.warning("%s is damaged, so the models read their texts anew.", path)
        database.close()
        path.unlink()
        database = sqlite3.connect(path)
    database.executescript(_SCHEMA)
    return database
