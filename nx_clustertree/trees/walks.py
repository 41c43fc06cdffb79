"""Passes over an array of parents or of links. None recurses, so depth is no limit."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.checks import ParameterError, show
from ..core.compiled import chunks, compiled_loop
from ..core.types import Array, Ints


def cycle_error(label: Any) -> ParameterError:
    return ParameterError(
        f"every edge must lead to an older vertex, but vertex {show(label)} is on a "
        "cycle: nx.find_cycle shows the edges, of which one must go"
    )


def parents_first(
    parent: Ints,
    labels: Sequence[Any],
    listing: Ints | None = None,
    error: Callable[[Any], Exception] = cycle_error,
) -> Ints | None:
    """`targets_first` for a forest, or None where that order is simply 0, 1, 2, …"""
    if listing is None and (parent < np.arange(len(parent), dtype=np.int32)).all():
        return None
    return targets_first(np.arange(len(parent) + 1), parent, labels, listing, error)


def targets_first(
    first: Ints,
    target: Ints,
    labels: Sequence[Any],
    listing: Ints | None,
    error: Callable[[Any], Exception] = cycle_error,
) -> Ints:
    """Order the vertices as listed, but with each moved before all that link to it.

    If there is a cycle, it raises the `error` for a label on it.
    """
    n = len(first) - 1
    listing = (np.arange(n) if listing is None else listing).astype(np.int32)
    order, path = np.empty((2, n), np.int32)
    state, unread = np.zeros(n, np.int8), first.copy()
    hoist = _hoist.over(len(target) // 2)
    if (on_cycle := hoist(first, target, listing, order, state, path, unread)) >= 0:
        raise error(labels[on_cycle])
    return order


@compiled_loop
def _hoist(
    first: Ints,
    target: Ints,
    listing: Ints,
    order: Ints,
    state: Ints,
    path: Ints,
    unread: Ints,
) -> int:
    """Search depth first, and add a vertex to `order` once all its targets are there.

    A search that meets its own path returns that vertex. With no cycle it returns −1.
    """
    unseen, on_path, placed = 0, 1, 2
    count = 0
    for start in listing:
        path[0] = start
        top = 0 if state[start] == unseen else -1
        while top >= 0:
            v = path[top]
            state[v] = on_path
            w = target[unread[v]]
            if w >= 0 and state[w] != placed:
                if state[w] == on_path:
                    return w
                top += 1
                path[top] = w
            elif unread[v] + 1 < first[v + 1]:
                unread[v] += 1
            else:
                state[v] = placed
                order[count] = v
                count += 1
                top -= 1
    return -1


def ranks(order: Ints) -> Ints:
    """Each vertex's place in `order`, and a spare entry that maps −1 to itself."""
    rank = np.full(len(order) + 1, -1, np.int32)
    rank[order] = np.arange(len(order), dtype=np.int32)
    return rank


def renumber(parent: Ints, order: Ints) -> Ints:
    """The parents once vertex ``order[i]`` has become vertex i."""
    return ranks(order)[parent[order]]


def longest_paths(n: int, source: Ints, target: Ints) -> Ints:
    """The most links from each vertex to a root. Targets come before sources."""
    depth = np.zeros(n, np.int64)
    _deepen.over(len(target) // 8)(source, target, depth)
    return depth


@compiled_loop
def _deepen(source: Ints, target: Ints, depth: Ints) -> None:
    for link in range(len(target)):
        v, w = source[link], target[link]
        if w >= 0 and depth[w] >= depth[v]:
            depth[v] = depth[w] + 1


def sum_over_children(parent: Ints, values: Array | None = None) -> Array:
    """For each vertex, the sum of its children's values, or else their number."""
    totals = np.zeros(len(parent), np.int64 if values is None else values.dtype)
    values = np.broadcast_to(1, len(parent)) if values is None else values
    add_to_parents(totals, parent, values)
    return totals


def add_to_parents(totals: Array, parent: Ints, values: Array) -> None:
    """Add each vertex's value to its parent's total, in place."""
    for start, stop in chunks(0, len(parent)):
        above = parent[start:stop]
        np.add.at(totals, above, np.where(above >= 0, values[start:stop], 0))


def sum_from_root(parent: Ints, values: Array) -> Array:
    """For each vertex, the sum along its path from the root. Parents come first."""
    totals = np.array(values, order="C")
    _add_down.over(len(parent) // 8)(parent, totals)
    return totals


@compiled_loop
def _add_down(parent: Ints, totals: Array) -> None:
    """Go from first to last, adding each parent's finished total to its child's."""
    for v in range(len(parent)):
        if parent[v] >= 0:
            totals[v] += totals[parent[v]]


def sum_over_subtree(parent: Ints, values: Array) -> Array:
    """For each vertex, the sum over it and its descendants. Parents come first."""
    totals = np.array(values, order="C")
    _add_up.over(len(parent) // 8)(parent, totals)
    return totals


@compiled_loop
def _add_up(parent: Ints, totals: Array) -> None:
    """Go from last to first, adding each child's finished total to its parent's."""
    for v in range(len(parent) - 1, -1, -1):
        if parent[v] >= 0:
            totals[parent[v]] += totals[v]
