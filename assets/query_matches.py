"""The counted posts, with the queries and categories that each matches. A day's are found once."""

from dataclasses import replace

import polars as pl

from wordtide.analysis.measures.categories import category_measures
from wordtide.analysis.measures.dictionary import Dictionary
from wordtide.analysis.measures.queries import changed_forms, matched_queries, may_hold, searched_forms
from wordtide.analysis.slices.members import query_condition
from wordtide.assets.step import step
from wordtide.core.ahead import in_parallel
from wordtide.core.fingerprint import fingerprint
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.words.word_forms import AS_WRITTEN, WordForms
from wordtide.resources.build import Build, Partition
from wordtide.resources.dictionaries import dictionaries


def _search_settings(study: Study) -> object:
    """The queries as they are written, whatever forms their words have today."""
    return (
        query_condition(replace(study, read_forms=None)),
        matched_queries(study, AS_WRITTEN),
        {name: dictionary.digest for name, dictionary in dictionaries(study).items()},
    )


@step(
    "query_forms",
    models=["query_matches"],
    reads=["word_forms"],
    settings=_search_settings,
    partitioned=True,
    follows={"query_forms": "word_forms"},
)
def query_matches(build: Build) -> None:
    study = build.study
    _follow_forms(build)
    made_from = fingerprint(_search_settings(study), query_condition(study, ""))
    stale = build.stale_partitions(
        {key: (tokens, made_from) for key, tokens in build.partitions_of("tokens").items()}
    )
    matched = matched_queries(study, WordForms(study))
    rows = build.model("query_matches", partitions=stale, query=query_condition(study), matched=matched)
    if named := dictionaries(study):
        rows = _with_categories(build, rows, named)
    build.write_partitions("query_matches", rows, build.thin_years_of("tokens"))


def _follow_forms(build: Build) -> None:
    """Where new posts change what a query's word stands for, mark as stale only the days that have such a form.

    Most often that is only the new day itself.
    """
    build.catalog.create_views(build.connection, build.warehouse.folder, ["query_forms"])
    now = searched_forms(build.study)
    if build.parts and (changed := changed_forms(build.query("FROM query_forms"), now)):
        holding = build.query(f"SELECT DISTINCT day, source FROM tokens WHERE {may_hold(changed)}")
        for key in build.parts.keys() & {str(Partition(*row)) for row in holding.iter_rows()}:
            build.parts[key] = ""
    build.write("query_forms", now)


def _with_categories(build: Build, rows: str, named: dict[str, Dictionary]) -> str:
    """A query for the same rows, with the categories of these dictionaries among their `measures`."""
    from wordtide.analysis.measures.lookup import Lookup

    lookups = [
        (Lookup(dictionary, build.settings.text.tokenizer), category_measures(name, dictionary))
        for name, dictionary in sorted(named.items())
    ]

    def looked_up(posts: pl.DataFrame) -> pl.DataFrame:
        found = [lookup.categories_in(posts["wording"], names) for lookup, names in lookups]
        return posts.drop("wording").with_columns(pl.col("measures").list.concat(list(map(pl.lit, found))))

    staged = build.stage(in_parallel(looked_up, build.one_or_more_batches(rows), build.capacity.threads))
    return f"FROM read_parquet({literal(staged)})"
