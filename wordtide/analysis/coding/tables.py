"""The tables that come from people's codes. A measure without a sample has no row in any."""

from wordtide.analysis.measures.tables import MEASURE
from wordtide.core.tables import DAY, SOURCE, Holds, count, day, flag, label, number, table, text

_VARIABLE = text("variable", "As in `measure_shares`.", Holds.NAME)
_CODES = "raw_posts.text measure_posts.post_id"

TABLES = (
    table(
        "measure_checks",
        "A measure of which `wordtide code` has drawn a sample.",
        "measure",
        MEASURE,
        count("draws", "The samples that were drawn."),
        count("drawn", "Their posts."),
        count(
            "coded", "Those whose codes count. While it is 0, the measure is unchecked and has no figures."
        ),
        count(
            "accuracy_codes",
            "Those that precision and recall rest on. After an edit, a further sample's alone.",
        ),
        count("skipped", "Those left blank among coded ones. The intervals allow for either answer."),
        count("coders", "The coders, without the column `final`."),
        count("double_coded", "The distinct texts that two coders or more have coded."),
        count("disagreements", "Those on which they differ."),
        number(
            "alpha", "Krippendorff's alpha on those texts. Null if there are none, or all codes are alike."
        ),
        count("true_positives", "The coded posts of which measure and coders say yes. Not weighted."),
        count("false_positives", "Those of which only the measure does."),
        count("false_negatives", "Those of which only the coders do."),
        count(
            "true_negatives", "Those of which neither does. A post with tied codes is in none of the four."
        ),
        number(
            "precision", "Of the covered posts that the measure says yes of, the share that coders would."
        ),
        number("precision_low", "The lower end of its 95% interval."),
        number("precision_high", "The upper end."),
        number(
            "recall", "Of the covered posts that coders would say yes of, the share that the measure does."
        ),
        number("recall_low", "The lower end of its 95% interval."),
        number("recall_high", "The upper end."),
        count("covered_posts", "The posts that a coded sample was drawn from. All figures are for these."),
        count("new_posts", "The other posts that the measure has judged, of which the codes say nothing."),
        flag("is_outgrown", "Whether those are over a tenth of all."),
        count("changed_posts", "The covered posts on which the measure has changed its answer since a draw."),
        text(
            "notice", "What a reader of the figures must know, and what to do, in sentences.", Holds.SENTENCE
        ),
        made_from={"precision recall covered_posts new_posts changed_posts": _CODES},
    ),
    table(
        "coded_posts",
        "A post of a sample.",
        "measure item",
        MEASURE,
        text("item", "Its id in the sheets.", Holds.TRACE),
        SOURCE,
        DAY,
        text("post_id", "As in `raw_posts`.", Holds.POST),
        count("draw", "The number of the first sample that has it."),
        label("stratum", "What it was drawn as: `yes`, `nearest`, `near` or `far`."),
        flag("is_yes", "What the measure says of it now."),
        count("yeses", "The coders who say yes."),
        count("noes", "Those who say no."),
        number("code", "The column `final`, or else the majority: 1, 0, or 0.5 for a tie. Null if uncoded."),
        made_from={"post_id": "query_matches.post_id", "is_yes": "measure_posts.post_id"},
    ),
    table(
        "corrected_shares",
        "A row of `measure_shares` that has 30 coded posts of its own, corrected by those alone.",
        "measure variable value period",
        MEASURE,
        _VARIABLE,
        text("value", "As in `measure_shares`.", Holds.VALUE),
        day("period", "As in `measure_shares`."),
        count("posts", "Its covered posts, which the shares are of."),
        count("new_posts", "Its other posts, which came after the coded samples."),
        count("coded", "Its coded posts."),
        number("raw_share", "The share that the measure says yes of."),
        number("share", "The share that the coders would say yes of."),
        number("low", "The lower end of its 95% interval, for units and copies as in `measure_shares` too."),
        number("high", "The upper end."),
        number("coding_low", "The lower end for these very posts, where only the sample of codes is chance."),
        number("coding_high", "The upper end."),
        made_from={
            "raw_share share coding_low coding_high": _CODES,
            "low high": "measure_shares.effective_posts",
        },
    ),
    table(
        "corrected_differences",
        "Two groups that `share_tests` compares and `corrected_shares` has.",
        "measure variable value_a value_b",
        MEASURE,
        _VARIABLE,
        text("value_a", "As in `share_tests`.", Holds.VALUE),
        text("value_b", "The other group.", Holds.VALUE),
        number(
            "difference", "The corrected share of `value_b` less that of `value_a`, each on all its days."
        ),
        number("low", "The lower end of its 95% interval, for the codes and for the test's units."),
        number("high", "The upper end."),
        made_from={"difference": _CODES, "low high": "share_tests.low share_tests.high"},
    ),
)
