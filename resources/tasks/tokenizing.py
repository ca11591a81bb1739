"""Months of `raw_posts` to months of `tokens`."""

from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pyarrow as pa

from wordtide.core.ahead import in_parallel
from wordtide.ingest.lexicon import Lexicon
from wordtide.ingest.words.language import with_languages
from wordtide.ingest.words.post_words import stream_of, tokenized_posts
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.resources.drafts import Draft, ThinYears, as_stored, read_groups, regrouped, write_by_period

_COLUMNS = ("source", "day", "post_id", "posted_at", "author", "community", "language", "fields", "variables")


class Month(NamedTuple):
    path: Path
    days: list[date] | None
    """Those to tokenize, or None for all that it has."""


class Recipe(NamedTuple):
    vocabulary: Vocabulary
    languages: Mapping[str, str]
    """By source."""
    identify_each: tuple[str, ...]
    """The sources in which each post's language is identified."""
    lexicons: Mapping[str, Lexicon]
    """By language, with one for each source's. There is none if forms and phrases are both off."""


def tokenize_months(
    months: list[Month], recipe: Recipe, scratch: Path, thin: ThinYears, threads: int
) -> dict[str, Draft]:
    def posts() -> Iterator[pa.Table]:
        for path, days in months:
            for group in read_groups(path, _COLUMNS):
                yield group if days is None else group.filter(pl.Series(group["day"]).is_in(days).to_arrow())

    def tokenized(group: pa.Table) -> pa.Table:
        posts = pl.DataFrame(group)
        stream = stream_of(posts["fields"], recipe.vocabulary)
        tokens = stream.by_post(posts["fields"].list.len().clip(1).to_numpy())
        known = with_languages(posts, tokens, recipe.languages, identify_each=recipe.identify_each)
        if recipe.lexicons:
            language, usual = pl.col("language"), pl.col("source").replace(dict(recipe.languages))
            has_own = language.is_in(list(recipe.lexicons))
            known = known.with_columns(lexicon=pl.when(has_own).then(language).otherwise(usual))
        return as_stored("tokens", tokenized_posts(known, recipe.vocabulary, stream, recipe.lexicons))

    return write_by_period(scratch, "tokens", in_parallel(tokenized, regrouped(posts()), threads), thin)
