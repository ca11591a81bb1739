"""A domain's network, with each subtheme as an island of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path as Outline

from wordtide.analysis.cascade.report.packing import Points, pack
from wordtide.analysis.cascade.report.reading import DomainWord
from wordtide.core.wording import counted, percent, spaced
from wordtide.display import palette
from wordtide.display.canvas import Canvas, Paint, fitted, text_width

# A word that stays in fewer of the resamples than this is marked as unstable, here and in the lists.
STABLE = 0.5
MOST_WORDS = 72
_WORDS_A_SUBTHEME, _LINKS_A_WORD, _BRIDGES = 4, 2, 12
_SHORE, _HEADING, _ISLAND_HEIGHT, _COLUMN = 9, 22, 560, 330


class Edge(NamedTuple):
    a: str
    b: str
    weight: int


class Node(NamedTuple):
    """A dot with its label below, in a box that no other node's touches."""

    word: DomainWord
    label: str
    size: float
    radius: float
    box: tuple[float, float]


@dataclass(frozen=True)
class Network:
    seed: str
    words: Sequence[DomainWord]
    edges: Sequence[Edge]
    views: Mapping[str, int | None]
    """By word."""

    @staticmethod
    def thinned(
        seed: str, words: Sequence[DomainWord], edges: Sequence[Edge], views: Mapping[str, int | None]
    ) -> "Network":
        """As much of a domain as one can read: its strongest words, and their strongest links."""
        words = sorted(words, key=lambda row: (row.word != seed, -row.strength, row.word))
        leading = {
            row.word
            for number in range(1, len(palette.SUBTHEMES) + 1)
            for row in [row for row in words if row.subtheme == number][:_WORDS_A_SUBTHEME]
        }
        chosen = {row.word for row in sorted(words, key=lambda row: row.word not in leading)[:MOST_WORDS]}
        subtheme = {row.word: row.subtheme for row in words if row.word in chosen}
        edges = sorted(
            (edge for edge in edges if {edge.a, edge.b} <= chosen), key=lambda edge: (-edge.weight, edge)
        )
        bridges = [edge for edge in edges if subtheme[edge.a] != subtheme[edge.b]]
        within = [edge for edge in edges if subtheme[edge.a] == subtheme[edge.b]]
        drawn = set(bridges[:_BRIDGES])
        for word in chosen:
            own = [edge for edge in within if word in edge[:2]][:_LINKS_A_WORD]
            drawn.update(own or [edge for edge in bridges if word in edge[:2]][:1])
        for number in set(subtheme.values()):
            drawn.update([edge for edge in bridges if number in (subtheme[edge.a], subtheme[edge.b])][:1])
        return Network(
            seed,
            [row for row in words if row.word in chosen],
            [edge for edge in edges if edge in drawn],
            views,
        )

    def draw(self, width: int, _stretch: float = 1) -> Canvas:
        canvas, islands = Canvas(width), self.layout(width)
        dots = {}
        for number, (nodes, centres) in islands.items():
            colour, shore = palette.subtheme_colour(number), _shore(nodes, centres)
            edge = palette.tint(colour, 0.3)
            canvas.shape(shore, Paint(palette.tint(colour, 0.08), edge, 0.8))
            for node, (x, y) in zip(nodes, centres, strict=True):
                dots[node.word.word] = np.array([x, y - node.size * 0.55])
        self._draw_edges(canvas, dots)
        bottom = 0.0
        for number, (nodes, centres) in islands.items():
            boxes = np.array([node.box for node in nodes]) / 2
            top, bottom = (centres - boxes)[:, 1].min(), max(bottom, (centres + boxes)[:, 1].max())
            middle = ((centres - boxes)[:, 0].min() + (centres + boxes)[:, 0].max()) / 2
            canvas.text(middle, top - _SHORE - 3, f"Subtheme {number}", ha="center", weight="bold")
            for node in nodes:
                self._draw_node(canvas, node, *dots[node.word.word])
        for a, b, weight in self.edges:
            canvas.record(kind="link", word=a, other_word=b, weight=weight)
        return canvas.finish(bottom + _SHORE + 2)

    def layout(self, width: int) -> dict[int, tuple[list[Node], Points]]:
        """Each subtheme's nodes and their centres: words are packed into islands, and those into the width.

        On a phone the islands stand one below the other.
        """
        numbers = sorted({row.subtheme for row in self.words})
        columns = max(min(width // _COLUMN, len(numbers)), 1)
        margin = np.array([2 * _SHORE + 6, 2 * _SHORE + _HEADING])
        islands, sizes = [], []
        for number in numbers:
            nodes = [
                self._node(row, roomy=width > 2.5 * _COLUMN) for row in self.words if row.subtheme == number
            ]
            boxes = np.array([node.box for node in nodes])
            span = min(ceil(boxes.prod(axis=1).sum() / 0.7 / _ISLAND_HEIGHT / (width / columns)), columns)
            links = self._links({node.word.word: index for index, node in enumerate(nodes)})
            centres = pack(boxes, links, (width - 12) * span / columns - margin[0], step=7, flatness=1.5)
            extent = (centres + boxes / 2).max(axis=0)
            islands.append((nodes, centres - extent / 2 + (0, _HEADING / 2)))
            sizes.append(np.maximum(extent + margin, (text_width("Subtheme 00", 14), 0)))
        links = self._links({row.word: numbers.index(row.subtheme) for row in self.words})
        if width < 1.2 * _COLUMN:
            heights = np.array(sizes)[:, 1] + _SHORE
            places = np.column_stack(
                [
                    np.full(len(sizes), max(sizes, key=lambda size: size[0])[0] / 2),
                    heights.cumsum() - heights / 2,
                ]
            )
        else:
            places = pack(np.array(sizes), links, width, step=8, flatness=6)
        places[:, 0] += (width - (places + np.array(sizes) / 2)[:, 0].max()) / 2
        return {
            number: (nodes, centres + place)
            for number, (nodes, centres), place in zip(numbers, islands, places, strict=True)
        }

    def _links(self, index: dict[str, int]) -> list[tuple[int, int]]:
        return [(index[a], index[b]) for a, b, _ in self.edges if a in index and b in index]

    def _node(self, word: DomainWord, *, roomy: bool) -> Node:
        share = (word.strength / max(max(row.strength for row in self.words), 1)) ** 0.5
        size, radius = round(12 + 9 * share + roomy), 2.5 + 11 * share
        label = fitted(spaced(word.word), size, 230)
        width = text_width(label, size) * (1.15 if word.word == self.seed else 1)
        air = (16, 15) if roomy else (12, 4)
        return Node(
            word, label, size, radius, (max(width, 2 * radius) + air[0], 2 * radius + size * 1.2 + air[1])
        )

    def _draw_edges(self, canvas: Canvas, dots: dict[str, Points]) -> None:
        subtheme = {row.word: row.subtheme for row in self.words}
        for a, b, weight in reversed(self.edges):
            start, end, within = dots[a], dots[b], subtheme[a] == subtheme[b]
            # A slight bow tells a link that passes a word from one that ends there.
            bend = (start + end) / 2 + (end - start)[::-1] * (0.1, -0.1)
            bend[0] = np.clip(bend[0], 0, canvas.width)
            canvas.shape(
                Outline([start, bend, end], [Outline.MOVETO, Outline.CURVE3, Outline.CURVE3]),
                Paint(
                    edge=palette.subtheme_colour(subtheme[a]) if within else palette.MUTED,
                    width=0.5 + 3 * (weight / self.edges[0].weight) ** 0.7,
                    alpha=0.38 if within else 0.22,
                ),
                {"from": a, "to": b},
            )

    def _draw_node(self, canvas: Canvas, node: Node, x: float, y: float) -> None:
        word, colour = node.word, palette.subtheme_colour(node.word.subtheme)
        stable = word.stability >= STABLE
        tip = f"{word.word}: stability {percent(word.stability)}, strength {word.strength:,.0f}"
        data = {"word": word.word, "posts": self.views.get(word.word)}
        canvas.record(
            kind="word",
            word=word.word,
            subtheme=word.subtheme,
            strength=word.strength,
            stability=word.stability,
        )
        fill, edge = (colour, "white") if stable else ("white", colour)
        canvas.dot(x, y, node.radius, Paint(fill, edge, 1.2), tip, data)
        canvas.text(
            x,
            y + node.radius + node.size * 0.92,
            node.label,
            node.size,
            palette.INK if stable else palette.MUTED,
            ha="center",
            weight="bold" if word.word == self.seed else "normal",
            style="normal" if stable else "italic",
            has_halo=True,
            tip=tip,
            data=data,
        )

    @property
    def description(self) -> str:
        subthemes = counted(len({row.subtheme for row in self.words}), "subtheme")
        return f"The network of “{spaced(self.seed)}”: {counted(len(self.words), 'word')} in {subthemes}"


def _shore(nodes: Sequence[Node], centres: Points) -> Outline:
    """A rounded outline of the nodes: in each direction, the corner that reaches farthest, and a margin."""
    halves = np.array([node.box for node in nodes]) / 2 - _SHORE
    corners = np.concatenate([centres + halves * signs for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1))])
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False) + 0.01
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    points = corners[(directions @ corners.T).argmax(axis=1)] + directions * (2 * _SHORE - 2)
    return Outline(np.vstack([points, points[:1]]), closed=True)
