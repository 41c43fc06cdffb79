"""Forests: free attachment in which a newcomer may become a root instead."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks, extended
from ...core.extended import ExtendedFloats
from ...core.seeds import Seed
from ...core.types import Ints
from ...masses.laws import Gamma, Law
from ...masses.scipy_laws import DistributionLike
from ...trees.network import AnyGraph, Network
from ...trees.one_link import refuses_m
from ...trees.output import Result
from ..grow import grow
from ..model import GrowthModel, MassMode, growth_model
from ..pull import Curve
from ..weights import Planting, Weights
from .free import Free

RESTAURANT = "chinese_restaurant_forest"

_refuses_m = refuses_m("cluster_free_graph(n, m), where a 0 in a list m makes a root")


@_refuses_m
def affine_forest(
    n: float,
    *,
    eta: float = 1.0,
    beta: float = 1.0,
    delta: float | None = None,
    planting: Planting = "per_vertex",
    rate: float | None = None,
    law: Law = "gamma",
    mass_mode: MassMode = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | DistributionLike | None = None,
    kernel: Curve | None = None,
    aging: Curve | None = None,
    root_weight: float | None = None,
    initial_graph: AnyGraph | None = None,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Grow a random forest, in which a newcomer may plant a new tree.

    This is `cluster_free_tree`, except that of its own shape β a cluster keeps only
    δ. The rest is *planting mass*, and a newcomer that
    picks it becomes a root (eq. 31 of [1]_).

    Parameters
    ----------
    n : int
        The number of vertices: at most 10⁸ as a graph, and 2³¹ − 1 as arrays.
    eta : float, default 1
        The shape of a member's mass: 0, or from 1e-6 to 1e6.
    beta : float, default 1
        The shape of the own and planting masses together, from 1e-6 to 1e6.
    delta : float, default beta / 2
        The shape of a cluster's own mass, with 0 < delta ≤ beta.
    planting : {"per_vertex", "constant"}, default "per_vertex"
        Every vertex has a planting mass, so a fixed share become roots; or the whole
        forest has one, which gives about log n roots.
    rate : float, optional
        The mean size of a Poisson wave, from 1e-9 to 1e9. None is one vertex per step.
    kernel, aging, root_weight
        As in `cluster_free_tree`, with δ for β. Of the three, only aging scales a
        planting mass, and only a per-vertex one.
    law, mass_mode, arrivals, fitness, initial_graph, create_using, seed
        As in `cluster_free_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices, edges and attributes of `cluster_free_tree`, and
        ``planting_mass`` on each vertex or, if it is constant, in ``G.graph``.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    About 29% of the vertices are roots:

    >>> G = nxc.affine_forest(10_000, seed=1)
    >>> round(nx.number_weakly_connected_components(G) / len(G), 1)
    0.3
    """
    model = growth_model(
        RULE, eta=eta, beta=beta, delta=delta, planting=planting, law=law,
        mass_mode=mass_mode, kernel=kernel, aging=aging, root_weight=root_weight,
    )  # fmt: skip
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


@_refuses_m
def chinese_restaurant_forest(
    n: float,
    *,
    concentration: float = 1.0,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Grow a forest whose trees are the tables of a Chinese restaurant process.

    A guest who finds j others either sits alone, with odds of θ to j, or becomes the
    child of a random one of them (§5.1.4 of [1]_).

    Parameters
    ----------
    n : int
        The number of vertices: at most 10⁸ as a graph, and 2³¹ − 1 as arrays.
    concentration : float, default 1
        θ, which is positive and finite.
    create_using, seed
        As in `cluster_free_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices, edges and attributes of `cluster_free_tree`. Every ``mass``
        is 0 and every ``cluster_mass`` is 1.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> G = nxc.chinese_restaurant_forest(100, concentration=2, seed=1)
    >>> sum(len(table) for table in nx.weakly_connected_components(G))
    100
    """
    return grow(
        restaurant_model(concentration), n, create_using=create_using, seed=seed
    )


def restaurant_model(concentration: Any) -> GrowthModel:
    """The Chinese restaurant, as the forest that it is."""
    theta = checks.positive("concentration", concentration)
    weights = Weights(member=0.0, own=1.0, planting=theta, planting_kind="constant")
    record = {"model": RESTAURANT, "concentration": theta}
    return GrowthModel(RULE, weights, Gamma(), "mean", record)


class Forest(Free):
    name, title = "forest", "Forest with per-vertex planting"
    generator = staticmethod(affine_forest)
    network_generator = None
    scores_networks = False
    plants = True

    def chances(self, tree: Network, masses: ExtendedFloats) -> dict[Any, float]:
        joining, planting = np.split(extended.shares(masses), [len(tree)])
        chances = dict(zip(tree.labels, joining.tolist(), strict=True))
        return chances | {None: float(planting.sum())}

    def allows_zero_beta(self, parent: Ints) -> bool:
        return False


RULE = Forest()
