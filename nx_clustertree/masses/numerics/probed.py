"""A `Density` from a function for the log density, such as scipy's."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.types import Floats
from . import panels
from .density import Density, coordinate_of

Function = Callable[[Floats], Floats]

_UNDERFLOW = -690.0
_LEVELS = np.array([1e-9, 1e-4, *np.linspace(0, 1, 17)[1:-1], 1 - 1e-4, 1 - 1e-9])


class _Tail(NamedTuple):
    """Beyond `start`, the log density is taken to be a straight line."""

    start: float
    slope: float
    """NaN if the tail is not straight, and is cut off instead."""
    floor: float = -np.inf


class ProbedDensity(Density):
    """The law from `low` to `high` that has this log density and these quantiles.

    Floats cannot come arbitrarily close to an end, yet half of Gamma(0.001) is below
    1e-300. So a tail that is seen to be a power law is continued as one.
    """

    def __init__(
        self, logpdf: Function, ppf: Function, low: float, high: float
    ) -> None:
        self._logpdf, self._ppf, self._ends = logpdf, ppf, (low, high)
        self.low, self.width = float(low), float(high - low)
        s, logs = self._probe()
        self._left, self._right = _tail(s, logs), _tail(s[::-1], logs[::-1])
        self.floor = self.exact_floor = max(self._left.floor, self._right.floor)
        self.tail_index = -self._right.slope
        """P(X > x) falls like x to the minus this. It is NaN for a lighter tail."""

    def log_density(self, s: Floats) -> Floats:
        left, right = self._left, self._right
        reached, logs = self._evaluate(np.clip(s, left.start, right.start))
        # A slope also makes up for the rounding of x, which matters only near an end.
        slope = np.where(s < (left.start + right.start) / 2, left.slope, right.slope)
        beyond = (s < left.start) | (s > right.start)
        straight = np.isfinite(slope)
        logs = np.where(straight, logs + slope * (s - reached), logs)
        return np.where(beyond & ~straight, -np.inf, logs)

    def guesses(self) -> Floats:
        with warnings.catch_warnings(action="ignore"):
            s = coordinate_of(self._ppf(_LEVELS), *self._ends)
        return np.append(s[np.isfinite(s)], 0.0)

    def _evaluate(self, s: Floats) -> tuple[Floats, Floats]:
        """The nearest coordinates that floats reach, and the log density there."""
        start, stop = self._ends
        x = start + ((stop - start) / (1 + np.exp(-s)) if self.bounded else np.exp(s))
        stretch = (x - start) * ((stop - x) / (stop - start) if self.bounded else 1)
        logs = self._logpdf(x) + np.log(stretch)
        # Formulas give NaN, as inf − inf, where a light tail has long since vanished.
        return coordinate_of(x, start, stop), np.where(logs < np.inf, logs, -np.inf)

    def _probe(self) -> tuple[Floats, Floats]:
        """The density on a grid, as far out as x keeps some digits of its distance."""
        start, stop = self._ends
        unit = stop - start if self.bounded else 1.0
        first = np.log(abs(start) / unit) - 26 if start else -300.0
        last = 26 - np.log(max(abs(stop) / unit, 1)) if self.bounded else 300.0
        if not first < last - 4:
            raise panels.inaccurate("a distribution's support is too narrow for floats")
        return self._evaluate(np.arange(first, last))


def _tail(s: Floats, logs: Floats) -> _Tail:
    """How to go on beyond the first of these probes."""
    # x times the density is what underflows, or else the density itself.
    sound = np.flatnonzero(logs > _UNDERFLOW + np.maximum(s, 0))
    if len(sound) >= 3:
        at, values = s[sound[:3]], logs[sound[:3]]
        slope, next_slope = np.diff(values) / np.diff(at)
        if abs(slope - next_slope) < 1e-8 * abs(slope):
            return _Tail(at[0], slope)
    floor = logs[0]
    if floor == -np.inf:
        least = logs[np.isfinite(logs)].min(initial=0)
        floor = least if least < 10 * _UNDERFLOW else _UNDERFLOW + 40
    return _Tail(s[0], np.nan, floor)
