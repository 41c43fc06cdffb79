"""Passes over an array of parents. None recurses, so depth is no limit."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.checks import ParameterError, show
from ..core.compiled import chunks, kernel
from ..core.types import Array, Ints


def cycle_error(label: Any) -> ParameterError:
    return ParameterError(
        f"G must be a tree or a forest, but vertex {show(label)} is on a cycle"
    )


def parents_first(
    parent: Ints,
    labels: Sequence[Any],
    listing: Ints | None = None,
    error: Callable[[Any], Exception] = cycle_error,
) -> Ints | None:
    """Order the vertices as listed, but with each parent moved before its children.

    Returns None where that order is simply 0, 1, 2, … If there is a cycle, it raises
    the `error` for a label on it.
    """
    n = len(parent)
    indices = np.arange(n, dtype=np.int32)
    if listing is None and (parent < indices).all():
        return None
    listing = indices if listing is None else listing.astype(np.int32)
    order = np.empty(n, np.int32)
    on_cycle = _hoist.over(n)(parent, listing, order, np.zeros(n, np.int8))
    if on_cycle >= 0:
        raise error(labels[on_cycle])
    return order


@kernel
def _hoist(parent: Ints, listing: Ints, order: Ints, state: Ints) -> int:
    """Climb from each vertex to one that is placed, and add that path to `order`.

    A climb that meets its own path returns that vertex. With no cycle it returns −1.
    """
    unseen, on_path, placed = 0, 1, 2
    count = 0
    for start in listing:
        v = start
        while v >= 0 and state[v] == unseen:
            state[v] = on_path
            count += 1
            v = parent[v]
        if v >= 0 and state[v] == on_path:
            return v
        v, position = start, count
        while v >= 0 and state[v] == on_path:
            state[v] = placed
            position -= 1
            order[position] = v
            v = parent[v]
    return -1


def renumber(parent: Ints, order: Ints) -> Ints:
    """The parents once vertex ``order[i]`` has become vertex i."""
    rank = np.full(len(parent) + 1, -1, np.int32)  # the spare entry maps −1 to itself
    rank[order] = np.arange(len(parent), dtype=np.int32)
    return rank[parent[order]]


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
    _add_down.over(len(parent) // 4)(parent, totals)
    return totals


@kernel
def _add_down(parent: Ints, totals: Array) -> None:
    """Go from first to last, adding each parent's finished total to its child's."""
    for v in range(len(parent)):
        if parent[v] >= 0:
            totals[v] += totals[parent[v]]


def sum_over_subtree(parent: Ints, values: Array) -> Array:
    """For each vertex, the sum over it and its descendants. Parents come first."""
    totals = np.array(values, order="C")
    _add_up.over(len(parent) // 4)(parent, totals)
    return totals


@kernel
def _add_up(parent: Ints, totals: Array) -> None:
    """Go from last to first, adding each child's finished total to its parent's."""
    for v in range(len(parent) - 1, -1, -1):
        if parent[v] >= 0:
            totals[parent[v]] += totals[v]
