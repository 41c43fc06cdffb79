"""How the parameter a shapes a diffusion tree."""

from typing import Any

import numpy as np

from ..core import checks
from ..core.types import Floats

GENERATOR = "dirichlet_diffusion_tree"


def check_a(a: Any) -> float:
    return checks.number("a", a, "a finite number above -1", lambda x: x > -1)


def divergence_factors(a: float, n: int) -> Floats:
    """Entry i, for i < n, is 1/f(i): the relative rate of leaving a path that i took.

    Entry 0 is 0, so the running sum is H.
    """
    factors = np.ones(max(n, 2))
    i = np.arange(1, n - 1)
    # (i + a) / (i + 1 + 2a), arranged to hold for a near -1 and for a near 1e308.
    np.cumprod(0.5 * ((i + a) / ((i + 1) / 2 + a)), out=factors[2:])
    factors[0] = 0.0
    return factors
