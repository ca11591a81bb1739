"""The base of formats whose records need more than a choice of columns to become posts."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple
from urllib.parse import urlsplit

import polars as pl

from wordtide.ingest.formats.base import InputFile, Record, Roles, Table, in_batches


class Post(NamedTuple):
    id: str | None = None
    time: str | None = None
    title: str | None = None
    body: str | None = None
    author: str | None = None
    community: str | None = None
    language: str | None = None
    url: str | None = None
    event: str | None = None
    publisher: str | None = None
    domain: str | None = None
    category: str | None = None
    concepts: str | None = None
    repost: str | None = None
    """The id of the post that it passes on."""


class PostTable(Table):
    """A table whose columns are the fields of `Post`."""

    roles: ClassVar[Roles] = {name: (name,) for name in Post._fields if name not in ("title", "body")} | {
        "text": ("title", "body")
    }

    def __init__(self, file: InputFile) -> None:
        super().__init__(file)
        self.format, self.encoding = self.names[0], file.encoding
        self.sample = {name: [] for name in Post._fields}

    @abstractmethod
    def posts(self) -> Iterator[tuple[int, Post | str]]:
        """Each record's line, with its post or with what is wrong with it."""

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        return in_batches(self._records(columns), len(columns))

    def _records(self, columns: Sequence[str]) -> Iterator[Record]:
        for line, post in self.posts():
            if isinstance(post, str):
                yield line, 0, post, ()
            else:
                cells = [getattr(post, name) for name in columns]
                yield line, sum(map(len, filter(None, cells))), None, cells


def host_of(url: str | None) -> str | None:
    try:
        return (urlsplit(url or "").hostname or "").removeprefix("www.") or None
    except ValueError:
        return None
