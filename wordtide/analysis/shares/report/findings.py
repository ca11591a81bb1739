"""The clearest difference between groups, and that around a date."""

from collections.abc import Iterator
from datetime import date
from math import isclose

from wordtide.analysis.shares.report.clearness import (
    concerns_most_posts,
    is_large,
    is_own_subject,
    worth_telling,
)
from wordtide.analysis.shares.report.numbers import interval, points, share
from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import CorrectedDifference, Difference, Measure, units_noun
from wordtide.core.wording import counted, day, listed, shortened
from wordtide.display.finding import Finding
from wordtide.display.reading import Reader

_MOST_TOLD, _LONGEST_NAME = 3, 40
_ALIKE = 0.05


def tell(reader: Reader) -> Iterator[Finding]:
    """A declared measure always gets an answer. The others are told only where groups differ clearly."""
    results = Results(reader)
    declared = [measure for measure in results.measures.values() if measure.is_declared]
    counted_ones = [measure for measure in declared if results.overall(measure.measure)]
    tests = [test for name in results.measures for test in results.tests[name]]
    asked = [test for test in tests if results.measures[test.measure].is_declared]
    clear = worth_telling(results, (test for test in tests if test.kind != "date"))
    if declared and not (clear and results.measures[clear[0].measure].is_declared):
        no_difference = _no_difference([test for test in asked if test.kind != "date"])
        yield _finding("Shares", f"{_overall(results, counted_ones or declared)} {no_difference}".strip())
    if clear:
        yield _of_groups(results, clear)
    if dated := [test for test in asked or tests if test.kind == "date"]:
        yield _finding("Dates", _around_a_date(results, dated))


def _finding(topic: str, text: str, *, is_headline: bool = True) -> Finding:
    return Finding(topic, "shares", text[0].upper() + text[1:], is_headline)


def _of_groups(results: Results, clear: list[Difference]) -> Finding:
    """A difference that nobody asked for keeps its place in the page's order, unless it is news of most posts."""
    test = clear[0]
    text = _between_groups(results, test)
    if results.measures[test.measure].is_declared:
        return _finding("Groups", text + _others(results, clear))
    if is_own_subject(results, test):
        return _finding(
            "Groups", f"{text} The groups likely just have subjects of their own.", is_headline=False
        )
    return _finding("Groups", text, is_headline=concerns_most_posts(results, test))


def _overall(results: Results, measures: list[Measure]) -> str:
    told: list[str] = []
    for measure in measures[:_MOST_TOLD]:
        if (whole := results.overall(measure.measure)) is None:
            return f"{measure.phrase} has no share. {measure.notice or ''}".strip()
        text = f"{measure.phrase} covers {share(whole.share)}" + ("" if told else " of the posts")
        if codes := whole.corrected:
            text += (
                f", or {share(codes.share)} ({interval(codes.low, codes.high)}) once corrected by the codes"
            )
        elif measure.one_in != 1:
            text += f" (95% interval {interval(whole.low, whole.high)})"
        told.append(text)
    more = len(measures[_MOST_TOLD:])
    return listed(told) + "." + (f" The study has {counted(more, 'more measure')}." if more else "")


def _no_difference(tests: list[Difference]) -> str:
    """Why none of the tests between groups is clear."""

    def by(some: list[Difference]) -> str:
        return listed(list(dict.fromkeys(str(test.variable) for test in some)))

    significant = [test for test in tests if test.is_significant]
    if contradicted := [test for test in significant if test.is_contradicted]:
        return f"The codes do not bear out the raw difference by {by(contradicted)}."
    if significant:
        return f"The significant differences by {by(significant)} are small."
    if tested := [test for test in tests if not test.untested]:
        return f"No difference by {by(tested)} is significant."
    return f"No difference by {by(tests)} could be tested. {tests[0].untested}" if tests else ""


def _between_groups(results: Results, test: Difference) -> str:
    """One sentence, with the corrected shares where the codes confirm the difference."""
    measure, codes = results.measures[test.measure], test.corrected
    b = results.group(test.measure, test.variable, test.value_b)
    a = results.group(test.measure, test.variable, test.value_a) if test.kind == "groups" else None
    shares = b.share if b else test.share_b, a.share if a else test.share_a
    if codes and test.is_confirmed and a and b and a.corrected and b.corrected:
        shares = b.corrected.share, a.corrected.share
        coded = counted(a.corrected.coded + b.corrected.coded, "coded post")
        tail = f", once corrected by {coded} {_how_sure(test, codes)}"
    elif _stand_for_the_test(shares, test):
        tail = f" {_how_sure(test, test)}{_doubt(measure, codes)}"
    else:
        shares = test.share_b, test.share_a
        tail = f", with the days weighted alike {_how_sure(test, test)}{_doubt(measure, codes)}"
    name_a, name_b = (f"“{shortened(name, _LONGEST_NAME)}”" for name in test.sides)
    other = f"where it is {name_a}" if test.kind == "groups" else "in the other groups"
    text = f"{measure.phrase} covers {share(shares[0])} of the posts where {test.variable} is {name_b}"
    return f"{text}, against {share(shares[1])} {other}{tail}."


def _stand_for_the_test(shares: tuple[float | None, float | None], test: Difference) -> bool:
    """Whether the whole study's shares of b and a, which the tables have, are nearly those over the same days."""
    b, a = (whole or 0 for whole in shares)
    return (
        isclose(b, test.share_b or 0, rel_tol=_ALIKE)
        and isclose(a, test.share_a or 0, rel_tol=_ALIKE)
        and (test.low or 0) <= b - a <= (test.high or 0)
    )


def _how_sure(test: Difference, ends: Difference | CorrectedDifference) -> str:
    """A gap is told without signs, since the sentence says which side is higher."""
    if test.kind == "date":
        told = f"change: {points(ends.low)} to {points(ends.high)}"
    else:
        low, high = sorted(abs(end or 0) for end in (ends.low, ends.high))
        told = f"gap: {points(low, signed=False)} to {points(high, signed=False)}"
    units = f"{test.units_a:,} {units_noun(test.unit)} a side" if test.units_a == test.units_b else test.units
    return f"(95% interval of the {told} points, counting {units})"


def _doubt(measure: Measure, codes: CorrectedDifference | None) -> str:
    """What the codes say of a difference that they do not confirm."""
    if codes:
        return f", though the codes leave it open ({points(codes.low)} to {points(codes.high)} points once corrected)"
    return ", though too few posts are coded to confirm it" if measure.coded else ""


def _others(results: Results, clear: list[Difference]) -> str:
    others = {test.measure for test in clear if results.measures[test.measure].is_declared} - {
        clear[0].measure
    }
    return f" Groups differ clearly in {counted(len(others), 'more measure')}." if others else ""


def _around_a_date(results: Results, tests: list[Difference]) -> str:
    """A change in all posts comes before one in a group."""
    if clear := sorted(worth_telling(results, tests), key=lambda test: test.variable is not None):
        return _change(results, clear[0])
    days = listed([day(tested) for tested in sorted({test.day for test in tests if test.day})])
    if all(test.untested for test in tests):
        return f"No change around {days} could be tested. {tests[0].untested}"
    # A share that has trebled must not pass for one that stood still.
    unsure = [
        test
        for test in tests
        if test.variable is None
        and not (test.untested or test.is_significant)
        and is_large(test, results.measures[test.measure])
    ]
    if unsure:
        test = unsure[0]
        lead = "Among so many tests, it" if (test.low or 0) * (test.high or 0) > 0 else "It"
        return f"No change around {days} is clear. {lead} may be chance that {_change(results, test)}"
    return f"No share changed clearly around {days}."


def _change(results: Results, test: Difference) -> str:
    measure = results.measures[test.measure]
    where = f" where {test.variable} is “{shortened(test.group, _LONGEST_NAME)}”" if test.variable else ""
    text = f"{measure.phrase} {'rose' if (test.difference or 0) > 0 else 'fell'} from {share(test.share_a)}"
    text += f" of the posts{where} before {day(test.day or date.min)} to {share(test.share_b)} from then on"
    return f"{text}, within {test.days} {_how_sure(test, test)}."
