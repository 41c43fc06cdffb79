"""A costly function, replaced by piecewise Chebyshev series.

scipy has no interpolator that chooses its own points to reach a given accuracy.
"""

from collections.abc import Callable

import numpy as np

from ...core.types import Floats
from . import panels

TOLERANCE = 2e-9
_NARROWEST = 1e-11
_MAX_PANELS = 4000


class Table:
    """The logarithm `log_f` between the first and last of `edges`, and −inf outside.

    Every separate peak must be at or next to an edge. `log_f` need only be rough
    near `floor`, and what is below the table's own `floor` may be dropped.
    """

    def __init__(
        self, log_f: Callable[[Floats], Floats], edges: Floats, floor: float = -np.inf
    ) -> None:
        self.floor = floor + 5
        edges = np.unique(edges)
        low, high = edges[:-1], edges[1:]
        starts: list[Floats] = []
        series: list[Floats] = []
        while len(low):
            if len(low) + sum(map(len, starts)) > _MAX_PANELS:
                raise panels.inaccurate("a density is too rough to interpolate")
            size = 1 + np.maximum(abs(low), abs(high))
            # The function may be infinite on an edge.
            inset = np.minimum(panels.ROUNDING * size, (high - low) / 4)
            points = panels.nodes(low + inset, high - inset)
            logs = np.maximum(log_f(points.ravel()).reshape(points.shape), floor - 50)
            top = logs.max(axis=1)
            slope = (top - logs.min(axis=1)) / (high - low)
            noise = 8 * panels.ROUNDING * (abs(top) + size * (1 + slope))
            tolerance = TOLERANCE + noise + 100 * np.exp(floor - top)
            empty = top < self.floor
            done = empty | (panels.series_error(logs) < tolerance)
            done |= high - low < _NARROWEST * size
            terms = logs @ panels.TO_SERIES
            terms[empty] = 0
            terms[empty, 0] = -np.inf
            starts.append(low[done])
            series.append(terms[done])
            low, high = panels.halves(low[~done], high[~done])
        order = np.concatenate(starts).argsort()
        self.edges = np.append(np.concatenate(starts)[order], edges[-1])
        self._terms = np.concatenate(series)[order].T.copy()

    def __call__(self, x: Floats) -> Floats:
        inside = np.clip(x, self.edges[0], self.edges[-1])
        panel = np.searchsorted(self.edges[1:-1], inside, side="right")
        low, high = self.edges[panel], self.edges[panel + 1]
        twice = 4 * (inside - low) / (high - low) - 2
        # Clenshaw's recurrence, which chebval could do only on a copy of all the terms.
        later, last = np.zeros_like(twice), np.zeros_like(twice)
        for terms in self._terms[:0:-1]:
            later, last = twice * later - last + terms.take(panel), later
        values = twice / 2 * later - last + self._terms[0].take(panel)
        return np.where(inside == x, values, -np.inf)
