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
        scipy_laws.check_on_half_line("fitness", fitness)
        values = np.empty(n)
        for start, stop in chunks(0, n):
            values[start:stop] = scipy_laws.draw(fitness, stop - start, rng)
        if not (good := in_range(values)).all():
            raise checks.refuse("each draw of fitness", ALLOWED, values[good.argmin()])
        return values
    values = checks.vector(
        "fitness", fitness, "n positive numbers or a frozen scipy distribution"
    )
    if len(values) != n:
        raise ParameterError(
            f"fitness must have one number for each of the {n:,} vertices, "
            f"not {len(values):,}"
        )
    checks.each("fitness", values, in_range(values), ALLOWED)
    return values


def fitness_record(fitness: Any) -> str:
    return (
        scipy_laws.describe(fitness)
        if scipy_laws.is_distribution(fitness)
        else records.CUSTOM
    )
