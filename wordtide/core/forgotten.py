"""The list of what a study was told to forget. It holds salted digests, so that it names nobody."""

import hashlib
import secrets
import tomllib
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from wordtide.core.errors import UserError
from wordtide.core.files import write_atomically

FORGOTTEN_FILE = "forgotten.toml"
# Stands for the source in the mark of an author who is forgotten in all of them.
EVERY_SOURCE = "*"

_HEADER = "# Written by `wordtide forget`. Each mark keeps a post, an author or a file out of this study.\n"


@dataclass(frozen=True)
class Forgotten:
    salt: str = ""
    marks: frozenset[str] = field(default_factory=frozenset)

    @classmethod
    def load(cls, study_folder: Path) -> Self:
        path = study_folder / FORGOTTEN_FILE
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
        marks = "".join(f'    "{mark}",\n' for mark in sorted(self.marks))
        text = f'{_HEADER}salt = "{self.salt}"\nmarks = [\n{marks}]\n'
        write_atomically(study_folder / FORGOTTEN_FILE, text.encode())

    def salted(self) -> Self:
        return replace(self, salt=self.salt or secrets.token_hex(16))

    def adding(self, marks: set[str]) -> Self:
        return replace(self, marks=self.marks | marks)

    def row_marks(
        self, source: str, sha256: str, record: int, post_id: str | None, fields: list[str] | None
    ) -> set[str]:
        """Its place in its file outlasts any setting, its id a new export, and its id and text a new source name."""
        marks = {self._mark("row", sha256, record)}
        if post_id:
            marks |= {self._mark("post", source, post_id), self._mark("text", post_id, *fields or ())}
        return marks

    def author_mark(self, source: str, author: str) -> str:
        return self._mark("author", source, folded(author))

    def file_marks(self, file: str, sha256: str) -> set[str]:
        """A file stays out under its name, and under any other."""
        return {self._mark("file", file), self._mark("content", sha256)}

    def has_post(self, source: str, post_id: str | None, author: str | None) -> bool:
        marks = [self._mark("post", source, post_id)] if post_id else []
        marks += [self.author_mark(scope, author) for scope in (source, EVERY_SOURCE) if author]
        return not self.marks.isdisjoint(marks)

    def has_file(self, file: str, sha256: str = "") -> bool:
        return not self.marks.isdisjoint(self.file_marks(file, sha256))

    def _mark(self, *parts: object) -> str:
        return hashlib.sha256("\n".join(map(str, (self.salt, *parts))).encode()).hexdigest()[:32]


def folded(name: str) -> str:
    """A name without regard to case."""
    return unicodedata.normalize("NFKC", name).casefold()
