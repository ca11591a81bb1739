"""The profiles as the findings, the section and the methods all read them."""

from datetime import date
from typing import Literal, NamedTuple

from wordtide.core.wording import period, spaced
from wordtide.display.burst_terms import Term, leading_terms
from wordtide.display.links import View
from wordtide.display.reading import Reader
from wordtide.display.records import Burst
from wordtide.display.selection import Selection

AGAINST = {
    "before": "the quiet weeks before",
    "recent": "the weeks before, with their bursts",
    "collected": "all that was collected in the weeks before",
    "after": "the weeks after",
    "rest": "the study's other days",
}
"""What each kind of reference is called."""


class Profile(NamedTuple):
    slice: str
    posts: int
    copies: int
    near_copies: int
    authors: int
    authored_posts: int
    top_author_posts: int
    top_ten_posts: int
    authors_of_half: int
    reference: str
    reference_first_day: date | None
    reference_last_day: date | None
    reference_posts: int
    one_in: int

    @property
    def against(self) -> str:
        """Its reference, with the days. Empty if it has none."""
        if self.reference_first_day is None or self.reference_last_day is None:
            return ""
        return f"{AGAINST[self.reference]} ({period(self.reference_first_day, self.reference_last_day)})"


def profiles(reader: Reader) -> dict[str, Profile]:
    return {row.slice: row for row in reader.rows(Profile, "FROM burst_profiles ORDER BY slice")}


def gist(found: list[Term], most: int) -> str:
    return ", ".join(term.written for term in leading_terms(found, most))


def term_view(reader: Reader, burst: Burst, term: Term) -> int | None:
    """The view of a burst's posts that hold one of its terms."""
    posts = Selection("marker", burst.slice, (term.term,))
    return reader.links.number(View(spaced(term.term), (posts,), (term.term,)))


def busiest_authors(reader: Reader, burst: Burst, most: int) -> dict[str, int]:
    return reader.counts(
        "SELECT author, posts FROM burst_authors WHERE slice = $1 AND author IS NOT NULL "
        f"ORDER BY posts DESC, author LIMIT {most}",
        burst.slice,
    )


def busiest_communities(
    reader: Reader, burst: Burst, most: int, column: Literal["community", "source"] = "community"
) -> dict[str, int]:
    """The burst's posts in each of its largest communities, or sources."""
    return reader.counts(
        f"SELECT {column}, sum(followed)::BIGINT AS own FROM community_counts WHERE day BETWEEN $1 AND $2 "
        "AND source NOT IN (SELECT source FROM sampled_sources WHERE is_left_out) "
        f"AND {column} IS NOT NULL GROUP BY {column} HAVING own > 0 ORDER BY own DESC, {column} LIMIT {most}",
        burst.first_day,
        burst.last_day,
    )
