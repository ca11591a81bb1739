"""Each slice's frequent terms, its keywords' associations, and what lies nearest to a query."""

from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from wordtide.assets.slices import slice_members, study_slices
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.core.study import Study
from wordtide.ingest.slicing import seed_words, slice_conditions
from wordtide.ingest.vocabulary import Vocabulary
from wordtide.resources.build import Build
from wordtide.resources.counting import count_beside

if TYPE_CHECKING:
    from wordtide.analysis.arrays import Floats

_COMMONEST, _NEAREST = 5, 20


def _keywords(study: Study) -> tuple[list[str], bool]:
    named = Vocabulary.of(study).words_of(study.settings.themes.keywords, "themes.keywords")
    return [*named, *seed_words(study)], study.settings.themes.copies


@step("term_associations", models=["frequent_terms", "term_associations"], settings=_keywords)
def frequent_terms(build: Build) -> None:
    keywords, copies = _keywords(build.study)
    for name in build.stale_parts(
        {name: (texts, keywords, copies) for name, texts in study_slices(build).items()}
    ):
        frequent = build.frame("frequent_terms", slice=name, copies=copies)
        build.write("frequent_terms", frequent, name)
        wanted = sorted({*keywords, *frequent["word"].head(_COMMONEST)})
        build.connection.register(
            "beside_keywords", count_beside(build, build.path_of("slice_texts", name), wanted)
        )
        build.write("term_associations", build.model("term_associations", slice=name, copies=copies), name)


def _queries(study: Study) -> dict[str, list[str]]:
    """Each query's words. Stop words stay, so that the report can say that they were of no use."""
    written = study.settings.themes.queries
    if not written:
        return {}
    posts = pl.DataFrame({"fields": [[query] for query in written], "stop_list": "en"})
    texts = replace(Vocabulary.of(study), stop_words=False).tokenize(posts)["texts"].list.first()
    queries = {
        query: list(dict.fromkeys(words)) for query, words in zip(written, texts.to_list(), strict=True)
    }
    for query, words in queries.items():
        if not words or "*" in query:
            raise UserError(
                f"study.toml: themes.queries cannot use {query!r}. Write a few whole words that the study counts."
            )
    return queries


@step(
    "query_posts",
    reads=["term_vectors", "slice_texts", "tokens", "burst_slices"],
    settings=lambda study: (_queries(study), slice_conditions(study), study.settings.themes.distance),
)
def query_terms(build: Build) -> None:
    queries = _queries(build.study)
    trees = build.parts_of("themes") if queries else {}
    for name in build.stale_parts({name: (tree, queries) for name, tree in trees.items()}):
        build.clear(name)
        if space := _space(build, name, sorted({word for words in queries.values() for word in words})):
            terms = {query: _nearest_terms(words, space) for query, words in queries.items()}
            posts = {query: _nearest_posts(build, name, words, space) for query, words in queries.items()}
            for table, found in {"query_terms": terms, "query_posts": posts}.items():
                rows = pl.concat(it.with_columns(query=pl.lit(query)) for query, it in found.items())
                build.write(table, rows.with_columns(slice=pl.lit(name)), name)


def _space(build: Build, name: str, words: list[str]) -> dict[str, "Floats"]:
    import numpy as np

    from wordtide.analysis.lsa import with_query_words

    stored = build.query("SELECT word, vector FROM term_vectors WHERE slice = $1 ORDER BY place", name)
    if stored.is_empty():
        return {}
    texts = build.query(
        "SELECT words FROM slice_texts WHERE slice = $1 AND list_has_any(words, $2) ORDER BY text_id",
        name,
        words,
    )
    space = {word: np.array(vector) for word, vector in stored.iter_rows()}
    return with_query_words(
        space, words, texts["words"], unit_length=build.settings.themes.distance == "cosine"
    )


def _nearest_terms(query: list[str], space: dict[str, "Floats"]) -> pl.DataFrame:
    from wordtide.analysis.lsa import cosines

    words = list(dict.fromkeys([*query, *space]))
    terms = pl.DataFrame(
        {"word": words, "cosine": cosines(pl.Series([[word] for word in words]), query, space)}
    )
    terms = terms.with_columns(
        in_query=pl.col("word").is_in(query), cosine=pl.when(pl.col("word").is_in(list(space))).then("cosine")
    )
    nearest = terms.filter(~pl.col("in_query"), pl.col("cosine") > 0).sort(
        "cosine", "word", descending=[True, False]
    )
    return terms.filter("in_query").vstack(nearest.head(_NEAREST))


def _nearest_posts(build: Build, name: str, query: list[str], space: dict[str, "Floats"]) -> pl.DataFrame:
    from wordtide.analysis.lsa import cosines

    def nearest(posts: pl.DataFrame) -> pl.DataFrame:
        ranked = posts.filter(pl.col("cosine") > 0).sort(-pl.col("cosine"), "posted_at", "source", "post_id")
        return ranked.unique("words", keep="first", maintain_order=True).head(_NEAREST)

    members = slice_members(build)[name].condition
    # Rounded, so that posts with the same terms tie whatever the order in which those were summed.
    best = [
        nearest(batch.with_columns(cosine=cosines(batch["words"], query, space).round(12)))
        for batch in build.batches(f"SELECT source, post_id, posted_at, words FROM tokens WHERE {members}")
    ]
    return nearest(pl.concat(best)).with_row_index("place", 1)
