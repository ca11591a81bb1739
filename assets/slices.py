"""The slices and comparisons, and each slice's distinct texts, words and word pairs."""

import polars as pl

from wordtide.analysis.slices.comparisons import list_comparisons
from wordtide.analysis.slices.members import (
    MEMBER_TABLES,
    SIDES_OF_A_BURST,
    Members,
    members_by_slice,
    slice_conditions,
)
from wordtide.analysis.slices.thresholds import min_count_for
from wordtide.analysis.themes.settings import Themes
from wordtide.analysis.variables.values import check_values
from wordtide.assets.named_communities import find_communities
from wordtide.assets.posts import token_recipe
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.core.seeds import SEED_SLICE
from wordtide.core.study import Study
from wordtide.resources.build import Build
from wordtide.resources.counting import common_pairs, count_words, sorted_texts, words_in_pairs
from wordtide.resources.drafts import as_stored

# With fewer posts than this, the weeks on one side of a burst are not worth a comparison.
_LEAST_POSTS_OF_A_SIDE = 20


def slice_members(build: Build) -> dict[str, Members]:
    return members_by_slice(build.study, build.connection)


@step(
    models=["slices"],
    reads=[*MEMBER_TABLES, "community_counts", "source_languages", "lexicon"],
    settings=slice_conditions,
)
def slices(build: Build) -> None:
    for name, declared in build.settings.slices.items():
        find_communities(build, f"slices.{name}", declared.communities)
        check_values(build.study, build.connection, f"slices.{name}.where", declared.where)
    recipe = token_recipe(build)
    found = pl.concat(
        build.frame("slices", slice=name, kind=members.kind, members=members.condition, recipe=recipe)
        for name, members in slice_members(build).items()
    )
    # A named day without posts gets its reason among the themes, and a seed among the domains.
    is_explained = pl.col("slice").is_in(list(build.settings[Themes].day_slices)) | (pl.col("kind") == "seed")
    found = found.filter((pl.col("posts") > 0) | ~is_explained)
    found = found.remove(pl.col("kind").is_in(SIDES_OF_A_BURST), pl.col("posts") < _LEAST_POSTS_OF_A_SIDE)
    for name in found.filter(pl.col("posts") == 0)["slice"]:
        first, last = found.filter(slice="all").select("first_day", "last_day").row(0)
        raise UserError(
            f"The slice {name!r} has no posts. Those of the study run from {first} to {last}: check its "
            "dates, sources, communities, `where` and query in study.toml."
        )
    build.write("slices", found)


def study_slices(build: Build) -> dict[str, str]:
    """The fingerprint of each slice's texts, but for the seeds' own slices, which serve only their domains."""
    return {
        name: texts
        for name, texts in build.parts_of("slice_texts").items()
        if not name.startswith(SEED_SLICE)
    }


def slice_names(build: Build) -> list[str]:
    return build.query("SELECT slice FROM slices ORDER BY slice")["slice"].to_list()


@step(
    reads=["slices", "burst_slices"],
    settings=lambda study: (study.settings.comparisons, study.settings[Themes].days),
)
def comparisons(build: Build) -> None:
    found = build.query("SELECT slice FROM burst_slices WHERE collection_change IS NULL ORDER BY first_day")
    build.write("comparisons", list_comparisons(build.settings, found["slice"].to_list(), slice_names(build)))


@step(models=["slice_texts"], reads=["slices", *MEMBER_TABLES], settings=slice_conditions)
def slice_texts(build: Build) -> None:
    members = slice_members(build)
    for name in build.stale_parts(dict(build.query("SELECT slice, digest FROM slices").iter_rows())):
        build.write_sorted("slice_texts", sorted_texts(build, name, members[name].condition), name)


@step(reads=["slice_texts"])
def word_counts(build: Build) -> None:
    for name in build.stale_parts(build.parts_of("slice_texts")):
        counts = count_words(build, [build.path_of("slice_texts", name)]).with_columns(slice=pl.lit(name))
        build.write_sorted("word_counts", [as_stored("word_counts", counts)], name)


def _pair_settings(study: Study) -> object:
    return study.settings.pairs, study.settings.preset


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
            build.settings, posts[name], size["words"].item(), of_seed=name.startswith(SEED_SLICE)
        )
        build.write("slice_sizes", size.with_columns(min_count=min_count), name)
        counts = build.query("SELECT word, count, texts FROM word_counts WHERE slice = $1", name)
        words = words_in_pairs(build, counts, min_count)
        pairs = (
            counted.with_columns(
                slice=pl.lit(name),
                word_a=words.gather(counted["word_a"]),
                word_b=words.gather(counted["word_b"]),
            )
            for counted in common_pairs(build, [build.path_of("slice_texts", name)], words, min_count)
        )
        build.write_sorted("bigram_tables", (as_stored("bigram_tables", piece) for piece in pairs), name)
