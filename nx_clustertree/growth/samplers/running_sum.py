"""Free and forest attachment, one newcomer at a time.

No mass ever leaves, so a pick is a point in a running sum. Entry 2v of the sum is
v's mass, which leads to v's parent, and entry 2v + 1 is the own mass of v's cluster,
which leads to v. The sum is kept in a unit that is raised whenever a mass dwarfs it.

Newcomers are taken in blocks. Each is first given a parent among the vertices that were
*settled* before its block, in one quick batch. The loop then redraws that parent with
probability (mass that has come since) / (total mass).
"""

from typing import NamedTuple

import numpy as np

from ...core import extended
from ...core.compiled import chunks, compiled_loop, loop_helper
from ...core.extended import ExtendedFloat
from ...core.types import Floats
from ...masses.laws import member_mass
from .lookup import Lookup
from .state import (
    SAFE_TOTAL,
    Growth,
    Rescaling,
    Vertices,
    WaveUrn,
    earlier_pick_to_copy,
)

_SMALLEST_BLOCK = 512
_SMALLEST_UNIT = -1e300  # an extended float that any first mass dwarfs


class _RunningSum(NamedTuple):
    sums: Floats
    """With a spare last entry of 0, which is the sum before the first."""
    seen: int
    """How many vertices are in the sum."""
    settled: int
    unit: ExtendedFloat
    planting: float
    """The total of the planting masses, which are kept out of `sums`."""
    parent_fitness: Floats
    """That of each newcomer's parent. Fetching it in the batch saves a cache miss."""


def attach(growth: Growth) -> None:
    n, vertices = len(growth.parent), growth.vertices
    rescaling, wave_urn, rng = (
        growth.rescaling(),
        growth.wave_urn(),
        growth.loop_rng(),
    )
    sums = np.zeros(2 * n + 1)
    running = _RunningSum(
        sums, 0, 0, _SMALLEST_UNIT, 0.0, np.empty(len(rescaling.fitness))
    )
    loop = _attach.over(3 * n)
    block_start = growth.given
    while block_start < n:
        block_stop = min(n, block_start + max(_SMALLEST_BLOCK, block_start // 8))
        settled = running.seen if sums[2 * running.seen - 1] > SAFE_TOTAL else 0
        if settled:
            _pick_among_settled(growth, sums[: 2 * settled], block_start, block_stop)
            if len(rescaling.fitness):
                block = slice(block_start, block_stop)
                running.parent_fitness[block] = rescaling.fitness[growth.parent[block]]
        running = running._replace(settled=settled)
        for start, stop in chunks(block_start, block_stop):
            uniforms = growth.rng.random((stop - start, 2 if growth.restaurant else 1))
            seen, unit, planting = loop(
                start, uniforms, vertices, running, rescaling, wave_urn, rng
            )
            running = running._replace(seen=seen, unit=unit, planting=planting)
        block_start = block_stop


def _pick_among_settled(growth: Growth, sums: Floats, first: int, end: int) -> None:
    parent, lookup = growth.parent, Lookup(sums, end - first)
    for start, stop in chunks(first, end):
        entries = lookup(growth.rng.random(stop - start) * sums[-1])
        vertices = entries >> 1
        above = parent.take(vertices)
        parent[start:stop] = above + (entries & 1) * (vertices - above)


@compiled_loop
def _attach(
    start: int,
    uniforms: Floats,
    vertices: Vertices,
    running: _RunningSum,
    rescaling: Rescaling,
    wave_urn: WaveUrn,
    rng: np.random.Generator,
) -> tuple[int, ExtendedFloat, float]:
    """Give a parent to each newcomer from `start` on, one for each row of uniforms."""
    parent, step, (member, own, planting) = vertices
    sums, seen, settled, unit, planting_total, parent_fitness = running
    fitness, eta, power = rescaling
    for v in range(start, start + len(uniforms)):
        # At a new step, the masses of the last wave join the sum.
        while seen < v and step[seen] < step[v]:
            mass = member[seen] if parent[seen] >= 0 else 0.0
            planted = planting[seen] if len(planting) else 0.0
            brought = extended.add(extended.add(mass, own[seen]), planted)
            if extended.ratio(brought, unit) > 1e100:
                factor = extended.ratio(unit, brought)
                for entry in range(2 * seen):
                    sums[entry] *= factor
                planting_total *= factor
                unit = brought
            sums[2 * seen] = sums[2 * seen - 1] + extended.ratio(mass, unit)
            sums[2 * seen + 1] = sums[2 * seen] + extended.ratio(own[seen], unit)
            planting_total += extended.ratio(planted, unit)
            seen += 1

        cluster_total = sums[2 * seen - 1]
        total = cluster_total + planting_total
        x, copied = uniforms[v - start, 0] * total, -1
        if len(wave_urn.picked_afresh):
            uniform = uniforms[v - start, 1]
            copied = earlier_pick_to_copy(wave_urn, v, seen, total * unit, uniform)
        if copied >= 0 or x >= sums[2 * settled - 1]:
            if copied >= 0:
                parent[v] = parent[copied]
            elif x >= cluster_total:
                parent[v] = -1
            else:
                entry = _bisect(sums, x, 2 * settled, 2 * seen)
                parent[v] = entry >> 1 if entry & 1 else parent[entry >> 1]
            if len(fitness):
                parent_fitness[v] = fitness[parent[v]]
        if len(fitness) and parent[v] >= 0:
            member[v] = member_mass(member[v], eta, parent_fitness[v], power, rng)
    return seen, unit, planting_total


@loop_helper
def _bisect(sums: Floats, x: float, low: int, high: int) -> int:
    """The first index from `low` whose sum is above x, or else `high`."""
    while low < high:
        middle = (low + high) >> 1
        if sums[middle] <= x:
            low = middle + 1
        else:
            high = middle
    return low
