"""The list of what a study was told to forget. It holds salted digests, so that it names nobody."""

import hashlib
import secrets
import tomllib
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from wordtide.core.errors import UserError
from wordtide.core.files import write_atomically
from wordtide.core.study import FEEDS_FOLDER

FORGOTTEN_FILE = "forgotten.toml"
# Stands for the source in the mark of an author who is forgotten in all of them.
EVERY_SOURCE = "*"

_MINUTE = 60_000_000
_HEADER = "# Written by `wordtide forget`. Each mark keeps a post, an author or a file out of this study.\n"


class MarkedRow(NamedTuple):
    """A row of the model `marked_rows`, and the hash of its file where that is known."""

    source: str
    file: str
    version: int
    record: int
    post_id: str | None
    time: int | None
    author: str | None
    community: str | None
    fields: list[str] | None
    has_own_time: bool
    has_own_text: bool
    sha256: str


@dataclass(frozen=True)
class Forgotten:
    salt: str = ""
    marks: frozenset[str] = field(default_factory=frozenset)

    @classmethod
    def load(cls, study_folder: Path) -> Self:
        return cls.read(study_folder / FORGOTTEN_FILE)

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.exists():
            return cls()
        try:
            stored = tomllib.loads(path.read_text("utf-8"))
            return cls(stored["salt"], frozenset(stored["marks"]))
        except (ValueError, KeyError, TypeError, RecursionError):
            raise UserError(
                f"{path} is damaged. Restore it from a backup, or forgotten posts would come back."
            ) from None

    def save(self, study_folder: Path) -> None:
        self.write(study_folder / FORGOTTEN_FILE)

    def write(self, path: Path) -> None:
        marks = "".join(f'    "{mark}",\n' for mark in sorted(self.marks))
        text = f'{_HEADER}salt = "{self.salt}"\nmarks = [\n{marks}]\n'
        write_atomically(path, text.encode())

    def salted(self) -> Self:
        return replace(self, salt=self.salt or secrets.token_hex(16))

    def adding(self, marks: set[str]) -> Self:
        return replace(self, marks=self.marks | marks)

    def row_marks(self, row: MarkedRow) -> set[str]:
        """Each outlasts some change. An id alone is no mark, since a later post may have the same row number."""
        source, post_id, fields = row.source, row.post_id, row.fields or ()
        marks = {self._mark("row", row.sha256, row.record)} if row.sha256 else set()
        if not post_id:
            return marks
        # For a new time zone, an edit, and a new name of the source.
        marks.add(self._mark("same text", source, post_id, *fields))
        marks.add(self._mark("same time", source, post_id, row.time, row.author, row.file))
        marks.add(self._mark("same post", post_id, row.time, row.author, *fields))
        if row.has_own_time:
            marks.add(self._mark("same time", source, post_id, row.time, row.author))
        # For a copy that has other ids and has lost its seconds.
        if row.has_own_text and fields and row.time:
            marks.add(self._mark("copy", row.time // _MINUTE, row.author, row.community, *fields))
        if row.file.startswith(f"{FEEDS_FOLDER}/{source}/"):
            marks.add(self.id_mark(source, post_id))
        return marks

    def id_mark(self, source: str, post_id: str) -> str:
        """For an id that no other post can have."""
        return self._mark("post", source, post_id)

    def sparing(self, source: str, marks: set[str]) -> set[str]:
        """What keeps these marks from catching a row of this source."""
        return {self._mark("spared", source, mark) for mark in marks}

    def has_row(self, row: MarkedRow) -> bool:
        # The lists of format 1 know a row by its id and text.
        marks = self.marks.intersection(
            [*self.row_marks(row), self._mark("text", row.post_id, *row.fields or ())]
        )
        return not self.sparing(row.source, set(marks)) <= self.marks or self.has_post(
            row.source, row.post_id, row.author
        )

    def author_mark(self, source: str, author: str) -> str:
        return self._mark("author", source, folded(author))

    def file_marks(self, file: str, sha256: str) -> set[str]:
        """A file stays out under its name, and under any other."""
        return {self._mark("file", file), *([self._mark("content", sha256)] if sha256 else [])}

    def has_post(self, source: str, post_id: str | None, author: str | None) -> bool:
        marks = [self.id_mark(source, post_id)] if post_id else []
        marks += [self.author_mark(scope, author) for scope in (source, EVERY_SOURCE) if author]
        return not self.marks.isdisjoint(marks)

    def has_file(self, file: str, sha256: str = "") -> bool:
        return not self.marks.isdisjoint(self.file_marks(file, sha256))

    def _mark(self, *parts: object) -> str:
        return hashlib.sha256("\n".join(map(str, (self.salt, *parts))).encode()).hexdigest()[:32]


def folded(name: str) -> str:
    """A name without regard to case."""
    return unicodedata.normalize("NFKC", name).casefold()
