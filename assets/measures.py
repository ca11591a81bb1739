"""The measures, and the posts that each says yes of."""

import logging

import polars as pl

from wordtide.analysis.measures.categories import category_definitions
from wordtide.analysis.measures.definition import Definition
from wordtide.analysis.measures.settings import Measure, of_kind
from wordtide.analysis.measures.word_groups import (
    domain_definitions,
    named_seeds,
    named_words,
    theme_definitions,
    theme_names,
)
from wordtide.analysis.slices.members import seed_words
from wordtide.analysis.themes.names import TERM_ORDER
from wordtide.assets.model_measures import model_definitions, model_scores  # noqa: F401 - a step
from wordtide.assets.query_matches import query_matches  # noqa: F401 - a step
from wordtide.assets.step import step
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.resources.build import Build
from wordtide.resources.dictionaries import dictionaries

log = logging.getLogger("wordtide")


def _definitions(build: Build) -> list[Definition]:
    """Those of study.toml in its order, and then those that are there unasked."""
    found = [
        Definition(name, "query", f"The posts that match the query {measure.query}")
        for name, measure in of_kind(build.settings, "query").items()
    ]
    found += category_definitions(build.settings, dictionaries(build.study))
    found += model_definitions(build)
    found += _word_groups(build)
    declared = list(build.settings.named(Measure))
    return sorted(
        found,
        key=lambda one: declared.index(one.measure.partition(".")[0]) if one.is_declared else len(declared),
    )


def _word_groups(build: Build) -> list[Definition]:
    languages = dict(
        build.query(
            "SELECT language, count(*) FROM tokens WHERE language IS NOT NULL GROUP BY ALL"
        ).iter_rows()
    )
    domains = build.query("FROM domain_words ORDER BY word <> seed, keyness DESC, strength DESC, word")
    terms = build.query(
        "SELECT word, theme, part, themes.theme_name FROM themes JOIN theme_shares USING (slice, theme) "
        "WHERE slice = 'all' "
        f"ORDER BY posts DESC, theme, {TERM_ORDER}"
    )
    return [
        *domain_definitions(build.study, domains, languages, build.parts_of("domain_posts")),
        *theme_definitions(build.study, terms, languages, build.parts_of("themes").get("all")),
    ]


def _measure_settings(study: Study) -> object:
    notes = [dictionary.notes for dictionary in dictionaries(study).values()]
    named = named_seeds(study), named_words(study), theme_names(study)
    return study.settings.named(Measure), notes, seed_words(study), *named


@step(
    "measure_posts",
    reads=[
        "query_matches",
        "model_scores",
        "measure_models",
        "tokens",
        "domain_words",
        "domain_posts",
        "themes",
        "theme_shares",
        "theme_posts",
    ],
    settings=_measure_settings,
)
def measures(build: Build) -> None:
    definitions = _definitions(build)
    for one in definitions:
        if one.one_in is None:
            log.warning("The measure %s has judged no post. %s", one.measure, one.notice)
    _write_posts(build, definitions)
    build.catalog.create_views(build.connection, build.warehouse.folder, ["measure_posts"])
    counts = dict(build.query("SELECT measure, count(*) FROM measure_posts GROUP BY measure").iter_rows())
    rows = []
    for place, one in enumerate(definitions, 1):
        row = vars(one) | {"place": place, "posts": one.one_in and counts.get(one.measure, 0)}
        # A slip in a query would pass for a share of 0%.
        if one.kind == "query" and not row["posts"]:
            row["notice"] = "No post matches the query."
            log.warning("measures.%s: %s Check its spelling.", one.measure, row["notice"])
        rows.append(row)
    build.write("measures", pl.DataFrame(rows, _ROWS))


_ROWS = pl.Schema(
    dict.fromkeys(["measure", "kind", "definition", "notice", "theme_name"], pl.String())
    | dict.fromkeys(["place", "one_in", "posts"], pl.Int64())
    | {"words": pl.List(pl.String), "is_declared": pl.Boolean()}
)


def _write_posts(build: Build, definitions: list[Definition]) -> None:
    """Those of queries and dictionaries have a part for each file of `query_matches`, and any other its own."""
    files = build.catalog.files["query_matches"] if of_kind(build.settings, "query", "dictionary") else {}
    matched = build.catalog.stamps["query_matches"].output
    selects = {
        part: f"SELECT unnest(measures) AS measure, source, day, post_id {build.warehouse.select(file)}"
        for part, file in files.items()
    }
    # The first is for the table `measures`, so that the steps after this one see any change in it.
    materials: dict[str, object] = {"": (definitions, matched), **files}
    for one in definitions:
        if one.posts:
            part = f"measure {one.measure}"
            selects[part] = (
                f"SELECT {literal(one.measure)} AS measure, source, day, post_id FROM query_matches "
                f"SEMI JOIN (\n{one.posts}\n) USING (source, post_id)"
            )
            materials[part] = selects[part], one.made_from, matched
    for part in filter(None, build.stale_parts(materials)):
        build.write("measure_posts", selects[part], part)
