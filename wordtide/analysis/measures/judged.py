"""Which posts a measure has judged. Its shares are shares of those."""

from wordtide.core.sql_text import literal


def judged(measure: str, kind: str) -> str:
    """A SQL condition on the `source` and `post_id` of `query_matches`. A step that uses it reads `model_scores`.

    Only a model leaves posts out: those outside its sample, in other languages, or without text.
    """
    if kind != "model":
        return "true"
    return f"(source, post_id) IN (SELECT (source, post_id) FROM model_scores WHERE measure = {literal(measure)})"
