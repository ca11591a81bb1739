"""The scorecard's rows for names: whether a name follows its theme when the tree is fitted anew."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from helpers.studies import make, write_settings
from labelled_corpora import Sorted

import wordtide

_MOST_POSTS = 11_000
# Neither setting bears on the tree of all posts, and both save time.
_QUICK = {"bursts": {"min_posts": 10**6}, "pairs": {"radius": 1}}


class Fit(NamedTuple):
    terms: dict[int, list[str]]
    """By theme, those that mark it most first."""
    posts: dict[int, set[str]]
    ids: set[str]


def fits(corpus: Sorted, folder: Path) -> tuple[Fit, Fit, Fit]:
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
