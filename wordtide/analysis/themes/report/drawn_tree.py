"""A dendrogram cut down to the leaves that a figure has room for, and its lines."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt

from matplotlib.path import Path as Outline

from wordtide.analysis.themes.report.reading import HOLDS, Branch, Term
from wordtide.display.canvas import Canvas, Paint
from wordtide.display.palette import MUTED, theme_colour


@dataclass
class Node:
    theme: int | None
    """None above the cut."""
    word: str = ""
    height: float = 0
    support: float | None = None
    terms: int = 1
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        """Each node after those under it."""
        for child in self.children:
            yield from child.walk()
        yield self

    @property
    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]

    def place(self, rows: Mapping[str, float]) -> float:
        """Its y, given each leaf's."""
        return sum(child.place(rows) for child in self.children) / 2 if self.children else rows[self.word]

    def reach(self, height: float) -> float:
        """A height as a share of this root's, on a square-root scale, since the joins within a theme are low."""
        return sqrt(height / self.height) if self.height else 0

    def follow(self, other: "Node") -> None:
        """Turn branches so that the leaves stand more as the other tree's do. That changes no distance."""
        rows = {leaf.word: row for row, leaf in enumerate(other.leaves)}
        for node in self.walk():
            node.children.sort(
                key=lambda child: sum(rows[leaf.word] for leaf in child.leaves) / len(child.leaves)
            )


def in_turns(themes: Iterable[Sequence[Term]], most: int) -> list[Term]:
    """The terms to draw: each theme's first, then each one's second, and so on."""
    turns = [(turn, -term.texts, term.leaf, term) for terms in themes for turn, term in enumerate(terms)]
    return [term for *_, term in sorted(turns)[:most]]


def pruned(terms: Iterable[Term], branches: Sequence[Branch], k: int) -> Node:
    """The tree of these terms alone. Each join keeps the height that it has in the whole, which is cut into `k`."""
    nodes = {term.leaf: Node(term.theme, term.word) for term in terms}
    first_undone = 2 * len(branches) + 2 - k
    tops = {
        side for row in branches if row.branch >= first_undone for side in (row.left_node, row.right_node)
    }
    for branch in branches:
        sides = [nodes.pop(side) for side in (branch.left_node, branch.right_node) if side in nodes]
        if len(sides) == 2:
            theme = sides[0].theme if sides[0].theme == sides[1].theme else None
            nodes[branch.branch] = Node(theme, "", branch.height, branch.support, branch.terms, sides)
        elif sides:
            [node] = sides
            # One line stands for all the branches that hold just these leaves, but a theme's has its own support.
            is_firmer = (branch.support or 0) > (node.support or 0)
            if node.children and branch.branch < first_undone and (is_firmer or branch.branch in tops):
                node.support, node.terms = branch.support, branch.terms
            nodes[branch.branch] = node
    [root] = nodes.values()
    return root


def record_tree(canvas: Canvas, root: Node, **cells: str) -> None:
    """A row for each leaf and join that is drawn, with the number of the join above it."""
    numbers = {id(node): number for number, node in enumerate(root.walk(), 1)}
    parents = {id(child): numbers[id(node)] for node in root.walk() for child in node.children}
    for node in root.walk():
        canvas.record(
            **cells,
            node=numbers[id(node)],
            parent=parents.get(id(node)),
            word=node.word,
            theme=node.theme,
            distance=node.height,
            support=node.support,
        )


def draw_branches(
    canvas: Canvas, root: Node, rows: Mapping[str, float], across: Callable[[float], float]
) -> None:
    """`across` turns a height into an x. Lines of one style are one path."""
    strokes: dict[tuple[int | None, bool], list[tuple[float, float]]] = {}
    for node in root.walk():
        for child in node.children:
            x, y = across(node.height), child.place(rows)
            is_weak = child.support is not None and child.support < HOLDS
            strokes.setdefault((node.theme, False), []).extend([(x, node.place(rows)), (x, y)])
            strokes.setdefault((child.theme, is_weak), []).extend([(x, y), (across(child.height), y)])
    for (theme, is_weak), points in strokes.items():
        canvas.shape(
            Outline(points, [Outline.MOVETO, Outline.LINETO] * (len(points) // 2)),
            Paint(edge=theme_colour(theme) if theme else MUTED, width=1.3, dashes=(2, 2) if is_weak else ()),
        )
