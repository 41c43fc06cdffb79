"""The maximum of a smooth function of a few variables, within a box.

Our likelihoods level off exponentially towards the edges of the box. Quasi-Newton
methods take such a plateau for the top, whereas Newton's steps keep their length on it.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from ..core.types import Floats

_SPACING = 1e-3
_LONGEST_STEP = 2.0
_NEGLIGIBLE_GAIN = 1e-11
_ROUGHNESS = 1e-10
"""Once gains are this small a share of a long sum, its rounding hides the curvature."""


def maximise(
    f: Callable[[Floats], float], x: Floats, low: Floats, high: Floats
) -> tuple[Floats, float]:
    """Climb from `x`, and return the top and its value."""
    before, value = -np.inf, f(x)
    while len(x) and np.isfinite(value) and value - before > _ROUGHNESS * abs(value):
        slope, curvature = _derivatives(f, x, value)
        free = np.where(slope < 0, x - low, high - x) > _SPACING
        step = np.where(slope < 0, low, high) - x
        # Taking each curvature as downward makes the step an ascent everywhere.
        bends, axes = np.linalg.eigh(curvature[np.ix_(free, free)])
        along = slope[free] @ axes / np.maximum(abs(bends), 1e-12)
        step[free] = axes @ along.clip(-_LONGEST_STEP, _LONGEST_STEP)
        while slope @ step > _NEGLIGIBLE_GAIN + 1e-15 * abs(value):
            trial = np.clip(x + step, low, high)
            if (better := f(trial)) > value:
                x, before, value = trial, value, better
                break
            step /= 4
        else:
            break
    return x, value


def _derivatives(
    f: Callable[[Floats], float], x: Floats, value: float
) -> tuple[Floats, Floats]:
    """The gradient and the Hessian, by central differences."""
    shifts = _SPACING * np.eye(len(x))
    up, down = (np.array([f(x + sign * h) for h in shifts]) - value for sign in (1, -1))
    second = np.diag(up + down)
    for i, j in combinations(range(len(x)), 2):
        both = shifts[i] + shifts[j]
        diagonal = f(x + both) + f(x - both) - 2 * value
        second[i, j] = second[j, i] = (diagonal - second[i, i] - second[j, j]) / 2
    return (up - down) / (2 * _SPACING), second / _SPACING**2
