"""A measure's row of `measure_checks`."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from wordtide.analysis.coding.agreement import krippendorff_alpha
from wordtide.analysis.coding.codes import FINAL, Codes
from wordtide.analysis.coding.design import AS_DRAWN, cells_by, of_the_same_measure, shared_out
from wordtide.analysis.coding.intervals import precision, recall
from wordtide.analysis.coding.limits import MOST_NEW
from wordtide.core.wording import counted, percent


def check_measure(
    stack: pl.DataFrame, sample: pl.DataFrame, codes: Codes, *, drawn: int, judged: int
) -> dict[str, Any]:
    """From the `stacked` draws that count, and the `sample`'s posts with their codes, `digest` and `is_yes`."""
    shared = shared_out(stack)
    # An edit may have been made to fit the earlier codes, so a sample that was drawn since is the fairer judge.
    same = of_the_same_measure(shared)
    judging = shared_out(stack.filter(pl.col("draw").is_in(same))) if same else shared
    if judging["key"].n_unique() < (1 - MOST_NEW) * shared["key"].n_unique():
        judging = shared
    code, is_yes = pl.col("code"), pl.col("is_yes")
    # Copies of a text are no further test of the coders.
    texts = sample.filter(pl.col("yeses") + pl.col("noes") > 1).sort("item").unique("digest", keep="first")
    covered = shared["key"].n_unique()
    row = sample.select(
        coded=code.count(),
        skipped=pl.sum("is_skipped"),
        true_positives=(is_yes & (code == 1)).sum(),
        false_positives=(is_yes & (code == 0)).sum(),
        false_negatives=(~is_yes & (code == 1)).sum(),
        true_negatives=(~is_yes & (code == 0)).sum(),
    ).row(0, named=True) | {
        "drawn": drawn,
        "accuracy_codes": judging.drop_nulls("code")["key"].n_unique(),
        "coders": len(codes.coders),
        "double_coded": len(texts),
        "disagreements": len(texts.filter(pl.col("yeses") > 0, pl.col("noes") > 0)),
        "alpha": krippendorff_alpha(texts.select("yeses", "noes").rows()),
        "covered_posts": covered,
        "new_posts": judged - covered,
        "is_outgrown": covered > 0 and judged - covered > MOST_NEW * judged,
        "changed_posts": judging.filter(is_yes != AS_DRAWN)["key"].n_unique(),
    }
    cells = cells_by(judging, [], is_yes).get((), [])
    for name, estimate in {"precision": precision(cells), "recall": recall(cells)}.items():
        row |= dict(zip([name, f"{name}_low", f"{name}_high"], estimate or [None] * 3, strict=True))
    notices = [*codes.notices, *_notices(row, len(sample), ties=int((sample["code"] == 0.5).sum()))]
    return row | {"notice": " ".join(notices) or None}


def _notices(row: dict[str, Any], present: int, ties: int) -> Iterator[str]:
    if gone := row["drawn"] - present:
        yield f"The measure no longer judges {gone:,} of the {row['drawn']:,} posts that were drawn."
    if not row["coded"]:
        return
    if new := row["new_posts"]:
        told = f"{counted(new, 'post')} ({percent(new, new + row['covered_posts'])})"
        yield (
            f"The study has outgrown the codes: they say nothing of {told}, which the figures leave out. "
            "Draw a further sample with “wordtide code”."
            if row["is_outgrown"]
            else f"The figures leave out {told} that no coded sample could take."
        )
    if changed := row["changed_posts"]:
        yield (
            f"The measure's answer has changed for {counted(changed, 'post')} since the draw. The corrected shares "
            "hold. If it was edited to fit these codes, precision and recall flatter it until a further sample "
            "is coded."
        )
    if row["accuracy_codes"] < row["coded"]:
        yield (
            f"Precision and recall rest on the {counted(row['accuracy_codes'], 'coded post')} drawn since the "
            "measure last changed."
        )
    if skipped := row["skipped"]:
        yield f"The intervals are wider for {counted(skipped, 'row')} left blank among the coded ones."
    if ties:
        yield (
            f"The coders are tied on {counted(ties, 'post')}. A tie counts as half a yes, and the intervals allow for "
            f"either answer until a column headed “{FINAL}” settles it."
        )
