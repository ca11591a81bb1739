"""Shares from a stratified sample of codes, with intervals that hold when a stratum shows no error at all.

The estimate is that of stratified prediction-powered inference (Angelopoulos et al., 2023; Fisch et al., 2024): the
measure's own share, less its false alarms, plus its misses. Those papers' normal interval has no width where a
sample shows no miss, which is the rule for a rare measure. So each of the two rates has a mid-p interval that allows
for one more post of the largest weight, as Fay and Kim (2017) give for weighted counts, and the two are joined by
the method of variance estimates recovery (MOVER; Zou and Donner, 2008).
"""

from collections.abc import Iterable, Sequence
from math import hypot, sqrt
from typing import NamedTuple

from scipy.optimize import brentq
from scipy.special import betainc, ndtri

from wordtide.analysis.shares.settings import ALPHA

_Z = float(ndtri(1 - ALPHA / 2))


class Cell(NamedTuple):
    """Posts that all had the same chance to be drawn, and the codes of those that were."""

    is_yes: bool
    """What the measure says of them."""
    posts: int
    coded: int
    yeses: float
    """The sum of the codes."""
    skipped: int = 0
    """Those that a coder came to and left blank."""
    part: float = 1.0
    """How much of each post this draw answers for, where others could have taken it too."""
    tied: int = 0
    """The coded posts on which the coders are split. Each is half a yes."""

    @property
    def mass(self) -> float:
        return self.posts * self.part


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        ends = self.low * factor, self.high * factor
        return Estimate(self.value * factor, min(ends), max(ends))

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(*(min(max(number, least), most) for number in self))


def added(estimates: Iterable[Estimate]) -> Estimate:
    """The sum of independent estimates, by MOVER."""
    parts = list(estimates)
    value = sum(part.value for part in parts)
    return Estimate(
        value,
        value - hypot(*(part.value - part.low for part in parts)),
        value + hypot(*(part.high - part.value for part in parts)),
    )


def corrected_share(cells: Sequence[Cell]) -> Estimate:
    """The share of the cells' posts that the coders would say yes of."""
    return added(_true_posts(cells)).times(1 / sum(cell.mass for cell in cells)).within(0, 1)


def precision(cells: Sequence[Cell]) -> Estimate | None:
    """None if no post that the measure says yes of is coded."""
    yeses = [cell for cell in cells if cell.is_yes]
    return _rate(yeses, 1) if any(cell.coded for cell in yeses) else None


def recall(cells: Sequence[Cell]) -> Estimate | None:
    """None if a side has posts and no code, or the coders have said yes of none."""
    sides = {cell.is_yes for cell in cells}
    found, missed = _true_posts(cells)
    if sides != {cell.is_yes for cell in cells if cell.coded} or not found.value + missed.value:
        return None
    value = found.value / (found.value + missed.value)

    # Fieller's way: a recall is plausible while the interval of this balance holds 0.
    def balance(share: float) -> Estimate:
        return added([found.times(1 - share), missed.times(-share)])

    def end(side: int, outer: float) -> float:
        def bound(share: float) -> float:
            return balance(share)[side]

        inner = value + (outer - value) * 1e-9
        if bound(outer) * (outer - 0.5) >= 0:
            return outer
        return brentq(bound, outer, inner) if bound(outer) * bound(inner) < 0 else value

    return Estimate(value, end(1, 0), end(2, 1))


def among_posts_like_these(share: Estimate, effective_posts: float) -> Estimate:
    """With the chance in who posted added: Wilson's interval on so many independent posts."""
    pull = _Z**2 / effective_posts
    centre = (share.value + pull / 2) / (1 + pull)
    reach = sqrt(pull * share.value * (1 - share.value) + pull**2 / 4) / (1 + pull)
    return added([share, Estimate(0, centre - reach - share.value, centre + reach - share.value)]).within(
        0, 1
    )


def _true_posts(cells: Sequence[Cell]) -> list[Estimate]:
    """How many the coders would say yes of, among the measure's yeses and among its noes."""
    sides = {answer: [cell for cell in cells if cell.is_yes == answer] for answer in (True, False)}
    return [_rate(side, answer).times(sum(cell.mass for cell in side)) for answer, side in sides.items()]


def _rate(cells: Sequence[Cell], unchecked: float) -> Estimate:
    """The coders' share of yeses. The ends allow for any answer in a cell without codes, and on a skip or a tie."""
    seen = [cell for cell in cells if cell.coded]
    if not seen:
        return Estimate(unchecked, 0, 1)
    mass = sum(cell.mass for cell in seen)
    known = mass / sum(cell.mass for cell in cells)
    value = sum(cell.mass * cell.yeses / cell.coded for cell in seen) / mass
    reached = [cell._replace(coded=cell.coded + cell.skipped) for cell in seen]
    low = _upper_end([cell._replace(yeses=cell.coded - cell.yeses + cell.tied / 2) for cell in reached])
    high = _upper_end([cell._replace(yeses=cell.yeses + cell.skipped + cell.tied / 2) for cell in reached])
    return Estimate(value, min(value, known * (1 - low)), max(value, known * high + 1 - known))


def _upper_end(cells: Sequence[Cell]) -> float:
    """The mid-p limit, from two beta distributions: the sample with one more no, and with one more yes.

    For one cell of countless posts it is the binomial's own mid-p limit. A census has no width.
    """
    mass = sum(cell.mass for cell in cells)
    rate = sum(cell.mass * cell.yeses / cell.coded for cell in cells) / mass
    variance = sum(_variance(cell, rate) for cell in cells) / mass**2
    # What one more code would stand for, with the correction for a finite population.
    weight = max(cell.mass / cell.coded * sqrt(1 - cell.coded / cell.posts) for cell in cells) / mass
    if not weight or rate >= 1:
        return min(rate, 1)
    shapes = []
    for extra in (0, 1):
        mean = (rate + extra * weight) / (1 + weight)
        spread = (variance + weight**2 * abs(extra - rate)) / (1 + weight) ** 2
        size = mean * (1 - mean) / spread + 1 if spread else 1
        shapes.append((mean * size, (1 - mean) * size))

    def beyond(end: float) -> float:
        return sum(1 - betainc(a, b, end) if a else 0 for a, b in shapes) / 2 - ALPHA / 2

    return brentq(beyond, 0, 1)


def _variance(cell: Cell, pooled: float) -> float:
    """That of a cell's estimated yeses. A lone code has no spread of its own, so it is set against all."""
    rate = cell.yeses / cell.coded
    spread = rate * (1 - rate) / (cell.coded - 1) if cell.coded > 1 else (rate - pooled) ** 2
    return cell.mass**2 * spread * (1 - cell.coded / cell.posts)
