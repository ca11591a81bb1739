"""Posts as they were written, with the places of their hits.

The tokenizer keeps no places. So it is given each piece between two spaces by itself, the pieces' tokens are lined up
with the post's own, and a token is then sought within its piece alone.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from wordtide.analysis.shared.arrays import Integers
from wordtide.core.settings import Tokenizer
from wordtide.core.wording import visible
from wordtide.core.written_words import written_pattern
from wordtide.display.excerpts import Span, as_searched, as_shown
from wordtide.explorer.reading.index import index_of, records_of
from wordtide.explorer.reading.search import NO_SPANS, Search
from wordtide.explorer.snapshot import Snapshot
from wordtide.ingest.words.tokenizer import tokenize

_LINK = re.compile(r"(?:https?://|\bwww\.)[!#-'*-;=?-Z_a-z~]+|(?<=\])\([^()]*\)")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass
class Quoted:
    about: dict[str, Any]
    """Its source, id, time, author, community and URL."""
    text: str
    first: int
    """Where it starts in `Wording.tokens`."""
    tokens: list[str]
    found: list[tuple[int, int]]
    """The runs of tokens to mark."""
    split: dict[str, list[str]]
    """The tokens of each of its pieces."""
    _within: dict[str, list[Span]] = field(default_factory=dict)

    def place(self, start: int, end: int) -> Span:
        """Where a run of its tokens stands in the text."""
        return self._token(start - self.first)[0], self._token(end - 1 - self.first)[1]

    @cached_property
    def marks(self) -> list[Span]:
        marks: list[Span] = []
        for start, end in (self.place(*run) for run in self.found):
            if marks and start < marks[-1][1]:
                marks[-1] = (marks[-1][0], max(end, marks[-1][1]))
            elif start < end:
                marks.append((start, end))
        return marks

    @cached_property
    def as_json(self) -> dict[str, Any]:
        marks = [self.in_utf16(mark) for mark in self.marks]
        return self.about | {"text": self.text, "marks": marks, "dir": direction(self.text)}

    def in_utf16(self, span: Span) -> list[int]:
        """As a script counts, which takes an emoji for two."""
        return [len(self.text[:place].encode("utf-16-le")) // 2 for place in span]

    def _token(self, place: int) -> Span:
        if place not in self._pieces:
            before = max((other for other in self._pieces if other < place), default=None)
            end = 0 if before is None else self._token(before)[1]
            return end, end
        piece, number = self._pieces[place]
        if piece[0] not in self._within:
            self._within[piece[0]] = _places_in(piece[0], self.split[piece[0]])
        start, end = self._within[piece[0]][number]
        return piece.start() + start, piece.start() + end

    @cached_property
    def _pieces(self) -> dict[int, tuple[re.Match[str], int]]:
        """By a token's place in the post, its piece and its number within that."""
        alone = [
            (piece, number, token)
            for piece in re.finditer("[^ ]+", self.text)
            for number, token in enumerate(self.split[piece[0]])
        ]
        places = [place for place, token in enumerate(self.tokens) if token]
        pairs = _lined_up([self.tokens[place] for place in places], [token for *_, token in alone])
        return {places[own]: alone[other][:2] for own, other in pairs}


def _places_in(piece: str, tokens: list[str]) -> list[Span]:
    """A token that is written in no known way gets what its neighbours leave."""
    searched = _LINK.sub(lambda link: " " * len(link[0]), as_searched(piece))
    spans, end = list[Span | None](), 0
    for token in tokens:
        # A text without spaces is one piece, and a pattern for each of its tokens would take long to compile.
        if searched.startswith(token, end) and not unicodedata.combining(
            searched[end + len(token) :][:1] or " "
        ):
            spans.append((end, end + len(token)))
        else:
            written = re.compile(written_pattern(token)).search(searched, end)
            spans.append(written.span() if written else None)
        end = max(spans[-1] or [end])
    return [
        span
        or (
            max((other[1] for other in spans[:number] if other), default=0),
            min((other[0] for other in spans[number:] if other), default=len(piece)),
        )
        for number, span in enumerate(spans)
    ]


def _lined_up(own: list[str], others: list[str]) -> Iterator[tuple[int, int]]:
    """Pairs of places. The lists differ where a rule reads past a space, as that for a repost's opening does."""
    if own == others:
        yield from enumerate(range(len(own)))
        return
    # Read backwards, a word that both a repost's opening and its text have is taken from the text.
    changes = SequenceMatcher(None, own[::-1], others[::-1]).get_opcodes()
    for _, low, high, start, end in (change for change in changes if change[3] < change[4]):
        for place in range(low, high):
            yield len(own) - 1 - place, len(others) - 1 - min(start + place - low, end - 1)


def direction(text: str) -> str:
    """That of most of its letters. The first letter is too often a Latin name's or a link's."""
    if text.isascii():
        return "ltr"
    kinds = [unicodedata.bidirectional(letter) for letter in re.sub(r"@\w+", "", _LINK.sub("", text[:1000]))]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def quoted(snapshot: Snapshot, rows: Integers, search: Search | None) -> dict[int, Quoted]:
    """These posts by their rows, with what the search finds in them."""
    index, records, settings = index_of(snapshot), records_of(snapshot), snapshot.study.settings
    rows = np.unique(rows)
    hits = search.hits(index.only(rows), with_partners=True) if search else NO_SPANS
    runs: list[tuple[int, int]] = list(zip(hits.start.tolist(), hits.end.tolist(), strict=True))
    written = [records.of(row) for row in rows]
    texts = [as_shown(record.pop("text") or "") for record in written]
    pieces = pl.Series(list({piece for text in texts for piece in text.split(" ")}), dtype=pl.String)
    split = dict(zip(pieces, _tokens_of(pieces, settings.text.tokenizer), strict=True))
    bounds, posts = np.append(np.searchsorted(hits.post, rows), len(runs)), {}
    for place, (row, record, text) in enumerate(zip(rows.tolist(), written, texts, strict=True)):
        time = (_EPOCH + timedelta(microseconds=int(index.time[row]))).astimezone(ZoneInfo(settings.timezone))
        about = {name: value and visible(value) for name, value in record.items()}
        first, end = index.wording.starts[row : row + 2].tolist()
        tokens, own = index.wording.spelled(first, end), runs[bounds[place] : bounds[place + 1]]
        posts[row] = Quoted(about | {"posted_at": time.isoformat()}, text, first, tokens, own, split)
    return posts


def _tokens_of(pieces: pl.Series, tokenizer: Tokenizer) -> Sequence[list[str]]:
    # A control character is shown spelled out, and must not then read as a word.
    return tokenize(
        pieces.str.replace_all(r"\\(?:x[0-9a-f]{2}|u20(?:2[a-e]|6[6-9]))", " "), tokenizer
    ).to_list()
