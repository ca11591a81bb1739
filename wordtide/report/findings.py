"""The study in a few sentences, which end `wordtide run` and open the report.

A run with nothing to do prints them too, so no analysis' findings load a slow library.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import duckdb

from wordtide.analysis import ANALYSES, modules_named
from wordtide.core.study import Study
from wordtide.display.finding import Finding
from wordtide.display.reading import Reader
from wordtide.report import ledger

MOST_STRONGEST = 5


class Summary(NamedTuple):
    """The findings in the order in which they are told."""

    opening: list[Finding]
    strongest: list[Finding]
    others: list[Finding]
    """The results that are smaller, less sure or null, in the order of the page."""
    notes: list[Finding]
    absent: list[Finding]


def findings(study: Study, connection: duckdb.DuckDBPyConnection) -> list[str]:
    return [finding.line for part in ranked(summarize(Reader(study, connection))) for finding in part]


def summarize(reader: Reader, analyses: Iterable[str] = ANALYSES) -> list[Finding]:
    """What was read, and then each analysis' findings in the order of the page."""
    modules = modules_named("report.findings", analyses).values()
    return [*ledger.tell(reader), *(finding for module in modules for finding in module.tell(reader))]


def ranked(found: Sequence[Finding]) -> Summary:
    def of_kind(kind: str) -> list[Finding]:
        return [finding for finding in found if finding.kind == kind]

    best = strongest(of_kind("result"))
    others = [finding for finding in of_kind("result") if finding not in best]
    return Summary(of_kind("opening"), best, others, of_kind("note"), of_kind("absent"))


def strongest(results: Sequence[Finding]) -> list[Finding]:
    """Answers to what the study asked come first, and then those that surely account for the most posts.

    A topic gets a second place only when every other has had one. A finding without evidence gets none.
    """
    weighed = [(finding.evidence, finding) for finding in results if finding.evidence]
    weighed.sort(key=lambda entry: (not entry[0].is_asked, -entry[0].weight))
    ordered = [finding for evidence, finding in weighed if evidence.weight > 0]

    def turn(place: int) -> int:
        return sum(earlier.topic == ordered[place].topic for earlier in ordered[:place])

    return [ordered[place] for place in sorted(sorted(range(len(ordered)), key=turn)[:MOST_STRONGEST])]
