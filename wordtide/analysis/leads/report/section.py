"""Who led whom: the order within each burst, each pair's verdict and curves, and where their words differ."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from wordtide.analysis.leads.report.figures import Correlogram, Curves
from wordtide.analysis.leads.report.order import Order, orders
from wordtide.analysis.leads.report.order_figure import UptakeChart
from wordtide.analysis.leads.report.reading import Lag, Verdict, signed, verdicts
from wordtide.analysis.leads.report.reframing import Framing, ReframingTest, framings
from wordtide.analysis.leads.settings import Leads, Series
from wordtide.display.page_section import PageSection
from wordtide.display.reading import Reader

_MOST_DRAWN, _MOST_LISTED, _UNFOLDED_LIST, _MOST_REFRAMINGS = 6, 150, 10, 6
_MOST_ORDERS = 12


class _SharedDay(NamedTuple):
    day: date
    a: float
    b: float


class DrawnPair(NamedTuple):
    about: Verdict
    curves: Curves
    correlogram: Correlogram | None
    raw_peak: Lag | None
    """The lag with the highest raw r."""
    other_lags: list[int]
    """Those that are significant besides the verdict's."""


class LeadsContent(NamedTuple):
    orders: list[tuple[Order, UptakeChart | None]]
    more_orders: int
    pairs: list[Verdict]
    total: int
    led: int
    together: int
    folded: bool
    drawn: list[DrawnPair]
    signed: Callable[[float | None], str]
    reframings: list[tuple[ReframingTest, list[Framing]]]
    more_reframings: int


def gather(reader: Reader) -> LeadsContent | None:
    pairs, ordered = verdicts(reader), orders(reader)
    if not (pairs or ordered):
        return None
    # An outside series was asked for by name, so its best pair is drawn whatever the verdict.
    asked = {
        pair.series_b: pair for pair in reversed(pairs) if pair.series_b in reader.settings.named(Series)
    }
    ranked = sorted(
        (pair for pair in pairs if pair.days > 1), key=lambda pair: asked.get(pair.series_b) != pair
    )
    drawn = [_drawn(reader, pair) for pair in pairs if pair in ranked[:_MOST_DRAWN]]
    tests = reader.rows(
        ReframingTest, "FROM reframing_tests ORDER BY more_in_a + more_in_b DESC, series_a, series_b"
    )
    return LeadsContent(
        orders=[(order, UptakeChart(order) if order.leads else None) for order in ordered[:_MOST_ORDERS]],
        more_orders=len(ordered[_MOST_ORDERS:]),
        pairs=pairs[:_MOST_LISTED],
        total=len(pairs),
        led=sum(pair.verdict.endswith("leads") for pair in pairs),
        together=sum(pair.verdict == "together" for pair in pairs),
        folded=len(pairs) > _UNFOLDED_LIST,
        drawn=drawn,
        signed=signed,
        reframings=[(test, framings(reader, test)) for test in tests[:_MOST_REFRAMINGS]],
        more_reframings=len(tests[_MOST_REFRAMINGS:]),
    )


def _drawn(reader: Reader, pair: Verdict) -> DrawnPair:
    names = pair.series_a, pair.series_b
    days = reader.rows(
        _SharedDay,
        "SELECT day, a.value AS a, b.value AS b FROM daily_series a JOIN daily_series b USING (day) "
        "WHERE a.series = $1 AND b.series = $2 ORDER BY day",
        *names,
    )
    lags = reader.rows(Lag, "FROM lead_lag WHERE series_a = $1 AND series_b = $2 ORDER BY lag", *names)
    values = {row.day: row.a for row in days}, {row.day: row.b for row in days}
    unit_a, unit_b = (name if name in reader.settings.named(Series) else "Posts a day" for name in names)
    return DrawnPair(
        about=pair,
        curves=Curves(names, values, pair.lag or 0, reader.looks, (unit_a, unit_b)),
        correlogram=Correlogram(names, lags, not reader.settings[Leads].prewhiten) if lags else None,
        raw_peak=max(
            (row for row in lags if row.raw_r is not None), key=lambda row: row.raw_r or 0, default=None
        ),
        other_lags=[row.lag for row in lags if row.significant and row.lag != pair.lag],
    )


SECTION = PageSection("leads", "Who led whom", gather)
