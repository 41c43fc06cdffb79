"""Leaf attachment where a leaf may be in several clusters.

Slot v of a picker is v's cluster. A newcomer that hits a leaf a second time sets that
leaf's share of the cluster aside.
"""

from typing import NamedTuple

import numpy as np

from ...core import extended
from ...core.compiled import CHUNK, compiled_loop, loop_helper
from ...core.extended import ExtendedFloats
from ...core.types import Ints
from ...masses.laws import member_mass
from . import picker, urn
from .picker import Picker
from .state import UNUSED, Growth, Linked, Rescaling


class _Clusters(NamedTuple):
    """The clusters by owner, as the present wave began.

    One's leaves are among ``members[start[v]:stop[v]]``, followed by those set aside.
    A member that is no longer a leaf is dropped from there when it is next hit.
    """

    mass: ExtendedFloats
    members: Ints
    size: Ints
    start: Ints
    stop: Ints
    leaves: Ints
    """How many of its members are leaves that are not set aside."""
    picked_by: Ints
    """The last newcomer to pick each vertex."""


class _Progress(NamedTuple):
    newcomer: int
    link: int
    seen: int
    leaves: int
    """How many leaves are in a cluster."""
    oldest_leaf: int
    """None of those comes before this vertex."""


def attach(growth: Growth) -> None:
    """The given vertices must have a link."""
    links, rescaling, rng = growth.linked, growth.rescaling(), growth.loop_rng()
    n, count = len(links.step), len(links.parent)
    mass, members = growth.masses.own.copy(), np.empty(count, np.int32)
    clusters = _Clusters(mass, members, *np.zeros((5, n), np.int32))
    slots = picker.empty(n, count, 64 * growth.heavy_weight(), growth.restaurant)
    loop = _attach.over(7 * count)
    progress = _Progress(growth.given, int(links.first[growth.given]), 0, 0, 0)
    while progress.newcomer < n:
        progress = _Progress(*loop(links, clusters, slots, progress, rescaling, rng))


@compiled_loop
def _attach(
    links: Linked,
    clusters: _Clusters,
    slots: Picker,
    progress: _Progress,
    rescaling: Rescaling,
    rng: np.random.Generator,
) -> tuple[int, ...]:
    """Make a number of trials."""
    parent, first, step, masses = links
    fitness, eta, power = rescaling
    v, link, seen, leaves, oldest_leaf = progress
    for _ in range(CHUNK):
        if step[seen] < step[v]:
            leaves += _end_wave(links, clusters, slots, seen, v)
            seen = v
        if first[v + 1] - first[v] >= leaves:  # there is no choice: it takes them all
            for leaf in range(oldest_leaf, seen):
                if clusters.size[leaf] == 0 and parent[first[leaf]] >= 0:
                    oldest_leaf = leaf if link == first[v] else oldest_leaf
                    parent[link] = leaf
                    link += 1
            for unused in range(link, first[v + 1]):
                parent[unused] = UNUSED
        else:
            leaf = _trial(clusters, slots, v, rng)
            if leaf < 0:
                continue
            parent[link], clusters.picked_by[leaf] = leaf, v
            link += 1
            if link < first[v + 1]:
                continue
            for i in range(picker.restore(slots)):
                clusters.stop[slots.aside[i]] += 1
                clusters.leaves[slots.aside[i]] += 1

        for made in range(first[v], link if len(fitness) else 0):
            mass, scale = masses.member[made], fitness[parent[made]]
            masses.member[made] = member_mass(mass, eta, scale, power, rng)
        v += 1
        link = first[v]
        if v == len(step):
            break
    return v, link, seen, leaves, oldest_leaf


@loop_helper
def _trial(clusters: _Clusters, slots: Picker, v: int, rng: np.random.Generator) -> int:
    """A leaf that `v` has not picked yet, or −1 to try again."""
    mass, members, size, start, stop, leaves, picked_by = clusters
    owner, is_from_urn = picker.trial(slots, rng)
    if owner < 0:
        return -1
    if is_from_urn and len(slots.drawn):
        picker.draw_mass(slots, owner, mass[owner], rng)
    while True:
        place = start[owner] + int(rng.random() * (stop[owner] - start[owner]))
        leaf = members[place]
        if size[leaf] == 0:
            break
        members[place] = members[start[owner]]
        start[owner] += 1
    if picked_by[leaf] != v:
        return leaf
    stop[owner] -= 1
    members[place], members[stop[owner]] = members[stop[owner]], leaf
    leaves[owner] -= 1
    picker.set_aside(slots, owner, leaves[owner] / (leaves[owner] + 1))
    return -1


@loop_helper
def _end_wave(
    links: Linked, clusters: _Clusters, slots: Picker, wave_start: int, wave_stop: int
) -> int:
    """Add a wave's links, or the given ones. It returns the gain in leaves."""
    parent, first, _, masses = links
    mass, members, size, start, stop, leaves, _ = clusters
    for i in range(picker.begin_wave(slots)):
        urn.put(slots.urn, slots.stale[i], mass[slots.stale[i]])

    gain = 0
    for link in range(first[wave_start], first[wave_stop]):
        owner = parent[link]
        if owner < 0:
            continue
        mass[owner] = extended.add(mass[owner], masses.member[link])
        size[owner] += 1
        if size[owner] == 1 and owner < wave_start:  # it is a leaf no longer
            gain -= 1
            for older in range(first[owner], first[owner + 1]):
                above = parent[older]
                if above >= 0:
                    leaves[above] -= 1
                    if leaves[above] == 0:
                        urn.put(slots.urn, above, 0.0)

    # A cluster's members all come in one wave, so they fit where its links' places are.
    free = first[wave_start]
    for leaf in range(wave_start, wave_stop):
        if size[leaf] or parent[first[leaf]] < 0:
            continue
        gain += 1
        for link in range(first[leaf], first[leaf + 1]):
            owner = parent[link]
            if owner < 0:
                break
            if leaves[owner] == 0:
                start[owner] = stop[owner] = free
                free += size[owner]
                urn.put(slots.urn, owner, mass[owner])
            members[stop[owner]] = leaf
            stop[owner] += 1
            leaves[owner] += 1
    return gain
