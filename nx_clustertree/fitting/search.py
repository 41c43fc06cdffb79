"""Estimates and profile intervals, for any likelihood.

A log-likelihood is a function of keywords. If it has a method ``slopes``, that takes
the same keywords and gives the derivative in each one's coordinate. Otherwise the
derivatives are found by differences.

The climb is Newton's method rather than scipy's L-BFGS-B, because a profile climbs many
times, and each climb can start from the curvature of the last. On fits with kernels and
aging, L-BFGS-B finds the same intervals with 1.3 to 2.3 times as many evaluations.
"""

import math
from collections.abc import Callable, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import brentq

from ..core.types import Array, Floats

Point: TypeAlias = dict[str, float]
LogLikelihood: TypeAlias = Callable[..., float]

_HALF_CHI_SQUARED_95 = 1.920729410347062
_REACH = 2.0
_MOST_STEPS = 500
_LEVEL = 1e-2
"""A slope that is too gentle to have set the end of an interval."""


class Range(NamedTuple):
    """Where to look for a positive parameter, whose coordinate is its logarithm."""

    low: float = 1e-6
    high: float = 1e6

    @property
    def is_logarithmic(self) -> bool:
        return True

    @property
    def middle(self) -> float:
        return math.sqrt(self.low) * math.sqrt(self.high)

    @property
    def guesses(self) -> list[float]:
        return [self.middle * factor for factor in (1, 0.2, 5, 0.01, 100)]

    @property
    def beyond(self) -> tuple[float, float]:
        """The ends of an interval that the range does not hold."""
        return 0.0, math.inf

    def widened(self) -> "Range":
        return Range(self.low * 1e-6, self.high * 1e6)

    def coordinate(self, value: float) -> float:
        return math.log(max(value, self.low))

    def value(self, coordinate: float) -> float:
        return math.exp(coordinate)

    def reach(self, coordinate: float) -> float:
        """The longest step.

        Likelihoods level off towards the limits, and a longer one could land on such a
        plateau and take it for the top.
        """
        return _REACH


class RealRange(Range):
    """Where to look, from 0, for a parameter in which the likelihood is concave.

    It is its own coordinate, and should be scaled so that 1 is a sizeable change. A
    `low` of 0 is a limit of the model, and any other limit is one of the search.
    """

    @property
    def is_logarithmic(self) -> bool:
        return False

    @property
    def middle(self) -> float:
        return 0.0

    @property
    def guesses(self) -> list[float]:
        return [0.0]

    @property
    def beyond(self) -> tuple[float, float]:
        return -math.inf if self.low else 0.0, math.inf

    def widened(self) -> Range:
        return self

    def coordinate(self, value: float) -> float:
        return value

    def value(self, coordinate: float) -> float:
        return coordinate

    def reach(self, coordinate: float) -> float:
        return max(_REACH, abs(coordinate))


def ties(value: float, best: float) -> bool:
    """Whether a log-likelihood is as good as the best, but for rounding."""
    return value >= best - 1e-8 - 1e-13 * abs(best)


def estimate(f: LogLikelihood, ranges: Mapping[str, Range], **fixed: float) -> Point:
    """The best values of the keywords of `f` in `ranges`, with the `fixed` ones."""
    ranges = {name: ranges[name] for name in ranges if name not in fixed}
    grid = ([(name, guess) for guess in span.guesses] for name, span in ranges.items())
    start = max((dict(point) | fixed for point in product(*grid)), key=lambda p: f(**p))
    hill = _Hill(f, ranges, start)
    top = hill.climb(hill.place(start), np.ones(len(ranges), bool), tolerance=1e-10)
    point = hill.point(top.place)
    # A climb towards 0 or infinity stops once its gains are lost in rounding.
    for name, span in ranges.items():
        limit = span.low if point[name] < span.middle else span.high
        if span.is_logarithmic and ties(f(**point | {name: limit}), top.height):
            point[name] = limit
    return point


def interval(
    f: LogLikelihood, ranges: Mapping[str, Range], point: Point, name: str
) -> tuple[float, float]:
    """The 95% profile interval of `name`. An end that is out of range is `beyond`."""
    span, axis = ranges[name], list(ranges).index(name)
    others = np.arange(len(ranges)) != axis
    # The others may pass their limits, which must not be mistaken for evidence.
    wider = {other: ranges[other].widened() for other in ranges} | {name: span}
    hill = _Hill(f, wider, point)
    inland = {
        other: limits.middle
        for other, limits in ranges.items()
        if limits.is_logarithmic and not limits.low < point[other] < limits.high
    }
    start = hill.place(point | inland | {name: point[name]})
    best, centre = f(**point), float(start[axis])
    tops = [_Top(start, best, hill.curvature(start, hill.slope(start)))]

    def nearest(x: float) -> _Top:
        return min(tops, key=lambda top: abs(top.place[axis] - x))

    @cache
    def excess(x: float) -> float:
        """Positive outside the interval, and about linear on each side."""
        if x == centre:
            return -1.0
        near = nearest(x)
        pull = near.curvature[axis] * (near.place[axis] - x)
        guess = hill.moved(near.place, hill.step(near, pull, others))
        # The nearest top is a bad guide if it has run onto a plateau.
        starts = [guess] if abs(guess - start).max() < 1 else [guess, near.place, start]
        place = max((np.where(others, each, x) for each in starts), key=hill.height)
        tops.append(top := hill.climb(place, others, 1e-6, near.curvature))
        root = math.sqrt(max(best - top.height, 0) / _HALF_CHI_SQUARED_95)
        return 0.0 if abs(root - 1) < 1e-4 else root - 1

    def end(limit: float, beyond: float) -> float:
        variance = hill.step(tops[0], 1.0 * ~others, np.ones_like(others))[axis]
        inside, stride = centre, math.sqrt(2 * _HALF_CHI_SQUARED_95 * variance) or 1.0
        while inside != limit:
            stride = min(stride, span.reach(inside))
            outside = float(np.clip(limit, inside - stride, inside + stride))
            if excess(outside) >= 0:
                x = brentq(excess, inside, outside, xtol=1e-9)
                return beyond if hill.is_held(nearest(x), others) else span.value(x)
            # Aim a little past where a straight line would cross.
            short = -excess(outside) / max(1 + excess(outside), 0.1)
            inside, stride = outside, 1.5 * short * abs(outside - centre)
        return beyond

    low, high = map(end, map(span.coordinate, span), span.beyond)
    return low, high


class _Top(NamedTuple):
    place: Floats
    height: float
    curvature: Floats
    """Minus the second derivatives, here or nearby."""


class _Hill:
    """A log-likelihood in the coordinates of `ranges`, with the rest as in `base`."""

    def __init__(
        self, f: LogLikelihood, ranges: Mapping[str, Range], base: Point
    ) -> None:
        self._f, self._ranges, self._base = f, ranges, base
        self._slopes = getattr(f, "slopes", None)
        self._low = self.place({name: span.low for name, span in ranges.items()})
        self._high = self.place({name: span.high for name, span in ranges.items()})
        self._nudge = 1e-6 if self._slopes else 1e-4
        self._nudges = np.eye(len(ranges)) * self._nudge

    def place(self, point: Point) -> Floats:
        spans = self._ranges.items()
        return np.array([span.coordinate(point[name]) for name, span in spans], float)

    def point(self, place: Floats) -> Point:
        spans = zip(self._ranges.items(), place.tolist(), strict=True)
        return self._base | {name: span.value(x) for (name, span), x in spans}

    def height(self, place: Floats) -> float:
        return self._f(**self.point(place))

    def slope(self, place: Floats) -> Floats:
        if self._slopes:
            slopes = self._slopes(**self.point(place))
            return np.array([slopes[name] for name in self._ranges])
        rises = [self.height(place + h) - self.height(place - h) for h in self._nudges]
        return np.array(rises) / (2 * self._nudge)

    def curvature(self, place: Floats, slope: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            falls = np.array([slope - self.slope(place + h) for h in self._nudges])
            return (falls + falls.T) / (2 * self._nudge)

    def is_held(self, top: _Top, free: Array) -> bool:
        """Whether a limit of the search, and no plateau, stopped a free coordinate."""
        at_limit = (top.place == self._low) | (top.place == self._high)
        if not (stopped := free & at_limit & (top.place != 0)).any():
            return False
        is_log = np.array([span.is_logarithmic for span in self._ranges.values()])
        on_plateau = is_log & (abs(self.slope(top.place)) < _LEVEL)
        return bool((stopped & ~on_plateau).any())

    def step(self, here: _Top, slope: Floats, free: Array) -> Floats:
        """Newton's step, turned uphill, in the `free` coordinates that it can move."""
        step = np.zeros(len(slope))
        # The small ridge keeps rounding from driving a coordinate that has no effect.
        curvature = here.curvature[free][:, free] + 1e-9 * np.eye(free.sum())
        if not (free.any() and np.isfinite(curvature + slope[free]).all()):
            return step
        scale = np.sqrt(abs(curvature.diagonal()))
        bends, axes = np.linalg.eigh(curvature / np.outer(scale, scale))
        along = (slope[free] / scale) @ axes / np.maximum(abs(bends), 1e-7)
        step[free] = axes @ along / scale
        at_limit = here.place == np.where(step < 0, self._low, self._high)
        if (blocked := at_limit & (step != 0)).any():
            # One whose own slope points inwards may move once the others are held.
            pressed = blocked & (step * slope > 0)
            return self.step(
                here, slope, free & ~(pressed if pressed.any() else blocked)
            )
        return step

    def moved(self, place: Floats, step: Floats) -> Floats:
        """The end of the step, or of as much of it as is in range and within reach."""
        spans = zip(self._ranges.values(), place.tolist(), strict=True)
        reach = np.array([span.reach(x) for span, x in spans])
        stop = (place + np.copysign(reach, step)).clip(self._low, self._high)
        shares = np.full(len(step), math.inf)
        np.divide(stop - place, step, out=shares, where=abs(step) > 1e-300)
        share = shares.min(initial=1.0)
        return np.where(shares == share, stop, place + share * step).clip(self._low)

    def climb(
        self,
        place: Floats,
        free: Array,
        tolerance: float,
        curvature: Floats | None = None,
    ) -> _Top:
        """Newton's method, which keeps a curvature while the gains shrink quickly."""
        unknown = np.full_like(self._nudges, math.nan)
        here = _Top(
            place, self.height(place), unknown if curvature is None else curvature
        )
        tolerance += 1e-15 * abs(here.height)
        expected = math.inf if np.isfinite(here.curvature).all() else -math.inf
        for _ in range(_MOST_STEPS if free.any() and here.height > -math.inf else 0):
            slope = self.slope(here.place)
            step = self.step(here, slope, free)
            if is_fresh := not step @ slope / 2 <= expected:
                here = here._replace(curvature=self.curvature(here.place, slope))
                step = self.step(here, slope, free)
            if not (gain := step @ slope / 2) > tolerance:
                break
            if (higher := self._higher(here, step)) is not None:
                here, expected = higher, max(gain / 6, tolerance)
            elif is_fresh:
                break
            else:
                expected = -math.inf
        return here

    def _higher(self, here: _Top, step: Floats) -> _Top | None:
        """The first of ever shorter steps that ends higher up."""
        place = self.moved(here.place, step)
        for _ in range(12):
            if (height := self.height(place)) > here.height:
                return _Top(place, height, here.curvature)
            place = here.place + (place - here.place) / 4
        return None
