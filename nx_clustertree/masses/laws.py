"""The mass laws, and the ``law`` argument that chooses one."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, TypeAlias

import numpy as np

from ..core import checks, extended, records
from ..core.compiled import loop_helper
from ..core.extended import ExtendedFloat, ExtendedFloats
from ..core.types import Floats
from . import scipy_laws
from .distribution import Constant, Distribution
from .mass_law import MassLaw
from .scipy_laws import DistributionLike

_STEEP = 500.0
"""Gamma(α) is Gamma(α + 1) × exp(−Exp(1)/α). A fall beyond this needs logarithms."""


@dataclass(frozen=True)
class Gamma(MassLaw):
    """Gamma(shape, rate 1)."""

    name = "gamma"
    restaurant = (0.0, 1.0)
    rounds_draws = False

    def standard(self, shape: Floats) -> DistributionLike:
        from scipy import stats

        return stats.gamma(shape)

    def laplace_transform(self, shape: Floats, s: Floats) -> Floats:
        return np.exp(-shape * np.log1p(s))

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> ExtendedFloats:
        if not isinstance(shape, np.ndarray):
            if shape == 1:
                return rng.standard_exponential(size)
            if shape > 1:
                return rng.standard_gamma(shape, size)
            if shape == 0.5:  # the forest's default, four times as fast this way
                return 0.5 * rng.standard_normal(size) ** 2
        larger = rng.standard_gamma(shape + 1, size)
        fall = rng.standard_exponential(size) / shape
        masses = larger * np.exp(-np.minimum(fall, _STEEP))
        steep = (fall >= _STEEP).nonzero()
        masses[steep] = extended.from_logs(np.log(larger[steep]) - fall[steep])
        return masses


@dataclass(frozen=True)
class Stable(MassLaw):
    """The positive stable mass law, for the ``law`` argument.

    A mass of shape α has Laplace transform exp(−α s^ν) and an infinite mean.

    Parameters
    ----------
    nu : float
        The index ν, with 0.05 ≤ ν < 1. The smaller it is, the heavier the tail.
        ``Stable(0.5)`` is the law ``"levy"``.

    Raises
    ------
    ParameterError
        If `nu` is out of range.

    Examples
    --------
    >>> G = nxc.cluster_free_tree(100, law=nxc.Stable(0.3), seed=1)
    >>> G.graph["law"]
    'Stable(0.3)'
    """

    nu: float
    rounds_draws = False

    def __post_init__(self) -> None:
        allowed = "a number with 0.05 <= nu < 1"
        nu = checks.number("nu", self.nu, allowed, lambda x: 0.05 <= x < 1)
        object.__setattr__(self, "nu", nu)

    @property
    def name(self) -> str:
        return "levy" if self.nu == 0.5 else super().name

    @property
    def power(self) -> float:
        return 1 / self.nu

    @property
    def restaurant(self) -> tuple[float, float]:
        return self.nu, 0.0

    def standard(self, shape: Floats) -> DistributionLike:
        from scipy import stats

        from .stable import UnitStable

        if self.nu == 0.5:  # scipy's own Lévy has a logpdf that underflows
            return stats.invgamma(0.5, scale=0.25)
        return UnitStable(self.nu)

    def laplace_transform(self, shape: Floats, s: Floats) -> Floats:
        return np.exp(-shape * s**self.nu)

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> ExtendedFloats:
        return extended.from_logs(self._logs(size, rng) + np.log(shape) / self.nu)

    def _logs(self, size: int, rng: np.random.Generator) -> Floats:
        """The logarithms of masses of shape 1."""
        nu = self.nu
        if nu == 0.5:
            return -np.log(2 * rng.standard_normal(size) ** 2)
        angle = math.pi * (1 - rng.random(size))
        return log_stable(nu, angle, rng.standard_exponential(size))


@loop_helper
def log_stable(nu: float, angle: Any, exponential: Any) -> Any:
    """Kanter's representation, for a uniform angle up to π and an exponential."""
    sine = np.sin(angle)
    tail = np.sin((1 - nu) * angle) / (sine * exponential)
    return np.log(np.sin(nu * angle) / sine) + (1 - nu) / nu * np.log(tail)


class Scaled(MassLaw):
    """The shape times a draw from a distribution, which is None if only recorded."""

    power = 1.0

    def __init__(self, distribution: Distribution | None) -> None:
        self.distribution = distribution
        self.rounds_draws = distribution is None or distribution.rounds_draws

    @property
    def name(self) -> str:
        return records.CUSTOM if self.distribution is None else self.distribution.record

    def standard(self, shape: Floats) -> Distribution:
        if self.distribution is None:
            raise checks.refuse("law", "a law with a known distribution", self.name)
        return self.distribution


@dataclass(frozen=True)
class Mean(MassLaw):
    """No randomness: a mass equals its shape."""

    name = "mean"
    power = 1.0

    def standard(self, shape: Floats) -> Distribution:
        return Constant(1.0)

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> ExtendedFloats:
        return shape


@loop_helper
def member_mass(
    mass: ExtendedFloat,
    eta: float,
    fitness: float,
    power: float,
    rng: np.random.Generator,
) -> ExtendedFloat:
    """Turn a mass of shape η into one of shape η × fitness, inside a loop."""
    if power == 0:  # a gamma mass cannot be rescaled, so draw another
        shape = eta * fitness
        larger, fall = rng.standard_gamma(shape + 1), rng.standard_exponential() / shape
        if fall < _STEEP:
            return larger * math.exp(-fall)
        return extended.from_log(math.log(larger) - fall)
    if (
        power == 1
        and 0 <= mass <= extended.HUGE
        and extended.TINY < mass * fitness < extended.HUGE
    ):
        return mass * fitness
    return extended.from_log(extended.to_log(mass) + power * math.log(fitness))


NAMED: dict[str, MassLaw] = {"gamma": Gamma(), "levy": Stable(0.5)}

Law: TypeAlias = Literal["gamma", "levy"] | MassLaw | DistributionLike
"""What users pass as ``law``."""


def as_law(law: Law) -> MassLaw:
    """Check a user's ``law`` argument."""
    if isinstance(law, MassLaw):
        return law
    if isinstance(law, str) and law in NAMED:
        return NAMED[law]
    if scipy_laws.is_distribution(law):
        return Scaled(scipy_laws.as_distribution("law", law))
    raise checks.refuse(
        "law",
        f"{', '.join(map(repr, NAMED))}, an nxc.Stable, or a distribution "
        "such as the frozen scipy.stats.lognorm(1)",
        law,
    )


def law_from_record(name: Any) -> MassLaw:
    """The law that ``G.graph["law"]`` names."""
    if name == records.CUSTOM:
        return Scaled(None)
    if str(name) in NAMED:
        return NAMED[name]
    # Any other law of ours is registered by being one of the package's public names.
    title, _, arguments = str(name).removesuffix(")").partition("(")
    public = getattr(import_module("nx_clustertree"), title, None)
    if isinstance(public, type) and issubclass(public, MassLaw):
        with suppress(TypeError, json.JSONDecodeError):
            return public(*json.loads(f"[{arguments}]"))
    return Scaled(scipy_laws.rebuild("law", name))
