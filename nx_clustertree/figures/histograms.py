"""Counting the degrees of any graph at all."""

from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx
import numpy as np

from ..core import checks
from ..core.checks import ParameterError
from ..core.types import Ints
from ..trees.base_arrays import Arrays
from ..trees.network import AnyGraph, as_network


def named_graphs(name: str, graphs: Any) -> Iterator[tuple[str, AnyGraph]]:
    """One graph or many, each with its name for messages."""
    if isinstance(graphs, nx.Graph | Arrays):
        yield name, graphs
    elif isinstance(graphs, Iterable) and not isinstance(graphs, str):
        yield from ((f"{name}[{i}]", G) for i, G in enumerate(graphs))
    else:
        raise checks.refuse(name, "a graph or a list of graphs", graphs)


def histograms(G: Any, name: str, degree: str | None) -> dict[str, Ints]:
    """How many vertices have each "total" degree, and each "in" degree.

    The second is left out for an undirected graph with cycles, unless it is asked for.
    """
    is_graph = isinstance(G, nx.Graph)
    is_undirected = is_graph and not G.is_directed()
    wants_total = degree == "total" or (degree is None and is_undirected)
    if is_graph and wants_total and (degree or G.number_of_edges() >= len(G)):
        return {"total": _count(G.degree)}
    try:
        network = as_network(G, name)
    except ParameterError as error:
        if not is_graph or _is_simple_and_acyclic(G):
            raise
        if not is_undirected:
            return {"in": _count(G.in_degree), "total": _count(G.degree)}
        if degree == "in":
            raise ParameterError(f"{error}, or use degree='total'") from None
        return {"total": _count(G.degree)}
    counts: dict[str, Ints] = {}
    if network.is_forest or not wants_total:
        counts["in"] = np.bincount(network.in_degree)
    if degree != "in":
        counts["total"] = np.bincount(network.in_degree + network.out_degree)
    return counts


def _count(degrees: Any) -> Ints:
    return np.bincount(np.fromiter((k for _, k in degrees), np.int64))


def _is_simple_and_acyclic(G: Any) -> bool:
    """Whether it was something other than its edges that made `G` unreadable."""
    if G.number_of_edges() > len(set(G.edges())):
        return False
    return bool((nx.is_directed_acyclic_graph if G.is_directed() else nx.is_forest)(G))
