"""The bursts, slices and comparisons, which most analyses tell of, and the records that macros.html takes."""

from collections.abc import Sequence
from datetime import date
from string import ascii_uppercase
from typing import NamedTuple

from wordtide.core.seeds import SEED_SLICE
from wordtide.core.wording import day, period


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
    """The few that mark it, or else its commonest, as its posts write them."""

    @property
    def name(self) -> str:
        """`Dallas, nurse, Texas`, or its dates if it has no words."""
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
    around: Burst | None = None
    """The burst that it is the weeks before or after."""

    @property
    def label(self) -> str:
        """What the page calls it within a sentence."""
        if self.kind == "seed":
            return f"the posts with “{self.slice.removeprefix(SEED_SLICE)}”"
        if self.kind in ("before", "after"):
            edge = self.around and (self.around.first_day if self.kind == "before" else self.around.last_day)
            return f"the weeks {self.kind} {day(edge) if edge else 'the burst'}"
        if self.burst:
            return f"the burst of {self.burst.period}"
        return {"all": "all posts", "bursts": "all bursts"}.get(self.kind, self.slice)

    @property
    def name(self) -> str:
        """What stands for it in a head, beside its period: a burst's words, or else the label."""
        if self.burst and self.burst.words:
            return self.burst.name
        if self.burst:
            return "The burst"
        return self.label if self.kind == "declared" else self.label[0].upper() + self.label[1:]

    @property
    def title(self) -> str:
        """What stands for it alone in a head, on an axis or in a legend."""
        return self.burst.title if self.burst else self.name

    @property
    def short(self) -> str:
        """For a narrow column: a burst's dates, or else the name."""
        return self.burst.period if self.burst else self.name

    @property
    def dated(self) -> str:
        """The label with the period, which a burst's has already."""
        return self.label if self.burst else f"{self.label} ({self.period})"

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

    @property
    def title(self) -> str:
        return f"{self.a.title} → {self.b.title}"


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
