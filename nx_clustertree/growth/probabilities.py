"""Where the next vertex would attach."""

from typing import Any

import numpy as np

from ..core import extended
from ..core.checks import ParameterError
from ..core.extended import ExtendedFloats
from ..core.runtime import allows_underflow
from ..trees.rooted import AnyTree, Rooted
from .model import GrowthModel
from .provenance import EDITED, recorded_model
from .stored import fitness_of, stored_planting


@allows_underflow
def attachment_probabilities(G: AnyTree) -> dict[Any, float]:
    """Where the first vertex of the next step would attach, under G's own model.

    Intrinsic masses are read from the graph. Redrawn ones are averaged over.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        A tree from one of the growth generators. To ask about another tree, adopt it
        first, as in the example.

    Returns
    -------
    dict
        The probability of each eligible parent. The key None stands for a new root.

    Raises
    ------
    ParameterError
        If `G` records no growth model or no longer fits it, or if its masses are
        redrawn from a scipy distribution, for which there is no formula.

    Examples
    --------
    >>> tree = nx.DiGraph([(1, 0), (2, 0), (3, 1), (4, 1), (5, 1)])
    >>> G = nxc.cluster_leaf_tree(6, mass_mode="mean", initial_graph=tree)
    >>> {v: round(p, 3) for v, p in nxc.attachment_probabilities(G).items()}
    {2: 0.4, 3: 0.2, 4: 0.2, 5: 0.2}
    """
    tree = Rooted(G)
    model = recorded_model(tree)
    if model.mass_mode == "redrawn" and not model.law.is_closed:
        raise ParameterError(
            f"there is no formula for masses redrawn from law={model.law.name}: "
            "simulate the next vertex by passing G as initial_graph"
        )
    return model.rule.chances(tree, _masses(tree, model)) if len(tree) else {None: 1.0}


def _masses(tree: Rooted, model: GrowthModel) -> ExtendedFloats:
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
