"""Sees groups in the names of folders, as in `states/ohio/a.csv`, which `wordtide init` offers as variables."""

import glob
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from wordtide.core.variable_names import as_variable_name

UNNAMED = "folder"
SUFFIX = re.compile(r"(\.[A-Za-z]\w*)*$")
# Past this, the folders are of threads or of people, and no groups.
_MOST_FOLDERS = 300
_OF_A_BATCH = re.compile(
    r"(?i)(?:[\W\d_]|january|february|march|april|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|year|month|week|day|hour|date|dt|quarter|spring|summer|autumn|fall|winter|to|[qhwtz](?=\d)|(?<=\d)z"
    r"|part|batch|chunk|shard|export|download|backup|copy|old|new|raw|run)*+"
)
_PEOPLE = "user author account member participant person people contact chat timeline"
_GROUPS = """state country region province district city county party outlet newspaper publisher site platform
    subreddit forum channel group topic keyword query hashtag language category section condition brand company school
    university team event case source community"""
_Folders = tuple[str, ...]


class LikelyPattern(NamedTuple):
    path: str
    """A glob below some folder, with variables in braces. It names folders, unless it has a suffix."""
    names: tuple[str, ...] = ()

    @property
    def may_identify(self) -> bool:
        return any(name in _PEOPLE.split() for name in self.names)

    def within(self, part: str, *name: str) -> "LikelyPattern":
        return LikelyPattern(f"{self.path}/{part}".lstrip("/"), (*self.names, *name))


def folder_patterns(top: Path, folders: Collection[Path]) -> list[LikelyPattern]:
    """The patterns that these folders below `top` follow, those with more variables first."""
    below = {folder.relative_to(top).parts for folder in folders}
    return list(_patterns(LikelyPattern(""), top.name, below))[::-1]


def file_pattern(top: Path, files: Collection[Path]) -> LikelyPattern | None:
    """`{state}.csv`, where a folder such as `states` has a file for each."""
    name, stems = _named_after(top.name), [SUFFIX.sub("", file.name) for file in files]
    suffixes = {file.name.removeprefix(stem) for file, stem in zip(files, stems, strict=True)}
    is_plain = all(file.parent == top for file in files) and not any(map(str.isdigit, "".join(stems)))
    if name and is_plain and len(suffixes) == 1 and not _are_batches(stems):
        return LikelyPattern(f"{{{name}}}{suffixes.pop()}", (name,))
    return None


def _patterns(above: LikelyPattern, holder: str, below: set[_Folders]) -> Iterator[LikelyPattern]:
    """`holder` is the name of the folder that holds those `below`, if there is just one."""
    inner: dict[str, set[_Folders]] = {}
    for first, *rest in sorted(filter(None, below)):
        inner.setdefault(first, set()).add(tuple(rest))
    if not inner:
        return
    every = set[_Folders]().union(*inner.values())
    keys = Counter(name.partition("=")[0] for name in inner if "=" in name)
    if keys.total() > 1:
        [(key, count)] = keys.most_common(1)
        is_group = 1 < count <= _MOST_FOLDERS and not _OF_A_BATCH.fullmatch(key)
        yield from _through(above, f"{glob.escape(key)}=", _variable(key) if is_group else "", every)
    elif main := _main_folder(inner):
        yield from _patterns(above.within(glob.escape(main)), main, inner[main])
    elif _are_batches(inner) or len(inner) > _MOST_FOLDERS:
        yield from _through(above, "", "", every)
    else:
        # Deeper folders make groups too only if they recur, as `comments` does in each state.
        seconds = Counter(name for rest in inner.values() for name in _firsts(rest))
        recur = 2 * sum(count > 1 for count in seconds.values()) >= len(seconds)
        name = _named_after(holder) or (f"sub{UNNAMED}" if above.names else UNNAMED)
        yield from _through(above, "", name, every if recur else set())


def _through(above: LikelyPattern, start: str, name: str, below: set[_Folders]) -> Iterator[LikelyPattern]:
    """The patterns that go through one level of folders, which is a variable if it has a `name`."""
    if name and name not in above.names:
        yield (here := above.within(f"{start}{{{name}}}", name))
    else:
        here = above.within(f"{start}*")
    yield from _patterns(here, "", below)


def _main_folder(inner: dict[str, set[_Folders]]) -> str | None:
    """The only folder, or the only one with groups in it, as `states` is beside `other`."""
    if len(inner) == 1:
        return next(iter(inner))
    holders = [name for name, rest in inner.items() if not _are_batches(_firsts(rest))]
    if len(holders) == 1 and (_named_after(holders[0]) or len(_firsts(inner[holders[0]])) > len(inner)):
        return holders[0]
    return None


def _firsts(below: set[_Folders]) -> set[str]:
    return {folders[0] for folders in below if folders}


def _are_batches(names: Collection[str]) -> bool:
    """Whether names are dates or the like, or differ only in numbers."""
    stems = {re.sub(r"[\W\d_]+", "", name).casefold() for name in names if not _OF_A_BATCH.fullmatch(name)}
    return len(stems) < 2


def _named_after(holder: str) -> str:
    """`state` for what is in `states` or `tweets-by-state`. Nothing for a name of the whole, such as `data`."""
    words = ["", "", *re.findall(r"[^\W\d_]+", holder.lower())]
    one = re.sub("s$", "", re.sub("ies$", "y", words[-1]))
    if words[-2] in ("by", "per"):
        return _variable(words[-1])
    return _variable(one) if one in f"{_PEOPLE} {_GROUPS}".split() else ""


def _variable(word: str) -> str:
    """Every post has its own `author`, `source` and `community`."""
    return {"author": "account", "source": "outlet", "community": "group"}.get(
        word.lower()
    ) or as_variable_name(word)
