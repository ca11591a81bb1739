"""Keeps a selection in study.toml: as a measure, a slice, or one side of a comparison."""

import json
import re
from collections.abc import Container
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from wordtide.analysis.measures.settings import Measure
from wordtide.analysis.templates.settings import Templates
from wordtide.core.errors import UserError
from wordtide.core.settings import Settings
from wordtide.core.study import SETTINGS_FILE
from wordtide.explorer.declaring import Asked, answer, change
from wordtide.explorer.editing import Edit
from wordtide.explorer.keepable import Keepable, as_measure, as_slice, overlap, slice_name_of
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.explorer.toml_text import key_lines
from wordtide.report.posts.finder import Finder
from wordtide.report.posts.naming import selection_from

Noun = Literal["measure", "slice"]
Options = dict[str, Any]
_LONGEST_NAME = 60


def _checked_name(name: str) -> str:
    if not re.fullmatch(rf"\w[\w-]{{0,{_LONGEST_NAME - 1}}}", name.strip()):
        raise UserError(f"A name has up to {_LONGEST_NAME} letters, digits, '_' and '-', and no spaces.")
    return name.strip()


Name = Annotated[str, AfterValidator(_checked_name)]


class ToKeep(Asked):
    noun: Noun
    selection: Options


class Keeping(ToKeep):
    name: Name


class Sides(Asked):
    a: Options
    b: Options


class KeepingSides(Sides):
    name: Name
    slice_a: Name | None = None
    slice_b: Name | None = None
    """The name for a side that is no slice yet."""


@kept()
def _keepable(snapshot: Snapshot, noun: Noun, options: str) -> Keepable:
    with snapshot.cursor() as connection:
        selection = selection_from(snapshot.study, connection, json.loads(options))
        return {"measure": as_measure, "slice": as_slice}[noun](snapshot.study, connection, selection)


def _free_name(options: Options, taken: Container[str]) -> str:
    where = options.get("where") or []
    values = [given.partition("=")[2] for given in ([where] if isinstance(where, str) else where)]
    named = [
        options.get(key) or ""
        for key in ("query", "word", "marker", "measure", "domain", "theme", "subtheme")
    ]
    words = [
        word for word in re.findall(r"\w+", " ".join(map(str, named))) if word not in ("AND", "OR", "NEAR")
    ]
    stem = "-".join(re.findall(r"\w+", " ".join([*words[:2], *values[:2], str(options.get("from") or "")])))[
        :40
    ]
    stem = stem.lower().strip("-") or "kept"
    return next(
        name for number in count(1) if (name := stem + (f"-{number}" if number > 1 else "")) not in taken
    )


def _preview(snapshot: Snapshot, noun: Noun, options: Options, taken: Container[str]) -> dict[str, object]:
    found = _keepable(snapshot, noun, json.dumps(options))
    stem = found.table if noun == "measure" else {"from": found.table.get("from")} | options
    return {
        "name": _free_name(stem, taken),
        "lines": key_lines(found.table),
        "posts": found.posts,
        "is_exact": found.is_exact,
        "told": found.told(noun),
    }


def _slice_names(snapshot: Snapshot) -> list[str]:
    return [*snapshot.study.settings.built_in_slices(), *snapshot.study.settings.slices]


def _existing_slice(snapshot: Snapshot, options: Options) -> str | None:
    with snapshot.cursor() as connection:
        return slice_name_of(snapshot.study, selection_from(snapshot.study, connection, options))


def _counted_by(settings: Settings) -> object:
    return settings.query, settings.languages, settings.timezone, settings[Templates].exclude


def _add(snapshot: Snapshot, edit: Edit, noun: Noun, name: str, options: Options) -> None:
    if _counted_by(edit.study().settings) != _counted_by(snapshot.study.settings):
        raise UserError(
            f"The query, languages, time zone or exclusions in {SETTINGS_FILE} have changed since these posts were "
            "counted. Keep this once the page shows the refreshed results."
        )
    # Where file names ignore case, two such measures would share their coded samples.
    taken = {other.casefold(): other for other in edit.get([f"{noun}s"], {})}
    name = taken.get(name.casefold(), name)
    edit.add((f"{noun}s", name), _keepable(snapshot, noun, json.dumps(options)).table)


@answer
def keeping(snapshot: Snapshot, asked: ToKeep) -> object:
    """What `keep` would write, and what that would count."""
    taken = snapshot.study.settings.named(Measure) if asked.noun == "measure" else _slice_names(snapshot)
    return _preview(snapshot, asked.noun, asked.selection, taken)


@change
def keep(snapshot: Snapshot, asked: Keeping, edit: Edit) -> str:
    _add(snapshot, edit, asked.noun, asked.name, asked.selection)
    return f"The {asked.noun} “{asked.name}” is saved in {SETTINGS_FILE}."


@answer
def keeping_comparison(snapshot: Snapshot, asked: Sides) -> object:
    """For each side, the slice that it is, or the one that would be made of it."""
    taken, sides = _slice_names(snapshot), []
    for options in (asked.a, asked.b):
        name = _existing_slice(snapshot, options)
        sides.append({"name": name} if name else _preview(snapshot, "slice", options, taken))
        taken.append(str(sides[-1]["name"]))
    with snapshot.cursor() as connection:
        finder = Finder(snapshot.study, connection)
        a, b = (finder.posts(selection_from(snapshot.study, connection, side)) for side in (asked.a, asked.b))
        *_, shared = overlap(connection, a, b)
    return {"name": "-vs-".join(name[:28] for name in taken[-2:]), "sides": sides, "shared": shared}


@change
def keep_comparison(snapshot: Snapshot, asked: KeepingSides, edit: Edit) -> str:
    if asked.a == asked.b:
        raise UserError("Both sides are the same selection. Change one of them.")
    sides = {}
    for side, options, given in (("a", asked.a, asked.slice_a), ("b", asked.b, asked.slice_b)):
        if not (name := _existing_slice(snapshot, options)):
            _add(snapshot, edit, "slice", name := given or f"{asked.name}-{side}", options)
        sides[side] = name
    edit.add(("comparisons", asked.name), sides)
    return f"The comparison “{asked.name}” is saved in {SETTINGS_FILE}."
