"""Free and forest attachment with any weights and any number of links.

Slot v of a picker is v's cluster, and slot n + v its planting mass. With aging the urn
holds an upper bound of each weight. A hit is accepted with probability weight / bound,
and a rejection lowers the bound to the present weight: for good if that can only fall,
and otherwise until the wave ends.
"""

from typing import NamedTuple

import numpy as np

from ...core import extended
from ...core.checks import ParameterError
from ...core.compiled import CHUNK, compiled_loop, loop_helper
from ...core.extended import ExtendedFloat, ExtendedFloats
from ...core.types import Ints
from ...masses.laws import member_mass
from . import picker, urn
from .curves import Ages, aging
from .picker import Picker
from .state import UNUSED, Growth, Linked, Rescaling


class _Clusters(NamedTuple):
    """What the weights depend on, as the present wave began."""

    mass: ExtendedFloats
    in_degree: Ints
    scales: ExtendedFloats
    eta: float
    own: float
    root_weight: float
    """0 if there is none."""
    planters: int
    """How many vertices have a planting mass: none, the first, or all."""
    picked_by: Ints
    """The last newcomer to pick each cluster; empty if none picks twice."""


class _Progress(NamedTuple):
    newcomer: int
    link: int
    counted: int
    """How many links have joined their clusters."""
    seen: int
    """How many vertices are in the urn."""
    halt: int = 0
    """Why the loop cannot go on, if it cannot."""


_NO_WEIGHT, _NO_SCALE = 1, 2


def attach(growth: Growth, made: int = 0) -> None:
    """If the first links are `made` already, go on from there, even within a wave."""
    links, weights, curves = growth.linked, growth.weights, growth.curves
    n, rescaling, rng = len(links.step), growth.rescaling(), growth.loop_rng()
    planters = {None: 0, "constant": 1, "per_vertex": n}[weights.planting_kind]
    clusters = _Clusters(
        growth.masses.own.copy(), np.zeros(n, np.int32), curves.scales,
        weights.member, weights.own, curves.pull.root_weight or 0.0, planters,
        np.zeros(0 if growth.is_plain_tree else n, np.int32),
    )  # fmt: skip
    link = made or int(links.first[growth.given])
    is_slow = curves.pull.aging is not None or growth.restaurant is not None
    loop = _attach.over(3 * n + (20 if is_slow else 8) * (len(links.parent) - link))
    v = int(links.first.searchsorted(link, "right")) - 1
    clusters.picked_by[links.parent[links.first[v] : link]] = v
    progress = _Progress(v, link, 0, 0)
    while progress.newcomer < n:
        ages, stop = curves.ages(links.step, progress.newcomer)
        heavy = 16 * growth.heavy_weight() * _typical_factor(curves.scales, ages)
        slots = picker.empty(n + planters, n, heavy, growth.restaurant)
        progress = progress._replace(seen=0)
        while progress.newcomer < stop:
            progress = _Progress(
                *loop(stop, links, clusters, ages, slots, progress, rescaling, rng)
            )
            if progress.halt == _NO_WEIGHT:
                raise ParameterError(_no_weight(progress.newcomer, links.step))
            if progress.halt == _NO_SCALE:
                curves.extend_scales()
                clusters = clusters._replace(scales=curves.scales)


def _typical_factor(scales: ExtendedFloats, ages: Ages) -> float:
    factor = extended.times(scales[0] if len(scales) else 1.0, aging(ages, 1, True))
    return min(max(float(factor), 0.0), 1e100)


def _no_weight(v: int, step: Ints) -> str:
    return (
        f"vertex {v} has nothing to attach to, since every weight is 0 at step "
        f"{step[v]}: the kernel and the aging must leave some vertex a positive weight"
    )


@compiled_loop
def _attach(
    stop: int,
    links: Linked,
    clusters: _Clusters,
    ages: Ages,
    slots: Picker,
    progress: _Progress,
    rescaling: Rescaling,
    rng: np.random.Generator,
) -> tuple[int, ...]:
    """Make a number of trials for the newcomers up to `stop`."""
    parent, first, step, masses = links
    fitness, eta, power = rescaling
    v, link, counted, seen, _ = progress
    n, picked_by = len(step), clusters.picked_by
    for _trial in range(CHUNK):
        now = step[v]
        if step[seen] < now:  # a new wave sees what the last one did
            wave_start = v
            while step[wave_start - 1] == now:
                wave_start -= 1
            while counted < first[wave_start]:
                owner = parent[counted]
                if owner >= 0:
                    is_new = 0 < len(clusters.scales) <= clusters.in_degree[owner] + 1
                    if is_new and not _is_weighted_root(owner, links, clusters):
                        return v, link, counted, seen, _NO_SCALE
                    mass = extended.add(clusters.mass[owner], masses.member[counted])
                    clusters.mass[owner] = mass
                    clusters.in_degree[owner] += 1
                    if owner < seen:
                        _renew(slots, owner, now, links, clusters, ages)
                counted += 1
            for i in range(picker.begin_wave(slots)):
                _renew(slots, slots.stale[i], now, links, clusters, ages)
            for newest in range(seen, wave_start):
                _renew(slots, newest, now, links, clusters, ages)
                if newest < clusters.planters:
                    _renew(slots, n + newest, now, links, clusters, ages)
            seen = wave_start

        if parent[link] < 0:  # it was asked to be a root
            link += 1
        elif picker.is_empty(slots):
            if link == first[v]:
                return v, link, counted, seen, _NO_WEIGHT
            parent[link] = UNUSED
            link += 1
        else:
            slot, is_from_urn = picker.trial(slots, rng)
            if slot < 0:
                continue
            if is_from_urn and (len(ages.values) or len(slots.drawn)):
                weight = _weight(slot, now, links, clusters, ages, False)
                if rng.random() >= extended.ratio(weight, urn.get(slots.urn, slot)):
                    urn.put(slots.urn, slot, weight)
                    age = now - step[slot if slot < n else slot - n]
                    if aging(ages, age, False) != aging(ages, age, True):
                        picker.mark_stale(slots, slot)
                    continue
                if len(slots.drawn):
                    picker.draw_mass(slots, slot, weight, rng)
            if len(picked_by):
                if picked_by[slot] == v:
                    picker.set_aside(slots, slot, 0.0)
                    continue
                picked_by[slot] = v
            parent[link] = slot if slot < n else -1
            if len(fitness) and slot < n:
                mass = member_mass(masses.member[link], eta, fitness[slot], power, rng)
                masses.member[link] = mass
            link += 1

        if link == first[v + 1]:
            picker.restore(slots)
            v += 1
            if v == stop:
                break
    return v, link, counted, seen, 0


@loop_helper
def _is_weighted_root(v: int, links: Linked, clusters: _Clusters) -> bool:
    return clusters.root_weight > 0 and links.parent[links.first[v]] < 0


@loop_helper
def _renew(
    slots: Picker, slot: int, now: int, links: Linked, clusters: _Clusters, ages: Ages
) -> None:
    urn.put(slots.urn, slot, _weight(slot, now, links, clusters, ages, True))


@loop_helper
def _weight(
    slot: int, now: int, links: Linked, clusters: _Clusters, ages: Ages, ceiling: bool
) -> ExtendedFloat:
    """A slot's weight at the step `now`, or with `ceiling` a bound on it from now."""
    n = len(links.step)
    if slot >= n:
        v, weight = slot - n, links.masses.planting[slot - n]
        if clusters.planters < n:
            return weight
    else:
        v, weight = slot, clusters.mass[slot]
        if _is_weighted_root(v, links, clusters):
            shape = clusters.eta * clusters.in_degree[v] + clusters.own
            return extended.times(weight, clusters.root_weight / shape)
        if len(clusters.scales):
            weight = extended.times(weight, clusters.scales[clusters.in_degree[v]])
    if len(ages.values):
        weight = extended.times(weight, aging(ages, now - links.step[v], ceiling))
    return weight
