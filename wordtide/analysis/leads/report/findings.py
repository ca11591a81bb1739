"""Who led whom."""

from collections.abc import Iterator

from wordtide.analysis.leads.report.order import orders
from wordtide.analysis.leads.report.reading import signed, verdicts
from wordtide.analysis.leads.series import kind_of_groups
from wordtide.analysis.leads.settings import Leads
from wordtide.core.wording import counted
from wordtide.display.finding import Finding
from wordtide.display.reading import Reader

_MOST_TOLD = 3


def tell(reader: Reader) -> Iterator[Finding]:
    within = _within_bursts(reader)
    texts = [_over_the_period(reader, has_order=bool(within)), within]
    return (Finding("Leads", "leads", text) for text in texts if text)


def _within_bursts(reader: Reader) -> str:
    compared = [order for order in orders(reader) if order.pairs]
    led = [order for order in compared if order.leads]
    if not led:
        where = "the burst" if len(compared) == 1 else f"any of {len(compared):,} bursts"
        return (
            f"No source or {kind_of_groups(reader.study)} was reliably ahead of another in {where}."
            if compared
            else ""
        )
    text = f"In taking up the burst of {led[0].burst.period}, {led[0].headline}."
    if more := sum(len(order.leads) for order in led) - 1:
        text += f" There {'is' if more == 1 else 'are'} {counted(more, 'more such lead')}"
        text += f", in {len(led):,} of {len(compared):,} bursts." if len(compared) > 1 else "."
    return text


def _over_the_period(reader: Reader, *, has_order: bool) -> str:
    pairs = verdicts(reader)
    told = [pair for pair in pairs if pair.verdict != "untold"]
    if told:
        text = "; ".join(f"{pair.headline} (r = {signed(pair.r)})" for pair in told[:_MOST_TOLD])
        text += "." if reader.settings[Leads].prewhiten else ", on raw series."
        if more := len(told[_MOST_TOLD:]):
            text += f" Also related: {counted(more, 'more pair')} of series."
        if rest := len(pairs) - len(told):
            text += f" Nothing can be told of {counted(rest, 'other pair')}."
    elif len(pairs) == 1:
        text = f"{pairs[0].headline}. {pairs[0].reason}"
    elif pairs:
        text = f"Nothing can be told of who led whom in any of the {len(pairs):,} pairs of series."
    elif reader.exists("FROM daily_series") and not has_order:
        text = (
            "Nobody to lead: that takes two sources, two chosen communities or groups, or an outside series."
        )
    else:
        text = ""
    return text
