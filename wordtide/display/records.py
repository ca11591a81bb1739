"""The bursts, slices and comparisons, which most analyses tell of, and the records that macros.html takes."""

from collections.abc import Sequence
from datetime import date
from string import ascii_uppercase
from typing import NamedTuple

from wordtide.core.seeds import SEED_SLICE
from wordtide.core.wording import period


class Burst(NamedTuple):
    slice: str
    place: int
    """In order of time, from 0."""
    first_day: date
    last_day: date
    posts: int
    peak_day: date | None
    peak_posts: int
    baseline: float | None
    is_open: bool
    is_new_level: bool
    collection_change: str | None
    """None for a true burst."""
    view: int | None = None
    words: tuple[str, ...] = ()
    """The few that mark it, as its posts write them."""

    @property
    def name(self) -> str:
        """`Dallas, nurse, Texas`, or its dates if no word marks it."""
        return ", ".join(self.words) or self.period

    @property
    def title(self) -> str:
        """`Dallas, nurse, Texas (30 Sep – 31 Oct 2014)`, or its dates alone."""
        return f"{self.name} ({self.period})" if self.words else self.period

    @property
    def letter(self) -> str:
        """What stands for it on the page."""
        return _letter(self.place)

    @property
    def period(self) -> str:
        return period(self.first_day, self.last_day)


class Slice(NamedTuple):
    slice: str
    kind: str
    first_day: date
    last_day: date
    posts: int
    texts: int
    authors: int
    min_count: int
    burst: Burst | None = None

    @property
    def label(self) -> str:
        """What the page calls it within a sentence."""
        if self.kind == "seed":
            return f"the posts with “{self.slice.removeprefix(SEED_SLICE)}”"
        if self.kind in ("before", "after"):
            return f"the weeks {self.kind}"
        return f"burst {self.burst.letter}" if self.burst else self.slice

    @property
    def period(self) -> str:
        """From its first post to its last. A burst's includes its days without a post."""
        return self.burst.period if self.burst else period(self.first_day, self.last_day)


class NamedComparison(NamedTuple):
    """A row of `comparisons`, which has only the names of its slices."""

    comparison: str
    kind: str
    slice_a: str
    slice_b: str


class Comparison(NamedTuple):
    comparison: str
    kind: str
    a: Slice
    b: Slice


class Form(NamedTuple):
    """Another way in which the posts write a word."""

    form: str
    uses: int


class Community(NamedTuple):
    """A group of words in a network."""

    size: int
    top: list[str]
    """Its strongest few."""


class Communities(NamedTuple):
    """Those that a list shows, and how much it leaves out."""

    shown: Sequence[Community]
    more: int
    more_words: int
    rest: Sequence[Community] = ()

    @staticmethod
    def first(communities: Sequence[Community], most: int) -> "Communities":
        rest = communities[most:]
        return Communities(communities[:most], len(rest), sum(community.size for community in rest), rest)


def _letter(place: int) -> str:
    """A to Z, then AA, as a spreadsheet's columns go."""
    return (_letter(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]
