"""The measures that are a classifier's label."""

import logging
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import PureWindowsPath

import numpy as np
import polars as pl

from wordtide.analysis.measures.definition import Definition
from wordtide.analysis.measures.model_definition import ModelMeasure
from wordtide.analysis.measures.model_labels import Classifier, answers, judged_languages, yes_labels
from wordtide.analysis.measures.settings import MAX_TEXTS, Measure, of_kind
from wordtide.assets.step import step
from wordtide.core.fingerprint import fingerprint
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.core.wording import counted
from wordtide.resources import text_classifier
from wordtide.resources.build import Build
from wordtide.resources.catalog import Catalog
from wordtide.resources.neural import model_folder, model_identity, require_model
from wordtide.resources.readings import READINGS_FILE, Reading, Readings, open_readings

_SECONDS_A_REPORT = 30

log, detail = logging.getLogger("wordtide"), logging.getLogger("wordtide.detail")


def _asked(study: Study, measure: Measure) -> str:
    return fingerprint(model_identity(str(measure.model), study.folder), measure.revision)


def _settings(study: Study) -> object:
    return {name: (one, _asked(study, one)) for name, one in of_kind(study.settings, "model").items()}


def _refuse_early(study: Study, catalog: Catalog) -> None:
    """Tell of a missing extra or folder before any step runs. A study that has readings may need neither."""
    if not (catalog.rows("measure_models") or (study.folder / READINGS_FILE).exists()):
        for name, measure in of_kind(study.settings, "model").items():
            require_model(str(measure.model), study.folder, f"measures.{name}.model")


@step(
    "measure_models",
    models=["model_posts", "model_sample", "unread_texts"],
    settings=_settings,
    outside=_refuse_early,
)
def model_scores(build: Build) -> None:
    measures = of_kind(build.settings, "model")
    posts = [build.catalog.stamps[name].output for name in ("raw_posts", "query_matches")]
    stale = build.stale_parts(
        {name: (one, _asked(build.study, one), posts) for name, one in measures.items()}
    )
    if not stale:
        return
    with open_readings(build.study.folder) as readings:
        build.connection.execute(f"CREATE TEMP TABLE posts AS {build.model('model_posts')}")
        # All are checked before any model starts to read.
        for row, classifier in _plans(build, {name: measures[name] for name in stale}, readings):
            _judge(build, row, measures[row.measure], classifier, readings)


def _plans(
    build: Build, measures: dict[str, Measure], readings: Readings
) -> list[tuple[ModelMeasure, Classifier]]:
    """What each measure is to judge, and its model. A model stays at the revision that first read for the study."""
    known, plans = dict(readings.classifiers()), []
    languages = dict(
        build.query("SELECT language, count(*) FROM posts GROUP BY 1 ORDER BY 2 DESC, 1").iter_rows()
    )
    for name, measure in measures.items():
        model, asked = str(measure.model), _asked(build.study, measure)
        if asked not in known:
            key = f"measures.{name}.model"
            known[asked] = text_classifier.describe(model, measure.revision, build.study.folder, key)
        classifier = known[asked]
        yes = yes_labels(name, measure, classifier)
        judged = judged_languages(name, measure, classifier, languages)
        row = ModelMeasure(
            measure=name,
            model=PureWindowsPath(model).name if model_folder(model, build.study.folder) else model,
            revision=classifier.revision,
            hypothesis=measure.hypothesis,
            labels=classifier.labels,
            yes_labels=yes,
            is_multi_label=classifier.is_multi_label,
            languages=judged,
            are_languages_known=bool(measure.languages) or classifier.languages is not None,
            **build.frame("model_sample", known=_in(judged), most=measure.max_texts or MAX_TEXTS).row(
                0, named=True
            ),
        )
        plans.append((row, classifier))
    return plans


def _in(languages: list[str]) -> str:
    return f"language IN {literal(languages)}" if languages else "true"


def _judge(
    build: Build, row: ModelMeasure, measure: Measure, classifier: Classifier, readings: Readings
) -> None:
    sample = (
        "(SELECT source, day, post_id, digest::VARCHAR AS digest FROM posts "
        f"WHERE {_in(row.languages)} AND posts.digest IS NOT NULL AND 2 ** depth >= {row.one_in})"
    )
    reader = fingerprint(classifier.revision, measure.hypothesis)
    unread = build.query(f"SELECT DISTINCT ON (digest) * FROM {sample}").filter(
        ~pl.col("digest").is_in([reading.digest for reading in readings.of(reader)])
    )
    if len(unread):
        key = f"measures.{row.measure}.model"
        scorer = text_classifier.Scorer(
            str(measure.model), classifier, measure.hypothesis, build.study.folder, key
        )
    if row.judged:
        readings.remember(_asked(build.study, measure), classifier)
    if len(unread):
        build.connection.register("unread", unread)
        pieces = build.batches(build.model("unread_texts"))
        read = (reading for piece in pieces for reading in scorer.read(dict(piece.iter_rows())))
        readings.add(reader, _with_progress(row.measure, read, len(unread)))
    build.connection.register("texts", _answered(readings.of(reader), classifier, row.yes_labels))
    scored = f"FROM {sample} JOIN texts USING (digest)"
    build.write("model_scores", f"SELECT {literal(row.measure)} AS measure, * {scored}", row.measure)
    row = replace(row, truncated=build.query(f"SELECT count(*) {scored} WHERE is_truncated").item())
    build.write("measure_models", pl.DataFrame([asdict(row)]), row.measure)
    if notice := row.notice():
        log.warning("measures.%s: %s", row.measure, notice)


def _answered(readings: list[Reading], classifier: Classifier, yes: list[str]) -> pl.DataFrame:
    scores = np.array([reading.scores for reading in readings], np.float64).reshape(
        -1, len(classifier.labels)
    )
    is_yes, score = answers(scores, classifier, yes)
    return pl.DataFrame(
        {
            "digest": pl.Series([reading.digest for reading in readings], dtype=pl.String),
            "is_truncated": pl.Series([reading.is_truncated for reading in readings], dtype=pl.Boolean),
            "is_yes": is_yes,
            "score": score,
            "scores": scores,
        }
    )


def _with_progress(name: str, readings: Iterable[Reading], total: int) -> Iterator[Reading]:
    detail.info(
        "%s: the model reads %s. What it has read is kept if you stop.", name, counted(total, "new text")
    )
    start = told = time.monotonic()
    for done, reading in enumerate(readings, 1):
        yield reading
        if (now := time.monotonic()) - told >= _SECONDS_A_REPORT:
            told, minutes = now, round((now - start) * (total - done) / done / 60)
            detail.info(
                "%s: %s of %s, and about %d min to go.", name, f"{done:,}", f"{total:,}", max(minutes, 1)
            )


def model_definitions(build: Build) -> list[Definition]:
    """For the step `measures`, which reads `measure_models` and `model_scores`."""
    made_from = build.parts_of("model_scores")
    rows = build.query("FROM measure_models").iter_rows(named=True) if made_from else ()
    return [ModelMeasure(**row).definition(made_from[row["measure"]]) for row in rows]
