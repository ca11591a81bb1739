"""The sources and communities whose daily series are tested, and which posts are theirs.

Under `leads.by`, the groups of a variable stand in for the communities throughout.
"""

from collections.abc import Collection, Mapping
from datetime import date
from itertools import combinations, product

import polars as pl

from wordtide.analysis.leads.known_days import known_days
from wordtide.analysis.leads.settings import Leads, Series
from wordtide.analysis.slices.members import query_condition
from wordtide.analysis.variables.values import NO_VALUE, value_of
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.community_names import by_key, in_communities


def community_of(study: Study) -> str:
    """The SQL for a post's community, or for its group, as in `party = D`. No source can have such a name."""
    if (variable := study.settings[Leads].by) is None:
        return "community"
    return f"({literal(f'{variable} = ')} || coalesce({value_of(study, variable)}, {literal(NO_VALUE)}))"


def kind_of_groups(study: Study) -> str:
    """What the tables call the members that are no sources."""
    return "community" if study.settings[Leads].by is None else "group"


def series_communities(study: Study) -> dict[str, str]:
    """The communities whose leads are tested, by their names as series."""
    taken = {*study.settings.sources, *study.settings.named(Series)}
    names = sorted(spellings[0] for spellings in by_key(study.settings[Leads].communities).values())
    return {f"{name} (community)" if name in taken else name: name for name in names}


def series_condition(study: Study, name: str, days: list[date], one_in: int) -> str:
    """The SQL condition for a source's or a community's counted posts on some days.

    It keeps one text in `one_in`, with all its copies.
    """
    communities = series_communities(study)
    column = "source" if name in study.settings.sources else community_of(study)
    own = in_communities([communities[name]]) if name in communities else f"{column} = {literal(name)}"
    thinned = f" AND md5_number_lower(wording) % {one_in} = 0" if one_in > 1 else ""
    return f"{own} AND day IN {literal(days)} AND {query_condition(study)}{thinned}"


def daily_volumes(study: Study, counts: pl.DataFrame, spellings: dict[str, list[str]]) -> pl.DataFrame:
    """The known days of each source and chosen community, from rows like those of `community_counts`.

    `spellings` has the communities that each chosen series stands for.
    """
    members = {
        (name, "source"): rows for (name,), rows in counts.partition_by("source", as_dict=True).items()
    }
    for name, communities in spellings.items():
        members[name, kind_of_groups(study)] = counts.filter(pl.col("community").is_in(communities))
    return pl.concat(
        known_days(rows.group_by("day").agg(pl.col("posts", "collected").sum())).with_columns(
            series=pl.lit(name), kind=pl.lit(kind)
        )
        for (name, kind), rows in members.items()
    )


def tested_pairs(study: Study, holders: Mapping[str, Collection[str]]) -> list[tuple[str, str]]:
    """The pairs of series to test. A community is not set against its `holders`, the sources that have its posts."""
    sources, communities = sorted(study.settings.sources), list(holders)
    outside = product([*sources, *communities], sorted(study.settings.named(Series)))
    across = [(source, name) for source, name in product(sources, communities) if source not in holders[name]]
    return [*combinations(sources, 2), *combinations(communities, 2), *across, *outside]
