"""The themes of burst after burst, joined by the terms that they share."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import NamedTuple

from matplotlib.path import Path as Outline

from wordtide.analysis.themes.report.reading import Theme
from wordtide.core.wording import percent, spaced
from wordtide.display.canvas import Canvas, Cell, Paint, fitted, text_width
from wordtide.display.palette import INK, theme_colour, tint
from wordtide.display.records import Burst

_BAR, _LEAST, _GAP, _HEAD, _ALL_POSTS = 10, 14, 7, 46, 240
_COLUMN = 205
_CURVE = [Outline.CURVE4] * 3


class FlowingTheme(NamedTuple):
    theme: Theme
    links: dict[int, int]
    """The terms that it shares with each theme of the burst before, by that theme's number."""
    fates: list[str]


class _Bar(NamedTuple):
    theme: Theme
    links: dict[int, int]
    fates: list[str]
    colour: str
    level: float
    """The mean row of the themes that it came from."""
    size: float
    y: float = 0


@dataclass(frozen=True)
class ThemeFlow:
    bursts: list[Burst]
    themes: list[list[FlowingTheme]]
    """Each burst's."""

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        """Past a few bursts it goes on in a band below, which starts from the last burst again."""
        canvas, across, y = (
            Canvas(width),
            min(max(width // _COLUMN, 2), len(self.bursts)),
            0.0,
        )
        columns = self._arranged(_ALL_POSTS * stretch)
        for start in range(0, len(columns) - 1, across - 1):
            band = list(zip(self.bursts, columns, strict=True))[start : start + across]
            y = self._draw_band(canvas, band, width / across, y, stretch) + 28
        self._record(canvas)
        return canvas.finish(y - 28)

    def _record(self, canvas: Canvas) -> None:
        """A row for each bar, and one for each ribbon that reaches it."""
        earlier: set[int] = set()
        for burst, themes in zip(self.bursts, self.themes, strict=True):
            for theme, links, fates in themes:
                bar: dict[str, Cell] = {"burst": burst.title, "theme": theme.number, "name": theme.name}
                canvas.record(
                    kind="theme", **bar, share=theme.share, terms=theme.terms, fate=", ".join(fates)
                )
                for number in sorted(earlier & links.keys()):
                    canvas.record(kind="ribbon", **bar, terms=links[number], from_theme=number)
            earlier = {flowing.theme.number for flowing in themes}

    def _arranged(self, all_posts: float) -> list[list[_Bar]]:
        """Each burst's bars from the top: level with the themes that they came from, in the colour of the nearest."""
        columns: list[list[_Bar]] = []
        colours = 0
        for themes in self.themes:
            before = columns[-1] if columns else []
            rows = {bar.theme.number: row for row, bar in enumerate(before)}
            column = []
            for theme, links, fates in themes:
                if shared := {rows[number]: terms for number, terms in links.items() if number in rows}:
                    colour = before[max(shared, key=shared.__getitem__)].colour
                    level = sum(row * terms for row, terms in shared.items()) / sum(shared.values())
                else:
                    colours += 1
                    colour, level = theme_colour(colours), inf
                column.append(_Bar(theme, links, fates, colour, level, max(all_posts * theme.share, 2)))
            columns.append(sorted(column, key=lambda bar: (bar.level, -bar.theme.share)))
        return columns

    def _draw_band(
        self, canvas: Canvas, band: list[tuple[Burst, list[_Bar]]], step: float, top: float, stretch: float
    ) -> float:
        """Draw some bursts side by side, and return the y below them."""
        bottom = top + _HEAD + _LEAST
        columns: list[list[_Bar]] = []
        for _, bars in band:
            y = top + _HEAD
            columns.append([])
            for bar in bars:
                room = max(bar.size, _LEAST)
                columns[-1].append(bar._replace(y=y + (room - bar.size) / 2))
                y += room + _GAP * max(min(2 * stretch - 1, 1), 0)
            bottom = max(bottom, y)
        for place, (earlier, later) in enumerate(pairwise(columns)):
            self._draw_ribbons(canvas, earlier, later, place * step + _BAR, (place + 1) * step)
        for place, (burst, _) in enumerate(band):
            x, name = place * step, burst.name if burst.words else "Burst"
            canvas.text(x, top + 14, fitted(name, 12, step / 1.12 - 8), 12, INK, weight="bold")
            canvas.text(x, top + 31, fitted(burst.period, 11, step - 6), 11)
            if not columns[place]:
                canvas.text(x, top + _HEAD + 11, "Too little for a tree", style="italic")
            for bar in columns[place]:
                self._draw_bar(canvas, bar, x, step)
        return bottom

    @staticmethod
    def _draw_bar(canvas: Canvas, bar: _Bar, x: float, room: float) -> None:
        theme = bar.theme
        told = f"Theme {theme.number}: {theme.name}. {percent(theme.share)} of posts"
        tip, data = ", ".join([told, *bar.fates]), {"posts": theme.view}
        canvas.box(x, bar.y, _BAR, bar.size, bar.colour, tip, data)
        mark = f" ({', '.join(bar.fates)})" if bar.fates else ""
        label = (
            fitted(
                spaced(theme.name),
                11,
                max((room - _BAR - 8) / (1.15 if mark else 1) - text_width(mark, 11), 40),
            )
            + mark
        )
        weight = "bold" if mark else "normal"
        canvas.text(
            x + _BAR + 5,
            bar.y + bar.size / 2 + 4,
            label,
            11,
            INK,
            weight=weight,
            has_halo=True,
            tip=tip,
            data=data,
        )

    @staticmethod
    def _draw_ribbons(
        canvas: Canvas, earlier: list[_Bar], later: list[_Bar], left: float, right: float
    ) -> None:
        """A ribbon takes as much of each bar as its terms are of that theme's."""
        middle, filled = (left + right) / 2, {bar.theme.number: 0.0 for bar in later}
        for start in earlier:
            y = start.y
            for end in (bar for bar in later if start.theme.number in bar.links):
                shared = end.links[start.theme.number]
                leaving, arriving = (bar.size * shared / bar.theme.terms for bar in (start, end))
                to = end.y + filled[end.theme.number]
                upper = [(left, y), (middle, y), (middle, to), (right, to)]
                lower = [
                    (right, to + arriving),
                    (middle, to + arriving),
                    (middle, y + leaving),
                    (left, y + leaving),
                ]
                outline = Outline([*upper, *lower], [Outline.MOVETO, *_CURVE, Outline.LINETO, *_CURVE])
                colour = tint(start.colour, 0.55)
                canvas.shape(outline, Paint(colour, colour, 0.6, alpha=0.5))
                y += leaving
                filled[end.theme.number] += arriving
