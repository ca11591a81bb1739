"""The statistics of shares on arrays, without a study."""

from datetime import date

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from wordtide.analysis.shares.counting import shares_by
from wordtide.analysis.shares.differences import Tests
from wordtide.analysis.shares.posts import Posts, Variable

MONDAY = (date(2021, 3, 1) - date(1970, 1, 1)).days


def posts_of(author, day=0, text=None):
    """`day` counts from MONDAY. Without `text`, no post is a copy."""
    author = np.asarray(author)
    text = np.arange(len(author)) if text is None else np.asarray(text)
    return Posts(np.broadcast_to(MONDAY + np.asarray(day), len(author)).astype(np.int32), author, text)


def grouped(code, unit=None, name="group"):
    """A variable whose values are its codes, with the codes of a larger unit `state`."""
    code = np.asarray(code).astype(np.int32)
    larger = None if unit is None else grouped(unit, name="state")
    return Variable(name, [f"{value:03}" for value in range(code.max() + 1)], code, larger)


def _measured(posts, yes, variable):
    matches = csr_array(yes if yes.ndim == 2 else yes[:, None], dtype=float)
    return variable or Variable.of_all(posts), posts, matches, [str(n) for n in range(matches.shape[1])]


def shares(posts, yes, variable=None):
    """The rows for the whole study, and those by week. `yes` has a column for each measure."""
    return tuple(shares_by(*_measured(posts, yes, variable), "week"))


def group_tests(posts, yes, variable):
    return pl.concat(Tests(*_measured(posts, yes, variable)).between_groups())


def date_tests(posts, yes, *days, variable=None, window=None):
    """`days` are counted as those of `posts`, since 1970."""
    dates = pl.Series(days).cast(pl.Date)
    return pl.concat(Tests(*_measured(posts, yes, variable)).around(dates, window))
