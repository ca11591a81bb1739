"""The tables of change between two slices."""

from wordtide.core.tables import (
    COMPARISON,
    PAIR,
    SEED,
    SLICE,
    SOURCE,
    WORD,
    Column,
    Holds,
    count,
    flag,
    label,
    number,
    optional,
    table,
    text,
)

TEST = (
    number("z", "The difference in shares over its standard error. Above 0: more in b."),
    number(
        "p",
        "Its two-sided p, by the test that `change_tests` names. It is 1 where length may explain the ratio.",
    ),
    number("q", "The Benjamini-Hochberg q among the comparison's rows."),
    flag("significant", "Whether q, or p without correction, is below `change.alpha`."),
    count(
        "weight_a", "The distinct posts of slice a that hold it, or its occurrences, as `pairs.weight` says."
    ),
    count("weight_b", "The same in slice b."),
    count("total_a", "What `weight_a` is a share of."),
    count("total_b", "What `weight_b` is a share of."),
    number("ratio", "The effect size: its share in b over that in a, with 0.5 added where a weight is 0."),
    number("ratio_low", "The lower end of the ratio's 95% interval."),
    number("ratio_high", "Its upper end."),
    optional(
        number(
            "length_ratio",
            "The mean words, or pairs, in a post of b over those in one of a, where the test allows for that.",
        )
    ),
    count("authors_a", "The known authors who use it in slice a."),
    count("authors_b", "The same in slice b."),
)
_TESTED_FROM = {
    "comparison": "comparisons.comparison",
    "z p q significant": "distinct_posts.words distinct_posts.author slice_texts.words slice_texts.copies",
}

TABLES = (
    table(
        "distinct_posts",
        "A post of a slice that is compared. It stands for all that have the same words.",
        "slice text_id",
        SLICE,
        Column("text_id", "UBIGINT", "A digest of all its words.", Holds.TEXT_ID),
        Column(
            "words",
            "VARCHAR[]",
            "Its words, with `|` between fields, less any repeat of a template or of an earlier post's field.",
            Holds.TEXT,
        ),
        count("copies", "How often it occurs in the slice."),
        text("author", "Who posted it first in the slice.", Holds.AUTHOR),
        SOURCE,
        text("post_id", "The id of that first post.", Holds.POST),
        made_from={"text_id words copies": "tokens.texts"}
        | {name: f"tokens.{name}" for name in ("author", "source", "post_id")},
    ),
    table(
        "ztest_deltas",
        "A pair whose weights in two slices add up to `min_count`, tested for change.",
        "comparison word_a word_b",
        COMPARISON,
        *PAIR,
        *TEST,
        made_from=_TESTED_FROM | {"word_a word_b": "distinct_posts.words"},
    ),
    table(
        "change_tests",
        "How the pairs of a comparison were tested.",
        "comparison",
        COMPARISON,
        text("test", "The test, in words.", Holds.SENTENCE),
        count("min_count", "The weight that a pair needs in the two slices together."),
        count("authors_a", "The known authors of slice a."),
        count("authors_b", "The known authors of slice b."),
        count("tested", "The pairs that were tested."),
        count("risen", "Those that rose significantly."),
        count("fallen", "Those that fell significantly."),
    ),
    table(
        "word_deltas",
        "A single word, tested for change as pairs are.",
        "comparison word",
        COMPARISON,
        WORD,
        *TEST,
        made_from=_TESTED_FROM | {"word": "distinct_posts.words"},
    ),
    table(
        "delta_communities",
        "A word in the network of the pairs that rose, or of those that fell.",
        "comparison direction word",
        COMPARISON,
        label("direction", "`risen` or `fallen`."),
        WORD,
        count("community", "Its community, from 1 for the largest."),
        number("strength", "The summed size of z over its pairs."),
        made_from={"word": "ztest_deltas.word_a ztest_deltas.word_b", "community": "ztest_deltas.z"},
    ),
    table(
        "domain_deltas",
        "A pair of a domain's words, tested as a share of the posts that hold such a pair, or of such pairs.",
        "seed comparison word_a word_b",
        SEED,
        COMPARISON,
        *PAIR,
        *TEST,
        made_from=_TESTED_FROM | {"word_a word_b": "distinct_posts.words", "seed": "domain_words.seed"},
    ),
)
