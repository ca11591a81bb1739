"""A post as the page quotes it: cut to the place that matters, with its words marked."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from wordtide.core.wording import shortened, visible
from wordtide.core.written_words import CLITIC, written_pattern

Span = tuple[int, int]
LENGTH = 420
_UNCOUNTED = re.compile(r"(?:https?://|\bwww\.)[^\s\"“”«»)\]>]+|(?:@(?!s\b)|\bu/)\w+")
# Each keeps its length, so that a place in the plain text is the same place in the post.
_PLAIN = str.maketrans("İ’‘ʼ`´‐", "i'''''-")
_GOES_ON = re.compile(r"['&\-_]?[^\W_]")
_ELIDED = re.compile(rf"(?<![\w-])(?:{CLITIC})'$")


class Excerpt(NamedTuple):
    text: str
    marks: list[Span]

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """Its runs of text, each with whether it is marked."""
        cuts = [0, *(end for mark in self.marks for end in mark), len(self.text)]
        return [(self.text[start:end], bool(run % 2)) for run, (start, end) in enumerate(pairwise(cuts))]


def excerpt(text: str, words: Sequence[Iterable[str]] = (), length: int = LENGTH) -> Excerpt:
    """The post with its words marked. A long one is cut to the place where the first two words stand closest.

    `words` holds each word's spellings.
    """
    text, plain = _readable(text)
    found = [spans for spellings in words if (spans := _uses(plain, spellings))]
    start = 0
    if len(text) > length and found:
        uses = min(
            product(*(spans[:100] for spans in found[:2])), key=lambda spans: max(spans)[1] - min(spans)[0]
        )
        start = max(min(min(uses)[0] - length // 3, len(text) - length), 0)
        start = max(start, text.find(" ", start, min(start + 30, min(uses)[0])) + 1) if start else 0
    opening = "…" if start else ""
    shown = opening + shortened(text[start : start + length + 1], length)
    marks: list[Span] = []
    # A phrase goes before the word that it starts with.
    for first, last in sorted(
        (span for spans in found for span in spans), key=lambda span: (span[0], -span[1])
    ):
        first, last = first - start + len(opening), last - start + len(opening)
        if (marks[-1][1] if marks else len(opening)) <= first and last <= len(shown):
            marks.append((first, last))
    return Excerpt(shown, marks)


@lru_cache(2**14)
def _readable(text: str) -> tuple[str, str]:
    """The post as it is shown, and the same letter for letter as it is searched."""
    text = as_shown(text)
    return text, _UNCOUNTED.sub(lambda link: " " * len(link[0]), as_searched(text))


def as_shown(text: str) -> str:
    """A post on one line, with no control characters."""
    # Exports of tweets write "&" as "&amp;". The page escapes the result again.
    text = re.sub("&(amp|lt|gt|quot|#39);", lambda entity: html.unescape(entity[0]), text)
    return visible(unicodedata.normalize("NFC", " ".join(text.replace("\n\n", " · ").split())))


def as_searched(shown: str) -> str:
    """Letter for letter, in lower case and with plain letters and apostrophes."""
    letters = shown if unicodedata.is_normalized("NFKC", shown) else "".join(map(_plain_letter, shown))
    return letters.translate(_PLAIN).lower()


def _plain_letter(letter: str) -> str:
    plain = unicodedata.normalize("NFKC", letter)
    return plain if len(plain) == 1 else letter


def _uses(plain: str, spellings: Iterable[str]) -> list[Span]:
    """Where the spellings stand as whole words, or else anywhere, as in a script without spaces."""
    spans = [use.span() for spelling in spellings for use in _pattern(spelling).finditer(plain)]
    whole = [
        (start, end) for start, end in spans if not _GOES_ON.match(plain, end) and _is_start(plain, start)
    ]
    return whole or [span for span in spans if not plain[span[0]].isascii()]


@lru_cache(2**16)
def _pattern(spelling: str) -> re.Pattern[str]:
    """A domain's words have more forms than the module `re` keeps patterns."""
    return re.compile(written_pattern(spelling))


def _is_start(plain: str, place: int) -> bool:
    before = plain[max(place - 12, 0) : place]
    return not _GOES_ON.match(before[::-1]) or bool(_ELIDED.search(before))
