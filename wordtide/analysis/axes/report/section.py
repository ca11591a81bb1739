"""The communities that use the query most, and each comparison's chosen words on axes and maps."""

from itertools import groupby
from typing import NamedTuple

from wordtide.analysis.axes.report.axis_figure import AxisPlot, ScoredTarget
from wordtide.analysis.axes.report.map_figure import MapPoint, WordMap
from wordtide.analysis.axes.report.reading import AxisTest
from wordtide.analysis.axes.settings import Axes
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader
from wordtide.display.records import Comparison, Slice

_COMMUNITIES, _MOST_TARGETS = 200, 30


class RankedCommunity(NamedTuple):
    community: str
    posts: int
    collected: int
    share: float
    total: int
    """The communities in all, listed or not."""


class SkippedAxis(NamedTuple):
    axis: str
    reason: str


class _Target(NamedTuple):
    word: str
    scored: bool
    controlled: bool


class PoleWord(NamedTuple):
    slice: str
    pole: str
    word: str
    is_seed: bool
    uses: int


class ShownPole(NamedTuple):
    name: str
    about: Slice
    words: list[PoleWord]


class ShownAxis(NamedTuple):
    test: AxisTest
    figure: AxisPlot | None
    standing_out: list[str]
    """The words that differ reliably by themselves."""
    poles: list[ShownPole]
    is_tested: bool


class ComparedAxes(NamedTuple):
    about: Comparison
    axes: list[ShownAxis]
    skipped: list[SkippedAxis]
    unscored: list[str]
    uncontrolled: list[str]
    """The words with a score, but without control words."""
    maps: dict[str, dict[str, WordMap]]
    """By word, and then by the kind of map."""


class AxesContent(NamedTuple):
    communities: list[RankedCommunity]
    comparisons: list[ComparedAxes]


def gather(reader: Reader) -> AxesContent | None:
    communities = reader.rows(
        RankedCommunity,
        "SELECT *, count(*) OVER () AS total FROM community_ranking WHERE $1 "
        f"QUALIFY total > 1 ORDER BY place, share DESC, community LIMIT {_COMMUNITIES}",
        bool(reader.settings.query.strip()),
    )
    names = reader.names("SELECT comparison FROM axis_tests UNION SELECT comparison FROM word_maps")
    comparisons = [_compared(reader, row) for row in reader.comparisons if row.comparison in names]
    return AxesContent(communities, comparisons) if communities or comparisons else None


def _compared(reader: Reader, about: Comparison) -> ComparedAxes:
    name, sides = about.comparison, (about.a.title, about.b.title)
    tests = reader.rows(
        AxisTest, "FROM axis_tests WHERE comparison = $1 AND reason IS NULL ORDER BY place", name
    )
    targets = reader.rows(
        _Target,
        "SELECT word, bool_or(score_a + score_b IS NOT NULL) AS scored, count(expected) > 0 AS controlled "
        "FROM axis_targets WHERE comparison = $1 GROUP BY word ORDER BY word",
        name,
    )
    points = reader.rows(
        MapPoint,
        "SELECT *, (slice = $2)::INT AS side FROM word_maps WHERE comparison = $1 ORDER BY word, map, place, side",
        name,
        about.b.slice,
    )
    return ComparedAxes(
        about=about,
        axes=[_shown_axis(reader, about, test) for test in tests],
        skipped=reader.rows(
            SkippedAxis, "FROM axis_tests WHERE comparison = $1 AND reason IS NOT NULL ORDER BY place", name
        ),
        unscored=[target.word for target in targets if not target.scored],
        uncontrolled=[target.word for target in targets if target.scored and not target.controlled]
        if any(not test.drifted for test in tests)
        else [],
        maps={
            word: {
                kind: WordMap(list(rows), sides) for kind, rows in groupby(of_word, lambda point: point.map)
            }
            for word, of_word in groupby(points, lambda point: point.word)
        },
    )


def _shown_axis(reader: Reader, about: Comparison, test: AxisTest) -> ShownAxis:
    which = about.comparison, test.axis
    targets = reader.rows(
        ScoredTarget,
        "FROM (FROM axis_targets WHERE comparison = $1 AND axis = $2 AND score_a + score_b IS NOT NULL "
        f"ORDER BY significant IS NOT true, abs(score_b - score_a) DESC, word LIMIT {_MOST_TARGETS}) "
        "ORDER BY score_b - score_a DESC, word",
        *which,
    )
    views = {
        target.word: reader.links.meaning(target.word, about.a.slice, about.b.slice) for target in targets
    }
    words = reader.rows(
        PoleWord,
        "SELECT *, count AS uses FROM axis_poles WHERE comparison = $1 AND axis = $2 ORDER BY place",
        *which,
    )
    # Shared poles are the same in both slices.
    sides = [about.a] if reader.settings[Axes].poles == "shared" else [about.a, about.b]
    return ShownAxis(
        test=test,
        figure=AxisPlot(test, targets, views, (about.a.title, about.b.title)) if targets else None,
        standing_out=[target.word for target in targets if target.significant],
        is_tested=test.significant is not None or any(target.significant is not None for target in targets),
        poles=[
            ShownPole(name, side, [row for row in words if (row.pole, row.slice) == (pole, side.slice)])
            for side in sides
            for pole, name in (("minus", test.minus), ("plus", test.plus))
        ],
    )


SECTION = PageSection("axes", "What words mean to each side", gather)
