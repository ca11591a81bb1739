"""How the chosen words lean on the axes."""

from collections.abc import Iterator
from typing import NamedTuple

from wordtide.analysis.axes.report.reading import IS_TESTED, AxisTest
from wordtide.analysis.axes.settings import Axes
from wordtide.analysis.meaning.settings import Meaning
from wordtide.core.wording import counted, listed
from wordtide.display.finding import Finding, quoted
from wordtide.display.reading import Reader
from wordtide.display.records import NamedComparison

_MOST_COMPARISONS, _MOST_NAMED = 3, 3


class _Leaning(NamedTuple):
    word: str
    pole: str


def tell(reader: Reader) -> Iterator[Finding]:
    comparisons = reader.rows(
        NamedComparison, "FROM comparisons SEMI JOIN axis_tests USING (comparison) ORDER BY comparison"
    )
    for row in comparisons[:_MOST_COMPARISONS]:
        tests = reader.rows(
            AxisTest,
            f"FROM axis_tests WHERE comparison = $1 AND {IS_TESTED} ORDER BY place",
            row.comparison,
        )
        if tests:
            sides = f"In “{row.slice_b}”, against “{row.slice_a}”"
            if reader.settings[Axes].test == "controls":
                told = _by_controls(reader, row.comparison, tests)
            else:
                told = _by_signed_ranks(reader, tests)
            yield Finding("Axes", "axes", f"{sides}, {told}.")


def _by_signed_ranks(reader: Reader, tests: list[AxisTest]) -> str:
    words = counted(tests[0].targets, "chosen word")
    if tests[0].has_too_few_words(reader.settings[Meaning].alpha):
        return f"nothing can be told from {words}: Wilcoxon's p could not be under {tests[0].least_p:.3g}"
    poles = [f"“{test.pole(by_controls=False)}”" for test in tests if test.significant]
    if not poles:
        return f"the {words} differ on no axis ({len(tests)} tested)"
    return f"the {words} score nearer to {listed(poles)}, by a test that an axis's own shift can pass"


def _by_controls(reader: Reader, comparison: str, tests: list[AxisTest]) -> str:
    poles = [f"“{test.pole(by_controls=True)}”" for test in tests if test.significant]
    alone = reader.rows(
        _Leaning,
        "SELECT word, CASE WHEN score_b > expected THEN plus ELSE minus END AS pole "
        "FROM axis_targets JOIN axis_tests USING (comparison, axis) WHERE comparison = $1 "
        "AND axis_targets.significant AND NOT (axis_tests.significant IS true AND (score_b > expected) = (excess > 0)) "
        f"ORDER BY axis_targets.p, word, place LIMIT {_MOST_NAMED}",
        comparison,
    )
    group = "chosen words" if reader.settings[Meaning].words else "followed words"
    leanings = [f"the {group} as a group lean more to {listed(poles)}"] if poles else []
    leanings += [f"{quoted([word])} leans more to “{pole}”" for word, pole in alone]
    if leanings:
        return f"{listed(leanings)}, beyond what words of like frequency do"
    words = "chosen words" if reader.settings[Meaning].words else "words on the axes"
    return f"the {words} differ on no axis by more than words of like frequency do ({len(tests)} tested)"
