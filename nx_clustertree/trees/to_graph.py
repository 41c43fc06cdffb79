"""Building a networkx graph from arrays, which is most of a generator's time."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import networkx as nx
import numpy as np

from ..core.checks import refuse
from ..core.runtime import collector_paused
from ..core.types import Array, Ints
from .columns import to_values
from .walks import parents_first

if TYPE_CHECKING:  # a default needs Python 3.13, or else a type checker
    import typing_extensions

    Graph = typing_extensions.TypeVar("Graph", bound=nx.Graph, default=nx.DiGraph)
else:
    Graph = TypeVar("Graph")

MAX_GRAPH_VERTICES = 10**8

Rows: TypeAlias = list[dict[Any, Any]]


def check_graph_type(create_using: Any, allowed: str = "") -> None:
    """Refuse anything but None, a graph class, or a graph that can be filled."""
    if isinstance(create_using, type):
        usable = issubclass(create_using, nx.Graph)
    else:
        usable = isinstance(create_using, nx.Graph) and not nx.is_frozen(create_using)
    if not (usable or create_using is None):
        allowed += "a networkx graph class or a graph that is not frozen"
        raise refuse("create_using", allowed, create_using)


@contextmanager
def memory_for_graph(n: int) -> Iterator[None]:
    """Say how much memory n vertices need if it runs out, and if possible at once."""
    try:
        if n > 10**5:  # ask for the least that any graph takes, and leave it untouched
            np.empty(400 * n, np.uint8)
        yield
    except MemoryError:
        raise MemoryError(
            f"a networkx graph of {n:,} vertices needs about {n / 1e6:.2g} GB of "
            "memory, which this process cannot have: create_using=nxc.TreeArrays gives "
            "the same tree in a twentieth of that"
        ) from None


def build_graph(
    create_using: Any,
    parent: Ints,
    labels: Sequence[Any] | None,
    vertex_data: Mapping[Any, Array],
    edge_data: Mapping[Any, Array],
    listing: Ints | None,
) -> nx.Graph:
    """Fill a graph, with each vertex's children in order of birth."""
    n = len(parent)
    with memory_for_graph(n), collector_paused():
        names = list(range(n) if labels is None else labels)
        order = parents_first(parent, names, listing)
        is_child = parent >= 0
        children = np.flatnonzero(is_child) if order is None else order[is_child[order]]
        if isinstance(G := create_using, nx.Graph):
            G.clear()
        else:
            G = (create_using or nx.DiGraph)()
        vertices, edges = _rows(vertex_data, n), _rows(edge_data, n)
        if type(G) in (nx.Graph, nx.DiGraph) and listing is None:
            _fill_in_place(G, parent, children, names, vertices, edges, labels is None)
        else:
            listed = range(n) if listing is None else listing.data
            G.add_nodes_from((names[v], vertices[v]) for v in listed)
            G.add_edges_from(
                (names[v], names[p], edges[v])
                for v, p in zip(children.data, parent[children].data, strict=True)
            )
    return G


def _rows(columns: Mapping[Any, Array], n: int) -> Rows:
    """One new attribute dict for each of n items."""
    rows = list(map(dict.copy, repeat(_blank_row(*columns), n)))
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
    parent: Ints,
    children: Ints,
    names: list[Any],
    vertices: Rows,
    edges: Rows,
    numbered: bool,
) -> None:
    """Write networkx's own dicts, three times as fast as its methods do.

    A subclass may override those methods, so this is for the exact classes only.
    """
    # A new int costs less than the cache miss of fetching the one in `names`.
    above = parent.data if numbered else map(names.__getitem__, parent.data)
    upward = [{p: data} for p, data in zip(above, edges, strict=True)]
    for root in np.flatnonzero(parent < 0).data:
        upward[root].clear()
    downward = [{} for _ in names] if G.is_directed() else upward
    for v, p in zip(children.data, parent[children].data, strict=True):
        downward[p][names[v]] = edges[v]

    G._node.update(zip(names, vertices, strict=True))
    adjacencies = (G._succ, G._pred) if G.is_directed() else (G._adj,)
    for adjacency, rows in zip(adjacencies, (upward, downward), strict=False):
        adjacency.update(G._node)  # to be sized once, rather than grown
        adjacency.update(zip(names, rows, strict=True))
    G.__networkx_cache__.clear()
