"""Looks a dictionary up in posts, on their tokens as they are written: with stop words, and with no forms or phrases.

Each distinct token is matched with the patterns once. The rest is arithmetic on their numbers.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from scipy import sparse

from wordtide.analysis.measures.dictionary import Context, Dictionary, Entry
from wordtide.analysis.measures.patterns import patterns_of
from wordtide.core.settings import Tokenizer
from wordtide.ingest.words.token_stream import (
    Flags,
    Phrase,
    Places,
    TokenStream,
    in_lists,
    spans,
    without_overlap,
)


class _Rule(NamedTuple):
    """An entry as patterns of tokens."""

    patterns: Phrase
    contexts: tuple[Context, ...]
    """Their words are patterns too, between spaces."""

    @property
    def rank(self) -> tuple[object, ...]:
        """LIWC's order: a phrase before its words, a context before none, a whole word, and then the longer stem."""
        text = " ".join(self.patterns)
        beside = sum(len(context.words.split()) or 1 for context in self.contexts)
        is_open = "*" in text or "?" in text
        return -len(self.patterns), -beside, is_open, text.startswith("*"), -len(text.replace("*", ""))


class _Hits(NamedTuple):
    starts: Places
    rules: Places

    def only(self, kept: Flags | Places) -> Self:
        return type(self)(self.starts[kept], self.rules[kept])

    def best(self) -> Self:
        """At each place, the one of the first rule. They come in the order of their places."""
        order = np.argsort(self.starts * (self.rules.max(initial=0) + 1) + self.rules, kind="stable")
        return self.only(order[np.diff(self.starts[order], prepend=-1) > 0])


class Lookup:
    def __init__(self, dictionary: Dictionary, tokenizer: Tokenizer) -> None:
        self._is_exclusive = dictionary.is_exclusive
        categories = _rules(dictionary.entries, tokenizer)
        self._rules = sorted(categories, key=lambda rule: rule.rank)
        self._lengths = np.array([len(rule.patterns) for rule in self._rules], np.int64)
        self._has_context = np.array([bool(rule.contexts) for rule in self._rules], bool)
        self._categories = [categories[rule] for rule in self._rules]
        column = {category: place for place, category in enumerate(dictionary.categories)}
        self._measured = _incidence(
            [
                (rule, column[name])
                for rule, own in enumerate(self._categories)
                for name in own
                if name in column
            ],
            (len(self._rules), len(column)),
        )
        beside = (word for rule in self._rules for context in rule.contexts for word in context.words.split())
        patterns = dict.fromkeys([*(pattern for rule in self._rules for pattern in rule.patterns), *beside])
        self._numbers = {pattern: number for number, pattern in enumerate(patterns)}
        self._pieces = pl.DataFrame(
            [(number, pattern, *_telltale(pattern)) for pattern, number in self._numbers.items()],
            {"number": pl.Int64, "pattern": pl.String, "piece": pl.String, "is_enough": pl.Boolean},
            orient="row",
        )
        # A trie, whose edges are named by a node's number and a pattern's.
        edges, ends = dict[int, int](), []
        for number, rule in enumerate(self._rules):
            node = 0
            for pattern in rule.patterns:
                node = edges.setdefault(node * len(patterns) + self._numbers[pattern], len(edges) + 1)
            ends.append((node, number))
        self._edges, self._children = np.array([*sorted(edges.items()), (2**62, 0)], np.int64).T
        self._ending = _incidence(ends, (len(edges) + 1, len(self._rules)))
        self._has_children = (
            np.bincount(self._edges[:-1] // max(len(patterns), 1), minlength=len(edges) + 1) > 0
        )

    def categories_in(self, wordings: pl.Series, names: list[str]) -> pl.Series:
        """For each `wording` of `tokens`, a list of the categories that it has, under the `names` given for all."""
        stream = TokenStream.of(wordings.str.split(" "))
        fitting = self._fitting(stream.distinct)
        # No entry runs from one field, or one post, into the next.
        breaks = np.append(stream.opens_clause, True)
        hits = self._found(stream.numbers, breaks, fitting)
        if self._is_exclusive:
            hits = self._each_word_once(self._in_context(hits, stream.numbers, breaks, fitting).best())
        posts = np.repeat(np.arange(len(wordings)), stream.lengths)[hits.starts]
        shape = len(wordings), len(self._rules)
        held = sparse.csr_array((np.ones(len(posts), bool), (posts, hits.rules)), shape) @ self._measured
        held.sort_indices()
        return in_lists(pl.Series(names, dtype=pl.String).gather(held.indices), np.diff(held.indptr))

    def _fitting(self, tokens: pl.Series) -> sparse.csr_array:
        """A row for each token, and a column for each pattern."""
        pieces = self._pieces["piece"].unique().to_list()
        found = (
            pl.DataFrame({"token": tokens})
            .with_row_index()
            .filter(pl.col("token") != "")
            .with_columns(
                piece=(" " + pl.col("token") + " ").str.extract_many(pieces or ["|"], overlapping=True)
            )
            .explode("piece")
            .join(self._pieces, on="piece")
        )
        unsure = found.filter(~pl.col("is_enough"))
        fits = pl.Series(
            [fnmatchcase(*pair) for pair in unsure["token", "pattern"].iter_rows()], dtype=pl.Boolean
        )
        pairs = pl.concat([found.filter("is_enough"), unsure.filter(fits)])["index", "number"]
        return _incidence(pairs.to_numpy(), (len(tokens), len(self._numbers)))

    def _found(self, tokens: Places, breaks: Flags, fitting: sparse.csr_array) -> _Hits:
        """Each place at which a rule's patterns stand, whatever its context."""
        starts, nodes, length = np.arange(len(tokens)), np.zeros(len(tokens), np.int64), 0
        found = [np.zeros((2, 0), np.int64)]
        while len(starts):
            alive, patterns = _in_rows(fitting, tokens[starts + length])
            edges = nodes[alive] * len(self._numbers) + patterns
            places, length = np.searchsorted(self._edges, edges), length + 1
            is_edge = self._edges[places] == edges
            starts, nodes = starts[alive[is_edge]], self._children[places[is_edge]]
            ended, rules = _in_rows(self._ending, nodes)
            found.append(np.stack([starts[ended], rules]))
            goes_on = self._has_children[nodes] & ~breaks[starts + length]
            starts, nodes = starts[goes_on], nodes[goes_on]
        return _Hits(*np.concatenate(found, axis=1))

    def _in_context(self, hits: _Hits, tokens: Places, breaks: Flags, fitting: sparse.csr_array) -> _Hits:
        """Without those whose context is not there."""
        kept = ~self._has_context[hits.rules]
        doubtful = np.flatnonzero(~kept)
        if not len(doubtful):
            return hits
        # The rule under which each word counts by itself. The last place, and rule, stand for none.
        alone, rule_at = (
            hits.only(kept & (self._lengths[hits.rules] == 1)).best(),
            np.full(len(tokens) + 1, -1),
        )
        rule_at[alone.starts] = alone.rules
        field_at = np.append(np.cumsum(breaks[:-1]), 0)
        for number in np.unique(hits.rules[doubtful]):
            own = doubtful[hits.rules[doubtful] == number]
            for context in self._rules[number].contexts:
                patterns = context.words.split() or [None]
                first = -len(patterns) if context.is_before else self._lengths[number]
                for offset, pattern in enumerate(patterns, first):
                    places = np.clip(hits.starts[own] + offset, -1, len(tokens))
                    is_beside = field_at[places] == field_at[hits.starts[own]]
                    own, places = own[is_beside], places[is_beside]
                    if pattern is None:
                        fits = [not names.isdisjoint(context.categories) for names in self._categories]
                        own = own[np.array([*fits, False])[rule_at[places]]]
                    else:
                        own = own[fitting[:, self._numbers[pattern]].toarray()[tokens[places]]]
            kept[own] = True
        return hits.only(kept)

    def _each_word_once(self, hits: _Hits) -> _Hits:
        """Read from the left, a phrase takes its words from all other entries."""
        phrases = hits.only(self._lengths[hits.rules] > 1)
        phrases = phrases.only(without_overlap(phrases.starts, self._lengths[phrases.rules]))
        taken = spans(phrases.starts + 1, self._lengths[phrases.rules] - 1)
        return hits.only(~np.isin(hits.starts, taken, kind="table" if len(taken) else None))


def _rules(entries: Iterable[Entry], tokenizer: Tokenizer) -> dict[_Rule, set[str]]:
    """The categories of each rule. Entries that are spelled alike, such as `#metoo` and `metoo`, are one."""
    entries = list(entries)
    beside = (context.words for entry in entries for context in entry.contexts)
    spelled = patterns_of([*(entry.text for entry in entries), *filter(None, beside)], tokenizer)
    rules: dict[_Rule, set[str]] = {}
    for text, categories, contexts in entries:
        if all(spelled[context.words] for context in contexts if context.words):
            contexts = tuple(
                context._replace(words=" ".join(spelled[context.words][0])) if context.words else context
                for context in contexts
            )
            for patterns in spelled[text]:
                rules.setdefault(_Rule(patterns, contexts), set()).update(categories)
    return rules


def _telltale(pattern: str) -> tuple[str, bool]:
    """What a token between spaces must hold to fit a pattern, and whether that is enough."""
    pieces = re.split("[*?]", f" {pattern} ".removeprefix(" *").removesuffix("* "))
    return max(pieces, key=len) or " ", len(pieces) == 1


def _incidence(pairs: "list[tuple[int, int]] | Places", shape: tuple[int, int]) -> sparse.csr_array:
    rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def _in_rows(matrix: sparse.csr_array, rows: Places) -> tuple[Places, Places]:
    """For each cell that is set in one of these rows, the row's place among them, and the cell's column."""
    chosen = matrix[rows]
    return np.repeat(np.arange(len(rows)), np.diff(chosen.indptr)), chosen.indices
