"""`GraphArrays`: a network at tens of bytes an edge."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks
from ..core.types import Ints
from .arrays import TreeArrays
from .base_arrays import Arrays, checked_vertices
from .columns import Rearranged, to_steps
from .direction import parallel_error, refuse_loops, steps_fall
from .links import Links, Listed
from .to_graph import Edges

MAX_ARRAY_SIZE = 2**31 - 1
"""The most vertices, and the most edges, since both are counted in int32."""


class Ends(NamedTuple):
    """`edges` as two arrays, which `GraphArrays` keeps uncopied if they are int32."""

    source: Ints
    target: Ints


class GraphArrays(Arrays):
    """A network as numpy arrays, with edges from newer vertices to older ones.

    Ask a generator for one with ``create_using=nxc.GraphArrays``. It is the same
    network as the graph, in a small part of the time and memory. ``A[name]`` is an
    attribute's array, that of the vertices if the edges have one of the same name, and
    ``len(A)`` is the number of vertices. Arrays are shared with the caller, not copied.

    Parameters
    ----------
    n : int
        The number of vertices.
    edges : array_like of int
        A row of (newer, older) indices for each edge.
    vertex_data : mapping, optional
        An array for each vertex attribute. None marks a missing value.
    edge_data : mapping, optional
        An array for each edge attribute, aligned with `edges`.
    graph : mapping, optional
        What ``G.graph`` would hold.
    labels : sequence, optional
        The vertices' labels, where they are not 0 … n−1.

    Attributes
    ----------
    source, target : ndarray of int32
        The two columns of `edges`.
    vertex_data, edge_data, graph, labels
        As above. `labels` is None for the labels 0 … n−1.

    Raises
    ------
    ParameterError
        If the end of an edge is not a vertex, or the lengths differ.

    Examples
    --------
    >>> A = nxc.GraphArrays(3, [(1, 0), (2, 0), (2, 1)], {"step": [0, 1, 2]})
    >>> A
    <GraphArrays: 3 vertices with step>
    >>> nxc.clusters(A)
    {0: [1, 2], 1: [2]}
    >>> list(A.to_networkx().edges)
    [(1, 0), (2, 0), (2, 1)]
    """

    def __init__(
        self,
        n: int,
        edges: ArrayLike | Ends,
        vertex_data: Mapping[Any, ArrayLike] | None = None,
        edge_data: Mapping[Any, ArrayLike] | None = None,
        graph: Mapping[Any, Any] | None = None,
        labels: Sequence[Any] | None = None,
    ) -> None:
        self._n = checks.whole("n", n, 0, MAX_ARRAY_SIZE)
        self.source, self.target = edges if isinstance(edges, Ends) else _split(edges)
        self._check_edges()
        super().__init__(vertex_data, edge_data, graph, labels)

    def __len__(self) -> int:
        return self._n

    def _edge_column_length(self) -> int:
        return len(self.source)

    def _check_edges(self) -> None:
        self.source = checked_vertices("the edges' source", self.source, 0, self._n)
        self.target = checked_vertices("the edges' target", self.target, 0, self._n)
        if len(self.source) != len(self.target):
            raise checks.refuse("target", f"{len(self.source)} vertices", self.target)

    def _ends(self) -> tuple[Ints, Ints]:
        return self.source, self.target

    def _edges_to_add(self) -> Edges:
        return Edges(self.source, self.target, self.edge_data)

    def _listed(self) -> Listed:
        n, labels, source, target = len(self), self._labels, self.source, self.target
        refuse_loops(labels, source, target)
        pairs = np.sort(source.astype(np.int64) * n + target)
        if len(repeated := pairs[1:][pairs[1:] == pairs[:-1]]):
            raise parallel_error(*(labels[v] for v in divmod(int(repeated[0]), n)))
        step = to_steps(self.vertex_data.get("step"), labels)
        if steps_fall(step, source, target) is False:
            source, target = target, source
        links, edge = Links.of_edges(n, source, target)
        data = self.vertex_data, Rearranged(self.edge_data, edge), self.graph
        return Listed(links, labels, *data, self._listing)

    @classmethod
    def _from_listed(cls, listed: Listed) -> Self:
        links = listed.links
        is_edge = links.target >= 0
        # With one root its stub comes first, and a slice drops it without a copy.
        kept: Any = slice(1, None) if is_edge[1:].all() else is_edge
        data = {name: column[kept] for name, column in listed.link_data.items()}
        ends = Ends(links.source[kept], links.target[kept])
        return cls(links.n, ends, listed.vertex_data, data)


def _split(edges: Any) -> Ends:
    try:
        table = np.asarray(edges)
    except ValueError:  # ragged
        table = np.array(None)
    if table.shape != (0,) and (table.ndim != 2 or table.shape[1] != 2):
        raise checks.refuse("edges", "a row of two vertices for each edge", edges)
    return Ends(*table.reshape(-1, 2).T)


def arrays_of(listed: Listed) -> Arrays:
    """A `TreeArrays` for a forest, and otherwise a `GraphArrays`."""
    return (TreeArrays if listed.links.is_forest else GraphArrays)._of(listed)
