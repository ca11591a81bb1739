"""The posts that belong to each seed's domain, their number day by day, and the words for a wider search."""

import polars as pl

from wordtide.analysis.thresholds import SEASON_DAYS
from wordtide.assets.step import step
from wordtide.core.sql_text import literal
from wordtide.core.study import Study
from wordtide.ingest.slicing import holding_seed, query_condition
from wordtide.resources.build import Build


def _settings(study: Study) -> object:
    return query_condition(study), study.settings.pairs.radius, study.settings.cascade.membership


def _stale_seeds(build: Build, earlier: str, *also_from: str) -> list[str]:
    shared = [build.catalog.stamps[name].output for name in ("tokens", *also_from)], _settings(build.study)
    return build.stale_parts({seed: (part, shared) for seed, part in build.parts_of(earlier).items()})


def _is_general(build: Build, seed: str) -> bool:
    return build.query("SELECT len(languages) > 0 FROM domain_references WHERE seed = $1", seed).item()


@step(
    "domain_bars",
    models=["domain_posts", "post_scores", "domain_uses"],
    reads=["domain_weights", "domain_references"],
    settings=_settings,
)
def domain_posts(build: Build) -> None:
    read = query_condition(build.study, "")
    for seed in _stale_seeds(build, "community_levels"):
        build.clear(seed)
        if build.settings.cascade.membership == "score":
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
    from wordtide.analysis.membership import find_bar

    holds_seed = holding_seed(build.study, seed)
    scores = build.model("post_scores", seed=seed, read=read, holds_seed=holds_seed, days=SEASON_DAYS)
    build.connection.execute(f"CREATE OR REPLACE TEMP TABLE scored AS\n{scores}")
    distinct = build.query(
        "SELECT max(score) AS score, bool_or(holds_form) AS holds_form FROM scored GROUP BY digest"
    )
    posts = build.query(f"SELECT count(DISTINCT hash(words)) FROM tokens WHERE {read}").item()
    bar = find_bar(distinct, posts, is_general=_is_general(build, seed))
    build.write("domain_bars", pl.DataFrame({"seed": [seed], "bar": [bar]}), seed)
    return (
        "SELECT source, post_id, score, list_filter([subtheme], lambda it: it IS NOT NULL) AS subthemes FROM scored "
        f"WHERE holds_form OR score >= {literal(bar)}::DOUBLE"
    )


@step("subtheme_daily", models=["domain_daily", "subtheme_daily"], settings=_settings)
def domain_daily(build: Build) -> None:
    for seed in _stale_seeds(build, "domain_posts", "burst_slices"):
        for table in ("domain_daily", "subtheme_daily"):
            build.write(table, build.model(table, seed=seed, query=query_condition(build.study)), seed)


@step(models=["search_candidates"], reads=["domain_references"], settings=_settings)
def search_words(build: Build) -> None:
    from wordtide.analysis.wider_search import words_of_its_own, words_that_add

    for seed in _stale_seeds(build, "domain_posts"):
        if _is_general(build, seed):
            offers = words_of_its_own(seed, build.query("FROM domain_words WHERE seed = $1", seed))
        else:
            offers = words_that_add(build.frame("search_candidates", seed=seed))
        build.write("search_words", offers.with_row_index("place", 1).with_columns(seed=pl.lit(seed)), seed)
