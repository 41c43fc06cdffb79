"""Distributions that are computed from a `Density`."""

from __future__ import annotations

import numpy as np

from ..core.types import Floats
from .distribution import Distribution
from .numerics.density import Density, check_above_floor, limit_at_end


class Numerical(Distribution):
    """A distribution whose functions all come from the attribute `density`."""

    density: Density

    def support(self) -> tuple[float, float]:
        return self.density.low, self.density.low + self.density.width

    def _coordinate(self, x: Floats) -> Floats:
        low, high = self.support()
        above = np.log(np.maximum(x - low, 0))
        return above - np.log(np.maximum(high - x, 0)) if high < np.inf else above

    def _value(self, s: Floats) -> Floats:
        return np.exp(self.density.log_value(s))

    def _log_stretch(self, s: Floats) -> Floats:
        return self.density.log_stretch(s)

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        def at(s: Floats) -> Floats:
            return self.density.exact_log_density(s) - self._log_stretch(s)

        def at_end(side: int) -> Floats:
            middle = np.median(self.density.guesses(), keepdims=True)
            return limit_at_end(lambda depth: at(middle - side * depth))[0]

        s = self._coordinate(x)
        inside = np.isfinite(s)
        logs = np.full(x.shape, -np.inf)
        floor = self.density.exact_floor - self._log_stretch(s[inside])
        logs[inside] = check_above_floor(at(s[inside]), floor, negligible)
        for side, end in zip((-1, 1), self.support(), strict=True):
            if end < np.inf and (x == end).any():
                logs[x == end] = at_end(side)
        return logs

    def _cdf(self, x: Floats) -> Floats:
        return np.exp(self.density.log_tails(self._coordinate(x))[0])

    def _sf(self, x: Floats) -> Floats:
        return np.exp(self.density.log_tails(self._coordinate(x))[1])

    def _ppf(self, q: Floats) -> Floats:
        return self._value(self.density.quantile(q))
