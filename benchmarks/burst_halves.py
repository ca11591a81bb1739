"""The order of uptake and the marking words, on random halves of the posts of real bursts.

python benchmarks/burst_halves.py [--develop] [FOLDER]

Halves differ by chance alone, so what is found in them is a false alarm, until one is shifted or given a word.
"""

import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from statistics import fmean

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import duckdb
import numpy as np
import polars as pl
from helpers.studies import CORPORA, make, write_settings

import wordtide
from wordtide import dbt_like_sql
from wordtide.analysis.leads.uptake import GROUPS, judged, uptake
from wordtide.analysis.leads.uptake_members import Members, Window, window_of
from wordtide.analysis.profiles.keyness import marking_terms
from wordtide.analysis.profiles.reference import during
from wordtide.analysis.slices.members import followed_condition
from wordtide.settings import load_study

SEARCHES = {
    "congress-tweets/2019.csv.zst": ["impeach*", "mueller", "shutdown", "gun OR guns", "syria", "cummings"],
    "congress-tweets/2020.csv.zst": ["impeach*", "iran", "floyd", "postal OR usps", "ginsburg", "vaccine"],
    "health-news-tweets.csv.gz": ["ebola", "measles"],
}
_BURSTS_A_SEARCH, _LEAST_POSTS, _SPLITS = 3, 150, 4
# The share of the authors who are in the second part, the hours by which it is late, and whether it has only dates.
CASES = [
    (0.5, 0, False),
    (0.15, 0, False),
    (0.5, 0, True),
    (0.5, 3, False),
    (0.5, 12, False),
    (0.5, 24, False),
    (0.5, 72, False),
    (0.85, 24, False),
    (0.5, 24, True),
]
_PLANTED_SHARE = 0.05

Outcomes = dict[str, list[tuple[float, ...]]]


def real_bursts(folder: Path, *, develop: bool) -> Iterator[tuple[Window, pl.DataFrame, pl.DataFrame]]:
    """Each burst's window, all rows of `tokens` that its search finds, and its own distinct posts."""
    for number, (file, searches) in enumerate(SEARCHES.items()):
        for query in searches if develop == ("2019" in file) else ():
            study = folder / str(number)
            write_settings(study, sources={"posts": {"paths": [str(CORPORA / file)]}}, query=query)
            make(study, "burst_slices", "templates")
            results = wordtide.open(study)
            with warnings.catch_warnings(action="ignore"), results.connect() as connection:
                followed = followed_condition(load_study(study).with_forms(connection))
            posts = results.sql(f"SELECT source, post_id, posted_at, author FROM tokens WHERE {followed}")
            periods = results.burst_slices["first_day", "last_day"].rows()
            span = results.timeline["day"].min(), results.timeline["day"].max()
            large = results.burst_slices.filter(
                pl.col("collection_change").is_null(), pl.col("posts") >= _LEAST_POSTS
            )
            for name, *days in large.top_k(_BURSTS_A_SEARCH, by="posts")[
                "slice", "first_day", "last_day"
            ].rows():
                own = results.sql(dbt_like_sql.render("own_words", members=f"{during(days)} AND {followed}"))
                yield window_of(name, tuple(days), periods, span), posts.sort("post_id"), own.sort("post_id")


def in_second_part(posts: pl.DataFrame, share: float, seed: int) -> pl.Series:
    """By author, or by post where there is none."""
    voices = posts.select(pl.coalesce("author", "post_id").rank("dense")).to_series().to_numpy()
    return pl.Series(np.random.default_rng(seed).random(voices.max() + 1)[voices] < share)


def leaders(window: Window, posts: pl.DataFrame) -> tuple[str | None, ...]:
    """The community that is ahead by Wordtide, by its first post in the burst, and by its peak day."""
    tokens = posts.with_columns(day=pl.col("posted_at").dt.date())
    daily = tokens.group_by("source", "community", "day").agg(followed=pl.len(), collected=pl.len())
    members, ours = Members(daily).of(window), None
    if members:
        with duckdb.connect() as connection:
            connection.register("tokens", tokens)
            connection.register(
                "stamps", connection.sql(dbt_like_sql.render("date_stamps", timezone="UTC")).pl()
            )
            given = {
                "sources": [],
                "communities": ["first", "second"],
                "first_day": window.days[0],
                "last_day": window.days[-1],
            }
            counts = dbt_like_sql.render(
                "hourly_counts", members="true", community="community", timezone="UTC", groups=GROUPS, **given
            )
            _, pairs = uptake(window, members, connection.sql(counts).pl(), 0)
        ours = judged(pairs, 0.05).filter("significant")["member_a"].first()
    own = tokens.filter(pl.col("day").is_between(window.first_day, window.last_day))
    times = own.group_by("community").agg(pl.col("posted_at").min(), pl.col("day").mode().min())
    plain = (
        times.sort(by)["community"][0] if times[by].n_unique() > 1 else None for by in ("posted_at", "day")
    )
    return ours, *plain


def score_order(window: Window, posts: pl.DataFrame, outcomes: Outcomes) -> None:
    for share, hours, is_bare in CASES:
        case = f"Parts of {1 - share:.0%} and {share:.0%}, the second{' with dates alone and' if is_bare else ''}"
        for seed in range(_SPLITS):
            is_second, late = in_second_part(posts, share, seed), pl.col("posted_at") + timedelta(hours=hours)
            split = posts.with_columns(
                community=pl.when(is_second).then(pl.lit("second")).otherwise(pl.lit("first")),
                posted_at=pl.when(is_second)
                .then(late.dt.truncate("1d") if is_bare else late)
                .otherwise("posted_at"),
            )
            found = leaders(window, split)
            if hours:
                outcomes[f"{case} {hours} hours late: right"].append(tuple(one == "first" for one in found))
                outcomes["All shifted parts: wrong"].append(tuple(one == "second" for one in found))
            else:
                outcomes[f"{case} not late: a leader named"].append(tuple(one is not None for one in found))


def score_words(own: pl.DataFrame, outcomes: Outcomes) -> None:
    """The baseline is the same test without the authors, which is the plain log-likelihood ratio."""
    if own["author"].is_null().all():
        return
    for seed in range(_SPLITS):
        is_second = in_second_part(own, 0.5, seed)
        half, reference = own.filter(is_second), own.filter(~is_second)
        chosen = pl.Series(np.random.default_rng(seed).random(len(half)) < _PLANTED_SHARE)
        planted = half.with_columns(
            words=pl.when(chosen).then(pl.col("words").list.concat(pl.lit("quux"))).otherwise("words")
        )
        spammed = planted.with_columns(author=pl.when(chosen).then(pl.lit("spammer")).otherwise("author"))
        for case, posts in {
            "Halves: any marking word": half,
            "A word planted in 5% of one half's posts: found": planted,
            "The same, all by one author: found": spammed,
        }.items():
            sides = posts, posts.with_columns(author=pl.lit(None, pl.String))
            found = (marking_terms(side, reference).drop_nulls("keyness")["term"] for side in sides)
            outcomes[case].append(
                tuple(len(terms) > 0 if posts is half else "quux" in terms for terms in found)
            )


def scores(folder: Path, *, develop: bool = False) -> tuple[int, Outcomes]:
    """The number of bursts, and each case's trials: Wordtide's outcome, and then the baselines'."""
    outcomes: Outcomes = defaultdict(list)
    bursts = list(real_bursts(folder, develop=develop))
    for window, posts, _ in bursts:
        score_order(window, posts, outcomes)
    for *_, own in bursts:
        score_words(own, outcomes)
    return len(bursts), outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = [argument for argument in sys.argv[1:] if argument != "--develop"]
        count, found = scores(Path(kept[0] if kept else scratch), develop="--develop" in sys.argv)
    print(f"{count} bursts\n| Case | Trials | Wordtide | Baselines |\n|---|---|---|---|")
    for name, trials in found.items():
        ours, *others = (f"{fmean(column):.1%}" for column in zip(*trials, strict=True))
        print(f"| {name} | {len(trials)} | {ours} | {', '.join(others)} |")
