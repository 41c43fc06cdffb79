"""Many adaptive integrals at once, each with its own panels and relative accuracy.

scipy's ``quad_vec`` shares one error bound among all the integrals and cannot work in
logarithms, and its ``tanhsinh`` is 23% off for gamma masses of shape 0.001.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.types import Floats, Ints
from . import panels

LogIntegrand = Callable[[Floats, Ints], Floats]
"""The log of the integrands at some points, given which integral each belongs to."""

TOLERANCE = 1e-10
_NEGLIGIBLE = 50.0  # as a log
_BATCH = 256
_MAX_ROUNDS, _MAX_PANELS = 120, 500_000


class Mesh(NamedTuple):
    """Panels: the integral that each belongs to, its ends, and what it adds."""

    row: Ints
    low: Floats
    high: Floats
    log_area: Floats
    log_error: Floats


def integrate(log_f: LogIntegrand, edges: Floats, floor: float = -np.inf) -> Floats:
    """The log of the integral over each row of sorted `edges`.

    Every separate peak must be at or next to an edge. A result below `floor`, where
    the integrand is not to be trusted, is only rough.
    """
    result = np.empty(len(edges))
    batch = max(1, _BATCH * 64 // edges.shape[1])
    for start in range(0, len(edges), batch):
        rows = np.arange(start, min(start + batch, len(edges)))
        mesh = resolve(log_f, edges[rows], floor, start)
        result[rows] = _totals(mesh.row - start, mesh.log_area, len(rows))
    return result


def integrate_line(
    log_f: LogIntegrand, landmarks: Floats, floor: float = -np.inf
) -> Floats:
    """The same over the whole real line, with a row of `landmarks` for each."""
    edges = panels.whole_line(landmarks)
    result = integrate(log_f, edges, floor)
    at_ends = log_f(edges[:, [0, -1]], np.arange(len(edges))[:, None]).max(axis=1)
    if (at_ends > np.maximum(result, floor) - _NEGLIGIBLE).any():
        raise panels.inaccurate("an integral diverges, or very nearly")
    return result


def resolve(
    log_f: LogIntegrand, edges: Floats, floor: float = -np.inf, first_row: int = 0
) -> Mesh:
    """Halve panels until none has an error that matters to its integral."""
    mesh = _first_mesh(log_f, edges, first_row)
    for _ in range(_MAX_ROUNDS):
        # A coarse mesh can overstate a total, so every panel is judged every time.
        row = mesh.row - first_row
        total = _totals(row, mesh.log_area, len(edges))
        tolerance = TOLERANCE + panels.ROUNDING * np.abs(total)
        tolerance += np.fmin(np.exp(floor - total), 0.1)
        rough = mesh.log_error > (total + np.log(tolerance))[row]
        if not rough.any():
            return mesh
        if len(row) + rough.sum() > _MAX_PANELS:
            break
        low, high = panels.halves(mesh.low[rough], mesh.high[rough])
        finer = _measure(log_f, np.tile(mesh.row[rough], 2), low, high)
        pairs = zip(mesh, finer, strict=True)
        mesh = Mesh(*(np.append(old[~rough], new) for old, new in pairs))
    raise panels.inaccurate("a density is too rough to integrate")


def _first_mesh(log_f: LogIntegrand, edges: Floats, first_row: int) -> Mesh:
    low, high = edges[:, :-1], edges[:, 1:]
    wanted = high > low
    if edges.shape[1] > 2:
        at = log_f(edges, np.arange(len(edges))[:, None] + first_row)
        bound = np.maximum(at[:, :-1], at[:, 1:]) + np.log1p(high - low)
        wanted &= ~(bound < at.max(axis=1, keepdims=True) - _NEGLIGIBLE)
    return _measure(log_f, wanted.nonzero()[0] + first_row, low[wanted], high[wanted])


def _measure(log_f: LogIntegrand, row: Ints, low: Floats, high: Floats) -> Mesh:
    logs = log_f(panels.nodes(low, high), row[:, None])
    top = logs.max(axis=1)
    if not (top < np.inf).all():
        raise panels.inaccurate("a density is infinite or NaN inside its support")
    values = np.exp(logs - np.where(top > -np.inf, top, 0)[:, None])
    log_unit = top + np.log((high - low) / 2)
    log_area = log_unit + np.log(values @ panels.WEIGHTS)
    log_error = log_unit + np.log(panels.series_error(values))
    return Mesh(row, low, high, log_area, log_error)


def _totals(row: Ints, logs: Floats, count: int) -> Floats:
    top = np.full(count, -np.finfo(float).max)
    np.maximum.at(top, row, logs)
    return top + np.log(np.bincount(row, np.exp(logs - top[row]), count))
