"""Which variables group the posts, and the larger unit to which each belongs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.posts import Clusters, Posts, Variable, distinct_by
from wordtide.analysis.shares.settings import MIN_UNITS, MOST_PAIRED, MOST_UNASKED
from wordtide.core.variable_names import BUILT_IN_VARIABLES

# A unit is taken for a variable's own only if nearly all of that variable's posts have one.
_LEAST_COVERED = 0.9


def unasked(variables: Mapping[str, Variable]) -> list[str]:
    """The names of those to group by, where the study names none."""
    declared = [
        variable
        for name, variable in variables.items()
        if name not in BUILT_IN_VARIABLES and 2 <= len(variable.values) <= MOST_UNASKED
    ]
    community = variables["community"]
    is_repeat = any(_same_groups(community, variable) for variable in declared)
    chosen = (
        declared if is_repeat or not 2 <= len(community.values) <= MOST_PAIRED else [*declared, community]
    )
    return [str(variable.name) for variable in chosen]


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
    if key and not is_trait and distinct_by(variable.code, key.code).max() < 2:
        return variable  # It only gives its key's values other names.
    finest = len(np.unique((key.code if key else Clusters.of(posts, variable).unit)[has_value]))
    for other in sorted(others, key=lambda other: len(other.values)):
        units = distinct_by(variable.code, other.code)
        if (
            len(variable.values) < units.sum() < min(finest, has_value.sum() / 2)
            and np.mean(other.code[has_value] != NONE) >= _LEAST_COVERED
            and distinct_by(other.code, variable.code).max() == 1
            and ((is_trait and not key) or np.median(units) >= MIN_UNITS)
        ):
            return replace(variable, unit=other)
    return replace(variable, unit=key)
