"""The fixed wording that the study's texts share, recognized once for every analysis."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from wordtide.analysis.templates import HashedTexts
from wordtide.analysis.templates.labels import edge_bound, repeated_labels
from wordtide.analysis.templates.listing import longest_stretch, telling_phrases
from wordtide.analysis.templates.passages import repeated_passages
from wordtide.assets.step import step
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.language import stop_words
from wordtide.ingest.vocabulary import Vocabulary
from wordtide.resources.build import Build

# So many of the largest get a row in `templates`, and so many texts of each are read for its phrases.
_MOST_LISTED, _TEXTS_READ = 200, 500


def _settings(study: Study) -> object:
    return study.settings.templates.once, study.settings.templates.keep, Vocabulary.of(study)


@step(
    "template_texts",
    models=["study_texts", "template_texts", "templates"],
    reads=["raw_posts", "source_languages"],
    settings=_settings,
)
def templates(build: Build) -> None:
    if not build.settings.templates.once:
        build.clear("")
        return
    build.connection.register("repeats", _repeats(build))
    found = build.model("template_texts", kept=_kept_phrases(build))
    build.connection.execute(f"CREATE TEMP TABLE template_texts AS\n{found}")
    build.write("template_texts", "FROM template_texts")
    build.write("templates", _largest(build))


def _number_texts(build: Build) -> Iterator[pl.Series]:
    """Gives the study's texts as words, and by the last has made the view `numbered_texts` of them."""
    texts, staged, first = build.model("study_texts", members="true"), [], 0
    for batch in chain([build.query(f"{texts} LIMIT 0")], build.batches(texts)):
        staged += build.stage([batch.with_row_index("text", first).cast({"text": pl.Int64})])
        first += len(batch)
        yield batch["joined"].str.split(" ")
    build.connection.execute(
        "CREATE TEMP VIEW numbered_texts AS SELECT *, string_split(joined, ' ') AS words "
        f"FROM read_parquet({literal(staged)}, hive_partitioning = false)"
    )


def _repeats(build: Build) -> pl.DataFrame:
    texts = HashedTexts.of(_number_texts(build))
    candidates = edge_bound(texts)
    build.connection.register("sides", candidates["text", "closes"].unique())
    written = build.query(
        "SELECT text, closes, words, texts.author, fields[field] AS field FROM sides "
        "JOIN numbered_texts AS texts USING (text) "
        "JOIN (SELECT source, post_id, fields FROM raw_posts) USING (source, post_id)"
    )
    labels = repeated_labels(candidates, written, Vocabulary.of(build.study).tokens_of)
    return pl.concat(
        [
            labels.with_columns(kind=pl.lit("label")),
            repeated_passages(texts).with_columns(kind=pl.lit("passage")),
        ]
    )


def _kept_phrases(build: Build) -> list[str]:
    """As they would stand among a text's words, in any of the study's languages."""
    phrases = Vocabulary.of(build.study).phrases_of(build.settings.templates.keep, "templates.keep")
    stop_lists = [frozenset[str](), *map(stop_words, build.query("FROM source_languages")["language"])]
    spelled = {" ".join(it for it in words if it not in stops) for words in phrases for stops in stop_lists}
    return sorted(spelled - {""})


def _largest(build: Build) -> pl.DataFrame:
    largest = build.frame("templates", most=_MOST_LISTED, read=_TEXTS_READ)
    phrases = [
        telling_phrases(longest_stretch(**text) for text in texts) for texts in largest["sample"].to_list()
    ]
    return largest.with_columns(phrases=pl.Series(phrases, dtype=pl.List(pl.String)))
