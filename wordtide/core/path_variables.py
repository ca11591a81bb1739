"""A name in braces in a source's path, as in `states/{state}/*.csv`, which is a variable."""

import fnmatch
import glob
import os
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from wordtide.core.variable_names import NAME_PATTERN

_BRACED = re.compile(rf"\{{({NAME_PATTERN})\}}")
_SIGN = re.compile(rf"{_BRACED.pattern}|(?<![^/])\*\*(?:/|$)|\[!?+.[^\]]*\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:[^/]+/)*?", "**": ".*", "*": "[^/]*?", "?": "[^/]"}


def braced_names(pattern: str) -> list[str]:
    """Every name in braces, also where the braces are a file's own."""
    return list(dict.fromkeys(_BRACED.findall(pattern)))


def variables_in(study_folder: Path, pattern: str, read: Collection[str] = ()) -> list[str]:
    """The names in braces, but for those that a file or folder really has in its name.

    `read` has the names of the files that a study has read, which may be gone.
    """

    def is_real(name: str) -> bool:
        if any(f"{{{name}}}" in file for file in read):
            return True
        start = re.findall(rf"(?s).*?\{{{name}\}}[^/{re.escape(os.sep)}]*", pattern)[0]
        return any(
            any(glob.iglob(os.path.expanduser(written), root_dir=study_folder, recursive=True))  # noqa: PTH111, PTH207
            for written in (glob.escape(start), as_glob(start, set(braced_names(start)) - {name}))
        )

    return [] if "\0" in pattern else [name for name in braced_names(pattern) if not is_real(name)]


def as_glob(pattern: str, variables: list[str] | set[str]) -> str:
    return _BRACED.sub(lambda braced: "?*" if braced[1] in variables else braced[0], pattern)


def path_values(
    study_folder: Path, pattern: str, variables: list[str], file: str, *, longest: bool = False
) -> dict[str, str] | None:
    """The variables' values in a file's path, or None if the pattern does not name it. The file may be gone.

    Where a name can be split in several ways, each variable takes as little as it can, unless `longest`.
    """
    start = glob.escape(study_folder.as_posix()).replace("{", "[{]")
    matcher, names = _matcher(_absolute(start, pattern), tuple(variables), longest)
    found = matcher.fullmatch(_absolute(study_folder.as_posix(), file))
    # Of a name that stands twice, the first place counts.
    return found and dict(reversed(list(zip(names, found.groups(), strict=True))))


def _absolute(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, os.path.expanduser(path))).replace(os.sep, "/")  # noqa: PTH111, PTH118


@cache
def _matcher(pattern: str, variables: tuple[str, ...], longest: bool) -> tuple[re.Pattern[str], list[str]]:
    parts, names = [], []
    for sign in _SIGN.finditer(pattern):
        if sign[1] in variables:
            parts.append("([^/]+)" if longest else "([^/]+?)")
            names.append(sign[1])
        elif sign[0].startswith("[") and len(sign[0]) > 1:
            # A set of characters, which fnmatch knows how to write as a regular expression.
            parts.append(fnmatch.translate(sign[0]).removesuffix(r"\Z").removesuffix(r"\z"))
        else:
            parts.append(_WILDCARDS.get(sign[0], re.escape(sign[0])))
    # A pattern that names a folder names all that is in it.
    return re.compile(
        "".join(parts) + "(?:/.*)?", re.DOTALL | (re.IGNORECASE if os.name == "nt" else 0)
    ), names
