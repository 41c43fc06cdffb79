"""The choices that the leaf rule would have had to make to grow a tree."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..core.types import Array, Floats, Ints
from ..trees.walks import sum_over_children
from .history import History


class LeafHistory(History):
    """A tree's growth, where a cluster is eligible while it has a leaf."""

    def _faults(self) -> Iterator[tuple[Array, str]]:
        parent = self.tree.target
        yield (parent < 0) & (np.arange(len(parent)) > 0), "is a second root"
        yield self.is_tied & self.is_new, "has the same time as its parent"
        too_late = (parent >= 0) & (self.wave > self._taken[parent])
        yield too_late, "attaches to a vertex that was no longer a leaf"

    @property
    def picked(self) -> Ints:
        return self.tree.target[super().picked]

    @property
    def possible_parents(self) -> Ints:
        taken_before = np.bincount(self._taken + 1, minlength=len(self.sizes)).cumsum()
        return super().possible_parents - taken_before[self.wave[self.choosers]]

    @property
    def log_chance_within_clusters(self) -> float:
        parent, waves = self.tree.target, len(self.sizes) + 1
        # Sorted by cluster and then by when they were taken, leaves are a run.
        members = np.sort(parent.astype(np.int64) * waves + self._taken)
        now = np.sort(self.picked.astype(np.int64) * waves + self.wave[self.choosers])
        last = members.searchsorted((now // waves + 1) * waves)
        return -float(np.log(last - members.searchsorted(now)).sum())

    def members_picked(self, values: Floats) -> Floats:
        # A cluster's members all arrive in one wave, so it never grows afterwards.
        return sum_over_children(self.tree.target, values)[self.picked]

    def over_members(self, values: Floats) -> Floats:
        return self.over_clusters(sum_over_children(self.tree.target, values))

    def over_clusters(self, values: Floats) -> Floats:
        owners, first, stop = self._eligible
        totals = _sums_over_spans(first, stop, values[owners], len(self.sizes) + 1)
        return totals[self.wave[self.choosers]]

    @cached_property
    def _taken(self) -> Ints:
        """The wave of each vertex's first child: the last to see it as a leaf."""
        return self._over_children(np.minimum, self.wave, len(self.sizes))

    @cached_property
    def _eligible(self) -> tuple[Ints, Ints, Ints]:
        """The clusters, and the range of waves that could pick each."""
        owners = np.flatnonzero(self.tree.in_degree)
        emptied = self._over_children(np.maximum, self._taken, 0)
        return owners, self._taken[owners] + 1, emptied[owners] + 1

    def _over_children(self, ufunc: np.ufunc, values: Ints, default: int) -> Ints:
        result = np.full(len(self.tree) + 1, default)  # roots use the spare last entry
        ufunc.at(result, self.tree.target, values)
        return result[:-1]


def _sums_over_spans(first: Ints, stop: Ints, values: Floats, n: int) -> Floats:
    """For each i < n, the sum of the values with first ≤ i < stop.

    Each span is cut into aligned blocks of 1, 2, 4, … places. A running total would be
    simpler, but subtracting a large mass from it would wipe out the small ones.
    """
    levels: list[Array] = []
    while (left := first < stop).any():
        first, stop, values = first[left], stop[left], values[left]
        odd_first, odd_stop = first & 1, stop & 1
        size = (n >> len(levels)) + 1
        levels.append(
            np.bincount(first, values * odd_first, size)
            + np.bincount(stop - 1, values * odd_stop, size)
        )
        first, stop = (first + 1) >> 1, stop >> 1
    totals = np.zeros((n >> len(levels)) + 1)
    for blocks in reversed(levels):
        totals = totals.repeat(2)[: len(blocks)] + blocks
    return totals
