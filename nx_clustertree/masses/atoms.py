"""A discrete scipy distribution as a finite list."""

import numpy as np

from ..core import checks
from ..core.types import Floats, Frozen
from . import scipy_laws
from .numerics.scipy_density import parameters

MAX_ATOMS = 10**6


def atoms(name: str, distribution: Frozen) -> tuple[Floats, Floats]:
    """The values in order and their probabilities, up to an upper tail of 1e-12."""
    family = distribution.dist
    shapes, loc, _ = parameters(distribution)
    if hasattr(family, "xk"):
        values, weights = family.xk, family.pk
    else:
        low, high = family.support(*shapes)
        values = low + np.arange(min(high - low + 1, MAX_ATOMS))
        weights = family.pmf(values, *shapes)
        if values[-1] < high and family.sf(values[-1], *shapes) > 1e-12:
            allowed = f"continuous, or confined to its first {MAX_ATOMS:,} values"
            raise checks.refuse(name, allowed, scipy_laws.describe(distribution))
    return (values[weights > 0] + loc).astype(float), weights[weights > 0]
