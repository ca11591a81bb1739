"""Reads a study's tables into typed rows, and holds the facts that several analyses tell of."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

import duckdb

from wordtide.core.figure_settings import Figures
from wordtide.core.seeds import spellings_of
from wordtide.core.study import FROZEN_FILE, Study
from wordtide.core.user_files import read_toml
from wordtide.core.wording import day
from wordtide.display.burst_terms import Term, naming_terms, telling_terms
from wordtide.display.excerpts import LENGTH, Excerpt, excerpt
from wordtide.display.links import Links
from wordtide.display.looks import Looks
from wordtide.display.naming import Capitals
from wordtide.display.records import Burst, Comparison, Form, NamedComparison, Slice

_Row = TypeVar("_Row", bound=NamedTuple)


class Reader:
    """A study and its tables. Every query orders its rows in full, so the page's bytes never vary."""

    def __init__(
        self,
        study: Study,
        connection: duckdb.DuckDBPyConnection,
        *,
        sharing: bool = False,
        has_links: bool = True,
    ) -> None:
        self.study, self.settings, self.connection = (
            study.with_forms(connection),
            study.settings,
            connection,
        )
        self.sharing = sharing
        self.written = Capitals(connection)
        self.links = Links(ordered=self.settings.pairs.ordered, enabled=has_links and not sharing)

    def rows(self, row_type: type[_Row], query: str, *params: object) -> list[_Row]:
        """A query's rows, with each field taken from the column of its name.

        Other columns are passed over. Only a field that has a default can do without a column.
        """
        result = self.connection.execute(query, params)
        places = {
            name: place for place, (name, *_) in enumerate(result.description) if name in row_type._fields
        }
        if missing := [name for name in row_type._fields if name not in places | row_type._field_defaults]:
            raise TypeError(
                f"The query has no column for {', '.join(missing)} of {row_type.__name__}: {query}"
            )
        make: Callable[..., _Row] = row_type
        return [make(**{name: row[place] for name, place in places.items()}) for row in result.fetchall()]

    def row(self, row_type: type[_Row], query: str, *params: object) -> _Row:
        """The row of a query that has exactly one."""
        [row] = self.rows(row_type, query, *params)
        return row

    def quotations(self, row_type: type[_Row], query: str, *params: object) -> list[_Row]:
        """The rows of a query that reads posts or parts of them. A page for sharing gets none."""
        return [] if self.sharing else self.rows(row_type, query, *params)

    def number(self, query: str, *params: object) -> int:
        """The one whole number that a query gives. Null, as from a sum of no rows, is 0."""
        [(number,)] = self.connection.execute(query, params).fetchall()
        return number or 0

    def names(self, query: str, *params: object) -> list[str]:
        """The values of a query's one column of text, without its nulls."""
        return [name for (name,) in self.connection.execute(query, params).fetchall() if name is not None]

    def counts(self, query: str, *params: object) -> dict[str, int]:
        """The numbers in a query's second column, by the names in its first."""
        return dict(self.connection.execute(query, params).fetchall())

    def exists(self, query: str, *params: object) -> bool:
        """Whether a query has any row."""
        return bool(self.number(f"SELECT EXISTS ({query})", *params))

    def excerpt(
        self, text: str, words: Iterable[str] = (), length: int = LENGTH, *, with_forms: bool = True
    ) -> Excerpt:
        """A post as the page quotes it, with these words marked. The study of meaning keeps a word's forms apart."""
        spellings = self._spellings_and_forms if with_forms else self.spellings
        return excerpt(text, [spellings.get(word, (word,)) for word in words], length)

    @cached_property
    def forms(self) -> dict[str, list[Form]]:
        """Each word's other forms, the commonest first. A page for sharing has none, since one author may own one."""
        forms: dict[str, list[Form]] = {}
        query = "SELECT word, form, count FROM word_forms ORDER BY word, count DESC, form"
        for word, form, uses in () if self.sharing else self.connection.execute(query).fetchall():
            forms.setdefault(word, []).append(Form(form, uses))
        return forms

    @cached_property
    def _spellings_and_forms(self) -> dict[str, list[str]]:
        return self.spellings | {
            word: [*self.spellings.get(word, [word]), *(form for form, _ in forms)]
            for word, forms in self.forms.items()
        }

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """For each word that replaces others, itself and then the other ways in which a post can write it."""
        spellings: dict[str, list[str]] = {}
        for old, new in self.settings.text.replace.items():
            word = new.lower().lstrip("#")
            spellings.setdefault(word, [word]).append(_plain(old))
        for seed in self.seeds:
            written = [_plain(name) for name in spellings_of(self.as_written(seed))]
            if others := [name for name in written if name not in spellings.get(seed, [seed])]:
                spellings.setdefault(seed, [seed]).extend(others)
        return spellings

    @cached_property
    def languages(self) -> dict[str, int]:
        """The number of posts in each language."""
        return self.counts(
            "SELECT language, count(*) FROM tokens WHERE language IS NOT NULL GROUP BY language"
        )

    @cached_property
    def frozen_record(self) -> dict[str, Any]:
        """The frozen.toml of a frozen result. It is empty for any other study."""
        path = self.study.folder / FROZEN_FILE
        return read_toml(path) if path.is_file() else {}

    @cached_property
    def forgetting(self) -> str:
        """Why there may be fewer posts than the tables count, if so."""
        if not (when := self.frozen_record.get("posts_forgotten_at")):
            return ""
        return (
            f"Posts were erased from this frozen result, last on {day(when)}. Its counts and tests are as they were "
            "frozen, so fewer posts may be left behind a number than it says."
        )

    @cached_property
    def looks(self) -> Looks:
        return Looks(self.connection, self.settings[Figures].colours)

    @cached_property
    def bursts(self) -> list[Burst]:
        """In order of time, with the rises that came from a change in collection."""
        return [burst._replace(view=self.links.slice(burst.slice)) for burst in self._bursts]

    @cached_property
    def _bursts(self) -> list[Burst]:
        """Without views, since to number one is to have its posts put in the page."""
        bursts = self.rows(
            Burst,
            "SELECT *, row_number() OVER (ORDER BY first_day) - 1 AS place FROM burst_slices ORDER BY place",
        )
        searched = re.findall(r"\w+", " ".join([self.settings.query, *self.settings.seeds]).lower())
        words = [word for word in searched if word not in ("and", "or", "not")]
        return [
            burst._replace(
                words=tuple(map(self.written, naming_terms(self.telling_terms(burst), burst.posts, words)))
            )
            for burst in bursts
        ]

    def terms_of(self, burst: Burst) -> list[Term]:
        """The words that mark it, and then the phrases. A page for sharing has no phrase."""
        return self._terms.get(burst.slice, [])

    def telling_terms(self, burst: Burst) -> list[Term]:
        """Without the word that chose its posts. One of several seeds does tell which of them flared up."""
        is_chosen = burst.slice in self._set_against_all and len(self.settings.seeds) < 2
        return telling_terms(self.terms_of(burst), burst.posts, may_hold_the_search=is_chosen)

    @cached_property
    def _terms(self) -> dict[str, list[Term]]:
        query = "SELECT *, coalesce(word, phrase) AS term FROM burst_terms WHERE term IS NOT NULL ORDER BY slice, place"
        return {name: list(terms) for name, terms in groupby(self.rows(Term, query), lambda term: term.slice)}

    @cached_property
    def _set_against_all(self) -> list[str]:
        return self.names("SELECT slice FROM burst_profiles WHERE reference = 'collected' ORDER BY slice")

    @cached_property
    def true_bursts(self) -> list[Burst]:
        """Those that no change in collection made."""
        return [burst for burst in self.bursts if burst.collection_change is None]

    def largest_bursts(self, most: int) -> list[Burst]:
        """So many of the true bursts, still in order of time."""
        largest = sorted(self.true_bursts, key=lambda burst: -burst.posts)[:most]
        return sorted(largest, key=lambda burst: burst.first_day)

    @cached_property
    def slices(self) -> dict[str, Slice]:
        """By name, with the built-in ones first."""
        slices = self.rows(
            Slice,
            "FROM slices JOIN slice_sizes USING (slice) "
            "ORDER BY list_position(['all', 'bursts', 'declared', 'before', 'burst', 'after', 'seed'], kind), slice",
        )
        bursts = {burst.slice: burst for burst in self._bursts}
        return {
            row.slice: row._replace(
                burst=bursts.get(row.slice),
                around=bursts.get(row.slice.rpartition("-")[0]) if row.kind in ("before", "after") else None,
            )
            for row in slices
        }

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Those that were tested: of the bursts in order of time, then the declared."""
        rows = self.rows(
            NamedComparison,
            "FROM comparisons SEMI JOIN change_tests USING (comparison) "
            "ORDER BY list_position(['successive', 'before-after', 'first-last', 'declared'], kind), "
            "kind = 'before-after' AND ends_with(slice_b, '-after'), comparison",
        )
        return [Comparison(name, kind, self.slices[a], self.slices[b]) for name, kind, a, b in rows]

    @cached_property
    def seeds(self) -> list[str]:
        """As the tables spell them, in the order of study.toml."""
        seeds = self.names("SELECT DISTINCT seed FROM domain_words ORDER BY seed")
        places = {name: place for place, name in enumerate(self.settings.seeds)}
        return sorted(seeds, key=lambda seed: places.get(self.as_written(seed), len(places)))

    def as_written(self, seed: str, among: Iterable[str] = ()) -> str:
        """The seed as study.toml has it, `#Ebola` for `ebola`: `among` some names, or else in `seeds`."""
        replaced = {_bare(old): _bare(new) for old, new in self.settings.text.replace.items()}
        spellings = (
            name
            for name in [*among, *self.settings.seeds]
            for first in map(_bare, spellings_of(name)[:1])
            if _bare(seed) in (first, replaced.get(first))
        )
        return next(spellings, seed)


def _plain(phrase: str) -> str:
    return " ".join(phrase.lower().strip('"').lstrip("#").split())


def _bare(word: str) -> str:
    """Its letters and digits in lower case, or the word itself if it has none."""
    return "".join(filter(str.isalnum, word.casefold())) or word
