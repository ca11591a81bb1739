"""The terms that tell what a burst was about, and the few that name it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wordtide.core.wording import spaced
from wordtide.display.naming import distinct, repeats

_TERMS_OF_A_NAME, _LONGEST_IN_A_NAME = 3, 24
_NEARLY_ALL = 0.9
# The labels of a shared copy say nothing.
_LABEL = re.compile(r"\(word-\d+\)")


class Term(NamedTuple):
    slice: str
    place: int
    kind: str
    term: str
    posts: int
    authors: int
    reference_posts: int
    keyness: float | None
    """None for a word that is only common."""

    @property
    def written(self) -> str:
        return f"“{self.term}”" if self.kind == "phrase" else spaced(self.term)


def leading_terms(found: Sequence[Term], most: int) -> list[Term]:
    """The strongest few terms. A phrase stands in for a word if most of that word's posts have it."""
    words = {term.term: term for term in found if term.kind == "word"}
    told: list[Term] = []
    for word in map(words.__getitem__, distinct(words)):
        usual = (
            term
            for term in found
            if term.kind == "phrase" and spaced(word.term) in term.term and 2 * term.posts > word.posts
        )
        told.append(next(usual, word))
    return list(dict.fromkeys(told))[:most]


def telling_terms(found: Sequence[Term], posts: int, *, may_hold_the_search: bool) -> list[Term]:
    """Of a burst of so many `posts`. Against all that was collected, the word that chose them stands out too."""
    named = [term for term in found if not _LABEL.fullmatch(term.term)]
    return [term for term in named if not may_hold_the_search or term.posts < _NEARLY_ALL * posts]


def naming_terms(telling: Sequence[Term], posts: int, searched: Collection[str]) -> list[str]:
    """Up to three, with no phrase that only adds a word of the search. Of common words, one that most of the
    burst's `posts` hold is the export's own."""
    fitting = [
        term
        for term in telling
        if (term.keyness is not None or 2 * term.posts < posts)
        and (
            term.kind == "word"
            or (
                len(term.term) <= _LONGEST_IN_A_NAME
                and not any(repeats(word, term.term) for word in searched)
            )
        )
    ]
    return distinct(term.term for term in leading_terms(fitting, len(fitting)))[:_TERMS_OF_A_NAME]
