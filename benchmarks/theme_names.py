"""The scorecard's rows for names: whether a name follows its theme when the tree is fitted anew."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from helpers.studies import make, write_settings
from labelled_corpora import Sorted

import wordtide
from wordtide.analysis.themes.names import FIRST_TERMS, place_all

_MOST_POSTS = 11_000
# Two themes are the same if this share of the posts in either is in both.
_SAME = 0.5
# Neither setting bears on the tree of all posts, and both save time.
_QUICK = {"bursts": {"min_posts": 10**6}, "pairs": {"radius": 1}}


class Fit(NamedTuple):
    terms: dict[int, list[str]]
    """By theme, those that mark it most first."""
    posts: dict[int, set[str]]
    ids: set[str]


def names(corpus: Sorted, folder: Path) -> tuple[list[tuple[str, ...]], list[str]]:
    """Every theme is named, as the explorer would. Its posts tell which theme it is after the refit, if any."""
    first, *refits = _fits(corpus, folder)
    rows, details = [], []
    for change, then in zip(("another seed", "a tenth more posts"), refits, strict=True):
        placed = place_all([[terms[:FIRST_TERMS]] for terms in first.terms.values()], then.terms)
        landed = {theme: min(one.parts, default=None) for theme, one in zip(first.terms, placed, strict=True)}
        holders = {term: theme for theme, terms in then.terms.items() for term in terms}
        plain = {theme: holders.get(terms[0]) for theme, terms in first.terms.items()}
        overlaps = _overlaps(first, then)
        lasting = sum(max(own.values()) >= _SAME for own in overlaps.values())
        measure = f"{len(landed)} names after {change}, {lasting} of whose themes last: follow; reported lost; astray"
        rows.append((measure, _told(landed, overlaps), _told(plain, overlaps), "The theme of its first term"))
        details += [
            f"{change}: {first.terms[theme][:5]} lands on {then.terms[now][:5]}, overlap {overlaps[theme][now]:.2f}"
            for theme, now in landed.items()
            if now and overlaps[theme][now] < _SAME
        ]
    return rows, details


def _overlaps(first: Fit, then: Fit) -> dict[int, dict[int, float]]:
    """Jaccard's index for each two themes, over the posts that both fits have."""
    later = {theme: then.posts.get(theme, set()) & first.ids for theme in then.terms}
    return {
        theme: {other: len(own & posts) / len(own | posts) for other, posts in later.items()}
        for theme, own in first.posts.items()
    }


def _told(landed: Mapping[int, int | None], overlaps: Mapping[int, Mapping[int, float]]) -> str:
    fates = Counter(now and overlaps[theme][now] >= _SAME for theme, now in landed.items())
    return f"{fates[True]}; {fates[None]}; {fates[False]}"


def _fits(corpus: Sorted, folder: Path) -> tuple[Fit, Fit, Fit]:
    """A sample's themes, those under another seed, and those after a tenth more posts came in order of time."""
    size = min(_MOST_POSTS, len(corpus.posts))
    posts = corpus.posts[np.sort(np.random.default_rng(0).permutation(len(corpus.posts))[:size])].drop(
        "label"
    )
    posts = posts.sort(next(name for name in ("date", "time", "created_at") if name in posts), "id")
    early = posts.head(size * 10 // 11)
    return _fit(early, 1, folder / "first"), _fit(early, 2, folder / "seed"), _fit(posts, 1, folder / "grown")


def _fit(posts: pl.DataFrame, seed: int, folder: Path) -> Fit:
    if not (folder / "warehouse").exists():
        write_settings(folder, random_seed=seed, **_QUICK)
        posts.write_csv(folder / "posts.csv")
        make(folder, "themes")
    results = wordtide.open(folder)
    terms = "SELECT theme, list(word ORDER BY weight DESC, texts DESC, word) FROM themes"
    own = "WHERE slice = 'all' GROUP BY theme ORDER BY theme"
    themed = results.sql(f"SELECT theme, list(post_id) FROM theme_posts {own}").rows()
    return Fit(
        dict(results.sql(f"{terms} {own}").rows()),
        {theme: set(ids) for theme, ids in themed},
        set(posts["id"]),
    )
