"""Each seed's network, its domain, and the posts that belong to that."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import polars as pl

from wordtide.analysis.cascade.choices import (
    review_statuses,
    saved_choices,
    seed_choices,
    settings_choices,
    with_phrases,
)
from wordtide.analysis.cascade.settings import Cascade, Review
from wordtide.analysis.cascade.thresholds import MIN_TEXTS, SEASON_DAYS
from wordtide.analysis.cascade.unusable_seeds import SeedUse, similar_words, why_unusable
from wordtide.analysis.slices.comparisons import resolve_slice
from wordtide.analysis.slices.members import (
    MEMBER_TABLES,
    holding_any,
    holding_seed,
    query_condition,
    seed_words,
    slice_conditions,
)
from wordtide.assets.slices import bigram_tables, slice_members, slice_names, slice_texts, slices, word_counts
from wordtide.assets.step import step
from wordtide.assets.trial import Trial
from wordtide.core.errors import UserError
from wordtide.core.fingerprint import fingerprint
from wordtide.core.seeds import SEED_SLICE, with_similar_words
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.words.word_forms import WordForms
from wordtide.resources.build import Build
from wordtide.resources.counting import count_words, passing_texts


def _named_slice(build: Build) -> str:
    return resolve_slice("cascade.slice", build.settings[Cascade].slice, slice_names(build))


def searched_slice(build: Build, seed: str) -> str:
    """The slice whose pairs are a seed's network."""
    named = _named_slice(build)
    return SEED_SLICE + seed if build.settings[Cascade].scope == "seed" else named


def _network_settings(study: Study) -> object:
    # The reason why a seed has no network depends on the query too.
    has_query = bool(study.settings.query.strip())
    return study.settings[Cascade].model_dump(include={"slice", "scope", "steps"}), has_query


@step(
    "unusable_seeds",
    models=["ego_networks", "seed_use", "commonest_words"],
    reads=["slices"],
    settings=lambda study: (seed_words(study), _network_settings(study)),
)
def ego_networks(build: Build) -> None:
    seeds, cascade = seed_words(build.study), build.settings[Cascade]
    if seeds and build.query(f"SELECT 1 FROM tokens WHERE {holding_any(seeds)} LIMIT 1").is_empty():
        # Where not one seed is a word of any post, the cause is a slip, and there is nothing to follow.
        raise UserError(with_similar_words(*why_no_network(build, seeds[0], "all").row(0)[1:]))
    pairs, tokens = build.parts_of("bigram_tables"), build.catalog.stamps["tokens"].output
    names = {seed: searched_slice(build, seed) for seed in seeds}
    for seed in build.stale_parts(
        {
            seed: (name, pairs.get(name, tokens), _network_settings(build.study))
            for seed, name in names.items()
        }
    ):
        build.clear(seed)
        min_texts = MIN_TEXTS if cascade.scope == "seed" else 1
        network = build.frame(
            "ego_networks", slice=names[seed], seed=seed, steps=cascade.steps, min_texts=min_texts
        )
        if network.is_empty():
            build.write("unusable_seeds", why_no_network(build, seed, names[seed]), seed)
        else:
            build.write("ego_networks", network, seed)


def try_network(trial: Trial, seed: str) -> None:
    """Make a seed's network anew, and first its slice where the study has none."""
    searched = searched_slice(trial, seed)
    if searched not in trial.parts_of("slice_texts"):
        trial.make(slices, searched)
        # A seed without posts gets no slice, and then its reason from `ego_networks`.
        for earlier in (slice_texts, word_counts) if searched in slice_names(trial) else ():
            trial.make(earlier, searched)
    if searched in slice_names(trial):
        trial.make(bigram_tables, searched)
    trial.make(ego_networks, seed)


def why_no_network(build: Build, seed: str, searched: str) -> pl.DataFrame:
    """A seed's row of `unusable_seeds`."""
    use = SeedUse(*build.frame("seed_use", seed=seed, slice=searched).row(0))
    similar = similar_words(seed, build.frame("commonest_words")["word"].to_list()) if use.is_absent else []
    row = seed, why_unusable(seed, use, _named_slice(build), build.settings), similar
    return pl.DataFrame(
        [row], {"seed": pl.String, "reason": pl.String, "similar_words": pl.List(pl.String)}, orient="row"
    )


def _comparable_posts(build: Build, seed: str) -> str:
    """A condition for the posts in the languages that a seed is used in, whatever the study's query."""
    read = query_condition(build.study, "") if build.settings[Cascade].scope == "seed" else "true"
    if build.query("SELECT count(DISTINCT language) FROM tokens").item() == 1:
        return read
    return f"{read} AND language IN {literal(build.frame('seed_languages', seed=seed)['language'].to_list())}"


def _word_counter(build: Build) -> Callable[..., pl.DataFrame]:
    """Counts the words of some posts. The seeds share each file of texts, and each count."""
    is_whole = build.query(
        "SELECT posts = (SELECT count(*) FROM tokens) FROM slices WHERE slice = 'all'"
    ).item()

    @cache
    def texts_of(members: str) -> Path:
        if is_whole and members == "true":
            return build.path_of("slice_texts", "all")
        return passing_texts(build, members)

    @cache
    def counts(members: str, without: str | None = None) -> pl.DataFrame:
        return count_words(build, [texts_of(members)], without=without)

    return counts


def _cascade_settings(study: Study) -> object:
    return study.settings[Cascade], study.settings.random_seed, seed_choices(study), slice_conditions(study)


@step(
    "cascade_levels",
    "seed_senses",
    "domain_words",
    "domain_references",
    "domain_weights",
    models=["seed_languages", "chosen_texts", "seed_texts"],
    reads=["ego_networks", "slices", "timeline", *MEMBER_TABLES],
    settings=_cascade_settings,
    follows=dict.fromkeys(["cascade_levels", "domain_words", "domain_weights"], "community_levels"),
)
def community_levels(build: Build) -> None:
    settings, choices = build.settings, seed_choices(build.study)
    stamps = [build.catalog.stamps[name].output for name in ("tokens", "templates", "burst_slices")]
    shared = fingerprint(stamps, settings[Cascade], settings.random_seed, query_condition(build.study, ""))
    networks, counts = build.parts_of("ego_networks"), _word_counter(build)
    usable = build.query("SELECT DISTINCT seed FROM ego_networks")["seed"]
    for seed in build.stale_parts({seed: (networks[seed], shared, choices[seed]) for seed in usable}):
        build.clear(seed)
        name = searched_slice(build, seed)
        for table, rows in _find_domain(build, seed, name, choices[seed], counts).items():
            build.write(table, rows.with_columns(seed=pl.lit(seed), slice=pl.lit(name)), seed)


def _find_domain(
    build: Build, seed: str, name: str, choices: Review, counts: Callable[..., pl.DataFrame]
) -> dict[str, pl.DataFrame]:
    from wordtide.analysis.cascade.domain import JudgedTexts, find_domain, from_own_posts
    from wordtide.analysis.cascade.membership import spelled_alike
    from wordtide.analysis.cascade.reference import Reference
    from wordtide.analysis.cascade.seed_posts import posts_of

    settings, comparable = build.settings[Cascade], _comparable_posts(build, seed)
    alike = spelled_alike(seed, counts(comparable)["word"])
    holds_seed = holding_seed(build.study, seed)

    def words_of(members: str) -> pl.DataFrame:
        texts = build.model("seed_texts", searched=members, members="true", holds_seed=holds_seed)
        return posts_of(build.one_or_more_batches(texts), alike)

    posts = words_of(f"{comparable} AND ({holds_seed} OR {holding_any(alike)})")
    if settings.scope == "seed":
        searched = words_of(f"{comparable} AND {slice_members(build)[name].condition}")
        burst_days = build.query(
            "SELECT day FROM timeline JOIN burst_slices ON burst = slice WHERE collection_change IS NULL"
        )
        judged = from_own_posts(
            posts, searched, counts(comparable), burst_days["day"], WordForms(build.study)
        )
        del searched  # The cascade needs its room.
    else:
        chosen = build.model("chosen_texts", slice=name)
        texts = build.query(f"SELECT words FROM (\n{chosen}) WHERE list_contains(words, $1)", seed)["words"]
        judged = JudgedTexts(texts, Reference(counts(comparable, without=seed), []))
    edges = build.query("SELECT word_a, word_b, weight FROM ego_networks WHERE seed = $1", seed)
    choices = with_phrases(build.study, seed, choices, edges)
    return find_domain(seed, edges, posts, judged, settings, choices, build.settings.random_seed)


@step(models=["domain_edges"], reads=["cascade_levels"])
def domain_edges(build: Build) -> None:
    for seed in build.stale_parts(build.parts_of("community_levels")):
        name = build.query("SELECT slice FROM cascade_levels WHERE seed = $1 AND chosen", seed).item()
        build.write("domain_edges", build.model("domain_edges", slice=name, seed=seed), seed)


def _membership_settings(study: Study) -> object:
    return query_condition(study), study.settings.pairs.radius, study.settings[Cascade].membership


def _stale_seeds(build: Build, earlier: str, *also_from: str) -> list[str]:
    shared = (
        [build.catalog.stamps[name].output for name in ("tokens", *also_from)],
        _membership_settings(build.study),
    )
    return build.stale_parts({seed: (part, shared) for seed, part in build.parts_of(earlier).items()})


def _is_general(build: Build, seed: str) -> bool:
    return build.query("SELECT len(languages) > 0 FROM domain_references WHERE seed = $1", seed).item()


@step(
    "domain_bars",
    models=["domain_posts", "post_scores", "domain_uses"],
    reads=["domain_weights", "domain_references"],
    settings=_membership_settings,
)
def domain_posts(build: Build) -> None:
    read = query_condition(build.study, "")
    for seed in _stale_seeds(build, "community_levels"):
        build.clear(seed)
        if build.settings[Cascade].membership == "score":
            members = _scored_members(build, seed, read)
        else:
            members = (
                "SELECT source, post_id, NULL AS score, list_sort(list_distinct(list(subtheme))) AS subthemes "
                f"FROM (\n{build.model('domain_uses', seed=seed, query=read)}) GROUP BY source, post_id"
            )
        build.connection.execute(f"CREATE OR REPLACE TEMP VIEW members AS {members}")
        conditions = {"query": query_condition(build.study), "holds_seed": holding_seed(build.study, seed)}
        build.write("domain_posts", build.model("domain_posts", seed=seed, **conditions), seed)


def _scored_members(build: Build, seed: str, read: str) -> str:
    from wordtide.analysis.cascade.membership import find_threshold

    holds_seed = holding_seed(build.study, seed)
    scores = build.model("post_scores", seed=seed, read=read, holds_seed=holds_seed, days=SEASON_DAYS)
    build.connection.execute(f"CREATE OR REPLACE TEMP TABLE scored AS\n{scores}")
    # A text counts once a day. Were a weekly listing one text, a few of the seed's posts in it would bring in all.
    distinct = build.query(
        "SELECT max(score) AS score, bool_or(holds_form) AS holds_form FROM scored GROUP BY digest, day"
    )
    posts = build.query(f"SELECT count(DISTINCT hash(words, day)) FROM tokens WHERE {read}").item()
    bar = find_threshold(distinct, posts, is_general=_is_general(build, seed))
    build.write("domain_bars", pl.DataFrame({"seed": [seed], "bar": [bar]}), seed)
    return (
        "SELECT source, post_id, score, list_filter([subtheme], lambda one: one IS NOT NULL) AS subthemes "
        f"FROM scored WHERE holds_form OR score >= {literal(bar)}::DOUBLE"
    )


@step("subtheme_daily", models=["domain_daily", "subtheme_daily"], settings=_membership_settings)
def domain_daily(build: Build) -> None:
    for seed in _stale_seeds(build, "domain_posts", "burst_slices"):
        for table in ("domain_daily", "subtheme_daily"):
            build.write(table, build.model(table, seed=seed, query=query_condition(build.study)), seed)


@step(models=["search_candidates"], reads=["domain_references"], settings=_membership_settings)
def search_words(build: Build) -> None:
    from wordtide.analysis.cascade.wider_search import exclusive_words, words_that_add

    for seed in _stale_seeds(build, "domain_posts"):
        if _is_general(build, seed):
            offers = exclusive_words(seed, build.query("FROM domain_words WHERE seed = $1", seed))
        else:
            offers = words_that_add(build.frame("search_candidates", seed=seed))
        build.write("search_words", offers.with_row_index("place", 1).with_columns(seed=pl.lit(seed)), seed)


@step(reads=["domain_words"], settings=lambda study: (settings_choices(study), saved_choices(study)))
def domain_review(build: Build) -> None:
    build.write(
        "domain_review",
        review_statuses(build.study, build.query("SELECT seed, word, added FROM domain_words")),
    )
