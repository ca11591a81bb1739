"""What an analysis found, in a sentence or two, with the evidence by which the summary ranks it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from wordtide.core.wording import listed, spaced

# What fewer than this share of resamples bear out is a hint, and is not stated as a fact.
FIRM = 0.5


class Evidence(NamedTuple):
    """How large a finding is, and how sure. Only one that passed its own method's test has any."""

    posts: float
    """How many posts it accounts for."""
    sureness: float = 1.0
    """From 0 to 1: the part of it that is left at the cautious end of its interval, or the share of resamples
    that bear it out."""
    is_asked: bool = False
    """Whether it answers what the study's settings ask by name."""

    @property
    def weight(self) -> float:
        return self.posts * self.sureness


class Finding(NamedTuple):
    topic: str
    anchor: str
    """The part of the page that has the details."""
    text: str
    """Plain words, with any caveat that changes their meaning."""
    basis: str = ""
    """The statistics behind them, which need not be read aloud."""
    advice: str = ""
    """What to set. A report leaves that to its sections."""
    kind: Literal["opening", "result", "note", "absent"] = "result"
    """An `opening` tells what was read or when it flared up, a `note` what else bears on the counts, and `absent`
    that a part had nothing to work on."""
    evidence: Evidence | None = None
    posts: Sequence[tuple[str, int | None]] = ()
    """Labels, each with the view of the posts behind it."""

    @property
    def line(self) -> str:
        """All of it, for a terminal or a notebook."""
        return " ".join(filter(None, (self.text, self.basis, self.advice)))


def sureness(estimate: float, low: float, high: float) -> float:
    """The part of an effect that is left at the end of its interval that is nearer to 0."""
    return min(min(abs(low), abs(high)) / abs(estimate), 1) if estimate and low * high > 0 else 0


def quoted(words: Iterable[str]) -> str:
    """Counted words as in `“dallas”, “nurse” and “new york”`."""
    return listed([f"“{spaced(word)}”" for word in words])
