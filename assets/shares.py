"""Each measure's share by group and period, and the tests between shares."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from wordtide.analysis.measures.judged import judged
from wordtide.analysis.shares import periods
from wordtide.analysis.shares.caveats import with_caveat
from wordtide.analysis.shares.settings import Every, Shares
from wordtide.analysis.variables.values import VARIABLE_TABLES, joined_on, value_of, variable_names
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.variable_names import AUTHOR
from wordtide.resources.build import Build

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from wordtide.analysis.shares.posts import Posts, Variable

# Measures are taken a few at a time, so that their yeses and their rows fit in memory.
_NUMBERS_AT_ONCE = 3_000_000
_MOST_ROWS = 20_000_000


def _share_settings(study: Study) -> object:
    return study.settings[Shares], {name: joined_on(study, name) for name in variable_names(study)}


@step(
    "share_tests",
    models=["clustered_posts"],
    reads=["measures", "measure_posts", "model_scores", *VARIABLE_TABLES],
    settings=_share_settings,
)
def measure_shares(build: Build) -> None:
    settings = build.settings[Shares]
    build.clear("")
    measures = build.query("FROM measures WHERE one_in NOT NULL ORDER BY place")
    [(first, last)] = build.query("SELECT min(day), max(day) FROM query_matches").rows()
    if measures.is_empty() or first is None:
        return
    from wordtide.analysis.shares.counting import shares_by
    from wordtide.analysis.shares.differences import Tests, corrected
    from wordtide.analysis.shares.posts import Variable

    every = settings.every or periods.default_every(first, last)
    posts = _numbered_posts(build)
    variables = [Variable.of_all(posts), *_grouping_variables(build, posts)]
    cells = _count_cells(posts, variables, every, len(measures))
    staged, tests = [], []
    for names, rows, matches in _batches(build, measures, cells):
        judged_posts = posts.at(rows)
        for variable in (variable.at(rows) for variable in variables):
            shares = shares_by(variable, judged_posts, matches, names, every)
            staged += build.stage(
                with_caveat(periods.with_ends(frame, every, first, last), measures) for frame in shares
            )
            of_variable = Tests(variable, judged_posts, matches, names)
            tests += [
                *of_variable.between_groups(),
                *of_variable.around(sorted(set(settings.dates)), settings.window),
            ]
    if staged:
        build.write("measure_shares", f"FROM read_parquet({literal(staged)})")
        declared = measures.filter("is_declared")["measure"].to_list()
        build.write("share_tests", with_caveat(corrected(tests, declared), measures))


def _numbered_posts(build: Build) -> "Posts":
    """The counted posts, in the order of the rows of the temporary table `numbered`."""
    from wordtide.analysis.shares.posts import Posts, coded

    build.connection.execute(f"CREATE TEMP TABLE numbered AS {build.model('clustered_posts')}")
    day, author, text = build.query("SELECT day, author_id, wording_id FROM numbered ORDER BY row")
    return Posts(day.to_physical().to_numpy(), coded(author), coded(text))


def _grouping_variables(build: Build, posts: "Posts") -> list["Variable"]:
    """Those of `by`, or else those with few enough values, each with its larger unit."""
    from wordtide.analysis.shares.groupings import unasked, with_larger_unit
    from wordtide.analysis.shares.posts import Variable

    study, by = build.study, build.settings[Shares].by
    if by == []:
        return []
    known = {
        name: Variable.of(
            build.query(f"SELECT {value_of(study, name)} FROM numbered ORDER BY row").to_series().alias(name)
        )
        for name in variable_names(study)
    }
    keys = known | {AUTHOR: Variable(AUTHOR, [], posts.author)}
    return [
        with_larger_unit(
            known[name],
            posts,
            [other for other in known.values() if other.name != name],
            key=next((keys[key] for key in joined_on(study, name)), None),
        )
        for name in dict.fromkeys(by or unasked(known, [name for name in known if joined_on(study, name)]))
    ]


def _count_cells(posts: "Posts", variables: list["Variable"], every: Every, measures: int) -> int:
    """How many rows each measure gets, if those of all are not too many."""
    period = periods.first_day(pl.col("day").cast(pl.Date), every)
    cells = sum(
        pl.DataFrame({"day": posts.day, "group": variable.code}).select(period, "group").n_unique()
        for variable in variables
    )
    if cells * measures > _MOST_ROWS:
        raise UserError(
            f"shares: {measures:,} measures by group and {every} make {cells * measures:,} shares, and a study can "
            f"have {_MOST_ROWS:,}. Under [shares], name fewer variables in `by`, or set a longer `every`."
        )
    return cells


def _batches(
    build: Build, measures: pl.DataFrame, cells: int
) -> Iterator[tuple[list[str], np.ndarray, "csr_array"]]:
    """Some measures, the rows of the posts that they have judged, and a matrix of their yeses among those."""
    from scipy.sparse import csr_array

    conditions = pl.Series([judged(*row) for row in measures["measure", "kind"].iter_rows()])
    batch = (pl.col("posts").fill_null(0) + cells).cum_sum() // _NUMBERS_AT_ONCE
    for (condition, _), some in measures.group_by(conditions, batch, maintain_order=True):
        rows = build.query(f"SELECT row FROM numbered WHERE {condition} ORDER BY row")["row"].to_numpy()
        if not len(rows):
            continue
        names = some["measure"].to_list()
        yeses = build.query(
            f"SELECT row, (list_position({literal(names)}, measure) - 1)::INTEGER AS place FROM measure_posts "
            f"JOIN numbered USING (source, post_id) WHERE measure IN {literal(names)} AND {condition}"
        )
        ones = np.ones(len(yeses)), (yeses["row"].to_numpy(), yeses["place"].to_numpy())
        yield names, rows, csr_array(ones, shape=(rows[-1] + 1, len(names)))[rows]
