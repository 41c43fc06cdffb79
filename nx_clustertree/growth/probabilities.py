"""Where the next vertex would attach."""

from typing import Any

import numpy as np

from ..core import extended
from ..core.checks import ParameterError
from ..core.extended import ExtendedFloats
from ..core.runtime import allows_underflow
from ..core.types import Floats
from ..trees.network import AnyGraph, Network, as_network
from .model import GrowthModel
from .provenance import EDITED, recorded_model
from .stored import fitness_of, stored_planting


@allows_underflow
def attachment_probabilities(G: AnyGraph) -> dict[Any, float]:
    """Where the first vertex of the next step would attach, under G's own model.

    Intrinsic masses are read from the graph. Redrawn ones are averaged over. In a
    network, these are the chances of the first of its picks.

    Parameters
    ----------
    G : networkx graph, TreeArrays or GraphArrays
        From one of the growth generators. To ask about another graph, adopt it first,
        as in the example.

    Returns
    -------
    dict
        The probability of each eligible parent. The key None stands for a new root.

    Raises
    ------
    ParameterError
        If `G` records no growth model or no longer fits it; if its kernel or aging was
        a function, which is not recorded; or if its masses are redrawn from a scipy
        distribution, for which there is no formula.

    Examples
    --------
    >>> tree = nx.DiGraph([(1, 0), (2, 0), (3, 1), (4, 1), (5, 1)])
    >>> G = nxc.cluster_leaf_tree(6, mass_mode="mean", initial_graph=tree)
    >>> {v: round(p, 3) for v, p in nxc.attachment_probabilities(G).items()}
    {2: 0.4, 3: 0.2, 4: 0.2, 5: 0.2}
    """
    tree = as_network(G)
    model = recorded_model(tree)
    is_redrawn = model.mass_mode == "redrawn" and model.rule.follows_masses
    if is_redrawn and not model.law.is_closed:
        raise ParameterError(
            f"there is no formula for masses redrawn from law={model.law.name}: "
            "simulate the next vertex by passing G as initial_graph"
        )
    if not len(tree):
        return {None: 1.0}
    masses = _masses(tree, model)
    if not model.pull.is_plain:
        logs = extended.to_logs(masses) + _log_scales(tree, model)
        masses = extended.from_logs(logs - logs.max())
    return model.rule.chances(tree, masses)


def _log_scales(tree: Network, model: GrowthModel) -> Floats:
    """How the kernel, the aging and the root weight scale each of `_masses`."""
    pull, weights, step = model.pull, model.weights, tree.arrival
    aging = pull.log_aging(step[-1] + 1 - step)
    clusters = pull.log_kernel(weights, tree.in_degree) + aging
    if pull.root_weight is not None:
        clusters[tree.out_degree == 0] = np.log(pull.root_weight)
    clusters -= np.log(weights.of_clusters(tree.in_degree))
    planting: Any = {None: [], "constant": [0.0], "per_vertex": aging}
    return np.append(clusters, planting[weights.planting_kind])


def _masses(tree: Network, model: GrowthModel) -> ExtendedFloats:
    """The masses of the clusters, followed by any planting masses."""
    weights, fitness = model.weights, fitness_of(tree)
    shapes = weights.of_clusters(tree.in_degree, fitness)
    if weights.planting_kind is not None:
        count = len(tree) if weights.planting_kind == "per_vertex" else 1
        shapes = np.append(shapes, np.full(count, weights.of_planting_masses(fitness)))
    if model.mass_mode != "intrinsic":
        return extended.from_floats(shapes, shapes)
    masses = tree.require("cluster_mass", EDITED)
    if weights.planting_kind is not None:
        masses = np.append(masses, stored_planting(tree, weights))
        if np.isnan(masses).any():
            raise ParameterError(f"a 'planting_mass' is missing, {EDITED}")
    return extended.from_floats(masses, shapes)
