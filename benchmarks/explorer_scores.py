"""The explorer's comparison: the words that it calls significant between random halves of the authors, and parties."""

from pathlib import Path

import numpy as np
import polars as pl
from helpers.studies import make, write_settings
from labelled_corpora import Corpus, congress

from wordtide.analysis.change.settings import Change
from wordtide.explorer.reading.contrast import contrast
from wordtide.explorer.reading.index import repeats_of
from wordtide.explorer.reading.selecting import named, rows_of
from wordtide.explorer.snapshot import Snapshot, read_study
from wordtide.resources.warehouse import Warehouse

STEMS, SPLITS = ["mask", "veteran", "vaccin", "immigra"], 10


def tweets(*, develop: bool) -> list[Corpus]:
    return [congress(2019 if develop else 2020)]


def keyness(corpus: Corpus, folder: Path) -> tuple[list[tuple[str, ...]], list[str]]:
    """The study is a search's result for all the stems, and each is then a query in it."""
    write_settings(folder, sources={"posts": {"paths": ["posts.parquet"]}})
    corpus.posts.filter(pl.col("text").str.contains(f"(?i){'|'.join(STEMS)}")).write_parquet(
        folder / "posts.parquet"
    )
    make(folder, "measure_shares", "word_deltas")
    snapshot, random = Snapshot(read_study(folder), Warehouse(folder).catalog()), np.random.default_rng(0)
    author = repeats_of(snapshot).posts.author
    parties = [rows_of(snapshot, named(snapshot, {"where": [f"community={party}"]})) for party in "DR"]

    def significant(a: np.ndarray, b: np.ndarray) -> list[int]:
        """By default, and with the posts taken as independent."""
        tests = (contrast(snapshot, (a, b), [], Change(cluster=cluster)) for cluster in (True, False))
        return [test.changes.deltas["significant"].sum() for test in tests]

    false, real, details = [], [], []
    for stem in STEMS:
        rows = rows_of(snapshot, named(snapshot, {"query": f"{stem}*"}))
        halves = [(random.permutation(author.max() + 1) % 2 == 0)[author] for _ in range(SPLITS)]
        false += [significant(rows & half, rows & ~half) for half in halves]
        real.append(significant(*(rows & party for party in parties)))
        details.append(
            f"{stem}*: {rows.sum():,} posts, false {np.sum(false[-SPLITS:], axis=0)}, real {np.array(real[-1])}"
        )
    measures = {
        f"Splits with a false word, of {len(false)}": np.count_nonzero(false, axis=0),
        "False words in all": np.sum(false, axis=0),
        "Words between the parties, in all": np.sum(real, axis=0),
    }
    return [
        (name, *(f"{count:,}" for count in counts), "not clustered") for name, counts in measures.items()
    ], details
