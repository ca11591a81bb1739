"""The correlations of daily series."""

from collections.abc import Iterator
from typing import NamedTuple

from wordtide.analysis.change.settings import Change
from wordtide.analysis.leads.series import kind_of_groups
from wordtide.analysis.leads.settings import MOST_MEMBERS, Leads
from wordtide.core.wording import counted, listed
from wordtide.display import references
from wordtide.display.phrases import so_many, span
from wordtide.display.reading import Reader

_RUBIN = references.work(
    "Rubin, 1981", "Rubin, D. B. (1981). The Bayesian bootstrap. The Annals of Statistics, 9(1), 130–134."
)
_KINDS = {
    "source": ("source", "sources"),
    "community": ("community", "communities"),
    "group": ("group", "groups"),
    "outside": ("outside series", "outside series"),
}


class _Correlated(NamedTuple):
    series_a: str
    series_b: str
    days: int
    reach: int
    """The longest lag."""
    tested: bool


class _SeriesKind(NamedTuple):
    series: str
    kind: str


class _ReframingMethod(NamedTuple):
    test: str
    one_in: int


def leads(reader: Reader) -> Iterator[str]:
    settings = reader.settings[Leads]
    pairs = reader.rows(
        _Correlated,
        "SELECT series_a, series_b, any_value(lead_verdicts.days) AS days, max(lead_lag.lag) AS reach, "
        "count(lead_lag.p) > 0 AS tested FROM lead_lag JOIN lead_verdicts USING (series_a, series_b) GROUP BY ALL",
    )
    if pairs:
        names = {name for pair in pairs for name in (pair.series_a, pair.series_b)}
        kinds = [
            row.kind
            for row in reader.rows(_SeriesKind, "SELECT DISTINCT series, kind FROM daily_series")
            if row.series in names
        ]
        series = [counted(kinds.count(kind), *nouns) for kind, nouns in _KINDS.items() if kind in kinds]
        reach = [pair.reach for pair in pairs]
        shorter = ", or a quarter of those days" if min(reach) < max(reach) else ""
        yield (
            f"The daily series of {listed(series)} were cross-correlated in {counted(len(pairs), 'pair')} "
            f"({references.CASCADE}), on the {span(pair.days for pair in pairs)} days that both knew, at lags of up "
            f"to {counted(max(reach), 'day')} either way{shorter}."
        )
        if settings.by:
            which = "that we chose" if settings.groups else f"with the most posts, up to {MOST_MEMBERS}"
            yield f"The groups were the values of the variable “{settings.by}” {which}."
        yield _cleaning(settings)
        tested = sum(pair.tested for pair in pairs)
        if tested < len(pairs):
            yield (
                f"No test was made for {so_many(len(pairs) - tested, len(pairs), 'pair')}, for lack of variation "
                f"or of {settings.min_days} shared days."
            )
        if tested:
            yield from _test(settings)
    if reframed := reader.rows(_ReframingMethod, "FROM reframing_tests"):
        thinned = sum(row.one_in > 1 for row in reframed)
        rule = (
            "with false-discovery control" if reader.settings[Change].correction == "fdr" else "uncorrected"
        )
        clustered = sum(", clustered by author" in row.test for row in reframed)
        counts = {"clustered by author": clustered, "on a sample of the posts": thinned}
        notes = [f"{note} for {count}" for note, count in counts.items() if count]
        yield (
            f"For {counted(len(reframed), 'pair')} of sources or {_KINDS[kind_of_groups(reader.study)][1]}, "
            "the shares of word pairs on their shared days were compared by two-proportion z-tests "
            f"({'; '.join([f'level {reader.settings[Change].alpha:g}, {rule}', *notes])})."
        )


def _cleaning(settings: Leads) -> str:
    steps = {
        "put on a log scale unless they had negative values": settings.robust,
        "detrended": settings.detrend,
        "cleared of weekday effects where they had 21 days": settings.weekdays,
        "prewhitened by an autoregression of order 7 or less, chosen by BIC": settings.prewhiten,
    }
    if done := [step for step, is_on in steps.items() if is_on]:
        return (
            f"The series were first {listed(done)}{'; outlying days were damped' if settings.robust else ''}."
        )
    return "The series were correlated as they were, with their trend, weekly rhythm and autocorrelation."


def _test(settings: Leads) -> Iterator[str]:
    sides = (
        "two-sided"
        if settings.negative_share == 0.5
        else f"a share of {settings.negative_share:g} being spent on negative correlations"
    )
    correction = {
        "none": "without correction for the number of lags",
        "lags": "with Bonferroni's correction across lags",
        "pairs": "with Bonferroni's correction across lags and false-discovery control across pairs "
        f"({references.FALSE_DISCOVERY})",
    }[settings.correction]
    sums = ", by single days and by sums of three," if settings.prewhiten else ""
    yield (
        f"Each lag was tested by Student's t{sums} at a level of {settings.alpha:g} ({sides}), {correction}."
    )
    if settings.mirror_test:
        yield "A lead counted only if its correlation clearly exceeded that at the opposite lag or at lag 0."


def uptake(reader: Reader) -> Iterator[str]:
    if pairs := reader.number("SELECT count(*) FROM burst_leads"):
        yield (
            f"A source or {kind_of_groups(reader.study)} was said to take a burst up when a tenth of its extra posts "
            "were out, counted from two days before the burst to two days after, against its own rate by "
            "weekday and hour in the nearest four weeks outside bursts. Where posts had no time of day, both sides "
            "were read by their days."
        )
        yield (
            f"Errors came from a Bayesian bootstrap ({_RUBIN}) over authors, or over stretches of ten minutes where "
            f"there were fewer than 20. The differences in {counted(pairs, 'pair')} were tested by Student's t at a "
            f"false discovery rate of {reader.settings[Leads].alpha:g} ({references.FALSE_DISCOVERY})."
        )


PARAGRAPHS = {"Leads and lags": leads, "Order within bursts": uptake}
