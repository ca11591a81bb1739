"""From a selection to its rows of the index, to the words that it seeks, and to narrower selections."""

import json
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np

from wordtide.analysis.measures.settings import of_kind
from wordtide.analysis.shared.arrays import Mask
from wordtide.analysis.shares.clusters import NONE
from wordtide.analysis.shares.posts import Variable
from wordtide.analysis.variables.spellings import fold_all
from wordtide.analysis.variables.values import named_values
from wordtide.display.selection import Selection
from wordtide.explorer.reading.index import KEY, index_of, repeats_of, variables_of
from wordtide.explorer.reading.search import Search
from wordtide.explorer.snapshot import Snapshot, kept
from wordtide.ingest.query import query_to_sql
from wordtide.ingest.query.tree import AnyOf, Joined, Query, any_of, leaves, terms_for, tree_of, typed
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms
from wordtide.report.posts.finder import Finder
from wordtide.report.posts.naming import selection_from
from wordtide.report.posts.options import Options

ALL = Selection("slice", "all")
_EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def day_of(number: int | np.integer[Any]) -> date:
    return _EPOCH + timedelta(int(number))


def named(snapshot: Snapshot, options: dict[str, Any]) -> Selection:
    """As `selection_from`. From one question to the next mostly the query changes, so the rest is looked up once."""
    query = Options.read(options).limits.query
    query_to_sql(query, terms_of(snapshot).vocabulary, forms=terms_of(snapshot).forms)
    return limited(_named(snapshot, json.dumps(options | {"query": ""}, sort_keys=True)), query=query)


@kept()
def _named(snapshot: Snapshot, options: str) -> Selection:
    with snapshot.cursor() as connection:
        return selection_from(snapshot.study, connection, json.loads(options))


def limited(selection: Selection, **limits: Any) -> Selection:
    return selection._replace(limits=selection.limits._replace(**limits))


class Terms(NamedTuple):
    """Reads queries and words as the study does."""

    vocabulary: Vocabulary
    forms: WordForms

    def query(self, text: str) -> Query | None:
        return tree_of(text, *self) if text.strip() else None

    def words(self, words: Sequence[str]) -> list[AnyOf | None]:
        return terms_for(words, *self)


@kept(warm=True)
def terms_of(snapshot: Snapshot) -> Terms:
    terms = Terms(Vocabulary.of(snapshot.study), WordForms(snapshot.study))
    # The first word that no post has loads the dictionaries, which takes longer than any search.
    terms.query("wordtides")
    return terms


@kept()
def search_for(snapshot: Snapshot, query: Query) -> Search:
    return Search(index_of(snapshot).wording, [query])


@kept()
def rows_of(snapshot: Snapshot, selection: Selection) -> Mask:
    """The posts that `wordtide posts --per post` lists. The answer is shared, and must not be changed."""
    # Which use of a template keeps its words depends on the posts that it stands among.
    if not selection.is_of_posts:
        return _found_by_sql(snapshot, selection)
    index, limits = index_of(snapshot), selection.limits
    rows = _found_by_sql(snapshot, limited(selection, where=(), first_day=None, last_day=None, query=""))
    if limits.first_day:
        rows = rows & (index.day >= day_number(limits.first_day))
    if limits.last_day:
        rows = rows & (index.day <= day_number(limits.last_day))
    for name, values in limits.values.items():
        rows = rows & having(variables_of(snapshot)[name], values)[variables_of(snapshot)[name].code]
    query = terms_of(snapshot).query(limits.query)
    return search_for(snapshot, query).posts(rows) if query else rows


def having(variable: Variable, values: Sequence[str]) -> Mask:
    """Which of its values `--where` means by these. The last place, NONE, is for having no value."""
    name, given = str(variable.name), named_values(values)
    wanted = set(fold_all(name, given))
    is_meant = np.array([*(value in wanted for value in fold_all(name, map(str, variable.values))), False])
    is_meant[NONE] = len(given) < len(values)
    return is_meant


@kept()
def _found_by_sql(snapshot: Snapshot, selection: Selection) -> Mask:
    with snapshot.cursor() as connection:
        posts = Finder(snapshot.study, connection).posts(selection)
        keys = connection.sql(f"SELECT {KEY} FROM (\n{posts}\n)").pl()["key"]
    return index_of(snapshot).among(keys)


@kept(warm=True)
def counted_rows(snapshot: Snapshot) -> Mask:
    return _found_by_sql(snapshot, ALL)


def own_terms(snapshot: Snapshot, selection: Selection) -> Query | None:
    """The words that its word, pair, seed or measure stands for."""
    terms = terms_of(snapshot)
    if selection.kind == "measure":
        measure = of_kind(snapshot.study.settings, "query").get(selection.words[0])
        return terms.query(str(measure.query)) if measure else None
    words = selection.words if selection.kind in ("word", "pair", "meaning", "marker", "domain") else ()
    found = [term for term in terms.words(words) if term]
    return any_of(found) if found else None


def sought(snapshot: Snapshot, selection: Selection) -> Query | None:
    """What its hits are hits of: its query, or else its own terms. None where neither asks for a word."""
    queries = terms_of(snapshot).query(selection.limits.query), own_terms(snapshot, selection)
    return next((query for query in queries if query and leaves(query, sought=True)), None)


def narrowed(
    snapshot: Snapshot, selection: Selection, conditions: Sequence[Query | None], *, implying: bool = False
) -> list[tuple[Selection, int] | tuple[None, None]]:
    """For each condition, the selection that asks for it too, and its posts. Two Nones where there can be none.

    With `implying`, each condition asks for a term of the selection's own query, so a plain list of terms is left out.
    """
    if selection.against is not None:
        return [(None, None)] * len(conditions)
    if not selection.is_of_posts:
        selection = _by_query(snapshot, selection)
    own = terms_of(snapshot).query(selection.limits.query)
    kept_too = None if implying and isinstance(own, AnyOf) else own
    given = [condition for condition in conditions if condition]
    counts = iter(Search(index_of(snapshot).wording, given).counts(rows_of(snapshot, selection)))
    return [
        (limited(selection, query=typed(_both(kept_too, condition))), next(counts))
        if condition
        else (None, None)
        for condition in conditions
    ]


def _by_query(snapshot: Snapshot, selection: Selection) -> Selection:
    """The posts with its words. A selection of texts would have to be counted anew for each condition."""
    terms = terms_of(snapshot)
    query = terms.query(selection.limits.query)
    for word in filter(None, terms.words(selection.words)):
        query = _both(query, word)
    return limited(
        Selection("slice", selection.slice, limits=selection.limits), query=typed(query) if query else ""
    )


def _both(first: Query | None, second: Query) -> Query:
    if isinstance(first, Joined) and first.operator == "AND":
        return Joined("AND", (*first.parts, second))
    return Joined("AND", (first, second)) if first else second


def as_json(selection: Selection | None) -> object:
    return selection and selection.as_options


def authors_of(snapshot: Snapshot, rows: Mask) -> int:
    """How many known authors these posts have."""
    authors = repeats_of(snapshot).posts.author[rows]
    return int(np.count_nonzero(np.bincount(authors[authors != NONE])))
