"""Keyword arguments as the keys of a study's settings. Their names come from the settings' own models."""

import os
from collections.abc import Iterable, Mapping
from datetime import datetime, time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_origin

import numpy as np
from pydantic.fields import FieldInfo

from wordtide.core.errors import UserError, did_you_mean
from wordtide.core.section import WordList, sections_in
from wordtide.core.settings import Columns, Source
from wordtide.settings import study_settings

Document = dict[str, Any]
"""Settings as study.toml would hold them."""

TOP = ""
SHARED_TABLES = (TOP, "text", "pairs", "templates", "bursts")
"""Every analysis depends on these, so every call takes their keys by their plain names."""
ANALYSIS_TABLES = ("cascade", "change", "themes", "leads", "meaning", "shares")
# The others are about files and feeds.
_SOURCE_KEYS = ("timezone", "date_order", "language", "communities", "variables")


class Key(NamedTuple):
    table: str
    name: str

    @property
    def field(self) -> FieldInfo:
        return fields_of(self.table)[self.name]


class Arguments:
    """The keywords that one call takes.

    Each key of a table is `TABLE_KEY`. It is plain `KEY` too in the first of the call's `own` tables, and then of the
    shared ones, that has it. So `min_count` is that of word2vec in `meaning`, beside `pairs_min_count`.
    """

    def __init__(self, *own: str) -> None:
        self.own = own
        self.keys: dict[str, Key] = {}
        for table in (*own, *SHARED_TABLES):
            for name in fields_of(table):
                self.keys.setdefault(name, Key(table, name))
        for table in filter(None, (*own, *SHARED_TABLES, *ANALYSIS_TABLES)):
            self.keys |= {f"{table}_{name}": Key(table, name) for name in fields_of(table)}

    def name_of(self, table: str, name: str) -> str | None:
        """The shortest keyword for a key, if the call takes it."""
        return next((keyword for keyword, key in self.keys.items() if key == (table, name)), None)

    def by_table(self, given: Mapping[str, object]) -> dict[str, Document]:
        """The values by table and key, in the types that the settings take."""
        tables: dict[str, Document] = {}
        for keyword, value in given.items():
            if keyword not in self.keys:
                raise UserError(f"There is no argument {keyword!r}.{self._hint(keyword)}")
            key = self.keys[keyword]
            if key.name in tables.setdefault(key.table, {}):
                raise UserError(f"`{keyword}` is the same as `{self.name_of(*key)}`. Give only one of them.")
            # In a study, a string there names a file of words.
            takes_a_list = key.field.annotation == WordList or get_origin(key.field.annotation) is list
            is_one_word = takes_a_list and isinstance(value, str)
            tables[key.table][key.name] = [value] if is_one_word else plain(value)
        return tables

    def _hint(self, keyword: str) -> str:
        if keyword in ("source", *fields_of("columns"), *_SOURCE_KEYS) and "columns" not in self.own:
            return " It belongs to `Corpus(...)`."
        in_full = [name for name, key in self.keys.items() if key.name == keyword]
        own = [name for name, key in self.keys.items() if name == key.name]
        return (
            f" Did you mean {' or '.join(map(repr, in_full))}?"
            if in_full
            else did_you_mean(keyword, self.keys) or f" This call takes: {', '.join(own)}."
        )


def plain(value: Any) -> Any:
    """Settings are strict about types, and a notebook's values are often tuples, Series or NumPy's numbers."""
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.datetime64 | np.ndarray) and value.dtype.kind == "M":
        value = value.astype("datetime64[us]")  # Nanoseconds would come out as an integer.
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if isinstance(value, Iterable) and not (isinstance(value, str | bytes) or hasattr(value, "columns")):
        return [plain(item) for item in value]
    return value


def with_whole_paths(keys: Document, folder: Path) -> Document:
    """A measure or a joined variable with its file found from `folder`, since a corpus works in a folder of its own."""
    given = {
        key: keys[key] for key in ("path", "dictionary", "model") if isinstance(keys.get(key), str | Path)
    }
    paths = {key: folder / os.path.expanduser(path) for key, path in given.items()}  # noqa: PTH111
    # A model that is no folder is one of the hub.
    return keys | {key: str(path) for key, path in paths.items() if key != "model" or path.exists()}


def merged(document: Document, tables: Mapping[str, Document]) -> Document:
    """A copy with these keys in place of its own. None takes a key back to its default."""

    def laid_over(below: Document, keys: Document) -> Document:
        return {name: value for name, value in (below | keys).items() if value is not None}

    changed = {name: laid_over(document.get(name, {}), keys) for name, keys in tables.items() if name != TOP}
    return laid_over(document, tables.get(TOP, {})) | changed


@cache
def fields_of(table: str) -> dict[str, FieldInfo]:
    """The keys of a table that hold a value, and no further table."""
    if table == "source":
        return {name: Source.model_fields[name] for name in _SOURCE_KEYS}
    if table == "columns":
        return dict(Columns.model_fields)
    tables = study_settings().model_fields
    fields = sections_in(tables[table].annotation)[0].model_fields if table else tables
    return {
        name: field
        for name, field in fields.items()
        if get_origin(field.annotation) is list or not sections_in(field.annotation)
        if name != "title"
    }


ARGUMENTS = {
    "Corpus": Arguments("columns", TOP, "source"),
    "slice": Arguments(),
    "bursts": Arguments("bursts"),
    "profiles": Arguments("bursts"),
    "domain": Arguments("cascade", "domains"),
    "compare": Arguments("change"),
    "shares": Arguments("shares"),
    "themes": Arguments("themes"),
    "leads": Arguments("leads"),
    "meaning": Arguments("meaning"),
}
"""By the name of the call."""
