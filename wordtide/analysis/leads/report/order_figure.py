"""When each source and community took a burst up, with its interval."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from math import ceil, floor

from wordtide.analysis.leads.report.order import Order
from wordtide.display import palette
from wordtide.display.canvas import Canvas, Paint, fitted, text_width

_ROW, _TICK_ROOM = 22, 96
_TICK_HOURS = (1, 2, 3, 6, 12)


@dataclass(frozen=True)
class UptakeChart:
    order: Order

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas, rows = Canvas(width), self.order.timed
        names = [fitted(row.member, 12, width / 3) for row in rows]
        left, right = max(text_width(name, 12) for name in names) + 16, width - 42
        # Without times of day, an interval covers its whole days.
        spans = [
            (row.hours_low, row.hours_high)
            if row.by_hour
            else (24 * floor(row.hours_low / 24), 24 * floor(row.hours_high / 24) + 24)
            for row in rows
        ]
        start, end = min(low for low, _ in spans), max(high for _, high in spans)
        least = (end - start) * _TICK_ROOM / (right - left)
        step = next((hours for hours in _TICK_HOURS if hours >= least), 24 * ceil(least / 24))
        grain = min(step, 24)
        start, end = grain * floor(start / grain), grain * floor(end / grain) + grain
        pitch = max(_ROW * stretch, 14)
        bottom = pitch * len(rows) + 4

        def x(hours: float) -> float:
            return left + (right - left) * (hours - start) / (end - start)

        for tick in range(start, end + 1, step):
            canvas.line([x(tick)] * 2, [0, bottom], palette.RULE, 0.7)
            canvas.text(x(tick), bottom + 15, self.order.when(tick, by_hour=step < 24), 11, ha="center")
        for place, (row, name, (low, high)) in enumerate(zip(rows, names, spans, strict=True)):
            y, is_source = pitch * (place + 0.5) + 2, row.kind == "source"
            canvas.text(0, y + 4, name, color=palette.INK, weight="bold" if is_source else "normal")
            canvas.box(
                x(low),
                y - 3,
                max(x(high) - x(low), 1),
                6,
                palette.INTERVAL if row.by_hour else palette.UNKNOWN,
            )
            hours = {"taken_up": row.hours if row.by_hour else None, "low": low, "high": high}
            canvas.record(
                kind=row.kind, member=row.member, **{column: self._time(at) for column, at in hours.items()}
            )
            if row.by_hour:
                tip = self.order.when(row.hours, by_hour=True)
                canvas.dot(x(row.hours), y, 4, Paint(palette.ESTIMATE), tip)
        return canvas.finish(bottom + 22)

    def _time(self, hours: float | None) -> str | None:
        midnight = datetime.combine(self.order.burst.first_day, time())
        return None if hours is None else f"{midnight + timedelta(hours=hours):%Y-%m-%d %H:%M}"
