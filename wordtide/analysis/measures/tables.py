"""The tables of the measures, and of the posts that each says yes of."""

from wordtide.core.tables import DAY, SOURCE, Column, Holds, count, flag, label, number, optional, table, text

MEASURE = text("measure", "The measure's name.", Holds.MEASURE)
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
        Column("measures", "VARCHAR[]", "The queries and categories that it matches.", Holds.TRACE),
        made_from={
            name: f"tokens.{name}"
            for name in ("source", "day", "post_id", "author", "community", "variables")
        }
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
            "1, or N where a model reads a random sample of one post in N. Null if it has judged no post.",
        ),
        count("posts", "The posts that it says yes of. Null if it has judged none."),
        text("notice", "Why it has judged no post, or says yes of none.", Holds.SENTENCE),
        optional(text("theme_name", "The name that study.toml gives its theme.", Holds.NAME)),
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
    table(
        "model_scores",
        "A post that a measure's model has judged.",
        "measure source day post_id",
        MEASURE,
        SOURCE,
        DAY,
        _POST_ID,
        flag("is_yes", "Whether the model gives it the measure's label."),
        number("score", "The model's score for the measure's label, from 0 to 1."),
        Column("scores", "DOUBLE[]", "Its scores, in the order of `measure_models.labels`.", Holds.FIGURE),
        flag("is_truncated", "Whether the model read only its beginning."),
        made_from={
            "post_id": "query_matches.post_id",
            "is_yes score scores is_truncated": "raw_posts.fields",
        },
    ),
    table(
        "measure_models",
        "A measure that is a model's label.",
        "measure",
        MEASURE,
        text("model", "The model's name on the Hugging Face hub, or that of its folder.", Holds.NAME),
        label("revision", "Its commit on the hub, or a digest of its folder's files."),
        text("hypothesis", "The statement that an NLI model tests against each post.", Holds.SENTENCE),
        Column("labels", "VARCHAR[]", "All its labels.", Holds.LABEL),
        Column("yes_labels", "VARCHAR[]", "Those that count as yes.", Holds.LABEL),
        flag(
            "is_multi_label",
            "Whether each label with a score of 0.5 or more applies, and not only the highest.",
        ),
        Column("languages", "VARCHAR[]", "The languages whose posts it judges. Empty for all.", Holds.LABEL),
        flag("are_languages_known", "False where neither the model's card nor study.toml names any."),
        count("posts", "The posts that the study counts."),
        count("other_language", "Those that are left out for their language."),
        count("without_text", "Those of the rest that are left out since they have only links, or nothing."),
        count("one_in", "Of the others it judges one in this many, at random."),
        count("judged", "The posts that it has judged."),
        count("texts", "Their distinct texts."),
        count("truncated", "The judged posts of which it read only the beginning."),
        made_from={
            "posts": "query_matches.post_id",
            "languages other_language": "tokens.language",
            "without_text one_in judged texts truncated": "raw_posts.fields",
        },
    ),
)
