"""Rows for a tidy drawing: subtrees are pushed together until their outlines meet.

This is Reingold and Tilford's method, extended to edges that span several columns.
An outline is a linked list of vertices, each of which holds its row from the column
of the one before up to its own. What a join walks over is hidden from every later
join, so the work is linear.
"""

from typing import NamedTuple

import numpy as np

from ..core.compiled import compiled_loop
from ..core.types import Floats, Ints
from ..trees.walks import sum_from_root

CLUSTER_GAP = 1.6
"""The least distance between rows of different clusters. Siblings are 1 apart."""


class _Side(NamedTuple):
    """One side of every vertex's outline. A rise is a number of rows above it."""

    link: Ints
    """The next vertex on the outline, or −1."""
    link_rise: Floats
    end: Ints
    """The final vertex on the outline."""
    end_rise: Floats


def tidy_rows(parent: Ints, column: Floats) -> Floats:
    """Each vertex's row, the eldest on top. Siblings, and roots, must share a column.

    Stacking crowds small subtrees against one neighbour, so this is the mean of
    stacking upward and downward. Each keeps the distances, and so their mean does.
    """
    youngest_first = np.arange(len(parent))[::-1].copy()
    eldest_first = np.argsort(-parent, kind="stable")
    upward = _stacked(parent, column, youngest_first)
    downward = -_stacked(parent, column, eldest_first)
    rows = (upward + downward) / 2
    return rows - rows.min(initial=np.inf)


def _stacked(parent: Ints, column: Floats, order: Ints) -> Floats:
    n = len(parent)
    # Roots are stacked as the children of a spare last vertex.
    row, last = np.zeros(n), np.full(n + 1, -1)
    low, high = (
        _Side(np.full(n + 1, -1), np.zeros(n + 1), np.arange(n + 1), np.zeros(n + 1))
        for _ in range(2)
    )
    _stack.over(n)(parent, column, order, row, last, low, high)
    half_span = np.where(last >= 0, np.append(row, 0.0)[last] / 2, 0.0)
    return sum_from_root(parent, row - half_span[parent])


@compiled_loop
def _stack(
    parent: Ints, column: Floats, order: Ints, row: Floats, last: Ints,
    low: _Side, high: _Side,
) -> None:  # fmt: skip
    """Put each vertex's subtree as low as it can go above those of its siblings.

    It walks the two outlines that face each other, lifts the vertex until they are
    apart, and joins them. `order` has children first, `row` is counted from the first
    sibling, and `last` is the child of each vertex that was stacked last.
    """
    for v in order:
        if last[v] >= 0:  # centre v on its children
            half = row[last[v]] / 2
            high.link[v] = last[v]
            low.link_rise[v], high.link_rise[v] = -half, half
            low.end_rise[v] -= half
            high.end_rise[v] -= half

        p = parent[v]
        below, above = last[p], v
        below_row = above_row = 0.0
        if below >= 0:
            below_row = row[below]
            row[v] = below_row + (1.0 if p >= 0 else CLUSTER_GAP)
        while below >= 0 and above >= 0:
            lead = column[below] - column[above]
            if lead <= 0:
                below_row += high.link_rise[below]
                below = high.link[below]
            if lead >= 0:
                above_row += low.link_rise[above]
                above = low.link[above]
            if below >= 0 and above >= 0:
                row[v] = max(row[v], below_row - above_row + CLUSTER_GAP)

        # The shorter outline carries on along what is left of the longer.
        if above >= 0:
            low.link[low.end[p]] = above
            low.link_rise[low.end[p]] = row[v] + above_row - low.end_rise[p]
            low.end[p], low.end_rise[p] = low.end[v], row[v] + low.end_rise[v]
        top, top_row = high.end[v], row[v] + high.end_rise[v]
        if below >= 0:
            high.link[top], high.link_rise[top] = below, below_row - top_row
        else:
            high.end[p], high.end_rise[p] = top, top_row
        last[p] = v
