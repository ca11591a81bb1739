"""The tables of who led whom."""

from wordtide.analysis.change import tables as changes
from wordtide.core.tables import DAY, PAIR, Holds, count, day, flag, label, number, optional, table, text

_OUTSIDE = text("series", "The series' name in study.toml.", Holds.NAME)
_SIDES = (
    text("series_a", "A source, a community or a group.", Holds.SERIES),
    text("series_b", "Another, or an outside series.", Holds.SERIES),
)
_SHARED = (
    day("first_day", "The first day that both series know."),
    day("last_day", "The last."),
)
_RAW = number("raw_r", "The paper's r: Pearson's, of the series as they are.")
_Q = number("q", "The p after the correction that `leads.correction` names.")
_NAMED = {"series_a series_b": "daily_series.series"}
_VALUES = "daily_series.day daily_series.value"
_BURST = text("slice", "The burst.", Holds.NAME)
_TIMES = "tokens.posted_at tokens.author burst_slices.first_day burst_slices.last_day"

TABLES = (
    table(
        "outside_series",
        "A day of an outside series. A day that its file does not give is unknown, and has no row.",
        "series day",
        _OUTSIDE,
        day("day", "The day as the file gives it. Times of day are cut in the study's time zone."),
        number("value", "Its value."),
        optional(
            flag("is_utc_day", "Whether the day is UTC's whatever the study's zone, as GDELT's days are.")
        ),
    ),
    table(
        "daily_series",
        "A known day of a series that is tested for leads. Gaps in collection have no row.",
        "series day",
        text(
            "series",
            "Its name, or a group's as `party = D`. A community that is named as a source or series is gets "
            "` (community)`.",
            Holds.SERIES,
        ),
        label("kind", "`source`, `community`, `group` or `outside`."),
        DAY,
        number("value", "The posts that match the study's query, or the outside series' value."),
        optional(
            number(
                "utc_value",
                "The same on that day in UTC, by which a series of UTC days is tested. Null where none needs it.",
            )
        ),
        made_from={
            "series": "community_counts.source community_counts.community outside_series.series",
            "day": "community_counts.day community_counts.collected outside_series.day",
            "value": "community_counts.posts outside_series.value",
            "utc_value": "tokens.posted_at outside_series.value outside_series.is_utc_day",
        },
    ),
    table(
        "lead_lag",
        "The correlation of two daily series at one lag, on the days that both know.",
        "series_a series_b lag",
        *_SIDES,
        count("lag", "Series a on a day is set against series b so many days later. Above 0: a leads."),
        number("r", "The correlation that is judged: by default `careful_r`, in the paper's preset `raw_r`."),
        flag("significant", "Whether q is below `leads.alpha`, and the lag passes the mirror test."),
        _RAW,
        number("careful_r", "The r of what is left once trend, weekday and autocorrelation are taken out."),
        count("days", "The pairs of days behind r."),
        number(
            "p",
            "The p of this lag alone, from its days or its sums of three days. Null where the pair is not tested.",
        ),
        _Q,
        made_from=_NAMED | {"r significant raw_r careful_r p q": _VALUES},
    ),
    table(
        "lead_verdicts",
        "What can be told of a pair of series.",
        "series_a series_b",
        *_SIDES,
        label("verdict", "`a leads`, `b leads`, `together`, or `untold` where nothing can be told."),
        text("reason", "Why, in words.", Holds.SENTENCE),
        *_SHARED,
        count("days", "The days that both series know."),
        count("lag", "The strongest significant lag. Null, as the rest, where nothing can be told."),
        number("r", "The judged correlation at that lag."),
        _RAW,
        _Q,
        made_from=_NAMED | {"verdict lag r raw_r q": _VALUES},
    ),
    table(
        "burst_uptake",
        "When one of the busiest sources or communities took a burst up.",
        "slice kind member",
        _BURST,
        label("kind", "`source`, `community` or `group`."),
        text("member", "Its name.", Holds.SERIES),
        count("posts", "Its posts in the burst and on up to two days on each side."),
        number("extra_posts", "Those beyond its own rate in the nearest four quiet weeks."),
        label(
            "reason",
            "Why it has no time: `no rise`, or `cut` where its collection began, ended or paused on those days.",
        ),
        flag("by_hour", "Whether its posts have times of day. If not, only the day of `hours` is known."),
        number("hours", "When a tenth of its extra posts were out, from 00:00 on the burst's first day."),
        number("hours_low", "The start of its 95% interval."),
        number("hours_high", "The end."),
        made_from={
            "member": "community_counts.source community_counts.community",
            "posts extra_posts hours hours_low hours_high": _TIMES,
        },
    ),
    table(
        "burst_leads",
        "Two sources or communities that share no post and took a burst up, the earlier as a.",
        "slice kind_a member_a kind_b member_b",
        _BURST,
        label("kind_a", "`source`, `community` or `group`."),
        text("member_a", "Its name.", Holds.SERIES),
        label("kind_b", "The same for b."),
        text("member_b", "Its name.", Holds.SERIES),
        flag("by_hour", "Whether both have times of day. If not, both are read by their days."),
        number("hours", "By how much a was earlier."),
        number("hours_low", "The start of its 95% interval."),
        number("hours_high", "The end."),
        number("p", "The two-sided p of no difference."),
        number("q", "The same, corrected for the number of pairs in all bursts."),
        flag(
            "significant",
            "Whether q is below `leads.alpha`, and the interval above 0. If not, there is no order.",
        ),
        made_from={
            "member_a member_b": "community_counts.source community_counts.community",
            "hours hours_low hours_high p q significant": _TIMES,
        },
    ),
    table(
        "reframed_pairs",
        "A pair of words, or a phrase as both, tested between two sources or communities on their shared days.",
        "series_a series_b word_a word_b",
        *_SIDES,
        *PAIR,
        *changes.TEST,
        made_from={"word_a word_b": "tokens.texts", "z p q significant": "tokens.texts tokens.author"},
    ),
    table(
        "reframing_tests",
        "How the word pairs of two sources or communities were compared.",
        "series_a series_b",
        *_SIDES,
        text("test", "The test, in words.", Holds.SENTENCE),
        count("one_in", "1, or more where both sides were thinned to one post in so many."),
        count("posts_a", "The posts of a that were read."),
        count("posts_b", "Those of b."),
        count("min_count", "The weight that a pair needs on the two sides together."),
        count("tested", "The pairs that were tested."),
        count("more_in_a", "Those that are significantly commoner in a."),
        count("more_in_b", "Those that are so in b."),
    ),
)
