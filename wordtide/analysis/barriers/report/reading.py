"""The barriers' counts as the findings, the methods text and the section all read them."""

from typing import NamedTuple

from wordtide.analysis.barriers.settings import BARRIERS, NO_MODEL
from wordtide.analysis.barriers.tables import COUNTED_LABELS
from wordtide.display.reading import Reader


class Tally(NamedTuple):
    """The events of one barrier and category, by label."""

    barrier: str
    category: str
    crossing: int
    unsure: int
    not_crossing: int
    unknown: int
    single: int
    labelled: int

    @property
    def several(self) -> int:
        """Those with more than one publisher."""
        return self.labelled + self.unknown


class NewsOrigin(NamedTuple):
    origin: str
    articles: int
    found: int
    """The events or concepts."""


def tallies(reader: Reader) -> list[Tally]:
    """In the order of the barriers, and then of the categories."""
    sums = ", ".join(
        f"coalesce(sum(events) FILTER (label = '{label}'), 0) AS {label.replace('-', '_')}"
        for label in COUNTED_LABELS
    )
    return reader.rows(
        Tally,
        f"SELECT barrier, category, {sums} FROM barrier_counts "
        "GROUP BY barrier, category ORDER BY list_position($1, barrier), category",
        list(BARRIERS),
    )


def news_origins(reader: Reader, subject: str) -> dict[str, NewsOrigin]:
    """Where the `events` or the `concepts` came from, by origin."""
    return {
        row.origin: row for row in reader.rows(NewsOrigin, "FROM news_origins WHERE subject = $1", subject)
    }


def unjoined(reader: Reader) -> dict[str, int]:
    """For each barrier that grouping by words left open for any event, those of them with several publishers."""
    return reader.counts(
        "SELECT barrier, count(*) FILTER (publishers > 1) FROM barrier_labels "
        "WHERE label = 'unknown' AND lacks = $1 GROUP BY ALL",
        NO_MODEL,
    )


def has_languages_apart(reader: Reader) -> bool:
    """Whether grouping by words cut off more than a few strays from the articles in other languages."""
    return reader.exists(
        "SELECT 1 FROM barrier_labels WHERE barrier = 'geographic' GROUP BY publishers > 1 "
        f"HAVING count(*) FILTER (lacks = '{NO_MODEL}') >= 0.05 * count(*)"
    )


def names_publishers(reader: Reader) -> bool:
    """Whether any article has a publisher."""
    return reader.exists("FROM publishers")
