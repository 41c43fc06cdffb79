"""Integrals of a product of densities along a line: Theorems 2 and 3."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.types import Floats, Ints
from . import quadrature
from .density import Density, Tabulated, log_difference, split
from .probed import ProbedDensity

_MAX_CORNERS = 8


class _Factor(NamedTuple):
    """A density whose argument moves steadily along a segment, for many segments.

    All are logs. `before` and `after` are the distances along the line by which the
    density's support overhangs the segment, at its lower and upper end.
    """

    density: Density
    speed: Floats
    before: Floats
    after: Floats
    backwards: bool = False

    def logpdf(self, done: Floats, to_go: Floats, row: Ints) -> Floats:
        if self.backwards:
            done, to_go = to_go, done
        above = self.speed[row] + _log_add(self.before[row], done)
        if self.density.bounded:
            to_go = self.speed[row] + np.logaddexp(self.after[row], to_go)
        return self.density.logpdf(above, to_go)

    def landmarks(self, length: Floats) -> Floats:
        """The density's, in the segments' coordinate; not finite if they are off it."""
        above, _ = self.density.distances(self.density.landmarks)
        done = log_difference(above - self.speed[:, None], self.before[:, None])
        if np.isfinite(length).all():
            done -= log_difference(length[:, None], done)
        return -done if self.backwards else done


def _log_add(overhang: Floats, distance: Floats) -> Floats:
    return distance if np.isneginf(overhang).all() else np.logaddexp(overhang, distance)


def _integrate(
    factors: Sequence[_Factor],
    length: Floats,
    start: Floats,
    power: int,
    stretch: Floats,
) -> Floats:
    """log ∫ stretch z^power Π factors dz, over segments with this start and length.

    `stretch`, `start` and `length` are logs. The stretch is inside the integral because
    the quadrature judges rounding errors and floors by the size of its result.
    """

    def log_f(v: Floats, row: Ints) -> Floats:
        done, to_go = split(length[row], v)
        logs = done + to_go - length[row] if to_go.ndim else done
        logs = logs + stretch[row]
        if power:
            logs = logs + power * _log_add(start[row], done)
        return logs + sum(factor.logpdf(done, to_go, row) for factor in factors)

    if not len(length):
        return length
    marks = np.hstack([factor.landmarks(length) for factor in factors])
    floor = max(factor.density.floor for factor in factors)
    return quadrature.integrate_line(
        log_f, np.where(np.isfinite(marks), marks, 0), floor
    )


def ray_ends(densities: Sequence[Density], log_p: Floats) -> tuple[Floats, Floats]:
    """The logs of the z at which each z p_i enters and leaves its support."""
    lows = np.log([density.low for density in densities])
    highs = np.log([density.low + density.width for density in densities])
    return lows - log_p, highs - log_p


def ray_integral(
    densities: Sequence[Density],
    log_p: Floats,
    power: int,
    length: Floats | None = None,
    stretch: Floats | float = 0.0,
) -> Floats:
    """log ∫ z^power Π f_i(z p_i) dz, for each row of `log_p`, plus `stretch`.

    `length` is the log length of each ray inside all the supports, from a caller who
    knows it to more digits than the difference of its ends has.
    """
    enter, leave = ray_ends(densities, log_p)
    if length is None:
        length = log_difference(leave.min(axis=1), enter.max(axis=1))
    meets = length > -np.inf
    enter, leave, log_p = enter[meets], leave[meets], log_p[meets]
    start, stop = enter.max(axis=1), leave.min(axis=1)
    factors = [
        _Factor(
            density,
            log_p[:, i],
            log_difference(start, enter[:, i]),
            log_difference(leave[:, i], stop),
        )
        for i, density in enumerate(densities)
    ]
    logs = np.full(len(meets), -np.inf)
    stretches = np.broadcast_to(stretch, meets.shape)[meets]
    logs[meets] = _integrate(factors, length[meets], start, power, stretches)
    return logs


def laplace_integral(density: Density, s: Floats) -> Floats:
    """E exp(−sx), which is a ray integral since exp(−sx) is a density at sx."""
    exponential = ProbedDensity(np.negative, lambda q: -np.log1p(-q), 0, np.inf)
    log_speeds = np.column_stack([np.zeros(len(s)), np.log(s)])
    return np.minimum(np.exp(ray_integral([density, exponential], log_speeds, 0)), 1)


def _typical_pairs(x: Floats, y: Floats, count: int) -> tuple[Floats, Floats]:
    """Match two lists of `count` quantiles, and pair up the peaks that follow them."""
    peaks = [z[count:] if len(z) > count else z[[count // 2]] for z in (x, y)]
    x_peaks, y_peaks = np.meshgrid(*peaks)
    return np.append(x[:count], x_peaks), np.append(y[:count], y_peaks)


class SumDensity(Tabulated):
    """The density of x + y: their convolution."""

    def __init__(self, x: Density, y: Density) -> None:
        super().__init__(x, y)
        self.low, self.width = x.low + y.low, x.width + y.width
        ends = [[0, *part.corners, part.width] for part in (x, y)]
        corners = np.unique(np.add.outer(*ends))[1:-1]
        # With many corners the density is smooth enough for bisection to find them.
        self.corners = corners if len(corners) <= _MAX_CORNERS else corners[:0]

    def exact_log_density(self, s: Floats) -> Floats:
        above, below = self.distances(s)
        x, y = self.parts
        x_width, y_width = np.log(x.width), np.log(y.width)
        length = np.minimum(np.minimum(above, below), min(x_width, y_width))
        unit = np.zeros(len(s))
        factors = [
            _Factor(
                part,
                unit,
                log_difference(above, other_width),
                log_difference(width, above),
                backwards,
            )
            for part, width, other_width, backwards in [
                (x, x_width, y_width, False),
                (y, y_width, x_width, True),
            ]
        ]
        return _integrate(factors, length, unit, 0, self.log_stretch(s))

    def guesses(self) -> Floats:
        x, y = (part.distances(np.concatenate(part.survey))[0] for part in self.parts)
        count = len(self.parts[0].survey.quantiles)
        sums = np.logaddexp(*_typical_pairs(x, y, count))
        return self._coordinates(np.append(sums, np.log(self.corners)))


class RatioDensity(Tabulated):
    """The density of x / y."""

    def __init__(self, x: Density, y: Density) -> None:
        super().__init__(x, y)
        self.low = x.low / (y.low + y.width)
        self.width = (x.low + x.width) / y.low - self.low if y.low else np.inf

    def exact_log_density(self, s: Floats) -> Floats:
        x, y = self.parts
        log_ratio, (above, below) = self.log_value(s), self.distances(s)
        # Near an end of the support, the ray only clips a corner of the rectangle.
        clipped = np.fmin(np.log(y.low + y.width) + above, np.log(y.low) + below)
        across = np.minimum(clipped, np.log(x.width)) - log_ratio
        length = np.minimum(across, np.log(y.width))
        log_p = np.column_stack([log_ratio, np.zeros(len(s))])
        return ray_integral(self.parts, log_p, 1, length, self.log_stretch(s))

    def guesses(self) -> Floats:
        x, y = self.parts
        quantiles, peaks = y.survey
        top, bottom = _typical_pairs(
            x.log_value(np.concatenate(x.survey)),
            y.log_value(np.append(quantiles[::-1], peaks)),
            len(quantiles),
        )
        return self._coordinates(log_difference(top - bottom, np.log(self.low)))
