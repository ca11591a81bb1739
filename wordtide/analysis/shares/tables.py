"""The tables of the measures' shares, and of the tests between them."""

from wordtide.analysis.measures.tables import MEASURE
from wordtide.core.tables import Holds, count, day, flag, label, number, table, text

_VARIABLE = text("variable", "The variable that makes the groups. Null for all posts.", Holds.NAME)
_UNIT = text(
    "unit",
    "What counts as independent: `author`, a larger unit's variable such as `state`, or else `text` or `day`.",
    Holds.NAME,
)
_CAVEAT = label(
    "caveat",
    "Only for a model: that these are its raw labels, and any sample. `measure_checks` has any check.",
)
_CLUSTERS = "query_matches.author query_matches.text_id measure_posts.post_id"

TABLES = (
    table(
        "measure_shares",
        "A measure in a group and a period that have posts.",
        "measure variable value period",
        MEASURE,
        _VARIABLE,
        text("value", "The group. Null for the posts that have no value.", Holds.VALUE),
        day("period", "The period's first day. A week starts on Monday. Null for the whole study."),
        day("last_day", "The period's last day."),
        label("every", "The length of the study's periods: `day`, `week` or `month`."),
        flag("is_partial", "Whether the period starts before the study's first day, or ends after its last."),
        count("posts", "The posts that the measure has judged, copies included."),
        count("matching", "Those that it says yes of."),
        number("share", "`matching` over `posts`."),
        number("low", "The lower end of its 95% interval, which allows for units and copies."),
        number("high", "The upper end."),
        number("effective_posts", "How many independent posts would give that interval."),
        count("units", "How many of `unit` the posts have. Those without one add none."),
        _UNIT,
        _CAVEAT,
        made_from={
            "measure": "measures.measure",
            "value": "query_matches.variables query_matches.community",
            "period last_day is_partial posts": "query_matches.day",
            "matching share": "measure_posts.post_id",
            "low high effective_posts units": _CLUSTERS,
        },
    ),
    table(
        "share_tests",
        "A test of the difference between two shares of a measure.",
        "measure variable kind value_a value_b day",
        MEASURE,
        _VARIABLE,
        label(
            "kind",
            "`groups`: one group against another. `rest`: all other posts with a value against one group. "
            "`date`: before a day against from it on.",
        ),
        text("value_a", "The group of side a. Null for the rest, and for all posts.", Holds.VALUE),
        text("value_b", "The group of side b. In a date's test, the same as `value_a`.", Holds.VALUE),
        day("day", "In a date's test, the first day of side b."),
        day("first_day", "The first day whose posts the test counts."),
        day("last_day", "The last."),
        count("posts_a", "The posts that it counts on side a."),
        count("posts_b", "Those on side b."),
        number(
            "share_a",
            "The share of side a. Two groups are compared on the days that both have, weighted alike, "
            "so this can differ from the share in `measure_shares`.",
        ),
        number("share_b", "The share of side b."),
        number("difference", "`share_b` less `share_a`."),
        number("low", "The lower end of its 95% interval, which is not corrected for the number of tests."),
        number("high", "The upper end."),
        number("p", "Two-sided. Null if untested."),
        number("q", "Benjamini and Hochberg's, among the declared measures' tests or among the others'."),
        flag("is_significant", "Whether `q` is below 0.05."),
        _UNIT,
        count("units_a", "How many of `unit` side a has."),
        count("units_b", "How many side b has."),
        text("untested", "Why there is no `p`, as a sentence that names no group.", Holds.SENTENCE),
        _CAVEAT,
        made_from={
            "measure": "measures.measure",
            "value_a value_b": "query_matches.variables query_matches.community",
            "first_day last_day posts_a posts_b": "query_matches.day",
            "share_a share_b difference": "measure_posts.post_id query_matches.day",
            "low high p q is_significant units_a units_b": _CLUSTERS,
        },
    ),
)
