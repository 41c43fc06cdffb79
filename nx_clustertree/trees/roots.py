"""Finding a graph's roots where its arrows do not show them.

The evidence is taken in this order: steps or heights, ``G.graph["root"]``, and then,
in an undirected graph, integer labels that can rise from every parent to its children,
and node order.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ..core.checks import ParameterError, is_number, refuse, show
from ..core.types import Array, Ints
from .columns import integer_labels, to_numbers, to_steps


class Listing(NamedTuple):
    """A graph in node order. Each edge's `source` and `target` index `labels`."""

    G: nx.Graph
    labels: Sequence[Any]
    data: Mapping[Any, Array]
    source: Ints
    target: Ints


def by_seniority(listing: Listing) -> Ints:
    """The vertices of an undirected graph, with each root before all of its tree."""
    G, labels, data, source, target = listing
    order = np.arange(len(labels))
    if (born := _birth_times(listing)) is not None and "step" not in data:
        order = order[::-1]  # our dated trees list a parent after its children
    else:
        born = np.zeros(len(labels)) if born is None else born
        numbers = None if isinstance(labels, range) else integer_labels(labels)
        if numbers is not None:
            has_lower_neighbour = source[numbers[target] < numbers[source]]
            by_label = numbers.argsort()
            can_rise = np.bincount(has_lower_neighbour).max(initial=0) <= 1
            if can_rise and not (np.diff(born[by_label]) < 0).any():
                order = by_label
    first = np.fmin.reduce(born) if len(born) else 0
    is_open = ((born[source] == first) & ~(born[target] > first)).any()
    is_root = _named_roots(G, labels, must_exist=bool(is_open))
    return order[np.lexsort([~is_root[order], born[order]])]


def paths_point_to_parents(listing: Listing) -> bool:
    """Which way to read directed paths. Without evidence, from child to parent."""
    G, labels, _, source, target = listing
    if (born := _birth_times(listing)) is not None:
        rises, falls = born[target] > born[source], born[target] < born[source]
        if rises.any() or falls.any():
            return bool(falls.any())
    is_root = _named_roots(G, labels, must_exist=True)
    if is_root[source].any() and is_root[target].any():
        allowed = "at one end of a directed path"
        raise refuse("G.graph['root']", allowed, labels[int(is_root.argmax())])
    return not is_root[source].any()


def _birth_times(listing: Listing) -> Array | None:
    """Numbers that never fall from parent to child, if G's attributes have any."""
    G, labels, data, *_ = listing
    if "step" in data:
        return to_steps(data["step"], labels)
    # Other graphs use these names for other things, so lengths must go with them.
    if "height" in data and any("length" in edge for *_, edge in G.edges(data=True)):
        with suppress(ParameterError):
            born = -to_numbers("height", data["height"], labels)
            # A negative length can lift a vertex above the root.
            is_lower = born[_named_roots(G, labels, must_exist=False)] > born.min()
            lengths = (length for *_, length in G.edges(data="length"))
            if is_lower.any() and any(is_number(x) and x < 0 for x in lengths):
                return None
            # Near the origin of a diffusion tree, heights round to 1 but times do not.
            has_times = "time" in data and data["time"].dtype == float
            return to_numbers("time", data["time"], labels) if has_times else born
    return None


def _named_roots(G: nx.Graph, labels: Sequence[Any], must_exist: bool) -> Array:
    """A mask of the vertices in ``G.graph["root"]``, or in a forest's "roots"."""
    roots = G.graph.get("roots")
    if (root := G.graph.get("root")) is not None or not isinstance(roots, set):
        roots = [] if root is None else [root]
    found = {root for root in roots if root in G}
    if as_text := {str(root) for root in roots if root not in G}:  # as after GraphML
        found |= {v for v in labels if str(v) in as_text}
    if must_exist and len(found) < len(roots):
        raise ParameterError(
            f"G.graph names the root {show(root if root is not None else roots)}, "
            "which is not a vertex of G: set it to the root, or delete it"
        )
    if not found:
        return np.zeros(len(labels), bool)
    return np.fromiter(map(found.__contains__, labels), bool, len(labels))
