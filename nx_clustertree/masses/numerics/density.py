"""A density on an interval, in a coordinate that stretches it over the whole line."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.runtime import errstate
from ...core.types import Array, Floats, Ints
from . import panels, quadrature
from .table import Table

_LEVELS = np.array([1e-9, 0.01, 0.5, 0.99, 1 - 1e-9])
_TABLE_FLOOR = -2e4


class Survey(NamedTuple):
    """Where a density's mass is, in its coordinate."""

    quantiles: Floats
    peaks: Floats
    """Empty unless there are several."""


class Density(ABC):
    """The law of x in (low, low + width), held as the log density of a coordinate s.

    A point is given by the logs of its distances `above` the lower end and `below`
    the upper one, so neither end loses digits. s is above − below, or just `above`
    if there is no upper end. A power law at an end is then a straight line.
    """

    low = 0.0
    width = np.inf
    floor = -np.inf
    """Values of `log_density` below this may have been lost to underflow."""
    exact_floor = -np.inf
    """The same for `exact_log_density`."""
    corners = np.empty(0)
    """Known distances above `low` at which the density is not smooth."""

    @abstractmethod
    def log_density(self, s: Floats) -> Floats:
        """The log density of the coordinate. It is quick, for use in integrals."""

    @abstractmethod
    def guesses(self) -> Floats:
        """Some coordinates near which the mass lies."""

    def exact_log_density(self, s: Floats) -> Floats:
        """The same as `log_density`, without building a table for it."""
        return self.log_density(s)

    @property
    def bounded(self) -> bool:
        return self.width < np.inf

    def coordinate(self, above: Floats) -> Floats:
        """s, which is infinite at an end and beyond it."""
        if not self.bounded:
            return above
        return above - log_difference(np.log(self.width), above)

    def distances(self, s: Floats) -> tuple[Floats, Floats]:
        return split(np.log(self.width), s)

    def log_value(self, s: Floats) -> Floats:
        """log x."""
        above, _ = self.distances(s)
        return np.logaddexp(np.log(self.low), above) if self.low else above

    def log_stretch(self, s: Floats) -> Floats:
        """log dx/ds."""
        above, below = self.distances(s)
        return above + below - np.log(self.width) if self.bounded else above

    def logpdf(self, above: Floats, below: Floats) -> Floats:
        if not self.bounded:
            return self.log_density(above) - above
        return self.log_density(above - below) - above - below + np.log(self.width)

    def logpdf_at(
        self, x: Floats, ends: tuple[float, float], negligible: float
    ) -> Floats:
        """The exact log density of x itself, which is a limit at the support's ends."""

        def at(s: Floats) -> Floats:
            return self.exact_log_density(s) - self.log_stretch(s)

        def at_end(side: int) -> Floats:
            middle = np.median(self.guesses(), keepdims=True)
            return limit_at_end(lambda depth: at(middle - side * depth))[0]

        s = coordinate_of(x, *ends)
        inside = np.isfinite(s)
        logs = np.full(x.shape, -np.inf)
        floor = self.exact_floor - self.log_stretch(s[inside])
        logs[inside] = check_above_floor(at(s[inside]), floor, negligible)
        for side, end in zip((-1, 1), ends, strict=True):
            if end < np.inf and (x == end).any():
                logs[x == end] = at_end(side)
        return logs

    def tail_at(self, x: Floats, ends: tuple[float, float], upper: bool) -> Floats:
        return np.exp(self.log_tails(coordinate_of(x, *ends))[upper])

    def scaled(self, factor: float, loc: float = 0.0) -> "Density":
        """The law of loc + factor × x."""
        if factor == 1 and loc == 0:
            return self
        shift = 0.0 if self.bounded else np.log(factor)
        return Moved(self, loc + factor * self.low, factor * self.width, shift)

    @cached_property
    def survey(self) -> Survey:
        """Find the mass, and check that all of it has been found."""
        from scipy import signal

        edges = panels.whole_line(self.guesses())[None]
        mesh = quadrature.resolve(lambda s, _: self.log_density(s), edges)
        if not abs((total := np.exp(mesh.log_area).sum()) - 1) < 2e-7:
            raise panels.inaccurate(f"a density integrates to {total:.8g}, not 1")
        order = mesh.low.argsort()
        low, high = mesh.low[order], mesh.high[order]
        s = panels.nodes(low, high)
        values = np.exp(self.log_density(s))
        cumulative = (values * panels.WEIGHTS * (high - low)[:, None]).cumsum()
        quantiles = s.ravel()[cumulative.searchsorted(_LEVELS * cumulative[-1])]
        peaks, _ = signal.find_peaks(np.log(values.ravel() + 1e-12), prominence=0.01)
        return Survey(quantiles, s.ravel()[peaks if len(peaks) > 1 else peaks[:0]])

    @cached_property
    def landmarks(self) -> Floats:
        """Coordinates at which an integral over this density should have edges."""
        corners = self.coordinate(np.log(self.corners))
        return np.unique(np.concatenate([*self.survey, corners[np.isfinite(corners)]]))

    def log_expectation(self, log_g: quadrature.LogIntegrand, count: int = 1) -> Floats:
        """log E g(s), for `count` functions g."""
        return quadrature.integrate_line(
            lambda s, row: self.log_density(s) + log_g(s, row),
            np.tile(self.landmarks, (count, 1)),
            self.floor,
        )

    def log_tails(self, s: Floats) -> tuple[Floats, Floats]:
        """The log probabilities below and above each s, each summed from its end."""
        edges = panels.whole_line(self.landmarks)
        s = np.clip(s, edges[0], edges[-1])
        edges = np.union1d(edges, s)
        pieces = quadrature.integrate(
            lambda s, _: self.log_density(s),
            np.column_stack([edges[:-1], edges[1:]]),
            max(self.floor, -800),
        )
        lower = np.logaddexp.accumulate(np.append(-np.inf, pieces))
        upper = np.logaddexp.accumulate(np.append(-np.inf, pieces[::-1]))[::-1]
        place = edges.searchsorted(s)
        return lower[place] - lower[-1], upper[place] - upper[0]

    def quantile(self, q: Floats, upper: bool) -> Floats:
        """The coordinates whose lower or `upper` tails are q."""

        def miss(s: Floats, log_smaller: Floats, is_above: Array) -> Floats:
            below, above = self.log_tails(s)
            return np.where(is_above, above, below) - log_smaller

        return panels.root(miss, np.log(np.minimum(q, 1 - q)), (q < 0.5) == upper)

    def mean(self) -> float:
        return np.exp(self.log_expectation(lambda s, _: self.log_value(s))[0])

    def variance(self) -> float:
        """It is measured from the nearer end, so that it keeps its digits."""
        means = self.log_expectation(
            lambda s, end: np.choose(end, self.distances(s)), 2 if self.bounded else 1
        )

        def log_square(s: Floats, _: Ints) -> Floats:
            distance, mean = self.distances(s)[means.argmin()], means.min()
            return 2 * log_difference(np.fmax(distance, mean), np.fmin(distance, mean))

        return np.exp(self.log_expectation(log_square)[0])


class Moved(Density):
    """A density carried to another interval by a map that shifts its coordinate."""

    @errstate(all="ignore")
    def __init__(self, source: Density, low: float, width: float, shift: float) -> None:
        self._source, self._shift = source, shift
        self.low, self.width = float(low), float(width)
        self.floor, self.exact_floor = source.floor, source.exact_floor
        corners = source.coordinate(np.log(source.corners)) + shift
        self.corners = np.exp(self.distances(corners)[0])

    def log_density(self, s: Floats) -> Floats:
        return self._source.log_density(s - self._shift)

    def exact_log_density(self, s: Floats) -> Floats:
        return self._source.exact_log_density(s - self._shift)

    def guesses(self) -> Floats:
        return self._source.guesses() + self._shift


class Tabulated(Density):
    """A density that is an integral over others, so it is interpolated for reuse."""

    def __init__(self, *parts: Density) -> None:
        self.parts = parts
        self.exact_floor = max(part.floor for part in parts)
        self._table_floor = max(self.exact_floor, _TABLE_FLOOR)
        self.floor = self._table_floor + 5

    @abstractmethod
    def exact_log_density(self, s: Floats) -> Floats: ...

    def log_density(self, s: Floats) -> Floats:
        return self._table(s)

    @cached_property
    def _table(self) -> Table:
        edges = panels.whole_line(self.guesses())
        return Table(self.exact_log_density, edges, self._table_floor)

    def _coordinates(self, above: Floats) -> Floats:
        """Those of the points that are inside the support, or else its middle."""
        s = self.coordinate(above)
        return s[np.isfinite(s)] if np.isfinite(s).any() else np.zeros(1)


def coordinate_of(x: Floats, low: float, high: float) -> Floats:
    above = np.log(np.maximum(x - low, 0))
    return above - np.log(np.maximum(high - x, 0)) if high < np.inf else above


def split(log_length: Floats | float, s: Floats) -> tuple[Floats, Floats]:
    """The log distances to both ends from coordinate s, in intervals of one kind."""
    if np.isinf(log_length).any():
        return s, np.array(np.inf)
    farther = log_length - np.log1p(np.exp(-abs(s)))
    return farther + np.minimum(s, 0), farther - np.maximum(s, 0)


def log_difference(a: Floats | float, b: Floats | float) -> Floats:
    """log(exp(a) − exp(b)), or −inf unless a > b."""
    return np.where(a > b, a + np.log(-np.expm1(b - a)), -np.inf)


def limit_at_end(log_f: Callable[[float], Floats]) -> Floats:
    """The limit of a log density, given as a function of the log distance to an end."""
    near, nearer, nearest = log_f(-200.0), log_f(-300.0), log_f(-400.0)
    rising = nearest > near
    if (rising & (nearest - nearer < nearer - near - 0.5)).any():  # it may yet fall
        raise panels.inaccurate("a density has not settled near the end of its support")
    runaway = np.where(rising, np.inf, -np.inf)
    return np.where(abs(nearest - near) < 1e-6, near, runaway)


def check_above_floor(
    logs: Floats, floor: Floats | float, negligible: float = -np.inf
) -> Floats:
    """Refuse logs that underflow may have spoiled, unless they are `negligible`."""
    trusted = floor + 25
    if ((logs < trusted) & (trusted > negligible)).any():
        raise panels.inaccurate("a point is so far in a tail that a density underflows")
    return logs
