"""Chebyshev panels, which both the quadrature and the tables are made of."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev
from scipy.optimize.elementwise import find_root

from ...core.checks import ParameterError
from ...core.types import Array, Floats

ROUNDING = 8 * np.finfo(float).eps

# The nodes include the ends, so a peak on the edge of a panel is seen from both sides.
NODES = chebyshev.chebpts2(21)
TO_SERIES = np.linalg.inv(chebyshev.chebvander(NODES, len(NODES) - 1)).T
"""Values at the nodes, times this, are the coefficients of their Chebyshev series."""
WEIGHTS = TO_SERIES[:, ::2] @ (2 / (1 - np.arange(0, len(NODES), 2) ** 2))

_REACH = 8.0 ** np.arange(13)  # the log of a Gamma(1e-6) mass reaches -1e7 and beyond


def nodes(low: Floats, high: Floats) -> Floats:
    """One row of nodes for each panel."""
    return low[:, None] + (high - low)[:, None] * ((NODES + 1) / 2)


def series_error(values: Floats) -> Floats:
    """How far each row's series may be from the function: its last terms."""
    return np.abs(values @ TO_SERIES[:, -3:]).sum(axis=1)


def halves(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The left halves of the panels, then the right ones."""
    middle = (low + high) / 2
    return np.append(low, middle), np.append(middle, high)


def whole_line(landmarks: Floats) -> Floats:
    """Edges at each row's landmarks, and ever further apart on both sides of them."""
    inner = np.sort(landmarks, axis=-1)
    return np.concatenate(
        [inner[..., :1] - _REACH[::-1], inner, inner[..., -1:] + _REACH], axis=-1
    )


def root(f: Callable[..., Floats], *args: Array) -> Floats:
    """The points on the whole line at which f(x, *args) changes sign."""

    def squeezed(t: Floats, *args: Array) -> Floats:
        """scipy needs a finite bracket and finite values."""
        return np.arctan(f(np.sinh(t), *args))

    found = find_root(squeezed, (-32, 32), args=args, tolerances={"xatol": 1e-17})
    return np.sinh(found.x)


def inaccurate(why: str) -> ParameterError:
    """The error that takes the place of a number that might be wrong."""
    return ParameterError(
        f"cannot reach a relative accuracy of 1e-6, because {why}; "
        "estimate the result from random draws instead"
    )
