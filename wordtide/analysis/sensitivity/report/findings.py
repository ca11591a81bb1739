"""How much of the domains and of the significant pairs held under other settings."""

from collections.abc import Iterator
from typing import NamedTuple

from wordtide.core.wording import counted, percent
from wordtide.display.finding import Finding, quoted
from wordtide.display.reading import Reader

_MOST_SEEDS = 3
_SETTINGS = {
    "radius": "a word window of",
    "min_count": "a least count of",
    "algorithm": "the algorithm",
    "preset": "the preset",
    "random_seed": "the random draw",
}


class _Judged(NamedTuple):
    """A variant that has a result, where the study's own is not empty."""

    seed: str | None
    comparison: str | None
    setting: str
    value: str
    own: int
    found: int
    shared: int
    flipped: int | None


def tell(reader: Reader) -> Iterator[Finding]:
    if not reader.exists("FROM sensitivity"):
        return
    judged = reader.rows(
        _Judged,
        "FROM sensitivity WHERE reason IS NULL AND own > 0 ORDER BY shared / own, setting, value, comparison",
    )
    sentences = [
        f"The domain of {quoted([seed])} kept {_kept(variants, 'its ' + counted(variants[0].own, 'word'))}, "
        f"and had {_sizes(variants)} in all."
        for seed in reader.seeds[:_MOST_SEEDS]
        if (variants := [row for row in judged if row.seed == seed])
    ]
    if variants := [row for row in judged if row.comparison is not None]:
        several = len({row.comparison for row in variants}) > 1
        flipped = max(row.flipped or 0 for row in variants)
        pairs = f"up to {counted(flipped, 'pair')} in one variant" if flipped else "no pair"
        sentences.append(
            f"{'Each' if several else 'The'} comparison kept {_kept(variants, 'its significant pairs')}, and "
            f"{pairs} changed direction."
        )
    elif reader.exists("FROM sensitivity WHERE comparison IS NOT NULL AND reason IS NULL"):
        most = reader.number("SELECT max(found) FROM sensitivity WHERE comparison IS NOT NULL")
        sentences.append(f"The most significant pairs that any variant found is {most:,}.")
    if failed := reader.number("SELECT count(reason) FROM sensitivity"):
        sentences.append(f"{counted(failed, 'variant')} gave no result.")
    yield Finding("Sensitivity", "sensitivity", " ".join(["One setting was changed at a time.", *sentences]))


def _sizes(variants: list[_Judged]) -> str:
    """The range of their sizes, since a variant can keep every word and still be twice as large."""
    least, most = (end(row.found for row in variants) for end in (min, max))
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"


def _kept(variants: list[_Judged], what: str) -> str:
    """The range of the shares that were kept, from variants that are sorted by that share."""
    least, most = (percent(row.shared, row.own) for row in (variants[0], variants[-1]))
    if least == most:
        return f"{least} of {what}"
    return (
        f"{least} to {most} of {what} (the least with {_SETTINGS[variants[0].setting]} {variants[0].value})"
    )
