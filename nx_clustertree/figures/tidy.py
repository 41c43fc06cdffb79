"""Rows for a tidy drawing: subtrees are pushed together until their outlines meet.

This is Reingold and Tilford's method, extended to edges that span several columns.
An outline is a linked list of vertices, each of which holds its row from the column
of the one before up to its own. What a join walks over is hidden from every later
join, so the work is linear.
"""

import numpy as np

from ..core.compiled import kernel
from ..core.types import Floats, Ints
from ..trees.walks import sum_from_root

CLUSTER_GAP = 1.6
"""The least distance between rows of different clusters. Siblings are 1 apart."""

_LOW, _HIGH = 0, 1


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
    link, link_rise = np.full((2, n + 1), -1), np.zeros((2, n + 1))
    end, end_rise = np.tile(np.arange(n + 1), (2, 1)), np.zeros((2, n + 1))
    _stack.over(n)(parent, column, order, row, last, link, link_rise, end, end_rise)
    half_span = np.where(last >= 0, np.append(row, 0.0)[last] / 2, 0.0)
    return sum_from_root(parent, row - half_span[parent])


@kernel
def _stack(
    parent: Ints, column: Floats, order: Ints, row: Floats, last: Ints,
    link: Ints, link_rise: Floats, end: Ints, end_rise: Floats,
) -> None:  # fmt: skip
    """Fill `row`, counted from the first sibling. `order` has children first.

    On either side of v's outline, `link` is the vertex after v and `end` the final
    one. Each has a rise: how far it lies above v.
    """
    for v in order:
        if last[v] >= 0:  # centre v on its children
            half = row[last[v]] / 2
            link[_HIGH, v] = last[v]
            link_rise[_LOW, v], link_rise[_HIGH, v] = -half, half
            end_rise[_LOW, v] -= half
            end_rise[_HIGH, v] -= half

        p = parent[v]
        below, above = last[p], v
        below_row = above_row = 0.0
        if below >= 0:
            below_row = row[below]
            row[v] = below_row + (1.0 if p >= 0 else CLUSTER_GAP)
        while below >= 0 and above >= 0:
            lead = column[below] - column[above]
            if lead <= 0:
                below_row += link_rise[_HIGH, below]
                below = link[_HIGH, below]
            if lead >= 0:
                above_row += link_rise[_LOW, above]
                above = link[_LOW, above]
            if below >= 0 and above >= 0:
                row[v] = max(row[v], below_row - above_row + CLUSTER_GAP)

        # The shorter outline carries on along what is left of the longer.
        if above >= 0:
            link[_LOW, end[_LOW, p]] = above
            link_rise[_LOW, end[_LOW, p]] = row[v] + above_row - end_rise[_LOW, p]
            end[_LOW, p], end_rise[_LOW, p] = end[_LOW, v], row[v] + end_rise[_LOW, v]
        top, top_row = end[_HIGH, v], row[v] + end_rise[_HIGH, v]
        if below >= 0:
            link[_HIGH, top], link_rise[_HIGH, top] = below, below_row - top_row
        else:
            end[_HIGH, p], end_rise[_HIGH, p] = top, top_row
        last[p] = v
