"""Sums of independent masses, and Laplace transforms: Theorems 1 and 2."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks, extended
from ..core.extended import ExtendedFloats
from ..core.types import Floats
from .distribution import Distribution, Values
from .laws import Gamma
from .mass import Mass, closed_form
from .numerics.density import Density
from .numerics.products import SumDensity
from .scipy_laws import DistributionLike, as_distribution

MAX_NUMERICAL = 200
"""The most masses that are combined by quadrature."""


def laplace_transform(distribution: DistributionLike, s: ArrayLike) -> Values:
    """The Laplace transform E exp(−sX) of a mass X.

    It is in closed form for gamma and stable masses, a product for a sum (Theorem 1
    of [1]_), and otherwise computed to a relative 1e-6 or better.

    Parameters
    ----------
    distribution : distribution
        One of scipy's on [0, ∞), or a `Distribution`.
    s : float or array of float
        From 0 up.

    Returns
    -------
    float or numpy.ndarray

    Raises
    ------
    ParameterError
        If an argument is not as described, or the accuracy cannot be reached.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> nxc.laplace_transform(nxc.mass_distribution(2), [0, 1, 3])
    array([1.    , 0.25  , 0.0625])
    >>> from scipy import stats
    >>> print(nxc.laplace_transform(stats.lognorm(1), 1).round(6))
    0.381756
    """
    mass, s = _as_summand("distribution", distribution), checks.as_floats("s", s)
    if not (s >= 0).all():
        raise checks.refuse("s", "0 or more", s[~(s >= 0)][0])
    return mass._apply(mass._laplace, "s", s)


def convolve(distributions: Iterable[DistributionLike]) -> Distribution:
    """The distribution of a sum of independent masses (Theorem 2 of [1]_).

    Shapes add for gamma masses of one scale, and for stable masses of one index.
    Other sums are integrated numerically, to a relative 1e-6 or better.

    Parameters
    ----------
    distributions : iterable of distributions
        Continuous ones on [0, ∞), each scipy's or a `Distribution`. At most 200 may
        remain once shapes have been added.

    Returns
    -------
    Distribution
        Its methods raise `ParameterError` where they cannot reach their accuracy.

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
    families: dict[Any, Distribution] = {}
    for index, mass in enumerate(masses):
        if not is_zero(mass):
            key = family(mass) or index
            families[key] = add(families[key], mass) if key in families else mass
    check_count("distributions", len(families))
    return Adder().total([*families.values()]) if families else Mass(0.0, Gamma())


class Sum(Distribution):
    """The sum of two masses, where it has no closed form."""

    def __init__(self, x: Distribution, y: Distribution) -> None:
        self.parts = x, y
        self.rounds_draws = x.rounds_draws or y.rounds_draws

    def __repr__(self) -> str:
        return f"convolve({list(self.parts)})"

    @cached_property
    def density(self) -> Density:
        x, y = self.parts
        return SumDensity(x.density, y.density)

    def support(self) -> tuple[float, float]:
        low, high = np.sum([part.support() for part in self.parts], axis=0)
        return float(low), float(high)

    def draw(self, size: int, rng: np.random.Generator) -> ExtendedFloats:
        logs = [extended.to_logs(part.draw(size, rng)) for part in self.parts]
        return extended.from_logs(np.logaddexp(*logs))

    def _mean(self) -> float:
        return sum(part.mean() for part in self.parts)

    def _var(self) -> float:
        return sum(part.var() for part in self.parts)

    def _laplace(self, s: Floats) -> Floats:
        x, y = self.parts
        return x._laplace(s) * y._laplace(s)


def is_zero(mass: Distribution) -> bool:
    return isinstance(mass, Mass) and bool(mass.shape == 0)


def family(mass: Distribution) -> Any:
    """What masses must have in common for their shapes to add, or else None."""
    if isinstance(mass, Mass) and mass.law.is_closed:
        return mass.law, mass.scale
    return None


def shapes_add(x: Mass, y: Mass) -> bool:
    return x.law.is_closed and family(x) == family(y)


def add(x: Distribution, y: Distribution) -> Distribution:
    if isinstance(x, Mass) and isinstance(y, Mass) and shapes_add(x, y):
        return Mass(x.shape + y.shape, x.law, x.scale)
    return Sum(x, y)


class Adder:
    """Adds up lists of masses by halves, so that equal partial sums share one table."""

    def __init__(self) -> None:
        self._known: dict[tuple[Distribution, Distribution], Distribution] = {}

    def total(self, masses: Sequence[Distribution]) -> Distribution:
        if len(masses) == 1:
            return masses[0]
        half = len(masses) // 2
        pair = self.total(masses[:half]), self.total(masses[half:])
        return self._known.setdefault(pair, add(*pair))

    def without(self, masses: Sequence[Distribution], i: int) -> Distribution:
        """The sum of all but one: of the halves that are left on the way down to it."""
        rest: list[Distribution] = []
        while len(masses) > 1:
            half = len(masses) // 2
            left, right = masses[:half], masses[half:]
            masses, other, i = (left, right, i) if i < half else (right, left, i - half)
            rest = [self.total([*rest, self.total(other)])]
        return rest[0]


def as_list(name: str, items: Any, of: str) -> list[Any]:
    """Check a non-empty collection. A dict would give its keys, and a set no order."""
    ordered = np.iterable(items) and not isinstance(items, str | bytes | Mapping | Set)
    if ordered and (listed := list(items)):
        return listed
    raise checks.refuse(name, f"a non-empty list of {of}", items)


def _as_summand(name: str, given: Any) -> Distribution:
    is_ours = isinstance(given, Distribution)
    return closed_form(given if is_ours else as_distribution(name, given))


def as_summands(name: str, distributions: Any) -> list[Distribution]:
    """Check a list of single distributions that have densities."""
    listed = as_list(name, distributions, "distributions")
    checked: dict[int, Distribution] = {}
    for i, item in enumerate(listed):
        if id(item) not in checked:
            mass = checked[id(item)] = _as_summand(f"{name}[{i}]", item)
            if mass.batch or mass.is_discrete:
                raise checks.refuse(f"{name}[{i}]", "one continuous distribution", mass)
    return [checked[id(item)] for item in listed]


def check_count(name: str, count: int) -> None:
    allowed = f"at most {MAX_NUMERICAL} where there is no closed form"
    if count > MAX_NUMERICAL:
        raise checks.refuse(f"the number of {name}", allowed, count)
