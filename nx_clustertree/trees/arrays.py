"""`TreeArrays`: a tree at tens of bytes a vertex."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core.types import Array, Ints
from .base_arrays import Arrays, checked_vertices
from .links import Links, Listed
from .to_graph import Edges
from .walks import parents_first, renumber


class TreeArrays(Arrays):
    """A tree or forest as numpy arrays, with one entry for each vertex.

    Ask a generator for one with ``create_using=nxc.TreeArrays``. It is the same tree
    as the graph, in a small part of the time and memory, and every function of this
    package takes it. ``T[name]`` is an attribute's array and ``len(T)`` the number of
    vertices. The arrays are shared with the caller, not copied.

    Parameters
    ----------
    parent : array_like of int
        Each vertex's parent, or −1 for a root. It is held as int32.
    vertex_data : mapping, optional
        An array for each vertex attribute. None marks a missing value.
    edge_data : mapping, optional
        An array for each edge attribute, held at the edge's child. A root's entry
        is unused.
    graph : mapping, optional
        What ``G.graph`` would hold.
    labels : sequence, optional
        The vertices' labels, where they are not 0 … n−1.

    Attributes
    ----------
    parent, vertex_data, edge_data, graph, labels
        As above. `labels` is None for the labels 0 … n−1.

    Raises
    ------
    ParameterError
        If a parent is not a vertex, or the lengths differ.

    Examples
    --------
    >>> T = nxc.cluster_free_tree(1000, create_using=nxc.TreeArrays, seed=1)
    >>> T
    <TreeArrays: 1,000 vertices with mass, cluster_mass, step>
    >>> T["mass"].shape, T.edges.shape
    ((1000,), (999, 2))
    >>> nx.is_tree(T.to_networkx())
    True
    """

    def __init__(
        self,
        parent: ArrayLike,
        vertex_data: Mapping[Any, ArrayLike] | None = None,
        edge_data: Mapping[Any, ArrayLike] | None = None,
        graph: Mapping[Any, Any] | None = None,
        labels: Sequence[Any] | None = None,
    ) -> None:
        self.parent: Ints = checked_vertices("parent", parent, -1)
        super().__init__(vertex_data, edge_data, graph, labels)

    def __len__(self) -> int:
        return len(self.parent)

    def _edge_column_length(self) -> int:
        return len(self.parent)

    def _check_edges(self) -> None:
        self.parent = checked_vertices("parent", self.parent, -1)

    def _ends(self) -> tuple[Ints, Ints]:
        children = np.flatnonzero(self.parent >= 0)
        return children, self.parent[children]

    def _edges_to_add(self) -> Edges:
        """In order of birth, which each vertex's children are then in too."""
        order = parents_first(self.parent, self._labels, self._listing)
        is_child = self.parent >= 0
        children = is_child.nonzero()[0] if order is None else order[is_child[order]]
        data = {name: column[children] for name, column in self.edge_data.items()}
        return Edges(children, self.parent[children], data)

    def _listed(self) -> Listed:
        data = self.vertex_data, self.edge_data, self.graph
        return Listed(Links(self.parent), self._labels, *data, self._listing)

    @classmethod
    def _from_listed(cls, listed: Listed) -> Self:
        listed.require_forest("a TreeArrays holds a forest", "use nxc.GraphArrays")
        return cls(listed.links.target, listed.vertex_data, listed.link_data)


def reordered(
    order: Ints, parent: Ints, vertices: Mapping[Any, Array], edges: Mapping[Any, Array]
) -> TreeArrays:
    """The tree with these parents and data, in which vertex ``order[i]`` becomes i."""
    return TreeArrays(
        renumber(parent, order),
        {name: column[order] for name, column in vertices.items()},
        {name: column[order] for name, column in edges.items()},
    )
