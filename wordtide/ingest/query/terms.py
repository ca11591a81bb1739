"""What one word or phrase of a query finds in a post's `wording`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, groupby, product, takewhile
from typing import NamedTuple, Self

from lark import Token

from wordtide.core.errors import UserError
from wordtide.core.sql_text import literal
from wordtide.ingest.query.accents import ACCENTED_LETTER, accent_pattern, other_words, without_accents
from wordtide.ingest.words.token_stream import Phrase
from wordtide.ingest.words.tokenizer import split_phrases
from wordtide.ingest.words.vocabulary import Vocabulary
from wordtide.ingest.words.word_forms import WordForms

# The cheap test first: most posts are all ASCII.
IS_MARKED = (
    "(contains(wording, '$') OR "
    f"(strlen(wording) > length(wording) AND regexp_matches(wording, '{ACCENTED_LETTER}')))"
)
"""The SQL condition that a post has an accent or a cashtag, and so needs the slower patterns."""
# Biden's, İstanbul'da and Lehrer:innen, but not can't, nor the elided dell'.
_SUFFIX = "(?:(?:'(?:[^ t]|t[^ ])|[:·])[^ ]*)?"
_PATTERN_LENGTH = 20_000

Run = tuple[str, ...]
"""Regular expressions, each for one whole token, which follow each other."""


class _Place(NamedTuple):
    """The tokens that may stand in one place of a phrase."""

    tokens: list[str]
    is_starred: bool = False


@dataclass(frozen=True)
class Terms:
    """Turns a query's terms into SQL and regular expressions."""

    vocabulary: Vocabulary
    forms: WordForms
    split: dict[str, Phrase]
    """The tokens of each piece between a term's stars."""
    in_marked_posts: bool = False
    """Whether they are for the posts that meet `IS_MARKED`, or for the others."""

    @classmethod
    def of(cls, terms: Iterable[Token], vocabulary: Vocabulary, forms: WordForms) -> Self:
        texts = (text for term in terms for text in _texts(term))
        pieces = tuple(piece for text in texts for piece in text.split("*"))
        # All at once, since each call of the tokenizer costs milliseconds.
        return cls(
            vocabulary, forms, dict(zip(pieces, split_phrases(pieces, vocabulary.tokenizer), strict=True))
        )

    def condition(self, term: Token) -> str:
        """The SQL condition that a post has the term."""
        found = matching(self._pattern(term))
        if self.in_marked_posts:
            return found
        spellings = self._in_unmarked_posts(self._spellings(term))
        starts = sorted({start for places in spellings for start in _starts(places)})
        has_start = " OR ".join(f"contains(wording, {literal(start)})" for start in starts)
        # Only CASE makes sure that the slow pattern is tried on no other posts.
        return f"(CASE WHEN {has_start} THEN {found} ELSE false END)" if starts else "false"

    def patterns(self, terms: list[Token]) -> list[str]:
        """Regular expressions that between them find these terms, each small enough for RE2."""
        patterns = list(map(self._pattern, terms))
        ends = accumulate(map(len, patterns))
        groups = groupby(zip(patterns, ends, strict=True), key=lambda pair: pair[1] // _PATTERN_LENGTH)
        return ["|".join(pattern for pattern, _ in group) for _, group in groups]

    def runs(self, term: Token) -> tuple[Run, ...]:
        """What its pattern finds in a post with accents, token by token."""
        runs = []
        for places in self._spellings(term):
            for choice in product(*map(self._choices, places)):
                *earlier, last = (pattern for run in choice for pattern in run)
                runs.append((*earlier, last + self._suffix(places)))
        return tuple(runs)

    def _choices(self, place: _Place) -> list[Run]:
        """One run for all its single tokens, and one for each phrase that is a form of its word."""
        single = place._replace(tokens=[token for token in place.tokens if " " not in token])
        phrases = (self._place_pattern(_Place([token])) for token in place.tokens if " " in token)
        runs = [
            tuple(phrase.removeprefix("(?:").removesuffix(")").split(re.escape(" "))) for phrase in phrases
        ]
        return [(self._place_pattern(single),), *runs] if single.tokens else runs

    def _suffix(self, places: list[_Place]) -> str:
        return _SUFFIX if self.vocabulary.tokenizer == "careful" and not places[-1].is_starred else ""

    def _pattern(self, term: Token) -> str:
        """A regular expression for the whole tokens that a term finds."""
        spellings = self._spellings(term)
        if not self.in_marked_posts:
            # No token has a bar, and no post has two in a row.
            spellings = self._in_unmarked_posts(spellings) or [[_Place(["||"])]]
        return "|".join(
            " ".join(map(self._place_pattern, places)) + self._suffix(places) for places in spellings
        )

    def _spellings(self, term: Token) -> list[list[_Place]]:
        """The term as it stands, the phrases that it replaces, and its parts apart if it has underscores."""
        written, *apart = _texts(term)
        if re.search(r"\*\S|(^|\s)\*", written):
            raise UserError(f"'*' may only end a word, as in vaccin*, and in {written!r} it does not.")
        pieces = [self.split[piece] for piece in written.split("*")]
        if not all(pieces[:-1]) or not any(pieces):
            raise UserError(f"{written!r} holds no word. Posts are searched without links and punctuation.")
        spellings = [pieces]
        if len(pieces) == 1:
            spellings += [[phrase] for phrase in self.vocabulary.phrases_behind(" ".join(pieces[0]))]
        if self.vocabulary.tokenizer == "plain":
            return [self._places(spelling, with_forms=False) for spelling in spellings]
        spellings += [[self.split[piece] for piece in text.split("*")] for text in apart]
        return [self._places(spelling, with_forms=term.type == "TERM") for spelling in spellings]

    def _places(self, pieces: list[Phrase], *, with_forms: bool) -> list[_Place]:
        """Each piece but the last ended in a star."""
        places = []
        for number, tokens in enumerate(pieces, 1):
            places += [_Place(self.forms.forms_of(token) if with_forms else [token]) for token in tokens]
            if number < len(pieces):
                places[-1] = _Place([tokens[-1]], is_starred=True)
        return places

    def _in_unmarked_posts(self, spellings: list[list[_Place]]) -> list[list[_Place]]:
        """The spellings without their accents, except those that would then be other words."""
        if self.vocabulary.tokenizer == "plain":
            return spellings

        def bare(place: _Place) -> _Place:
            tokens = [token for token in place.tokens if without_accents(token) not in other_words(token)]
            return _Place(list(dict.fromkeys(map(without_accents, tokens))), place.is_starred)

        unmarked = [list(map(bare, places)) for places in spellings]
        return [places for places in unmarked if all(place.tokens for place in places)]

    def _place_pattern(self, place: _Place) -> str:
        def in_marked_posts(token: str) -> str:
            # A bare stem is seldom meant as the word that it spells: polit* has to find política.
            is_bare_stem = place.is_starred and token == without_accents(token)
            pattern = accent_pattern(token, frozenset() if is_bare_stem else other_words(token))
            return (r"\$?" if re.match("[a-z]", token) else "") + pattern

        tokens = "|".join(map(in_marked_posts if self.in_marked_posts else re.escape, place.tokens))
        return f"(?:{tokens})" + (r"\S*" if place.is_starred else "")


def matching(pattern: str) -> str:
    """The SQL condition that some whole tokens of a post match a pattern."""
    return f"regexp_matches(wording, {literal(f' (?:{pattern}) ')})"


def _texts(term: Token) -> list[str]:
    """A term without its quotes, and also with spaces for its underscores. A mention keeps those."""
    written = term.strip('"')
    apart = re.sub(r"(?:^|(?<=\s))(@\S+)|(?<=[\w'’])_+(?=[^\W_])", lambda found: found[1] or " ", written)
    return list(dict.fromkeys([written, apart]))


def _starts(places: list[_Place]) -> list[str]:
    """A few texts, of which a post with this phrase must hold one."""
    start = " "
    for place in places:
        if len(place.tokens) > 1:
            alike = groupby(sorted(place.tokens), key=lambda token: token[:3])
            return [start + _shared_start(list(tokens)) for _, tokens in alike]
        start += place.tokens[0] + " "
        if place.is_starred:
            break
    return [start[:-1]]


def _shared_start(tokens: list[str]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*tokens, strict=False))
    return "".join(letters[0] for letters in shared)
