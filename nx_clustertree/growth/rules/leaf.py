"""Leaf attachment: a newcomer picks a cluster that has a leaf, then such a leaf."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks, extended
from ...core.extended import ExtendedFloats
from ...core.seeds import Seed
from ...core.types import Array, Floats, Ints
from ...masses.laws import Law
from ...masses.scipy_laws import DistributionLike
from ...trees.output import Result
from ...trees.rooted import AnyTree, Rooted
from ...trees.walks import sum_over_children
from ..grow import grow
from ..history import History
from ..model import MassMode, growth_model
from ..rule import Rule
from ..samplers import leaf
from ..samplers.state import Growth

_DEFAULT_RATE = checks.Default(3.0)


def cluster_leaf_tree(
    n: float,
    *,
    eta: float = 1.0,
    beta: float = 0.0,
    rate: float | None = _DEFAULT_RATE,
    law: Law = "gamma",
    mass_mode: MassMode = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | DistributionLike | None = None,
    initial_graph: AnyTree | None = None,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Grow a random tree in which only leaves can gain children.

    A newcomer picks a cluster (a set of siblings) that still has a leaf, with
    probability proportional to the mass of the whole cluster, and attaches to one of
    its leaves uniformly [1]_. The tree branches only where a leaf receives several
    vertices of one wave.

    Parameters
    ----------
    n : int
        The number of vertices: at most 10⁸ as a graph, and 2³¹ − 1 as arrays.
    eta : float, default 1
        The shape of a member's mass: 0, or from 1e-6 to 1e6.
    beta : float, default 0
        The shape of a cluster's own mass, in the same range. Not both may be 0.
    rate : float or None, default 3
        The mean size of a Poisson wave, from 1e-9 to 1e9. None is one vertex per step,
        which gives a path.
    law, mass_mode, arrivals, fitness, initial_graph, create_using, seed
        As in `cluster_free_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices, edges and attributes of `cluster_free_tree`.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    The paper's own algorithm redraws the masses at every step:

    >>> G = nxc.cluster_leaf_tree(50, mass_mode="redrawn", seed=1)
    >>> all(len({G.nodes[v]["step"] for v in G.pred[p]}) <= 1 for p in G)
    True
    >>> list(nxc.cluster_leaf_tree(4, arrivals=[1, 0, 2]).edges)
    [(1, 0), (2, 1), (3, 1)]
    """
    model = growth_model(RULE, eta=eta, beta=beta, law=law, mass_mode=mass_mode)
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


class LeafHistory(History):
    """A tree's growth, where a cluster is eligible while it has a leaf."""

    def _faults(self) -> Iterator[tuple[Array, str]]:
        parent = self.tree.parent
        yield (parent < 0) & (np.arange(len(parent)) > 0), "is a second root"
        yield self.is_tied & self.is_new, "has the same time as its parent"
        too_late = (parent >= 0) & (self.wave > self._taken[parent])
        yield too_late, "attaches to a vertex that was no longer a leaf"

    @property
    def picked(self) -> Ints:
        return self.tree.parent[super().picked]

    @property
    def possible_parents(self) -> Ints:
        taken_before = np.bincount(self._taken + 1, minlength=len(self.sizes)).cumsum()
        return super().possible_parents - taken_before[self.wave[self.choosers]]

    @property
    def log_chance_within_clusters(self) -> float:
        parent, waves = self.tree.parent, len(self.sizes) + 1
        # Sorted by cluster and then by when they were taken, leaves are a run.
        members = np.sort(parent.astype(np.int64) * waves + self._taken)
        now = np.sort(self.picked.astype(np.int64) * waves + self.wave[self.choosers])
        last = members.searchsorted((now // waves + 1) * waves)
        return -float(np.log(last - members.searchsorted(now)).sum())

    def members_picked(self, values: Floats) -> Floats:
        # A cluster's members all arrive in one wave, so it never grows afterwards.
        return sum_over_children(self.tree.parent, values)[self.picked]

    def over_members(self, values: Floats) -> Floats:
        return self.over_clusters(sum_over_children(self.tree.parent, values))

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
        ufunc.at(result, self.tree.parent, values)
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


class Leaf(Rule):
    name, title = "leaf", "Leaf attachment"
    generator = staticmethod(cluster_leaf_tree)
    history_class = LeafHistory
    default_beta = 0.0
    siblings_share_a_step = takes_shortcuts = True

    def attach(self, growth: Growth) -> None:
        leaf.attach(growth)

    def chances(self, tree: Rooted, masses: ExtendedFloats) -> dict[Any, float]:
        if len(tree) == 1:
            return {tree.labels[0]: 1.0}
        leaves, leaves_in = np.flatnonzero(tree.in_degree == 0), tree.leaf_children
        eligible = leaves_in > 0
        each_leaf = np.zeros(len(tree))
        each_leaf[eligible] = extended.shares(masses[eligible]) / leaves_in[eligible]
        labels = map(tree.labels.__getitem__, leaves.tolist())
        return dict(zip(labels, each_leaf[tree.parent[leaves]].tolist(), strict=True))

    def allows_zero_beta(self, parent: Ints) -> bool:
        return True


RULE = Leaf()
