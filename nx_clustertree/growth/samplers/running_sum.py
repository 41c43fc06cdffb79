"""Free and forest attachment, one newcomer at a time.

No mass ever leaves, so a pick is a point in a running sum. Entry 2v of the sum is
v's mass, which leads to v's parent, and entry 2v + 1 is the own mass of v's cluster,
which leads to v. The sum is kept in a unit that is raised whenever a mass dwarfs it.

Most picks land among vertices that were *settled* before the present block of
newcomers began. Each newcomer is given such a pick in advance, in one quick batch, and
the loop replaces it with the probability that the rest of the mass has earned.
"""

import numpy as np

from ...core import extended
from ...core.compiled import chunks, kernel
from ...core.types import Floats, Ints
from ...masses.laws import member_mass
from .growth import Growth, Seating, repeated
from .lookup import Lookup, bisect

_SMALLEST_BLOCK = 512
_SMALLEST_UNIT = -1e300  # a extended float that any first mass dwarfs


def attach(growth: Growth) -> None:
    parent, masses, rng = growth.parent, growth.masses, growth.rng
    n = len(parent)
    planting = np.zeros(n) if masses.planting is None else masses.planting
    rescaling, seating = growth.rescaling(), growth.seating()
    fitness = rescaling[0]
    sums = np.zeros(2 * n + 1)  # the spare entry is the sum before the first
    parent_fitness = np.empty(len(fitness))
    loop = _attach.over(3 * n)
    state = (0, _SMALLEST_UNIT, 0.0)
    block_start = growth.born
    while block_start < n:
        block = slice(
            block_start, min(n, block_start + max(_SMALLEST_BLOCK, block_start // 8))
        )
        settled = state[0]
        if sums[2 * settled - 1] > 1e-200:
            _pick_among_settled(
                growth, sums[: 2 * settled], block, fitness, parent_fitness
            )
        else:
            settled = 0
        for start, stop in chunks(block.start, block.stop):
            uniforms = rng.random((stop - start, 2 if growth.restaurant else 1))
            state = loop(
                start, uniforms, settled, growth.step, parent, parent_fitness,
                masses.member, masses.own, planting, sums,
                *rescaling, seating, *state,
            )  # fmt: skip
        block_start = block.stop


def _pick_among_settled(
    growth: Growth, sums: Floats, block: slice, fitness: Floats, parent_fitness: Floats
) -> None:
    parent = growth.parent
    lookup = Lookup(sums, block.stop - block.start)
    for start, stop in chunks(block.start, block.stop):
        entries = lookup(growth.rng.random(stop - start) * sums[-1])
        vertices = entries >> 1
        above = parent.take(vertices)
        parent[start:stop] = above + (entries & 1) * (vertices - above)
        if len(fitness):
            fitness.take(parent[start:stop], out=parent_fitness[start:stop])


@kernel
def _attach(
    start: int,
    uniforms: Floats,
    settled: int,
    step: Ints,
    parent: Ints,
    parent_fitness: Floats,
    member: Floats,
    own: Floats,
    planting: Floats,
    sums: Floats,
    fitness: Floats,
    eta: float,
    power: float,
    rng: np.random.Generator,
    seating: Seating,
    seen: int,
    unit: float,
    planting_total: float,
) -> tuple[int, float, float]:
    for v in range(start, start + len(uniforms)):
        # A new step: the last wave's masses join the sum.
        while seen < v and step[seen] < step[v]:
            mass = member[seen] if parent[seen] >= 0 else 0.0
            brought = extended.add(extended.add(mass, own[seen]), planting[seen])
            if extended.ratio(brought, unit) > 1e100:
                factor = extended.ratio(unit, brought)
                for entry in range(2 * seen):
                    sums[entry] *= factor
                planting_total *= factor
                unit = brought
            sums[2 * seen] = sums[2 * seen - 1] + extended.ratio(mass, unit)
            sums[2 * seen + 1] = sums[2 * seen] + extended.ratio(own[seen], unit)
            planting_total += extended.ratio(planting[seen], unit)
            seen += 1

        cluster_total = sums[2 * seen - 1]
        total = cluster_total + planting_total
        x = uniforms[v - start, 0] * total
        leader = -1
        if len(seating.picked_afresh):
            leader = repeated(seating, v, seen, total * unit, uniforms[v - start, 1])
        if leader >= 0 or x >= sums[2 * settled - 1]:
            if leader >= 0:
                parent[v] = parent[leader]
            elif x >= cluster_total:
                parent[v] = -1
            else:
                entry = bisect(sums, x, 2 * settled, 2 * seen)
                parent[v] = entry >> 1 if entry & 1 else parent[entry >> 1]
            if len(fitness):
                parent_fitness[v] = fitness[parent[v]]
        if len(fitness) and parent[v] >= 0:
            member[v] = member_mass(member[v], eta, parent_fitness[v], power, rng)
    return seen, unit, planting_total
