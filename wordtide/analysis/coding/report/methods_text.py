"""How the measures were checked against people's codes, and their shares corrected."""

from collections.abc import Iterator
from typing import NamedTuple

from wordtide.analysis.coding.limits import LEAST_CODED
from wordtide.core.wording import counted, percent
from wordtide.display.reading import Reader
from wordtide.display.references import work

_PPI = work(
    "Angelopoulos et al., 2023",
    "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., & Zrnic, T. (2023). Prediction-powered "
    "inference. Science, 382(6671), 669–674.",
)
_MID_P = work(
    "Fay & Kim, 2017",
    "Fay, M. P., & Kim, S. (2017). Confidence intervals for directly standardized rates using mid-p gamma "
    "intervals. Biometrical Journal, 59(2), 377–387.",
)
_MOVER = work(
    "Zou & Donner, 2008",
    "Zou, G. Y., & Donner, A. (2008). Construction of confidence limits about effect measures: A general "
    "approach. Statistics in Medicine, 27(10), 1693–1702.",
)
_ALPHA = work(
    "Krippendorff, 2004",
    "Krippendorff, K. (2004). Content analysis: An introduction to its methodology (2nd ed.). Sage.",
)


class _Check(NamedTuple):
    measure: str
    coded: int
    accuracy_codes: int
    skipped: int
    coders: int
    double_coded: int
    alpha: float | None
    precision: float | None
    precision_low: float
    precision_high: float
    recall: float | None
    recall_low: float
    recall_high: float
    covered_posts: int
    new_posts: int
    changed_posts: int


def checks(reader: Reader) -> Iterator[str]:
    found = reader.rows(_Check, "FROM measure_checks WHERE coded > 0 ORDER BY measure")
    if not found:
        return
    yield (
        "Coders judged a stratified random sample of posts, in random order and without being shown the measure's "
        "answer. The strata were the posts that the measure said yes of, and the others in three bands by how close "
        "they came, in their words or in a model's score. Precision, recall and shares are weighted by that design."
    )
    for check in found:
        yield from _figures(check)
    if any(check.double_coded for check in found):
        yield (
            "Unless the coders settled it, a post had the majority's code. A tie counted as half a yes, and the "
            "intervals allow for either answer."
        )
    yield (
        f"Shares were corrected by prediction-powered inference ({_PPI}) within the strata, for a group or period "
        f"only from its own coded posts, and only if it had {LEAST_CODED}. The rates of misses and of false alarms "
        f"each had a mid-p interval, a beta form of that for weighted counts ({_MID_P}), which holds when no error is "
        f"found. These were combined, with each other and with the sampling error of the share itself, by variance "
        f"estimates recovery ({_MOVER})."
    )
    if reader.exists("FROM corrected_differences"):
        yield (
            "A corrected difference is that of two groups' corrected shares, each over all its days. Its interval "
            "combines theirs in the same way, allows for the units of the raw difference's test, and is not "
            "corrected for the number of pairs."
        )


def _figures(check: _Check) -> Iterator[str]:
    by = f" by {counted(check.coders, 'coder')}" if check.coders else ""
    yield f"For “{check.measure}”, {check.coded:,} of {check.covered_posts:,} posts were coded{by}."
    if check.alpha is not None:
        texts = counted(check.double_coded, "text")
        yield f"On the {texts} coded twice or more, unweighted, Krippendorff's alpha was {check.alpha:.2f} ({_ALPHA})."
    for name, value, low, high in (
        ("Precision", check.precision, check.precision_low, check.precision_high),
        ("Recall", check.recall, check.recall_low, check.recall_high),
    ):
        if value is not None:
            yield f"{name} was {percent(value)} (95% interval {percent(low)} to {percent(high)})."
    if check.accuracy_codes < check.coded:
        yield (
            "The measure changed between samples, so those figures rest on the "
            f"{counted(check.accuracy_codes, 'coded post')} drawn for its last form."
        )
    if check.skipped:
        yield f"The intervals allow for either answer on {counted(check.skipped, 'post')} that the coders skipped."
    if check.new_posts:
        yield f"The figures leave out {counted(check.new_posts, 'post')} that could not have been drawn."
    if check.changed_posts:
        yield f"After the draw, the measure's answer changed for {counted(check.changed_posts, 'post')}."


PARAGRAPHS = {"Checks of the measures": checks}
