"""Intervals and tests of shares on random groups of real authors and at placebo dates, beside the binomial ones."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from helpers.permuted_authors import permuted_p
from helpers.share_frames import date_tests, group_tests, grouped, shares
from helpers.studies import CORPORA
from scipy.sparse import csr_array
from scipy.special import ndtr
from statsmodels.stats.proportion import proportion_confint

from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.differences import corrected
from wordtide.analysis.shares.posts import Posts, coded

TRIALS, WORDS, SUBREDDITS = 500, 8, 100
# Each measure is a random word, which this share of the posts has.
BANDS = {"rare": (0.0005, 0.002), "middling": (0.002, 0.03), "common": (0.03, 0.7)}
_BINOMIAL = "binomial"

Rows = tuple[list[tuple[str, ...]], list[str]]


class Talk:
    """Real posts, whose units are their authors or a larger unit, and the numbers of those to put in two groups."""

    def __init__(self, name: str, frame: pl.DataFrame, noun: str, sizes: list[tuple[int, int]]) -> None:
        plain = pl.col("text").str.to_lowercase().str.replace_all(r"^rt |https?://\S+|@\w+", "")
        self.frame = frame.select("unit", "day", words=plain.str.extract_all(r"\w+"))
        self.name, self.noun, self.sizes, self.unit = name, noun, sizes, coded(frame["unit"])
        author = self.unit if noun == "authors" else np.full(len(frame), NONE)
        text = coded(self.frame["words"].list.join(" ").fill_null(""))
        self.posts = Posts(frame["day"].to_physical().to_numpy(), author, text)

    @cached_property
    def words(self) -> dict[str, np.ndarray]:
        """The posts of each word, band by band."""
        uses = self.frame.select(row=pl.row_index(), word=pl.col("words").list.unique()).explode("word")
        held = uses.drop_nulls().group_by("word").agg("row").sort("word")
        share = pl.col("row").list.len() / len(self.frame)
        chosen = pl.concat(
            held.filter(share.is_between(*band)).sample(WORDS, seed=0) for band in BANDS.values()
        )
        return {word: np.array(rows) for word, rows in chosen.iter_rows()}

    @cached_property
    def matches(self) -> csr_array:
        yes = np.zeros((len(self.frame), len(self.words)), bool)
        for column, rows in enumerate(self.words.values()):
            yes[rows, column] = True
        return csr_array(yes, dtype=float)


def tweets(*, develop: bool) -> Iterator[Talk]:
    year = 2019 if develop else 2020
    posted = pl.col("created_at").str.to_datetime("%a %b %d %H:%M:%S %z %Y")
    congress = pl.read_csv(CORPORA / "congress-tweets" / f"{year}.csv.zst", infer_schema=False)
    congress = congress.with_columns(unit="author", day=posted.dt.date())
    yield Talk(f"Congress {year}", congress, "authors", [(5, 5), (8, 40), (50, 50)])
    if not develop:
        health = pl.read_csv(CORPORA / "health-news-tweets.csv.gz", infer_schema=False)
        health = health.with_columns(unit="outlet", day=pl.col("created_at").str.head(10).str.to_date())
        yield Talk("Health tweets", health, "authors", [(8, 8)])


def tweets_and_comments(*, develop: bool) -> Iterator[Talk]:
    """The comments have no authors. Their subreddits stand for states, to which a random lean belongs."""
    yield from tweets(develop=develop)
    year = 2013 if develop else 2022
    comments = pl.read_csv(
        CORPORA / "reddit-comments" / f"{year}.csv.zst",
        infer_schema=False,
        has_header=False,
        new_columns=["unit", "id", "text", "time"],
    ).with_columns(day=pl.from_epoch(pl.col("time").cast(pl.Int64)).dt.date())
    largest = comments["unit"].value_counts().sort("count", "unit", descending=True)["unit"].head(SUBREDDITS)
    yield Talk(
        f"Reddit {year}", comments.filter(pl.col("unit").is_in(largest.implode())), "subreddits", [(12, 12)]
    )


def groups(talk: Talk, _: Path) -> Rows:
    """Two random groups of units. The whole corpus's share is the truth, and the groups do not differ."""
    whole, weekly = shares(talk.posts, talk.matches)
    truth = pl.concat([whole, weekly]).select("measure", "period", truth="share")
    random, rows, lines = np.random.default_rng(0), [], []
    for a, b in talk.sizes:
        found = defaultdict(list)
        for trial in range(TRIALS):
            place = random.permutation(talk.unit.max() + 1)[talk.unit]
            chosen = np.flatnonzero(place < a + b)
            posts, matches, side = talk.posts.at(chosen), talk.matches[chosen], place[chosen] >= a
            variable = grouped(side, None if talk.noun == "authors" else talk.unit[chosen])
            for case, cells in zip(
                ("Covered", "Weeks covered"), shares(posts, matches, variable), strict=True
            ):
                found[case].append(_covered(cells.join(truth, on=["measure", "period"], nulls_equal=True)))
            tests = group_tests(posts, matches, variable)
            found["False, p < 0.05"].append(_p(tests) < 0.05)
            found["Trials with a false q < 0.05"].append(_any_significant(tests))
            if trial < TRIALS // 5:
                halved = _halved(matches, side, random)
                p = _p(group_tests(posts, halved, variable))
                found["Power, share halved"].append(p < 0.05)
                p[1] = _permuted(talk.unit[chosen], halved, side)
                found["Power, beside units permuted"].append(p < 0.05)
        _report(talk, f"{a} and {b} {talk.noun}", found, rows, lines)
    return rows, lines


def dates(talk: Talk, _: Path) -> Rows:
    """Placebo dates: in the whole corpus, and in a study of only the eight weeks around each."""
    random, rows, lines, days = np.random.default_rng(0), [], [], np.unique(talk.posts.day)
    for study, reach in {"all days": len(days), "56 days": 28}.items():
        found = defaultdict(list)
        for at in random.choice(np.arange(28, len(days) - 28), TRIALS // 5, replace=False):
            near = days[max(at - reach, 0) : at + reach]
            chosen = np.flatnonzero((talk.posts.day >= near[0]) & (talk.posts.day <= near[-1]))
            posts, matches = talk.posts.at(chosen), talk.matches[chosen]
            tests = date_tests(posts, matches, days[at])
            found["False, p < 0.05"].append(_p(tests) < 0.05)
            found["Trials with a false q < 0.05"].append(_any_significant(tests))
            halved = _halved(matches, posts.day >= days[at], random)
            found["Power, share halved"].append(_p(date_tests(posts, halved, days[at])) < 0.05)
        _report(talk, f"placebo dates, {study}", found, rows, lines)
    return rows, lines


def _covered(cells: pl.DataFrame) -> np.ndarray:
    """By measure, the share of our intervals and of Clopper and Pearson's plain ones that hold the truth."""
    plain = proportion_confint(cells["matching"].to_numpy(), cells["posts"].to_numpy(), method="beta")
    truth, measure = cells["truth"].to_numpy(), cells["measure"].cast(pl.Int64).to_numpy()
    ends = [cells["low", "high"].to_numpy().T, plain]
    return np.array(
        [np.bincount(measure, (low <= truth) & (truth <= high)) for low, high in ends]
    ) / np.bincount(measure)


def _p(tests: pl.DataFrame) -> np.ndarray:
    """By measure, our p and that of a pooled z-test of the same shares. NaN where there is no test."""
    a, b, posts_a, posts_b = tests["share_a", "share_b", "posts_a", "posts_b"].to_numpy().T
    share = (a * posts_a + b * posts_b) / (posts_a + posts_b)
    error = np.sqrt(share * (1 - share) * (1 / posts_a + 1 / posts_b)).clip(1e-12)
    return np.array([tests["p"].to_numpy(), 2 * ndtr(-np.abs(b - a) / error)])


def _any_significant(tests: pl.DataFrame) -> np.ndarray:
    return np.array([[corrected([tests.with_columns(p=p)], [])["is_significant"].any()] for p in _p(tests)])


def _halved(matches: csr_array, is_b: np.ndarray, random: np.random.Generator) -> csr_array:
    yeses = matches.tocoo(copy=True)
    yeses.data *= ~is_b[yeses.row] | (random.random(yeses.nnz) < 0.5)
    return yeses.tocsr()


def _permuted(unit: np.ndarray, matches: csr_array, side: np.ndarray) -> np.ndarray:
    _, first, unit = np.unique(unit, return_index=True, return_inverse=True)
    held = csr_array((np.ones(len(unit)), (unit, np.arange(len(unit))))) @ matches
    return permuted_p(held.toarray(), np.bincount(unit), side[first], 400)


def _report(talk: Talk, case: str, found: dict[str, list[np.ndarray]], rows: list, lines: list[str]) -> None:
    """A row for each outcome, with a figure for each band of words and, where it has a bound, for the worst word."""
    for outcome, trials in found.items():
        means = np.mean(trials, axis=0)
        bands = means.reshape(2, -1, min(WORDS, means.shape[1])).mean(axis=2)
        ours, plain = (" / ".join(f"{share:.3f}" for share in row) for row in bands)
        if "overed" in outcome or outcome.startswith("False"):
            ours += f", worst word {means[0].max() if outcome.startswith('False') else means[0].min():.3f}"
        rows.append((f"{outcome}: {case}", ours, plain, "permuted" if "permuted" in outcome else _BINOMIAL))
        if means.shape[1] > 1:
            each = ", ".join(f"{word} {share:.2f}" for word, share in zip(talk.words, means[0], strict=True))
            lines.append(f"{outcome}: {case}: {each}")
