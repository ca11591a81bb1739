"""How far the domains and the significant pairs move when one setting does.

Each variant runs the very steps that made the study's own result. The slices and their texts stay as they are.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from operator import attrgetter
from typing import NamedTuple

import polars as pl

from wordtide.analysis.sensitivity.differences import Difference, domain_difference, pair_difference
from wordtide.analysis.sensitivity.settings import MOVE_PAIRS, VARIED, Sensitivity
from wordtide.analysis.sensitivity.variants import settings_read, variant_of
from wordtide.assets.cascade import community_levels, ego_networks, searched_slice, try_network
from wordtide.assets.change import ztest_deltas
from wordtide.assets.slices import bigram_tables, slice_texts, slices
from wordtide.assets.step import step
from wordtide.assets.trial import Trial
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.core.study import Study
from wordtide.resources.build import Build
from wordtide.tables import TABLES

_READS = sorted(
    {"domain_words", "cascade_levels", "unusable_seeds", "ztest_deltas", "change_tests"}.union(
        *(
            earlier.reads
            for earlier in (slices, slice_texts, bigram_tables, ego_networks, community_levels, ztest_deltas)
        )
    )
)
_WORDS = "SELECT word, strength FROM domain_words WHERE seed = $1"
_PAIRS = "SELECT word_a, word_b, z, significant FROM ztest_deltas WHERE comparison = $1"


class _Subject(NamedTuple):
    """A domain or a comparison."""

    column: str
    name: str
    min_count: int
    size: int
    made_from: str
    varied: tuple[str, ...]
    table: str
    """Where its gains and losses go."""
    repeat: Callable[[Build, Trial, str], tuple[int, Difference]]
    """Finds it again, and gives the threshold that the trial used."""


def _domain(build: Build, trial: Trial, seed: str) -> tuple[int, Difference]:
    searched = searched_slice(trial, seed)
    if (trial.settings.pairs, trial.settings.preset) != (build.settings.pairs, build.settings.preset):
        try_network(trial, seed)
        for reason in trial.query("SELECT reason FROM unusable_seeds WHERE seed = $1", seed)["reason"]:
            raise UserError(reason)
    trial.make(community_levels, seed)
    min_count = trial.query("SELECT min_count FROM slice_sizes WHERE slice = $1", searched).item()
    return min_count, domain_difference(build.query(_WORDS, seed), trial.query(_WORDS, seed))


def _comparison(build: Build, trial: Trial, name: str) -> tuple[int, Difference]:
    trial.make(ztest_deltas, name)
    tested, min_count = trial.query("SELECT tested, min_count FROM change_tests").row(0)
    if not tested:
        raise UserError(f"No pair reaches min_count = {min_count}, so none is tested.")
    return min_count, pair_difference(build.query(_PAIRS, name), trial.query(_PAIRS, name))


def _subjects(build: Build) -> Iterator[_Subject]:
    for seed, min_count, size in build.query(
        "SELECT seed, min_count, count(*) FROM domain_words "
        "JOIN (SELECT seed, slice FROM cascade_levels WHERE chosen) USING (seed) "
        "JOIN slice_sizes USING (slice) GROUP BY ALL"
    ).iter_rows():
        made_from = build.parts_of("community_levels")[seed]
        yield _Subject("seed", seed, min_count, size, made_from, tuple(VARIED), "sensitivity_words", _domain)
    for name, min_count, size in build.query(
        "SELECT comparison, min_count, risen + fallen FROM change_tests"
    ).iter_rows():
        made_from = build.parts_of("ztest_deltas")[name]
        yield _Subject(
            "comparison", name, min_count, size, made_from, MOVE_PAIRS, "sensitivity_pairs", _comparison
        )


def _settings(study: Study) -> object:
    asked = study.settings.get(Sensitivity)
    # Writing out a key at its default changes no result of the study's own, but does hold it under another preset.
    return asked and (
        asked,
        [settings_read(variant_of(study.settings, "preset", preset)) for preset in asked.preset],
    )


@step("sensitivity_words", "sensitivity_pairs", reads=_READS, settings=_settings)
def sensitivity(build: Build) -> None:
    if not (asked := build.settings.get(Sensitivity)):
        build.stale_parts({})
        return
    wanted, materials = {}, {}
    for subject in _subjects(build):
        for setting in subject.varied:
            own = subject.min_count if setting == "min_count" else attrgetter(VARIED[setting])(build.settings)
            for value in asked.values(setting, own):
                settings = variant_of(build.settings, setting, value)
                keys = {subject.column: subject.name, "setting": setting, "value": str(value)}
                wanted[fingerprint(keys)] = subject, settings, keys, own
                materials[fingerprint(keys)] = subject.made_from, settings_read(settings), own
    for part in build.stale_parts(materials):
        subject, settings, keys, own = wanted[part]
        build.clear(part)
        row = dict.fromkeys(column.name for column in TABLES["sensitivity"].columns)
        row |= keys | {"own_value": str(own), "own": subject.size}
        trial = Trial(build, settings, _READS)
        try:
            with closing(trial):
                row["min_count"], (counts, items) = subject.repeat(build, trial, subject.name)
        except UserError as error:
            # The sentences after the first tell how to mend study.toml, which is not at fault.
            row["reason"] = str(error).split(". ")[0].removesuffix(".") + "."
        else:
            row |= counts
            build.write(
                subject.table, items.with_columns(**{key: pl.lit(text) for key, text in keys.items()}), part
            )
        build.write("sensitivity", pl.DataFrame([row]), part)
