"""Which themes the entries of `themes.named` stand for, and the themes once they are named and merged.

A refresh numbers the themes anew and moves their terms, so an entry lists each theme's first terms. That one theme
holds them is not enough, since a large theme can swallow a small one: they must still lead it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from wordtide.core.wording import counted

# So many of a theme's first terms find it again. More did no better on the corpora of development.
FIRST_TERMS = 4
_LEAST_LEADING = 2 / 3
# Orders the rows of `themes`. A small theme's terms have high weights, so in a merge the parts take turns.
TERM_ORDER = (
    "row_number() OVER (PARTITION BY slice, theme, part ORDER BY weight DESC, texts DESC, word), "
    "texts DESC, word"
)
TermsByTheme = Mapping[int, Sequence[str]]
"""The terms of each theme of a cut, with those that mark it most first."""


class Placed(NamedTuple):
    """Where an entry lands."""

    parts: tuple[int, ...] = ()
    """The themes of the cut that it stands for, in order. None, if it does not fit."""
    nearest: int | None = None
    notice: str | None = None
    """It quotes no term, so that it can be shared."""


def place_all(entries: Sequence[Sequence[Sequence[str]]], themes: TermsByTheme) -> list[Placed]:
    """For each entry, given as the terms of each of its themes. Two that fit one theme both go without."""
    placed = [place(entry, themes) for entry in entries]
    claims = Counter(part for one in placed for part in one.parts)
    return [
        next(
            (
                Placed((), part, "Another entry fits the same theme.")
                for part in one.parts
                if claims[part] > 1
            ),
            one,
        )
        for one in placed
    ]


def place(entry: Sequence[Sequence[str]], themes: TermsByTheme) -> Placed:
    """All of a merge's themes must be found, or its name would stand for a part of what was meant."""
    if not themes:
        return Placed(notice="Its slice has no themes.")
    found: dict[int, list[set[str]]] = {}
    for number, terms in enumerate(map(set, entry), 1):
        held = {theme: len(terms.intersection(own)) for theme, own in themes.items()}
        home = max(held, key=held.__getitem__)
        which = "" if len(entry) == 1 else f" for part {number} of the merge"
        if not held[home]:
            return Placed(notice=f"The tree has none of its terms{which}.")
        if 2 * held[home] <= len(terms):
            return Placed((), home, f"No theme has more than {held[home]} of its {len(terms)} terms{which}.")
        found.setdefault(home, []).append(terms)
    for home, lists in found.items():
        # The tree may by now have joined two that were merged by hand.
        if not any(_leads(terms, themes[home]) for terms in (*lists, set().union(*lists))):
            if (given := max(map(len, lists))) < FIRST_TERMS - 1:
                notice = f"It lists {counted(given, 'term')} for a theme, too few to be sure of it."
            else:
                notice = "A theme has its terms, but other terms lead that theme."
            return Placed((), home, notice)
    return Placed(tuple(sorted(found)))


def _leads(terms: set[str], theme: Sequence[str]) -> bool:
    first = theme[: max(len(terms), FIRST_TERMS)]
    return len(terms.intersection(first)) > _LEAST_LEADING * len(first)


def lost_name(slice_name: str, place: int, name: str | None, notice: str) -> str:
    """What the run and the page say of an entry that fits no theme."""
    what = f"The name “{name}”" if name else f"The merge in entry {place} of themes.named"
    where = "" if slice_name == "all" else f" of the slice {slice_name}"
    return f"{what} fits no theme{where}, and is not used. {notice}"


def cut_themes(terms: pl.DataFrame, branches: pl.DataFrame, placed: Sequence[Placed]) -> pl.DataFrame:
    """Each `part` of the cut, with the `theme` that it is or is merged into, and that theme's `support`.

    `terms` has each `leaf` with its `part`, and `branches` the rows of `theme_branches` in order.
    """
    under = {leaf: frozenset([leaf]) for leaf in terms["leaf"]}
    supports = {}
    for branch, left, right, support in branches["branch", "left_node", "right_node", "support"].rows():
        under[branch] = under[left] | under[right]
        supports[under[branch]] = support
    leaves = {part: frozenset(own) for part, own in terms.group_by("part").agg("leaf").rows()}
    merged = {part: one.parts for one in placed for part in one.parts}
    rows = []
    for part in sorted(leaves):
        parts = [leaves[one] for one in merged.get(part, (part,))]
        whole = frozenset[int]().union(*parts)
        support = supports[whole] if whole in supports else _all_held([supports.get(one) for one in parts])
        rows.append((part, merged.get(part, (part,))[0], support))
    return pl.DataFrame(rows, {"part": pl.Int64, "theme": pl.Int64, "support": pl.Float64}, orient="row")


def _all_held(supports: Sequence[float | None]) -> float | None:
    """The least share of the halves that can have all of these branches: Fréchet's bound. A leaf has no support."""
    known = [support for support in supports if support is not None]
    return round(max(0, 1 - sum(1 - support for support in known)), 12) if known else None
