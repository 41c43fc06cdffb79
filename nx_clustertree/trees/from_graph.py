"""Reading a networkx graph as links."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np
from networkx.classes.coreviews import FilterAtlas

from ..core.checks import refuse
from ..core.types import Array
from .columns import Rearranged, to_column
from .direction import parallel_error, to_links
from .links import Listed
from .roots import Listing


class Gathered(Mapping[Any, Array]):
    """The columns of a list of attribute dicts, each gathered when first asked for."""

    def __init__(self, read_rows: Callable[[], Any]) -> None:
        self._read_rows = read_rows
        self._columns: dict[Any, Array] = {}

    @cached_property
    def _rows(self) -> list[dict[Any, Any]]:
        return self._read_rows()

    def __getitem__(self, name: Any) -> Array:
        if name not in self._columns:
            if not any(name in row for row in self._rows):
                raise KeyError(name)
            self._columns[name] = to_column([row.get(name) for row in self._rows])
        return self._columns[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(dict.fromkeys(chain.from_iterable(self._rows)))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def read_graph(G: Any, name: str, trusts_arrows: bool) -> Listed:
    """The graph in node order. A directed cycle is not looked for here."""
    if not isinstance(G, nx.Graph):
        raise refuse(name, "a networkx graph, a TreeArrays or a GraphArrays", G)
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

    if G.is_multigraph():
        _refuse_parallel_edges(G)
    listing = Listing(G, labels, vertex_data, source, target)
    links, edge = to_links(listing, trusts_arrows)
    rows_by_edge = Gathered(partial(_edge_rows, G, adjacency))
    return Listed(links, labels, vertex_data, Rearranged(rows_by_edge, edge), G.graph)


def _refuse_parallel_edges(G: nx.Graph) -> None:
    for v, neighbours in G._adj.items():
        for w, keyed in neighbours.items():
            if len(keyed) > 1:
                raise parallel_error(v, w)


def _edge_rows(G: nx.Graph, adjacency: list[Any]) -> list[Any]:
    rows = [row for neighbours in adjacency for row in neighbours.values()]
    return [next(iter(keyed.values())) for keyed in rows] if G.is_multigraph() else rows
