"""One barrier in detail: what decided its labels, what is unknown and why, and its concepts."""

from typing import NamedTuple

from wordtide.analysis.barriers.report.reading import Tally
from wordtide.analysis.barriers.settings import FACT_OF, NO_MODEL, PROFILE_KEYS
from wordtide.display.reading import Reader

# A list unfolds to so many.
_MOST_PAIRS, _MOST_LISTED = 40, 100


class Note(NamedTuple):
    """A remark on one of the user's tables, with the first few cells that it is about."""

    note: str
    total: int
    cells: list[str | None]


class DecidingPair(NamedTuple):
    """Two countries, languages or alignments by which events crossed."""

    a: str
    b: str
    """As the tables have them."""
    d: float | None
    events: int
    total: int
    """The number of such pairs."""
    name: str = ""


class Gap(NamedTuple):
    """A publisher or a country about which too little is known, and the events that this leaves unknown."""

    name: str
    events: int
    total: int
    """The number of such gaps."""


class LabelSize(NamedTuple):
    label: str
    events: int
    articles: int
    publishers: int
    articles_per_publisher: float | None
    events_per_publisher: float | None


class Concepts(NamedTuple):
    held_by: str
    total: int
    top: list[str]


class ProfileTable(NamedTuple):
    """The size of a table of countries' scores."""

    countries: int
    partial: int
    """Those with a missing score."""
    largest: float | None
    """The largest distance between two that have all scores."""


class ShownBarrier(NamedTuple):
    tally: Tally
    fact: str
    """What its publishers must differ in."""
    pairs: list[DecidingPair]
    causes: dict[str, int]
    """The unknown events, by what they lack."""
    to_fill: list[Gap]
    unscored: list[Gap]
    sizes: list[LabelSize]
    concepts: list[Concepts]
    profile: ProfileTable | None
    profile_notes: list[Note]


def notes_in(reader: Reader, rows: str) -> list[Note]:
    """The notes of a table or a subquery, the rarest first."""
    return reader.rows(
        Note,
        f"SELECT note, count(cell) AS total, list(cell ORDER BY line, cell)[:{_MOST_LISTED}] AS cells FROM {rows} "
        "GROUP BY note ORDER BY total, note",
    )


def shown_barrier(reader: Reader, tally: Tally) -> ShownBarrier:
    from wordtide.analysis.barriers.countries import country_name
    from wordtide.core.languages import language_name

    barrier, fact = tally.barrier, FACT_OF[tally.barrier]
    named = {"country": country_name, "language": language_name}.get(fact, str)
    pairs = reader.rows(
        DecidingPair,
        "SELECT value_a AS a, value_b AS b, max(d) AS d, count(*) AS events, count(*) OVER () AS total "
        "FROM barrier_labels WHERE barrier = $1 AND label = 'crossing' "
        f"GROUP BY a, b ORDER BY events DESC, a, b LIMIT {_MOST_PAIRS}",
        barrier,
    )
    unscored = reader.rows(
        Gap,
        "SELECT value_a AS name, count(*) AS events, count(*) OVER () AS total FROM barrier_labels "
        "WHERE barrier = $1 AND label = 'unknown' AND lacks = 'profile' "
        f"GROUP BY name ORDER BY events DESC, name LIMIT {_MOST_LISTED}",
        barrier,
    )
    unknown = "FROM barrier_labels WHERE barrier = $1 AND label = 'unknown' AND publishers > 1"
    open_events = f"SELECT event_id {unknown} AND lacks <> '{NO_MODEL}'"
    return ShownBarrier(
        tally=tally,
        fact=fact,
        pairs=[pair._replace(name=f"{named(pair.a)} and {named(pair.b)}") for pair in pairs],
        causes=reader.counts(f"SELECT lacks, count(*) {unknown} GROUP BY ALL", barrier),
        to_fill=reader.rows(
            Gap,
            "SELECT coalesce(publisher, '(no publisher named)') AS name, count(DISTINCT event_id) AS events, "
            f"count(*) OVER () AS total FROM article_publishers LEFT JOIN publishers USING (publisher) "
            f"WHERE {fact} IS NULL AND event_id IN ({open_events}) "
            f"GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {_MOST_LISTED}",
            barrier,
        ),
        unscored=[gap._replace(name=named(gap.name)) for gap in unscored],
        sizes=reader.rows(
            LabelSize,
            "FROM barrier_counts WHERE barrier = $1 AND category = 'all' AND label <> 'labelled' "
            "ORDER BY list_position(['crossing', 'unsure', 'not-crossing', 'unknown', 'single'], label)",
            barrier,
        ),
        concepts=reader.rows(
            Concepts,
            "SELECT held_by, count(*) AS total, "
            f"list(concept ORDER BY crossing + unsure + not_crossing DESC, concept)[:{_MOST_LISTED}] AS top "
            "FROM barrier_concepts WHERE barrier = $1 AND category = 'all' GROUP BY held_by "
            "ORDER BY list_position(['crossing', 'unsure', 'not-crossing', 'shared'], held_by)",
            barrier,
        ),
        profile=_profile(reader, barrier) if barrier in PROFILE_KEYS else None,
        profile_notes=notes_in(reader, f"(FROM profile_notes WHERE barrier = '{barrier}')"),
    )


def _profile(reader: Reader, barrier: str) -> ProfileTable:
    return reader.row(
        ProfileTable,
        "SELECT count(DISTINCT country) AS countries, count(DISTINCT country) FILTER (score IS NULL) AS partial, "
        "(SELECT max(distance) FROM country_distances WHERE barrier = $1 AND complete) AS largest "
        "FROM country_profiles WHERE barrier = $1",
        barrier,
    )
