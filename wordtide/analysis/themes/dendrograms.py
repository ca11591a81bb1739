"""Themes: the terms of a set of texts, clustered into a dendrogram and cut into k groups.

After "Semi-automatic generation of semantic dendrograms for the identification of themes in Twitter events".
The paper clusters raw counts by Euclidean distance, which groups terms by how common they are.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Floats, Integers, unit
from wordtide.analysis.themes import trees
from wordtide.analysis.themes.settings import WITHOUT_FILLER, Themes
from wordtide.analysis.themes.term_choice import Terms, choose_terms
from wordtide.analysis.themes.term_matrix import MIN_TEXTS, count_matrix, frequent_terms
from wordtide.analysis.themes.term_spaces import by_author, halves, space_of
from wordtide.analysis.themes.theme_posts import ThemeModel

MIN_TREE_TEXTS, MIN_TREE_TERMS = 10, 4


class TooLittleError(Exception):
    """There are too few texts or terms for a tree. The message says which."""


class Dendrogram(NamedTuple):
    terms: pl.DataFrame
    """word, leaf, theme, weight, stability and is_telling, in the order of the leaves."""
    branches: pl.DataFrame
    """branch, SciPy's four columns (left_node, right_node, height, terms), and support."""
    themes: pl.DataFrame
    """theme, its number of terms, and the support of its branch."""
    space: pl.DataFrame
    """word, place and vector for each term of the space, of which the tree has the first."""
    suggested_k: int
    method: str
    model: ThemeModel


def find_themes(
    texts: pl.DataFrame,
    settings: Themes,
    seed: int,
    general: Mapping[str, float] = {},
    posts: pl.Series | None = None,
    cut: int | None = None,
) -> Dendrogram:
    """The dendrogram of some texts' terms, cut into themes, with the support of each branch in random halves.

    After "Semi-automatic generation of semantic dendrograms for the identification of themes in Twitter
    events". `texts` has a row for each distinct text: its `words`, its `copies` and its `author`, who may be
    null. `general` has the words' frequencies at large, by which everyday words are known. A theme must win
    some of the `posts`, which are the texts' words unless given. `cut` is a number of themes that, unlike the
    settings' `k`, has no bearing on the tree. Raises `TooLittleError` if the texts are too few.
    """
    terms, size, telling, everyday = _terms(texts, settings, general, seed)
    vectors = space_of(texts, terms, settings, seed)(np.ones(len(texts), dtype=bool))
    if settings.choose == "informative" and size < len(terms):
        ranking = _every_theme_first(vectors, size, settings)
        terms, telling, vectors = [terms[index] for index in ranking], telling[ranking], vectors[ranking]
    every_half = [half.vectors for half in halves(texts, terms, settings, seed)]
    uses = count_matrix(texts["words"], terms).sign().sum(axis=0)

    def grown(kept: Integers) -> tuple[Floats, Integers, int]:
        """The tree of some terms, their order in it, and its suggested k."""
        tree, order = trees.arranged(trees.grow(vectors[kept], settings), uses[kept])
        # What parts two branches by chance seldom does so in both halves of a split.
        apart = np.array([trees.separations(tree, half[kept[order]]) for half in every_half])
        return tree, kept[order], trees.suggest_k(tree, np.minimum(apart[::2], apart[1::2]).mean(axis=0))

    def learned(k: int) -> ThemeModel:
        themes = trees.members(tree)[trees.cut(tree, k)].argmax(axis=0) + 1
        words = [terms[index] for index in order]
        return ThemeModel.learn(texts, pl.DataFrame({"word": words, "theme": themes}), everyday)

    tree, order, suggested = grown(np.arange(size))
    model = learned(suggested)
    while settings.choose == "informative" and not settings.terms:
        empty = model.empty_themes(texts["words"] if posts is None else posts)
        kept, remaining = order[~np.isin(model.themes, empty)], suggested - len(empty)
        if not MIN_TREE_TERMS <= len(kept) < len(order):
            break
        tree, order, suggested = grown(np.sort(kept))
        suggested = 1 if remaining == 1 else suggested
        model = learned(suggested)
    size, k = len(order), min(cut or settings.k or suggested, len(order))
    model = model if k == suggested else learned(k)
    theme_nodes = trees.cut(tree, k)
    in_theme = trees.members(tree)[theme_nodes].T
    resampled = [half[order] for half in every_half]
    reliability = _split_half_reliability(resampled)

    used = np.abs(unit(np.array(resampled))).sum(axis=2) > 0
    support = trees.support(
        tree, zip((trees.grow(half_vectors, settings) for half_vectors in resampled), used, strict=True)
    ).tolist()
    # Every tree has the root, and every leaf.
    support[-1] = None
    nearest = [
        trees.mean_distances(trees.distances(half_vectors, settings), in_theme, reliability).argmin(axis=1)
        for half_vectors in resampled
    ]
    stability = np.where(
        in_theme @ in_theme.sum(axis=0) > 1,
        np.mean(np.equal(nearest, in_theme.argmax(axis=1)) & used, axis=0),
        np.nan,
    )
    supports = pl.Series([None] * size + support, dtype=pl.Float64)
    # The tree's terms lead the space.
    places = np.argsort(~np.isin(np.arange(len(terms)), order), kind="stable")
    terms, vectors = [terms[index] for index in places], vectors[places]
    return Dendrogram(
        pl.DataFrame({"word": model.vocabulary[:size], "theme": model.themes})
        .with_row_index("leaf")
        .with_columns(weight=model.term_weights(), stability=stability, is_telling=telling[order])
        .fill_nan(None),
        pl.DataFrame(tree, ["left_node", "right_node", "height", "terms"], orient="row")
        .with_row_index("branch", size)
        .with_columns(support=supports[size:]),
        pl.DataFrame({"terms": in_theme.sum(axis=0), "support": supports[theme_nodes]}).with_row_index(
            "theme", 1
        ),
        _space_frame(terms, unit(vectors) if settings.distance == "cosine" else vectors),
        suggested,
        _describe_method(
            settings, vectors.shape[1], len(resampled), "author" if by_author(texts) else "text"
        ),
        model,
    )


def _terms(texts: pl.DataFrame, settings: Themes, general: Mapping[str, float], seed: int) -> Terms:
    if len(texts) < MIN_TREE_TEXTS:
        raise TooLittleError(f"A tree needs {MIN_TREE_TEXTS} distinct texts, and it has {len(texts)}.")
    vocabulary = frequent_terms(texts, copies=settings.copies)
    if len(vocabulary) < MIN_TREE_TERMS:
        raise TooLittleError(
            f"A tree needs {MIN_TREE_TERMS} terms that are used {MIN_TEXTS} times, and it has {len(vocabulary)}."
        )
    return choose_terms(texts, vocabulary, settings, general, seed)


def _every_theme_first(vectors: Floats, size: int, settings: Themes) -> Integers:
    """The space's terms in a new order, in which its themes share half of a small tree's places equally.

    By information alone, the large themes would take all of them.
    """
    tree = trees.grow(vectors, settings)
    k = max(settings.k or 0, trees.suggest_k(tree, trees.separations(tree, vectors)))
    in_theme = trees.members(tree)[trees.cut(tree, min(k, len(vectors)))]
    rank_in_theme = (in_theme.cumsum(axis=1) * in_theme).sum(axis=0)
    return np.argsort(rank_in_theme > size // (2 * k), kind="stable")


def _split_half_reliability(resampled: list[Floats]) -> Floats:
    """A weight for each term: how alike its cosines with the others are in the two halves of a split, squared.

    A term whose position is mostly noise then has little say in which theme another is nearest to.
    """
    scores = []
    for twins in zip(resampled[::2], resampled[1::2], strict=True):
        cosines = [unit(vectors) @ unit(vectors).T * ~np.eye(len(vectors), dtype=bool) for vectors in twins]
        scores.append((unit(cosines[0]) * unit(cosines[1])).sum(axis=1))
    return np.mean(scores, axis=0).clip(0.03) ** 2


def _space_frame(terms: list[str], vectors: Floats) -> pl.DataFrame:
    return pl.DataFrame({"word": terms, "vector": vectors}).with_row_index("place", 1)


def _describe_method(settings: Themes, rank: int, samples: int, unit: str) -> str:
    space = {"balanced": "LSA of the balanced matrix", "counts": "LSA of the raw counts"}[settings.weighting]
    return (
        f"The {'commonest' if settings.choose == 'frequent' else 'most informative'} terms"
        f"{'' if settings.filler else WITHOUT_FILLER}, "
        f"{'copies included' if settings.copies else 'copies and formulaic texts counted once'}; "
        f"{space if settings.space == 'lsa' else 'skip-gram word2vec'} in {rank} dimensions; "
        f"{settings.distance} distance; {settings.linkage} linkage; support from {samples} random halves, by {unit}."
    )
