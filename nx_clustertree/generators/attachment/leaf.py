"""Leaf attachment.

Each eligible cluster has a slot in a sum tree. A leaf that is chosen gives rise to a
new cluster, so a cluster that loses its last leaf always has an heir to take its slot,
and slots are never freed.

The leaves of p's cluster lie together in `leaves`, from ``ledger[p, FIRST]``. A wave
chooses among the first ``ledger[p, OPEN]`` of them, and moves each one that it takes
behind the first ``ledger[p, UNTAKEN]``.
"""

import numpy as np

from ...core import wide
from ...core.compiled import chunks, kernel
from ...core.types import Floats, Ints
from ...models.laws import member_mass
from ...trees.walks import sum_over_children
from . import sum_tree
from .growth import Growth, repeated

FIRST, OPEN, UNTAKEN, SLOT = range(4)


def attach(growth: Growth) -> None:
    parent, born, masses = growth.parent, growth.born, growth.masses
    n = len(parent)
    # A lone root is the one leaf of a cluster −1, which has the spare last row.
    cluster_mass = np.append(masses.own, 1.0)
    ledger = np.zeros((n + 1, 4), np.int32)
    leaves, owner = np.empty(n, np.int32), np.empty(n, np.int32)

    childless = np.flatnonzero(sum_over_children(parent[:born]) == 0)
    stored = len(childless)
    leaves[:stored] = childless[np.argsort(parent[childless], kind="stable")]
    tree, root = sum_tree.empty(n)
    slots, root, is_wide = _open_first_clusters.over(born)(
        born,
        stored,
        parent,
        masses.member,
        cluster_mass,
        ledger,
        leaves,
        owner,
        tree,
        root,
    )

    rescaling, seating = growth.rescaling(), growth.seating()
    loop = _attach.over(3 * (n - born))
    state = born, stored, slots, root, is_wide
    for start, stop in chunks(born, n):
        uniforms = growth.rng.random((stop - start, 3 if growth.restaurant else 2))
        state = loop(
            start, uniforms, growth.step, parent, masses.member, cluster_mass,
            ledger, leaves, owner, tree, *rescaling, *seating, *state,
        )  # fmt: skip


@kernel
def _open_first_clusters(
    born: int,
    stored: int,
    parent: Ints,
    member: Floats,
    cluster_mass: Floats,
    ledger: Ints,
    leaves: Ints,
    owner: Ints,
    tree: Floats,
    root: int,
) -> tuple[int, int, bool]:
    for v in range(1, born):
        cluster_mass[parent[v]] = wide.add(cluster_mass[parent[v]], member[v])
    slots, is_wide = 0, False
    for place in range(stored):
        p = parent[leaves[place]]
        if ledger[p, OPEN] == 0:
            ledger[p, FIRST], ledger[p, SLOT], owner[slots] = place, slots, p
            root, is_wide = sum_tree.put(tree, root, slots, cluster_mass[p], is_wide)
            slots += 1
        ledger[p, OPEN] += 1
        ledger[p, UNTAKEN] += 1
    return slots, root, is_wide


@kernel
def _attach(
    start: int,
    uniforms: Floats,
    step: Ints,
    parent: Ints,
    member: Floats,
    cluster_mass: Floats,
    ledger: Ints,
    leaves: Ints,
    owner: Ints,
    tree: Floats,
    fitness: Floats,
    eta: float,
    power: float,
    rng: np.random.Generator,
    picked_afresh: Ints,
    discount: float,
    strength: float,
    seen: int,
    stored: int,
    slots: int,
    root: int,
    is_wide: bool,
) -> tuple[int, int, int, int, bool]:
    for v in range(start, start + len(uniforms)):
        # A new step: the last wave's members become leaves, and its clusters eligible.
        while step[seen] < step[v]:
            p = parent[seen]
            placed, size = ledger[p, OPEN], ledger[p, UNTAKEN]
            if placed == 0:
                ledger[p, FIRST] = stored
                stored += size
            leaves[ledger[p, FIRST] + placed] = seen
            ledger[p, OPEN] = placed + 1
            cluster_mass[p] = weight = wide.add(cluster_mass[p], member[seen])
            if placed + 1 == size:
                above = parent[p]
                ledger[above, OPEN] = left = ledger[above, UNTAKEN]
                slot = ledger[above, SLOT]
                if left or owner[slot] != above:
                    slot = slots
                    slots += 1
                ledger[p, SLOT], owner[slot] = slot, p
                root, is_wide = sum_tree.put(tree, root, slot, weight, is_wide)
            seen += 1

        leader = -1
        if len(picked_afresh):
            leader = repeated(
                v, seen, tree[root], uniforms[v - start, 2],
                picked_afresh, discount, strength,
            )  # fmt: skip
        if leader >= 0:
            above = parent[parent[leader]]
        else:
            above = owner[sum_tree.pick(tree, root, uniforms[v - start, 0], is_wide)]

        first = ledger[above, FIRST]
        place = first + int(uniforms[v - start, 1] * ledger[above, OPEN])
        parent[v] = p = leaves[place]
        if ledger[p, UNTAKEN] == 0:
            ledger[above, UNTAKEN] -= 1
            last = first + ledger[above, UNTAKEN]
            leaves[place], leaves[last] = leaves[last], p
        ledger[p, UNTAKEN] += 1
        if len(fitness):
            member[v] = member_mass(member[v], eta, fitness[p], power, rng)
    return seen, stored, slots, root, is_wide
