"""A domain and its subthemes day by day, one strip each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordtide.core.wording import spaced
from wordtide.display.canvas import Canvas, fitted, text_width
from wordtide.display.days import BURST_HEAD, DayAxis, Series, Window, burst_key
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

    def draw(self, width: int) -> Canvas:
        canvas, top = Canvas(width), BURST_HEAD if self.bursts else 0
        axis = DayAxis(canvas, self.window, 0)
        lettered = axis.bursts(
            self.bursts, top, top + sum(strip.height + _LABEL_HEIGHT for strip in self.strips)
        )
        for name, colour, posts, height in self.strips:
            peak = max(posts.get(day, 0) for day in axis.days)
            note = f"peak {peak:,} a day"
            canvas.text(0, top + 18, fitted(spaced(name), 13, width - text_width(note, 12) - 8), 13, INK)
            canvas.text(width, top + 18, note, ha="right")
            top += height + _LABEL_HEIGHT
            axis.bars(posts, top, height / max(peak, 1), colour)
            axis.gaps(self.strips[0].posts, top)
            for day in axis.days:
                if day in self.strips[0].posts:
                    canvas.record(strip=name, day=day, posts=posts.get(day, 0))
        axis.dates(top)
        return canvas.finish(burst_key(canvas, lettered, top + 36))
