"""The posts that a variable does not cover, which no table of groups may lose without a word."""

from collections.abc import Iterator

from wordtide.analysis.variables.overview import declared_variables
from wordtide.core.wording import counted, listed, percent
from wordtide.display.finding import Finding
from wordtide.display.reading import Reader

_MOST_TOLD = 3


def tell(reader: Reader) -> Iterator[Finding]:
    variables = declared_variables(reader.study, reader.connection, sharing=reader.sharing)
    lacking = sorted((row for row in variables if row.lacking), key=lambda row: -row.lacking)
    told = [
        f"“{row.variable}” is unknown for {counted(row.lacking, 'post')} ({percent(row.lacking, row.posts)})"
        for row in lacking[:_MOST_TOLD]
    ]
    if more := len(lacking[_MOST_TOLD:]):
        told.append(f"{counted(more, 'more variable has', 'more variables have')} such gaps")
    if told:
        yield Finding(
            "Variables", "variables", f"{listed(told)}. Such posts are a group of their own.", kind="note"
        )
