"""Which differences are clear: significant, large enough to matter, and not a matter of course."""

import re
from collections.abc import Iterable
from math import asin, sqrt

from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import Difference, Measure

# A difference matters from so many points, or from such a ratio and fewer points. Nobody asked about the domains and
# themes, so theirs must be larger.
_POINTS = 0.05
_RATIO, _POINTS_WITH_RATIO = {True: 1.25, False: 1.5}, {True: 0.001, False: 0.02}
# A theme that one group has so much more often is that group's own subject, or its language.
_OWN_SUBJECT = 10
# A theme whose posts are worth fewer independent ones is the work of a few accounts or templates.
_LEAST_VOICES = 10


def clear_differences(results: Results, tests: Iterable[Difference]) -> list[Difference]:
    """Declared measures first, in the order of study.toml unless a group's name explains one. Then the largest."""
    declared = [name.partition(".")[0] for name, measure in results.measures.items() if measure.is_declared]
    found = []
    for test in tests:
        measure = results.measures[test.measure]
        if test.is_significant and not test.is_contradicted and _is_large(test, measure):
            is_named = _names_a_group(test, measure)
            if measure.is_declared or not (is_named or _is_one_sided(results, test)):
                place = declared.index(test.measure.partition(".")[0]) if measure.is_declared else 0
                found.append(((not measure.is_declared, is_named, place, -_least_effect(test)), test))
    return [test for _, test in sorted(found, key=lambda entry: entry[0])]


def _shares(test: Difference) -> list[float]:
    """The lower, and the higher."""
    return sorted([test.share_a or 0, test.share_b or 0])


def _is_large(test: Difference, measure: Measure) -> bool:
    lower, higher = _shares(test)
    asked = measure.is_declared
    return higher - lower >= (_POINTS_WITH_RATIO[asked] if higher >= _RATIO[asked] * lower else _POINTS)


def _least_effect(test: Difference) -> float:
    """Cohen's h at the interval's end that is nearer to no difference, so that a small group does not win by luck."""
    lower, _ = _shares(test)
    least = min(abs(test.low or 0), abs(test.high or 0))
    return 2 * (asin(sqrt(min(lower + least, 1))) - asin(sqrt(lower)))


def _names_a_group(test: Difference, measure: Measure) -> bool:
    """Whether one of its leading words is in the name of a group, as `texas` is in `r/TexasPolitics`."""
    words = {word for name in measure.words or [measure.measure] for word in _runs(name) if len(word) > 2}
    names = ["".join(_runs(value)) for value in (test.value_a, test.value_b) if value]
    return test.kind != "date" and any(word in name for word in words for name in names)


def _runs(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _is_one_sided(results: Results, test: Difference) -> bool:
    lower, higher = _shares(test)
    group = results.group(test.measure, test.variable, test.value_b)
    voices = group.share * (group.effective_posts or 0) if group else 0
    return (test.kind != "date" and higher > _OWN_SUBJECT * lower) or voices < _LEAST_VOICES
