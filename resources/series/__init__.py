"""Outside series: the files that hold them, and their values by day."""

import hashlib
from pathlib import Path

import polars as pl

from wordtide.analysis.leads.settings import Series
from wordtide.core.errors import UserError
from wordtide.core.study import Study
from wordtide.resources.series.gdelt import saved_replies

DAYS = pl.Schema({"day": pl.Date, "value": pl.Float64, "is_utc_day": pl.Boolean})


def series_files(study: Study, name: str) -> list[Path]:
    """A series' file, or the saved replies to its query from old to new."""
    given = study.settings.named(Series)[name].path
    if given is None:
        return saved_replies(study, name)
    return [study.named_file(given, f"series.{name}")]


def series_digests(study: Study, name: str) -> dict[str, str]:
    """The SHA-256 of each file of a series, by the file's name."""
    digests = {}
    for path in series_files(study, name):
        try:
            with path.open("rb") as file:
                digests[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise UserError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from None
    return digests


def series_days(study: Study, name: str) -> pl.DataFrame:
    """Each known day, in the schema DAYS. Where two replies give a day, the newer counts."""
    from wordtide.resources.series.reading import read_series  # Most studies have no series.

    series = study.settings.named(Series)[name]
    try:
        read = [read_series(path, series, study.settings.timezone) for path in series_files(study, name)]
    except UserError as error:
        raise UserError(f"series.{name}: {error}") from None
    return pl.concat([DAYS.to_frame(), *read]).unique("day", keep="last").sort("day")
