"""The tables as rows, and the few facts that the findings and several parts of the page share."""

from collections.abc import Iterable
from functools import cached_property
from string import ascii_uppercase
from types import SimpleNamespace as Row
from typing import Any

import duckdb

from wordtide.core.seeds import SEED_SLICE, spellings_of, with_similar_words
from wordtide.core.study import FROZEN_FILE, Study
from wordtide.core.user_files import read_toml
from wordtide.report.posts.excerpts import LENGTH, Excerpt, excerpt
from wordtide.report.posts.links import Links
from wordtide.report.wording import day, period

__all__ = ["Reader", "Row"]


class Reader:
    """A study and its tables. Every query orders its rows in full, so the page's bytes never vary."""

    def __init__(self, study: Study, connection: duckdb.DuckDBPyConnection, *, sharing: bool = False) -> None:
        self.study, self.settings, self.connection = study, study.settings, connection
        self.sharing = sharing
        self.links = Links(ordered=self.settings.pairs.ordered, enabled=not sharing)

    def rows(self, query: str, *params: object) -> list[Row]:
        result = self.connection.execute(query, params)
        names = [column[0] for column in result.description]
        return [Row(**dict(zip(names, row, strict=True))) for row in result.fetchall()]

    def row(self, query: str, *params: object) -> Row:
        [row] = self.rows(query, *params)
        return row

    def quotations(self, query: str, *params: object) -> list[Row]:
        """The rows of a query that reads posts or parts of them. A page for sharing gets none."""
        return [] if self.sharing else self.rows(query, *params)

    def excerpt(self, text: str, words: Iterable[str] = (), length: int = LENGTH) -> Excerpt:
        return excerpt(text, [self.spellings.get(word, (word,)) for word in words], length)

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """For each word that replaces others, itself and then the other ways in which a post can write it."""
        spellings: dict[str, list[str]] = {}
        for old, new in self.settings.text.replace.items():
            word = new.lower().lstrip("#")
            spellings.setdefault(word, [word]).append(_plain(old))
        for seed in self.seeds:
            written = [_plain(it) for it in spellings_of(self.as_written(seed))]
            if others := [it for it in written if it not in spellings.get(seed, [seed])]:
                spellings.setdefault(seed, [seed]).extend(others)
        return spellings

    @cached_property
    def record(self) -> dict[str, Any]:
        """The frozen.toml of a frozen result."""
        path = self.study.folder / FROZEN_FILE
        return read_toml(path) if path.is_file() else {}

    @cached_property
    def forgetting(self) -> str:
        """Why there may be fewer posts than the tables count, if so."""
        if not (when := self.record.get("posts_forgotten_at")):
            return ""
        return (
            f"Posts were erased from this frozen result, last on {day(when)}. Its counts and tests are as they were "
            "frozen, so fewer posts may be left behind a number than it says."
        )

    @cached_property
    def bursts(self) -> list[Row]:
        """In order of time, each with the letter that stands for it on the page."""
        bursts = self.rows("FROM burst_slices ORDER BY first_day")
        for index, burst in enumerate(bursts):
            burst.letter, burst.period = _letter(index), period(burst.first_day, burst.last_day)
            burst.view = self.links.slice(burst.slice)
        return bursts

    @cached_property
    def true_bursts(self) -> list[Row]:
        return [burst for burst in self.bursts if burst.collection_change is None]

    def largest_bursts(self, most: int) -> list[Row]:
        """So many of the true bursts, still in order of time."""
        largest = sorted(self.true_bursts, key=lambda burst: -burst.posts)[:most]
        return sorted(largest, key=lambda burst: burst.first_day)

    @cached_property
    def slices(self) -> dict[str, Row]:
        """By name. A burst's `label` is its letter, and its `period` includes its days without a post."""
        slices = self.rows(
            "FROM slices JOIN slice_sizes USING (slice) "
            "ORDER BY list_position(['all', 'bursts', 'declared', 'burst', 'seed'], kind), slice"
        )
        bursts = {burst.slice: burst for burst in self.bursts}
        for row in slices:
            burst = bursts.get(row.slice)
            row.label = f"burst {burst.letter}" if burst else row.slice
            if row.kind == "seed":
                row.label = f"the posts with “{row.slice.removeprefix(SEED_SLICE)}”"
            row.period = burst.period if burst else period(row.first_day, row.last_day)
        return {row.slice: row for row in slices}

    @cached_property
    def comparisons(self) -> list[Row]:
        """Each with its test and its slices `a` and `b`: the bursts in order of time, then the declared."""
        comparisons = self.rows(
            "FROM comparisons JOIN change_tests USING (comparison) "
            "ORDER BY list_position(['successive', 'first-last', 'declared'], kind), comparison"
        )
        for number, row in enumerate(comparisons, 1):
            row.a, row.b, row.anchor = self.slices[row.slice_a], self.slices[row.slice_b], f"change-{number}"
        return comparisons

    @cached_property
    def seeds(self) -> list[str]:
        """As the tables spell them, in the order of study.toml."""
        seeds = [row.seed for row in self.rows("SELECT DISTINCT seed FROM domain_words ORDER BY seed")]
        places = {name: place for place, name in enumerate(self.settings.seeds)}
        return sorted(seeds, key=lambda seed: places.get(self.as_written(seed), len(places)))

    @cached_property
    def unusable_seeds(self) -> list[str]:
        """For each seed without a domain, why."""
        return [
            with_similar_words(it.reason, it.similar_words)
            for it in self.rows("FROM unusable_seeds ORDER BY seed")
        ]

    @cached_property
    def followed(self) -> str:
        """The seeds as a phrase, where the timeline and the bursts are of their posts alone. Otherwise empty."""
        # A result that was frozen before that rule has today's default among its settings, but not the column.
        is_stored = self.rows("FROM community_counts WHERE followed IS NOT NULL LIMIT 1")
        names = [f"“{name}”" for seed in self.settings.seeds for name in spellings_of(seed)]
        return (
            " or ".join(names[:4] + ["another seed"] * bool(names[4:]))
            if self.settings.follows_seeds and is_stored
            else ""
        )

    @cached_property
    def templates(self) -> Row:
        """How many `templates` there are, and how many `texts` repeat one, counted once for each."""
        return self.row(
            "SELECT count(DISTINCT template) AS templates, count(*) FILTER (len(places) > 0) AS texts "
            "FROM template_texts"
        )

    def domain_posts(self, seed: str) -> Row:
        """The counted `posts` of a seed's domain, those `without_seed`, and the paper's `paired_posts`."""
        return self.row(
            "SELECT sum(domain_posts) AS posts, sum(without_seed) AS without_seed, sum(paired_posts) AS paired_posts "
            "FROM domain_daily WHERE seed = $1",
            seed,
        )

    def seed_name(self, seed: str) -> str:
        """What a reader calls it: a phrase as it was typed, and not as the one word that it became."""
        return spellings_of(self.as_written(seed))[0].strip('"') if "_" in seed else seed

    def as_written(self, seed: str) -> str:
        """The seed as study.toml has it, `#Ebola` for `ebola`: under [domains.NAME], or else in `seeds`."""
        replaced = {bare(old): bare(new) for old, new in self.settings.text.replace.items()}
        spellings = (
            name
            for name in [*self.settings.domains, *self.settings.seeds]
            for first in map(bare, spellings_of(name)[:1])
            if bare(seed) in (first, replaced.get(first))
        )
        return next(spellings, seed)

    def subthemes(self, seed: str) -> list[Row]:
        """Each with its `words`, strongest first, and a `name` made of the first few that are not the seed."""
        subthemes: dict[int, Row] = {}
        first = "word <> seed, keyness DESC, " if self.settings.cascade.scope == "seed" else ""
        for word in self.rows(
            f"FROM domain_words WHERE seed = $1 ORDER BY subtheme, {first}strength DESC, word", seed
        ):
            subthemes.setdefault(word.subtheme, Row(number=word.subtheme, words=[])).words.append(word)
        for subtheme in subthemes.values():
            subtheme.naming_words = _naming_words(seed, [row.word for row in subtheme.words])
            subtheme.name = ", ".join(subtheme.naming_words[:3])
        return list(subthemes.values())

    def review(self, seed: str) -> dict[str, Row]:
        """The rows of `domain_review`, by word."""
        return {row.word: row for row in self.rows("FROM domain_review WHERE seed = $1 ORDER BY word", seed)}

    def changed_pairs(self, comparison: str, *, rose: bool, most: int, seed: str | None = None) -> list[Row]:
        """The significant pairs with the largest z in one direction: in all texts, or in a seed's domain."""
        table, params = ("ztest_deltas", []) if seed is None else ("domain_deltas", [seed])
        pairs = self.rows(
            f"FROM {table} WHERE comparison = $1 AND significant AND (z > 0) = $2 "
            f"{'AND seed = $3' if params else ''} ORDER BY abs(z) DESC, word_a, word_b LIMIT {most}",
            comparison,
            rose,
            *params,
        )
        for pair in pairs:
            pair.name = self.links.pair_name(pair.word_a, pair.word_b)
        return pairs


def _naming_words(seed: str, words: list[str]) -> list[str]:
    """A subtheme's first few, passing over those that only add an ending to the seed or to one that is named."""
    named = [seed]
    for word in words[:20]:
        if not any(_differ_in_ending(word, earlier) for earlier in named):
            named.append(word)
    return named[1:5] or [seed]


def _differ_in_ending(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer.startswith(shorter) and len(longer) - len(shorter) <= min(2, len(shorter) // 3)


def _plain(phrase: str) -> str:
    return " ".join(phrase.lower().strip('"').lstrip("#").split())


def _letter(index: int) -> str:
    """A to Z, then AA, as a spreadsheet's columns go."""
    return (_letter(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def bare(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold())) or word
