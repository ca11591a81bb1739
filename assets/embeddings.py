"""The texts that meanings are studied in, a word2vec model of each slice, and each comparison's two aligned."""

from typing import TYPE_CHECKING

import polars as pl

from wordtide.assets.slices import resolve_slice, slice_members
from wordtide.assets.step import step
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.slicing import slice_conditions
from wordtide.ingest.vocabulary import Vocabulary
from wordtide.resources.build import Build

if TYPE_CHECKING:
    from wordtide.analysis.embeddings import Embedding


def meaning_comparisons(study: Study) -> dict[str, tuple[str, str]]:
    """The slices of each comparison that has `meaning = true`."""
    return {name: (it.a, it.b) for name, it in study.settings.comparisons.items() if it.meaning}


def followed_slices(study: Study) -> list[str]:
    return ["all"] if study.settings.meaning.period else study.settings.meaning.follow


def _compared_slices(study: Study) -> list[str]:
    return sorted({name for pair in meaning_comparisons(study).values() for name in pair})


def _cleaning(study: Study) -> object:
    return Vocabulary.of(study), study.settings.meaning.main_language, study.settings.meaning.min_tokens


@step(
    models=["template_repeats"],
    reads=["slices", "burst_slices", "comparisons"],
    settings=lambda study: (
        _cleaning(study),
        _compared_slices(study),
        followed_slices(study),
        slice_conditions(study),
    ),
)
def meaning_texts(build: Build) -> None:
    followed = [resolve_slice(build, "meaning.follow", name) for name in followed_slices(build.study)]
    digests = dict(build.query("SELECT slice, digest FROM slices").iter_rows())
    vocabulary, settings = Vocabulary.of(build.study), build.settings.meaning
    for name in build.stale_parts(
        {it: (digests[it], _cleaning(build.study)) for it in [*_compared_slices(build.study), *followed]}
    ):
        members = slice_members(build)[name].condition
        if settings.main_language:
            languages = build.query(
                f"SELECT language, count(*) AS posts FROM tokens WHERE {members} GROUP BY ALL"
            )
            members += (
                f" AND language = {literal(languages.sort(-pl.col('posts'), 'language')['language'][0])}"
            )
        own_places = build.frame("template_repeats", members=members)
        posts = build.batches(f"SELECT * EXCLUDE (words) FROM tokens WHERE {members}")
        staged = build.stage(vocabulary.running_texts(it, settings.min_tokens, own_places) for it in posts)
        build.write(
            "meaning_texts",
            f"SELECT {literal(name)} AS slice, md5_number_lower(text) AS sentence_id, * "
            f"FROM read_parquet({literal(staged)}) "
            "QUALIFY row_number() OVER (PARTITION BY sentence_id ORDER BY posted_at, source, post_id) = 1",
            name,
        )


@step("meaning_sizes", models=["meaning_words", "meaning_sizes"])
def meaning_words(build: Build) -> None:
    # A slice's digest is blind to capitals, which tell names.
    written = (
        "SELECT slice, sum(hash(posts.text))::VARCHAR "
        "FROM meaning_texts JOIN raw_posts AS posts USING (source, post_id) GROUP BY slice"
    )
    as_written = dict(build.query(written).iter_rows())
    for name in build.stale_parts(
        {name: (texts, as_written.get(name)) for name, texts in build.parts_of("meaning_texts").items()}
    ):
        sizes = build.frame("meaning_sizes", slice=name)
        build.write("meaning_sizes", sizes, name)
        build.write(
            "meaning_words", build.model("meaning_words", slice=name, language=sizes["language"].item()), name
        )


def _training(study: Study) -> object:
    keys = {"min_words", "dimensions", "window", "min_count", "epochs", "exact"}
    return study.settings.meaning.model_dump(include=keys), study.settings.random_seed


@step(
    reads=["meaning_texts", "meaning_words", "meaning_sizes"],
    settings=lambda study: (_training(study), _compared_slices(study)),
)
def word_vectors(build: Build) -> None:
    from wordtide.analysis.embeddings import train

    settings = build.settings.meaning
    trainable = build.query(
        "SELECT slice, digest FROM meaning_sizes "
        "WHERE words >= $1 AND slice IN (SELECT slice FROM meaning_words WHERE count >= $2)",
        settings.min_words,
        settings.min_count,
    ).filter(pl.col("slice").is_in(_compared_slices(build.study)))
    for name in build.stale_parts(
        {name: (texts, _training(build.study)) for name, texts in trainable.iter_rows()}
    ):
        # In the order of their digests, which is a shuffle that the order of the user's rows cannot change.
        path = build.warehouse.scratch_path(".txt")
        with path.open("wb") as file:
            for batch in build.batches(f"SELECT text FROM meaning_texts WHERE slice = {literal(name)}"):
                batch.write_csv(file, include_header=False, quote_style="never")
        vectors = train(path, settings, build.settings.random_seed).frame()
        path.unlink()
        build.write(
            "word_vectors",
            vectors.join(build.query("FROM meaning_words WHERE slice = $1", name), on="word"),
            name,
        )


def model_of(build: Build, name: str, min_uses: int = 0) -> "Embedding":
    """A slice's model as it was trained, commonest words first. A slice without one gives no words."""
    from wordtide.analysis.embeddings import Embedding

    return Embedding.of(
        build.query(
            "FROM word_vectors WHERE slice = $1 AND count >= $2 ORDER BY count DESC, word", name, min_uses
        )
    )


def aligned_of(build: Build, comparison: str, name: str) -> "Embedding":
    from wordtide.analysis.embeddings import Embedding

    return Embedding.of(
        build.query(
            "FROM aligned_embeddings WHERE comparison = $1 AND slice = $2 ORDER BY word", comparison, name
        )
    )


@step(reads=["word_vectors"], settings=meaning_comparisons)
def aligned_embeddings(build: Build) -> None:
    from wordtide.analysis.embeddings import align

    models, wanted = build.parts_of("word_vectors"), meaning_comparisons(build.study)
    trained = {
        name: [(it, models[it]) for it in pair] for name, pair in wanted.items() if set(pair) <= models.keys()
    }
    for name in build.stale_parts(trained):
        build.clear(name)
        a, b = (model_of(build, it) for it in wanted[name])
        if not set(a.words).isdisjoint(b.words):
            sides = (
                model.frame().with_columns(slice=pl.lit(it))
                for model, it in zip(align(a, b), wanted[name], strict=True)
            )
            build.write("aligned_embeddings", pl.concat(sides).with_columns(comparison=pl.lit(name)), name)
