"""What was read, and with which settings."""

import json
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from wordtide.analysis.variables.notes import worded_notes
from wordtide.analysis.variables.overview import Variable, declared_variables
from wordtide.core.capacity import OPERATIONAL
from wordtide.core.wording import shortened, without_folders
from wordtide.display.reading import Reader
from wordtide.display.records import Slice
from wordtide.report.ledger import LEFT_OUT
from wordtide.report.merged_words import MergedWords, merged_words

_MOST_FILES, _MOST_REJECTS, _MOST_SLICES, _MOST_KEYS = 40, 10, 40, 30
_PATH_KEYS = ("keep", "drop", "include", "phrases", "apart", "path")


class File(NamedTuple):
    source: str
    file: str
    counts: dict[str, int]
    """By the keys of `InputsContent.headings`."""


class Encoding(NamedTuple):
    file: str
    encoding: str
    words: list[str]
    """A few with accents, by which to judge it."""
    total: int
    """The rows in all, listed or not."""


class GarbledFile(NamedTuple):
    file: str
    posts: int
    first_line: int


class Reject(NamedTuple):
    file: str
    line: int | None
    reason: str
    detail: str | None
    total: int
    """The rows in all, listed or not."""


class SourceTotals(NamedTuple):
    source: str
    first_day: date
    last_day: date
    collected: int
    posts: int


class InputsContent(NamedTuple):
    headings: dict[str, str]
    """For each of the ledger's counts, by its column."""
    files: list[File]
    more_files: int
    totals: list[int]
    """Each count over all files."""
    encodings: list[Encoding]
    garbled: list[GarbledFile]
    sources: list[SourceTotals]
    variables: list[Variable]
    variable_notes: list[str]
    rejects: list[Reject]
    merged: MergedWords
    slices: list[Slice]
    more_slices: int
    settings: dict[str, list[str]]


def gather(reader: Reader) -> InputsContent:
    headings = {"rows_read": "rows read", "kept": "kept"} | LEFT_OUT
    files = reader.rows(
        File,
        f"SELECT source, file, struct_pack({', '.join(headings)}) AS counts FROM import_ledger ORDER BY source, file",
    )
    return InputsContent(
        headings=headings,
        files=files[:_MOST_FILES],
        more_files=len(files[_MOST_FILES:]),
        totals=[sum(file.counts[name] for file in files) for name in headings],
        encodings=_encodings(reader),
        garbled=reader.rows(
            GarbledFile, f"FROM garbled_files ORDER BY posts DESC, source, file LIMIT {_MOST_FILES}"
        ),
        sources=reader.rows(
            SourceTotals,
            "SELECT source, min(day) AS first_day, max(day) AS last_day, sum(collected) AS collected, "
            "sum(posts) AS posts FROM daily_counts GROUP BY source ORDER BY source",
        ),
        variables=declared_variables(reader.study, reader.connection, sharing=reader.sharing),
        variable_notes=_variable_notes(reader),
        rejects=reader.quotations(
            Reject,
            "SELECT *, count(*) OVER () AS total FROM import_rejects "
            f"ORDER BY source, file, version, record LIMIT {_MOST_REJECTS}",
        ),
        merged=merged_words(reader),
        slices=list(reader.slices.values())[:_MOST_SLICES],
        more_slices=max(len(reader.slices) - _MOST_SLICES, 0),
        settings=_settings(reader),
    )


def _variable_notes(reader: Reader) -> list[str]:
    columns = "NULL::VARCHAR AS value, NULL::BIGINT AS line" if reader.sharing else "value, line"
    notes = reader.connection.sql(f"SELECT variable, kind, posts, {columns} FROM variable_notes").pl()
    return worded_notes(reader.study, notes, _MOST_KEYS)


def _settings(reader: Reader) -> dict[str, list[str]]:
    """The lines of each section of study.toml, defaults included."""
    # The sources' paths are left out: the ledger names the files. A feed's address may hold a token.
    settings = reader.settings.model_dump(
        mode="json",
        by_alias=True,
        exclude={
            **dict.fromkeys(["title", "figures", *OPERATIONAL], True),
            "sources": {"__all__": {"paths": True, "feed": {"url"}}},
        },
    )
    general = {key: value for key, value in settings.items() if not isinstance(value, dict)}
    sections = {"study": general} | {key: value for key, value in settings.items() if key not in general}
    return {name: lines for name, section in sections.items() if (lines := list(_lines(section)))}


def _encodings(reader: Reader) -> list[Encoding]:
    """Each file's encoding. Those that most need a look come first, in case not all can be listed."""
    words = "[]" if reader.sharing else "list_sort(list_distinct(list(accented)))[:3]"
    return reader.rows(
        Encoding,
        f"SELECT source, file, encoding, {words} AS words, count(*) OVER () AS total FROM file_encodings "
        "GROUP BY source, file, encoding "
        f"ORDER BY starts_with(encoding, 'utf'), source, file, encoding LIMIT {_MOST_FILES}",
    )


def _lines(section: dict[str, Any], prefix: str = "") -> Iterator[str]:
    """Each key that has a value, much as study.toml would have it."""
    for key, value in section.items():
        if isinstance(value, dict) and key != "replace":
            yield from _lines(value, f"{prefix}{key}.")
        elif value not in (None, [], {}):
            written = json.dumps(without_folders(value) if key in _PATH_KEYS else value, ensure_ascii=False)
            yield f"{prefix}{key} = {shortened(written, 600)}"
