"""Building a networkx graph from arrays, which is most of a generator's time."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import networkx as nx
import numpy as np

from ..core.checks import refuse
from ..core.types import Array, Ints
from .columns import to_values
from .walks import parents_first

MAX_GRAPH_VERTICES = 10**8


def check_graph_type(create_using: Any, allowed: str = "") -> None:
    """Refuse anything but None, a graph class, or a graph that can be filled."""
    if isinstance(create_using, type):
        usable = issubclass(create_using, nx.Graph)
    else:
        usable = isinstance(create_using, nx.Graph) and not nx.is_frozen(create_using)
    if not (usable or create_using is None):
        allowed += "a networkx graph class or a graph that is not frozen"
        raise refuse("create_using", allowed, create_using)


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
    names = list(range(n) if labels is None else labels)
    children = parents_first(parent, names, listing)
    children = np.flatnonzero(parent >= 0) if children is None else children
    children = children[parent[children] >= 0]

    if create_using is None or isinstance(create_using, type):
        G = (create_using or nx.DiGraph)()
    else:
        G = create_using
        G.clear()
    with collector_paused():
        vertices: Any = zip(names, _rows(vertex_data, n), strict=True)
        if listing is not None:
            vertices = map(list(vertices).__getitem__, listing.tolist())
        edge_columns = {name: data[children] for name, data in edge_data.items()}
        edges = zip(
            children.tolist(),
            parent[children].tolist(),
            _rows(edge_columns, len(children)),
            strict=True,
        )
        if type(G) in (nx.Graph, nx.DiGraph) and listing is None:
            _fill_in_place(G, names, vertices, edges)
        else:
            G.add_nodes_from(vertices)
            G.add_edges_from((names[v], names[p], data) for v, p, data in edges)
    return G


def _rows(columns: Mapping[Any, Array], n: int) -> list[dict[Any, Any]]:
    """One new attribute dict for each of n items."""
    template = dict.fromkeys(columns)
    rows = list(map(dict.copy, repeat(template, n)))
    for name, column in columns.items():
        for row, value in zip(rows, to_values(column), strict=True):
            row[name] = value
        if column.dtype == object:
            for row in rows:
                if row[name] is None:
                    del row[name]
    return rows


def _fill_in_place(G: nx.Graph, names: list[Any], vertices: Any, edges: Any) -> None:
    """Write networkx's own dicts, three times as fast as its methods do.

    A subclass may override those methods, so this is for the exact classes only.
    """
    upward: list[dict[Any, Any]] = [{} for _ in names]
    downward = [{} for _ in names] if G.is_directed() else upward
    for v, p, data in edges:
        upward[v][names[p]] = downward[p][names[v]] = data
    G._node.update(vertices)
    G._adj.update(zip(names, upward, strict=True))
    if G.is_directed():
        G._pred.update(zip(names, downward, strict=True))
    G.__networkx_cache__.clear()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of new dicts, none of them garbage, set off scan after scan."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
