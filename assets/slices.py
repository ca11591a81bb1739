"""Bursts, and the slices and comparisons that follow from them."""

from itertools import pairwise

import polars as pl

from wordtide.assets.named_communities import find_communities
from wordtide.assets.posts import token_recipe
from wordtide.assets.step import step
from wordtide.core.errors import UserError
from wordtide.core.seeds import SEED_SLICE
from wordtide.ingest.slicing import Members, members_by_slice, slice_conditions
from wordtide.resources.build import Build


@step("timeline", reads=["daily_counts", "community_counts"], settings=lambda study: study.settings.bursts)
def burst_slices(build: Build) -> None:
    from wordtide.analysis.bursts import find_bursts

    posts, collected = build.query("SELECT sum(posts), sum(collected) FROM daily_counts").row(0)
    if not posts and build.settings.languages:
        raise UserError(
            f"None of the {collected:,} posts is in {' or '.join(build.settings.languages)} and matches the query "
            f"{build.settings.query!r}. Widen those. The column tokens.language shows each post's language."
        )
    if not posts and build.settings.templates.exclude:
        raise UserError(
            f"Each of the {collected:,} posts is excluded under [templates] or fails the query "
            f"{build.settings.query!r}. Exclude less, or widen the query."
        )
    if not posts:
        raise UserError(
            f"None of the {collected:,} posts matches the query {build.settings.query!r}. It finds whole "
            "words: widen it with OR, or with a star as in vaccin*."
        )
    counts = build.query("SELECT source, community, day, followed AS posts, collected FROM community_counts")
    found = find_bursts(counts, build.settings.bursts)
    build.write("burst_slices", found.bursts)
    build.write("timeline", found.timeline)


def slice_members(build: Build) -> dict[str, Members]:
    return members_by_slice(build.study, build.connection)


@step(
    models=["slices"],
    reads=["burst_slices", "community_counts", "source_languages"],
    settings=slice_conditions,
)
def slices(build: Build) -> None:
    for name, declared in build.settings.slices.items():
        find_communities(build, f"slices.{name}", declared.communities)
    recipe = token_recipe(build)
    found = pl.concat(
        build.frame("slices", slice=name, kind=members.kind, members=members.condition, recipe=recipe)
        for name, members in slice_members(build).items()
    )
    # A named day without posts gets its reason among the themes, and a seed among the domains.
    is_explained = pl.col("slice").is_in(list(build.settings.themes.day_slices)) | (pl.col("kind") == "seed")
    found = found.filter((pl.col("posts") > 0) | ~is_explained)
    for name in found.filter(pl.col("posts") == 0)["slice"]:
        first, last = found.filter(slice="all").select("first_day", "last_day").row(0)
        raise UserError(
            f"The slice {name!r} has no posts. Those of the study run from {first} to {last}: check its "
            "dates, sources, communities and query in study.toml."
        )
    build.write("slices", found)


def study_slices(build: Build) -> dict[str, str]:
    """The fingerprint of each slice's texts, but for the seeds' own slices, which serve only their domains."""
    return {name: it for name, it in build.parts_of("slice_texts").items() if not name.startswith(SEED_SLICE)}


def resolve_slice(build: Build, key: str, name: str) -> str:
    """The slice that a setting names. With no burst, the cascade takes `all` for `bursts`."""
    known = build.query("SELECT slice FROM slices ORDER BY slice")["slice"].to_list()
    if name in known:
        return name
    if (key, name) == ("cascade.slice", "bursts"):
        return "all"
    raise UserError(f"study.toml: {key}: there is no slice {name!r}. The study has: {', '.join(known)}.")


@step(
    reads=["slices", "burst_slices"],
    settings=lambda study: (study.settings.comparisons, study.settings.themes.days),
)
def comparisons(build: Build) -> None:
    found = build.query("SELECT slice FROM burst_slices WHERE collection_change IS NULL ORDER BY first_day")
    bursts = found["slice"].to_list()
    rows = {f"{a} vs {b}": (a, b, "successive") for a, b in pairwise(bursts)}
    if len(bursts) > 2:
        rows[f"{bursts[0]} vs {bursts[-1]}"] = (bursts[0], bursts[-1], "first-last")
    days = [name for name in build.settings.themes.day_slices if name in build.query("FROM slices")["slice"]]
    rows |= {f"{a} vs {b}": (a, b, "declared") for a, b in pairwise(days)}
    for name, declared in build.settings.comparisons.items():
        a, b = (resolve_slice(build, f"comparisons.{name}.{side}", getattr(declared, side)) for side in "ab")
        rows[name] = (a, b, "declared")
    schema = dict.fromkeys(["comparison", "slice_a", "slice_b", "kind"], pl.String)
    build.write(
        "comparisons", pl.DataFrame([(name, *row) for name, row in rows.items()], schema, orient="row")
    )
