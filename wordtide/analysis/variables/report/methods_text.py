"""Where the variables came from, and how many posts have no value."""

from collections.abc import Iterator

from wordtide.analysis.variables.overview import declared_variables
from wordtide.core.wording import counted
from wordtide.display.reading import Reader

_DIGITS = 12


def variables(reader: Reader) -> Iterator[str]:
    for row in declared_variables(reader.study, reader.connection, sharing=reader.sharing):
        digest = f"; SHA-256 {row.sha256[:_DIGITS]}…" if row.sha256 else ""
        table = "" if row.keys is None else f" ({counted(row.keys, 'row')}{digest})"
        lacking = f"{counted(row.lacking, 'kept post')} had none" if row.lacking else "every post had one"
        disputed = f" (for {row.disputed:,}, the rows that held the post disagreed)" if row.disputed else ""
        yield (
            f"The variable “{row.variable}” came from {row.origin}{table}. It had {counted(row.groups, 'value')}, "
            f"and {lacking}{disputed}."
        )


PARAGRAPHS = {"Variables": variables}
