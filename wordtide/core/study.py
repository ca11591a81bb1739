"""A study's folder and its checked settings."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wordtide.core.errors import UserError
from wordtide.core.review import REVIEW_FILE, ReviewFile
from wordtide.core.section import WordList
from wordtide.core.settings import Settings
from wordtide.core.user_files import read_text, read_toml

SETTINGS_FILE = "study.toml"
REPORT_FILE = "report.html"
UNMATCHED_FILE = "unmatched-publishers.csv"
FEEDS_FOLDER = "feeds"
WIKIDATA_FILE = f"{FEEDS_FOLDER}/wikidata.json"
FROZEN_FOLDER = "frozen"
FROZEN_FILE = "frozen.toml"
# What browsers and editors make of its name.
_MISNAMED_REVIEW = re.compile(r"review ?(\(\d+\)|-\d)\.toml|review\.toml\.(txt|toml)", re.IGNORECASE)


@dataclass(frozen=True)
class Study:
    folder: Path
    settings: Settings
    review: ReviewFile = field(default_factory=ReviewFile)

    @property
    def report_path(self) -> Path:
        return self.folder / REPORT_FILE

    @property
    def title(self) -> str:
        return self.settings.title or self.folder.name

    @property
    def has_feeds(self) -> bool:
        fetched = [
            *(series.gdelt for series in self.settings.series.values()),
            self.settings.barriers and self.settings.barriers.wikidata,
        ]
        return any(source.feed for source in self.settings.sources.values()) or any(fetched)

    def feed_folder(self, source: str) -> Path:
        return self.folder / FEEDS_FOLDER / source

    def patterns(self, source: str) -> list[str]:
        """Where a source's files are: its `paths`, and the saved replies of its feed."""
        settings = self.settings.sources.get(source)
        if settings is None:
            return []
        return [*settings.paths, f"{FEEDS_FOLDER}/{source}"] if settings.feed else settings.paths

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


def load_study(given: str | Path) -> Study:
    folder = study_folder(given, writable=True)
    return Study(folder, parse_settings(read_toml(folder / SETTINGS_FILE)), _load_review(folder))


def _load_review(folder: Path) -> ReviewFile:
    for path in sorted(folder.iterdir()):
        if _MISNAMED_REVIEW.fullmatch(path.name):
            raise UserError(
                f"{path} would be ignored. Rename it to {REVIEW_FILE}, in place of any older one, or move it away."
            )
    try:
        path = folder / REVIEW_FILE
        return ReviewFile.model_validate(read_toml(path) if path.exists() else {})
    except ValidationError as error:
        raise UserError(f"{REVIEW_FILE}: {_describe(error)}") from None


def parse_settings(document: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(document)
    except ValidationError as error:
        raise UserError(f"{SETTINGS_FILE}: {_describe(error)}") from None


def _describe(error: ValidationError) -> str:
    first = error.errors()[0]
    # Pydantic adds the members of a union, such as "list[str]", to the path.
    key = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
    if first["type"] == "value_error":
        return f"{key}: {first['ctx']['error']}" if key else str(first["ctx"]["error"])
    if key == "sources":
        return 'a study needs a source. Add [sources.NAME] with paths = ["your-export.csv"].'
    if first["type"] == "missing":
        return f"{key} is missing. Add it."
    if first["type"] in ("model_type", "dict_type"):
        return f"{key} must be a table. Write [{key}] with its keys on the lines below."
    return f"{key} = {first['input']!r} is not allowed. {first['msg'].replace('Input', 'It', 1)}."
