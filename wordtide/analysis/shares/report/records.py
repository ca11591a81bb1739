"""The rows of the measures' tables, and the words for them."""

from datetime import date
from typing import NamedTuple

from wordtide.analysis.shares.caveats import sample_caveat
from wordtide.analysis.shares.report.numbers import share
from wordtide.analysis.variables.values import NO_VALUE
from wordtide.core.wording import counted, period, spaced
from wordtide.display.naming import theme_words

ALL_POSTS = "All posts"
# Below this precision most of what a measure finds is something else, and below this recall it misses most.
_LEAST_RIGHT = 0.5
# Krippendorff's 0.67, for an alpha that is shown with two decimals.
_LEAST_ALPHA = 0.665


class Check(NamedTuple):
    measure: str
    coded: int
    accuracy_codes: int
    coders: int
    double_coded: int
    alpha: float | None
    precision: float | None
    precision_low: float | None
    precision_high: float | None
    recall: float | None
    recall_low: float | None
    recall_high: float | None
    is_outgrown: bool | None
    notice: str | None

    @property
    def is_unreliable(self) -> bool:
        return self.alpha is not None and self.alpha < _LEAST_ALPHA


class Measure(NamedTuple):
    measure: str
    kind: str
    definition: str
    words: list[str] | None
    is_declared: bool
    one_in: int | None
    notice: str | None
    check: Check | None = None
    """Also of a sample that nobody has coded yet."""
    theme_name: str | None = None

    @property
    def short_name(self) -> str:
        """Its own or its theme's, or the words of a domain or theme that nobody named."""
        if self.theme_name and not self.is_declared:
            return self.theme_name
        if self.kind == "theme" and self.words and not self.is_declared:
            return spaced(", ".join(theme_words(self.words)))
        return self.measure.rpartition(":")[2].replace("+", ", ")

    @property
    def name(self) -> str:
        return self.measure if self.is_declared else f"{self.kind.capitalize()}: {self.short_name}"

    @property
    def phrase(self) -> str:
        """Its name within a sentence, with its caveats."""
        return self.qualified(f"the {'measure' if self.is_declared else self.kind} “{self.short_name}”")

    @property
    def coded(self) -> Check | None:
        return self.check if self.check and self.check.coded else None

    @property
    def is_unchecked_model(self) -> bool:
        return self.kind == "model" and not self.coded

    @property
    def caveats(self) -> list[str]:
        """What must stand beside its share, wherever that is shown."""
        check, told = self.coded, []
        if self.is_unchecked_model:
            told.append("unchecked model")
        told += sample_caveat(self.one_in)
        if check:
            rates = {"precision": check.precision, "recall": check.recall}
            told += [
                f"{name} only {share(rate)}"
                for name, rate in rates.items()
                if rate is not None and rate < _LEAST_RIGHT
            ]
            if check.is_unreliable:
                told.append("coders disagree")
            if check.is_outgrown:
                told.append("codes outgrown")
        return told

    def qualified(self, text: str) -> str:
        """The text with the caveats in brackets."""
        return f"{text} ({'; '.join(self.caveats)})" if self.caveats else text


class Corrected(NamedTuple):
    measure: str
    variable: str | None
    value: str | None
    coded: int
    share: float
    low: float
    high: float


class Share(NamedTuple):
    """A row of `measure_shares`."""

    measure: str
    variable: str | None
    value: str | None
    period: date | None
    last_day: date | None
    is_partial: bool
    posts: int
    matching: int
    share: float
    low: float | None
    high: float | None
    effective_posts: float | None
    units: int
    unit: str
    corrected: Corrected | None = None

    @property
    def group(self) -> str:
        return group_name(self.variable, self.value)

    @property
    def noun(self) -> str:
        return units_noun(self.unit)

    @property
    def size(self) -> str:
        """`1,200 posts by 31 authors`."""
        return counted(self.posts, "post") + (
            f" by {counted(self.units, 'author')}" if self.unit == "author" else ""
        )


class CorrectedDifference(NamedTuple):
    measure: str
    variable: str | None
    value_a: str | None
    value_b: str | None
    difference: float
    low: float
    high: float


class Difference(NamedTuple):
    """A row of `share_tests`."""

    measure: str
    variable: str | None
    kind: str
    value_a: str | None
    value_b: str | None
    day: date | None
    first_day: date | None
    last_day: date | None
    share_a: float | None
    share_b: float | None
    difference: float | None
    low: float | None
    high: float | None
    q: float | None
    is_significant: bool | None
    unit: str | None
    units_a: int | None
    units_b: int | None
    untested: str | None
    corrected: CorrectedDifference | None = None

    @property
    def sides(self) -> tuple[str, str]:
        """The names of a and b, where those are groups."""
        return "the rest" if self.kind == "rest" else str(self.value_a), self.value_b or "Each group"

    @property
    def group(self) -> str:
        """Whose posts a date's test counts."""
        return group_name(self.variable, self.value_b)

    @property
    def units(self) -> str:
        """`12 and 30 authors`, in the order in which the page gives the shares."""
        if self.units_a is None or self.units_b is None:
            return "–"
        first, second = (self.units_a, self.units_b)[:: 1 if self.kind == "date" else -1]
        return f"{first:,} and {second:,} {units_noun(self.unit)}"

    @property
    def days(self) -> str:
        return period(self.first_day, self.last_day) if self.first_day and self.last_day else ""

    @property
    def is_contradicted(self) -> bool:
        """Whether the codes rule out this difference, and show no other in its direction."""
        codes = self.corrected
        if codes is None or self.difference is None or self.is_confirmed:
            return False
        return not codes.low <= self.difference <= codes.high

    @property
    def is_confirmed(self) -> bool:
        """Whether the codes show a difference in the same direction."""
        codes, raw = self.corrected, self.difference or 0
        return codes is not None and codes.low * raw > 0 and codes.high * raw > 0

    @property
    def higher_first(self) -> "Difference":
        """Two groups with the higher as side b, so that b less a is positive. Any other test as it is."""
        if self.kind != "groups" or self.difference is None or self.difference >= 0:
            return self
        codes = self.corrected
        return self._replace(
            value_a=self.value_b,
            value_b=self.value_a,
            share_a=self.share_b,
            share_b=self.share_a,
            units_a=self.units_b,
            units_b=self.units_a,
            difference=-self.difference,
            low=None if self.high is None else -self.high,
            high=None if self.low is None else -self.low,
            corrected=codes
            and codes._replace(difference=-codes.difference, low=-codes.high, high=-codes.low),
        )


def units_noun(unit: str | None) -> str:
    """`authors`, or `values of state`, since nothing tells the plural of a variable's name."""
    return f"{unit}s" if unit in ("author", "text", "day") else f"values of {unit}"


def group_name(variable: str | None, value: str | None) -> str:
    return ALL_POSTS if variable is None else NO_VALUE if value is None else value
