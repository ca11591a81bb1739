"""A sentence or two of the summary."""

from typing import NamedTuple


class Finding(NamedTuple):
    topic: str
    anchor: str
    """The part of the page that has the details."""
    text: str
    is_headline: bool = False
    """Whether it answers what the study asked, and so stands before the others."""
