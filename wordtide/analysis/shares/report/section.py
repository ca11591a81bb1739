"""How much of the talk each measure has, among whom and when."""

from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple

from wordtide.analysis.shares.report import numbers
from wordtide.analysis.shares.report.charts import MOST_PANELS, Charts, largest
from wordtide.analysis.shares.report.clearness import clear_differences, worth_telling
from wordtide.analysis.shares.report.figures import Figure
from wordtide.analysis.shares.report.reading import Results
from wordtide.analysis.shares.report.records import Difference, Measure, Share
from wordtide.analysis.shares.settings import MOST_PAIRED
from wordtide.analysis.variables.notes import worded_notes
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader

_MOST_IN_FULL, _MOST_ROWS, _MOST_LISTED = 24, 60, 300
# Only so many measures are shown by a variable with many groups.
_MOST_BY_MANY = 6


class Cell(NamedTuple):
    row: Share
    view: int | None


class Tests(NamedTuple):
    shown: list[Difference]
    total: int


class Grouping(NamedTuple):
    """A measure by one variable, or in all posts."""

    variable: str | None
    figures: list[Figure]
    groups: list[Cell]
    more_groups: int
    tests: Tests


class Detail(NamedTuple):
    measure: Measure
    whole: Cell
    groupings: list[Grouping]
    not_by: list[str]
    """The variables whose many groups it leaves to the tables."""
    dates: Tests


class OverviewRow(NamedTuple):
    measure: Measure
    whole: Share
    cells: list[Cell | None]
    """One for each of the overview's groups."""
    clearest: Difference | None


class Overview(NamedTuple):
    """Several measures by one variable."""

    variable: str | None
    groups: list[Share]
    """Those that have a column: all of a few, or else only the posts without a value."""
    rows: list[OverviewRow]


class SharesContent(NamedTuple):
    every: str
    has_units: bool
    """Whether any interval counts authors, or something larger."""
    measures: dict[str, Measure]
    notes: list[str]
    """On the keys of a join that matched nothing."""
    complete: list[str]
    """The variables for which every post has a value."""
    without_shares: list[Measure]
    overviews: list[Overview]
    details: list[Detail]
    not_in_full: list[Measure]
    unasked_figure: Figure | None
    unasked: list[Overview]
    unasked_tests: Tests
    unasked_dates: Tests
    numbers: ModuleType


def gather(reader: Reader) -> SharesContent | None:
    results = Results(reader)
    measures = [measure for measure in results.measures.values() if results.overall(measure.measure)]
    without_shares = [measure for measure in results.measures.values() if measure not in measures]
    if not results.measures:
        return None
    unmatched = reader.connection.sql(
        "FROM variable_notes WHERE kind IN ('unlisted', 'unused', 'blank') AND variable IN $1::VARCHAR[]",
        params=[results.variables],
    ).pl()
    charts = Charts(results)
    variables: Sequence[str | None] = results.variables or (None,)
    declared = [measure for measure in measures if measure.is_declared]
    unasked = [measure for measure in measures if not measure.is_declared]
    # Their figure has its lines in any case, and opens posts if the declared measures leave room for that.
    details = _details(results, charts, declared, variables)
    title = " and ".join(dict.fromkeys(f"{measure.kind}s" for measure in unasked))
    figure = charts.side_by_side(unasked[:MOST_PANELS], variables[0], f"Main {title}") if unasked else None
    tests = [test for measure in unasked for test in results.tests[measure.measure]]
    return SharesContent(
        every=results.every,
        has_units=reader.exists("FROM measure_shares WHERE period IS NULL AND unit NOT IN ('text', 'day')"),
        measures=results.measures,
        notes=worded_notes(reader.study, unmatched),
        complete=[
            name
            for name in results.variables
            if not reader.exists("FROM measure_shares WHERE variable = $1 AND value IS NULL", name)
        ],
        without_shares=without_shares,
        overviews=[_overview(results, charts, declared, name) for name in variables if declared[1:]],
        details=details,
        not_in_full=[one for one in declared if all(one != detail.measure for detail in details)],
        unasked_figure=figure,
        unasked=[_overview(results, charts, unasked, name) for name in results.variables if unasked],
        unasked_tests=_first(_smallest_q_first([test for test in tests if test.kind != "date"]), _MOST_ROWS),
        unasked_dates=_first(_smallest_q_first([test for test in tests if test.kind == "date"]), _MOST_ROWS),
        numbers=numbers,
    )


def _details(
    results: Results, charts: Charts, declared: list[Measure], variables: Sequence[str | None]
) -> list[Detail]:
    """In the order of study.toml, after the measure that the summary tells of.

    Of too many, a dictionary's categories give way first, and of those the ones without a clear difference.
    """
    tests = [test for measure in declared for test in results.tests[measure.measure]]
    tests = worth_telling(results, tests)
    clear = list(dict.fromkeys(test.measure for test in sorted(tests, key=lambda test: test.kind == "date")))

    def rank(measure: Measure) -> tuple[bool, bool, int]:
        is_minor = measure.kind == "dictionary" and not measure.check
        place = clear.index(measure.measure) if measure.measure in clear else len(clear)
        return [measure.measure] != clear[:1], is_minor, place if is_minor and declared[_MOST_IN_FULL:] else 0

    details: list[Detail] = []
    for measure in sorted(declared, key=rank)[:_MOST_IN_FULL]:
        if not charts.has_room:
            break
        shown = [
            variable
            for variable in variables
            if len(details) < _MOST_BY_MANY or not _are_many(results.groups(measure.measure, variable))
        ]
        groupings = [_grouping(results, charts, measure, variable) for variable in shown or [None]]
        [whole] = _cells(charts, results.groups(measure.measure, None))
        dates = [test for test in results.around_dates(measure.measure) if test.variable in (None, *shown)]
        not_by = [variable for variable in results.variables if variable not in shown]
        details.append(Detail(measure, whole, groupings, not_by, _first(dates, _MOST_ROWS)))
    return details


def _grouping(results: Results, charts: Charts, measure: Measure, variable: str | None) -> Grouping:
    groups = results.groups(measure.measure, variable) if variable else []
    shown = largest(groups, _MOST_ROWS)
    figures: list[Figure] = [charts.over_time(measure, variable)]
    if _are_many(groups):
        shown.sort(key=lambda group: (group.value is None, -group.share))
        figures.insert(0, charts.ranking(measure, shown))
    tests = _first(results.between_groups(measure.measure, variable), _MOST_ROWS)
    return Grouping(variable, figures, _cells(charts, shown), len(groups) - len(shown), tests)


def _are_many(groups: list[Share]) -> bool:
    return sum(group.value is not None for group in groups) > MOST_PAIRED


def _overview(results: Results, charts: Charts, measures: list[Measure], variable: str | None) -> Overview:
    # A model may have judged no post of a small group.
    groups = (
        max((results.groups(measure.measure, variable) for measure in measures), key=_posts)
        if variable
        else []
    )
    if _are_many(groups):
        groups = [group for group in groups if group.value is None]
    found = {
        measure.measure: [results.group(measure.measure, variable, group.value) for group in groups]
        for measure in measures[:_MOST_LISTED]
    }
    cells = {
        cell.row: cell for cell in _cells(charts, [row for rows in found.values() for row in rows if row])
    }
    rows = [
        OverviewRow(
            results.measures[name],
            whole,
            [cells[row] if row else None for row in own],
            next(iter(clear_differences(results, results.between_groups(name, variable))), None),
        )
        for name, own in found.items()
        for whole in results.groups(name, None)
    ]
    return Overview(variable, groups, rows)


def _posts(groups: list[Share]) -> int:
    return sum(group.posts for group in groups)


def _cells(charts: Charts, rows: list[Share]) -> list[Cell]:
    return list(map(Cell, rows, charts.views(rows)))


def _smallest_q_first(tests: list[Difference]) -> list[Difference]:
    return sorted(tests, key=lambda test: 2 if test.q is None else test.q)


def _first(tests: list[Difference], most: int) -> Tests:
    return Tests(tests[:most], len(tests))


SECTION = PageSection("shares", "How much of the talk, and whose", gather)
