"""The choices that a rule would have had to make to grow a tree or a network."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.compiled import compiled_loop
from ..core.records import recorded_m
from ..core.types import Array, Floats, Ints
from ..trees.network import Network


class Fault(NamedTuple):
    """A vertex that a rule cannot have placed."""

    vertex: int
    what: str


class History:
    """A graph's growth, where every cluster is eligible.

    A rule that narrows that subclasses this, and overrides all of `over_clusters`,
    `over_members`, `possible_parents` and `_faults`.

    The first `given` vertices are not explained. A later one that had a choice is a
    *chooser*. The methods from `picked` on are for forests, and return one value for
    each chooser. `plants` says whether a newcomer may become a root.
    """

    def __init__(self, tree: Network, step: Array, given: int, plants: bool) -> None:
        self.tree, self.step, self.given, self.plants = tree, step, given, plants

    def _faults(self) -> Iterator[tuple[Array, str]]:
        """Masks of the vertices that break the rule, each with how they do."""
        # In a network, a root is just a newcomer whose given number of links is 0.
        if not self.plants and self.tree.is_forest and not recorded_m(self.tree.graph):
            yield (self.tree.target < 0) & self.is_new, "is a second root"

    @cached_property
    def fault(self) -> Fault | None:
        """The first vertex that breaks the rule."""
        faults = ((mask, what) for mask, what in self._faults() if mask.any())
        return min(
            (Fault(int(mask.argmax()), what) for mask, what in faults), default=None
        )

    @property
    def is_new(self) -> Array:
        return np.arange(len(self.tree)) >= self.given

    @cached_property
    def is_tied_link(self) -> Array:
        """Which links join two vertices of one step, as coarse times make them."""
        source, target = self.tree.source, self.tree.target
        return (target >= 0) & (self.step[source] == self.step[target])

    @cached_property
    def is_tied(self) -> Array:
        """Which vertices have such a link."""
        is_tied = np.zeros(len(self.tree), bool)
        is_tied[self.tree.source[self.is_tied_link]] = True
        return is_tied

    @cached_property
    def wave(self) -> Ints:
        """Each vertex's wave: 0 if it is given, and then its rank among the steps."""
        begins = np.append(False, self.step[1:] != self.step[:-1])[: len(self.tree)]
        begins[: self.given] = False
        return begins.cumsum()

    @cached_property
    def sizes(self) -> Ints:
        """The number of vertices in each wave."""
        return np.bincount(self.wave)

    @cached_property
    def seen(self) -> Ints:
        """For each vertex, how many were born before its wave."""
        return (self.sizes.cumsum() - self.sizes)[self.wave]

    @cached_property
    def choosers(self) -> slice:
        """The newcomers, less a first wave that could only attach to a lone root."""
        has_choice = self.given != 1 or self.plants
        return slice(int(self.sizes[: 1 if has_choice else 2].sum()), len(self.tree))

    @property
    def picked(self) -> Ints:
        """The vertex whose cluster was picked, or −1 for planting mass."""
        return self.tree.target[self.choosers]

    @property
    def possible_parents(self) -> Ints:
        """How many vertices there were to attach to."""
        return self.seen[self.choosers]

    @property
    def log_chance_within_clusters(self) -> float:
        """The log probability of the parents, given the clusters that were picked."""
        return 0.0

    @property
    def has_waves(self) -> bool:
        """Whether any two vertices chose together."""
        return bool((self.earlier_in_wave > 0).any())

    @property
    def earlier_in_wave(self) -> Ints:
        return (np.arange(len(self.tree)) - self.seen)[self.choosers]

    def earlier_with_same(self, picks: Ints) -> Floats:
        """How many earlier arrivals of the same wave have the same entry of `picks`."""
        ones, place, n = np.ones(len(picks)), np.arange(len(picks)), len(self.tree)
        before_wave = _sums_seen(picks, ones, place - self.earlier_in_wave, n)
        return _sums_seen(picks, ones, place, n) - before_wave

    def members_picked(self, values: Floats) -> Floats:
        """The sum of `values` over the picked cluster's members, as the wave began."""
        parent = self.tree.target
        return _sums_seen(parent, values, self.seen, len(parent))[self.choosers]

    def over_members(self, values: Floats) -> Floats:
        """The sum of `values` over the members of all eligible clusters."""
        return self.over_clusters(np.where(self.tree.target >= 0, values, 0.0))

    def over_clusters(self, values: Floats) -> Floats:
        """The sum of `values` over the owners of all eligible clusters."""
        return values.cumsum()[self.seen[self.choosers] - 1]


def _sums_seen(group: Ints, values: Floats, seen: Ints, n: int) -> Floats:
    """For each i, the sum of the first ``seen[i]`` values that are in i's group."""
    sums, running = np.empty(len(group)), np.zeros(n + 1)
    _accumulate.over(len(group) // 4)(
        group, np.ascontiguousarray(values), seen, running, sums
    )
    return sums


@compiled_loop
def _accumulate(
    group: Ints, values: Floats, seen: Ints, running: Floats, sums: Floats
) -> None:
    """Keep a `running` total for each group, and read it off as each i is reached."""
    added = 0
    for i in range(len(group)):
        while added < seen[i]:
            running[group[added]] += values[added]
            added += 1
        sums[i] = running[group[i]]
