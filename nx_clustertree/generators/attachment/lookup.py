"""Finding where points fall in a running sum."""

from typing import Any

import numpy as np

from ...core.compiled import BREAK_EVEN, kernel, kernel_helper
from ...core.types import Floats, Ints


class Lookup:
    """``sums.searchsorted(points, "right")`` for `count` points below ``sums[-1]``.

    A binary search of a long array misses the cache at nearly every probe. With numba,
    a guide table of equal-width buckets finds the same entries in two misses each.
    """

    def __init__(self, sums: Floats, count: int) -> None:
        self._sums = sums
        self._search = _search.compiled(count)
        if self._search is not None:
            buckets = len(sums) // 2
            self._scale = buckets / sums[-1]
            self._guide = np.zeros(buckets + 2, np.uint32)
            _fill_guide.over(BREAK_EVEN)(sums, self._scale, self._guide)

    def __call__(self, points: Floats) -> Ints:
        if self._search is None:
            return self._sums.searchsorted(points, "right")
        found = np.empty(len(points), np.int64)
        self._search(self._sums, self._scale, self._guide, points, found)
        return found


@kernel_helper
def bisect(sums: Floats, x: float, low: int, high: int) -> int:
    """The first index from `low` whose sum is above x, or else `high`."""
    while low < high:
        middle = (low + high) >> 1
        if sums[middle] <= x:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _fill_guide(sums: Floats, scale: float, guide: Ints) -> None:
    """guide[b] counts the sums that lie in buckets below b."""
    for i in range(len(sums)):
        guide[int(sums[i] * scale) + 1] = i + 1
    below = guide[0]
    for bucket in range(len(guide)):
        below = max(below, guide[bucket])
        guide[bucket] = below


@kernel
def _search(
    sums: Floats, scale: float, guide: Ints, points: Floats, found: Ints
) -> None:
    # The first two passes do not branch on what they load, so their misses overlap.
    last = len(sums) - 1
    for start in range(0, len(points), 1024):
        stop = min(start + 1024, len(points))
        for i in range(start, stop):
            found[i] = guide[int(points[i] * scale)]
        for i in range(start, stop):
            j, x = found[i], points[i]
            for offset in range(4):
                found[i] += sums[min(j + offset, last)] <= x
        for i in range(start, stop):
            j, x = found[i], points[i]
            if sums[j] <= x:
                high: Any = np.int64(guide[int(x * scale) + 1])
                found[i] = bisect(sums, x, j + 1, high)
