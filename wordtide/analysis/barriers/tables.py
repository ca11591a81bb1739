"""The tables of publishers, and of the barriers that events crossed."""

from wordtide.analysis.events.tables import ARTICLE, EVENT_ID
from wordtide.core.tables import Holds, count, flag, label, number, table, text

COUNTED_LABELS = ("crossing", "unsure", "not-crossing", "unknown", "single", "labelled")
"""Those of `barrier_counts`."""
BARRIER = label("barrier", "`geographic`, `linguistic`, `political`, `cultural` or `economic`.")
_PROFILED = label("barrier", "`cultural` or `economic`.")
_LABEL = label("label", "`crossing`, `not-crossing`, `unsure` or `unknown`.")
_PUBLISHER = text(
    "publisher",
    "Its longest known host, or else its own host, or else its name in small letters.",
    Holds.PUBLISHER,
)
_COUNTRY = label("country", "The country's ISO code of two letters.")
_LANGUAGE = label("language", "The language's code.")
_CATEGORY = text("category", "The events' category, or `all`.", Holds.CATEGORY)
_NOTE = (
    count("line", "The row's line in the file."),
    text(
        "cell", "What the note is about, as the file has it. Null for a note on the whole table.", Holds.TRACE
    ),
    text("note", "What was done, and why.", Holds.SENTENCE),
)
_ORIGINS = "`filled-in`, `table` or `wikidata`"

TABLES = (
    table(
        "listed_publishers",
        "What a table, or Wikidata, says of a publisher, whether or not the study has its articles.",
        "origin domain name",
        label("origin", f"{_ORIGINS}."),
        text("domain", "Its host.", Holds.PUBLISHER),
        text("name", "Its name.", Holds.PUBLISHER),
        _COUNTRY,
        _LANGUAGE,
        label("alignment", "Its alignment, as it is spelled there."),
    ),
    table(
        "listing_notes",
        "A row or cell of a publishers table that could not be used.",
        "origin line cell note",
        label("origin", "`filled-in` or `table`."),
        *_NOTE,
    ),
    table(
        "country_profiles",
        "A country's score on one dimension.",
        "barrier country dimension",
        _PROFILED,
        _COUNTRY,
        label("dimension", "The column or pillar."),
        number("score", "The score, after any standardizing. Null where it is missing."),
    ),
    table(
        "country_distances",
        "The distance between two countries. Each pair is there in both orders.",
        "barrier country_a country_b",
        _PROFILED,
        label("country_a", "One country's ISO code."),
        label("country_b", "The other's."),
        number("distance", "The Euclidean distance over the dimensions that both have."),
        number("d", "That distance, divided by the largest of a complete pair."),
        flag("complete", "Whether both have every score. If not, the true distance is at least this."),
        made_from={"country_a country_b": "country_profiles.country", "distance d": "country_profiles.score"},
    ),
    table(
        "profile_notes",
        "A row that was left out of a table of profiles, or a choice that was made in reading it.",
        "barrier line note",
        _PROFILED,
        *_NOTE,
    ),
    table(
        "publishers",
        "A publisher of the study's articles, with what is known of it.",
        "publisher",
        _PUBLISHER,
        text("host", "The same, if it is a host.", Holds.PUBLISHER),
        count("articles", "Its articles."),
        count("events", "The events that it covered."),
        _COUNTRY,
        label("country_from", f"{_ORIGINS}, or `suffix`."),
        _LANGUAGE,
        label("language_from", f"{_ORIGINS}."),
        label("alignment", "Its alignment's class."),
        label("alignment_from", f"{_ORIGINS}."),
        label("alignment_given", "Its alignment as it was spelled, even where that maps to no class."),
        made_from={
            "publisher host": "news_articles.host news_articles.publisher listed_publishers.domain",
            "country": "listed_publishers.country news_articles.host",
            "language": "listed_publishers.language",
            "alignment alignment_given": "listed_publishers.alignment",
        },
    ),
    table(
        "article_publishers",
        "An article's publisher.",
        "source post_id",
        *ARTICLE,
        EVENT_ID,
        text(
            "publisher",
            "As in `publishers`. Null for an article with neither a host nor a name.",
            Holds.PUBLISHER,
        ),
    ),
    table(
        "barrier_labels",
        "Whether an event crossed a barrier.",
        "event_id barrier",
        EVENT_ID,
        BARRIER,
        _LABEL,
        count("publishers", "The distinct publishers that covered the event, known or not."),
        text(
            "publisher_a",
            "One of the pair that decided it. For `unknown`, one that lacks what it takes, if any does.",
            Holds.PUBLISHER,
        ),
        text(
            "publisher_b",
            "The other. Null for `unknown`, and for an event with one publisher.",
            Holds.PUBLISHER,
        ),
        label("value_a", "The country, language or alignment of `publisher_a`."),
        label("value_b", "That of `publisher_b`."),
        number("d", "The scaled distance of the two countries, for the cultural and economic barriers."),
        label(
            "lacks",
            "What is missing: `country`, `language`, `alignment`, `profile`, or a `model` that groups across "
            "languages. Beside `crossing`, d may be larger.",
        ),
        made_from={
            "event_id": "article_publishers.event_id",
            "publishers publisher_a publisher_b": "article_publishers.publisher",
            "label value_a value_b lacks": "publishers.country publishers.language publishers.alignment "
            "news_articles.event_origin tokens.language",
            "d": "country_distances.d",
        },
    ),
    table(
        "barrier_counts",
        "The events, articles and publishers of one label.",
        "barrier category label",
        BARRIER,
        _CATEGORY,
        label(
            "label",
            "A label of events with several publishers; `labelled` for all but the unknown among those; "
            "or `single` for events with one publisher.",
        ),
        count("events", "Its events."),
        count("articles", "Their articles."),
        count("publishers", "Their distinct publishers."),
        number("articles_per_publisher", "The mean over those publishers."),
        number("events_per_publisher", "The mean number of these events that one of them covered."),
    ),
    table(
        "barrier_concepts",
        "A concept of the labelled events that have several publishers.",
        "barrier category concept",
        BARRIER,
        _CATEGORY,
        text("concept", "The title of its Wikipedia page.", Holds.CONCEPT),
        count("crossing", "The `crossing` events that have it."),
        count("unsure", "The `unsure` ones."),
        count("not_crossing", "The `not-crossing` ones."),
        label("held_by", "The only label that has it, or `shared`."),
    ),
    table(
        "skipped_barriers",
        "A barrier that has no labels.",
        "barrier",
        BARRIER,
        text("reason", "Why, and what to add.", Holds.SENTENCE),
    ),
)
