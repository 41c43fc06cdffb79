"""Reading a networkx graph as a rooted forest."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from networkx.classes.coreviews import FilterAtlas

from ..core.checks import ParameterError, refuse, show
from ..core.compiled import kernel
from ..core.types import Array, Ints
from .columns import Gathered
from .roots import by_seniority, paths_point_to_parents
from .walks import cycle_error


class Reading(NamedTuple):
    """A graph in node order. A directed cycle has not been looked for yet."""

    parent: Ints
    labels: Sequence[Any]
    vertex_data: Mapping[Any, Array]
    edge_data: Mapping[Any, Array]


def read_graph(G: Any, name: str = "G") -> Reading:
    if not isinstance(G, nx.Graph):
        raise refuse(name, "a networkx graph or a TreeArrays", G)
    labels: Sequence[Any] = list(G)
    rows = G._node.values()
    if isinstance(whole := G._node, FilterAtlas):
        # A view of few nodes lists them in hash order, not in that of its graph.
        while isinstance(whole, FilterAtlas):
            whole = whole._atlas
        labels = list(filter(set(labels).__contains__, whole))
        rows = map(G._node.__getitem__, labels)
    n, vertex_data = len(labels), Gathered(list(rows))
    adjacency = list(map(G._adj.__getitem__, labels))
    neighbours: Any = chain.from_iterable(adjacency)
    if set(map(type, labels)) <= {int} and labels == list(range(n)):
        labels = range(n)
    else:
        neighbours = map(dict(zip(labels, range(n), strict=True)).get, neighbours)
    degree = np.fromiter(map(len, adjacency), np.int32, n)
    target = np.fromiter(neighbours, np.int32, int(degree.sum()))
    source = np.repeat(np.arange(n, dtype=np.int32), degree)

    if G.is_multigraph() and G.number_of_edges() > nx.Graph(G).number_of_edges():
        edges = (edge for edge in G.edges() if G.number_of_edges(*edge) > 1)
        if repeated := next(edges, None):
            raise cycle_error(repeated[0])
    if G.is_directed():
        parent = _follow_arrows(G, source, target, labels, vertex_data)
    else:
        eldest = by_seniority(G, source, target, labels, vertex_data)
        parent = _orient(degree, source, target, labels, eldest)
    return Reading(parent, labels, vertex_data, _EdgeData(G, parent, labels))


def _follow_arrows(
    G: nx.Graph,
    source: Ints,
    target: Ints,
    labels: Sequence[Any],
    data: Mapping[Any, Array],
) -> Ints:
    n = len(labels)
    out_degree, in_degree = (np.bincount(end, minlength=n) for end in (source, target))
    upward, downward = (
        bool(degree.max(initial=0) <= 1) for degree in (out_degree, in_degree)
    )
    if upward and downward and len(source):
        upward = paths_point_to_parents(G, source, target, labels, data)
    if not (upward or downward):
        raise ParameterError(
            "G must be a tree or a forest whose edges all point to parents or all to "
            f"children, but vertex {show(labels[int(out_degree.argmax())])} has "
            f"{out_degree.max()} edges out and vertex "
            f"{show(labels[int(in_degree.argmax())])} has {in_degree.max()} edges in"
        )
    parent = np.full(n, -1, np.int32)
    parent[source if upward else target] = target if upward else source
    return parent


def _orient(
    degree: Ints, source: Ints, target: Ints, labels: Sequence[Any], eldest: Ints
) -> Ints:
    """Root each component of an undirected graph at its first vertex in `eldest`."""
    n = len(labels)
    if (loops := source[source == target]).size:
        raise cycle_error(labels[loops[0]])
    offset = np.concatenate([[0], np.cumsum(degree)])
    parent = np.full(n, -2, np.int32)
    on_cycle = _search.over(n)(offset, target, eldest, parent, np.empty(n, np.int32))
    if on_cycle >= 0:
        raise cycle_error(labels[on_cycle])
    return parent


@kernel
def _search(offset: Ints, target: Ints, eldest: Ints, parent: Ints, queue: Ints) -> int:
    """Breadth first, with −2 for unseen. Returns a vertex on a cycle, or −1."""
    head = tail = 0
    for root in eldest:
        if parent[root] == -2:
            parent[root] = -1
            queue[tail] = root
            tail += 1
        while head < tail:
            v = queue[head]
            head += 1
            for edge in range(offset[v], offset[v + 1]):
                w = target[edge]
                if parent[w] == -2:
                    parent[w] = v
                    queue[tail] = w
                    tail += 1
                elif w != parent[v]:
                    return w
    return -1


class _EdgeData(Mapping[Any, Array]):
    """Edge attributes at each child. Most callers want none, so they are read late."""

    def __init__(self, G: nx.Graph, parent: Ints, labels: Sequence[Any]) -> None:
        self._source = G, parent, labels
        self._gathered: Gathered | None = None

    def _columns(self) -> Gathered:
        if self._gathered is None:
            G, parent, labels = self._source
            adjacency = G._adj
            rows = [
                adjacency[v][labels[p]]
                if labels[p] in adjacency[v]
                else adjacency[labels[p]][v]
                for v, p in zip(labels, parent.tolist(), strict=True)
                if p >= 0
            ]
            if G.is_multigraph():
                rows = [next(iter(keyed.values())) for keyed in rows]
            self._gathered = Gathered(rows, parent >= 0)
        return self._gathered

    def __getitem__(self, name: Any) -> Array:
        return self._columns()[name]

    def __iter__(self) -> Any:
        return iter(self._columns())

    def __len__(self) -> int:
        return len(self._columns())
