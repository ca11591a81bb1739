"""Each slice's distinct texts, their words and their word pairs."""

import polars as pl

from wordtide.analysis.thresholds import scaled_min_count, seed_min_count
from wordtide.assets.slices import slice_members
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.core.seeds import SEED_SLICE
from wordtide.core.study import Study
from wordtide.ingest.slicing import slice_conditions
from wordtide.resources.build import Build
from wordtide.resources.counting import common_pairs, count_words, sorted_texts, words_in_pairs
from wordtide.resources.drafts import as_stored


@step(models=["slice_texts"], reads=["slices", "burst_slices"], settings=slice_conditions)
def slice_texts(build: Build) -> None:
    members = slice_members(build)
    for name in build.stale_parts(dict(build.query("SELECT slice, digest FROM slices").iter_rows())):
        build.write_sorted("slice_texts", sorted_texts(build, name, members[name].condition), name)


@step(reads=["slice_texts"])
def word_counts(build: Build) -> None:
    for name in build.stale_parts(build.parts_of("slice_texts")):
        counts = count_words(build, [build.path_of("slice_texts", name)]).with_columns(slice=pl.lit(name))
        build.write_sorted("word_counts", [as_stored("word_counts", counts)], name)


def counts_in(build: Build, *slices: str) -> pl.DataFrame:
    """Each word's `count` and `texts` in some slices together."""
    return build.query(
        "SELECT word, sum(count)::BIGINT AS count, sum(texts)::BIGINT AS texts FROM word_counts "
        "WHERE slice IN (SELECT unnest($1)) GROUP BY word",
        list(slices),
    )


def _pair_settings(study: Study) -> object:
    return study.settings.pairs, study.settings.preset


def min_count_for(build: Build, posts: int, words: int, *, of_seed: bool = False) -> int:
    scaled = seed_min_count(words) if of_seed else scaled_min_count(build.settings.preset, posts, words)
    return build.settings.pairs.min_count or scaled


@step("slice_sizes", models=["slice_sizes"], reads=["slices"], settings=_pair_settings)
def bigram_tables(build: Build) -> None:
    posts = dict(build.query("SELECT slice, posts FROM slices").iter_rows())
    settings = _pair_settings(build.study)
    for name in build.stale_parts(
        {name: (texts, settings) for name, texts in build.parts_of("slice_texts").items()}
    ):
        size = build.frame("slice_sizes", slice=name)
        if name == "all" and not size["words"].item():
            raise UserError(
                "No word is left in any post once links, stop words and the lists under [text] are applied. "
                "Check those lists, and which column is read as the text."
            )
        min_count = min_count_for(
            build, posts[name], size["words"].item(), of_seed=name.startswith(SEED_SLICE)
        )
        build.write("slice_sizes", size.with_columns(min_count=min_count), name)
        words = words_in_pairs(build, counts_in(build, name), min_count)
        pairs = (
            counted.with_columns(
                slice=pl.lit(name),
                word_a=words.gather(counted["word_a"]),
                word_b=words.gather(counted["word_b"]),
            )
            for counted in common_pairs(build, [build.path_of("slice_texts", name)], words, min_count)
        )
        build.write_sorted("bigram_tables", (as_stored("bigram_tables", it) for it in pairs), name)
