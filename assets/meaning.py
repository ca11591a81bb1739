"""The word2vec models of the compared slices, the words that changed meaning, and the course of chosen words."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import polars as pl

from wordtide.analysis.meaning.choices import (
    chosen_words,
    compared_slices,
    followed_slices,
    meaning_comparisons,
)
from wordtide.analysis.meaning.running_text import running_texts
from wordtide.analysis.meaning.settings import Meaning
from wordtide.analysis.slices.comparisons import resolve_slice
from wordtide.analysis.slices.members import MEMBER_TABLES, slice_conditions
from wordtide.assets.slices import slice_members, slice_names
from wordtide.assets.step import step
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.resources.build import Build

if TYPE_CHECKING:
    from wordtide.analysis.meaning.embeddings import Embedding


_TEXT_COLUMNS = "sentence_id, text, author, community, has_template"


def _cleaning(study: Study) -> object:
    return Vocabulary.of(study), study.settings[Meaning].main_language, study.settings[Meaning].min_tokens


@step(
    models=["template_repeats"],
    reads=["slices", *MEMBER_TABLES, "comparisons"],
    settings=lambda study: (
        _cleaning(study),
        compared_slices(study),
        followed_slices(study),
        slice_conditions(study),
    ),
)
def meaning_texts(build: Build) -> None:
    followed = [
        resolve_slice("meaning.follow", name, slice_names(build)) for name in followed_slices(build.study)
    ]
    digests = dict(build.query("SELECT slice, digest FROM slices").iter_rows())
    vocabulary, settings = Vocabulary.of(build.study), build.settings[Meaning]
    for name in build.stale_parts(
        {name: (digests[name], _cleaning(build.study)) for name in [*compared_slices(build.study), *followed]}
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
        staged = build.stage(
            running_texts(batch, vocabulary, settings.min_tokens, own_places) for batch in posts
        )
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
    return study.settings[Meaning].model_dump(include=keys), study.settings.random_seed


@step(
    reads=["meaning_texts", "meaning_words", "meaning_sizes"],
    settings=lambda study: (_training(study), compared_slices(study)),
)
def word_vectors(build: Build) -> None:
    from wordtide.analysis.meaning.embeddings import train

    settings = build.settings[Meaning]
    trainable = build.query(
        "SELECT slice, digest FROM meaning_sizes "
        "WHERE words >= $1 AND slice IN (SELECT slice FROM meaning_words WHERE count >= $2)",
        settings.min_words,
        settings.min_count,
    ).filter(pl.col("slice").is_in(compared_slices(build.study)))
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
    from wordtide.analysis.meaning.embeddings import Embedding

    return Embedding.of(
        build.query(
            "FROM word_vectors WHERE slice = $1 AND count >= $2 ORDER BY count DESC, word", name, min_uses
        )
    )


def aligned_of(build: Build, comparison: str, name: str) -> "Embedding":
    from wordtide.analysis.meaning.embeddings import Embedding

    return Embedding.of(
        build.query(
            "FROM aligned_embeddings WHERE comparison = $1 AND slice = $2 ORDER BY word", comparison, name
        )
    )


@step(reads=["word_vectors"], settings=meaning_comparisons)
def aligned_embeddings(build: Build) -> None:
    from wordtide.analysis.meaning.embeddings import align

    models, wanted = build.parts_of("word_vectors"), meaning_comparisons(build.study)
    trained = {
        name: [(side, models[side]) for side in pair]
        for name, pair in wanted.items()
        if set(pair) <= models.keys()
    }
    for name in build.stale_parts(trained):
        build.clear(name)
        a, b = (model_of(build, side) for side in wanted[name])
        if not set(a.words).isdisjoint(b.words):
            sides = (
                model.frame().with_columns(slice=pl.lit(side))
                for model, side in zip(align(a, b), wanted[name], strict=True)
            )
            build.write("aligned_embeddings", pl.concat(sides).with_columns(comparison=pl.lit(name)), name)


def _ranking(study: Study) -> object:
    keys = {"min_words", "min_count", "min_uses", "min_letters", "rank_by", "alpha", "min_shift"}
    return study.settings[Meaning].model_dump(include=keys), study.settings.random_seed


@step(
    "meaning_tests",
    "meaning_neighbours",
    "meaning_examples",
    "surging_words",
    models=["meaning_counts"],
    reads=["meaning_texts", "meaning_sizes", "word_vectors", "aligned_embeddings"],
    settings=lambda study: (_ranking(study), meaning_comparisons(study)),
)
def meaning_change(build: Build) -> None:
    wanted, settings = meaning_comparisons(build.study), build.settings[Meaning]
    texts, aligned = build.parts_of("meaning_words"), build.parts_of("aligned_embeddings")
    materials = {
        name: ([(side, texts[side]) for side in pair], aligned.get(name), _ranking(build.study))
        for name, pair in wanted.items()
    }
    for name in build.stale_parts(materials):
        from wordtide.analysis.meaning.limits import why_no_ranking
        from wordtide.analysis.meaning.ranking_tables import shared_words
        from wordtide.analysis.meaning.surges import surging_words

        build.clear(name)
        pair = wanted[name]
        counts = build.frame("meaning_counts", slice_a=pair[0], slice_b=pair[1])
        sizes = [build.query("FROM meaning_sizes WHERE slice = $1", side).row(0, named=True) for side in pair]
        if reason := why_no_ranking(
            sizes, shared_words(counts, settings)["uses"].sort(descending=True), settings
        ):
            tables = {
                "meaning_tests": pl.DataFrame(
                    [{"ranked": 0, "significant": None, "test": None, "reason": reason}]
                )
            }
        else:
            tables = _rank(build, name, pair, counts) | {"surging_words": surging_words(counts, settings)}
        for table, rows in tables.items():
            build.write(table, rows.with_columns(comparison=pl.lit(name)), name)


def _rank(build: Build, name: str, pair: tuple[str, str], counts: pl.DataFrame) -> dict[str, pl.DataFrame]:
    from wordtide.analysis.meaning.ranking_tables import ComparedSlice, ranking_tables

    settings = build.settings[Meaning]
    languages = "SELECT language, count(*) FROM meaning_texts WHERE slice = $1 GROUP BY ALL ORDER BY ALL"
    sides = [
        ComparedSlice(
            side,
            model_of(build, side, settings.min_uses),
            aligned_of(build, name, side),
            dict(build.query(languages, side).drop_nulls().iter_rows()),
        )
        for side in pair
    ]
    of_slice = "SELECT source, post_id FROM meaning_texts WHERE slice = "
    overlap = build.query(f"SELECT count(*) FROM ({of_slice} $1 INTERSECT {of_slice} $2)", *pair).item()
    tables = ranking_tables(
        _texts_of(build, pair), counts, sides, overlap, settings, build.settings.random_seed
    )
    build.connection.register("examples", tables["meaning_examples"])
    return tables | {
        "meaning_examples": build.query("FROM examples JOIN meaning_texts USING (slice, sentence_id)")
    }


def _texts_of(build: Build, slices: tuple[str, ...]) -> Iterator[pl.DataFrame]:
    selects = (
        f'SELECT {_TEXT_COLUMNS}, {group} AS "group" FROM meaning_texts WHERE slice = {literal(name)}'
        for group, name in enumerate(slices)
    )
    return chain.from_iterable(map(build.batches, selects))


def _following(study: Study) -> object:
    meaning = study.settings[Meaning]
    return meaning.follow and (
        meaning.follow,
        chosen_words(study),
        meaning.min_uses,
        meaning.alpha,
        meaning.min_shift,
        study.settings.random_seed,
    )


@step(models=["followed_texts", "followed_counts"], settings=_following)
def word_courses(build: Build) -> None:
    slices, settings, words = followed_slices(build.study), build.settings[Meaning], chosen_words(build.study)
    texts = [build.parts_of("meaning_texts")[name] for name in slices]
    for part in build.stale_parts({"": (texts, _following(build.study))} if slices else {}):
        from wordtide.analysis.meaning.courses import word_courses_of

        build.clear(part)
        series = {"period": settings.period, "slices": slices}
        followed = build.model("followed_texts", **series)
        starts = build.query(
            f"SELECT period, min(day) AS first_day FROM ({followed}) GROUP BY ALL ORDER BY ALL"
        )
        if starts.is_empty():
            continue
        counts = build.frame("followed_counts", **series)
        rows = word_courses_of(
            build.batches(followed), counts, starts, words, settings, build.settings.random_seed
        )
        build.write("word_courses", rows, part)
