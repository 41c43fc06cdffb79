"""Picking by weight, in constant time, among slots whose weights are replaced.

Measured in a unit, a weight from 2^(b−1) up to 2^b goes in bin b. A trial picks a bin
and one of its slots as if each weighed the full 2^b, and accepts it with the share of
that which it does weigh. These bounds add up exactly, to an integer. Weights
beyond the bins go in a sum tree, which is slower, so the unit affects only the speed.
"""

import math
from typing import NamedTuple

import numpy as np

from ...core import extended
from ...core.compiled import loop_helper
from ...core.extended import ExtendedFloat
from ...core.types import Array, Floats, Ints
from . import sum_tree

TOP = 32
_LIMIT = 2.0**TOP


class Urn(NamedTuple):
    unit: float
    outliers: Floats
    """The sum tree."""

    load: Floats
    """For each bin, its size times 2^b."""
    sizes: Ints
    """For each bin, its size. Entry 0 is the total load."""
    start: Ints
    """Where in `pool` a bin's slots lie. Entry 0 is the end of the part in use."""
    room: Ints
    """A bin that outgrows this moves to the end of `pool`."""
    pool: Array

    bin: Array
    """For each slot, its bin, or 0 if it is in none."""
    place: Array
    share: Floats


def empty(capacity: int, heavy: float) -> Urn:
    """An urn with `capacity` slots, quickest for weights up to `heavy`."""
    unit = min(max(heavy, 1e-200), 1e200) / (0.999 * 2.0 ** (TOP - 2))
    sizes, start, room = np.zeros((3, TOP + 1), np.int64)
    return Urn(
        unit, sum_tree.empty(capacity),
        np.zeros(TOP + 1), sizes, start, room, np.empty(4 * capacity + TOP, np.uint32),
        np.zeros(capacity, np.uint8), np.empty(capacity, np.uint32), np.empty(capacity),
    )  # fmt: skip


@loop_helper
def put(urn: Urn, slot: int, weight: ExtendedFloat) -> None:
    """Set the weight of a slot: take it out of its bin, and add it to the right one."""
    unit, outliers, load, sizes, start, room, pool, bin_of, place, share = urn
    old = bin_of[slot]
    if old:
        sizes[old] = size = sizes[old] - 1
        last = pool[start[old] + size]
        place[last] = hole = place[slot]
        pool[start[old] + hole] = last
        load[old] = size << old
        sizes[0] -= 1 << old
    scaled = weight / unit
    if not 1 <= scaled < _LIMIT:
        bin_of[slot] = 0
        sum_tree.put(outliers, slot, weight)
        return
    if not old and outliers[1]:
        sum_tree.put(outliers, slot, 0.0)

    share[slot], new = math.frexp(scaled)
    new &= 63  # shows the compiler that the index is not negative
    size = sizes[new]
    if size == room[new] and start[0] + 2 * size >= len(pool):
        bin_of[slot] = 0
        _repack(urn)
    elif size == room[new]:
        for i in range(size):
            pool[start[0] + i] = pool[start[new] + i]
        start[new], room[new] = start[0], 2 * size + 1
        start[0] += room[new]
    pool[start[new] + size], bin_of[slot], place[slot] = slot, new, size
    sizes[new] = size = size + 1
    load[new] = size << new
    sizes[0] += 1 << new


@loop_helper
def _repack(urn: Urn) -> None:
    """Lay the bins out afresh, each with room to double, leaving no gaps."""
    urn.start[0] = 0
    for b in range(1, TOP + 1):
        urn.start[b], urn.room[b] = urn.start[0], 2 * urn.sizes[b] + 1
        urn.start[0] += urn.room[b]
    for slot in range(len(urn.bin)):
        if urn.bin[slot]:
            urn.pool[urn.start[urn.bin[slot]] + urn.place[slot]] = slot


@loop_helper
def get(urn: Urn, slot: int) -> ExtendedFloat:
    if urn.bin[slot] > 0:
        return urn.share[slot] * (1 << urn.bin[slot]) * urn.unit
    return sum_tree.get(urn.outliers, slot)


@loop_helper
def total(urn: Urn) -> ExtendedFloat:
    """`bound` as a weight."""
    return extended.add(urn.sizes[0] * urn.unit, urn.outliers[1])


@loop_helper
def bound(urn: Urn) -> float:
    """The weight, in units, that a trial picks from."""
    bins, rest = urn.sizes[0], urn.outliers[1]
    return bins + (min(extended.ratio(rest, urn.unit), extended.HUGE) if rest else 0.0)


@loop_helper
def trial(urn: Urn, x: float, rng: np.random.Generator) -> int:
    """The slot that lies x units into the `bound`, or −1 if it is rejected."""
    load = urn.load
    for b in range(TOP, 0, -1):
        here = load[b]
        if x < here:
            x /= 1 << b
            index = int(x)
            slot = urn.pool[urn.start[b] + index]
            return slot if x - index < urn.share[slot] else -1
        x -= here
    return sum_tree.pick(urn.outliers, rng.random())
