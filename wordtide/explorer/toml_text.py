"""Changes one key of a TOML text, and leaves its comments, order and layout as they were.

tomlkit edits only the lines under one heading. Given a whole file, it regroups tables that stand apart, and puts a
new key below the comments that explain the next table.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable, Table

from wordtide.core.errors import UserError

Keys = Sequence[str]


class _Block(NamedTuple):
    """A heading and the lines up to the next. The first block of a text has no heading."""

    keys: tuple[str, ...]
    heading: str
    body: str
    rest: str
    """The comments and blank lines after its last key."""


def dotted(keys: Keys) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def key_lines(table: dict[str, Any]) -> str:
    return "".join(f"{dotted([key])} = {_inline(value).as_string()}\n" for key, value in table.items())


def value_at(document: dict[str, Any], keys: Keys) -> Any:
    """None where there is no such key, since TOML has no null."""
    found: Any = document
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found


def with_value(text: str, keys: Keys, value: object) -> str:
    """The text with a key set, or with None taken out. It is read back, and must differ in that key alone."""
    wanted = table = deepcopy(tomllib.loads(text))
    for key in keys[:-1]:
        table = table.setdefault(key, {})
        if not isinstance(table, dict):
            raise UserError(f"{key} is no table, so {dotted(keys)} cannot be saved.")
    if value is None:
        table.pop(keys[-1], None)
    else:
        value = table[keys[-1]] = tomllib.loads(key_lines({"value": value}))["value"]
    with suppress(TOMLKitError, ValueError):
        written = _changed(text if text[-1:] in "\n" else f"{text}\n", tuple(keys), value)
        if _pruned(tomllib.loads(written), keys) == _pruned(wanted, keys):
            return written
    raise UserError(f"{dotted(keys)} cannot be saved in the file as it is laid out. Write it there yourself.")


def _pruned(table: dict[str, Any], keys: Keys) -> dict[str, Any]:
    """Without the empty tables on the way to a key: one that has no heading goes with its last key."""
    if len(keys) < 2 or keys[0] not in table:
        return table
    inner = _pruned(table[keys[0]], keys[1:])
    return table | {keys[0]: inner} if inner else {key: table[key] for key in table if key != keys[0]}


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _blocks(text: str) -> list[_Block]:
    starts = [0]
    for line in re.finditer(r"^[ \t]*\[", text, re.MULTILINE):
        # Within a list or a long string, what goes before is unfinished.
        if _parsed(text[starts[-1] : line.start()]) is not None:
            starts.append(line.start())
    blocks = []
    for place, (start, end) in enumerate(pairwise([*starts, len(text)])):
        lines = re.findall(r".*\n", text[start:end])
        heading, rest = lines.pop(0) if place else "", ""
        while lines and lines[-1].strip()[:1] in "#" and _parsed("".join(lines[:-1])) is not None:
            rest = lines.pop() + rest
        keys, table = [], tomllib.loads(heading)
        while table and isinstance(table, dict):
            [(key, table)] = table.items()
            keys.append(key)
        blocks.append(_Block(tuple(keys), heading, "".join(lines), rest))
    return blocks


def _joined(blocks: list[_Block]) -> str:
    return "".join(block.heading + block.body + block.rest for block in blocks)


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, dict) for entry in value)


def _changed(text: str, keys: tuple[str, ...], value: Any) -> str:
    blocks, old = _blocks(text), value_at(tomllib.loads(text), keys)
    own = [place for place, block in enumerate(blocks) if block.keys[: len(keys)] == keys]
    if old == value:
        return text
    if own and isinstance(old, dict) and isinstance(value, dict):
        for key in old | value:
            text = _changed(text, (*keys, key), value.get(key))
        return text
    if own and _is_tables(old) and _is_tables(value):
        return _with_tables(blocks, own, old, value)
    if own:
        kept = [
            block._replace(heading="", body="") if at in own else block for at, block in enumerate(blocks)
        ]
        return _changed(_joined(kept), keys, value)
    above = (place for place, block in enumerate(blocks) if block.keys == keys[: len(block.keys)])
    place = max(above, key=lambda place: len(blocks[place].keys))
    block, inner = blocks[place], keys[len(blocks[place].keys) :]
    if inner[0] not in tomllib.loads(block.body):
        if _is_tables(value):
            return _appended(text, f"[[{dotted(keys)}]]", value)
        if isinstance(value, dict):
            return _appended(text, f"[{dotted(keys)}]", [value])
        if len(inner) > 1:
            return _appended(text, f"[{dotted(keys[:-1])}]", [{keys[-1]: value}])
    blocks[place] = block._replace(body=_edited(block.body, [(inner, value)]))
    return _joined(blocks)


def _appended(text: str, heading: str, tables: list[dict[str, Any]]) -> str:
    """At the end, a new table parts no comment from what that explains."""
    for table in tables:
        gap = "\n" if text and not text.endswith(("\n\n", "\n\r\n")) else ""
        text = f"{text}{gap}{heading}\n{key_lines(table)}"
    return text


def _with_tables(blocks: list[_Block], own: list[int], old: list[Any], new: list[Any]) -> str:
    """An array of tables, in which each entry that stays keeps its lines."""
    heading = f"[[{dotted(blocks[own[0]].keys)}]]"
    before, after = ([repr(sorted(entry.items())) for entry in entries] for entries in (old, new))
    last: list[Any] = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        entries, more = new[new_start:new_end][: end - start], new[new_start:new_end][end - start :]
        for at, entry in zip_longest(range(start, end), entries):
            block = blocks[own[at]]
            if entry is None:
                blocks[own[at]] = block._replace(heading="", body="")
            else:
                changes = [([key], entry.get(key)) for key in old[at] | entry]
                blocks[own[at]] = block._replace(body=_edited(block.body, changes))
        if end == len(old):
            last += more
        elif more:
            following = blocks[own[end]]
            blocks[own[end]] = following._replace(
                heading=f"{_appended('', heading, more)}\n{following.heading}"
            )
    return _appended(_joined(blocks), heading, last)


def _edited(body: str, changes: Iterable[tuple[Keys, Any]]) -> str:
    for keys, value in changes:
        document = tomlkit.parse(body)
        table: Any = document
        depth = 0
        while depth < len(keys) - 1 and keys[depth] in table:
            table, depth = table[keys[depth]], depth + 1
        if keys[depth] not in table and not isinstance(table, InlineTable):
            body += f"{dotted(keys)} = {_inline(value).as_string()}\n"
            continue
        for key in reversed(keys[depth + 1 :]):
            value = {key: value}
        _put(table, keys[depth], value)
        body = document.as_string()
    return body


def _put(table: Any, key: str, value: Any) -> None:
    """What stays the same keeps its comments."""
    old = table.get(key)
    if value is None:
        del table[key]
    elif isinstance(old, Array) and _is_tables(old) and _is_tables(value) and len(old) == len(value):
        for place, entry in enumerate(value):
            if old[place] != entry:
                old[place] = _inline(entry)
    elif isinstance(old, Array) and isinstance(value, list):
        for place in reversed(range(len(old))):
            if old[place] not in value:
                del old[place]
        if old.unwrap() == value[: len(old)]:
            old.extend(map(_inline, value[len(old) :]))
        else:
            table[key] = _inline(value)
    elif isinstance(old, Table | InlineTable) and isinstance(value, dict):
        for inner in [*old, *(inner for inner in value if inner not in old)]:
            _put(old, inner, value.get(inner))
    elif old != value:
        table[key] = _inline(value)


def _inline(value: Any) -> Any:
    """A value on one line."""
    if isinstance(value, dict):
        entries = ", ".join(key_lines({key: entry})[:-1] for key, entry in value.items())
        return tomlkit.value(f"{{ {entries} }}" if entries else "{}")
    if isinstance(value, list | tuple):
        return tomlkit.value(f"[{', '.join(_inline(entry).as_string() for entry in value)}]")
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return tomlkit.string(value, literal=True)
    return tomlkit.item(value)
