"""How a table is declared. Its stored types, its checks, the Dagster UI and the docs all come from this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto


class Holds(Enum):
    """What is in a column. `export --share` and `forget` go by this."""

    FIGURE = auto()
    """A count, a measure, a flag or a day."""
    LABEL = auto()
    """A code, or words of Wordtide's own that quote nothing."""
    NAME = auto()
    """A name or a query from study.toml."""
    MEASURE = auto()
    """A measure's name: from study.toml or its dictionary, or else a kind, a colon and words joined by `+`."""
    SENTENCE = auto()
    """Words of Wordtide's own that may quote study.toml."""
    SEED = auto()
    """A word that study.toml names."""
    WORD = auto()
    """A word from the posts, or a list of words from many."""
    FORM = auto()
    """Tokens as the posts write them, which need not be a counted word."""
    FEATURE = auto()
    """A word, two words or a concept."""
    TEXT = auto()
    """A post's text, or all its words."""
    TEXT_ID = auto()
    """The digest of a text's words."""
    POST = auto()
    """A post's id, beside a column `source`."""
    AUTHOR = auto()
    COMMUNITY = auto()
    VALUE = auto()
    """A value of the variable that the column `variable` names. It may be a handle, or a place with one author."""
    KEY = auto()
    """A value as the posts or a joined table write it, or an author on whom a table is joined."""
    SERIES = auto()
    """A name from study.toml, or a community."""
    MOVER = auto()
    """A phrase that may name a source or a community."""
    FILE = auto()
    PUBLISHER = auto()
    EVENT = auto()
    CATEGORY = auto()
    CONCEPT = auto()
    TRACE = auto()
    """Anything else that could lead to a post or a person: an address, a time, a digest, a cell of a file."""


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """A DuckDB type."""
    description: str
    holds: Holds | None = None
    """A column that does not say is never shared."""
    computed: str | None = None
    """A SQL expression over the other columns, for a column that would only repeat them on disk."""
    is_optional: bool = False
    """Whether a stored study of this format may lack it. It is null there until the table is made anew."""


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    """What one row is."""
    key: tuple[str, ...]
    """The columns that identify a row. Files are sorted by them."""
    columns: tuple[Column, ...]
    made_from: Mapping[str, str]
    """The lineage of a table that Python makes, as in {"z p": "slice_texts.words slice_texts.author"}."""

    @property
    def stored(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if not column.computed)


def table(
    name: str, description: str, key: str, *columns: Column, made_from: Mapping[str, str] | None = None
) -> Table:
    return Table(name, description, tuple(key.split()), columns, made_from or {})


def text(name: str, description: str, holds: Holds | None = None) -> Column:
    return Column(name, "VARCHAR", description, holds)


def optional(column: Column) -> Column:
    return replace(column, is_optional=True)


def label(name: str, description: str) -> Column:
    return text(name, description, Holds.LABEL)


def count(name: str, description: str) -> Column:
    return Column(name, "BIGINT", description, Holds.FIGURE)


def number(name: str, description: str) -> Column:
    return Column(name, "DOUBLE", description, Holds.FIGURE)


def flag(name: str, description: str) -> Column:
    return Column(name, "BOOLEAN", description, Holds.FIGURE)


def day(name: str, description: str) -> Column:
    return Column(name, "DATE", description, Holds.FIGURE)


SOURCE = text("source", "The source's name.", Holds.NAME)
DAY = day("day", "The day, in the study's time zone.")
SLICE = text("slice", "The slice's name.", Holds.NAME)
COMPARISON = text("comparison", "The comparison's name.", Holds.NAME)
SEED = text("seed", "The seed, spelled as a word of `tokens`.", Holds.SEED)
WORD = text("word", "The word.", Holds.WORD)
PAIR = (
    text(
        "word_a", "The pair's first word in sort order, or in the text where pairs are ordered.", Holds.WORD
    ),
    text("word_b", "Its other word.", Holds.WORD),
)
