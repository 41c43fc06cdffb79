"""Questions about one tree."""

from __future__ import annotations

from typing import Any

import numpy as np

from .core import checks
from .core.checks import ParameterError
from .core.types import Floats
from .models import records
from .models.growth import GrowthModel
from .trees.grown import EDITED, fitness_of, own_model
from .trees.rooted import AnyTree, Rooted
from .trees.to_graph import collector_paused
from .trees.walks import sum_over_children, sum_over_subtree


def clusters(G: AnyTree) -> dict[Any, list[Any]]:
    """The cluster of each vertex that has one: its children, in order of birth.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest.

    Returns
    -------
    dict
        A list of children for each vertex that has any.

    Raises
    ------
    ParameterError
        If `G` is not a forest.

    Examples
    --------
    >>> nxc.clusters(nx.DiGraph([(1, 0), (2, 0), (3, 1)]))
    {0: [1, 2], 1: [3]}
    """
    tree = Rooted(G)
    labels, size = tree.labels, tree.in_degree
    by_parent = np.argsort(tree.parent, kind="stable")[len(tree) - size.sum() :]
    children = list(map(labels.__getitem__, by_parent.tolist()))
    owners = np.flatnonzero(size)
    stops = size[owners].cumsum().tolist()
    with collector_paused():
        return {
            labels[v]: children[start:stop]
            for v, start, stop in zip(owners.tolist(), [0, *stops], stops, strict=False)
        }


def tree_statistics(G: AnyTree) -> dict[str, Any]:
    """Summarise the shape of a tree or forest.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest.

    Returns
    -------
    dict
        The numbers of ``leaves`` and ``roots``; ``max_depth`` and ``mean_depth`` over
        all vertices, in edges from the root; ``max_in_degree``, the most children;
        and ``sackin``, the sum of the leaves' depths. A binary tree also has
        ``colless``, the sum over its splits of the difference in leaves between the
        two sides. Its root may have one child, as a diffusion tree's origin does;
        that stem counts towards every depth.

    Raises
    ------
    ParameterError
        If `G` is not a forest.

    Examples
    --------
    >>> nxc.tree_statistics(nx.Graph([(0, 1), (0, 2), (2, 3), (2, 4)]))
    {'leaves': 3, 'roots': 1, 'max_depth': 2, 'mean_depth': 1.2, 'max_in_degree': 2,
     'sackin': 5, 'colless': 1}
    """
    tree = Rooted(G)
    parent, size, depth = tree.parent, tree.in_degree, tree.depth
    is_leaf, is_root = size == 0, parent < 0
    statistics = {
        "leaves": int(is_leaf.sum()),
        "roots": int(is_root.sum()),
        "max_depth": int(depth.max(initial=0)),
        "mean_depth": int(depth.sum()) / max(len(tree), 1),
        "max_in_degree": int(size.max(initial=0)),
        "sackin": int(depth[is_leaf].sum()),
    }
    if (is_leaf | (size == 2) | (is_root & (size == 1))).all():
        leaves = sum_over_subtree(parent, is_leaf.astype(np.int64))
        sides = np.flatnonzero(~is_root & (size[parent] == 2))
        # Both sides of a split report its imbalance.
        imbalance = abs(2 * leaves[sides] - leaves[parent[sides]])
        statistics["colless"] = int(imbalance.sum()) // 2
    return statistics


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
    if model.mass_mode == "redrawn" and model.law.restaurant is None:
        raise ParameterError(
            f"there is no formula for masses redrawn from law={model.law.name}: "
            "simulate the next vertex by passing G as initial_graph"
        )
    if not len(tree):
        return {None: 1.0}
    if model.rule == "leaf" and len(tree) == 1:
        return {tree.labels[0]: 1.0}

    masses, shapes = _weights(tree, model)
    if model.rule != "leaf":
        chances = _normalised(masses, shapes)
        result = dict(zip(tree.labels, chances[: len(tree)].tolist(), strict=True))
        if model.rule == "forest":
            result[None] = float(chances[len(tree) :].sum())
        return result
    is_leaf = tree.in_degree == 0
    leaves = np.flatnonzero(is_leaf)
    leaves_in = sum_over_children(tree.parent, is_leaf.astype(np.int64))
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
