"""The largest themes that hold up."""

from collections.abc import Iterator

from wordtide.analysis.themes.report.reading import Theme, lost_names, themes_of, tree_outcomes, with_view
from wordtide.core.wording import counted, listed, percent, spaced
from wordtide.display.finding import Evidence, Finding
from wordtide.display.phrases import so_many
from wordtide.display.reading import Reader

_MOST_THEMES = 3


def tell(reader: Reader) -> Iterator[Finding]:
    """Of all posts. A corpus' result can have the trees of other slices alone, and then each is told."""
    trees = tree_outcomes(reader)
    for tree in [tree for tree in trees if tree.slice == "all"] or trees:
        if tree.reason:
            found = Finding("Themes", "themes", "The posts have no themes.", advice=tree.reason)
        else:
            found = _themes(reader, tree.slice)
        yield found if tree.slice == "all" else found._replace(text=f"“{tree.slice}”: {found.text}")
    for notice in lost_names(reader):
        yield Finding("Themes", "themes", notice, kind="note")


def _themes(reader: Reader, name: str) -> Finding:
    themes = sorted(themes_of(reader, name), key=lambda theme: -theme.posts)
    telling = [term.is_telling for theme in themes for term in theme.words]
    if not any(telling):
        text = "No word keeps company with others beyond chance, so the tree of themes may be chance alone."
        return Finding("Themes", "themes", text)
    if all(theme.support is None for theme in themes):
        text = f"The largest themes are {_with_shares(themes[:_MOST_THEMES])}. Whether they hold up was not tested."
        return Finding("Themes", "themes", text)
    firm = [theme for theme in themes if theme.support is not None and not theme.is_weak]
    if not firm:
        text = f"None of the {counted(len(themes), 'theme')} holds up: each changes with the posts that are read."
        return Finding("Themes", "themes", text)
    named = [with_view(reader, theme) for theme in firm[:_MOST_THEMES]]
    if firm[1:]:
        which = "" if firm[: len(named)] == themes[: len(named)] else " that hold up"
        text = f"The largest themes{which} are {_with_shares(named)}."
    else:
        text = f"Only one theme holds up: {_with_shares(named)}."
    if is_doubtful := 2 * sum(telling) < len(telling):
        text += " Most of the themes' words go with any other, so much of this may be chance."
    basis = f"{so_many(len(firm), len(themes), 'theme').capitalize()} came back in most random halves of the posts."
    if reader.number("SELECT sum(posts_without_theme) FROM theme_trees WHERE slice = $1", name):
        basis += f" No theme clearly fits {percent(1 - sum(theme.share for theme in themes))} of the posts."
    return Finding(
        "Themes",
        "themes",
        text,
        basis,
        evidence=None if is_doubtful else Evidence(named[0].posts, named[0].support or 0),
        posts=[(theme.given or spaced(theme.name), theme.view) for theme in named],
    )


def _with_shares(themes: list[Theme]) -> str:
    of = " of all posts" if themes[0].slice == "all" else " of its posts"
    return listed(
        [
            f"“{theme.given or spaced(theme.name)}” ({percent(theme.share)}{'' if place else of})"
            for place, theme in enumerate(themes)
        ]
    )
