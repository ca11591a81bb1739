"""The tables of the measures, and of the posts that each says yes of."""

from wordtide.core.tables import DAY, SOURCE, Column, Holds, count, flag, label, table, text

MEASURE = text("measure", "The measure's name.", Holds.NAME)
_POST_ID = text("post_id", "As in `raw_posts`.", Holds.POST)

TABLES = (
    table(
        "query_matches",
        "A post that the study counts, with the queries and categories that it matches.",
        "source day post_id",
        SOURCE,
        DAY,
        _POST_ID,
        text("author", "As in `raw_posts`.", Holds.AUTHOR),
        text("community", "As in `raw_posts`.", Holds.COMMUNITY),
        text("variables", "As in `raw_posts`.", Holds.TRACE),
        Column(
            "text_id",
            "UBIGINT",
            "The same for posts that differ only in links, handles, punctuation or capitals, as reposts do.",
            Holds.TEXT_ID,
        ),
        Column("measures", "VARCHAR[]", "The queries and categories that it matches.", Holds.NAME),
        made_from={name: f"tokens.{name}" for name in ("source", "day", "post_id", "author", "community")}
        | {"text_id measures": "tokens.wording"},
    ),
    table(
        "query_forms",
        "A form that was searched for, since a word of a query stands for it.",
        "term form",
        text("term", "The word, as the query has it.", Holds.FORM),
        text("form", "What the posts may write for it.", Holds.FORM),
        made_from={"form": "word_forms.form"},
    ),
    table(
        "measures",
        "A measure.",
        "measure",
        MEASURE,
        count("place", "From 1: those of study.toml in its order, then the domains and the largest themes."),
        label("kind", "`query`, `dictionary`, `domain`, `subtheme`, `theme` or `model`."),
        text("definition", "Which posts it says yes of, in words.", Holds.SENTENCE),
        Column("words", "VARCHAR[]", "The leading words of its domain, subtheme or theme.", Holds.WORD),
        flag("is_declared", "Whether study.toml has it. The others are there unasked."),
        count(
            "one_in",
            "It has judged the rows of `query_matches` whose `text_id` is a multiple of this. Null if none.",
        ),
        count("posts", "The posts that it says yes of. Null if it has judged none."),
        text("notice", "Why it has judged no post, or says yes of none.", Holds.SENTENCE),
        made_from={"words": "domain_words.word themes.word", "posts": "query_matches.measures"},
    ),
    table(
        "measure_posts",
        "A post that a measure has judged, and says yes of.",
        "measure source day post_id",
        MEASURE,
        SOURCE,
        DAY,
        _POST_ID,
        made_from={
            "measure": "query_matches.measures",
            "post_id": "query_matches.post_id domain_posts.post_id theme_posts.post_id",
        },
    ),
)
