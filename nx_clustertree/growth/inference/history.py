"""The choices that a growth rule would have had to make to grow a tree."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.compiled import chunks, kernel
from ...core.types import Array, Floats, Ints
from ...trees.rooted import Rooted


class History:
    """A tree under the free or the forest rule.

    The `born` vertices of the first step are given. Every later one is a *newcomer*
    that picks a cluster, and each method returns one value for each newcomer.
    """

    def __init__(self, tree: Rooted, rule: str) -> None:
        self.tree, self.rule = tree, rule
        self.step: Array = tree.arrival
        begins = np.append(True, self.step[1:] != self.step[:-1])[: len(tree)]
        self.wave: Ints = begins.cumsum() - 1
        """Each vertex's step, with the empty ones left out."""
        self.sizes: Ints = np.bincount(self.wave)
        self.born = int(self.sizes[:1].sum())
        self.seen: Ints = np.flatnonzero(begins)[self.wave]
        """For each vertex, how many were born before its wave."""
        self.newcomers = slice(self.born, len(tree))

    @property
    def picked(self) -> Ints:
        """The vertex whose cluster was picked, or −1 for planting mass."""
        return self.tree.parent[self.newcomers]

    @property
    def log_chance_within_clusters(self) -> float:
        """The log probability of the parents, given the clusters that were picked."""
        return 0.0

    @property
    def has_waves(self) -> bool:
        """Whether any two newcomers chose together."""
        return bool((self.earlier_in_wave > 0).any())

    @property
    def earlier_in_wave(self) -> Ints:
        return (np.arange(len(self.tree)) - self.seen)[self.newcomers]

    @property
    def earlier_with_same_pick(self) -> Floats:
        """How many earlier arrivals of the same wave picked the same cluster."""
        picked, n = self.picked, len(self.tree)
        ones, place = np.ones(len(picked)), np.arange(len(picked))
        before_wave = _sums_seen(picked, ones, place - self.earlier_in_wave, n)
        return _sums_seen(picked, ones, place, n) - before_wave

    def members_picked(self, values: Floats) -> Floats:
        """The sum of `values` over the picked cluster's members, as the wave began."""
        parent = self.tree.parent
        return _sums_seen(parent, values, self.seen, len(parent))[self.newcomers]

    def over_members(self, values: Floats) -> Floats:
        """The sum of `values` over the members of all eligible clusters."""
        return self.over_clusters(np.where(self.tree.parent >= 0, values, 0.0))

    def over_clusters(self, values: Floats) -> Floats:
        """The sum of `values` over the owners of all eligible clusters."""
        return values.cumsum()[self.seen[self.newcomers] - 1]

    @cached_property
    def fault(self) -> Fault | None:
        """The first vertex that the rule cannot have placed."""
        found = [
            Fault(int(mask.argmax()), *words)
            for mask, *words in self._faults()
            if mask.any()
        ]
        return min(found, default=None)

    def _faults(self) -> list[tuple[Array, str, str]]:
        parent, is_new = self.tree.parent, self.wave > 0
        too_coarse = is_new & (parent >= 0) & (self.wave == self.wave[parent])
        faults = [(too_coarse, "has the same time as its parent", TOO_COARSE)]
        if self.rule != "forest":
            faults.append((is_new & (parent < 0), "is a second root", ""))
        return faults


TOO_COARSE = (
    "the times are too coarse, as a vertex must arrive after its parent. Use finer "
    "times, or sort the rows by arrival and give from_table no times"
)


class Fault(NamedTuple):
    vertex: int
    what: str
    remedy: str
    """Empty where another rule may do."""


def _sums_seen(group: Ints, values: Floats, seen: Ints, n: int) -> Floats:
    """For each i, the sum of the first ``seen[i]`` values that are in i's group."""
    sums, running, added = np.empty(len(group)), np.zeros(n + 1), 0
    loop, values = _accumulate.over(len(group) // 2), np.ascontiguousarray(values)
    for start, stop in chunks(0, len(group)):
        added = loop(start, stop, added, group, values, seen, running, sums)
    return sums


@kernel
def _accumulate(
    start: int,
    stop: int,
    added: int,
    group: Ints,
    values: Floats,
    seen: Ints,
    running: Floats,
    sums: Floats,
) -> int:
    for i in range(start, stop):
        while added < seen[i]:
            running[group[added]] += values[added]
            added += 1
        sums[i] = running[group[i]]
    return added
