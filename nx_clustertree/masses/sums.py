"""Sums of independent masses: Theorem 2."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ..core import checks, extended
from ..core.types import Floats, Frozen
from .distribution import as_list
from .laws import Gamma
from .mass import Mass, closed_form, from_scipy
from .numerical import Numerical
from .numerics.density import Density
from .numerics.products import SumDensity

MAX_NUMERICAL = 200
"""The most masses that are combined by quadrature."""

Summand: TypeAlias = "Mass | Sum"


def convolve(distributions: Iterable[Frozen]) -> Summand:
    """The distribution of a sum of independent masses (Theorem 2 of [1]_).

    Shapes add for gamma masses of one scale, and for stable masses of one index.
    Other sums are integrated numerically, to a relative 1e-6 or better.

    Parameters
    ----------
    distributions : iterable of distributions
        Frozen continuous scipy distributions on [0, ∞), or results of
        `mass_distribution` or `convolve`. At most 200 may remain once shapes have
        been added.

    Returns
    -------
    Distribution
        With the methods of a `mass_distribution`. They raise `ParameterError` where
        they cannot reach their accuracy.

    Raises
    ------
    ParameterError
        If there are no distributions or too many, or one is not as described.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> nxc.convolve([nxc.mass_distribution(a, "levy") for a in (1, 2)])
    mass_distribution(3.0, law='levy')
    >>> from scipy import stats
    >>> nxc.convolve([stats.uniform(), stats.uniform()]).pdf([0.5, 1, 1.75]).round(6)
    array([0.5 , 1.  , 0.25])
    """
    masses = as_summands("distributions", distributions)
    families: dict[Any, Summand] = {}
    for index, mass in enumerate(masses):
        if not is_zero(mass):
            key = family(mass) or index
            families[key] = add(families[key], mass) if key in families else mass
    check_count("distributions", len(families))
    return Adder().total([*families.values()]) if families else Mass(0.0, Gamma())


class Sum(Numerical):
    """The sum of two masses, where it has no closed form."""

    def __init__(self, x: Summand, y: Summand) -> None:
        self.parts = x, y

    def __repr__(self) -> str:
        return f"convolve({list(self.parts)})"

    @cached_property
    def density(self) -> Density:  # type: ignore[override]
        x, y = self.parts
        return SumDensity(x.density, y.density)

    def mean(self) -> Any:
        return sum(part.mean() for part in self.parts)

    def draw_extended(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        logs = [extended.to_logs(part.draw_extended(shape, rng)) for part in self.parts]
        return extended.from_logs(np.logaddexp(*logs))


def is_zero(mass: Summand) -> bool:
    return isinstance(mass, Mass) and bool(mass.shape == 0)


def family(mass: Summand) -> Any:
    """What masses must have in common for their shapes to add, or else None."""
    if isinstance(mass, Sum) or not mass.law.is_closed:
        return None
    return mass.law, mass.scale


def shapes_add(x: Mass, y: Mass) -> bool:
    return family(x) is not None and family(x) == family(y)


def add(x: Summand, y: Summand) -> Summand:
    if isinstance(x, Mass) and isinstance(y, Mass) and shapes_add(x, y):
        return Mass(x.shape + y.shape, x.law, x.scale)
    return Sum(x, y)


class Adder:
    """Adds up lists of masses by halves, so that equal partial sums share one table."""

    def __init__(self) -> None:
        self._known: dict[tuple[Summand, Summand], Summand] = {}

    def total(self, masses: Sequence[Summand]) -> Summand:
        if len(masses) == 1:
            return masses[0]
        half = len(masses) // 2
        pair = self.total(masses[:half]), self.total(masses[half:])
        return self._known.setdefault(pair, add(*pair))

    def without(self, masses: Sequence[Summand], i: int) -> Summand:
        """The sum of all but one: of the halves that are left on the way down to it."""
        rest: list[Summand] = []
        while len(masses) > 1:
            half = len(masses) // 2
            left, right = masses[:half], masses[half:]
            masses, other, i = (left, right, i) if i < half else (right, left, i - half)
            rest = [self.total([*rest, self.total(other)])]
        return rest[0]


def as_summand(name: str, distribution: Frozen) -> Summand:
    """Check one of a user's distributions."""
    if isinstance(distribution, Sum):
        return distribution
    if isinstance(distribution, Mass):
        return closed_form(distribution)
    return closed_form(from_scipy(name, distribution))


def as_summands(name: str, distributions: Any) -> list[Summand]:
    """Check a list of single distributions that have densities."""
    listed = as_list(name, distributions, "distributions")
    checked: dict[int, Summand] = {}
    for i, item in enumerate(listed):
        if id(item) not in checked:
            mass = checked[id(item)] = as_summand(f"{name}[{i}]", item)
            if isinstance(mass, Mass) and (mass.batch or mass.is_discrete):
                raise checks.refuse(f"{name}[{i}]", "one continuous distribution", mass)
    return [checked[id(item)] for item in listed]


def check_count(name: str, count: int) -> None:
    allowed = f"at most {MAX_NUMERICAL} where there is no closed form"
    if count > MAX_NUMERICAL:
        raise checks.refuse(f"the number of {name}", allowed, count)
