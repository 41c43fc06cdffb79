"""Reading a networkx graph as a rooted forest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np
from networkx.classes.coreviews import FilterAtlas

from ..core.checks import ParameterError, refuse, show
from ..core.compiled import kernel
from ..core.types import Array, Ints
from .columns import to_column
from .roots import Listing, by_seniority, paths_point_to_parents
from .walks import cycle_error


class Gathered(Mapping[Any, Array]):
    """The columns of a list of attribute dicts, each gathered when first asked for.

    The rows belong to the vertices where `present` is true, or to all of them.
    """

    def __init__(self, read_rows: Callable[[], Any], present: Any = None) -> None:
        self._read_rows, self._present = read_rows, present
        self._columns: dict[Any, Array] = {}

    @cached_property
    def _rows(self) -> list[dict[Any, Any]]:
        return self._read_rows()

    def __getitem__(self, name: Any) -> Array:
        if name not in self._columns:
            if not any(name in row for row in self._rows):
                raise KeyError(name)
            column = to_column([row.get(name) for row in self._rows])
            if self._present is not None:
                shape = (len(self._present), *column.shape[1:])
                blank = None if column.dtype == object else 0
                column, known = np.full(shape, blank, column.dtype), column
                column[self._present] = known
            self._columns[name] = column
        return self._columns[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(dict.fromkeys(chain.from_iterable(self._rows)))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def read_graph(G: Any, name: str) -> tuple[Ints, Sequence[Any], Gathered, Gathered]:
    """The parents, labels, vertex data and edge data, in node order.

    A directed cycle is not looked for here.
    """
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
    n, vertex_data = len(labels), Gathered(list(rows).copy)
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
    listing = Listing(G, labels, vertex_data, source, target)
    parent = _follow_arrows(listing) if G.is_directed() else _orient(listing, degree)
    edge_data = Gathered(partial(_edge_rows, G, parent, labels), parent >= 0)
    return parent, labels, vertex_data, edge_data


def _follow_arrows(listing: Listing) -> Ints:
    _, labels, _, source, target = listing
    n = len(labels)
    out_degree, in_degree = (np.bincount(end, minlength=n) for end in (source, target))
    upward = bool(out_degree.max(initial=0) <= 1)
    downward = in_degree.max(initial=0) <= 1
    if upward and downward and len(source):
        upward = paths_point_to_parents(listing)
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


def _orient(listing: Listing, degree: Ints) -> Ints:
    """Root each component of an undirected graph at its eldest vertex."""
    n, eldest = len(degree), by_seniority(listing)
    offset = np.concatenate([[0], np.cumsum(degree)])
    parent, queue = np.full(n, -2, np.int32), np.empty(n, np.int32)
    on_cycle = _search.over(n)(offset, listing.target, eldest, parent, queue)
    if on_cycle >= 0:
        raise cycle_error(listing.labels[on_cycle])
    return parent


@kernel
def _search(offset: Ints, target: Ints, eldest: Ints, parent: Ints, queue: Ints) -> int:
    """Search breadth first from each of `eldest` whose parent is still −2, or unseen.

    The neighbours of v are ``target[offset[v]:offset[v + 1]]``. One that was seen
    before and is not v's parent is on a cycle. It returns that vertex, or else −1.
    """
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


def _edge_rows(G: nx.Graph, parent: Ints, labels: Sequence[Any]) -> list[Any]:
    """The attributes of the edge above each child, whichever way it points."""
    edges = G._adj
    rows = [
        edges[v][labels[p]] if labels[p] in edges[v] else edges[labels[p]][v]
        for v, p in zip(labels, parent.tolist(), strict=True)
        if p >= 0
    ]
    return [next(iter(keyed.values())) for keyed in rows] if G.is_multigraph() else rows
