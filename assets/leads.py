"""Who led whom: the daily series and their correlations, the order within each burst, and differences in wording."""

from math import ceil
from typing import Any

import polars as pl

from wordtide.analysis.change.summary import summarize
from wordtide.analysis.leads.series import (
    community_of,
    daily_volumes,
    kind_of_groups,
    series_communities,
    series_condition,
    tested_pairs,
)
from wordtide.analysis.leads.settings import MOST_MEMBERS, Leads, Series
from wordtide.analysis.leads.uptake_members import Members, window_of
from wordtide.analysis.slices.members import followed_condition, of_burst_sources, query_condition
from wordtide.analysis.slices.thresholds import min_count_for
from wordtide.analysis.variables.values import VARIABLE_TABLES, check_groups, check_values, having_values
from wordtide.assets.change import change_settings, compare, counted_table
from wordtide.assets.named_communities import find_communities
from wordtide.assets.posts import token_recipe
from wordtide.assets.step import changed_file, step
from wordtide.core.fingerprint import fingerprint
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.resources.build import Build
from wordtide.resources.counting import count_words, passing_texts, words_in_pairs
from wordtide.resources.series import series_days, series_digests

# Two sources are thinned to about so many posts together before their word pairs are compared.
MOST_POSTS = 100_000
_LEAST_POSTS = 5_000


def _series_settings(study: Study) -> object:
    return study.settings.named(Series), study.settings.timezone


def _series_materials(study: Study) -> dict[str, object]:
    return {
        name: (series, study.settings.timezone, series_digests(study, name))
        for name, series in study.settings.named(Series).items()
    }


@step(
    settings=_series_settings,
    outside=changed_file(
        "outside_series", _series_settings, _series_materials, "the file of the series {part} changed"
    ),
    after=("feeds",),
)
def outside_series(build: Build) -> None:
    for name in build.stale_parts(_series_materials(build.study)):
        build.write("outside_series", series_days(build.study, name).with_columns(series=pl.lit(name)), name)


_GROUP_TABLES = ("community_counts", "tokens", *VARIABLE_TABLES)


def _group_settings(study: Study) -> object:
    return series_communities(study), community_of(study), study.settings[Leads].groups


def _counts(build: Build) -> pl.DataFrame:
    """The rows of `community_counts`, or the same by group."""
    study, variable = build.study, build.settings[Leads].by
    if variable is None:
        return build.query("FROM community_counts")
    check_groups(study, build.connection, "leads.by", variable)
    conditions = {"query": query_condition(study), "followed": followed_condition(study)}
    return build.frame("community_counts", community=community_of(study), **conditions)


def _spellings(build: Build, counts: pl.DataFrame) -> dict[str, list[str]]:
    """Each series that is chosen, with the ways in which `counts` spells its community."""
    study, leads = build.study, build.settings[Leads]
    if leads.by is None:
        found = find_communities(build, "leads.communities", leads.communities)
        return {name: found[community] for name, community in series_communities(study).items()}
    if leads.groups:
        where = {leads.by: leads.groups}
        check_values(study, build.connection, "leads.groups", where)
        chosen = build.query(
            f"SELECT DISTINCT {community_of(study)} AS community FROM tokens WHERE {having_values(study, where)}"
        )
    else:
        sizes = counts.group_by("community").agg(pl.col("posts").sum())
        chosen = sizes.sort("posts", "community", descending=[True, False]).head(MOST_MEMBERS)
    return {name: [name] for name in sorted(chosen["community"])}


@step(
    models=["utc_counts"],
    reads=[*_GROUP_TABLES, "outside_series"],
    settings=lambda study: (_group_settings(study), query_condition(study), study.settings.timezone),
)
def daily_series(build: Build) -> None:
    counts = _counts(build)
    spellings = _spellings(build, counts)
    series = daily_volumes(build.study, counts, spellings)
    outside = build.query("SELECT *, 'outside' AS kind FROM outside_series")
    is_needed = build.settings.timezone != "UTC" and outside["is_utc_day"].any()
    if is_needed:
        counts = build.frame(
            "utc_counts",
            query=query_condition(build.study),
            community=community_of(build.study),
            timezone=build.settings.timezone,
        )
        in_utc = daily_volumes(build.study, counts, spellings)
        series = series.join(in_utc.rename({"value": "utc_value"}), on=["series", "kind", "day"], how="left")
    outside = outside.with_columns(utc_value=pl.when(pl.col("is_utc_day") & is_needed).then("value"))
    build.write("daily_series", pl.concat([series, outside.drop("is_utc_day")], how="diagonal"))


@step(
    "lead_verdicts",
    reads=["daily_series", *_GROUP_TABLES],
    settings=lambda study: (
        _group_settings(study),
        sorted(study.settings.sources),
        sorted(study.settings.named(Series)),
        study.settings[Leads].model_dump(exclude={"reframings"}),
    ),
)
def lead_lag(build: Build) -> None:
    from wordtide.analysis.leads.lead_lag import lead_lag as correlate

    series = build.query("FROM daily_series")
    in_utc = set(series.filter(kind="outside").drop_nulls("utc_value")["series"])
    counts = _counts(build)
    holders = {
        name: set(counts.filter(pl.col("community").is_in(spellings))["source"])
        for name, spellings in _spellings(build, counts).items()
    }
    lags, verdicts = correlate(series, tested_pairs(build.study, holders), build.settings[Leads], in_utc)
    build.write("lead_lag", lags)
    build.write("lead_verdicts", verdicts)


def _uptake_settings(study: Study) -> object:
    leads, settings = study.settings[Leads], study.settings
    return (
        followed_condition(study),
        _group_settings(study),
        leads.alpha,
        settings.timezone,
        settings.random_seed,
    )


@step(
    "burst_leads",
    models=["date_stamps", "hourly_counts"],
    reads=["burst_slices", "sampled_sources", *_GROUP_TABLES],
    settings=_uptake_settings,
)
def burst_uptake(build: Build) -> None:
    bursts = build.query(
        "SELECT slice, first_day, last_day, collection_change IS NULL FROM burst_slices"
    ).rows()
    periods = [(first, last) for _, first, last, _ in bursts]
    by_day = _counts(build)
    named = [spelling for spellings in _spellings(build, by_day).values() for spelling in spellings]
    build.connection.register("by_day", by_day)
    members = Members(build.query(f"FROM by_day WHERE {of_burst_sources(build.connection, 'true')}"), named)
    windows = [
        window_of(name, (first, last), periods, members.span)
        for name, first, last, is_true in bursts
        if is_true and first <= members.span[1] and last >= members.span[0]
    ]
    ordered = [(window, found) for window in windows if (found := members.of(window))]
    if not ordered:
        build.clear("")
        return
    from wordtide.analysis.leads.uptake import GROUPS, judged, uptake

    build.connection.register("stamps", build.frame("date_stamps"))
    made = []
    for window, found in ordered:
        days = sorted([*window.baseline_days, *window.days])
        # The range lets DuckDB skip whole files.
        within = f"day BETWEEN {literal(days[0])} AND {literal(days[-1])} AND day IN {literal(days)}"
        counts = build.frame(
            "hourly_counts",
            members=of_burst_sources(build.connection, f"{within} AND {followed_condition(build.study)}"),
            community=community_of(build.study),
            sources=[member.name for member in found if member.kind == "source"],
            communities=[member.name for member in found if member.kind == "community"],
            first_day=window.days[0],
            last_day=window.days[-1],
            groups=GROUPS,
        )
        made.append(uptake(window, found, counts, build.settings.random_seed))
    kinds = pl.col("^kind(_[ab])?$").replace("community", kind_of_groups(build.study))
    leads = judged(pl.concat(pairs for _, pairs in made), build.settings[Leads].alpha)
    build.write("burst_uptake", pl.concat(times for times, _ in made).with_columns(kinds))
    build.write("burst_leads", leads.with_columns(kinds))


def _reframing_settings(study: Study) -> object:
    return (
        change_settings(study),
        query_condition(study),
        study.settings[Leads].reframings,
        _group_settings(study),
    )


def _sides(build: Build, pair: dict[str, Any]) -> dict[str, str]:
    names = {"a": pair["series_a"], "b": pair["series_b"]}
    return {
        side: series_condition(build.study, name, pair["days"], pair["one_in"])
        for side, name in names.items()
    }


@step(
    "reframing_tests",
    models=["reframing_candidates", "slices"],
    reads=["source_languages", "lexicon", "phrases", *VARIABLE_TABLES],
    settings=_reframing_settings,
)
def reframed_pairs(build: Build) -> None:
    pairs, materials, recipe = {}, {}, token_recipe(build)
    for pair in build.frame("reframing_candidates", most=build.settings[Leads].reframings).to_dicts():
        posts = pair["posts_a"], pair["posts_b"]
        pair["one_in"] = max(min(ceil(sum(posts) / MOST_POSTS), min(posts) // _LEAST_POSTS), 1)
        pair["sides"] = pl.concat(
            build.frame("slices", slice=side, kind="declared", members=members, recipe=recipe)
            for side, members in _sides(build, pair).items()
        ).rows()
        name = fingerprint(pair["series_a"], pair["series_b"])
        pairs[name], materials[name] = pair, (pair["sides"], pair["one_in"], change_settings(build.study))
    for name in build.stale_parts(materials):
        _reframe(build, pairs[name], name)


def _reframe(build: Build, pair: dict[str, Any], part: str) -> None:
    sides = [passing_texts(build, members, counted_table(build)) for members in _sides(build, pair).values()]
    posts_a, posts_b = (side[4] for side in pair["sides"])
    counts = count_words(build, sides)
    min_count = min_count_for(build.settings, posts_a + posts_b, int(counts["uses"].sum()))
    # "Lab leak" against "wet market" is a reframing, whether or not those have become words.
    phrases = counts.filter(pl.col(build.settings.pairs.weight) >= min_count).join(
        build.query("SELECT phrase AS word FROM phrases"), on="word"
    )
    changes, totals = compare(
        build, sides, "pairs", words_in_pairs(build, counts, min_count), min_count, phrases["word"].to_list()
    )
    names = {side: pl.lit(pair[side]) for side in ("series_a", "series_b")}
    build.write("reframed_pairs", changes.deltas.with_columns(**names), part)
    summary = summarize(changes, totals, min_count, build.settings.pairs).with_columns(
        **names,
        one_in=pair["one_in"],
        posts_a=posts_a,
        posts_b=posts_b,
        more_in_a="fallen",
        more_in_b="risen",
    )
    build.write("reframing_tests", summary, part)
