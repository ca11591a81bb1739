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
from wordtide.analysis.shares.report.numbers import FEW_POSTS, interval, points, share
from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import CorrectedDifference, Difference, Measure, units_noun
from wordtide.core.wording import counted, day, listed, period, shortened, spaced
from wordtide.display.finding import FIRM, Evidence, Finding, sureness
from wordtide.display.reading import Reader

_MOST_TOLD, _LONGEST_NAME, _LONGEST_DEFINITION = 3, 40, 120
_ALIKE = 0.05
# The highest of many periods is partly luck, so it must clear the whole by far.
_PEAK_RATIO = 2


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
        yield _overall(reader, results, counted_ones or declared, no_difference)
    if clear:
        yield _of_groups(reader, results, clear)
    unasked = [test for test in clear if not results.measures[test.measure].is_declared]
    if unasked and unasked != clear and (second := _of_groups(reader, results, unasked)).evidence:
        yield second
    if peaks := [peak for measure in counted_ones[:_MOST_TOLD] if (peak := _peak(reader, results, measure))]:
        yield max(peaks, key=lambda peak: peak.evidence.weight if peak.evidence else 0)
    if dated := [test for test in asked or tests if test.kind == "date"]:
        yield _around_a_date(reader, results, dated)


def _posts_of(reader: Reader, measure: Measure) -> str:
    """`posts that count as “masks”`, with the measure's caveats."""
    if measure.is_declared:
        return measure.qualified(f"posts that count as “{measure.short_name}”")
    relation = "on the theme" if measure.kind == "theme" else "about"
    is_listed = measure.kind == "theme" and not measure.theme_name
    name = reader.written.each(measure.short_name) if is_listed else spaced(measure.short_name)
    return measure.qualified(f"posts {relation} “{name}”")


def _defined(measure: Measure) -> str:
    """What a declared measure counts."""
    definition = shortened(measure.definition.rstrip("."), _LONGEST_DEFINITION)
    return f"“{measure.short_name}”: {definition[:1].lower()}{definition[1:]}." if measure.is_declared else ""


def _finding(topic: str, text: str, *basis: str) -> Finding:
    return Finding(topic, "shares", text[0].upper() + text[1:], " ".join(filter(None, basis)))


def _with_evidence(reader: Reader, results: Results, finding: Finding, test: Difference) -> Finding:
    """A clear difference accounts for that share of its side's posts. One of a weak theme is only a hint."""
    measure = results.measures[test.measure]
    if measure.kind == "theme" and reader.exists(
        "FROM themes JOIN theme_shares USING (slice, theme) WHERE slice = 'all' AND word = $1 AND support < $2",
        (measure.words or [""])[0],
        FIRM,
    ):
        return finding._replace(
            text=f"{finding.text} The theme itself is only a hint: it changes with the posts that are read."
        )
    side = results.group(test.measure, test.variable, test.value_b) or results.overall(test.measure)
    ends = test.corrected if test.corrected and test.is_confirmed else test
    gap = ends.difference or 0
    evidence = Evidence(
        abs(gap) * (side.posts if side else 0),
        sureness(gap, ends.low or 0, ends.high or 0),
        measure.is_declared,
    )
    values = [test.value_b, test.value_a] if test.kind == "groups" else [test.value_b]
    posts = [
        (
            shortened(value or measure.short_name, _LONGEST_NAME),
            reader.links.measure(test.measure, test.variable, value, title=measure.qualified(measure.name)),
        )
        for value in values
    ]
    return finding._replace(evidence=evidence, posts=posts)


def _of_groups(reader: Reader, results: Results, clear: list[Difference]) -> Finding:
    """A difference that nobody asked for is among the strongest findings only if it is news of most posts."""
    test = clear[0]
    measure, (text, how_sure) = results.measures[test.measure], _between_groups(reader, results, test)
    if not measure.is_declared and is_own_subject(results, test):
        return _finding("Groups", f"{text} The groups likely just have subjects of their own.", how_sure)
    finding = _finding("Groups", text, how_sure, _defined(measure), _others(results, clear))
    if measure.is_declared or concerns_most_posts(results, test):
        return _with_evidence(reader, results, finding, test)
    return finding


def _peak(reader: Reader, results: Results, measure: Measure) -> Finding | None:
    """A measure's highest period, if even the low end of its interval is far above the whole study's share."""
    if (whole := results.overall(measure.measure)) is None:
        return None
    firm = [
        row
        for row in results.periods([whole])[whole]
        if not row.is_partial and row.posts >= FEW_POSTS and (row.low or 0) > _PEAK_RATIO * whole.share
    ]
    top = max(firm, key=lambda row: row.share, default=None)
    if top is None or top.period is None or top.last_day is None or not top.matching:
        return None
    # A thin period can be higher still, so this one is not called the highest.
    text = (
        f"{_posts_of(reader, measure)} reached {share(top.share)} of all during {period(top.period, top.last_day)}, "
        f"against {share(whole.share)} in the whole study."
    )
    finding = _finding("Peak", text, f"95% interval: {interval(top.low, top.high)}, of {top.size}.")
    gap, least = top.share - whole.share, (top.low or 0) - whole.share
    view = reader.links.measure(
        measure.measure, None, None, top.period, top.last_day, title=measure.qualified(measure.name)
    )
    return finding._replace(
        evidence=Evidence(gap * top.posts, least / gap, is_asked=True),
        posts=[(f"all {top.matching:,}", view)],
    )


def _overall(reader: Reader, results: Results, measures: list[Measure], no_difference: str) -> Finding:
    told: list[str] = []
    matching, posts = 0, []
    for measure in measures[:_MOST_TOLD]:
        if (whole := results.overall(measure.measure)) is None:
            return _finding("Shares", f"{measure.phrase} has no share. {measure.notice or ''}".strip())
        text = f"{_posts_of(reader, measure)} make up {share(whole.share)}" + ("" if told else " of all")
        if codes := whole.corrected:
            text += (
                f", or {share(codes.share)} ({interval(codes.low, codes.high)}) once corrected by the codes"
            )
        elif measure.one_in != 1:
            text += f" (95% interval {interval(whole.low, whole.high)})"
        told.append(text)
        matching += whole.matching
        posts.append(
            (measure.short_name, reader.links.measure(measure.measure, title=measure.qualified(measure.name)))
        )
    more = len(measures[_MOST_TOLD:])
    basis = f"The study has {counted(more, 'more measure')}." if more else ""
    finding = _finding(
        "Shares", f"{listed(told)}. {no_difference}".strip(), *map(_defined, measures[:_MOST_TOLD]), basis
    )
    return finding._replace(evidence=Evidence(matching, is_asked=True), posts=posts)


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


def _between_groups(reader: Reader, results: Results, test: Difference) -> tuple[str, str]:
    """One sentence, with the corrected shares where the codes confirm the difference, and how sure it is."""
    measure, codes = results.measures[test.measure], test.corrected
    b = results.group(test.measure, test.variable, test.value_b)
    a = results.group(test.measure, test.variable, test.value_a) if test.kind == "groups" else None
    shares = b.share if b else test.share_b, a.share if a else test.share_a
    tail, how_sure = _doubt(measure, codes), _how_sure(test, test)
    if codes and test.is_confirmed and a and b and a.corrected and b.corrected:
        shares = b.corrected.share, a.corrected.share
        coded = counted(a.corrected.coded + b.corrected.coded, "coded post")
        tail, how_sure = f", once corrected by {coded}", _how_sure(test, codes)
    elif not _stand_for_the_test(shares, test):
        shares, tail = (test.share_b, test.share_a), f", with the days weighted alike{tail}"
    name_a, name_b = (f"“{shortened(name, _LONGEST_NAME)}”" for name in test.sides)
    other = f"where it is {name_a}" if test.kind == "groups" else "in the other groups"
    text = (
        f"{_posts_of(reader, measure)} make up {share(shares[0])} of those where {test.variable} is {name_b}"
    )
    return f"{text}, against {share(shares[1])} {other}{tail}.", how_sure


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
    return f"95% interval of the {told} points, counting {units}."


def _doubt(measure: Measure, codes: CorrectedDifference | None) -> str:
    """What the codes say of a difference that they do not confirm."""
    if codes:
        return f", though the codes leave it open ({points(codes.low)} to {points(codes.high)} points once corrected)"
    return ", though too few posts are coded to confirm it" if measure.coded else ""


def _others(results: Results, clear: list[Difference]) -> str:
    others = {test.measure for test in clear if results.measures[test.measure].is_declared} - {
        clear[0].measure
    }
    return f"Groups differ clearly in {counted(len(others), 'more measure')}." if others else ""


def _around_a_date(reader: Reader, results: Results, tests: list[Difference]) -> Finding:
    """A change in all posts comes before one in a group."""
    if clear := sorted(worth_telling(results, tests), key=lambda test: test.variable is not None):
        test = clear[0]
        basis = _how_sure(test, test), _defined(results.measures[test.measure])
        return _with_evidence(
            reader, results, _finding("Dates", _change(reader, results, test), *basis), test
        )
    days = listed([day(tested) for tested in sorted({test.day for test in tests if test.day})])
    if all(test.untested for test in tests):
        return _finding("Dates", f"No change around {days} could be tested. {tests[0].untested}")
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
        text = f"No change around {days} is clear. {lead} may be chance that {_change(reader, results, test)}"
        return _finding("Dates", text, _how_sure(test, test))
    return _finding("Dates", f"No share changed clearly around {days}.")


def _change(reader: Reader, results: Results, test: Difference) -> str:
    posts = _posts_of(reader, results.measures[test.measure])
    whole = (
        f"those where {test.variable} is “{shortened(test.group, _LONGEST_NAME)}”" if test.variable else "all"
    )
    text = f"{posts} {'rose' if (test.difference or 0) > 0 else 'fell'} from {share(test.share_a)} of {whole}"
    return f"{text} before {day(test.day or date.min)} to {share(test.share_b)} from then on, within {test.days}."
