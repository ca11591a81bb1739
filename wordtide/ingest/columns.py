"""Decides which of a file's columns holds what."""

import json
import re
from collections.abc import Sequence

from wordtide.core.errors import NeedsSetting, did_you_mean
from wordtide.core.settings import Columns
from wordtide.ingest.contents import (
    CLOCK,
    likeliest_text,
    likeliest_time,
    longer_prose,
    looks_like_time,
    mostly,
    names_by_place,
)
from wordtide.ingest.formats.base import Export, Roles, Table
from wordtide.ingest.formats.delimited import Delimited
from wordtide.ingest.formats.jsonl import Json
from wordtide.ingest.spellings import (
    CLOCK_NAMES,
    COMMENT_BODIES,
    LESSER_BODIES,
    REPOST_NAMES,
    TITLES,
    USUAL_NAMES,
    ZONE_NAMES,
    all_named,
    first_named,
    named_like,
    plain,
    text_columns,
)
from wordtide.ingest.streams import NoRows, NoTable
from wordtide.ingest.variable_cells import VARIABLE_ROLE
from wordtide.ingest.zones import is_zone

_TO_JOIN = "If it is a table to join, declare it as [variables.NAME]. Or does it hold posts? "
# A date that went through a spreadsheet or pandas comes back with a midnight.
MIDNIGHT = r"[ T]0?0:00(:00(\.0+)?)?$"
_FOUR_DIGITS = re.compile(r"(\d\D*){4}")
_MOST_LISTED = 60


class MissingColumn(NoTable, NeedsSetting):
    """A column that is needed, or that study.toml names, is not in the file."""


class EmptyReply(MissingColumn, NoRows):
    """One object with neither a time nor a text, as a service's reply is when it found nothing."""


class NoHeader(MissingColumn):
    """A table whose first row is a post. Its guess is the source's `header`."""


def find_roles(table: Table, export: Export | None, needed: Sequence[str] = ("time", "text")) -> Roles:
    """Each role's columns: as mapped, else as the file's platform has them, else by name."""
    columns = list(table.sample)
    _refuse_if_headless(table)
    mapped = {
        role: tuple(_mapped_column(table, role, name) for name in _listed(given) if name)
        for role, given in table.file.source.columns
        if given is not None
    }
    # A column that the user gave one role is not guessed to be the text or the time as well.
    free = [name for name in columns if not any(name in taken for taken in mapped.values())]
    roles = {role: first_named(columns, names) for role, names in USUAL_NAMES.items()}
    roles |= {"time": _time_columns(free, table.sample), "text": text_columns(free)}
    roles["repost"] = first_named(columns, REPOST_NAMES)
    roles |= _comment_roles(free, table.sample)
    settled = table.roles | (export.roles(table.sample) if export else {}) | mapped
    roles |= settled | ({"comment": ()} if "text" in settled else {})
    last = roles["time"][-1] if mapped.get("time") else None
    if last and not (table.file.source.timezone or is_zone_column(last, table.sample[last])):
        roles["time"] += _zone_columns(free, table.sample)
    if "text" not in settled:
        roles["text"] = _with_long_column(roles, table.sample)
    if missing := [role for role in needed if not roles[role]]:
        others = {
            name: values for name, values in table.sample.items() if name not in roles["time"] + roles["text"]
        }
        time = likeliest_time(others) if "time" in missing else None
        likeliest = {
            "time": time,
            "text": likeliest_text({name: others[name] for name in others if name != time}),
        }
        guess = {role: likeliest[role] or "..." for role in missing}
        line = ", ".join(f"{role} = {_toml(name)}" for role, name in guess.items())
        is_empty_reply = (
            len(missing) > 1 and isinstance(table, Json) and max(map(len, table.sample.values())) < 2
        )
        may_be_joined = len(missing) > 1 and time is None and not isinstance(table, Json)
        raise (EmptyReply if is_empty_reply else MissingColumn)(
            f"{table.file.path} has no column that is named like a post's {' or '.join(missing)}. "
            f"{_listing(columns)} {_TO_JOIN if may_be_joined else ''}Name the right one under its source in "
            f"study.toml, such as: columns = {{ {line} }}",
            columns=Columns.model_validate(guess),
        )
    if table.file.source.communities and not roles["community"]:
        raise MissingColumn(
            f"{table.file.path} has no column for the community, which `communities` in study.toml filters on. "
            f'{_listing(columns)} Name it under its source: columns = {{ community = "..." }}'
        )
    # A source's files may differ, as Reddit's comments and submissions do, so one may lack a kept column.
    for variable, name in table.file.source.variables.items():
        roles[VARIABLE_ROLE + variable] = table.column_named(name)
    return {role: tuple(dict.fromkeys(roles[role])) for role in (*Columns.model_fields, *roles)}


def _refuse_if_headless(table: Table) -> None:
    """Refuse a table whose first row is a post, even where `columns` names that post's cells."""
    named = {plain(name) for name in table.file.source.columns.time or ()}
    times = [name for name in table.sample if plain(name) in named] or all_named(
        table.sample, USUAL_NAMES["time"]
    )
    if not isinstance(table, Delimited) or any(not looks_like_time(name) for name in times):
        return
    if header := names_by_place(table.sample):
        raise NoHeader(
            f"{table.file.path} has no header: its first row is a post. Name its columns in their order under "
            f"its source in study.toml, such as: header = {_toml(header)}",
            header=header,
        )


def _with_long_column(roles: Roles, sample: dict[str, list[str]]) -> tuple[str, ...]:
    """The text columns. Where their names give only a title or a summary, much longer prose is the body."""
    text = roles["text"]
    if not text or set(text) - set(all_named(text, f"{TITLES} {LESSER_BODIES}")):
        return text
    taken = {name for names in roles.values() for name in names}
    free = {name: values for name, values in sample.items() if name not in taken}
    body = longer_prose(free, than=[sample[name] for name in text])
    return (*all_named(text, TITLES), body) if body else text


def _comment_roles(columns: Sequence[str], sample: dict[str, list[str]]) -> Roles:
    """The columns that belong to a comment, in a table whose rows also repeat the post that it answers.

    In a row with a `comments_mark`, the `comment` is the only text.
    """
    marks = all_named(columns, f"comment_id {COMMENT_BODIES}")
    comment = first_named(columns, f"{COMMENT_BODIES} comment body text content")
    if not (marks and comment):
        return {"comment": (), "comments_mark": ()}
    own = {plain(name).removeprefix("comment"): name for name in columns if plain(name).startswith("comment")}
    found = {role: first_named(own, USUAL_NAMES[role]) for role in ("author", "url")}
    found["time"] = _time_columns(list(own), {key: sample[name] for key, name in own.items()})
    roles = {role: tuple(own[key] for key in keys) for role, keys in found.items() if keys}
    return roles | {"id": first_named(columns, "comment_id id"), "comment": comment, "comments_mark": marks}


def _listed(given: str | list[str]) -> list[str]:
    return [given] if isinstance(given, str) else given


def _mapped_column(table: Table, role: str, name: str) -> str:
    columns = list(table.sample)
    if found := named_like(columns, name):
        return found[0]
    raise MissingColumn(
        f"{table.file.path} has no column {name!r}, which study.toml names as the {role}."
        f"{did_you_mean(name, columns)} {_listing(columns)} "
        f'Name one of them under its source: columns = {{ {role} = "..." }}'
    )


def _time_columns(columns: Sequence[str], sample: dict[str, list[str]]) -> tuple[str, ...]:
    """One column, or a date with the time of day and the zone that stand in columns of their own."""
    named = all_named(columns, f"{USUAL_NAMES['time']} {CLOCK_NAMES}")
    clocks = [name for name in named if mostly(sample[name], CLOCK.fullmatch)]
    dates = [name for name in all_named(columns, USUAL_NAMES["time"]) if name not in clocks]
    # A `day` may be a weekday, and a `published` may be true or false.
    dates.sort(key=lambda name: bool(sample[name]) and not any(map(_FOUR_DIGITS.search, sample[name])))
    if not dates:
        return ()
    zones = _zone_columns(columns, sample)
    if mostly(sample[dates[0]], _has_clock):
        return (dates[0], *zones)
    return (dates[0], clocks[0], *zones) if clocks else (dates[0],)


def _zone_columns(columns: Sequence[str], sample: dict[str, list[str]]) -> tuple[str, ...]:
    return tuple(name for name in all_named(columns, ZONE_NAMES) if is_zone_column(name, sample[name]))[:1]


def is_zone_column(name: str, values: list[str]) -> bool:
    if not values:
        return bool(first_named([name], ZONE_NAMES))
    return mostly(values, is_zone)


def _has_clock(value: str) -> bool:
    return bool(re.search(r"\d:\d\d|\d{9}|^\d{5}[.,]\d*[1-9]", re.sub(MIDNIGHT, "", value)))


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _listing(columns: Sequence[str]) -> str:
    more = f" and {len(columns) - _MOST_LISTED} more" if len(columns) > _MOST_LISTED else ""
    return f"Its columns are: {', '.join(_toml(name[:60]) for name in columns[:_MOST_LISTED])}{more}."
