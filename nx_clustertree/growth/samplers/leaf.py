"""Leaf attachment.

Each eligible cluster has a slot in an urn. A leaf that is taken gives rise to a new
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

from ...core import extended
from ...core.compiled import CHUNK, kernel
from ...core.types import Array, Floats, Ints
from ...masses.laws import member_mass
from ...trees.walks import sum_over_children
from . import urn
from .growth import Growth, Seating, repeated
from .urn import Urn


def attach(growth: Growth) -> None:
    parent, born, masses = growth.parent, growth.born, growth.masses
    n = len(parent)
    # Each has room for the worst case, and is used from its start: the rest is free.
    books = leaves, first, size, untaken = [np.empty(n, np.uint32) for _ in range(4)]
    wave_lists = [np.empty(n, np.uint32) for _ in range(5)]
    clusters = urn.empty(n, _heavy_weight(growth))

    childless = np.flatnonzero(sum_over_children(parent[:born]) == 0)
    stored = len(childless)
    leaves[:stored] = childless[np.argsort(parent[childless], kind="stable")]
    # A lone root is the one leaf of a cluster −1.
    weights = np.append(masses.own[:born], 1.0)
    slots, total = _open_first_clusters.over(born)(
        parent[:born], masses.member, weights, leaves[:stored], first, size, clusters
    )
    untaken[:slots] = size[:slots]

    rescaling, seating = growth.rescaling(), growth.seating()
    loop = _attach.over(3 * (n - born))
    state = born, born, 0, stored, slots, total
    while unborn := n - state[0]:
        state = loop(
            growth.rng.random(min(2 * unborn, CHUNK)), growth.step, parent,
            masses.member, masses.own, clusters, *books, *wave_lists,
            *rescaling, seating, *state,
        )  # fmt: skip


def _heavy_weight(growth: Growth) -> float:
    """About the weight of the heaviest among a few clusters of one member."""
    masses, few = growth.masses, slice(-64, None)
    scale = 1.0 if growth.fitness is None else float(growth.fitness[few].max())
    member, own = (max(0.0, float(x[few].max())) for x in (masses.member, masses.own))
    return own + member * scale


@kernel
def _open_first_clusters(
    parent: Ints,
    member: Floats,
    weights: Floats,
    leaves: Array,
    first: Array,
    size: Array,
    clusters: Urn,
) -> tuple[int, int]:
    for v in range(1, len(parent)):
        weights[parent[v]] = extended.add(weights[parent[v]], member[v])
    slots = total = 0
    for place in range(len(leaves)):
        p = parent[leaves[place]]
        if place == 0 or p != parent[leaves[place - 1]]:
            first[slots], size[slots] = place, 0
            total = urn.put(clusters, total, slots, weights[p])
            slots += 1
        size[slots - 1] += 1
    return slots, total


@kernel
def _attach(
    uniforms: Floats,
    step: Ints,
    parent: Ints,
    member: Floats,
    own: Floats,
    clusters: Urn,
    leaves: Array,
    first: Array,
    size: Array,
    untaken: Array,
    taken: Array,
    source: Array,
    youngest: Array,
    elder: Array,
    picked: Array,
    fitness: Floats,
    eta: float,
    power: float,
    rng: np.random.Generator,
    seating: Seating,
    v: int,
    seen: int,
    count: int,
    stored: int,
    slots: int,
    total: int,
) -> tuple[int, int, int, int, int, int]:
    """Make one trial for each uniform, on behalf of newcomer `v` and then the next."""
    has_fitness, shares_a_draw = len(fitness) > 0, len(seating.picked_afresh) > 0
    n, bound = len(parent), urn.bound(clusters, total)
    for uniform in uniforms:
        if step[v] > step[seen]:  # the leaves that the last wave took become clusters
            for t in range(count):
                slot = source[t]
                if size[slot] > 1:
                    size[slot] -= 1
                    slot = slots
                    slots += 1
                begin, weight, child = stored, own[taken[t]], youngest[t]
                while child:
                    weight = extended.add(weight, member[child])
                    leaves[stored] = child
                    stored += 1
                    child = elder[child - seen]
                first[slot] = begin
                size[slot] = untaken[slot] = stored - begin
                total = urn.put(clusters, total, slot, weight)
            seen, count, bound = v, 0, urn.bound(clusters, total)

        # Where a fresh pick has a strength, the bound stands in for the total shape,
        # so a rejection undoes the seating too. Otherwise only the pick is retried.
        leader = -1
        if shares_a_draw and (seating.strength or not seating.picked_afresh[v]):
            leader = repeated(seating, v, seen, bound * clusters.unit, rng.random())
        if leader >= 0:
            slot = picked[leader - seen]
        else:
            slot = urn.trial(clusters, uniform * bound, rng)
            if slot < 0:
                continue
        if shares_a_draw:
            picked[v - seen] = slot

        place = first[slot]
        last = place + untaken[slot] - 1
        if size[slot] > 1:
            place += int(rng.random() * size[slot])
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
        v += 1
        if v == n:
            break
    return v, seen, count, stored, slots, total
