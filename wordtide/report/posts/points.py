"""The posts behind the points of shares' lines. A page has thousands, which are found together."""

from collections.abc import Mapping, Sequence
from datetime import date

import duckdb
import polars as pl

from wordtide.analysis.measures.settings import of_kind
from wordtide.analysis.variables.values import value_of
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.display.reading import Reader
from wordtide.display.selection import Limits, Selection
from wordtide.ingest.query import term_patterns
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms

_POINTS = pl.Schema(
    {"selection": pl.Int64}
    | dict.fromkeys(["measure", "variable", "value"], pl.String())
    | dict.fromkeys(["first_day", "last_day"], pl.Date())
)


def is_point(selection: Selection) -> bool:
    """Whether it is such as `Links.measure` makes."""
    where, first, last, *_ = selection.limits
    return selection == Selection("measure", "all", selection.words, limits=Limits(where[:1], first, last))


def posts_of_points(
    study: Study, connection: duckdb.DuckDBPyConnection, points: Sequence[tuple[int, Selection]]
) -> str:
    """A query for the selection, source and post_id of numbered selections from `Links.measure`."""
    rows = [
        (place, point.words[0], *(where or [(None, None)])[0], first or date.min, last or date.max)
        for place, point in points
        for where, first, last, *_ in [point.limits]
    ]
    wanted = pl.DataFrame(rows, _POINTS, orient="row")
    connection.register("points", wanted)
    groups = ", ".join(
        f"{{'variable': {literal(name)}::VARCHAR, 'value': ({value_of(study, name) if name else 'NULL'})::VARCHAR}}"
        for name in wanted["variable"].unique(maintain_order=True)
    )
    # A point is spread over its days, so that a post finds its points by a hash and not by trying every period.
    return f"""
        SELECT selection, source, post_id
        FROM (SELECT source, day, post_id, unnest([{groups}], recursive := true) FROM query_matches) AS grouped
        JOIN (FROM measure_posts SEMI JOIN points USING (measure)) AS matching USING (source, day, post_id)
        JOIN (
            FROM points JOIN (SELECT DISTINCT day FROM query_matches) ON day BETWEEN first_day AND last_day
        ) AS days ON days.measure = matching.measure AND days.day = matching.day
            AND days.variable IS NOT DISTINCT FROM grouped.variable AND days.value IS NOT DISTINCT FROM grouped.value
    """


def words_behind(
    reader: Reader, drawn: pl.DataFrame, measures: Mapping[int, str]
) -> dict[tuple[str | None, ...], tuple[str, ...]]:
    """By measure, source and id, the words to mark in a drawn post: its query's terms, or its leading words.

    `measures` names that of each selection that has one.
    """
    if not measures:
        return {}
    measure = pl.col("selection").replace_strict(measures, default=None)
    reader.connection.register("quoted", drawn.select("source", "post_id", measure=measure).unique())
    vocabulary, forms = Vocabulary.of(reader.study), WordForms(reader.study)
    searches = {
        name: " || ".join(
            f"regexp_extract_all(wording, {literal(f' ({pattern}) ')}, 1)"
            for pattern in term_patterns(str(declared.query), vocabulary, forms)
        )
        for name, declared in of_kind(reader.settings, "query").items()
    }
    cases = "".join(f"WHEN measure = {literal(name)} THEN {search} " for name, search in searches.items())
    found = reader.connection.sql(
        f"SELECT measure, source, post_id, CASE {cases} WHEN true THEN "
        "list_filter(measures.words, lambda word: list_contains(tokens.words, word)) END "
        "FROM quoted JOIN measures USING (measure) JOIN tokens USING (source, post_id)"
    )
    return {tuple(key): tuple(dict.fromkeys(words or ())) for *key, words in found.fetchall()}
