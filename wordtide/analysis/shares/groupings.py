"""Which variables group the posts, and the larger unit to which each belongs."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.posts import Clusters, Posts, Variable, distinct_by
from wordtide.analysis.shares.settings import MIN_UNITS, MOST_PAIRED, MOST_UNASKED
from wordtide.core.variable_names import BUILT_IN_VARIABLES

# A unit is taken for a variable's own only if nearly all of that variable's posts have one.
_LEAST_COVERED = 0.9
# A few posts with a wrong lean, or a state that changed sides, leave the lean a trait of states.
_LEAST_SETTLED = 0.9


def unasked(variables: Mapping[str, Variable], joined: Container[str] = ()) -> list[str]:
    """The names of those to group by, where the study names none."""
    declared = [
        name
        for name, variable in variables.items()
        if name not in BUILT_IN_VARIABLES and 2 <= len(variable.values) <= MOST_UNASKED
    ]
    community = variables["community"]
    # A label that is joined to each of two communities has one unit a side, so its test cannot stand in for theirs.
    is_repeat = any(_same_groups(community, variables[name]) for name in declared if name not in joined)
    return (
        declared if is_repeat or not 2 <= len(community.values) <= MOST_PAIRED else [*declared, "community"]
    )


def _same_groups(one: Variable, other: Variable) -> bool:
    return np.array_equal(one.code == NONE, other.code == NONE) and bool(
        len(one.values) == len(other.values) == distinct_by(one.code, other.code).sum()
    )


def with_larger_unit(
    variable: Variable, posts: Posts, others: Iterable[Variable], key: Variable | None
) -> Variable:
    """The variable with the unit that it belongs to: the coarsest of `others` that settles it, or its join's `key`.

    Fifty states with a subreddit or two each are the things compared, and no trait of subreddits. So the more a
    variable looks like that, the more units a group must typically have.
    """
    is_trait = variable.name not in BUILT_IN_VARIABLES and len(variable.values) <= MOST_PAIRED
    has_value = variable.code != NONE
    if key and not is_trait and np.median(distinct_by(variable.code, key.code)) < 2:
        return variable  # It mostly gives its key's values other names.
    finest = len(np.unique((key.code if key else Clusters.of(posts, variable).unit)[has_value]))
    for other in sorted(others, key=lambda other: len(other.values)):
        units = distinct_by(variable.code, other.code)
        is_between = len(variable.values) < units.sum() < min(finest, has_value.sum() / 2)
        if not is_between or np.mean(other.code[has_value] != NONE) < _LEAST_COVERED:
            continue
        settled = _settled(variable, other)
        # So few units leave the variable untested, and it takes more to believe in them. A source is mostly a file.
        is_plain = settled == 1 and is_trait and not key and other.name != "source"
        if is_plain or (settled >= _LEAST_SETTLED and np.median(units) >= MIN_UNITS):
            return replace(variable, unit=other)
    return replace(variable, unit=key)


def _settled(variable: Variable, by: Variable) -> float:
    """The share of wrong guesses at a post's value that knowing `by` saves: Goodman and Kruskal's lambda."""
    has = (variable.code != NONE) & (by.code != NONE)
    posts = csr_array((np.ones(has.sum()), (by.code[has], variable.code[has])))
    wrong_without, wrong_with = has.sum() - posts.sum(axis=0).max(), has.sum() - posts.max(axis=1).sum()
    return float(1 - wrong_with / wrong_without) if wrong_without else 0.0
