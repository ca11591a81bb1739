"""The bursts behind a figure over time: a band for each, under its name and dates."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from wordtide.core.wording import counted
from wordtide.display import palette
from wordtide.display.canvas import fitted, text_width
from wordtide.display.days import DayAxis, Window
from wordtide.display.records import Burst

_SIZE, _LINE, _LEADER = 11, 13, 12
# How far a label may stand from its band, and how long a line of it may be.
_FARTHEST, _LONGEST_FLAT, _LONGEST_UPRIGHT = 45, 260, 150


class _Style(NamedTuple):
    name: Callable[[Burst], Sequence[str]]
    """The lines of a burst's name."""
    dates: Callable[[Burst], str | None]
    is_upright: bool = False


class _Label(NamedTuple):
    burst: Burst
    lines: list[tuple[str, str]]
    """Each with its weight."""
    across: float
    up: float


def _name(burst: Burst) -> str:
    return "Change in collection" if burst.collection_change else burst.name if burst.words else "Burst"


def _dates(burst: Burst) -> str:
    return burst.period + (", not over" if burst.is_open else "")


def _without_years(burst: Burst) -> str:
    """The axis has those."""
    return re.sub(r" \d{4}", "", _dates(burst))


# From the easiest to read to the tightest.
_STYLES = (
    _Style(lambda burst: [_name(burst)], _dates),
    _Style(lambda burst: re.split("(?<=,) | (?=collection$)", _name(burst)), _without_years),
    _Style(lambda burst: [_name(burst)], _dates, is_upright=True),
    _Style(
        lambda burst: [_name(burst) if burst.words or burst.collection_change else burst.period],
        lambda _: None,
        is_upright=True,
    ),
)


class BurstBands:
    """All names have the first style in which all have room. Failing that, the largest bursts keep theirs."""

    def __init__(self, axis: DayAxis, bursts: Sequence[Burst], named_below: Window | None = None) -> None:
        """Those within `named_below` get their names in a closer panel."""
        first, last = axis.window
        self._axis, self._canvas = axis, axis.canvas
        self._bursts = [burst for burst in bursts if burst.last_day >= first and burst.first_day <= last]
        self._to_name = [
            burst
            for burst in self._bursts
            if not (named_below and named_below[0] <= burst.first_day <= named_below[1])
        ]
        for self._style in _STYLES:
            self._labels = [_label(burst, self._style) for burst in self._to_name]
            if self._spread(self._labels) is not None:
                return
        largest_first = sorted(
            self._labels, key=lambda label: (bool(label.burst.collection_change), -label.burst.posts)
        )
        self._labels = []
        for label in largest_first:
            tried = sorted([*self._labels, label], key=lambda label: label.burst.first_day)
            if self._spread(tried) is not None:
                self._labels = tried

    @property
    def head(self) -> float:
        """The room that the names take above the bands."""
        return max((label.up + _LEADER + 4 for label in self._labels), default=0)

    def draw(self, top: float, floor: float) -> None:
        places = zip(self._labels, self._spread(self._labels) or (), strict=True)
        labelled = {label.burst: (label, x) for label, x in places}
        for burst in self._bursts:
            # A little narrower than its days, so that two bursts in a row stay apart.
            width = max(self._axis.x(burst.last_day, 1) - self._axis.x(burst.first_day) - 1.5, 3)
            left = self._middle(burst) - width / 2
            tip = f"{_name(burst)} ({_dates(burst)}), {counted(burst.posts, 'post')}"
            fill = palette.SET_ASIDE if burst.collection_change else palette.BURST
            self._canvas.box(left, top, width, floor - top, fill, tip, {"posts": burst.view})
            self._canvas.box(left, top - 2, width, 2, _ink(burst), tip, {"posts": burst.view})
            if burst in labelled:
                label, x = labelled[burst]
                self._write(label, x, top - _LEADER, tip)
                landing = min(max(x, left), left + width)
                self._canvas.line([x, landing], [top - _LEADER + 2, top - 2], _ink(burst), 0.7)

    def footnote(self, top: float) -> float:
        """Tell of the bursts whose names had no room. Returns the y below."""
        unnamed = len(self._to_name) - len(self._labels)
        told = f"No room for the {'names' if unnamed > 1 else 'name'} of {counted(unnamed, 'smaller burst')}."
        return self._canvas.paragraph(top, told, _SIZE) if unnamed else top

    def _write(self, label: _Label, x: float, foot: float, tip: str) -> None:
        is_upright = self._style.is_upright
        for row, (text, weight) in enumerate(label.lines):
            flat = x, foot - 2 - _LINE * (len(label.lines) - 1 - row)
            upright = x + _LINE * (row + 0.8 - len(label.lines) / 2), foot - 1
            self._canvas.text(
                *(upright if is_upright else flat),
                text,
                _SIZE,
                _ink(label.burst),
                ha="left" if is_upright else "center",
                weight=weight,
                rotation=90 if is_upright else 0,
                tip=tip,
                data={"posts": label.burst.view},
            )

    def _middle(self, burst: Burst) -> float:
        return (self._axis.x(burst.first_day) + self._axis.x(burst.last_day, 1)) / 2

    def _spread(self, labels: Sequence[_Label]) -> list[float] | None:
        """The places nearest to their bands at which the labels stay apart and in order, if there are any."""
        if not labels:
            return []
        offsets = list(accumulate(((a.across + b.across) / 2 for a, b in pairwise(labels)), initial=0.0))
        least, most = labels[0].across / 2, self._canvas.width - labels[-1].across / 2 - offsets[-1]
        if least > most:
            return None
        middles = [self._middle(label.burst) for label in labels]
        wanted = np.subtract(middles, offsets)
        # Halfway between pushing all that collide to the right, and to the left.
        starts = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
        xs = [float(start) + at for start, at in zip(starts.clip(least, most), offsets, strict=True)]
        reaches = (max(_FARTHEST, label.across / 2) for label in labels)
        is_near = all(abs(x - middle) <= reach for x, middle, reach in zip(xs, middles, reaches, strict=True))
        return xs if is_near else None


def _label(burst: Burst, style: _Style) -> _Label:
    longest, dates = _LONGEST_UPRIGHT if style.is_upright else _LONGEST_FLAT, style.dates(burst)
    # Bold sets a name off from its dates.
    weight = "bold" if dates else "normal"
    lines = [(_shortened(line, longest, weight), weight) for line in style.name(burst)]
    lines += [(dates, "normal")] if dates else []
    length, depth = max(text_width(text, _SIZE, weight) for text, weight in lines), _LINE * len(lines)
    if style.is_upright:
        return _Label(burst, lines, depth + (5 if dates else 0), length)
    return _Label(burst, lines, length + 8, depth)


def _shortened(name: str, longest: float, weight: str) -> str:
    """A name loses whole words before any is cut."""
    while text_width(name, _SIZE, weight) > longest and ", " in name:
        name = name.rpartition(", ")[0]
    return fitted(name, _SIZE, longest, weight)


def _ink(burst: Burst) -> str:
    return palette.MUTED if burst.collection_change else palette.BURST_EDGE
