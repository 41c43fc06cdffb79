"""Free and forest attachment, where no mass depends on an earlier choice of parent.

The whole running sum of `running_sum` is then known in advance, and all picks are
looked up at once.
"""

from collections.abc import Callable

import numpy as np

from ...core import wide
from ...core.compiled import chunks, kernel
from ...core.types import Floats, Ints
from .growth import Growth
from .lookup import Lookup


def applies(growth: Growth) -> bool:
    """Whether picks are independent, and ordinary floats can hold the running sum."""
    if growth.fitness is not None or growth.restaurant is not None:
        return False
    masses = growth.masses
    # The total never falls, so once it is this large, tiny masses count for nothing.
    return masses.own[0] > 1e-200 and all(
        growth.masses_are_shapes or part is None or part.max() < 1e200
        for part in (masses.member, masses.own, masses.planting)
    )


def attach(growth: Growth) -> None:
    parent, born = growth.parent, growth.born
    if growth.masses.planting is not None:
        _choose_roots(growth, growth.masses.planting)
    evenly = growth.masses_are_shapes and growth.masses.planting is None and born == 1
    pick = _even_picker(growth) if evenly else _picker(growth)
    follow = _follow.over(len(parent) - born)
    for start, stop in chunks(born, len(parent)):
        entries = pick(growth.rng.random(stop - start), _seen(growth, start, stop))
        follow(start, entries, parent)


def _seen(growth: Growth, start: int, stop: int) -> Ints:
    """How many vertices each of these newcomers can see: those of earlier steps."""
    seen = np.arange(start, stop)
    if growth.one_per_step:
        return seen
    step = growth.step
    seen[1:] *= step[start + 1 : stop] != step[start : stop - 1]
    seen[0] = step.searchsorted(step[start])
    return np.maximum.accumulate(seen)


def _picker(growth: Growth) -> Callable[[Floats, Ints], Ints]:
    """Pick entries of the running sum: 2v is v's mass, 2v + 1 its cluster's own."""
    n, masses = len(growth.parent), growth.masses
    sums = np.empty(2 * n)
    for start, stop in chunks(0, n):
        part = sums[2 * start : 2 * stop]
        np.multiply(
            masses.member[start:stop], growth.parent[start:stop] >= 0, part[::2]
        )
        part[1::2] = masses.own[start:stop]
        np.maximum(part, 0.0, out=part)
        part[0] += sums[2 * start - 1] if start else 0.0
        part.cumsum(out=part)
    lookup = Lookup(sums, n - growth.born)
    return lambda uniforms, seen: lookup(uniforms * sums[2 * seen - 1])


def _even_picker(growth: Growth) -> Callable[[Floats, Ints], Ints]:
    """`_picker` for one tree of equal vertices, whose running sum is arithmetic."""
    share = growth.eta / (growth.eta + growth.masses.own[0])

    def pick(uniforms: Floats, seen: Ints) -> Ints:
        # Vertex v's own mass begins at x = v, and its member mass `share` before that.
        x = uniforms * (seen - share)
        entries = x.astype(np.int64)
        entries += np.minimum((x + share).astype(np.int64), seen - 1)
        entries += 1
        return entries

    return pick


@kernel
def _follow(start: int, entries: Ints, parent: Ints) -> None:
    """A vertex's mass leads to its parent, and a cluster's own mass to its vertex."""
    v = start
    for entry in entries:
        vertex = entry >> 1
        above = parent[vertex]
        # Newcomers hold 0, or −1 if they plant.
        parent[v] |= vertex if entry & 1 else above
        v += 1


def _choose_roots(growth: Growth, planting: Floats) -> None:
    """Who plants depends on the totals alone, which leave out the roots' masses."""
    born, parent, masses = growth.born, growth.parent, growth.masses
    member, own, planting = (
        wide.to_floats(part) for part in (masses.member, masses.own, planting)
    )
    clusters = own[:born].sum() + member[:born][parent[:born] >= 0].sum()
    totals = float(clusters), float(planting[:born].sum()), 0.0
    plant = _plant.over(len(parent) - born)
    for start, stop in chunks(born, len(parent)):
        uniforms = growth.rng.random(stop - start)
        totals = plant(
            start, uniforms, growth.step, member, own, planting, parent, *totals
        )


@kernel
def _plant(
    start: int,
    uniforms: Floats,
    step: Ints,
    member: Floats,
    own: Floats,
    planting: Floats,
    parent: Ints,
    cluster_total: float,
    planting_total: float,
    chance: float,
) -> tuple[float, float, float]:
    v = start
    for uniform in uniforms:
        if step[v] != step[v - 1]:
            chance = planting_total / (planting_total + cluster_total)
        if uniform < chance:
            parent[v] = -1
            cluster_total += own[v]
        else:
            cluster_total += own[v] + member[v]
        planting_total += planting[v]
        v += 1
    return cluster_total, planting_total, chance
