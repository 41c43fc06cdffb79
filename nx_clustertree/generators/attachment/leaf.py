"""Leaf attachment.

Each eligible cluster has a slot in a sum tree. A leaf that is taken gives rise to a new
cluster, so a cluster that loses its last leaf always has an heir to take its slot, and
slots are never freed.

The ``size[slot]`` leaves of a cluster lie together in `leaves`, from ``first[slot]``.
Those that the present wave has taken are moved behind the first ``untaken[slot]``, and
are replaced by their number t in the wave's own lists:

=================  ==================================================
``taken[t]``       the leaf
``source[t]``      the slot that it came from
``youngest[t]``    its last child, from which `elder` links the others
=================  ==================================================
"""

import numpy as np

from ...core import wide
from ...core.compiled import chunks, kernel
from ...core.types import Floats, Ints
from ...models.laws import member_mass
from ...trees.walks import sum_over_children
from . import sum_tree
from .growth import Growth, repeated


def attach(growth: Growth) -> None:
    parent, born, masses = growth.parent, growth.born, growth.masses
    n = len(parent)
    # Each has room for the worst case, and is used from its start: the rest is free.
    leaves, first, size, untaken, *wave_lists = (
        np.empty(n, np.int32) for _ in range(9)
    )
    tree, root = sum_tree.empty(n)

    childless = np.flatnonzero(sum_over_children(parent[:born]) == 0)
    stored = len(childless)
    leaves[:stored] = childless[np.argsort(parent[childless], kind="stable")]
    # A lone root is the one leaf of a cluster −1.
    weights = np.append(masses.own[:born], 1.0)
    slots, root, is_wide = _open_first_clusters.over(born)(
        parent[:born], masses.member, weights, leaves[:stored], first, size, tree, root
    )
    untaken[:slots] = size[:slots]

    rescaling, seating = growth.rescaling(), growth.seating()
    loop = _attach.over(3 * (n - born))
    state = born, 0, stored, slots, root, is_wide
    for start, stop in chunks(born, n):
        uniforms = growth.rng.random((3 if growth.restaurant else 2, stop - start))
        state = loop(
            start, uniforms[0], uniforms[1], uniforms[-1], growth.step, parent,
            masses.member, masses.own, tree, leaves, first, size, untaken, *wave_lists,
            *rescaling, *seating, *state,
        )  # fmt: skip


@kernel
def _open_first_clusters(
    parent: Ints,
    member: Floats,
    weights: Floats,
    leaves: Ints,
    first: Ints,
    size: Ints,
    tree: Floats,
    root: int,
) -> tuple[int, int, bool]:
    for v in range(1, len(parent)):
        weights[parent[v]] = wide.add(weights[parent[v]], member[v])
    slots, is_wide = 0, False
    for place in range(len(leaves)):
        p = parent[leaves[place]]
        if place == 0 or p != parent[leaves[place - 1]]:
            first[slots], size[slots] = place, 0
            root, is_wide = sum_tree.put(tree, root, slots, weights[p], is_wide)
            slots += 1
        size[slots - 1] += 1
    return slots, root, is_wide


@kernel
def _attach(
    start: int,
    for_cluster: Floats,
    for_leaf: Floats,
    for_seat: Floats,
    step: Ints,
    parent: Ints,
    member: Floats,
    own: Floats,
    tree: Floats,
    leaves: Ints,
    first: Ints,
    size: Ints,
    untaken: Ints,
    taken: Ints,
    source: Ints,
    youngest: Ints,
    elder: Ints,
    picked: Ints,
    fitness: Floats,
    eta: float,
    power: float,
    rng: np.random.Generator,
    picked_afresh: Ints,
    discount: float,
    strength: float,
    seen: int,
    count: int,
    stored: int,
    slots: int,
    root: int,
    is_wide: bool,
) -> tuple[int, int, int, int, int, bool]:
    has_fitness, shares_a_draw = len(fitness) > 0, len(picked_afresh) > 0
    for i in range(len(for_cluster)):
        v = start + i
        if step[v] > step[seen]:  # the leaves that the last wave took become clusters
            for t in range(count):
                slot = source[t]
                size[slot] -= 1
                if size[slot]:
                    slot = slots
                    slots += 1
                first[slot], weight, child = stored, own[taken[t]], youngest[t]
                while child:
                    weight = wide.add(weight, member[child])
                    leaves[stored] = child
                    stored += 1
                    child = elder[child - seen]
                size[slot] = untaken[slot] = stored - first[slot]
                root, is_wide = sum_tree.put(tree, root, slot, weight, is_wide)
            seen, count = v, 0

        leader = -1
        if shares_a_draw:
            leader = repeated(
                v, seen, tree[root], for_seat[i], picked_afresh, discount, strength
            )
        if leader >= 0:
            slot = picked[leader - seen]
        else:
            slot = sum_tree.pick(tree, root, for_cluster[i], is_wide)
        picked[v - seen] = slot

        place = first[slot] + int(for_leaf[i] * size[slot])
        last = first[slot] + untaken[slot] - 1
        if place <= last:
            taken[count], source[count], youngest[count] = leaves[place], slot, 0
            leaves[place] = leaves[last]
            leaves[last] = t = count
            untaken[slot] -= 1
            count += 1
        else:
            t = leaves[place]
        parent[v], elder[v - seen], youngest[t] = taken[t], youngest[t], v
        if has_fitness:
            member[v] = member_mass(member[v], eta, fitness[taken[t]], power, rng)
    return seen, count, stored, slots, root, is_wide
