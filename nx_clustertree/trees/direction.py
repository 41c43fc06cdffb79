"""Deciding which end of each edge is the older, and so whether a graph is a forest.

A graph that can be read as a forest is one, unless its steps or its record say
otherwise. In a network, arrows point to the older end, unless the steps show that all
of them point the other way. Without arrows, age goes by step, then by integer label,
then by node order.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core import records
from ..core.checks import ParameterError, show
from ..core.compiled import compiled_loop
from ..core.types import Array, Ints
from .columns import label_numbers, to_steps
from .links import Links
from .roots import Listing, by_seniority, paths_point_to_parents
from .walks import ranks


def to_links(listing: Listing, trusts_arrows: bool) -> tuple[Links, Ints]:
    """A graph's links, and for each its place among the listed edges, or −1."""
    G, labels, data, source, target = listing
    refuse_loops(labels, source, target)
    step = to_steps(data.get("step"), labels)
    if G.is_directed():
        is_forward = _points_to_older(listing, step, trusts_arrows)
        ends = (source, target) if is_forward else (target, source)
        return Links.of_edges(len(labels), *ends)
    if (parent := _parents(listing, step)) is not None:
        kept = np.flatnonzero(target == parent[source])
    else:
        rank = _ranks_by_age(labels, step)
        kept = np.flatnonzero(rank[target] < rank[source])
    links, edge = Links.of_edges(len(labels), source[kept], target[kept])
    return links, np.append(kept, -1)[edge]


def refuse_loops(labels: Sequence[Any], source: Ints, target: Ints) -> None:
    if (is_loop := source == target).any():
        raise ParameterError(
            f"vertex {show(labels[source[is_loop.argmax()]])} links to itself: remove "
            "such edges, as G.remove_edges_from(list(nx.selfloop_edges(G))) does"
        )


def parallel_error(v: Any, w: Any) -> ParameterError:
    return ParameterError(
        f"vertices {show(v)} and {show(w)} are joined by parallel edges: keep one of "
        "them, as converting to a Graph or a DiGraph does"
    )


def steps_fall(step: Array | None, source: Ints, target: Ints) -> bool | None:
    """Whether arrows lead to earlier steps or later ones. None if both or neither."""
    if step is None:
        return None
    before, after = step[source], step[target]
    falls, rises = bool((after < before).any()), bool((after > before).any())
    return None if falls == rises else falls


def _points_to_older(listing: Listing, step: Array | None, trusts_arrows: bool) -> bool:
    G, _, _, source, target = listing
    if (falls := steps_fall(step, source, target)) is not None:
        return falls
    if trusts_arrows or _records_network(G.graph):
        return True
    if not len(source) or np.bincount(target).max() > 1:
        return True
    return np.bincount(source).max() == 1 and paths_point_to_parents(listing)


def _records_network(graph: Mapping[str, Any]) -> bool:
    return records.recorded_m(graph) not in (None, 1)


def _parents(listing: Listing, step: Array | None) -> Ints | None:
    """Root each component at its eldest vertex, unless the graph is a network."""
    G, labels, _, source, target = listing
    n = len(labels)
    if len(source) >= 2 * n or _records_network(G.graph):
        return None
    offset = np.searchsorted(source, np.arange(n + 1))
    parent, queue = np.full(n, -2, np.int32), np.empty(n, np.int32)
    if _search.over(n // 2)(offset, target, by_seniority(listing), parent, queue) >= 0:
        return None
    if step is not None and ((parent >= 0) & (step < step[parent])).any():
        return None
    return parent


def _ranks_by_age(labels: Sequence[Any], step: Array | None) -> Ints:
    numbers = None if isinstance(labels, range) else label_numbers(labels)
    keys = np.arange(len(labels)), numbers, step
    return ranks(np.lexsort([key for key in keys if key is not None]))


@compiled_loop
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
