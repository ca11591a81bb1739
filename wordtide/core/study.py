"""A study's folder and its checked settings."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordtide.core.errors import UserError, did_you_mean
from wordtide.core.review import ReviewFile
from wordtide.core.section import WordList
from wordtide.core.settings import Settings
from wordtide.core.user_files import read_text

if TYPE_CHECKING:
    import duckdb
    import polars as pl

SETTINGS_FILE = "study.toml"
REPORT_FILE = "report.html"
UNMATCHED_FILE = "unmatched-publishers.csv"
FEEDS_FOLDER = "feeds"
WIKIDATA_FILE = f"{FEEDS_FOLDER}/wikidata.json"
CODING_FOLDER = "coding"
DRAWS_FOLDER = "draws"
FROZEN_FOLDER = "frozen"
FROZEN_FILE = "frozen.toml"
FORM_TABLES = ("word_forms", "lexicon", "source_languages")
_WORD_LISTS = ("keep", "drop", "include", "phrases", "apart")


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings
    review: ReviewFile = field(default_factory=ReviewFile)
    read_forms: "Callable[[str], pl.DataFrame] | None" = field(default=None, compare=False)
    """Reads one of `FORM_TABLES`. Without it queries and lists are taken as written, as for a fingerprint."""

    @property
    def report_path(self) -> Path:
        return self.folder / REPORT_FILE

    @property
    def title(self) -> str:
        return self.settings.title or self.folder.name

    def with_forms(self, connection: "duckdb.DuckDBPyConnection") -> "Study":
        """With the forms that a connection has. A result that was frozen without their tables had none."""
        if (
            self.read_forms
            or not connection.sql("FROM duckdb_views() WHERE view_name = 'word_forms'").fetchall()
        ):
            return self
        return replace(self, read_forms=cache(lambda table: connection.cursor().sql(f"FROM {table}").pl()))

    def feed_folder(self, source: str) -> Path:
        return self.folder / FEEDS_FOLDER / source

    def patterns(self, source: str) -> list[str]:
        """Where a source's files are: its `paths`, and the saved replies of its feed."""
        settings = self.settings.sources.get(source)
        if settings is None:
            return []
        return [*settings.paths, f"{FEEDS_FOLDER}/{source}"] if settings.feed else settings.paths

    def settings_written_out(self) -> dict[str, Any]:
        """All its settings as TOML would hold them, with each word list in place of the file that may change."""
        settings = self.settings.model_dump(by_alias=True, exclude_none=True)
        for table in (settings["text"], *settings["domains"].values()):
            table |= {key: self.word_list(table[key]) for key in _WORD_LISTS if key in table}
        return settings

    def named_file(self, given: str, key: str) -> Path:
        """The file that a setting names. Refuses one that is not there."""
        # Unlike pathlib's, these two take an unknown user and an overlong name without an error.
        path = self.folder / os.path.expanduser(given)  # noqa: PTH111
        if not os.path.isfile(path):  # noqa: PTH113
            hint = did_you_mean(path.name, [file.name for file in path.parent.glob("*") if file.is_file()])
            raise UserError(
                f"{key}: there is no file {path}.{hint} Correct it in {SETTINGS_FILE}; a relative path starts at "
                "the study's folder."
            )
        return path

    def word_list(self, given: WordList) -> list[str]:
        """A list from study.toml, read from its file if it names one."""
        if not isinstance(given, str):
            return given
        path = self.folder / given
        if not path.is_file():
            raise UserError(
                f"The word list {path} does not exist. Correct the path in {SETTINGS_FILE}, "
                f'or write words in brackets: ["{given}"].'
            )
        return [line.strip() for line in read_text(path).splitlines() if line.strip()]


def study_folder(given: str | Path, *, writable: bool = False) -> Path:
    """The absolute path of an existing study."""
    folder = Path(given).expanduser().resolve()
    if not (folder / SETTINGS_FILE).is_file():
        raise UserError(f"{given} is not a study: it has no {SETTINGS_FILE}. Start one with `wordtide init`.")
    # DuckDB and SQLAlchemy take these for parts of a URL, and would write somewhere else.
    if writable and (sign := re.search(r"\?|%[0-9A-Fa-f]{2}", folder.as_posix().removeprefix("//?/"))):
        raise UserError(
            f"A study cannot be run in {folder}, whose path holds {sign[0]!r}. Rename or move it."
        )
    if writable and (folder / FROZEN_FILE).exists():
        raise UserError(f"{given} is a frozen result, which can only be read: use `wordtide sql` on it.")
    return folder
