"""The scorecard's rows for corrected shares. The headlines' tags stand in for a coder, and a search is the measure."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl
from domain_scores import Scores
from helpers.planted_codes import planted_posts, share_from, with_a_draw
from helpers.studies import make, write_settings
from labelled_corpora import Corpus, headlines
from scipy.stats import binom, binomtest

from wordtide.analysis.coding.intervals import (
    Cell,
    added,
    among_posts_like_these,
    corrected_share,
    precision,
    recall,
)
from wordtide.analysis.coding.limits import LEAST_CODED, SAMPLE_SIZE
from wordtide.analysis.coding.sampling import draw_sample
from wordtide.resources.coding.draws import DRAWN_FROM, key_posts, scored_posts
from wordtide.resources.warehouse import Warehouse

TRIALS, _REDRAWS = 1000, 400
_RARE = 0.01
# The kinds of post in a stratum: a true no and a true yes outside a group, and the same inside it.
_ALL, _OUTSIDE, _INSIDE = slice(4), slice(2), slice(2, 4)


def tagged_headlines(*, develop: bool) -> Iterator[Corpus]:
    yield headlines(2017 if develop else 2018, with_common=True, kept=["section"])


def corrected(corpus: Corpus, folder: Path) -> Scores:
    """Each subject's sample is drawn many times, by the strata and sizes that `wordtide code` gives it."""
    random, scores, details = np.random.default_rng(1), [], []
    for subject, posts in _measured(corpus, folder):
        share = posts["truth"].mean()
        score = {"share": share, "raw": posts["is_yes"].mean() / share} | _trials(posts, random)
        # With these the strata tell nothing, and every miss can hide among the far noes.
        blind = posts.with_columns(score=random.random(len(posts)))
        score |= {"blind": _trials(blind, random, whole_only=True)["covers"]}
        scores.append(score | differences(posts, np.random.default_rng(1)))
        details.append(
            f"{subject}: " + ", ".join(f"{name} {value:.3f}" for name, value in scores[-1].items())
        )
    every = pl.DataFrame(scores)
    sets = {
        "all": every,
        "rare": every.filter(pl.col("share") < _RARE),
        "commoner": every.filter(pl.col("share") >= _RARE),
        "off by half": every.filter(~pl.col("raw").is_between(0.5, 1.5, closed="none")),
    }

    def told(values: pl.Series) -> str:
        return f"{values.mean():.3f}, {values.min():.3f}"

    rows = []
    for name, of in sets.items():
        subjects, ratio = f"{len(of)} subjects ({name})", of["width"] / of["wilson"]
        normal = "prediction-powered inference with a normal interval, on a simple random sample"
        rows += [
            (f"Coverage in {subjects}: mean, least", told(of["covers"]), told(of["normal"]), normal),
            (
                "Their mean width in points",
                f"{100 * of['width'].mean():.2f}, narrower in {(ratio < 1).sum()}, at most {ratio.max():.2f} times",
                f"{100 * of['wilson'].mean():.2f}",
                f"Wilson's interval on a simple random sample of {SAMPLE_SIZE}",
            ),
        ]
    others = {"blind": "with useless strata", "half": "in half a year", "precision": "of precision"}
    for name, what in (others | {"recall": "of recall"}).items():
        rows.append((f"Coverage {what}: mean, least", told(every[name]), "", ""))
    groups = "the news sections and the others"
    rows += [
        (
            f"Coverage of the difference between {groups}: mean, least",
            told(every["difference"]),
            told(every["raw_difference"]),
            "the raw difference, with a normal interval",
        ),
        ("Trials that find that difference: mean, least", told(every["found"]), "", ""),
    ]
    return rows, details


def _measured(corpus: Corpus, folder: Path) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each subject's posts, as a draw gets them, with the `truth` and two groups: `early` in the year, and `news`."""
    queries = {subject: subject if " OR " in subject else f'"{subject}"' for subject in corpus.subjects}
    measures = {f"m{place}": {"query": query} for place, query in enumerate(queries.values())}
    write_settings(folder, measures=measures)
    corpus.posts.drop("section").write_csv(folder / "posts.csv")
    make(folder, "measures")
    warehouse = Warehouse(folder)
    news = corpus.posts.filter(pl.col("section").is_in(["U.S.", "World"]))["id"].implode()
    with warehouse.connect(warehouse.catalog(), DRAWN_FROM) as connection:
        key_posts(connection)
        keys = connection.sql("SELECT key, post_id, month(day) <= 6 AS early FROM keyed").pl()
        keys = keys.with_columns(news=pl.col("post_id").is_in(news))
        for measure, (subject, tagged) in zip(measures, corpus.subjects.items(), strict=True):
            posts = scored_posts(connection, measure, "query").join(keys, on="key").sort("key")
            yield subject, posts.with_columns(truth=pl.col("post_id").is_in(list(tagged)))


def _samples(
    posts: pl.DataFrame, group: str, random: np.random.Generator
) -> Callable[[int, slice], tuple[Cell, ...]]:
    """A function for the cells of a trial's sample: `_ALL`, or those `_OUTSIDE` or `_INSIDE` the group."""
    first = posts.with_columns(is_new=True, is_listed=False, is_counted=False)
    posts = posts.join(draw_sample(first, SAMPLE_SIZE, random), on="key")
    # For each stratum: its answer, its posts of each kind, and how many of each kind each trial draws.
    strata = []
    for _, stratum in posts.sort("stratum").group_by("stratum", maintain_order=True):
        kinds = np.bincount(stratum["truth"].cast(pl.Int64) + 2 * stratum[group].cast(pl.Int64), minlength=4)
        drawn = random.multivariate_hypergeometric(kinds, stratum["is_drawn"].sum(), TRIALS)
        strata.append((stratum["is_yes"][0], kinds, drawn))

    def cells(trial: int, of: slice) -> tuple[Cell, ...]:
        return tuple(
            Cell(is_yes, int(kinds[of].sum()), int(drawn[trial, of].sum()), int(drawn[trial, of][1::2].sum()))
            for is_yes, kinds, drawn in strata
            if kinds[of].sum()
        )

    return cells


def differences(posts: pl.DataFrame, random: np.random.Generator) -> dict[str, float]:
    """Between `news` and the other posts, by the codes' part of the interval. The units only widen it."""
    cells, share = _samples(posts, "news", random), cache(corrected_share)
    sides = posts.group_by("news").agg(pl.mean("truth", "is_yes"), pl.len()).sort("news")
    truth, raw = (sides[column].diff()[1] for column in ("truth", "is_yes"))
    estimates = [
        added([share(inside), share(outside).times(-1)])
        for inside, outside in ((cells(trial, _INSIDE), cells(trial, _OUTSIDE)) for trial in range(TRIALS))
        if min(sum(cell.coded for cell in side) for side in (inside, outside)) >= LEAST_CODED
    ]
    raw_reach = 1.96 * np.sqrt((sides["is_yes"] * (1 - sides["is_yes"]) / sides["len"]).sum())
    return {
        "difference": mean(low <= truth <= high for _, low, high in estimates),
        "found": mean(low > 0 if truth > 0 else high < 0 for _, low, high in estimates),
        "raw_difference": float(abs(raw - truth) <= raw_reach),
    }


def _trials(
    posts: pl.DataFrame, random: np.random.Generator, *, whole_only: bool = False
) -> dict[str, float]:
    cells = _samples(posts, "early", random)

    def covered(estimator, samples: list[tuple[Cell, ...]], truth: pl.Series) -> float:
        estimates = filter(None, map(cache(estimator), samples))
        return mean(low - 1e-12 <= truth.mean() <= high + 1e-12 for _, low, high in estimates)

    whole = [cells(trial, _ALL) for trial in range(TRIALS)]
    share = cache(corrected_share)
    # Coverage is that of the narrower interval, for these very posts, and the width that of the wider.
    score = {"covers": covered(share, whole, posts["truth"])}
    if whole_only:
        return score
    wider = (among_posts_like_these(share(sample), len(posts)) for sample in whole)
    early = (cells(trial, _INSIDE) for trial in range(TRIALS))
    enough = [sample for sample in early if sum(cell.coded for cell in sample) >= LEAST_CODED]
    return score | {
        "width": mean(high - low for _, low, high in wider),
        "wilson": binom.pmf(range(SAMPLE_SIZE + 1), SAMPLE_SIZE, posts["truth"].mean()) @ _wilson_widths(),
        "normal": _normal_coverage(posts, random),
        "half": covered(corrected_share, enough, posts.filter("early")["truth"]),
        "precision": covered(precision, whole, posts.filter("is_yes")["truth"]),
        "recall": covered(recall, whole, posts.filter("truth")["is_yes"]),
    }


@cache
def _wilson_widths() -> list[float]:
    intervals = (
        binomtest(yeses, SAMPLE_SIZE).proportion_ci(method="wilson") for yeses in range(SAMPLE_SIZE + 1)
    )
    return [high - low for low, high in intervals]


def _normal_coverage(posts: pl.DataFrame, random: np.random.Generator) -> float:
    """Angelopoulos and others' own interval for a mean."""
    errors = (posts["truth"].cast(pl.Int64) - posts["is_yes"].cast(pl.Int64)).to_numpy()
    drawn = random.choice(errors, (TRIALS, SAMPLE_SIZE))
    reach = 1.96 * np.sqrt(drawn.var(axis=1) / SAMPLE_SIZE + posts["is_yes"].var() / len(posts))
    return float(np.mean(abs(drawn.mean(axis=1) - errors.mean()) <= reach))


def second_draws() -> Iterator[tuple[str, float]]:
    """The coverage on planted posts that are drawn from twice, by what changed in between."""
    old = planted_posts(4000, share=0.06, recall=0.4, seed=1)
    grown = pl.concat([old, planted_posts(2000, share=0.2, recall=0.2, seed=2, first=len(old))])

    def fitted(frame: pl.DataFrame) -> pl.DataFrame:
        """As a user does who adds a word for each miss in the sample. Each word finds two more."""
        misses = old.filter("truth", ~pl.col("is_yes")).with_columns(word=pl.row_index() // 3)
        words = misses.join(frame.filter("is_drawn"), on="key")["word"]
        found = misses.filter(pl.col("word").is_in(words.implode()))["key"]
        return old.with_columns(pl.col("is_yes") | pl.col("key").is_in(found.implode()))

    cases = {
        "the same posts": lambda frame: old,
        "half as many new posts, with other errors": lambda frame: grown,
        "a measure edited to fit the first codes": fitted,
    }
    random = np.random.default_rng(1)
    for case, changed in cases.items():
        hits = 0
        for _ in range(_REDRAWS):
            first = with_a_draw({}, old, random)
            posts = changed(first[1])
            _, low, high = share_from(with_a_draw(first, posts, random), posts)
            hits += low <= posts["truth"].mean() <= high
        yield case, hits / _REDRAWS
