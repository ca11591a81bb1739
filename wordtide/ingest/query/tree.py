"""A query as a tree whose leaves are runs of patterns, one for each token, so that its hits can be found too.

It rests on the parser and the patterns of the query's SQL, and means the same.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from lark import Token

from wordtide.core.errors import UserError
from wordtide.ingest.query import Node, distance, parsed, terms_under
from wordtide.ingest.query.terms import Run, Terms
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms


@dataclass(frozen=True)
class AnyOf:
    """Words and phrases, of which a post needs one."""

    terms: tuple[str, ...]
    runs: tuple[Run, ...]

    def __str__(self) -> str:
        return self.terms[0] if len(self.terms) == 1 else f"({' OR '.join(self.terms)})"


@dataclass(frozen=True)
class Near:
    first: AnyOf
    second: AnyOf
    between: int
    """The most tokens that may stand between the two."""
    is_ordered: bool

    def __str__(self) -> str:
        return f"({self.first} NEAR/{self.between}{'f' if self.is_ordered else ''} {self.second})"


@dataclass(frozen=True)
class Joined:
    operator: Literal["AND", "OR"]
    parts: "tuple[Query, ...]"

    def __str__(self) -> str:
        return f"({f' {self.operator} '.join(map(str, self.parts))})"


@dataclass(frozen=True)
class Not:
    part: "Query"

    def __str__(self) -> str:
        return f"(NOT {self.part})"


Query = AnyOf | Near | Joined | Not
"""As text, it has every bracket and AND, so it can stand within another query, even one with nearness."""


def tree_of(query: str, vocabulary: Vocabulary, forms: WordForms) -> Query:
    """Of a query that `query_to_sql` takes, and that is not empty."""
    root = parsed(query, vocabulary)
    terms = _terms_of(terms_under(root), vocabulary, forms)

    def listed(node: Node) -> AnyOf:
        return any_of([AnyOf((str(term),), terms.runs(term)) for term in terms_under(node)])

    def built(node: Node) -> Query:
        if isinstance(node, Token):
            return listed(node)
        if node.data == "near":
            first, operator, second = node.children
            return Near(listed(first), listed(second), *distance(str(operator)))
        parts = tuple(map(built, node.children))
        if node.data == "without":
            return Not(parts[0])
        lists = [part for part in parts if isinstance(part, AnyOf)]
        if node.data == "either" and len(lists) == len(parts):
            return any_of(lists)
        return Joined("OR" if node.data == "either" else "AND", parts)

    return built(root)


def any_of(lists: list[AnyOf]) -> AnyOf:
    return AnyOf(
        tuple(dict.fromkeys(term for one in lists for term in one.terms)),
        tuple(dict.fromkeys(run for one in lists for run in one.runs)),
    )


def leaves(query: Query, *, sought: bool = False) -> list[AnyOf]:
    """Its lists of terms. With `sought` only those that are hits: not those after NOT, nor those that one is near."""
    match query:
        case AnyOf():
            return [query]
        case Near():
            return [query.first] if sought else [query.first, query.second]
        case Not():
            return [] if sought else leaves(query.part)
        case Joined():
            return [leaf for part in query.parts for leaf in leaves(part, sought=sought)]


def typed(query: Query) -> str:
    """Its text, without brackets around the whole."""
    text = str(query)
    return text[1:-1] if text.startswith("(") else text


def terms_for(words: Sequence[str], vocabulary: Vocabulary, forms: WordForms) -> list[AnyOf | None]:
    """The term for each word with its forms. A phrase, or a word that reads as an operator, is put in quotes.

    None where no query can ask for it.
    """

    def token_for(word: str) -> Token | None:
        for text in (word, f'"{word}"'):
            with suppress(UserError):
                if isinstance(token := parsed(text, vocabulary), Token):
                    return token
        return None

    def term_for(token: Token | None) -> AnyOf | None:
        with suppress(UserError):
            return AnyOf((str(token),), terms.runs(token)) if token else None
        return None

    tokens = list(map(token_for, words))
    terms = _terms_of(list(filter(None, tokens)), vocabulary, forms)
    return list(map(term_for, tokens))


def _terms_of(tokens: list[Token], vocabulary: Vocabulary, forms: WordForms) -> Terms:
    # The patterns for posts with accents find the same in the others, only more slowly.
    return replace(Terms.of(tokens, vocabulary, forms), in_marked_posts=vocabulary.tokenizer != "plain")
