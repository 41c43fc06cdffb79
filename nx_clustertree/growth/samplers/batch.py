"""Free and forest attachment, where no mass depends on an earlier choice of parent.

The whole running sum of `running_sum` is then known in advance, and all picks are
looked up at once.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.compiled import chunks, compiled_loop
from ...core.types import Floats, Ints
from ..waves import seen_by
from .lookup import Lookup
from .state import SAFE_TOTAL, Growth, Masses, Vertices


def applies(growth: Growth) -> bool:
    # The total never falls, so it is enough that it begins safe.
    return growth.masses_are_known and growth.masses.own[0] > SAFE_TOTAL


def attach(growth: Growth) -> None:
    parent, given = growth.parent, growth.given
    if plants := len(growth.masses.planting) > 0:
        _choose_roots(growth)
    evenly = growth.is_even and not plants and given == 1
    pick = _even_picker(growth) if evenly else _picker(growth)
    follow = _follow.over(int(_member_share(growth) * (len(parent) - given)) // 8)
    for start, stop in chunks(given, len(parent)):
        if growth.one_per_step:
            seen: Ints = np.arange(start, stop)
        else:
            seen = seen_by(growth.step, start, stop)
        entries = pick(growth.rng.random(stop - start), seen)
        chosen = parent[start:stop]
        chosen |= entries >> 1  # newcomers hold 0, or −1 if they plant
        follow(start, ((entries & 1) < (chosen >= 0)).nonzero()[0], parent)


def _member_share(growth: Growth) -> float:
    """How much of a vertex's shapes leads to its parent."""
    return growth.weights.member / growth.weights.of_clusters(1)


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
    lookup = Lookup(sums, n - growth.given)
    return lambda uniforms, seen: lookup(uniforms * sums[2 * seen - 1])


def _even_picker(growth: Growth) -> Callable[[Floats, Ints], Ints]:
    """`_picker` for one tree of equal vertices, whose running sum is arithmetic."""
    share = _member_share(growth)

    def pick(uniforms: Floats, seen: Ints) -> Ints:
        # Vertex v's own mass begins at x = v, and its member mass `share` before that.
        x = uniforms * (seen - share)
        entries = x.astype(np.int64)
        entries += np.minimum((x + share).astype(np.int64), seen - 1)
        entries += 1
        return entries

    return pick


@compiled_loop
def _follow(start: int, newcomers: Ints, parent: Ints) -> None:
    """These landed on a vertex's mass, which leads to that vertex's parent."""
    for i in newcomers:
        parent[start + i] = parent[parent[start + i]]


class _Totals(NamedTuple):
    clusters: float
    planting: float
    chance: float
    """That of planting, as the present wave began."""


def _choose_roots(growth: Growth) -> None:
    """Who plants depends on the totals alone, which leave out the roots' masses."""
    parent, step, masses = growth.vertices
    plant, totals = _plant.over(len(parent) // 4), _Totals(0.0, 0.0, 0.0)
    for start, stop in chunks(0, len(parent)):
        part = Masses(*(np.maximum(each[start:stop], 0.0) for each in masses))
        uniforms = growth.rng.random(stop - start)
        vertices = Vertices(parent, step, part)
        totals = _Totals(*plant(start, growth.given, uniforms, vertices, totals))


@compiled_loop
def _plant(
    v: int, given: int, uniforms: Floats, vertices: Vertices, totals: _Totals
) -> tuple[float, ...]:
    """Make each newcomer from `v` on a root with probability planting / total mass.

    The masses in `vertices` begin at v's.
    """
    parent, step, (members, owns, plantings) = vertices
    cluster_total, planting_total, chance = totals
    for uniform, member, own, planting in zip(uniforms, members, owns, plantings):  # noqa: B905
        if v < given:
            is_root = parent[v] < 0
        else:
            if step[v] != step[v - 1]:
                chance = planting_total / (planting_total + cluster_total)
            is_root = uniform < chance
        if is_root:
            parent[v] = -1
            cluster_total += own
        else:
            cluster_total += own + member
        planting_total += planting
        v += 1
    return cluster_total, planting_total, chance
