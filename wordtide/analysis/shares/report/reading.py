"""The measures with their shares and tests, as the findings, the methods text and the section all read them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from wordtide.analysis.shares.report.records import (
    Check,
    Corrected,
    CorrectedDifference,
    Difference,
    Measure,
    Share,
)
from wordtide.analysis.shares.settings import Shares
from wordtide.display.reading import Reader


class Results:
    """All but the periods' rows, of which there can be millions."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        checks = {check.measure: check for check in reader.rows(Check, "FROM measure_checks")}
        self.measures = {
            row.measure: row._replace(check=checks.get(row.measure))
            for row in reader.rows(Measure, "FROM measures ORDER BY place")
        }

    @cached_property
    def every(self) -> str:
        """`day`, `week` or `month`. Empty if there is no share."""
        return "".join(self.reader.names("SELECT min(every) FROM measure_shares"))

    @cached_property
    def variables(self) -> list[str]:
        """Those that make groups, in the order of `by`."""
        asked = self.reader.settings[Shares].by or []
        names = self.reader.names(
            "SELECT DISTINCT variable FROM measure_shares ORDER BY variable = 'community', 1"
        )
        return sorted(names, key=lambda name: asked.index(name) if name in asked else len(asked))

    def groups(self, measure: str, variable: str | None) -> list[Share]:
        """Over the whole study: the largest group first, and the posts without a value last."""
        return self._wholes.get((measure, variable), [])

    def overall(self, measure: str) -> Share | None:
        return next(iter(self.groups(measure, None)), None)

    def group(self, measure: str, variable: str | None, value: str | None) -> Share | None:
        return next((row for row in self.groups(measure, variable) if row.value == value), None)

    def periods(self, groups: Sequence[Share]) -> dict[Share, list[Share]]:
        """Each group's rows in order of time. They are of one variable."""
        found: dict[tuple[str, str | None], list[Share]] = {(row.measure, row.value): [] for row in groups}
        for row in self.reader.rows(
            Share,
            "FROM measure_shares WHERE measure IN $1 AND variable IS NOT DISTINCT FROM $2 "
            "AND (value IS NULL OR value IN $3::VARCHAR[]) AND period IS NOT NULL ORDER BY period",
            [group.measure for group in groups],
            groups[0].variable,
            [group.value for group in groups],
        ):
            found.get((row.measure, row.value), []).append(row)
        return {group: found[group.measure, group.value] for group in groups}

    def between_groups(self, measure: str, variable: str | None) -> list[Difference]:
        """The smallest p first."""
        return [test for test in self.tests[measure] if test.kind != "date" and test.variable == variable]

    def around_dates(self, measure: str) -> list[Difference]:
        """By day: all posts, and then the groups with the smallest p first."""
        tests = (test for test in self.tests[measure] if test.kind == "date")
        return sorted(tests, key=lambda test: (test.day, test.variable is not None))

    @cached_property
    def tests(self) -> dict[str, list[Difference]]:
        """By measure."""
        corrected = {
            row[:4]: row for row in self.reader.rows(CorrectedDifference, "FROM corrected_differences")
        }
        tests: dict[str, list[Difference]] = defaultdict(list)
        for test in self.reader.rows(
            Difference, "FROM share_tests ORDER BY p, variable, value_a, value_b, day"
        ):
            key = test.measure, test.variable, test.value_a, test.value_b
            tests[test.measure].append(
                test if test.kind == "date" else test._replace(corrected=corrected.get(key)).higher_first
            )
        return tests

    @cached_property
    def _wholes(self) -> dict[tuple[str, str | None], list[Share]]:
        rows = self.reader.rows(Corrected, "FROM corrected_shares WHERE period IS NULL")
        corrected = {row[:3]: row for row in rows}
        wholes = defaultdict(list)
        query = "FROM measure_shares WHERE period IS NULL ORDER BY value IS NULL, posts DESC, value"
        for row in self.reader.rows(Share, query):
            wholes[row.measure, row.variable].append(row._replace(corrected=corrected.get(row[:3])))
        return wholes
