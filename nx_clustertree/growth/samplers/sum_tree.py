"""A binary tree of sums, for picking among extended floats that are replaced.

Node i has the children 2i and 2i + 1, so node 1 is the total, and the second half of
the array holds the weights, one to a slot. A sum is always recomputed from its two
parts, never adjusted by a difference, so a vast weight leaves no trace when it goes.
"""

import numpy as np

from ...core import extended
from ...core.compiled import loop_helper
from ...core.types import Floats


def empty(capacity: int) -> Floats:
    """A tree with room for `capacity` slots. Unused pages cost nothing."""
    return np.zeros(2 << capacity.bit_length())


@loop_helper
def get(tree: Floats, slot: int) -> float:
    return tree[(len(tree) >> 1) + slot]


@loop_helper
def put(tree: Floats, slot: int, weight: float) -> None:
    node = (len(tree) >> 1) + slot
    while node and tree[node] != weight:
        tree[node] = weight
        weight = extended.add(weight, tree[node ^ 1])
        node >>= 1


@loop_helper
def pick(tree: Floats, uniform: float) -> int:
    """The slot at the fraction `uniform` of the total, or −1 if rounding misses all."""
    half, total, node = len(tree) >> 1, tree[1], 1
    if total == 0:
        return -1
    while node < half:
        node += node
        left = extended.ratio(tree[node], total)
        if uniform >= left:
            uniform -= left
            node += 1
    return node - half if tree[node] != 0 else -1
