"""Rows for drawings that cannot be tidy, because clusters do not keep to one column."""

import numpy as np

from ..core.types import Floats, Ints
from ..trees.walks import sum_from_root, sum_over_subtree

_SWEEPS = 24
_GOLDEN = (5**0.5 - 1) / 2


def band_starts(parent: Ints, heights: Ints, order: Ints) -> Floats:
    """The first row of each subtree, if siblings take their bands of rows in turn.

    `order` lists the vertices by parent, and siblings from the first row up.
    """
    before = np.cumsum(heights[order]) - heights[order]
    first = np.searchsorted(parent[order], parent[order])
    offset = np.empty(len(parent))
    offset[order] = before - before[first]
    return sum_from_root(parent, offset)


def fanned_rows(parent: Ints, column: Floats) -> Floats:
    """Rows for a forest whose siblings arrive at different times.

    A vertex shares the row of its youngest child, and the others lie on alternate
    sides, the eldest outermost. An edge then passes only the bands of younger
    siblings, before anything has appeared in them, so it crosses no other.
    """
    n = len(parent)
    youngest_first = np.lexsort([-np.arange(n), parent])
    above = parent[youngest_first]
    rank = np.empty(n, np.int64)
    rank[youngest_first] = np.arange(n) - np.searchsorted(above, above)
    is_heir = (rank == 0) & (parent >= 0) & (column > column[parent])
    has_own_row = np.ones(n, np.int64)
    has_own_row[parent[is_heir]] = 0
    heights = sum_over_subtree(parent, has_own_row)
    side = np.where(parent < 0, rank, np.where(rank % 2, rank, -rank))
    starts = band_starts(parent, heights, np.lexsort([side, parent]))
    own_rows = has_own_row * (starts + heights - 1)
    return sum_over_subtree(np.where(is_heir, parent, -1), own_rows)


def layered_rows(source: Ints, target: Ints, column: Floats) -> Floats:
    """Rows for a network, in which each vertex is near those it is linked with.

    This is the barycentre method: again and again, each layer is sorted by the mean
    row of its vertices' neighbours. Links may still cross.
    """
    n = len(column)
    layer = _layers(column)
    count = np.bincount(layer)
    ends, others = np.append(source, target), np.append(target, source)
    # Staggered layers keep a long link from running straight through other vertices.
    shift = 0.3 + 0.4 * ((0.5 + _GOLDEN * layer) % 1)
    place = np.arange(n) - (count.cumsum() - count).repeat(count)
    spacing = np.sqrt(count.max() / count[layer])
    rank, pull = np.empty(n), np.arange(n) * _GOLDEN % 1
    weight = np.bincount(ends, minlength=n) + 1
    for _ in range(_SWEEPS):
        rank[np.lexsort([pull, layer])] = place
        rows = (rank + shift - count[layer] / 2) * spacing
        pull = (np.bincount(ends, rows[others], n) + rows) / weight
    return rows - rows.min()


def _layers(column: Floats) -> Ints:
    """Number the columns, joining thin ones so that they do not form a line."""
    _, index, count = np.unique(column, return_inverse=True, return_counts=True)
    least = max(np.sqrt(len(column)) / 2, 3)
    return np.unique((count.cumsum() - 1) // least, return_inverse=True)[1][index]
