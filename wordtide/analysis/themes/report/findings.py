"""The largest themes that are stable."""

from collections.abc import Iterator

from wordtide.analysis.bursts.report.reading import followed_seeds
from wordtide.analysis.themes.report.reading import Theme, lost_names, themes_of, tree_outcomes, with_view
from wordtide.core.wording import counted, listed, percent
from wordtide.display.finding import Evidence, Finding
from wordtide.display.phrases import so_many
from wordtide.display.reading import Reader

_MOST_THEMES, _LEAST_NAMED = 3, 0.02
# Stable themes that hold less than this are the study's odds and ends, and no strong finding.
_LEAST_SHARE, _LEAST_POSTS = 0.1, 20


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
        text = (
            f"{_among(reader, name)}, the largest themes are {_with_shares(reader, themes[:_MOST_THEMES])}."
        )
        return Finding("Themes", "themes", f"{text} Whether they are stable was not tested.")
    firm = [theme for theme in themes if theme.support is not None and not theme.is_weak]
    if not firm:
        text = f"None of the {counted(len(themes), 'theme')} is stable: each changes with the posts that are read."
        return Finding("Themes", "themes", text)
    worth_naming = [firm[0], *(theme for theme in firm[1:_MOST_THEMES] if theme.share >= _LEAST_NAMED)]
    named = [with_view(reader, theme) for theme in worth_naming]
    which = "largest" if worth_naming == themes[: len(named)] else "largest stable"
    subject = f"{which if firm[1:] else 'only stable'} {'themes are' if named[1:] else 'theme is'}"
    text = f"{_among(reader, name)}, the {subject} {_with_shares(reader, named)}."
    if larger := themes.index(firm[0]):
        text += f" {'A larger one is' if larger == 1 else f'{larger} larger ones are'} too unsure to name."
    if is_doubtful := 2 * sum(telling) < len(telling):
        text += " Most of the themes' words go with any other, so much of this may be chance."
    basis = f"{so_many(len(firm), len(themes), 'theme').capitalize()} came back in most random halves of the posts."
    has_outsiders = reader.number("SELECT sum(posts_without_theme) FROM theme_trees WHERE slice = $1", name)
    if has_outsiders and (outside := 1 - sum(theme.share for theme in themes)) >= _LEAST_NAMED:
        basis += f" Posts that belong to no theme: {percent(outside)}."
    is_marginal = sum(theme.share for theme in firm) < _LEAST_SHARE or named[0].posts < _LEAST_POSTS
    return Finding(
        "Themes",
        "themes",
        text,
        basis,
        evidence=None if is_doubtful or is_marginal else Evidence(named[0].posts, named[0].support or 0),
        posts=[(_name(reader, theme), theme.view) for theme in named],
    )


def _among(reader: Reader, name: str) -> str:
    """The lead and the timeline may be of the seeds' posts alone, and the themes are not."""
    if name != "all":
        return "In its posts"
    seeds = followed_seeds(reader)
    return f"In all posts, with or without {seeds}" if seeds else "In all posts"


def _name(reader: Reader, theme: Theme) -> str:
    return theme.given or reader.written.each(theme.name)


def _with_shares(reader: Reader, themes: list[Theme]) -> str:
    return listed([f"“{_name(reader, theme)}” ({percent(theme.share)})" for theme in themes])
