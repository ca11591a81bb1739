"""Each domain and comparison under other settings."""

from typing import NamedTuple

from wordtide.analysis.sensitivity.settings import VARIED
from wordtide.display.links import Links
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.records import Comparison

_MOST_WORDS, _MOST_PAIRS, _MOST_COMPARISONS = 6, 3, 12


class Variant(NamedTuple):
    """Of a seed's domain or of a comparison. Its counts are None where it has a `reason` for having no result."""

    seed: str | None
    comparison: str | None
    setting: str
    value: str
    own_value: str
    own: int
    found: int | None
    shared: int | None
    gained: int | None
    lost: int | None
    untested: int | None
    flipped: int | None
    overlap: float | None
    min_count: int | None
    reason: str | None

    def opened(self, links: Links, fate: str, words: list[str], slices: list[str]) -> tuple[int | None, str]:
        """The view and the name of a word or a pair that it lost, gained or flipped."""
        if len(words) == 1:
            return links.word(words[0], *slices), words[0]
        # Posts are found at the study's own radius, which may have none of such a pair.
        is_too_far = fate == "gained" and self.setting == "radius" and int(self.value) > int(self.own_value)
        word_a, word_b = words
        return None if is_too_far else links.pair(word_a, word_b, *slices), links.pair_name(word_a, word_b)


class _Moved(NamedTuple):
    seed: str | None
    comparison: str | None
    setting: str
    value: str
    fate: str
    top: list[list[str]]


class SensitivityContent(NamedTuple):
    domains: dict[str, list[Variant]]
    """By seed."""
    searched: list[str]
    """The slices in which the domains were found."""
    comparisons: list[tuple[Comparison, list[Variant]]]
    more_comparisons: int
    moved: dict[tuple[str | None, str | None, str, str, str], list[list[str]]]

    def top(self, variant: Variant, fate: str) -> list[list[str]]:
        """The strongest of what a variant lost, gained or flipped: lists of one word, or of a pair's two."""
        return self.moved.get((variant.seed, variant.comparison, variant.setting, variant.value, fate), [])


def gather(reader: Reader) -> SensitivityContent | None:
    variants = reader.rows(
        Variant,
        "FROM sensitivity ORDER BY list_position($1, setting), try_cast(value AS BIGINT), value",
        list(VARIED),
    )
    # The strongest words, and the pairs with the largest z in the run that finds them significant.
    moved = reader.rows(
        _Moved,
        "SELECT seed, NULL AS comparison, setting, value, fate, "
        f"list([word] ORDER BY strength DESC, word)[:{_MOST_WORDS}] AS top FROM sensitivity_words GROUP BY ALL "
        "UNION ALL SELECT NULL, comparison, setting, value, fate, list([word_a, word_b] "
        f"ORDER BY abs(if(fate = 'gained', z, own_z)) DESC, word_a, word_b)[:{_MOST_PAIRS}] "
        "FROM sensitivity_pairs GROUP BY ALL",
    )
    domains = {seed: [row for row in variants if row.seed == seed] for seed in reader.seeds}
    comparisons = [
        (comparison, rows)
        for comparison in reader.comparisons
        if (rows := [row for row in variants if row.comparison == comparison.comparison])
    ]
    if not (comparisons or any(domains.values())):
        return None
    comparisons.sort(key=lambda varied: -varied[1][0].own)
    return SensitivityContent(
        domains={seed: rows for seed, rows in domains.items() if rows},
        searched=reader.names("SELECT DISTINCT slice FROM cascade_levels"),
        comparisons=comparisons[:_MOST_COMPARISONS],
        more_comparisons=len(comparisons[_MOST_COMPARISONS:]),
        moved={(row.seed, row.comparison, row.setting, row.value, row.fate): row.top for row in moved},
    )


SECTION = PageSection("sensitivity", "How much the settings matter", gather)
