"""A binary tree of sums, for picking by weight among weights that are replaced.

Node i has the children 2i and 2i + 1, and the second half of the array holds the
weights, one to a slot. Only the subtree under `root` is in use, so the depth follows
the number of slots taken. A sum is always recomputed from its two parts, never adjusted
by a difference, so a vast weight leaves no trace when it goes.

Weights are wide floats. While all are plain, `is_wide` is false and spares the tests.
"""

import numpy as np

from ...core import wide
from ...core.compiled import kernel_helper
from ...core.types import Floats


def empty(capacity: int) -> tuple[Floats, int]:
    """A tree with room for `capacity` slots, and its root. Unused pages are free."""
    half = 1 << capacity.bit_length()
    return np.zeros(2 * half), half


@kernel_helper
def put(
    tree: Floats, root: int, slot: int, weight: float, is_wide: bool
) -> tuple[int, bool]:
    """Set a slot in use, or the next one. Returns the new `root` and `is_wide`."""
    half = len(tree) >> 1
    if slot * root == half:
        root >>= 1
    is_wide = is_wide or not 0 < weight < wide.SUMMABLE
    node = half + slot
    tree[node] = weight
    while node > root:
        weight = (
            wide.add(weight, tree[node ^ 1]) if is_wide else weight + tree[node ^ 1]
        )
        node >>= 1
        tree[node] = weight
    return root, is_wide


@kernel_helper
def pick(tree: Floats, root: int, uniform: float, is_wide: bool) -> int:
    """The slot at the fraction `uniform` of the total weight."""
    half, total = len(tree) >> 1, tree[root]
    x = uniform if is_wide else uniform * total
    while True:
        node = root
        while node < half:
            node += node
            left = wide.ratio(tree[node], total) if is_wide else tree[node]
            if x >= left:
                x -= left
                node += 1
        if tree[node] != 0:
            return node - half
        x = 0.0  # rounding overshot the last slot
