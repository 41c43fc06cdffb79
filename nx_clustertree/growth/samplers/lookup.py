"""Finding where points fall in a running sum."""

import numpy as np

from ...core.compiled import chunks
from ...core.types import Floats, Ints

_FEW = 1000


class Lookup:
    """``sums.searchsorted(points, "right")`` for `count` points below ``sums[-1]``.

    A binary search mispredicts a branch or misses the cache at nearly every probe. A
    guide table of equal-width buckets finds the same entries several times as fast.
    """

    def __init__(self, sums: Floats, count: int) -> None:
        self._sums, self._guide = sums, None
        if count > max(_FEW, len(sums) // 50):
            self._scale = len(sums) / sums[-1]
            counts = np.zeros(len(sums) + 2, np.uint32)
            for start, stop in chunks(0, len(sums)):
                np.add.at(counts[1:], self._buckets(sums[start:stop]), np.uint32(1))
            # For each bucket, how many sums lie in those below it.
            self._guide = counts.cumsum(dtype=np.uint32, out=counts)

    def _buckets(self, points: Floats) -> Ints:
        return (points * self._scale).astype(np.intp)

    def __call__(self, points: Floats) -> Ints:
        sums = self._sums
        if self._guide is None or len(points) < _FEW // 4:
            return sums.searchsorted(points, "right")
        found = self._guide.take(self._buckets(points)).astype(np.intp)
        short = np.flatnonzero(sums.take(found) <= points)
        for _ in range(5):  # few buckets hold more sums than this
            if len(short) < _FEW // 20:
                break
            found[short] = further = found.take(short) + 1
            short = short.compress(sums.take(further) <= points.take(short))
        found[short] = sums.searchsorted(points.take(short), "right")
        return found
