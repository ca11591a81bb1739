"""What changed between two slices: pairs, words, and the pairs within each domain."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from wordtide.analysis.cascade.settings import Cascade
from wordtide.analysis.change import Changes, changed_communities, z_test
from wordtide.analysis.change.settings import Change
from wordtide.analysis.change.summary import summarize
from wordtide.analysis.shared.communities import Detector
from wordtide.analysis.slices.members import MEMBER_TABLES, slice_conditions
from wordtide.analysis.slices.thresholds import min_count_for
from wordtide.assets.slices import slice_members
from wordtide.assets.step import step
from wordtide.core.study import Study
from wordtide.resources.build import Build
from wordtide.resources.counting import TextTable, count_words, sorted_texts, weigh_by_author, words_in_pairs

_READS = ["comparisons", "slices", "slice_sizes", "slice_texts", "distinct_posts"]


class Comparison(NamedTuple):
    slice_a: str
    slice_b: str
    min_count: int


def change_settings(study: Study) -> object:
    return study.settings.pairs, study.settings.preset, study.settings[Change]


def counted_table(build: Build) -> TextTable:
    """The table whose rows a test of change counts. Occurrences need every copy of every field."""
    return "distinct_posts" if build.settings.pairs.weight == "texts" else "slice_texts"


@step(
    models=["distinct_posts"],
    reads=["comparisons", "slices", *MEMBER_TABLES],
    settings=slice_conditions,
)
def distinct_posts(build: Build) -> None:
    members = slice_members(build)
    compared = build.query(
        "SELECT slice, digest FROM slices WHERE slice IN (SELECT unnest([slice_a, slice_b]) FROM comparisons)"
    )
    for name in build.stale_parts(dict(compared.iter_rows())):
        posts = sorted_texts(build, name, members[name].condition, "distinct_posts")
        build.write_sorted("distinct_posts", posts, name)


def _stale_comparisons(build: Build, also_from: object = None) -> dict[str, Comparison]:
    rows = build.query(
        "SELECT comparison, slice_a, slice_b, sum(posts)::BIGINT, sum(words)::BIGINT FROM comparisons "
        "JOIN (FROM slices JOIN slice_sizes USING (slice)) ON slice IN (slice_a, slice_b) GROUP BY ALL"
    )
    wanted = {
        name: Comparison(a, b, min_count_for(build.settings, *size)) for name, a, b, *size in rows.iter_rows()
    }
    texts, settings = build.parts_of(counted_table(build)), change_settings(build.study)
    materials = {
        name: (sides, texts[sides.slice_a], texts[sides.slice_b], settings, also_from)
        for name, sides in wanted.items()
    }
    return {name: wanted[name] for name in build.stale_parts(materials)}


def compare(
    build: Build,
    sides: Sequence[Path],
    kind: Literal["words", "pairs", "domain"],
    words: pl.Series,
    min_count: int,
    phrases: Sequence[str] = (),
) -> tuple[Changes, pl.DataFrame]:
    """Test some sorted words, or their pairs, in two files of posts. In a domain, only posts that hold a pair count."""
    weights, totals = weigh_by_author(build, sides, kind, words, min_count, phrases)
    changes = z_test(weights, totals, build.settings[Change])
    deltas = changes.deltas
    spelled = deltas.with_columns(words.gather(deltas[end]).alias(end) for end in ("word_a", "word_b"))
    return changes._replace(deltas=spelled), totals


def _sides(build: Build, comparison: Comparison) -> list[Path]:
    return [build.path_of(counted_table(build), name) for name in comparison[:2]]


@step(
    "change_tests",
    reads=[*_READS, "bigram_tables"],
    settings=change_settings,
)
def ztest_deltas(build: Build) -> None:
    for name, comparison in _stale_comparisons(build).items():
        sides = _sides(build, comparison)
        words = words_in_pairs(build, count_words(build, sides), comparison.min_count)
        changes, totals = compare(build, sides, "pairs", words, comparison.min_count)
        build.write("ztest_deltas", changes.deltas.with_columns(comparison=pl.lit(name)), name)
        summary = summarize(changes, totals, comparison.min_count, build.settings.pairs)
        build.write("change_tests", summary.with_columns(comparison=pl.lit(name)), name)


@step(reads=_READS, settings=change_settings)
def word_deltas(build: Build) -> None:
    for name, comparison in _stale_comparisons(build).items():
        is_common = pl.col(build.settings.pairs.weight) >= comparison.min_count
        sides = _sides(build, comparison)
        words = count_words(build, sides).filter(is_common)["word"]
        deltas = compare(build, sides, "words", words, comparison.min_count)[0].deltas
        build.write("word_deltas", deltas.with_columns(comparison=pl.lit(name), word="word_a"), name)


def _detector(study: Study) -> Detector:
    cascade = study.settings[Cascade]
    return Detector(cascade.algorithm, cascade.weighted, study.settings.random_seed)


@step(reads=["ztest_deltas"], settings=_detector)
def delta_communities(build: Build) -> None:
    detector = _detector(build.study)
    for name in build.stale_parts(
        {name: (tests, detector) for name, tests in build.parts_of("ztest_deltas").items()}
    ):
        deltas = build.query("FROM ztest_deltas WHERE comparison = $1 AND significant", name)
        found = changed_communities(deltas, detector)
        build.write("delta_communities", found.with_columns(comparison=pl.lit(name)), name)


@step(reads=[*_READS, "domain_words"], settings=change_settings)
def domain_deltas(build: Build) -> None:
    domains = build.query(
        "SELECT seed, list(word ORDER BY word) FROM domain_words GROUP BY seed ORDER BY seed"
    )
    if domains.is_empty():
        build.stale_parts({})
        return
    for name, comparison in _stale_comparisons(build, also_from=domains.rows()).items():
        sides = _sides(build, comparison)
        deltas = pl.concat(
            compare(build, sides, "domain", pl.Series(words), comparison.min_count)[0].deltas.with_columns(
                seed=pl.lit(seed)
            )
            for seed, words in domains.iter_rows()
        )
        build.write("domain_deltas", deltas.with_columns(comparison=pl.lit(name)), name)
