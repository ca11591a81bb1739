"""What each kind of measure hands to the step that lists them all."""

from dataclasses import dataclass, field

from wordtide.analysis.measures.settings import Kind

DOMAIN_MEASURE, THEME_MEASURE = "domain:", "theme:"
"""How the names of the measures that nobody declared start. A seed follows, or three words joined by `+`."""


@dataclass(frozen=True)
class Definition:
    """A row of `measures`, with the way to its posts."""

    measure: str
    kind: Kind
    definition: str
    posts: str | None = None
    """A SELECT of source and post_id for those that it says yes of. None if `query_matches` names them."""
    made_from: object = None
    """What the rows of that SELECT depend on, for a fingerprint."""
    words: list[str] = field(default_factory=list)
    is_declared: bool = True
    one_in: int | None = 1
    """None if it has judged no post."""
    notice: str | None = None
    theme_name: str | None = None
