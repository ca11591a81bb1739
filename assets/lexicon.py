"""The forms and phrases by which the posts are read, learned from a sample of them."""

from math import ceil, floor, log

import polars as pl

from wordtide.analysis.themes.choices import named_keywords
from wordtide.assets.step import step
from wordtide.core.study import Study
from wordtide.ingest.lexicon.fitting import Wishes, fit_lexicon
from wordtide.ingest.lexicon.sample import GROWTH, SAMPLE_CHARACTERS
from wordtide.resources.build import Build

_LONGEST_FIELD, _POSTS_MEASURED = 20_000, 1000


def _settings(study: Study) -> tuple[Wishes, tuple[str, ...]]:
    return Wishes.of(study, named_keywords(study)), study.settings.identified_sources()


@step(
    models=["partition_digests", "lexicon_sample"],
    reads=["source_languages", "import_ledger"],
    settings=lambda study: (_settings(study), study.settings.timezone),
)
def lexicon(build: Build) -> None:
    wishes, identified = _settings(build.study)
    if not (wishes.phrases or wishes.vocabulary.forms):
        build.stale_parts({})
        return
    days = _first_days(build.frame("partition_digests"))
    languages = dict(build.query("FROM source_languages ORDER BY source").iter_rows())
    if build.stale_parts({"": (days["source", "day", "digest"].rows(), languages, wishes, identified)}):

        def sample(one_in: float) -> pl.DataFrame:
            return build.frame(
                "lexicon_sample", last_day=days["day"].max(), one_in=ceil(one_in) or 1, longest=_LONGEST_FIELD
            )

        posts = int(days["posts"].sum())
        lengths = sample(posts / _POSTS_MEASURED)["fields"].list.join("").str.len_chars()
        # Identical rows share a digest, so even that sample can be empty.
        drawn = sample(posts * int(lengths.sum()) / max(len(lengths), 1) / SAMPLE_CHARACTERS)
        build.write("lexicon", fit_lexicon(drawn, languages, identified, wishes))


def _first_days(partitions: pl.DataFrame) -> pl.DataFrame:
    """The days up to the one on which the posts last passed a power of GROWTH.

    They follow from the posts alone, so a refresh equals a fresh run, and most new days leave them as they are.
    """
    partitions = partitions.sort("day", "source")
    so_far = partitions["posts"].cum_sum()
    power = GROWTH ** floor(log(so_far[-1], GROWTH))
    return partitions.filter(pl.col("day") <= partitions["day"][so_far.search_sorted(ceil(power - 1e-6))])
