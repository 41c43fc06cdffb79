"""The ``fitness`` argument."""

from typing import Any

import numpy as np

from ..core import checks, records
from ..core.checks import ParameterError
from ..core.compiled import chunks
from ..core.types import Floats
from ..masses import scipy_laws

LEAST, MOST = 1e-200, 1e200
"""Within these, a shape times a fitness, and any sum of such, is an ordinary float."""

ALLOWED = f"a positive number, from {LEAST:g} to {MOST:g}"


def in_range(fitness: Floats) -> Any:
    return (fitness >= LEAST) & (fitness <= MOST)


def fitness_values(fitness: Any, n: int, rng: np.random.Generator) -> Floats:
    """Check n given values, or draw them from a distribution."""
    if scipy_laws.is_distribution(fitness):
        distribution = scipy_laws.as_distribution("fitness", fitness)
        values = np.empty(n)
        for start, stop in chunks(0, n):
            values[start:stop] = distribution.rvs(stop - start, rng)
        if not (good := in_range(values)).all():
            raise checks.refuse("each draw of fitness", ALLOWED, values[good.argmin()])
        return values
    values = checks.vector("fitness", fitness, "n positive numbers or a distribution")
    if len(values) != n:
        raise ParameterError(
            f"fitness must have one number for each of the {n:,} vertices, "
            f"not {len(values):,}"
        )
    checks.each("fitness", values, in_range(values), ALLOWED)
    return values


def fitness_record(fitness: Any) -> str:
    is_drawn = scipy_laws.is_distribution(fitness)
    return scipy_laws.adapt(fitness).record if is_drawn else records.CUSTOM
