"""How the themes changed: the two trees of each comparison face to face, and the course through the bursts."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from wordtide.analysis.themes.report.drawn_tree import in_turns, pruned
from wordtide.analysis.themes.report.flow_figure import FlowingTheme, ThemeFlow
from wordtide.analysis.themes.report.reading import CHANGES, Theme, branches_of, largest_themes, with_view
from wordtide.analysis.themes.report.tanglegram_figure import Tanglegram
from wordtide.display.reading import Reader
from wordtide.display.records import Comparison

_MOST_DRAWN, _MOST_LISTED, _MOST_BURSTS, _TANGLED = 8, 100, 13, 40
ThemesBySlice = Mapping[str, list[Theme]]


class Agreement(NamedTuple):
    """Its figures are None where it has a `reason` for having no score."""

    comparison: str
    shared_terms: int
    agreement: float | None
    across: float | None
    within_a: float | None
    within_b: float | None
    floor: float | None
    differs: bool | None
    reason: str | None


class _Link(NamedTuple):
    theme_a: int
    theme_b: int
    terms: int


class _Fate(NamedTuple):
    side: str
    theme: int
    fate: str
    ratio: float | None


class ChangedTheme(NamedTuple):
    theme: Theme
    fate: str
    ratio: float | None
    others: list[Theme]
    """Those that it split into or merged from."""


class ComparedTrees(NamedTuple):
    about: Comparison
    score: Agreement
    changes: list[ChangedTheme]
    figure: Tanglegram | None


def compared_trees(reader: Reader, themes: ThemesBySlice) -> list[ComparedTrees]:
    """In the order of the comparisons. The declared ones and those that differ most have a figure."""
    scores = {row.comparison: row for row in reader.rows(Agreement, "FROM tree_agreement")}
    compared = [
        ComparedTrees(about, scores[about.comparison], _changed_themes(reader, about, themes), None)
        for about in reader.comparisons
        if about.comparison in scores
    ]
    ranked = sorted(
        compared, key=lambda row: (row.about.kind != "declared", not row.score.differs, -len(row.changes))
    )
    drawn, listed = ({row.about for row in ranked[:most]} for most in (_MOST_DRAWN, _MOST_LISTED))
    return [
        row._replace(figure=_tanglegram(reader, row.about, themes)) if row.about in drawn else row
        for row in compared
        if row.about in listed
    ]


def _changed_themes(reader: Reader, comparison: Comparison, themes: ThemesBySlice) -> list[ChangedTheme]:
    """By fate, and then the largest first."""
    of_a, of_b = (
        {theme.number: theme for theme in themes[side.slice]} for side in (comparison.a, comparison.b)
    )
    links = reader.rows(
        _Link,
        "FROM theme_flows WHERE comparison = $1 AND is_link ORDER BY terms DESC, theme_a, theme_b",
        comparison.comparison,
    )
    changes = []
    for side, number, fate, ratio in _fates(reader, comparison.comparison):
        if side == "a":
            theme = of_a.get(number)
            others = [of_b.get(link.theme_b) for link in links if link.theme_a == number]
        else:
            theme = of_b.get(number)
            others = [of_a.get(link.theme_a) for link in links if link.theme_b == number]
        if theme:
            changes.append(ChangedTheme(theme, fate, ratio, [other for other in others if other]))
    changes.sort(key=lambda change: (CHANGES.index(change.fate), -change.theme.share))
    return [
        ChangedTheme(with_view(reader, theme), fate, ratio, [with_view(reader, other) for other in others])
        for theme, fate, ratio, others in changes
    ]


def _tanglegram(reader: Reader, comparison: Comparison, themes: ThemesBySlice) -> Tanglegram | None:
    """None if the trees share too few terms."""
    a, b = comparison.a, comparison.b
    of_b = {term.word: term for theme in themes[b.slice] for term in theme.words}
    shared = in_turns(
        [[term for term in theme.words if term.word in of_b] for theme in themes[a.slice]], _TANGLED
    )
    if len(shared) < 3:
        return None
    k_a, k_b = (max(theme.parts[-1] for theme in themes[side.slice]) for side in (a, b))
    return Tanglegram(
        pruned(shared, branches_of(reader, a.slice), k_a),
        pruned([of_b[term.word] for term in shared], branches_of(reader, b.slice), k_b),
        (a, b),
    )


def theme_flow(reader: Reader, themes: ThemesBySlice) -> ThemeFlow | None:
    """The figure of the unbroken run of bursts with the most posts, or None unless two of them have themes."""
    bursts = [burst for burst in reader.true_bursts if burst.slice in themes]
    runs = [bursts[start : start + _MOST_BURSTS] for start in range(max(len(bursts) - _MOST_BURSTS, 0) + 1)]
    bursts = max(runs, key=lambda run: sum(burst.posts for burst in run))
    if sum(bool(themes[burst.slice]) for burst in bursts) < 2:
        return None
    columns = {
        burst.slice: {
            theme.number: FlowingTheme(with_view(reader, theme), links={}, fates=[])
            for theme in largest_themes(themes[burst.slice])
        }
        for burst in bursts
    }
    for a, b in pairwise(columns):
        for link in reader.rows(
            _Link, "FROM theme_flows WHERE comparison = $1 AND is_link ORDER BY ALL", f"{a} vs {b}"
        ):
            if link.theme_b in columns[b]:
                columns[b][link.theme_b].links[link.theme_a] = link.terms
        for change in _fates(reader, f"{a} vs {b}"):
            if flowing := columns[a if change.side == "a" else b].get(change.theme):
                flowing.fates.append(change.fate)
    return ThemeFlow(bursts, [list(column.values()) for column in columns.values()])


def _fates(reader: Reader, comparison: str) -> list[_Fate]:
    """The fates that are worth telling."""
    rows = reader.rows(
        _Fate, "FROM theme_changes WHERE comparison = $1 ORDER BY side, theme, fate", comparison
    )
    return [row for row in rows if row.fate in CHANGES]
