"""The keys under [shares]."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from wordtide.core.section import Day, Names, Section
from wordtide.core.settings import Settings

Every = Literal["day", "week", "month"]

# Intervals have the level 1 - ALPHA, and a test is significant if its q is below it.
ALPHA = 0.05
# With fewer authors, larger units or days on a side, their spread says too little for a test.
MIN_UNITS = 4
# Up to this many groups are tested pair by pair, and so many communities are compared unasked.
MOST_PAIRED = 6
# A declared variable with more values is left alone, unless `by` names it. A country's states or regions fit.
MOST_UNASKED = 60
# Each test against the rest goes through all posts.
MOST_TESTED = 250


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


class Shares(Section):
    """The groups and the periods in which each measure's share is counted."""

    by: Names | None = None
    """The variables to group by. Left out, each declared one with 2 to 60 values, and `community` with 2 to 6."""
    every: Every | None = None
    """The length of a period. Left out, a day for a study of up to 60 days, a week up to 3 years, and then a month."""
    dates: Annotated[list[Day], BeforeValidator(_as_list)] = []
    """Test each share before these days against that from them on."""
    window: int | None = Field(None, ge=MIN_UNITS, le=100_000)
    """How many days with posts a date's test takes on each side. Left out, 28, or a twelfth of a longer study."""


class Keys(Settings):
    shares: Shares = Shares()
