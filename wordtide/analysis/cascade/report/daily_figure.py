"""A domain and its subthemes day by day, one strip each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordtide.core.wording import spaced
from wordtide.display.burst_bands import BurstBands
from wordtide.display.canvas import Canvas, fitted, text_width
from wordtide.display.days import DayAxis, Series, Window
from wordtide.display.palette import INK
from wordtide.display.records import Burst

_LABEL_HEIGHT = 24


class Strip(NamedTuple):
    name: str
    colour: str
    posts: Series
    height: int


@dataclass(frozen=True)
class DomainDays:
    strips: Sequence[Strip]
    """The first is the whole domain's, and has every known day."""
    bursts: Sequence[Burst]
    window: Window

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas = Canvas(width)
        axis = DayAxis(canvas, self.window, 0)
        bands = BurstBands(axis, self.bursts)
        top = bands.head
        bands.draw(top, top + sum(strip.height * stretch + _LABEL_HEIGHT for strip in self.strips))
        for name, colour, posts, height in self.strips:
            peak = max(posts.get(day, 0) for day in axis.days)
            note = f"peak {peak:,}{' posts' if posts is self.strips[0].posts else ''} a day"
            canvas.text(0, top + 18, fitted(spaced(name), 13, width - text_width(note, 12) - 8), 13, INK)
            canvas.text(width, top + 18, note, ha="right")
            top += height * stretch + _LABEL_HEIGHT
            axis.bars(posts, top, height * stretch / max(peak, 1), colour)
            axis.gaps(self.strips[0].posts, top)
            for day in axis.days:
                if day in self.strips[0].posts:
                    canvas.record(strip=name, day=day, posts=posts.get(day, 0))
        axis.dates(top)
        return canvas.finish(bands.footnote(top + 36))
