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
        f"{counted(row.lacking, 'post')} ({percent(row.lacking, row.posts)}) for {row.variable}"
        for row in lacking[:_MOST_TOLD]
    ]
    told += (
        [f"some for {counted(len(lacking) - _MOST_TOLD, 'more variable')}"] if lacking[_MOST_TOLD:] else []
    )
    if told:
        yield Finding(
            "Variables", "variables", f"Without a value, and so a group of their own: {listed(told)}."
        )
