"""Estimates and profile intervals, for any likelihood of positive parameters."""

import math
from collections.abc import Callable, Mapping
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import brentq, minimize

from ..core.types import Floats

Point: TypeAlias = dict[str, float]
LogLikelihood: TypeAlias = Callable[..., float]

_HALF_CHI_SQUARED_95 = 1.920729410347062
_REACH = 2.0


class Range(NamedTuple):
    """Where to look for a parameter."""

    low: float = 1e-6
    high: float = 1e6

    @property
    def middle(self) -> float:
        return math.sqrt(self.low) * math.sqrt(self.high)


def ties(value: float, best: float) -> bool:
    """Whether a log-likelihood is as good as the best, but for rounding."""
    return value >= best - 1e-8 - 1e-13 * abs(best)


def estimate(f: LogLikelihood, ranges: Mapping[str, Range], **fixed: float) -> Point:
    """The best values of the keywords of `f` in `ranges`, with the `fixed` ones."""
    ranges = {name: ranges[name] for name in ranges if name not in fixed}
    grid = (
        [(name, span.middle * factor) for factor in (1, 0.2, 5, 0.01, 100)]
        for name, span in ranges.items()
    )
    start = max((dict(point) | fixed for point in product(*grid)), key=lambda p: f(**p))
    point, best = _climb(f, start, ranges)
    # A climb towards a limit stops once its gains are lost in rounding.
    for name, span in ranges.items():
        limit = span.low if point[name] < span.middle else span.high
        if ties(f(**point | {name: limit}), best):
            point[name] = limit
    return point


def interval(
    f: LogLikelihood, ranges: Mapping[str, Range], point: Point, name: str
) -> tuple[float, float]:
    """The 95% profile interval of `name`. An end that is out of range is 0 or inf."""
    # The others may pass their limits, which must not be mistaken for evidence.
    others = {
        other: Range(span.low * 1e-6, span.high * 1e6)
        for other, span in ranges.items()
        if other != name
    }
    start = point | {
        other: span.middle
        for other, span in ranges.items()
        if not span.low < point[other] < span.high
    }
    best, (low, high) = f(**point), ranges[name]
    centre = math.log(max(point[name], low))
    tops = [start]

    @cache
    def excess(log: float) -> float:
        """Positive outside the interval, and about linear on each side."""
        if log == centre:
            return -1.0
        # The nearest top may not be the best start, if it has run onto a plateau.
        starts = (top | {name: math.exp(log)} for top in tops)
        top, value = _climb(f, max(starts, key=lambda point: f(**point)), others)
        tops.append(top)
        return math.sqrt(max(best - value, 0) / _HALF_CHI_SQUARED_95) - 1

    def end(limit: float, beyond: float) -> float:
        inside, reach = centre, math.copysign(0.25, beyond - 1)
        while inside != math.log(limit):
            outside = min(max(inside + reach, math.log(low)), math.log(high))
            if excess(outside) > 0:
                return math.exp(brentq(excess, inside, outside, xtol=1e-5))
            inside, reach = outside, np.clip(2 * reach, -_REACH, _REACH)
        return beyond

    return end(low, 0.0), end(high, math.inf)


def _climb(
    f: LogLikelihood, start: Point, ranges: Mapping[str, Range]
) -> tuple[Point, float]:
    """The top of `f` from `start`, searched in logarithms, and its value.

    Likelihoods level off towards the limits, and a long step could land on such a
    plateau and take it for the top. So the search is kept to a box that follows it.
    """

    def point(logs: Floats) -> Point:
        return start | dict(zip(ranges, np.exp(logs).tolist(), strict=True))

    logs, value = np.log([start[name] for name in ranges]), f(**start)
    limits = np.log(list(ranges.values()))
    while ranges and math.isfinite(value):
        before = logs
        top = minimize(
            lambda logs: -f(**point(logs)),
            before,
            method="L-BFGS-B",
            jac="3-point",
            bounds=limits.clip(before[:, None] - _REACH, before[:, None] + _REACH),
            options={"ftol": 1e-14, "gtol": 1e-7},
        )
        logs, value = top.x, -float(top.fun)
        if abs(logs - before).max() < _REACH / 2:
            break
    return point(logs), value
