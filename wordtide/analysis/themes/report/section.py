"""Which slices' trees the page shows in full, and how their themes changed."""

from typing import NamedTuple

from wordtide.analysis.themes.report.changes import ComparedTrees, compared_trees, theme_flow
from wordtide.analysis.themes.report.flow_figure import ThemeFlow
from wordtide.analysis.themes.report.reading import (
    HOLDS,
    LostName,
    Theme,
    TreeOutcome,
    lost_entries,
    themes_of,
    tree_outcomes,
)
from wordtide.analysis.themes.report.trees import ShownTree, shown_tree
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader

_MOST_IN_FULL, _MOST_LISTED = 10, 100


class ThemesContent(NamedTuple):
    trees: list[ShownTree]
    brief: list[tuple[TreeOutcome, list[Theme]]]
    """The slices that get one line each."""
    comparisons: list[ComparedTrees]
    flow: ThemeFlow | None
    lost: list[LostName]
    holds: float
    """The support under which a branch is only a hint."""
    data: list[dict[str, object]]
    """For dendrogram.js."""


def gather(reader: Reader) -> ThemesContent:
    outcomes = tree_outcomes(reader)
    themes = {row.slice: themes_of(reader, row.slice) for row in outcomes}
    grown = [about for name, about in reader.slices.items() if themes.get(name)]
    # Of many bursts, the largest.
    ranked = sorted(grown, key=lambda about: (1, -about.posts) if about.kind == "burst" else (0, 0))
    in_full = {about.slice for about in ranked[:_MOST_IN_FULL]}
    comparisons = compared_trees(reader, themes)
    trees = [shown_tree(reader, about, themes[about.slice]) for about in grown if about.slice in in_full]
    return ThemesContent(
        trees=trees,
        brief=[(row, themes[row.slice]) for row in outcomes if row.slice not in in_full][:_MOST_LISTED],
        comparisons=comparisons,
        flow=theme_flow(reader, themes),
        lost=lost_entries(reader),
        holds=HOLDS,
        data=[tree.data for tree in trees],
    )


SECTION = PageSection("themes", "Its themes", gather)
