"""The first screen: a lead sentence, each burst's story, and the strongest findings."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wordtide.analysis.bursts.report.reading import followed_seeds, is_too_sparse, sampling
from wordtide.analysis.bursts.settings import Bursts
from wordtide.analysis.profiles.report.reading import term_view
from wordtide.analysis.profiles.report.story import BurstStory, stories
from wordtide.core.wording import counted, day, listed, rounded, shortened
from wordtide.display.burst_terms import Term
from wordtide.display.excerpts import Excerpt
from wordtide.display.reading import Reader
from wordtide.report.findings import Summary, ranked, summarize
from wordtide.report.ledger import totals_of

_MOST_IN_FULL, _MOST_IN_BRIEF = 4, 60
_QUOTED_LENGTH, _LONGEST_QUERY, _FEW_DAYS = 280, 60, 14
_PERIODS = ((1, "day"), (7, "week"), (365.25 / 12, "month"), (365.25, "year"))
_CLOSING_LINKS = re.compile(r"(?<=\S)(?:\s+https?://\S+)+\s*$")


class _Post(NamedTuple):
    slice: str
    day: date
    writer: str
    text: str


class _Volume(NamedTuple):
    days: int
    posts: int
    busiest_day: date | None
    most_posts: int | None


class FullStory(NamedTuple):
    story: BurstStory
    terms: list[tuple[Term, int | None]]
    """Each with the view of its posts."""
    typical: tuple[_Post, Excerpt] | None


class Opening(NamedTuple):
    lead: str
    caveats: list[str]
    """Those that change what the lead means."""
    in_full: list[FullStory]
    in_brief: list[BurstStory]
    """The smaller bursts, and the changes in collection."""
    unlisted: int
    summary: Summary


def gather(reader: Reader, analyses: Sequence[str]) -> Opening:
    largest = reader.largest_bursts(_MOST_IN_FULL)
    rest = sorted((burst for burst in reader.bursts if burst not in largest), key=lambda burst: -burst.posts)
    told = stories(reader, largest)
    volume = reader.row(
        _Volume,
        "SELECT count(*) AS days, coalesce(sum(posts), 0)::BIGINT AS posts, max(posts) AS most_posts, "
        "first(day ORDER BY posts DESC, day) AS busiest_day FROM timeline",
    )
    top = max(told, key=lambda story: story.burst.posts, default=None)
    return Opening(
        lead=_lead(reader, volume, top),
        caveats=[caveat for caveat in (top and top.artefact, sampling(reader)) if caveat],
        in_full=_in_full(reader, told),
        in_brief=stories(reader, sorted(rest[:_MOST_IN_BRIEF], key=lambda burst: burst.place)),
        unlisted=len(rest[_MOST_IN_BRIEF:]),
        summary=ranked(summarize(reader, analyses)),
    )


def _lead(reader: Reader, volume: _Volume, top: BurstStory | None) -> str:
    if not volume.posts or volume.busiest_day is None:
        return f"The study has no {_posts(reader, 'post')}."
    totals = totals_of(reader)
    posts = f"{volume.posts:,} {_posts(reader, 'post' if volume.posts == 1 else 'posts')}"
    if volume.posts < totals.kept and _posts(reader, ""):
        posts = f"Of {totals.kept:,} posts ({totals.period}), the {_posts(reader, f'{volume.posts:,}')}"
    else:
        posts = f"The {posts}, {totals.period}," if _posts(reader, "") else f"The {posts} of {totals.period}"
    if top is None:
        return f"{posts} {_without_bursts(reader, volume)}"
    bursts, burst = len(reader.true_bursts), top.burst
    if reader.settings[Bursts].declared:
        text = f"{posts} were studied in {counted(bursts, 'chosen period')}{', the largest' if bursts > 1 else ''}: "
    else:
        times = {1: "once", 2: "twice"}.get(bursts, f"{bursts:,} times")
        text = f"{posts} flared up {times}, {'most of all ' if bursts > 1 else ''}during "
    words = listed([f"“{word}”" for word in burst.words])
    return f"{text}{burst.period}{f', with talk of {words}' if words else ''}."


def _without_bursts(reader: Reader, volume: _Volume) -> str:
    if volume.days == 1:
        return "cannot show a rise, as there is no other day to judge by."
    text = f"came at about {_rate(volume.posts / volume.days)}"
    peak = f"The busiest day was {day(volume.busiest_day or date.min)}, with {volume.most_posts:,}."
    if is_too_sparse(reader):
        return f"{text} on the {volume.days:,} days that were collected. {peak}"
    if volume.days < _FEW_DAYS:
        return f"{text}. {peak} In only {volume.days} days, an event that lasts throughout cannot show as a rise."
    unless = ", except where the collection changed" if reader.bursts else ""
    return f"{text}, and no burst was found{unless}. {peak}"


def _rate(a_day: float) -> str:
    """`11 a day`, or by the shortest period that has a whole post."""
    days, name = next((period for period in _PERIODS if a_day * period[0] >= 1), _PERIODS[-1])
    return f"{rounded(a_day * days).removesuffix('.0')} a {name}"


def _posts(reader: Reader, noun: str) -> str:
    """The noun, with what limits the timeline to some of the posts."""
    if query := " ".join(reader.settings.query.split()):
        return f"{noun} found by the search “{shortened(query, _LONGEST_QUERY)}”"
    return f"{noun} with {seeds}" if (seeds := followed_seeds(reader)) else noun


def _in_full(reader: Reader, told: list[BurstStory]) -> list[FullStory]:
    posts = reader.quotations(
        _Post,
        "SELECT slice, day, coalesce(author, community, if($1, source, '')) AS writer, text FROM burst_posts "
        "JOIN (FROM raw_posts SEMI JOIN burst_posts USING (source, post_id)) USING (source, post_id) "
        "WHERE role = 'typical' ORDER BY slice, place",
        len(reader.settings.sources) > 1,
    )

    def typical(story: BurstStory) -> tuple[_Post, Excerpt] | None:
        """The first of its typical posts that shows two of the terms. The search's own word can be all that one has."""
        words = [term.term for term in story.terms]
        quoted = [
            (post, reader.excerpt(_CLOSING_LINKS.sub("", post.text), words, _QUOTED_LENGTH))
            for post in posts
            if post.slice == story.burst.slice
        ]
        return max(quoted, key=lambda entry: min(len(entry[1].marks), 2), default=None)

    return [
        FullStory(
            story, [(term, term_view(reader, story.burst, term)) for term in story.terms], typical(story)
        )
        for story in told
    ]
