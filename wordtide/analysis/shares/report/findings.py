"""The clearest difference between groups, and that around a date."""

from collections.abc import Iterator
from datetime import date
from math import isclose

from wordtide.analysis.shares.report.clearness import worth_telling
from wordtide.analysis.shares.report.numbers import interval, share
from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import Difference, Measure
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
    texts = []
    if declared and not (clear and results.measures[clear[0].measure].is_declared):
        no_difference = _no_difference([test for test in asked if test.kind != "date"])
        texts.append(("Shares", f"{_overall(results, counted_ones or declared)} {no_difference}".strip()))
    if clear:
        texts.append(("Groups", _between_groups(results, clear[0]) + _others(results, clear)))
    if dated := [test for test in asked or tests if test.kind == "date"]:
        texts.append(("Dates", _around_a_date(results, dated)))
    for topic, text in texts:
        yield Finding(topic, "shares", text[0].upper() + text[1:], is_headline=True)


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
        told.append(measure.qualified(text))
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
    """It gives the shares that the tables have, unless the codes or the groups' days make those misleading."""
    measure, shares, tail = results.measures[test.measure], (test.share_b, test.share_a), ""
    b = results.group(test.measure, test.variable, test.value_b)
    a = results.group(test.measure, test.variable, test.value_a) if test.kind == "groups" else None
    if test.is_confirmed and a and b and a.corrected and b.corrected:
        shares, tail = (b.corrected.share, a.corrected.share), ", once corrected by the codes"
    else:
        wholes = b.share if b else test.share_b, a.share if a else test.share_a
        if all(
            isclose(whole or 0, own or 0, rel_tol=_ALIKE) for whole, own in zip(wholes, shares, strict=True)
        ):
            shares = wholes
        else:
            tail = ", over the same days"
        tail += ", though too few posts are coded to confirm it" if measure.coded else ""
    name_a, name_b = (f"“{shortened(name, _LONGEST_NAME)}”" for name in test.sides)
    other = f"where it is {name_a}" if test.kind == "groups" else "in the other groups"
    text = f"{measure.phrase} covers {share(shares[0])} of the posts where {test.variable} is {name_b}"
    return measure.qualified(f"{text}, against {share(shares[1])} {other}{tail}") + "."


def _others(results: Results, clear: list[Difference]) -> str:
    others = {test.measure for test in clear if results.measures[test.measure].is_declared} - {
        clear[0].measure
    }
    return f" Groups differ clearly in {counted(len(others), 'more measure')}." if others else ""


def _around_a_date(results: Results, tests: list[Difference]) -> str:
    """A change in all posts comes before one in a group."""
    clear = sorted(worth_telling(results, tests), key=lambda test: test.variable is not None)
    if not clear:
        days = listed([day(tested) for tested in sorted({test.day for test in tests if test.day})])
        if all(test.untested for test in tests):
            return f"No change around {days} could be tested. {tests[0].untested}"
        return f"No share changed clearly around {days}."
    test, measure = clear[0], results.measures[clear[0].measure]
    where = f" where {test.variable} is “{shortened(test.group, _LONGEST_NAME)}”" if test.variable else ""
    text = f"{measure.phrase} {'rose' if (test.difference or 0) > 0 else 'fell'} from {share(test.share_a)}"
    text += f" of the posts{where} before {day(test.day or date.min)} to {share(test.share_b)} from then on"
    return measure.qualified(f"{text}, within {test.days}") + "."
