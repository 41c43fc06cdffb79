"""Picks in bulk, from the masses of a growth whose links are yet to be made.

A pick is a vertex, for its own mass, or ~i for link i, which leads to its target.
`ByMass` counts links and vertices from the first, and `ByAge` back from the newest.
"""

import numpy as np

from ...core import extended
from ...core.types import Floats, Ints
from .curves import Ages, aging
from .lookup import Lookup
from .state import Growth


class _Line:
    """Masses laid end to end."""

    def __init__(self, masses: Floats, are_equal: bool, picks: int) -> None:
        self._each: float | None = max(masses[0], 0.0)
        if not are_equal and masses.max() > max(masses.min(), 0):
            self._each, self._sums = None, np.maximum(masses, 0.0)
            self._lookup = Lookup(self._sums.cumsum(out=self._sums), picks)

    def length(self, count: int) -> float:
        """That of the first `count` masses."""
        return self._sums[count - 1] if self._each is None else count * self._each

    def find(self, points: Floats) -> Ints:
        if self._each is None:
            return self._lookup(points)
        return (points * (1 / (self._each or 1.0))).astype(np.int64)


class ByMass:
    """Picks in proportion to the masses."""

    def __init__(self, growth: Growth) -> None:
        self._rng, self._links = growth.rng, growth.links
        (member, own, _), picks = growth.masses, len(growth.parent)
        self._members = _Line(member, growth.is_even, picks)
        self._owns = _Line(own, growth.is_even, picks)

    def total(self, count: int) -> float:
        """The mass of the first `count` vertices."""
        return self._owns.length(count) + self._members.length(self._links.first[count])

    def pick(self, count: int, among: int, seen: int) -> tuple[Ints, float]:
        """Picks `among` the first vertices, of which `seen` have made their links."""
        points, own_total = self._rng.random(count), self._owns.length(among)
        points *= self.total(among)
        own = np.flatnonzero(points < own_total)
        owners = self._owns.find(points[own])
        points -= own_total
        points[own] = 0.0
        picks = self._members.find(points)
        # The links that are made are followed here, where cache misses overlap. One
        # that leads nowhere turns into link 0, the first root's stub, to be discarded.
        unmade = np.flatnonzero(picks >= self._links.first[seen])
        targets = np.maximum(self._links.target.take(picks, mode="clip"), ~0)
        targets[unmade], targets[own] = ~picks[unmade], owners
        return targets, 1.0


class ByAge:
    """Picks in proportion to even masses times a bound on their aging.

    With one vertex at each step, how far back a pick lies gives the least age of the
    cluster that it leads to, whichever newcomer takes it. The picks fall in bands that
    each share one bound.
    """

    def __init__(self, growth: Growth, ages: Ages) -> None:
        self._rng, self._first = growth.rng, growth.links.first
        vertices, links = _bands(len(growth.step) - 1), _bands(len(growth.parent))
        self._edges = np.append(-links[:0:-1], vertices)
        # A link's target is older than its source.
        ages_of_links = links[-2::-1] // growth.links.counts.max() + 2
        least = np.append(ages_of_links, vertices[:-1] + 1).clip(1, vertices[-1])
        bounds = (aging(ages, age, True) for age in least.tolist())
        self._bounds = np.array([extended.ratio(x, ages.peak) for x in bounds])
        member, own, _ = growth.masses
        masses = np.where(self._edges[:-1] < 0, member[0], own[0])
        self._widths = np.diff(self._edges)
        self._weights = masses * self._widths * self._bounds

    def _reached(self, count: int) -> slice:
        """The bands that hold the newest `count` vertices and their links."""
        low, high = self._edges.searchsorted([1 - self._first[count], count])
        return slice(low - 1, high)

    def total(self, count: int) -> float:
        return self._weights[self._reached(count)].sum()

    def pick(self, count: int, among: int, seen: int) -> tuple[Ints, Floats]:
        """The picks, and their bounds as shares of the aging's peak."""
        sums = self._weights[reached := self._reached(among)].cumsum()
        band = Lookup(sums, count)(self._rng.random(count) * sums[-1])
        band += reached.start
        inside = self._rng.random(count) * self._widths.take(band)
        return self._edges.take(band) + inside.astype(np.int64), self._bounds.take(band)


def _bands(count: int) -> Ints:
    """Edges from 0 to `count`, each about an eighth beyond the one before."""
    edges = 1.125 ** np.arange(6 * count.bit_length() + 1)
    return np.unique(np.append(0, edges.clip(0, count).astype(np.int64)))
