"""Finding where points fall in a running sum."""

from typing import Any

import numpy as np

from ...core.compiled import BREAK_EVEN, compiled_loop, loop_helper
from ...core.types import Floats, Ints


class Lookup:
    """``sums.searchsorted(points, "right")`` for `count` points below ``sums[-1]``.

    A binary search of a long array misses the cache at nearly every probe. With numba,
    a guide table of equal-width buckets finds the same entries in two misses each.
    """

    def __init__(self, sums: Floats, count: int) -> None:
        self._sums = sums
        self._search = _search.compiled(count // 4)
        if self._search is not None:
            buckets = len(sums) // 3
            self._scale = buckets / sums[-1]
            self._guide = np.zeros(buckets + 2, np.uint32)
            _fill_guide.over(BREAK_EVEN)(sums, self._scale, self._guide)

    def __call__(self, points: Floats) -> Ints:
        if self._search is None:
            return self._sums.searchsorted(points, "right")
        found = np.empty(len(points), np.int64)
        self._search(self._sums, self._scale, self._guide, points, found)
        return found


@loop_helper
def bisect(sums: Floats, x: float, low: int, high: int) -> int:
    """The first index from `low` whose sum is above x, or else `high`."""
    while low < high:
        middle = (low + high) >> 1
        if sums[middle] <= x:
            low = middle + 1
        else:
            high = middle
    return low


@compiled_loop
def _fill_guide(sums: Floats, scale: float, guide: Ints) -> None:
    """guide[b] counts the sums that lie in buckets below b."""
    for i in range(len(sums)):
        guide[int(sums[i] * scale) + 1] = i + 1
    below = guide[0]
    for bucket in range(len(guide)):
        below = max(below, guide[bucket])
        guide[bucket] = below


@compiled_loop
def _search(
    sums: Floats, scale: float, guide: Ints, points: Floats, found: Ints
) -> None:
    # Short passes that do not branch on what they load have many misses in flight.
    for start in range(0, len(points), 1024):
        batch, at = points[start : start + 1024], found[start : start + 1024]
        for i in range(len(batch)):
            at[i] = guide[int(batch[i] * scale)]
        for _ in range(4):
            for i in range(len(batch)):
                at[i] += sums[at[i]] <= batch[i]
        for i in range(len(batch)):
            if sums[at[i]] <= batch[i]:
                high: Any = np.int64(guide[int(batch[i] * scale) + 1])
                at[i] = bisect(sums, batch[i], at[i] + 1, high)
