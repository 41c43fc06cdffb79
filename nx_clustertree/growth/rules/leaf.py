"""Leaf attachment: a newcomer picks a cluster that has a leaf, then such a leaf."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks, extended
from ...core.extended import ExtendedFloats
from ...core.seeds import Seed
from ...core.types import Ints
from ...masses.laws import Law, Mean
from ...masses.scipy_laws import DistributionLike
from ...trees.links import Links
from ...trees.network import AnyGraph, Network
from ...trees.one_link import refuses_m
from ...trees.output import Result
from ..grow import grow
from ..leaf_history import LeafHistory
from ..model import GrowthModel, MassMode, growth_model
from ..pull import Pull
from ..rule import Rule
from ..samplers import general, leaf, ledger
from ..samplers.curves import Curves
from ..samplers.state import Growth
from ..waves import Waves, wave_end
from ..weights import Weights

LeafChoice: TypeAlias = Literal["cluster", "uniform"]

_DEFAULT_RATE = checks.Default(3.0)


@refuses_m("cluster_leaf_graph(n, m)")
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
    leaf_choice: LeafChoice = "cluster",
    initial_graph: AnyGraph | None = None,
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
    leaf_choice : {"cluster", "uniform"}, default "cluster"
        With "uniform", all leaves are equally likely. Masses are then drawn and stored,
        but steer nothing.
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
    model = with_leaf_choice(model, leaf_choice)
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


def cluster_leaf_graph(
    n: float,
    m: float | ArrayLike,
    *,
    eta: float = 1.0,
    beta: float = 0.0,
    rate: float | None = _DEFAULT_RATE,
    law: Law = "gamma",
    mass_mode: MassMode = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | DistributionLike | None = None,
    leaf_choice: LeafChoice = "cluster",
    initial_graph: AnyGraph | None = None,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Grow a random ledger, in which each newcomer links to m leaves.

    A newcomer picks as in `cluster_leaf_tree`, and discards any leaf that it has picked
    already, until it has m or there is no other. A leaf is in the cluster of each
    vertex that it links to, and can be reached through any of them. With uniform choice
    this is Popov's tangle [1]_.

    Parameters
    ----------
    n, initial_graph, create_using
        As in `cluster_free_graph`. A vertex of `initial_graph` that has no edge is in
        no cluster, so cluster choice passes it over, unless no vertex has an edge.
    m : int or sequence of int
        The number of links, from 1, or one such for each vertex in order of birth.
    eta, beta, rate, law, mass_mode, arrivals, fitness, leaf_choice, seed
        As in `cluster_leaf_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices, edges and attributes of `cluster_free_graph`. With ``m=1``, a
        seed gives the edges that it gives `cluster_leaf_tree`.

    Raises
    ------
    ParameterError
        If an argument is out of range, or past the limit on edges.

    References
    ----------
    .. [1] S. Popov, "The Tangle", white paper, 2018.

    Examples
    --------
    With two links each, the leaves settle at about 1.26 times the rate:

    >>> G = nxc.cluster_leaf_graph(20_000, 2, rate=500, leaf_choice="uniform", seed=1)
    >>> 500 < sum(k == 0 for _, k in G.in_degree) < 750
    True
    """
    model = growth_model(RULE, eta=eta, beta=beta, law=law, mass_mode=mass_mode)
    model = with_leaf_choice(model, leaf_choice)
    return grow(
        model, n, m, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


def with_leaf_choice(model: GrowthModel, leaf_choice: Any) -> GrowthModel:
    if checks.choice("leaf_choice", leaf_choice, get_args(LeafChoice)) == "cluster":
        return model
    record = model.record | {"leaf_choice": "uniform"}
    return model._replace(rule=_UniformLeaf(), record=record)


class Leaf(Rule):
    name, title = "leaf", "Leaf attachment"
    generator = staticmethod(cluster_leaf_tree)
    network_generator = staticmethod(cluster_leaf_graph)
    history_class = LeafHistory
    default_beta = 0.0
    siblings_share_a_step = takes_shortcuts = True

    def attach(self, growth: Growth) -> None:
        given = growth.until(growth.given).parent
        if growth.is_plain_tree and np.count_nonzero(given < 0) == 1:
            return leaf.attach(growth)
        if given.max() < 0:  # there is no cluster yet, so the first wave is uniform
            stop = wave_end(growth.step, growth.given)
            _UniformLeaf().attach(wave := growth.until(stop))
            made = wave.parent[len(given) :]
            shapes = growth.weights.of_members(made, growth.fitness)
            drawn = growth.law.draw(shapes, len(made), growth.rng)
            wave.masses.member[len(given) :], growth = (
                drawn,
                replace(growth, given=stop),
            )
        ledger.attach(growth)

    def chances(self, tree: Network, masses: ExtendedFloats) -> dict[Any, float]:
        from_leaf = (tree.in_degree[tree.source] == 0) & (tree.target >= 0)
        if not from_leaf.any():
            return _UniformLeaf().chances(tree, masses)
        source, target = tree.source[from_leaf], tree.target[from_leaf]
        leaves_in = np.bincount(target, minlength=len(tree))
        eligible, each_leaf = leaves_in > 0, np.zeros(len(tree))
        each_leaf[eligible] = extended.shares(masses[eligible]) / leaves_in[eligible]
        leaves, chances = np.unique(source), np.bincount(source, each_leaf[target])
        return {tree.labels[v]: float(chances[v]) for v in leaves.tolist()}

    def allows_zero_beta(self, parent: Ints) -> bool:
        return True

    def picks_clusters_once(self, growth: Growth) -> bool:
        return growth.is_plain_tree

    def most_choice(self, given: Links, step: Ints, wanted: Ints) -> Ints:
        """A wave takes at least as many leaves as any one of its members asks for."""
        _, starts, sizes = np.unique(step[given.n :], True, return_counts=True)
        leaves = given.n - len(np.unique(given.target[given.target >= 0]))
        arrived = np.append(leaves, sizes)[:-1]
        # What is left over is a running total that cannot fall below 0.
        total = np.append(0, arrived - np.maximum.reduceat(wanted, starts)).cumsum()
        left_over = total - np.minimum.accumulate(total)
        return (left_over[:-1] + arrived).repeat(sizes)

    def typical_choice(self, given: int, waves: Waves) -> float:
        return waves.count / max(waves.expected_number, 1)


class _UniformLeaf(Leaf):
    follows_masses = False

    def attach(self, growth: Growth) -> None:
        """This is free attachment with a kernel that is 1 for a leaf, and else 0."""
        weights = Weights(0.0, 1.0)
        curves = Curves(Pull(kernel=lambda k: k == 0), weights, growth.step)
        even = replace(growth, weights=weights, curves=curves, fitness=None)
        general.attach(replace(even, restaurant=None).with_masses(Mean()))

    def chances(self, tree: Network, masses: ExtendedFloats) -> dict[Any, float]:
        leaves = np.flatnonzero(tree.in_degree == 0).tolist()
        return dict.fromkeys(map(tree.labels.__getitem__, leaves), 1 / len(leaves))


RULE = Leaf()
