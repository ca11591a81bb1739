"""What rose and fell in each comparison."""

from itertools import zip_longest
from math import ceil, log10
from typing import NamedTuple

from wordtide.analysis.change.report.glance import Glance, glance
from wordtide.analysis.change.report.reading import (
    ChangedPair,
    ChangeTest,
    TestedComparison,
    WordDelta,
    changed_pairs,
    counts_posts,
    tested_comparisons,
)
from wordtide.analysis.change.report.scatter_figure import WordScatter
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.records import Communities, Community, Comparison
from wordtide.ingest.words.filler import leading_words

_MOST_IN_FULL, _MOST_LISTED = 10, 100
_PAIRS, _DOMAIN_PAIRS, _WORDS, _COMMUNITIES, _COMMUNITY_WORDS = 10, 5, 14, 5, 6
# With those that a fold holds.
_MOST_PAIRS, _MOST_WORDS = 35, 100
_SCATTERED, _LEAST_SCATTERED, _NAMED = 400, 20, 70


class PairCounts(NamedTuple):
    tested: int
    risen: int
    fallen: int
    total_a: int | None
    """None, as `total_b`, if no pair was tested."""
    total_b: int | None


class PairTable(NamedTuple):
    """The top pairs of one test, whose ratios are drawn on one log scale."""

    counts: PairCounts
    rose: list[ChangedPair]
    fell: list[ChangedPair]
    shown: int
    """So many of each stand outside a fold."""
    decades: int
    """The scale reaches so many powers of ten either way."""

    def places(self, pair: ChangedPair) -> list[float]:
        """Where the interval starts, the ratio lies and the interval ends, as percentages of the scale."""
        ratios = pair.ratio_low, pair.ratio, pair.ratio_high
        return [round(50 + 50 * _log(ratio) / self.decades, 1) for ratio in ratios]


class Direction(NamedTuple):
    """What rose, or what fell."""

    verb: str
    communities: Communities
    words: list[WordDelta]
    folded_words: list[WordDelta]
    changed_words: int
    """Listed or not."""


class ShownChanges(NamedTuple):
    about: Comparison
    test: ChangeTest
    anchor: str
    unfolded: bool
    pairs: PairTable
    scatter: WordScatter | None
    directions: list[Direction]
    longer_by: int
    """How many percent more words a post of the second slice has, on average. Below 0 if it has fewer."""
    domains: dict[str, PairTable]
    """By seed."""


class ChangesContent(NamedTuple):
    of_posts: bool
    distinct_posts: dict[str, int]
    """By slice."""
    glance: Glance | None
    comparisons: list[ShownChanges]
    others: list[TestedComparison]
    """Those that get one line each."""
    unlisted: int


def gather(reader: Reader) -> ChangesContent | None:
    if not (comparisons := tested_comparisons(reader)):
        return None
    # Those that the user asked for, or that span the study, come before the many successive ones.
    ranked = sorted(comparisons, key=lambda row: (row.about.kind == "successive", -row.test.changed))
    in_full, in_brief = ranked[:_MOST_IN_FULL], ranked[_MOST_IN_FULL:_MOST_LISTED]
    unfolded = max(in_full, key=lambda row: row.test.changed, default=None)
    return ChangesContent(
        of_posts=counts_posts(reader),
        distinct_posts=reader.counts("SELECT slice, count(*) FROM distinct_posts GROUP BY slice"),
        glance=glance(reader),
        comparisons=[
            _in_full(reader, row, unfolded=row is unfolded) for row in comparisons if row in in_full
        ],
        others=[row for row in comparisons if row in in_brief],
        unlisted=len(ranked[_MOST_LISTED:]),
    )


def _in_full(reader: Reader, comparison: TestedComparison, *, unfolded: bool) -> ShownChanges:
    about, test, anchor = comparison
    pairs = _pair_table(reader, about.comparison, _PAIRS)
    # The test's own counts, since a shared table can lack some of its rows.
    counts = pairs.counts._replace(risen=test.risen, fallen=test.fallen)
    return ShownChanges(
        about=about,
        test=test,
        anchor=anchor,
        unfolded=unfolded,
        pairs=pairs._replace(counts=counts),
        scatter=_scatter(reader, about),
        directions=[_direction(reader, about.comparison, rose=rose) for rose in (True, False)],
        longer_by=reader.number(
            "SELECT (100 * max(length_ratio) - 100)::BIGINT FROM word_deltas WHERE comparison = $1",
            about.comparison,
        ),
        domains={seed: _pair_table(reader, about.comparison, _DOMAIN_PAIRS, seed) for seed in reader.seeds},
    )


def _scatter(reader: Reader, comparison: Comparison) -> WordScatter | None:
    """The figure of the most changed and the commonest words, or None if they are too few."""
    changed, common = (
        reader.rows(
            WordDelta,
            "FROM word_deltas WHERE comparison = $1 AND total_a > 0 AND total_b > 0 "
            f"ORDER BY {size} DESC, word LIMIT {_SCATTERED}",
            comparison.comparison,
        )
        for size in ("abs(z)", "weight_a + weight_b")
    )
    words = list({row.word: row for row in changed + common}.values())
    if len(words) < _LEAST_SCATTERED:
        return None
    # Each direction in turn, so that the stronger does not take every label.
    ways = [[row for row in words if row.significant and (row.z > 0) == rose] for rose in (True, False)]
    named = [row for turn in zip_longest(*ways, common[:8]) for row in turn if row][:_NAMED]
    slices, distinct = (comparison.a.slice, comparison.b.slice), counts_posts(reader)
    views = {row.word: reader.links.word(row.word, *slices, distinct=distinct) for row in named}
    unit = "words" if reader.settings.pairs.weight == "count" else "posts" if distinct else "texts"
    return WordScatter(words, views, (comparison.a, comparison.b), unit)


def _pair_table(reader: Reader, comparison: str, shown: int, seed: str | None = None) -> PairTable:
    """The pairs of all texts, or of a seed's domain."""
    table, params = (
        ("ztest_deltas WHERE", []) if seed is None else ("domain_deltas WHERE seed = $2 AND", [seed])
    )
    counts = reader.row(
        PairCounts,
        "SELECT count(*) AS tested, count(*) FILTER (significant AND z > 0) AS risen, "
        "count(*) FILTER (significant AND z < 0) AS fallen, max(total_a) AS total_a, max(total_b) AS total_b "
        f"FROM {table} comparison = $1",
        comparison,
        *params,
    )
    rose, fell = (
        changed_pairs(reader, comparison, rose=way, most=_MOST_PAIRS, seed=seed) for way in (True, False)
    )
    ends = [end for pair in rose[:shown] + fell[:shown] for end in (pair.ratio_low, pair.ratio_high)]
    return PairTable(counts, rose, fell, shown, decades=max([1, *(ceil(abs(_log(end))) for end in ends)]))


def _log(ratio: float) -> float:
    """The logarithm, held in bounds, since the interval of a pair that few authors use can be all but endless."""
    return log10(min(max(ratio, 1e-4), 1e4))


def _direction(reader: Reader, comparison: str, *, rose: bool) -> Direction:
    communities = reader.rows(
        Community,
        "SELECT count(*) AS size, list(word ORDER BY strength DESC, word) AS top "
        "FROM delta_communities WHERE comparison = $1 AND direction = $2 GROUP BY community ORDER BY community",
        comparison,
        "risen" if rose else "fallen",
    )
    named = [
        row._replace(top=leading_words(row.top, _COMMUNITY_WORDS, reader.languages)) for row in communities
    ]
    changed = "FROM word_deltas WHERE comparison = $1 AND significant AND (z > 0) = $2"
    words = reader.rows(
        WordDelta, f"{changed} ORDER BY p, abs(z) DESC, word LIMIT {_MOST_WORDS}", comparison, rose
    )
    return Direction(
        verb="rose" if rose else "fell",
        communities=Communities.first(named, _COMMUNITIES),
        words=words[:_WORDS],
        folded_words=words[_WORDS:],
        changed_words=reader.number(f"SELECT count(*) {changed}", comparison, rose),
    )


SECTION = PageSection("changes", "What changed", gather)
