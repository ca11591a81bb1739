"""How much a share varies, where posts come in clusters: those of one author or larger unit, and the copies of a text.

The variance is the delete-one-cluster jackknife's, which one large cluster does not shrink (MacKinnon, Nielsen and
Webb 2023). Crossed kinds of cluster add what they hold beyond the first kind (Cameron, Gelbach and Miller 2011).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordtide.analysis.shared.arrays import Floats, Integers

NONE = -1
"""The code of a post that has no author, value or cluster."""


class Estimate(NamedTuple):
    """Each has a row for a cell and a column for a measure."""

    share: Floats
    posts: Floats
    """The effective sample size: so many independent posts would vary as much."""
    df: Floats
    """The degrees of freedom of that variance. Two paired cells have one row of them, for their difference."""


class _Pieces:
    """The part of each cluster that lies in each cell. Sums are multiplied out, so only the yeses cost time."""

    def __init__(self, design: "Design", clusters: Integers) -> None:
        posts = np.flatnonzero(clusters != NONE)
        keys = clusters[posts].astype(np.int64) * design.cells + design.cell[posts]
        keys, piece = np.unique(keys, return_inverse=True)
        self.cluster, self.cell = np.divmod(keys, design.cells)
        self.size = size = np.bincount(piece, design.weight[posts], len(keys))
        self.count = np.bincount(self.cell, minlength=design.cells)
        self.concentration = np.bincount(self.cell, size**2, design.cells).astype(np.float64)[:, None]
        """The chance that two of a cell's posts are of one cluster."""
        scale = _ratio(np.ones(len(keys)), np.where(size < 1 - 1e-9, 1 - size, 0))
        self._scaled = size * scale
        self._sums = csr_array(
            (design.weight[posts] * scale[piece], (piece, posts)), shape=(len(keys), len(clusters))
        )
        self._cells = csr_array(
            (np.ones(len(keys)), (self.cell, np.arange(len(keys)))), shape=(design.cells, len(keys))
        )

    def squares(self, values: csr_array, means: Floats) -> Floats:
        """By cell, the sum of the squared moves of its mean, as each cluster is left out."""
        sums, sized = self._sums @ values, csr_array(self._cells * self._scaled)
        return np.asarray(
            (self._cells @ sums.power(2)).toarray()
            - 2 * means * (sized @ sums).toarray()
            + means**2 * (sized @ self._scaled)[:, None]
        )

    def products(self, values: csr_array, means: Floats) -> Floats:
        """Between two cells, the sum of the products of those moves."""
        first = np.flatnonzero(np.diff(self.cluster) == 0)
        a, b = (self._sums[side] @ values for side in (first, first + 1))
        size_a, size_b = self._scaled[first], self._scaled[first + 1]
        return np.asarray(
            a.multiply(b).sum(axis=0)
            - means[1] * (size_b @ a)
            - means[0] * (size_a @ b)
            + means[0] * means[1] * np.sum(size_a * size_b)
        )


class Design:
    """Posts in cells, such as a group's weeks. `values` have a row for each post and a column for each measure.

    `cell` numbers the cells from 0, and none is empty. Each of `clusterings` has a code for each post. The first is
    that of the units, of which every post has one. In the others a post may have NONE.
    """

    def __init__(self, cell: Integers, clusterings: Sequence[Integers], weight: Floats | None = None) -> None:
        self.cell, self.cells = cell, int(cell.max()) + 1
        weight = np.ones(len(cell)) if weight is None else weight
        self.weight = weight / np.bincount(cell, weight)[cell]
        self.posts = np.bincount(cell)
        self._weights = csr_array((weight, (cell, np.arange(len(cell)))))
        self._independent = np.bincount(cell, self.weight**2)[:, None]
        self._units = _Pieces(self, clusterings[0])
        self.units = self._units.count
        self.effective_units = 1 / self._units.concentration[:, 0]
        """So many units of one size would be as concentrated."""
        self._crossed = [
            (_Pieces(self, whole), _Pieces(self, within))
            for clusters in clusterings[1:]
            for whole, within in _crossing(clusters, clusterings[0])
        ]
        self._jackknife = (1 - 1 / self.units)[:, None]

    def means(self, values: csr_array) -> Floats:
        return np.asarray((self._weights @ values).toarray() / self._weights.sum(axis=1)[:, None])

    def variances(self, values: csr_array) -> Floats:
        """The cluster-robust variance of each cell's mean, for values of any size. It is 0 with a single unit."""
        return _total(self._components(values, self.means(values)))

    def shares(self, matches: csr_array) -> Estimate:
        """Each cell's share of yeses, on its own."""
        share = self.means(matches).clip(0, 1)
        own, pooled = self._inverse_sizes(share, self._components(matches, share))
        larger = np.maximum(own, pooled)
        beyond = (larger - pooled) ** 2 / _df(self._units.concentration)
        return Estimate(share, 1 / larger, self._satterthwaite(larger, pooled, beyond))

    def paired_shares(self, matches: csr_array) -> Estimate:
        """The shares of two cells, as precise as they are for their difference.

        An author who always writes of a thing raises both sides, and so leaves the difference as it is.
        """
        share = self.means(matches).clip(0, 1)
        components = self._components(matches, share)
        shared = self._units.products(matches, share)
        for (whole, within), added in zip(self._crossed, components[1:], strict=True):
            beyond = whole.products(matches, share) - within.products(matches, share)
            shared += np.minimum(beyond, np.sqrt(added.clip(0).prod(axis=0)))
        shared *= np.sqrt(self._jackknife.prod())
        left = 1 - _ratio(2 * shared, _total(components).sum(axis=0))
        own, pooled = self._inverse_sizes(share, components)
        larger = np.maximum(own, pooled)
        beyond = (larger - pooled) ** 2 / _df(self._units.concentration)
        df = self._satterthwaite(*(part.sum(axis=0) for part in (larger, pooled, beyond)))
        return Estimate(share, 1 / np.maximum(larger * left, self._independent), df)

    def _satterthwaite(self, variance: Floats, pooled: Floats, beyond: Floats) -> Floats:
        """The degrees of freedom of a variance. Its pooled part rests on all units, and the rest on a cell's own."""
        units = self._units
        sizes = np.bincount(units.cluster, units.size / units.concentration[units.cell, 0])
        of_all = _df(np.sum((sizes / sizes.sum()) ** 2))
        return np.clip(variance**2 / (pooled**2 / of_all + beyond), 1, of_all)

    def _components(self, values: csr_array, means: Floats) -> list[Floats]:
        """The variance among the units, and what each crossed kind of cluster adds to it."""
        added = [
            whole.squares(values, means) - within.squares(values, means) for whole, within in self._crossed
        ]
        return [self._jackknife * squares for squares in (self._units.squares(values, means), *added)]

    def _inverse_sizes(self, share: Floats, components: list[Floats]) -> tuple[Floats, Floats]:
        """1 over the effective sample size: by a cell's own clusters, and as those of all cells suggest.

        A cell that misses the few authors who write of a thing has a low share, and no spread to warn of it. The
        intraclass correlation of all cells together does (Donner and Klar 2000).
        """
        spread = share * (1 - share)
        pairs = [self._units.concentration - self._independent]
        pairs += [whole.concentration - within.concentration for whole, within in self._crossed]
        excess = [components[0] - spread * self._independent, *components[1:]]
        # A cell has a say by its effective number of units, so that one bot does not speak for all.
        effective = self.effective_units[:, None]
        weight = np.where(self.units[:, None] > 1, effective * (effective - 1), 0)
        pooled = self._independent + sum(
            chance * _correlation(weight * more, weight * spread * chance.clip(0))
            for chance, more in zip(pairs, excess, strict=True)
        )
        own = _ratio(_total(components), np.where(spread > 1e-12, spread, 0))
        return own.clip(self._independent, 1), pooled.clip(self._independent, 1)


def _df(concentration: Floats) -> Floats:
    """One less than the number of equal clusters that are as concentrated."""
    return np.maximum(1 / concentration - 1, 1)


def _crossing(clusters: Integers, units: Integers) -> list[tuple[Integers, Integers]]:
    """The clusters that span several units, and their parts within one. Nothing if there are none."""
    has = clusters != NONE
    base = int(units.max()) + 1
    keys, part = np.unique(clusters[has].astype(np.int64) * base + units[has], return_inverse=True)
    spans = np.bincount(keys // base)[clusters[has]] > 1
    within = np.full(len(clusters), NONE)
    within[has] = np.where(spans, part, NONE)
    return [(np.where(within != NONE, clusters, NONE), within)] if spans.any() else []


def _total(components: list[Floats]) -> Floats:
    return np.asarray(np.clip(components, 0, None).sum(axis=0))


def _correlation(excess: Floats, if_alike: Floats) -> Floats:
    """By measure, how alike a cluster's posts are. Where nothing tells, they count as one."""
    most = if_alike.sum(axis=0)
    return np.where(most > 1e-12, _ratio(excess.sum(axis=0), most).clip(0, 1), 1)


def _ratio(part: Floats, whole: Floats) -> Floats:
    """0 where the whole is."""
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0)
