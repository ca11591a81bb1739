"""Why a word is in a seed's network and domain: the links that lead from it to the seed, and its numbers."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import polars as pl

from wordtide.analysis.cascade.report.levels import Levels
from wordtide.analysis.cascade.report.reading import DomainWord, general_languages, reviewed_words, senses_of
from wordtide.analysis.cascade.settings import Cascade
from wordtide.core.sql_text import literal
from wordtide.core.wording import counted, rounded, spaced
from wordtide.display.links import Note, View
from wordtide.display.reading import Reader
from wordtide.display.selection import Selection


class Step(NamedTuple):
    """A word's link towards the seed. The pair is in the order in which the tables have it."""

    via: str
    word_a: str
    word_b: str


def steps_to_seed(seed: str, edges: pl.DataFrame, domain: Collection[str]) -> dict[str, Step]:
    """Each word's first step on its shortest way to the seed, in a network of `word_a`, `word_b` and `weight`.

    Of ways equally short, it takes one through the domain, and then the one whose weakest link is the strongest.
    """
    links = pl.concat(
        edges.with_columns(word=word, via=via) for word, via in [("word_a", "word_b"), ("word_b", "word_a")]
    )
    steps: dict[str, Step] = {}
    reached = pl.DataFrame({"via": [seed], "weakest": [float("inf")], "outside": [0]})
    while not reached.is_empty():
        links = links.join(reached.select(word="via"), on="word", how="anti")
        best = (
            links.join(reached, on="via")
            .with_columns(weakest=pl.min_horizontal("weakest", "weight"))
            .sort("outside", -pl.col("weakest"), -pl.col("weight"), "word_a", "word_b")
            .unique("word", keep="first")
        )
        steps |= {word: Step(*step) for word, *step in best.select("word", *Step._fields).iter_rows()}
        is_outside = ~pl.col("word").is_in(list(domain))
        reached = best.select("weakest", via="word", outside=pl.col("outside") + is_outside)
    return steps


class _Use(NamedTuple):
    """Of a word of the network, in the slice that was searched."""

    word: str
    level: int
    """The last that has it."""
    company: float | None
    texts: int
    with_seed: int


class Reasons:
    """Makes the views of one seed's words. It stands in for `links` where a macro lists words."""

    def __init__(self, reader: Reader, seed: str, words: Sequence[DomainWord], cascade: Levels) -> None:
        self._reader, self._seed, self._settings = reader, seed, reader.settings[Cascade]
        self._domain = {row.word: row for row in words}
        self._searched, self._level = cascade.searched, cascade.chosen.about.level

    def word(self, word: str) -> int | None:
        """A view with a side for each link from the word to the seed. Without such links, it has the word's texts."""
        links, searched = self._reader.links, self._searched.slice
        if word == self._seed or self._reader.sharing:
            return links.word(word, searched)
        # Among the seed's own posts, "ebola-hit" is there for its first half, whatever it is linked to.
        holds_seed = self._searched.kind == "seed" and self._seed in re.split("[-'@$]", word)
        chain = [] if holds_seed else self._chain(word)
        way = " The seed is a part of it." if holds_seed else self._way(chain)
        # The levels list hundreds of other words, and a second sample for each would fill the page.
        note = (self._verdict(word), *self._numbers(word, opens=bool(chain) and word in self._domain), way)
        if not chain:
            return links.number(View(word, (Selection("word", searched, (word,)),), (word, self._seed), note))
        pairs = [(step.word_a, step.word_b) for step in chain]
        sides = tuple(Selection("pair", searched, pair) for pair in pairs)
        return links.number(
            View(word, sides, (), note, tuple(links.pair_name(*pair) for pair in pairs), "reason")
        )

    def _chain(self, word: str) -> list[Step]:
        step = self._steps.get(word)
        return [step, *self._chain(step.via)] if step else []

    def _verdict(self, word: str) -> str:
        name, domain = _quoted(word), f"the domain of {_quoted(self._seed)}"
        if word in self._dropped:
            return f"{name} is not in {domain}, because your review drops it."
        if word not in self._domain:
            return f"{name} is not in {domain}{self._fate(word)}.{self._company(word)}"
        row = self._domain[word]
        if row.added:
            return f"{name} is in {domain} only because your review keeps it.{self._company(word)}"
        if not self._settings.prune:
            cause = f"links lead from it to the seed, and it is among the words of level {self._level}."
            cause += self._company(word)
        elif row.company is None:
            cause = "it is among the commonest words of the seed's posts. There was nothing to compare those with."
        else:
            cause = f"it is {self._ratio(row.company)}."
        resamples = self._settings.resamples
        kept = (
            f"The cascade kept it in {round(row.stability * resamples)} of {counted(resamples, 'resample')}."
        )
        return f"{name} is in {domain} because {cause} {kept}"

    def _fate(self, word: str) -> str:
        if word not in self._uses:
            return ""
        if (level := self._uses[word].level) < self._level:
            return f": the cascade left it behind at level {level}"
        return f": it reached level {self._level}, and was taken out there"

    def _company(self, word: str) -> str:
        company = self._uses[word].company if word in self._uses else None
        if company == 0:
            return f" The cascade counted no use of it {self._own_posts}."
        return "" if company is None else f" It is {self._ratio(company)}."

    def _ratio(self, company: float) -> str:
        return f"{rounded(company)} times as common {self._compared}"

    def _numbers(self, word: str, *, opens: bool) -> Note:
        if word not in self._uses:
            return ()
        use, searched = self._uses[word], self._searched
        view = self._reader.links.word(word, searched.slice) if opens else None
        if searched.kind == "seed":
            whole = f" of the {counted(searched.texts, 'distinct text')} of {searched.label}."
            return " It is in ", (f"{use.texts:,}", view), whole
        texts = counted(use.texts, "distinct text")
        return (
            " It is in ",
            (texts, view),
            f" of those searched, and the seed is in {use.with_seed:,} of these.",
        )

    def _way(self, chain: list[Step]) -> str:
        near = f"within {counted(self._reader.settings.pairs.radius, 'word')}"
        if not chain:
            return " No links lead from it to the seed."
        if len(chain) == 1:
            return f" Below, it stands {near} of the seed."
        through = " and then ".join(_quoted(step.via) for step in chain[:-1])
        return (
            f" It stands {near} of the seed too seldom for a link, and came into the network through {through}. "
            "Below are the posts of each link."
        )

    @cached_property
    def _own_posts(self) -> str:
        has_senses = len(senses_of(self._reader, self._seed)) > 1
        return "with the seed in its chosen sense" if has_senses else "in the seed's posts"

    @cached_property
    def _compared(self) -> str:
        languages = general_languages(self._reader, self._seed)
        return f"{self._own_posts} as in {f'{languages} at large' if languages else 'the other posts'}"

    @cached_property
    def _dropped(self) -> set[str]:
        return {
            row.word for row in reviewed_words(self._reader, self._seed).values() if row.status == "dropped"
        }

    @cached_property
    def _steps(self) -> dict[str, Step]:
        edges = self._reader.connection.sql(f"FROM ego_networks WHERE seed = {literal(self._seed)}")
        return steps_to_seed(self._seed, edges.pl(), self._domain)

    @cached_property
    def _uses(self) -> dict[str, _Use]:
        rows = self._reader.rows(
            _Use,
            """
            FROM (
                SELECT word, max(level) AS level, max(company) AS company FROM community_levels WHERE seed = $1
                GROUP BY word
            ) JOIN (
                SELECT word, count(*) AS texts, count(*) FILTER (has_seed) AS with_seed FROM (
                    SELECT unnest(list_distinct(words)) AS word, list_contains(words, $1) AS has_seed
                    FROM slice_texts WHERE slice = $2
                ) GROUP BY word
            ) USING (word)
            """,
            self._seed,
            self._searched.slice,
        )
        return {row.word: row for row in rows}


def _quoted(word: str) -> str:
    return f"“{spaced(word)}”"
