"""Who led whom."""

from collections.abc import Iterator
from math import atanh, sqrt, tanh

from wordtide.analysis.leads.report.order import orders
from wordtide.analysis.leads.report.reading import Verdict, signed, verdicts
from wordtide.analysis.leads.series import kind_of_groups, series_communities
from wordtide.analysis.leads.settings import Leads, Series
from wordtide.core.wording import counted
from wordtide.display.finding import Evidence, Finding, sureness
from wordtide.display.links import View
from wordtide.display.reading import Reader
from wordtide.display.selection import Limits, Selection

_MOST_TOLD = 3


def tell(reader: Reader) -> Iterator[Finding]:
    within = _within_bursts(reader)
    return filter(None, [_over_the_period(reader, has_order=bool(within)), within])


def _within_bursts(reader: Reader) -> Finding | None:
    compared = [order for order in orders(reader) if order.pairs]
    led = [order for order in compared if order.leads]
    if not compared:
        return None
    if not led:
        where = (
            f"any of {len(compared):,} bursts" if compared[1:] else f"the burst of {compared[0].burst.period}"
        )
        text = f"No source or {kind_of_groups(reader.study)} was reliably ahead of another in {where}."
        return Finding("Leads", "leads", text)
    order, lead = led[0], led[0].leads[0]
    length, _, interval = lead.length().removesuffix(")").partition(" (95% interval ")
    text = f"“{lead.member_a}” took up the burst of {order.burst.period} about {length} before “{lead.member_b}”."
    basis = f"95% interval: {interval} {length.split()[1].removesuffix('s')}s. "
    basis += "Each is timed by when a tenth of its extra posts were out."
    if more := sum(len(order.leads) for order in led) - 1:
        basis += f" There {'is' if more == 1 else 'are'} {counted(more, 'more such lead')}"
        basis += f", in {len(led):,} of {len(compared):,} bursts." if len(compared) > 1 else "."
    sides = (lead.kind_a, lead.member_a), (lead.kind_b, lead.member_b)
    extra = min(row.extra_posts or 0 for row in order.timed if (row.kind, row.member) in sides)
    evidence = Evidence(extra, sureness(lead.hours, lead.hours_low, lead.hours_high))
    return Finding("Leads", "leads", text, basis, evidence=evidence, posts=[("the burst", order.burst.view)])


def _over_the_period(reader: Reader, *, has_order: bool) -> Finding | None:
    pairs = verdicts(reader)
    if told := [pair for pair in pairs if pair.verdict != "untold"]:
        return _related(reader, told, len(pairs) - len(told))
    if len(pairs) == 1:
        return Finding("Leads", "leads", f"{pairs[0].headline}. {pairs[0].reason}")
    if pairs:
        text = f"Nothing can be told of who led whom in any of the {len(pairs):,} pairs of series."
        return Finding("Leads", "leads", text)
    if reader.exists("FROM daily_series") and not has_order:
        text = (
            "Nobody to lead: that takes two sources, two chosen communities or groups, or an outside series."
        )
        return Finding("Leads", "leads", text, kind="absent")
    return None


def _related(reader: Reader, told: list[Verdict], untold: int) -> Finding:
    named, settings = told[:_MOST_TOLD], reader.settings[Leads]
    text = f"In their ups and downs from day to day, {'; '.join(pair.headline for pair in named)}."
    if not settings.prewhiten:
        text += " This is on raw series, so a shared trend or weekly rhythm can make it."
    elif settings.correction == "none":
        text += " This may be chance, as the tests are not corrected for their number."
    elif named[0].lag:
        text += " To lead is not to cause."
    basis = f"Correlation: {', '.join(f'r = {signed(pair.r)}' for pair in named)}."
    if more := len(told[_MOST_TOLD:]):
        basis += f" Also related: {counted(more, 'more pair')} of series."
    if untold:
        basis += f" Nothing can be told of {counted(untold, 'other pair')}."
    is_careful = settings.prewhiten and settings.correction != "none"
    evidence = _evidence(reader, named[0]) if is_careful else None
    return Finding("Leads", "leads", text, basis, evidence=evidence, posts=_posts_of_series(reader, named[0]))


def _posts_of_series(reader: Reader, pair: Verdict) -> list[tuple[str, int | None]]:
    """The posts of those of the two series that are a source or a community."""
    views = []
    for name in (pair.series_a, pair.series_b):
        for kind in reader.names(
            "SELECT DISTINCT kind FROM daily_series WHERE series = $1 AND kind IN ('source', 'community')",
            name,
        ):
            limits = Limits(((kind, series_communities(reader.study).get(name, name)),))
            views.append(
                (name, reader.links.number(View(name, (Selection("slice", "all", limits=limits),), ())))
            )
    return views


def _evidence(reader: Reader, pair: Verdict) -> Evidence:
    """It accounts for r² of the smaller series' posts. The interval is Fisher's."""
    outside, r = reader.settings.named(Series), min(abs(pair.r or 0), 0.999)
    posts = reader.number(
        "SELECT min(total)::BIGINT FROM (SELECT sum(value) AS total FROM daily_series "
        "WHERE series IN $1 GROUP BY series)",
        [name for name in (pair.series_a, pair.series_b) if name not in outside],
    )
    low = tanh(atanh(r) - 1.96 / sqrt(max(pair.days - 3, 1)))
    return Evidence(r * r * posts, sureness(r, low, 1), is_asked=pair.series_b in outside)
