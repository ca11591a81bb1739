"""What became of each followed word, in words that leave no step out unsaid."""

from itertools import groupby, takewhile
from typing import NamedTuple

from wordtide.core.wording import counted, listed, rounded
from wordtide.display.reading import Reader

_MOST_NAMED = 3


class CourseStep(NamedTuple):
    word: str
    step: int
    period: str
    uses: int
    shift: float | None
    """None, as are the error and the tests, where the step is untested."""
    error: float | None
    significant: bool | None
    moved: bool | None
    contexts: list[str] | None
    untested: str | None
    surge: float | None
    surge_from: int | None
    words: int | None
    """All those of the step's texts."""

    @property
    def rate(self) -> float:
        return self.uses / self.words if self.words else 0


class Course(NamedTuple):
    word: str
    steps: list[CourseStep]

    @property
    def tested(self) -> list[CourseStep]:
        """The steps that were compared with one another."""
        known = [step for step in self.steps if step.shift is not None]
        return known if len(known) > 1 else []

    @property
    def is_eventful(self) -> bool:
        return any(step.surge or step.moved or step.significant for step in self.steps)

    def why_untested(self, step: CourseStep, min_uses: int) -> str:
        reasons = {
            "no texts": "no texts",
            "too few uses": f"under {min_uses} uses",
            "one text": "all uses in one text",
            "one author": "all uses by one author",
            "no other step": "no other step to compare with",
        }
        # A result that was frozen without the reason has only these two.
        return reasons[step.untested or ("too few uses" if step.shift is None else "no other step")]

    def verdict(self, min_uses: int) -> str:
        """Its surges, what became of its contexts, and the steps at which those were not tested."""
        surges = [self._surge(step, step.surge) for step in self.steps if step.surge]
        sentences = surges[:_MOST_NAMED]
        if more := len(surges[_MOST_NAMED:]):
            sentences.append(f"Its rate changed as much {counted(more, 'more time')}.")
        tested = self.tested
        if moves := [step.period for step in tested if step.moved]:
            sentences.append(f"Its contexts had moved by {_some(moves)}.")
        elif any(step.significant for step in tested):
            sentences.append(f"Its contexts drifted from those of {tested[0].period}.")
        elif tested:
            sentences.append(
                f"Its contexts held from {tested[0].period} to {tested[-1].period}, as far as can be told."
            )
        else:
            sentences.append("Its contexts could not be tested.")
        left_out: dict[str, list[str]] = {}
        for step in self.steps:
            if step not in tested:
                left_out.setdefault(self.why_untested(step, min_uses), []).append(step.period)
        if left_out:
            sentences.append(
                f"Untested: {'; '.join(f'{_some(steps)} ({why})' for why, steps in left_out.items())}."
            )
        return " ".join(sentences)

    def _surge(self, step: CourseStep, ratio: float) -> str:
        [earlier] = (other for other in self.steps if other.step == step.surge_from)
        change = f"from {counted(earlier.uses, 'use')} in {earlier.period} to {step.uses:,} in {step.period}"
        if not (earlier.uses and step.uses):
            return f"Surged {change}{self._further_rise(step)}." if ratio > 1 else f"Faded {change}."
        if ratio > 1:
            return f"Surged {change}, {rounded(ratio)} times the rate{self._further_rise(step)}."
        return f"Faded {change}, 1/{rounded(1 / ratio)} of the rate."

    def _further_rise(self, surge: CourseStep) -> str:
        """A surge is found at its first fivefold step, which a reader would otherwise take for its peak."""
        later = takewhile(lambda step: not step.surge, self.steps[self.steps.index(surge) + 1 :])
        higher = [step for step in later if step.rate >= 2 * surge.rate and step.uses > surge.uses]
        peak = max(higher, key=lambda step: step.rate, default=None)
        return f", and on to {peak.uses:,} in {peak.period}" if peak else ""


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listed(names if more <= 1 else [*names[:_MOST_NAMED], f"{more} more"])


def courses(reader: Reader) -> list[Course]:
    """The followed words: first those that surged or moved, and then by how far they moved."""
    rows = reader.rows(CourseStep, "SELECT *, count AS uses FROM word_courses ORDER BY word, step")
    names = {name: about.short for name, about in reader.slices.items()} if rows else {}
    rows = [row._replace(period=names.get(row.period, row.period)) for row in rows]
    found = [Course(word, list(steps)) for word, steps in groupby(rows, lambda row: row.word)]
    return sorted(
        found, key=lambda course: (not course.is_eventful, -max(step.shift or 0 for step in course.steps))
    )
