"""Each burst in plain words: how large it was, what it was about and who drove it."""

from typing import NamedTuple

from wordtide.analysis.profiles.report.reading import (
    Profile,
    busiest_authors,
    busiest_communities,
    profiles,
)
from wordtide.core.wording import counted, listed, percent, rounded, shortened
from wordtide.display.burst_terms import Term, leading_terms
from wordtide.display.reading import Reader
from wordtide.display.records import Burst

_MOST_TERMS, _MOST_PLACES, _LONGEST_NAME = 7, 3, 40
_LEAST_PLACE = 0.02
# An account with this share of a burst's posts is worth a mention, and so are so many copies.
_NOTABLE = 0.2
# With this share of repeats, a burst is less a conversation than a few texts passed on.
_MOSTLY_REPEATS = 0.75
# So many days without any post, after as many that all had one, are likely a gap in the export.
_SILENCE = 14


class BurstStory(NamedTuple):
    burst: Burst
    days: int
    """Those on which posts were collected."""
    profile: Profile | None
    """None for a change in collection, and in a result that was frozen without profiles."""
    terms: dict[Term, str]
    """Each as its posts write it."""
    top_author: str
    """Empty on a page for sharing."""
    places: dict[str, int]
    """The posts of its communities, or else of its sources, the busiest first."""
    silent_days: int = 0
    """Those just before it on which nothing was collected, in a study that had posts every day until then."""

    @property
    def size(self) -> str:
        """`18 times the usual`. Empty without a baseline."""
        if self.burst.baseline is None:
            return ""
        if self._usual_posts < 1:
            return "where almost none is usual"
        return f"{rounded(self.burst.posts / self._usual_posts).removesuffix('.0')} times the usual"

    @property
    def is_marked(self) -> bool:
        return any(term.keyness is not None for term in self.terms)

    @property
    def about(self) -> str:
        """What leads up to its terms."""
        if not self.is_marked:
            return "No word clearly stood out. The commonest were"
        return "The words that stood out were" if len(self.terms) > 1 else "What stood out was"

    @property
    def artefact(self) -> str:
        """Why it may be no rise in the conversation. Empty if nothing says so."""
        if self.burst.collection_change:
            return f"This rise came from a change in collection: {self.burst.collection_change}."
        if self.silent_days:
            gap = f"Nothing was collected in the {self.silent_days:,} days before"
            return f"{gap}, so this may only be the collection resuming."
        if (profile := self.profile) is None:
            return ""
        if self._is_one_accounts:
            share = percent(profile.top_author_posts, profile.posts)
            return f"One account{self._named} wrote {share} of its posts, enough to make most of this rise."
        if (repeats := profile.copies + profile.near_copies) >= _MOSTLY_REPEATS * profile.posts:
            return (
                f"This rise is mostly repeated wording, as from reposts or a template: "
                f"{percent(repeats, profile.posts)} of its posts copy an earlier one or repeat a passage."
            )
        return ""

    @property
    def drivers(self) -> str:
        """Who wrote it and where, in sentences."""
        if (profile := self.profile) is None:
            return ""
        sentences = [self._authors(profile)]
        if len(self.places) > 1:
            busiest, *others = list(self.places.items())[:_MOST_PLACES]
            named = [busiest, *(place for place in others if place[1] >= _LEAST_PLACE * profile.posts)]
            shares = [
                f"{shortened(name, _LONGEST_NAME)} ({percent(posts, profile.posts)})" for name, posts in named
            ]
            sentences.append(f"The most posts came from {listed(shares)}.")
        if profile.copies >= _NOTABLE * profile.posts and not self.artefact:
            sentences.append(f"Copies of earlier posts make up {percent(profile.copies, profile.posts)}.")
        return " ".join(filter(None, sentences))

    @property
    def ending(self) -> str:
        if self.burst.is_open:
            return "It was still going on the last day."
        return "The volume stayed up afterwards." if self.burst.is_new_level else ""

    def _authors(self, profile: Profile) -> str:
        if 2 * profile.authored_posts < profile.posts or not profile.authors or self._is_one_accounts:
            return ""
        if profile.authors == 1:
            return f"One account{self._named} wrote it."
        text = f"{counted(profile.authors, 'account')} took part"
        if profile.top_author_posts >= _NOTABLE * profile.authored_posts:
            return f"{text}, and the busiest{self._named} wrote {percent(profile.top_author_posts, profile.posts)}."
        return f"{text}, and {profile.authors_of_half:,} of them wrote half the posts."

    @property
    def _usual_posts(self) -> float:
        return (self.burst.baseline or 0) * self.days

    @property
    def _is_one_accounts(self) -> bool:
        """Whether the busiest of several authors wrote as many posts as most of those above the usual."""
        own = self.profile.top_author_posts if self.profile and self.profile.authors > 1 else 0
        extra = self.burst.posts - self._usual_posts
        return own >= _NOTABLE * self.burst.posts and 2 * own > extra > 0

    @property
    def _named(self) -> str:
        return f" ({shortened(self.top_author, _LONGEST_NAME)})" if self.top_author else ""


def stories(reader: Reader, bursts: list[Burst]) -> list[BurstStory]:
    made = profiles(reader)
    return [_story(reader, burst, made.get(burst.slice)) for burst in bursts]


def _story(reader: Reader, burst: Burst, profile: Profile | None) -> BurstStory:
    days = reader.number(
        "SELECT count(*) FROM timeline WHERE day BETWEEN $1 AND $2", burst.first_day, burst.last_day
    )
    if profile is None:
        return BurstStory(burst, days, None, {}, "", {})
    authors = {} if reader.sharing else busiest_authors(reader, burst, 1)
    places = busiest_communities(reader, burst, _MOST_PLACES)
    if len(places) < 2:
        places = busiest_communities(reader, burst, _MOST_PLACES, "source")
    leading = {
        term: reader.written(term.term) for term in leading_terms(reader.telling_terms(burst), _MOST_TERMS)
    }
    return BurstStory(
        burst, days, profile, leading, next(iter(authors), ""), places, _silent_days(reader, burst)
    )


def _silent_days(reader: Reader, burst: Burst) -> int:
    """A long enough gap in an export takes the baseline to 0, and the first posts after it pass for a burst."""
    if burst.baseline is None or burst.baseline >= 1:
        return 0
    return reader.number(
        "WITH active AS (SELECT DISTINCT day FROM daily_counts WHERE collected > 0 AND day < $1), "
        "latest AS (SELECT max(day) AS day FROM active) "
        "SELECT max($1 - latest.day - 1) FILTER ($1 - latest.day > $2) FROM latest "
        "WHERE (SELECT count(*) FROM active WHERE active.day > latest.day - $2) = $2",
        burst.first_day,
        _SILENCE,
    )
