"""Building a networkx graph from arrays, which is most of a generator's time."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

import networkx as nx
import numpy as np

from ..core.checks import ParameterError, refuse
from ..core.runtime import collector_paused
from ..core.types import Array, Ints
from .columns import to_values

if TYPE_CHECKING:  # a default needs Python 3.13, or else a type checker
    import typing_extensions

    Graph = typing_extensions.TypeVar("Graph", bound=nx.Graph, default=nx.DiGraph)
else:
    Graph = TypeVar("Graph")

MAX_GRAPH_SIZE = 10**8
"""The most vertices, and the most edges."""

Rows: TypeAlias = list[dict[Any, Any]]


class Edges(NamedTuple):
    source: Ints
    target: Ints
    data: Mapping[Any, Array]


def check_graph_size(n: int, edges: int) -> None:
    if max(n, edges) > MAX_GRAPH_SIZE:
        raise ParameterError(
            f"a graph may have {MAX_GRAPH_SIZE:,} vertices and as many edges, not "
            f"{max(n, edges):,}"
        )


def check_graph_type(create_using: Any, allowed: str = "") -> None:
    """Refuse anything but None, a graph class, or a graph that can be filled."""
    if isinstance(create_using, type):
        usable = issubclass(create_using, nx.Graph)
    else:
        usable = isinstance(create_using, nx.Graph) and not nx.is_frozen(create_using)
    if not (usable or create_using is None):
        allowed += "a networkx graph class or a graph that is not frozen"
        raise refuse("create_using", allowed, create_using)


def check_memory(n: int, edges: int) -> None:
    """Fail at once if the process cannot have the least that such a graph takes."""
    if n + edges > 10**5:
        try:
            np.empty(300 * n + 100 * edges, np.uint8)  # asked for, but left untouched
        except MemoryError:
            raise _out_of_memory(n, edges) from None


def _out_of_memory(n: int, edges: int) -> MemoryError:
    return MemoryError(
        f"a networkx graph of {n:,} vertices needs about "
        f"{(750 * n + 250 * edges) / 1e9:.3g} GB or more, which this process cannot "
        f"have: create_using=nxc.TreeArrays or nxc.GraphArrays takes less"
    )


def build_graph(
    create_using: Any,
    labels: Sequence[Any],
    vertex_data: Mapping[Any, Array],
    listing: Ints | None,
    edges: Edges,
) -> nx.Graph:
    """Fill a graph with the vertices in the order of `listing`, and then the edges."""
    n, (source, target, edge_data) = len(labels), edges
    check_memory(n, len(source))
    if isinstance(G := create_using, nx.Graph):
        G.clear()
    else:
        G = (create_using or nx.DiGraph)()
    try:
        with collector_paused():
            vertices, rows = list(_rows(vertex_data, n)), _rows(edge_data, len(source))
            if type(G) in (nx.Graph, nx.DiGraph) and listing is None:
                _fill_in_place(G, labels, vertices, source, target, rows)
            else:
                listed = range(n) if listing is None else listing.data
                G.add_nodes_from((labels[v], vertices[v]) for v in listed)
                G.add_edges_from(
                    (labels[v], labels[w], row)
                    for v, w, row in zip(source.data, target.data, rows, strict=True)
                )
    except MemoryError:
        raise _out_of_memory(n, len(source)) from None
    return G


def _rows(columns: Mapping[Any, Array], n: int) -> Iterable[dict[Any, Any]]:
    """One new attribute dict for each of n items."""
    blanks = map(dict.copy, repeat(_blank_row(*columns), n))
    if not columns:  # each is then made as it is needed, and is still in the cache
        return blanks
    rows = list(blanks)
    for name, column in columns.items():
        for row, value in zip(rows, to_values(column), strict=True):
            row[name] = value
        if column.dtype == object:
            for row in rows:
                if row[name] is None:
                    del row[name]
    return rows


@lru_cache(maxsize=32, typed=True)
def _blank_row(*names: Any) -> dict[Any, Any]:
    """A dict whose copies share its keys, as the attributes of instances do (PEP 412).

    Such copies are half the size, and save a quarter of a generator's time.
    """
    row: dict[Any, Any] = {}
    owner = type("Row", (), {})
    for _ in range(32 if names else 0):  # the first instances have room for 30 keys
        row = vars(owner())
        for name in names:
            row[name] = None
    return row.copy()


def _fill_in_place(
    G: nx.Graph,
    labels: Sequence[Any],
    vertices: Rows,
    source: Ints,
    target: Ints,
    rows: Iterable[dict[Any, Any]],
) -> None:
    """Write networkx's own dicts, three times as fast as its methods do.

    A subclass may override those methods, so this is for the exact classes only.
    """
    names = list(labels)
    upward: Rows = [{} for _ in names]
    downward = [{} for _ in names] if G.is_directed() else upward
    edges = zip(source.data, target.data, rows, strict=True)
    if isinstance(labels, range):
        # A new int costs less than the cache miss of fetching the one in `names`.
        for v, w, row in edges:
            upward[v][w] = downward[w][names[v]] = row
    else:
        for v, w, row in edges:
            upward[v][names[w]] = downward[w][names[v]] = row

    G._node.update(zip(names, vertices, strict=True))
    adjacencies = (G._succ, G._pred) if G.is_directed() else (G._adj,)
    for adjacency, dicts in zip(adjacencies, (upward, downward), strict=False):
        adjacency.update(G._node)  # to be sized once, rather than grown
        adjacency.update(zip(names, dicts, strict=True))
    G.__networkx_cache__.clear()
