"""Where the next vertex would attach."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core import checks, records
from ..core.checks import ParameterError
from ..core.types import Floats
from ..trees.rooted import AnyTree, Rooted
from .model import GrowthModel
from .provenance import EDITED, fitness_of, own_model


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
    model = own_model(tree)
    if model.mass_mode == "redrawn" and not model.law.is_closed:
        raise ParameterError(
            f"there is no formula for masses redrawn from law={model.law.name}: "
            "simulate the next vertex by passing G as initial_graph"
        )
    if not len(tree):
        return {None: 1.0}
    if model.rule == "leaf" and len(tree) == 1:
        return {tree.labels[0]: 1.0}

    masses, shapes = _weights(tree, model)
    if model.rule in ("free", "forest"):
        chances = _normalised(masses, shapes)
        result = dict(zip(tree.labels, chances[: len(tree)].tolist(), strict=True))
        if model.rule == "forest":
            result[None] = float(chances[len(tree) :].sum())
        return result
    checks.choice(
        "G's rule, to have a formula,", model.rule, ("free", "forest", "leaf")
    )
    leaves, leaves_in = np.flatnonzero(tree.in_degree == 0), tree.leaf_children
    eligible = leaves_in > 0
    each_leaf = np.zeros(len(tree))
    each_leaf[eligible] = (
        _normalised(masses[eligible], shapes[eligible]) / leaves_in[eligible]
    )
    labels = map(tree.labels.__getitem__, leaves.tolist())
    return dict(zip(labels, each_leaf[tree.parent[leaves]].tolist(), strict=True))


def _weights(tree: Rooted, model: GrowthModel) -> tuple[Floats, Floats]:
    """The masses and shapes of the clusters, followed by those of any planting."""
    fitness = fitness_of(tree)
    shapes = model.cluster_shapes(tree.in_degree, fitness)
    if model.planting == "per_vertex":
        scale = np.ones(len(tree)) if fitness is None else fitness
        shapes = np.append(shapes, model.planting_shape * scale)
    elif model.planting == "constant":
        shapes = np.append(shapes, model.planting_shape)
    if model.mass_mode != "intrinsic":
        return shapes, shapes
    masses = tree.require("cluster_mass", EDITED)
    if model.planting == "per_vertex":
        masses = np.append(masses, tree.require("planting_mass", EDITED))
    elif model.planting == "constant":
        planting = records.recorded(tree.graph, "planting_mass")
        masses = np.append(masses, checks.mass("G.graph['planting_mass']", planting))
    return masses, shapes


def _normalised(masses: Floats, shapes: Floats) -> Floats:
    """Masses that have all rounded to 0, or some to infinity, give way to shapes."""
    largest = masses.max()
    weights = masses / largest if 0 < largest < np.inf else shapes * (masses == largest)
    return weights / weights.sum()
