"""A change to the study's own files, which is checked as a whole before any of it is written."""

import os
import stat
import tomllib
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from wordtide.assets import STEPS
from wordtide.core.errors import UserError
from wordtide.core.files import write_atomically
from wordtide.core.review import REVIEW_FILE
from wordtide.core.study import SETTINGS_FILE, Study
from wordtide.core.user_files import read_toml
from wordtide.explorer.toml_text import Keys, dotted, value_at, with_value
from wordtide.settings import parse_review, parse_settings


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


class Edit:
    """Each file is read when it is first named, and written only by `commit`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._before: dict[str, bytes | None] = {}
        self._texts: dict[str, str] = {}
        self._changed: set[str] = set()

    def get(self, keys: Keys, default: Any = None, *, file: str = SETTINGS_FILE) -> Any:
        """A key's value as it is written, or with no keys the whole file."""
        found = value_at(tomllib.loads(self._text(file)), keys)
        return default if found is None else found

    def add(self, keys: Keys, value: object, *, file: str = SETTINGS_FILE) -> None:
        """Write a key or table that is not there yet."""
        if self.get(keys, file=file) is not None:
            raise UserError(f"{file} has {dotted(keys)} already. Choose another name.")
        self.set(keys, value, file=file)

    def set(self, keys: Keys, value: object, *, file: str = SETTINGS_FILE) -> None:
        if self.get(keys, file=file) != value:
            self.write(file, with_value(self._text(file), keys, value))

    def append(self, keys: Keys, value: object, *, file: str = SETTINGS_FILE) -> None:
        """Add to a list, which may be written as its one entry or not at all."""
        listed = self.get(keys, [], file=file)
        self.set(keys, [*(listed if isinstance(listed, list) else [listed]), value], file=file)

    def remove(self, keys: Keys, *, file: str = SETTINGS_FILE) -> None:
        self.set(keys, None, file=file)

    def write(self, file: str, text: str) -> None:
        """Replace a whole file. It keeps its kind of line ends."""
        self._before.setdefault(file, _content(self._folder / file))
        self._texts[file] = text
        self._changed.add(file)

    def study(self) -> Study:
        """The study as it would be. Refuses settings that a run would refuse."""
        study = Study(
            self._folder, parse_settings(self.get(())), parse_review(self.get((), file=REVIEW_FILE))
        )
        for step in STEPS.values():
            step.settings(study)
        return study

    def commit(self) -> None:
        self.study()
        self._replace(self._before, self._after(), "was changed while this was being saved. Try again")

    def undo(self) -> None:
        """Put the files back as they were before `commit`."""
        before = {file: self._before[file] for file in self._changed}
        self._replace(self._after(), before, "has been changed since. Take the change out of it yourself")

    @property
    def can_be_undone(self) -> bool:
        return bool(self._changed) and all(
            _content(self._folder / file) == content for file, content in self._after().items()
        )

    def _text(self, file: str) -> str:
        if file not in self._texts:
            content = self._before[file] = _content(self._folder / file)
            if content is not None:
                read_toml(self._folder / file)
            text = (content or b"").decode("utf-8-sig")
            self._texts[file] = text.replace("\r\n", "\n") if _has_crlf(content) else text
        return self._texts[file]

    def _after(self) -> dict[str, bytes | None]:
        after: dict[str, bytes | None] = {}
        for file in sorted(self._changed):
            before, text = self._before[file], self._texts[file]
            mark = BOM_UTF8 if before and before.startswith(BOM_UTF8) else b""
            after[file] = mark + (text.replace("\n", "\r\n") if _has_crlf(before) else text).encode()
        return after

    def _replace(self, old: dict[str, bytes | None], new: dict[str, bytes | None], conflict: str) -> None:
        # A link stays a link.
        paths = {file: (self._folder / file).resolve() for file in new}
        for file, path in paths.items():
            if _content(path) != old[file]:
                raise UserError(f"{file} {conflict}.")
            if path.exists() and not os.access(path, os.W_OK):
                raise UserError(f"{file} is read-only, so nothing was saved.")
        for file, path in paths.items():
            if (content := new[file]) is None:
                path.unlink()
                continue
            mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
            write_atomically(path, content)
            if mode is not None:
                path.chmod(mode)


def _has_crlf(content: bytes | None) -> bool:
    """Whether all its lines end as on Windows. In a mixed file, each line keeps its own end."""
    return content is not None and 0 < content.count(b"\r\n") == content.count(b"\n")
