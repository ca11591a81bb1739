"""The barriers that events crossed, in all and by category, and where the facts came from."""

from collections.abc import Callable
from typing import NamedTuple

from wordtide.analysis.barriers.report.articles import articles_view
from wordtide.analysis.barriers.report.details import (
    DecidingPair,
    Note,
    ShownBarrier,
    notes_in,
    shown_barrier,
)
from wordtide.analysis.barriers.report.reading import (
    NewsOrigin,
    Tally,
    has_languages_apart,
    names_publishers,
    news_origins,
    tallies,
)
from wordtide.analysis.barriers.settings import BARRIERS, FACTS, Barriers
from wordtide.analysis.events.settings import MULTILINGUAL_MODEL
from wordtide.core.study import UNMATCHED_FILE
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.selection import Events

_MOST_CATEGORIES = 60
# Under this many labelled events, a share is shown as a count.
_FEW = 10


class SkippedBarrier(NamedTuple):
    barrier: str
    reason: str


class ShownCategory(NamedTuple):
    name: str
    several: int
    """Its events with more than one publisher."""
    cells: list[Tally]
    """One for each barrier."""


class AlignmentSpellings(NamedTuple):
    alignment: str | None
    given: list[str]


class BarriersContent(NamedTuple):
    barriers: list[ShownBarrier]
    skipped: list[SkippedBarrier]
    categories: list[ShownCategory]
    more_categories: int
    news: dict[str, dict[str, NewsOrigin]]
    """Of `events` and of `concepts`."""
    origins: dict[str, dict[str, int]]
    """For each fact, the publishers by where it came from."""
    spellings: list[AlignmentSpellings]
    listing_notes: list[Note]
    unmatched_file: str
    few: int
    has_languages_apart: bool
    suggested_model: str
    articles: Callable[..., int | None]
    """The view of a count of events, given with their barrier, and then any label, category and deciding pair."""


def gather(reader: Reader) -> BarriersContent | None:
    counts = tallies(reader) if reader.settings.get(Barriers) else []
    if not counts or not names_publishers(reader):
        return None
    totals = [row for row in counts if row.category == "all"]
    by_category = {(row.barrier, row.category): row for row in counts}
    categories = sorted(
        (row for row in counts if row.barrier == BARRIERS[0] and row.category != "all" and row.several),
        key=lambda row: -row.several,
    )

    def articles(
        count: int,
        barrier: str,
        label: str | None = None,
        category: str = "all",
        pair: DecidingPair | None = None,
    ) -> int | None:
        events = Events(barrier, label, category, tuple(sorted((pair.a, pair.b))) if pair else ())
        return articles_view(reader.links, events, count, pair.name if pair else "")

    return BarriersContent(
        barriers=[shown_barrier(reader, total) for total in totals],
        skipped=reader.rows(
            SkippedBarrier, "FROM skipped_barriers ORDER BY list_position($1, barrier)", list(BARRIERS)
        ),
        categories=[
            ShownCategory(
                row.category, row.several, [by_category[total.barrier, row.category] for total in totals]
            )
            for row in categories[:_MOST_CATEGORIES]
        ],
        more_categories=len(categories[_MOST_CATEGORIES:]),
        news={subject: news_origins(reader, subject) for subject in ("events", "concepts")},
        origins={
            fact: reader.counts(
                f"SELECT coalesce({fact}_from, 'unknown'), count(*) FROM publishers GROUP BY ALL"
            )
            for fact in FACTS
        },
        spellings=reader.rows(
            AlignmentSpellings,
            "SELECT alignment, list(alignment_given ORDER BY n DESC, alignment_given) AS given FROM "
            "(SELECT alignment, alignment_given, count(*) AS n FROM publishers WHERE alignment_given IS NOT NULL "
            "GROUP BY ALL) GROUP BY ALL ORDER BY alignment",
        ),
        listing_notes=notes_in(reader, "listing_notes"),
        unmatched_file=UNMATCHED_FILE,
        few=_FEW,
        has_languages_apart=has_languages_apart(reader),
        suggested_model=MULTILINGUAL_MODEL,
        articles=articles,
    )


SECTION = PageSection("barriers", "Which barriers the news crossed", gather)
