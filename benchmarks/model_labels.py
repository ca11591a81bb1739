"""The scorecard's rows for models' labels. Needs the extra `neural`.

Nobody coded these tweets, so the outside answer is a known difference: under Trump, Democrats who named him mostly
attacked him, and Republicans mostly praised him.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import polars as pl
from helpers.studies import make, write_settings
from labelled_corpora import Corpus, congress
from sklearn.metrics import roc_auc_score

import wordtide

_TWEETS_A_PARTY = 200
_NEGATIVE_WORDS = (
    '"not" OR no OR never OR bad OR wrong OR fail* OR lie* OR attack* OR danger* OR shame* OR threat*'
)
_INFERENCE = "cross-encoder/nli-MiniLM2-L6-H768"
_MEASURES = {
    "negative": {"model": "distilbert/distilbert-base-uncased-finetuned-sst-2-english", "label": "NEGATIVE"},
    "critical": {"model": _INFERENCE, "hypothesis": "Trump is doing something bad."},
    "author": {"model": _INFERENCE, "hypothesis": "The author opposes Trump."},
}


def tweets(*, develop: bool) -> Iterator[Corpus]:
    if find_spec("transformers"):
        yield congress(2019 if develop else 2020)
    else:
        print("| Models' labels | Left out, since they need `make neural` | | | |")


def labels(corpus: Corpus, folder: Path) -> tuple[list[tuple[str, ...]], list[str]]:
    naming = corpus.posts.filter(pl.col("text").str.contains("Trump"), lang="en")
    posts = pl.concat(naming.filter(party=party).sample(_TWEETS_A_PARTY, seed=1) for party in "DR")
    write_settings(folder, measures=_MEASURES | {"words": {"query": _NEGATIVE_WORDS}})
    posts.write_csv(folder / "posts.csv")
    make(folder, "measures")
    results = wordtide.open(folder)
    posts = posts.rename({"id": "post_id"})

    def by_party(judged: pl.DataFrame) -> str:
        shares = dict(judged.group_by("party").agg(pl.col("is_yes").mean()).iter_rows())
        auc = roc_auc_score(judged["party"] == "D", judged["score"])
        return f"{shares['D']:.0%} of D, {shares['R']:.0%} of R, AUC {auc:.2f}"

    found = pl.col("post_id").is_in(
        results.table("measure_posts").filter(measure="words")["post_id"].implode()
    )
    baseline = by_party(posts.with_columns(is_yes=found, score=found))
    scores = results.table("model_scores").join(posts, "post_id")
    rows = [
        (
            measure.get("hypothesis", name),
            by_party(scores.filter(measure=name)),
            baseline,
            "11 negative words",
        )
        for name, measure in _MEASURES.items()
    ]
    return rows, []
