"""The study in a few sentences, which end `wordtide run` and open the report.

A run with nothing to do prints them too, so no analysis' findings load a slow library.
"""

from collections.abc import Iterable

import duckdb

from wordtide.analysis import ANALYSES, modules_named
from wordtide.core.study import Study
from wordtide.display.finding import Finding
from wordtide.display.reading import Reader
from wordtide.report import ledger


def findings(study: Study, connection: duckdb.DuckDBPyConnection) -> list[str]:
    return [finding.text for finding in summarize(Reader(study, connection))]


def summarize(reader: Reader, analyses: Iterable[str] = ANALYSES) -> list[Finding]:
    """What was read, then the headlines, which must not need scrolling, then the rest in the order of the page."""
    modules = modules_named("report.findings", analyses).values()
    found = [finding for module in modules for finding in module.tell(reader)]
    return [*ledger.tell(reader), *sorted(found, key=lambda finding: not finding.is_headline)]
