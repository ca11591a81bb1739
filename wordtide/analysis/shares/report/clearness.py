"""Which differences are clear: significant and large enough to matter. And which of those are news."""

import re
from collections.abc import Iterable
from math import asin, sqrt

from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import Difference, Measure, Share

# A difference matters from so many points, or from such a ratio and fewer points. Nobody asked about the domains and
# themes, so theirs must be larger.
_POINTS = 0.05
_RATIO, _POINTS_WITH_RATIO = {True: 1.25, False: 1.5}, {True: 0.001, False: 0.02}
# A theme that one group has so much more often is likely that group's own subject, or its language.
_OWN_SUBJECT = 10
# A difference concerns the whole study if its two sides have most of the posts, and each at least this share.
_LEAST_SIDE = 0.1
# A theme whose posts are worth fewer independent ones is the work of a few accounts or templates.
_LEAST_VOICES = 10


def clear_differences(results: Results, tests: Iterable[Difference]) -> list[Difference]:
    """Those that are significant, large and not against the codes, the largest first."""
    clear = (
        test
        for test in tests
        if test.is_significant
        and is_large(test, results.measures[test.measure])
        and not _is_in_doubt(results, test)
    )
    return sorted(clear, key=lambda test: -_least_effect(test))


def worth_telling(results: Results, tests: Iterable[Difference]) -> list[Difference]:
    """The clear differences of the declared measures in the order of study.toml, and then the others'.

    One that is a matter of course comes later, or not at all if nobody asked about it.
    """
    declared = [name.partition(".")[0] for name, measure in results.measures.items() if measure.is_declared]
    ranked = []
    for test in clear_differences(results, tests):
        measure = results.measures[test.measure]
        is_named = _names_a_group(test, measure)
        if measure.is_declared:
            ranked.append(((0, is_named, declared.index(test.measure.partition(".")[0])), test))
        elif not is_named and _has_many_voices(results, test):
            ranked.append(((1, is_own_subject(results, test), not concerns_most_posts(results, test)), test))
    return [test for _, test in sorted(ranked, key=lambda entry: entry[0])]


def is_own_subject(results: Results, test: Difference) -> bool:
    """Whether a side has the measure far more often than the other does, or than all other groups together."""
    if test.kind == "date":
        return False
    lower, higher = _shares(test)
    groups = _valued_groups(results, test)
    posts, matching = sum(group.posts for group in groups), sum(group.matching for group in groups)
    return higher > _OWN_SUBJECT * lower or any(
        group.share * (posts - group.posts) > _OWN_SUBJECT * (matching - group.matching)
        for group in groups
        if group.value in (test.value_a, test.value_b)
    )


def concerns_most_posts(results: Results, test: Difference) -> bool:
    """Whether the two sides of a test between groups have most of the study's posts, and neither very few."""
    whole = results.overall(test.measure)
    sizes = {group.value: group.posts for group in _valued_groups(results, test)}
    b = sizes.pop(test.value_b, 0)
    a = sum(sizes.values()) if test.kind == "rest" else sizes.get(test.value_a, 0)
    return whole is not None and a + b > whole.posts / 2 and min(a, b) >= _LEAST_SIDE * whole.posts


def _valued_groups(results: Results, test: Difference) -> list[Share]:
    return [group for group in results.groups(test.measure, test.variable) if group.value is not None]


def _is_in_doubt(results: Results, test: Difference) -> bool:
    """Codes that contradict one difference show that the measure errs by group, so the others need confirming."""
    if test.kind == "date" or test.is_confirmed or not results.measures[test.measure].coded:
        return False
    return any(
        other.is_significant and other.is_contradicted
        for other in results.between_groups(test.measure, test.variable)
    )


def _shares(test: Difference) -> list[float]:
    """The lower, and the higher."""
    return sorted([test.share_a or 0, test.share_b or 0])


def is_large(test: Difference, measure: Measure) -> bool:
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


def _has_many_voices(results: Results, test: Difference) -> bool:
    """Whether the matching posts of the higher side do."""
    is_of_the_rest = test.kind == "rest" and (test.difference or 0) < 0
    group = (
        results.overall(test.measure)
        if is_of_the_rest
        else results.group(test.measure, test.variable, test.value_b)
    )
    return group is not None and group.share * (group.effective_posts or 0) >= _LEAST_VOICES
