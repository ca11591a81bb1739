"""Changes one key of a TOML text, and leaves its comments, order and layout as they were."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable, Table

from wordtide.core.errors import UserError

Keys = Sequence[str]


def dotted(keys: Keys) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def value_at(document: dict[str, Any], keys: Keys) -> Any:
    """None where there is no such key, since TOML has no null."""
    found: Any = document
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found


def with_value(text: str, keys: Keys, value: object) -> str:
    """The text with a key set, or with None taken out. It is read back, and must differ in that key alone."""
    before = tomllib.loads(text)
    wanted = table = deepcopy(before)
    for key in keys[:-1]:
        table = table.setdefault(key, {})
        if not isinstance(table, dict):
            raise UserError(f"{key} is no table, so {dotted(keys)} cannot be saved.")
    if value is None:
        table.pop(keys[-1], None)
    else:
        table[keys[-1]] = tomllib.loads(tomlkit.dumps({"value": value}))["value"]
    for written in _ways(text, before, keys, value):
        with suppress(tomllib.TOMLDecodeError):
            found = tomllib.loads(written)
            # A table that had no heading of its own goes with its last key.
            if found == wanted or (value is None and _pruned(found, keys) == _pruned(wanted, keys)):
                return written
    raise UserError(f"{dotted(keys)} cannot be saved in the file as it is laid out. Write it there yourself.")


def _pruned(table: dict[str, Any], keys: Keys) -> dict[str, Any]:
    """Without the empty tables on the way to a key."""
    if len(keys) < 2 or keys[0] not in table:
        return table
    inner = _pruned(table[keys[0]], keys[1:])
    return table | {keys[0]: inner} if inner else {key: table[key] for key in table if key != keys[0]}


def _ways(text: str, before: dict[str, Any], keys: Keys, value: object) -> Iterator[str]:
    """A new table goes to the end, where it parts no comment from what that explains. A key goes in its table."""
    heading, entries = (keys, value) if isinstance(value, dict) else (keys[:-1], {keys[-1]: value})
    if heading and value is not None and value_at(before, heading) is None:
        lines = (f"{dotted([key])} = {_inline(entry).as_string()}\n" for key, entry in entries.items())
        gap = "\n" * (2 - len(text[-2:]) + len(text[-2:].rstrip("\n"))) if text else ""
        yield f"{text}{gap}[{dotted(heading)}]\n{''.join(lines)}"
    with suppress(TOMLKitError, ValueError):
        yield _in_place(text, keys, value)


def _in_place(text: str, keys: Keys, value: Any) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    while len(keys) > 1 and keys[0] in table:
        table, keys = table[keys[0]], keys[1:]
    for key in reversed(keys[1:]):
        value = {key: value}
    _put(table, keys[0], value)
    return document.as_string()


def _put(table: Any, key: str, value: Any) -> None:
    """What stays the same keeps its comments."""
    old = table.get(key)
    if value is None:
        del table[key]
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
    elif old is None or old != value or isinstance(value, bool):
        table[key] = _inline(value)


def _inline(value: Any) -> Any:
    """A value on one line."""
    if isinstance(value, dict):
        entries = ", ".join(f"{dotted([key])} = {_inline(entry).as_string()}" for key, entry in value.items())
        return tomlkit.value(f"{{ {entries} }}" if entries else "{}")
    if isinstance(value, list | tuple):
        return tomlkit.value(f"[{', '.join(_inline(entry).as_string() for entry in value)}]")
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return tomlkit.string(value, literal=True)
    return tomlkit.item(value)
