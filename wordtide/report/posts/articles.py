"""The articles behind a count of events at a barrier, as `barrier_counts` counts them."""

from collections.abc import Collection

import duckdb
import polars as pl

from wordtide.core.sql_text import literal

_KEY = ["selection", "source", "post_id"]
_LABELS = "SELECT * REPLACE (if(publishers = 1, 'single', label) AS label) FROM barrier_labels"
ARTICLES_OF_EVENTS = f"""
    SELECT selection, source, post_id
    FROM ({_LABELS}) AS judged
    JOIN wanted ON wanted.barrier = judged.barrier AND list_contains(wanted.labels, judged.label)
        AND (len(wanted.pair) = 0 OR wanted.pair = list_sort([value_a, value_b]))
    JOIN news_articles USING (event_id)
    WHERE wanted.category IN ('all', news_articles.category)
"""
"""A query for the selection, source and post_id of the rows of the table `wanted`."""


def events_of_articles(barrier: str) -> str:
    """A query for each article's event and publisher, and the label that the event has at a barrier."""
    return (
        "SELECT source, post_id, event_id, publisher, label FROM article_publishers "
        f"JOIN ({_LABELS}) USING (event_id) WHERE barrier = {literal(barrier)}"
    )


def with_publishers(
    connection: duckdb.DuckDBPyConnection, drawn: pl.DataFrame, selections: Collection[int]
) -> pl.DataFrame:
    """The drawn posts, with those of these selections signed by their publisher and the facts that judged it."""
    if not selections:
        return drawn
    connection.register("articles", drawn.filter(pl.col("selection").is_in(selections)).select(*_KEY))
    signed = connection.sql(
        "SELECT selection, source, post_id, "
        "publisher || coalesce(' (' || nullif(concat_ws(', ', country, language, alignment), '') || ')', '') AS signed "
        "FROM articles JOIN article_publishers USING (source, post_id) JOIN publishers USING (publisher)"
    )
    joined = drawn.join(signed.pl(), on=_KEY, how="left", maintain_order="left")
    return joined.with_columns(author=pl.coalesce("signed", "author")).drop("signed")
