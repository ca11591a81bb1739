"""Naming and merging themes, and keeping a tree's cut.

The page names themes by the numbers of the results that it shows. study.toml may be ahead of those, so its entries
are held against the same results to see which theme each is about.
"""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from wordtide.analysis.measures.settings import of_kind
from wordtide.analysis.measures.word_groups import named_words, theme_names
from wordtide.analysis.themes.choices import named_in, spelled_entries
from wordtide.analysis.themes.names import FIRST_TERMS, place
from wordtide.analysis.themes.report.reading import Tree, themes_of
from wordtide.analysis.themes.settings import NamedTheme, Themes, theme_name
from wordtide.core.errors import UserError
from wordtide.core.wording import counted, listed
from wordtide.display.reading import Reader
from wordtide.explorer.declaring import Asked, change
from wordtide.explorer.editing import Edit
from wordtide.explorer.snapshot import Snapshot

_NAMED = ("themes", "named")


class Naming(Asked):
    slice: str = "all"
    theme: int
    name: str | None = None
    """Left out, the name stays. An empty one takes it away."""
    merge: list[int] | None = None
    """The other themes of the cut that are to be one with it. Left out, they stay."""


class Entry(Asked):
    slice: str
    place: Annotated[int, Field(ge=1)]


class Cut(Asked):
    slice: str = "all"
    k: Annotated[int, Field(ge=1)]


@change
def name_theme(snapshot: Snapshot, asked: Naming, edit: Edit) -> str:
    cut = _cut_of(snapshot, asked.slice)
    if unknown := {asked.theme, *(asked.merge or ())} - cut.keys():
        raise UserError(f"The slice {asked.slice} has no theme {min(unknown)}.")
    entries = dict(enumerate(edit.study().settings[Themes].named))
    entries = {at: entry for at, entry in entries.items() if entry.slice == asked.slice}
    spelled = spelled_entries(snapshot.study, entries.values(), cut)
    found = {at: set(place(terms, cut).parts) for at, terms in zip(entries, spelled, strict=True)}
    own = next((at for at, parts in found.items() if asked.theme in parts), None)
    old_name, old_parts = (None, {asked.theme}) if own is None else (entries[own].name, found[own])

    name = old_name if asked.name is None else _checked(asked.name)
    parts = set(old_parts) if asked.merge is None else {asked.theme, *asked.merge}
    taken_in = [at for at in found if at != own and found[at] & parts]
    parts = parts.union(*(found[at] for at in taken_in))
    for at, entry in entries.items():
        if name and (entry.name or "").casefold() == name.casefold() and at not in (own, *taken_in):
            if found[at]:
                raise UserError(
                    f"Theme {min(found[at])} is named “{entry.name}”. Merge the two, or choose another name."
                )
            taken_in.append(at)  # A name that had lost its theme moves here.

    if name and asked.slice == "all":
        _require_unambiguous(snapshot, edit, name, {term for part in parts for term in cut[part]})

    first, *others = (cut[part][:FIRST_TERMS] for part in sorted(parts))
    written = {"name": name, "terms": first, "merge": others, "slice": asked.slice != "all" and asked.slice}
    new = {key: value for key, value in written.items() if value} if name or others else None
    _replace(edit, taken_in if own is None else [own, *taken_in], new, old_name)

    numbers = listed([str(part) for part in sorted(parts)])
    if parts != old_parts and others:
        return f"Themes {numbers} are merged" + (f" as “{name}”." if name else ".")
    if parts != old_parts:
        return f"Themes {listed([str(part) for part in sorted(old_parts)])} are apart again."
    return f"Theme {min(parts)} is named “{name}”." if name else f"Theme {min(parts)} has no name."


@change
def drop_theme_entry(snapshot: Snapshot, asked: Entry, edit: Edit) -> str:
    """Take out an entry of `themes.named`, by its place in `theme_names`."""
    shown, now = named_in(snapshot.study, asked.slice)[asked.place - 1 :], edit.study().settings[Themes].named
    if not shown or shown[0] not in now:
        raise UserError("study.toml no longer has that entry.")
    _replace(edit, [now.index(shown[0])], None, None)
    return f"The name “{shown[0].name}” is taken out." if shown[0].name else "The merge is taken out."


@change
def keep_cut(snapshot: Snapshot, asked: Cut, edit: Edit) -> str:
    with snapshot.cursor() as connection:
        select = "FROM theme_trees WHERE slice = $1 AND reason IS NULL"
        trees = Reader(snapshot.study, connection).rows(Tree, select, asked.slice)
    if not trees:
        raise UserError(f"The slice {asked.slice} has no tree.")
    if asked.k > trees[0].terms:
        raise UserError(f"The tree has {counted(trees[0].terms, 'term')}, and so no more themes than that.")
    cuts = edit.get(("themes", "cut"), {}) | {asked.slice: asked.k}
    # Without the key, the number follows the posts again.
    if asked.slice in snapshot.study.settings[Themes].cut and asked.k == (
        edit.get(("themes", "k")) or trees[0].suggested_k
    ):
        del cuts[asked.slice]
    edit.set(("themes", "cut"), cuts or None)
    return f"The tree is cut into {counted(asked.k, 'theme')}."


def _cut_of(snapshot: Snapshot, name: str) -> dict[int, list[str]]:
    with snapshot.cursor() as connection:
        themes = themes_of(Reader(snapshot.study, connection), name)
    return {
        part: [term.word for term in terms] for theme in themes for part, terms in theme.terms_by_part.items()
    }


def _checked(name: str) -> str | None:
    try:
        return theme_name(name) if name.strip() else None
    except ValueError as error:
        raise UserError(f"{str(error)[0].upper()}{str(error)[1:]}") from None


def _require_unambiguous(snapshot: Snapshot, edit: Edit, name: str, terms: set[str]) -> None:
    """A measure that names another theme by this very word would pass to the named one."""
    study = replace(edit.study(), read_forms=snapshot.study.read_forms)
    words = named_words(study)
    for measure, given in of_kind(study.settings, "theme").items():
        is_alike = " ".join(str(given.theme).split()).casefold() == name.casefold()
        if is_alike and measure in words and words[measure] not in terms:
            raise UserError(
                f"The measure {measure} is the theme that holds “{given.theme}”, and would then count this one. "
                "Choose another name."
            )


def _replace(edit: Edit, places: list[int], new: dict[str, Any] | None, renamed: str | None) -> None:
    """Put an entry in the first of these places, and take the others out. A measure follows a `renamed` theme."""
    study, written = edit.study(), edit.get(_NAMED, [])
    gone: list[NamedTheme] = [study.settings[Themes].named[at] for at in places]
    name = new and new.get("name")
    for measure, used in theme_names(study).items():
        if used != name and any((entry.slice, entry.name) == ("all", used) for entry in gone):
            if not (name and used == renamed):
                raise UserError(
                    f"The measure {measure} is the theme “{used}”. First change that in study.toml."
                )
            edit.set(("measures", measure, "theme"), name)
    kept = [entry for at, entry in enumerate(written) if at not in places]
    if new:
        kept.insert(sum(at not in places for at in range(places[0])) if places else len(kept), new)
    edit.set(_NAMED, kept or None)
