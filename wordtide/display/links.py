"""What a click on the page can open. Sections and their templates ask for a view, and put its number on a button."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from wordtide.display.selection import Kind, Limits, Selection

# Past this, words are plain text. The page's own caps leave it to studies with dozens of seeds.
MOST_VIEWS = 30_000
# The points of all lines of shares. They are counted apart, so that they take no word's place.
MOST_POINTS = 4_000


Note = tuple[str | tuple[str, int | None], ...]
"""Sentences in pieces. A piece is text, or text with the view that it opens."""


class View(NamedTuple):
    """The posts that one click opens."""

    title: str
    sides: tuple[Selection, ...]
    """One for each slice, shown side by side."""
    marked: tuple[str, ...]
    """The words to mark in them. A pair's own are always marked."""
    note: Note = ()
    """What is said above the posts."""
    names: tuple[str, ...] = ()
    """A heading for each side, where its slice does not tell it from the others."""
    kind: str = ""
    """What the page's search calls it, if not as its first side."""


class Links:
    def __init__(self, *, ordered: bool, enabled: bool) -> None:
        self.views: dict[View, int] = {}
        self.related: dict[int, list[int]] = {}
        """For a word's view, those of its strongest pairs."""
        self._ordered, self._room = ordered, MOST_VIEWS if enabled else 0
        self._points_left = MOST_POINTS if enabled else 0

    def slice(self, name: str) -> int | None:
        return self.number(View("", (Selection("slice", name),), ()))

    def word(self, word: str, *slices: str, distinct: bool = False) -> int | None:
        return self._of_words("word", word, (word,), slices, distinct)

    def meaning(self, word: str, *slices: str) -> int | None:
        return self._of_words("meaning", word, (word,), slices)

    def pair(self, word_a: str, word_b: str, *slices: str, distinct: bool = False) -> int | None:
        return self._of_words("pair", self.pair_name(word_a, word_b), (word_a, word_b), slices, distinct)

    def branch(self, name: str, node: int, title: str, terms: Iterable[str]) -> int | None:
        """The posts of a slice that hold any of the `terms` under a leaf or branch of its tree."""
        return self.number(View(title, (Selection("branch", name, number=node),), tuple(terms)))

    def measure(
        self,
        measure: str,
        variable: str | None = None,
        value: str | None = None,
        start: date | None = None,
        end: date | None = None,
        *,
        title: str = "",
    ) -> int | None:
        """The posts that a row of `measure_shares` counts as matching, from `start` to `end`, both included.

        Without a variable it is of all posts, and without a value of the posts that have none.
        """
        limits = Limits(() if variable is None else ((variable, value),), start, end)
        view = View(title or measure, (Selection("measure", "all", (measure,), limits=limits),), ())
        if (start or end) and view not in self.views:
            if not self._points_left:
                return None
            self._points_left -= 1
            self._room += 1
        return self.number(view)

    def pair_name(self, word_a: str, word_b: str) -> str:
        """A phrase can stand among pairs, as both words."""
        return word_a if word_a == word_b else f"{word_a} {'→' if self._ordered else '+'} {word_b}"

    def number(self, view: View) -> int | None:
        """The number that opens a view. None once the page has too many, and on a page for sharing."""
        if len(self.views) < self._room:
            return self.views.setdefault(view, len(self.views))
        return self.views.get(view)

    def _of_words(
        self, kind: Kind, title: str, words: tuple[str, ...], slices: tuple[str, ...], distinct: bool = False
    ) -> int | None:
        return self.number(
            View(title, tuple(Selection(kind, name, words, distinct=distinct) for name in slices), words)
        )
