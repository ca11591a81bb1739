"""What each burst was about, and who drove it."""

from datetime import date
from typing import NamedTuple

from wordtide.analysis.profiles.reference import SUFFIX
from wordtide.analysis.profiles.report.reading import (
    Profile,
    busiest_authors,
    busiest_communities,
    gist,
    profiles,
    term_view,
)
from wordtide.display.burst_terms import Term
from wordtide.display.excerpts import Excerpt
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.records import Burst

_MOST_IN_FULL, _MOST_LISTED = 12, 200
_MOST_NAMES, _MOST_FIRST_USES, _TERMS_OF_A_GIST = 5, 6, 6


class Post(NamedTuple):
    slice: str
    role: str
    place: int
    day: date
    clock: str
    has_clock: bool | None
    rivals: int | None
    author: str | None
    community: str | None
    source: str
    is_repost: bool | None
    text: str


class FirstUse(NamedTuple):
    post: Post
    terms: list[Term]
    excerpt: Excerpt


class FullProfile(NamedTuple):
    burst: Burst
    about: Profile
    gist: str
    terms: list[tuple[Term, int | None]]
    """Each with the view of its posts."""
    typical: list[tuple[Post, Excerpt]]
    first_uses: list[FirstUse]
    authors: dict[str, int]
    communities: dict[str, int]


class ProfilesContent(NamedTuple):
    full: list[FullProfile]
    others: list[tuple[Burst, Profile, str]]
    """Each with its gist."""
    largest: Burst
    reference_suffix: str


def gather(reader: Reader) -> ProfilesContent | None:
    made = profiles(reader)
    bursts = [burst for burst in reader.largest_bursts(_MOST_IN_FULL) if burst.slice in made]
    if not bursts:
        return None
    posts = reader.quotations(
        Post,
        "SELECT *, strftime(timezone($1, posted_at), '%H:%M') AS clock FROM burst_posts "
        "JOIN (FROM raw_posts SEMI JOIN burst_posts USING (source, post_id)) USING (source, post_id) "
        "ORDER BY slice, role, place",
        reader.settings.timezone,
    )
    others = [
        burst for burst in reader.largest_bursts(_MOST_LISTED) if burst.slice in made and burst not in bursts
    ]
    return ProfilesContent(
        [_in_full(reader, burst, made[burst.slice], posts) for burst in bursts],
        [(burst, made[burst.slice], gist(reader.terms_of(burst), _TERMS_OF_A_GIST)) for burst in others],
        max(bursts, key=lambda burst: burst.posts),
        SUFFIX,
    )


def _in_full(reader: Reader, burst: Burst, profile: Profile, posts: list[Post]) -> FullProfile:
    found = reader.terms_of(burst)
    words = [term.term for term in found if term.kind == "word"]
    own = [post for post in posts if post.slice == burst.slice]
    return FullProfile(
        burst=burst,
        about=profile,
        gist=gist(found, _TERMS_OF_A_GIST),
        terms=[(term, term_view(reader, burst, term)) for term in found],
        typical=[(post, reader.excerpt(post.text, words, 300)) for post in own if post.role == "typical"],
        first_uses=_first_uses(reader, [post for post in own if post.role == "first use"], found),
        authors={} if reader.sharing else busiest_authors(reader, burst, _MOST_NAMES),
        communities=busiest_communities(reader, burst, _MOST_NAMES),
    )


def _first_uses(reader: Reader, posts: list[Post], found: list[Term]) -> list[FirstUse]:
    """Those of the strongest phrases and words in turn, in order of time. One post can be the first for several."""
    by_place = {term.place: term for term in found}
    firsts = [(post, by_place[post.place]) for post in posts if post.place in by_place]
    ranks = {
        term: sum(other.kind == term.kind for other in found[:place]) for place, term in enumerate(found)
    }
    by_post: dict[Post, list[Term]] = {}
    for post, term in sorted(firsts, key=lambda first: (ranks[first[1]], first[1].kind)):
        by_post.setdefault(post._replace(place=0), []).append(term)
    shown = [
        FirstUse(post, used, reader.excerpt(post.text, [term.term for term in used], 160))
        for post, used in list(by_post.items())[:_MOST_FIRST_USES]
    ]
    return sorted(shown, key=lambda use: (use.post.day, use.post.clock))


SECTION = PageSection("profiles", "What marked each burst", gather)
