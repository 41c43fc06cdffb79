"""The shape of a tree or a network."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.runtime import collector_paused
from ..core.types import Array
from .network import AnyGraph, as_network
from .rooted import AnyTree, Rooted
from .walks import sum_from_root, sum_over_subtree


def clusters(G: AnyGraph) -> dict[Any, list[Any]]:
    """The cluster of each vertex that has one: its children, in order of birth.

    Parameters
    ----------
    G : networkx graph, TreeArrays or GraphArrays
        Any tree, forest or network. In a network, a vertex is a child of every vertex
        that it links to.

    Returns
    -------
    dict
        A list of children for each vertex that has any.

    Raises
    ------
    ParameterError
        If `G` has a directed cycle, a self-loop or parallel edges.

    Examples
    --------
    >>> nxc.clusters(nx.DiGraph([(1, 0), (2, 0), (3, 1)]))
    {0: [1, 2], 1: [3]}
    """
    network = as_network(G)
    labels, size, target = network.labels, network.in_degree, network.target
    by_target = np.argsort(target, kind="stable")[len(target) - size.sum() :]
    children = list(map(labels.__getitem__, network.source[by_target].tolist()))
    owners = np.flatnonzero(size)
    stops = size[owners].cumsum().tolist()
    with collector_paused():
        return {
            labels[v]: children[start:stop]
            for v, start, stop in zip(owners.tolist(), [0, *stops], stops, strict=False)
        }


def vertex_statistics(G: AnyTree) -> dict[str, dict[Any, Any]]:
    """Measure every vertex of a tree or forest.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest.

    Returns
    -------
    dict
        A value for each vertex, in order of birth, under each of these names:
        ``in_degree``, its number of children; ``depth``, in edges from its root;
        ``subtree_size``, which counts it and its descendants; ``leaves``, the number of
        those with no children; and ``root``, the label of its root. The whole is what
        ``pandas.DataFrame`` takes, and each part what ``nx.set_node_attributes`` takes.

    Raises
    ------
    ParameterError
        If `G` is not a forest.

    Examples
    --------
    >>> nxc.vertex_statistics(nx.DiGraph(["ba", "ca", "db"]))
    {'in_degree': {'a': 2, 'b': 1, 'c': 0, 'd': 0},
     'depth': {'a': 0, 'b': 1, 'c': 1, 'd': 2},
     'subtree_size': {'a': 4, 'b': 2, 'c': 1, 'd': 1},
     'leaves': {'a': 2, 'b': 1, 'c': 1, 'd': 1},
     'root': {'a': 'a', 'b': 'a', 'c': 'a', 'd': 'a'}}
    """
    tree = Rooted(G)
    parent, labels = tree.parent, list(tree.labels)
    root = sum_from_root(parent, np.where(parent < 0, np.arange(len(tree)), 0))
    columns: dict[str, Iterable[Any]] = {
        "in_degree": tree.in_degree.tolist(),
        "depth": tree.depth.tolist(),
        "subtree_size": sum_over_subtree(parent, np.ones(len(tree), int)).tolist(),
        "leaves": tree.tip_counts.tolist(),
        "root": map(labels.__getitem__, root.tolist()),
    }
    return {
        name: dict(zip(labels, values, strict=True)) for name, values in columns.items()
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
        two sides. Its root may have one child. In a diffusion tree or a phylogeny
        that edge is a stem, and depths are measured from its lower end.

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
    if (origins := _origins(tree)).any():
        depth = (depth - sum_from_root(parent, origins.astype(np.int64))).clip(0)
    statistics = {
        "leaves": int(is_leaf.sum()),
        "roots": int(is_root.sum()),
        "max_depth": int(depth.max(initial=0)),
        "mean_depth": int(depth.sum()) / max(len(tree) - int(origins.sum()), 1),
        "max_in_degree": int(size.max(initial=0)),
        "sackin": int(depth[is_leaf].sum()),
    }
    if (is_leaf | (size == 2) | (is_root & (size == 1))).all():
        leaves = tree.tip_counts
        sides = np.flatnonzero(~is_root & (size[parent] == 2))
        # Both sides of a split report its imbalance.
        imbalance = abs(2 * leaves[sides] - leaves[parent[sides]])
        statistics["colless"] = int(imbalance.sum()) // 2
    return statistics


def _origins(tree: Rooted) -> Array:
    """A mask of the roots that only hold up a stem, above a tree with branch lengths.

    In a tree that grew, or any other with chains, a root may have one child by chance.
    """
    has_one_child, is_root = tree.in_degree == 1, tree.parent < 0
    origins = has_one_child & is_root
    if tree.step is not None or not origins.any():
        return np.zeros(len(tree), bool)
    all_fork = not (has_one_child & ~is_root).any()
    is_dated = (all_fork or "height" in tree.vertex_data) and "length" in tree.edge_data
    return origins & is_dated
