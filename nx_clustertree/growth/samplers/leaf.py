"""Leaf attachment.

Each eligible cluster has a slot in an urn. A leaf that is taken gives rise to a new
cluster, so a cluster that loses its last leaf always has an heir to take its slot, and
slots are never freed.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core import extended
from ...core.compiled import CHUNK, compiled_loop, loop_helper
from ...core.extended import ExtendedFloats
from ...core.types import Array, Floats, Ints
from ...masses.laws import member_mass
from ...trees.walks import sum_over_children
from . import urn
from .state import Growth, Masses, Rescaling, Vertices, WaveUrn, earlier_pick_to_copy
from .urn import Urn


class _Clusters(NamedTuple):
    """The eligible clusters, by slot.

    The ``size[slot]`` leaves of one lie together in `leaves`, from ``first[slot]``.
    Those that the present wave has taken are moved behind the first ``untaken[slot]``,
    and are replaced by their number in the `_Wave`.
    """

    masses: Urn
    leaves: Array
    first: Array
    size: Array
    untaken: Array
    used: Ints
    """How many slots, and how many places in `leaves`, are in use."""


class _Wave(NamedTuple):
    """What the present wave has done. Its first three arrays are by leaf taken."""

    taken: Array
    source: Array
    """The slot that the leaf came from."""
    youngest: Array
    """The leaf's last child."""
    elder: Array
    """For each arrival, the sibling before it, or 0."""
    picked: Array
    """For each arrival, its slot."""
    urn: WaveUrn


class _Progress(NamedTuple):
    newcomer: int
    wave_start: int
    leaves_taken: int


def attach(growth: Growth) -> None:
    n, given, vertices = len(growth.parent), growth.given, growth.vertices

    # Each list has room for the worst case. What is not used takes no memory.
    lists: list[Any] = [np.empty(n, np.uint32) for _ in range(9)]
    masses, used = urn.empty(n, growth.heavy_weight()), np.zeros(2, np.int64)
    clusters = _Clusters._make([masses, *lists[:4], used])
    wave = _Wave._make([*lists[4:], growth.wave_urn()])

    parent = growth.parent[:given]
    leaves = np.flatnonzero(sum_over_children(parent) == 0)
    leaves = leaves[np.argsort(parent[leaves], kind="stable")]
    own = np.append(growth.masses.own[:given], 1.0)  # a lone root's cluster is −1
    _open_first_clusters.over(given)(
        clusters, leaves, parent, growth.masses.member, own
    )

    rescaling, rng = growth.rescaling(), growth.loop_rng()
    loop, progress = _attach.over(5 * (n - given)), _Progress(given, given, 0)
    while unborn := n - progress.newcomer:
        uniforms = growth.rng.random(min(2 * unborn, CHUNK))
        progress = _Progress(
            *loop(uniforms, vertices, clusters, wave, progress, rescaling, rng)
        )


@compiled_loop
def _open_first_clusters(
    clusters: _Clusters,
    leaves: Ints,
    parent: Ints,
    member: ExtendedFloats,
    mass: ExtendedFloats,
) -> None:
    """Add the members to each cluster's own `mass`, and give a slot to each run of
    sibling `leaves`."""
    for v in range(1, len(parent)):
        mass[parent[v]] = extended.add(mass[parent[v]], member[v])
    slot = -1
    for place, leaf in enumerate(leaves):
        if place == 0 or parent[leaf] != parent[leaves[place - 1]]:
            slot += 1
            clusters.first[slot] = place
            urn.put(clusters.masses, slot, mass[parent[leaf]])
        clusters.leaves[place] = leaf
        clusters.size[slot] = clusters.untaken[slot] = place + 1 - clusters.first[slot]
    clusters.used[0], clusters.used[1] = slot + 1, len(leaves)


@compiled_loop
def _attach(
    uniforms: Floats,
    vertices: Vertices,
    clusters: _Clusters,
    wave: _Wave,
    progress: _Progress,
    rescaling: Rescaling,
    rng: np.random.Generator,
) -> tuple[int, ...]:
    """Make one trial in the urn for each uniform. Each success places a vertex."""
    parent, step, masses = vertices
    cluster_masses, leaves, first, size, untaken, _ = clusters
    taken, source, youngest, elder, picked, wave_urn = wave
    fitness, eta, power = rescaling
    v, wave_start, count = progress
    has_fitness, shares_a_draw = len(fitness) > 0, len(wave_urn.picked_afresh) > 0
    n, bound = len(parent), urn.bound(cluster_masses)
    for uniform in uniforms:
        if step[v] > step[wave_start]:
            _end_wave(clusters, wave, masses, wave_start, count)
            wave_start, count, bound = v, 0, urn.bound(cluster_masses)

        # Pick a cluster. The urn's bound stands in for the total shape, so where that
        # matters, a rejection also undoes the choice between copying and picking.
        copied = -1
        if shares_a_draw and (wave_urn.strength or not wave_urn.picked_afresh[v]):
            shape = bound * cluster_masses.unit
            copied = earlier_pick_to_copy(wave_urn, v, wave_start, shape, rng.random())
        if copied >= 0:
            slot = picked[copied - wave_start]
        else:
            slot = urn.trial(cluster_masses, uniform * bound, rng)
            if slot < 0:
                continue
        if shares_a_draw:
            picked[v - wave_start] = slot

        # Pick one of its leaves, which this wave may have taken already.
        place = first[slot]
        last_untaken = place + untaken[slot] - 1
        if size[slot] > 1:
            place += int(rng.random() * size[slot])
        if place <= last_untaken:
            taken[count], source[count], youngest[count] = leaves[place], slot, 0
            leaves[place] = leaves[last_untaken]
            leaves[last_untaken] = t = count
            untaken[slot] -= 1
            count += 1
        else:
            t = leaves[place]
        parent[v], elder[v - wave_start], youngest[t] = taken[t], youngest[t], v
        if has_fitness:
            mass = masses.member[v]
            masses.member[v] = member_mass(mass, eta, fitness[taken[t]], power, rng)
        v += 1
        if v == n:
            break
    return v, wave_start, count


@loop_helper
def _end_wave(
    clusters: _Clusters, wave: _Wave, masses: Masses, wave_start: int, count: int
) -> None:
    """Each of the `count` leaves that were taken now owns an eligible cluster."""
    cluster_masses, leaves, first, size, untaken, used = clusters
    taken, source, youngest, elder, _, _ = wave
    member, own, _ = masses
    slots, stored = used[0], used[1]
    for t in range(count):
        slot = source[t]
        if size[slot] > 1:  # the old cluster is still eligible, and keeps its slot
            size[slot] -= 1
            slot = slots
            slots += 1
        begin, mass, child = stored, own[taken[t]], youngest[t]
        while child:
            mass = extended.add(mass, member[child])
            leaves[stored] = child
            stored += 1
            child = elder[child - wave_start]
        first[slot] = begin
        size[slot] = untaken[slot] = stored - begin
        urn.put(cluster_masses, slot, mass)
    used[0], used[1] = slots, stored
