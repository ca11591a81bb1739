"""Two daily series on one axis of days, and their correlations by lag."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil, isnan, nan
from statistics import fmean

from wordtide.analysis.leads.report.reading import Lag, signed
from wordtide.core.wording import counted
from wordtide.display import palette
from wordtide.display.canvas import Canvas, Key, Paint, fitted, text_width
from wordtide.display.days import DayAxis, Series
from wordtide.display.looks import Look, Looks, look_at

_RAW, _CAREFUL = "#c9d1d9", palette.ESTIMATE
# With more days than this, a point is the mean of several.
MOST_POINTS = 400


def _amount(value: float) -> str:
    return (f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}").replace("-", "−")


@dataclass(frozen=True)
class Curves:
    names: tuple[str, str]
    values: tuple[Series, Series]
    """Only the shared days."""
    lag: int
    """Above 0 the second follows, and below 0 the first. The follower is moved back onto the leader."""
    looks: Looks
    units: tuple[str, str]

    @property
    def days_a_point(self) -> int:
        days = (max(self.values[0]) - min(self.values[0])).days + 1
        return 1 if days <= MOST_POINTS else 7 * ceil(days / MOST_POINTS / 7)

    @property
    def _looks(self) -> tuple[Look, Look]:
        """A source and a community can have one colour, and then the second gives way. It is always dashed."""
        first, second = (self.looks.of_series(name, place) for place, name in enumerate(self.names))
        if second.colour == first.colour:
            second = look_at(int(first.colour != look_at(1).colour))
        return first._replace(dashes=()), second._replace(dashes=(3, 1))

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas, shifts = Canvas(width), (max(-self.lag, 0), max(self.lag, 0))
        labels = [
            fitted(name, 12, 150) + (f", moved {counted(shift, 'day')} earlier" if shift else "")
            for name, shift in zip(self.names, shifts, strict=True)
        ]
        paints = [Paint(edge=canvas.colour_of(look), width=1.6, dashes=look.dashes) for look in self._looks]
        keys = [
            Key(f"{label} ({side})", paint, "line")
            for label, side, paint in zip(labels, ("left", "right"), paints, strict=True)
        ]
        top = canvas.legend(keys, 0, 0) + 30
        left_unit, right_unit = (fitted(unit, 12, width / 2 - 20) for unit in self.units)
        canvas.text(0, top - 13, f"↑ {left_unit}", color=palette.INK)
        canvas.text(width, top - 13, f"{right_unit} ↑", color=palette.INK, ha="right")
        floor, window = top + (130 + width / 20) * stretch, (min(self.values[0]), max(self.values[0]))
        axis = DayAxis(canvas, window, 0)
        length = self.days_a_point
        runs = [axis.days[at : at + length] for at in range(0, len(axis.days), length)]
        curves = [
            [_mean(series, [day + timedelta(shift) for day in run]) for run in runs]
            for series, shift in zip(self.values, shifts, strict=True)
        ]
        known = [[value for value in curve if not isnan(value)] or [0] for curve in curves]
        ends = [(min(0, *values), max(0, *values)) for values in known]
        margins = [max(text_width(_amount(end), 12) for end in pair) + 8 for pair in ends]
        axis.left, axis.right = margins[0], width - margins[1]
        canvas.line([axis.left, axis.right], [top, top], palette.RULE, 0.6)
        axis.gaps(self.values[0], floor)
        xs = [axis.x(run[0], len(run) / 2) for run in runs]
        sides = ((axis.left - 6, "right"), (axis.right + 6, "left"))
        for curve, (low, high), look, (x, align) in zip(curves, ends, self._looks, sides, strict=True):
            ys = [floor - (floor - top) * (value - low) / (high - low or 1) for value in curve]
            canvas.line(xs, ys, look.colour, 1.6 if len(xs) < width / 6 else 1.1, look.dashes)
            for value, y in {high: top, low: floor}.items():
                canvas.text(x, y + 4, _amount(value), ha=align)
        for name, shift, curve in zip(self.names, shifts, curves, strict=True):
            for run, value in zip(runs, curve, strict=True):
                if not isnan(value):
                    first, last = run[0] + timedelta(shift), run[-1] + timedelta(shift)
                    canvas.record(
                        series=name, first_day=first, last_day=last, daily_mean=value, days_moved=shift
                    )
        axis.dates(floor)
        return canvas.finish(floor + 36)


def _mean(series: Series, days: list[date]) -> float:
    return fmean([series[day] for day in days if day in series] or [nan])


@dataclass(frozen=True)
class Correlogram:
    names: tuple[str, str]
    lags: Sequence[Lag]
    judges_raw: bool

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas = Canvas(width)
        keys = [Key("raw r", Paint(_RAW)), Key("careful r", Paint(_CAREFUL))]
        if any(row.significant for row in self.lags):
            keys.append(Key("significant", Paint(palette.BASELINE), "dot"))
        top = canvas.legend(keys, 0, 0) + 32
        canvas.text(0, top - 15, "↑ Correlation", color=palette.INK)
        found = [r for row in self.lags for r in (row.raw_r, row.careful_r) if r is not None]
        high, low = (max(ceil(4 * max(sign * r for r in [0, *found])), 1) for sign in (1, -1))
        left, floor = 42, top + 140 * stretch
        step, scale = (width - left) / len(self.lags), 4 * (floor - top) / (high + low)
        zero = top + scale * high / 4
        for quarter in range(-low, high + 1):
            if high + low <= 5 or quarter % 2 == 0:
                y = zero - scale * quarter / 4
                canvas.line([left, width], [y, y], palette.RULE if quarter else palette.MUTED, 0.7)
                canvas.text(left - 6, y + 4, signed(quarter / 4) if quarter else "0", ha="right")
        bar = min(step * 0.4, 18)
        for place, row in enumerate(self.lags):
            x = left + step * (place + 0.5)
            canvas.record(
                lag_days=row.lag, raw_r=row.raw_r, careful_r=row.careful_r, significant=row.significant
            )
            tip = f"Lag {row.lag}: raw r {signed(row.raw_r)}, careful r {signed(row.careful_r)}"
            for r, start, colour in ((row.raw_r, x - bar, _RAW), (row.careful_r, x, _CAREFUL)):
                if r is not None:
                    canvas.box(start, zero, bar, -r * scale, colour, tip)
            if row.significant and row.r is not None:
                y = zero - row.r * scale + (-8 if row.r > 0 else 8)
                middle = x + (-bar if self.judges_raw else bar) / 2
                canvas.dot(middle, y, 3.5, Paint(palette.BASELINE), "Significant")
            if row.lag % ceil(18 / step) == 0:
                canvas.text(x, floor + 17, str(abs(row.lag)), ha="center")
        room = (width - left) / 2 - 88
        canvas.text(left, floor + 35, f"← {fitted(self.names[1], 12, room)} first", color=palette.INK)
        canvas.text(
            width, floor + 35, f"{fitted(self.names[0], 12, room)} first →", color=palette.INK, ha="right"
        )
        canvas.text((left + width) / 2, floor + 35, "lag in days", ha="center")
        return canvas.finish(floor + 42)
