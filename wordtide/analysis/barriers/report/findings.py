"""The findings on the barriers that events crossed."""

from collections.abc import Iterator

from wordtide.analysis.barriers.report.articles import articles_view
from wordtide.analysis.barriers.report.reading import (
    Tally,
    has_languages_apart,
    names_publishers,
    tallies,
    unjoined,
)
from wordtide.analysis.barriers.settings import BARRIERS, FACT_OF, NO_MODEL, Barriers
from wordtide.core.study import UNMATCHED_FILE
from wordtide.core.wording import counted, listed, percent
from wordtide.display.finding import Evidence, Finding
from wordtide.display.reading import Reader
from wordtide.display.selection import Events

_BETWEEN = {
    "geographic": "across countries",
    "linguistic": "across languages",
    "political": "across political leanings",
    "cultural": "across unlike cultures",
    "economic": "across unlike economies",
}


def tell(reader: Reader) -> Iterator[Finding]:
    if not reader.settings.get(Barriers):
        return
    totals = [row for row in tallies(reader) if row.category == "all"]
    if not totals:
        yield Finding("Barriers", "barriers", "No barrier was judged, as the study has no news article.")
    elif not names_publishers(reader):
        text = "No barrier was judged, as no article has a publisher or a web address."
        yield Finding("Barriers", "barriers", text)
    elif not totals[0].several:
        text = f"No barrier is known to be crossed: each of the {counted(totals[0].single, 'event')} has one publisher."
        caveat, advice = _want_of_a_model(reader)
        yield Finding("Barriers", "barriers", text + caveat, advice=advice)
    else:
        yield _crossed(reader, totals)


def _crossed(reader: Reader, totals: list[Tally]) -> Finding:
    """The share that crossed each barrier: of all events, since the labelled ones are no fair sample."""
    first, known = totals[0], [row for row in totals if row.labelled]
    events = f"{counted(first.several, 'news event')} with several publishers"
    shares = [f"{percent(row.crossing, row.several)} {_BETWEEN[row.barrier]}" for row in known]
    if shares:
        shares[0] = shares[0].replace("% ", "% spread ", 1)
        text = f"Of {events}, at least {listed(shares)}."
    else:
        text = f"Of {events}, none is known to have crossed a barrier."
    (lack, fix), (caveat, advice) = _largest_gap(reader, totals), _want_of_a_model(reader)
    basis = [f"Another {first.single:,} had one publisher." if first.single else ""]
    if skipped := [barrier for barrier in BARRIERS if barrier not in {row.barrier for row in totals}]:
        basis.append(f"Skipped for want of a table: {listed(skipped)}.")
    most = max(totals, key=lambda row: row.crossing)
    return Finding(
        "Barriers",
        "barriers",
        text + lack + caveat,
        " ".join(filter(None, basis)),
        f"{fix} {advice}".strip(),
        evidence=Evidence(_articles_that_crossed(reader, most.barrier), is_asked=True),
        posts=[
            (row.barrier, articles_view(reader.links, Events(row.barrier, "crossing"), row.crossing))
            for row in known
        ],
    )


def _articles_that_crossed(reader: Reader, barrier: str) -> int:
    return reader.number(
        "SELECT count(*) FROM news_articles JOIN barrier_labels USING (event_id) "
        "WHERE barrier = $1 AND label = 'crossing'",
        barrier,
    )


def _want_of_a_model(reader: Reader) -> tuple[str, str]:
    """A caveat, and the advice that goes with it."""
    if has_languages_apart(reader):
        return (
            " The articles are in several languages, which grouping by words cannot join, so crossings may be missed.",
            "Set barriers.events.model to join them.",
        )
    if unjoined(reader):
        return (
            " Events that were grouped by words have no linguistic label.",
            "That needs barriers.events.model.",
        )
    return "", ""


def _largest_gap(reader: Reader, totals: list[Tally]) -> tuple[str, str]:
    """The barrier that is unknown most often and why, and what to do about it."""
    cut_off = unjoined(reader)
    worst = max(totals, key=lambda row: row.unknown - cut_off.get(row.barrier, 0))
    if not (for_want_of_facts := worst.unknown - cut_off.get(worst.barrier, 0)):
        return "", ""
    commonest_lack = reader.names(
        "SELECT mode(lacks ORDER BY lacks) FROM barrier_labels "
        "WHERE barrier = $1 AND label = 'unknown' AND lacks <> $2",
        worst.barrier,
        NO_MODEL,
    )
    text = f" Spread {_BETWEEN[worst.barrier]} is unknown for {percent(for_want_of_facts, worst.several)}"
    text += ", mostly for want of"
    if "profile" in commonest_lack:
        return f"{text} scores for some countries.", ""
    return f"{text} publishers' {FACT_OF[worst.barrier]}.", f"Fill in your table or {UNMATCHED_FILE}."
