"""Mass laws: how a mass of a given shape is drawn.

To add a law, subclass `MassLaw` and list it in `NAMED`.
"""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ..core import checks, extended, records
from ..core.compiled import chunks, kernel_helper
from ..core.types import Floats, Frozen
from . import scipy_laws

Law: TypeAlias = "str | Stable | Frozen"
"""What users pass as ``law``."""

_STEEP = 500.0
"""Gamma(α) is Gamma(α + 1) × exp(−Exp(1)/α). A fall beyond this needs logarithms."""


class MassLaw(ABC):
    """A family of masses, indexed by shape."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The law's record in ``G.graph``."""

    @property
    @abstractmethod
    def power(self) -> float:
        """Multiplying the shape by f multiplies the mass by f**power.

        It is 0 if masses do not scale. `member_mass` can redraw those only for gamma.
        """

    @property
    def restaurant(self) -> tuple[float, float] | None:
        """How a wave that shares one draw of the masses is seated, if that is known.

        The Pitman–Yor discount, and its strength per unit of total shape. Only laws
        that are closed under convolution have one.
        """
        return None

    @property
    def is_closed(self) -> bool:
        """Whether shapes add when masses do."""
        return self.restaurant is not None

    @abstractmethod
    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> Floats:
        """Extended floats, for one shape or an array of them."""

    def draw(
        self, shape: Floats | float, size: int, rng: np.random.Generator
    ) -> Floats:
        """Draw `size` masses as extended floats.

        `shape` is a float from 0 up, or an array of `size` of them.
        """
        if not isinstance(shape, np.ndarray) and shape == 0:
            return np.zeros(size)
        masses = np.empty(size)
        for low, high in chunks(0, size):
            part = shape[low:high] if isinstance(shape, np.ndarray) else shape
            masses[low:high] = self._draw(part, high - low, rng)
        return masses


@dataclass(frozen=True)
class Gamma(MassLaw):
    """Gamma(shape, rate 1)."""

    name = "gamma"
    power = 0.0
    restaurant = (0.0, 1.0)

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> Floats:
        if not isinstance(shape, np.ndarray):
            if shape == 1:
                return rng.standard_exponential(size)
            if shape > 1:
                return rng.standard_gamma(shape, size)
            if shape == 0.5:  # the forest's default, four times as fast this way
                return 0.5 * rng.standard_normal(size) ** 2
        with np.errstate(divide="ignore", over="ignore"):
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

    def __post_init__(self) -> None:
        allowed = "a number with 0.05 <= nu < 1"
        nu = checks.number("nu", self.nu, allowed, lambda x: 0.05 <= x < 1)
        object.__setattr__(self, "nu", nu)

    @property
    def name(self) -> str:
        return "levy" if self.nu == 0.5 else f"Stable({self.nu!r})"

    @property
    def power(self) -> float:
        return 1 / self.nu

    @property
    def restaurant(self) -> tuple[float, float]:
        return self.nu, 0.0

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> Floats:
        with np.errstate(divide="ignore", over="ignore"):
            return extended.from_logs(self._logs(size, rng) + np.log(shape) / self.nu)

    def _logs(self, size: int, rng: np.random.Generator) -> Floats:
        """The logarithms of masses of shape 1, by Kanter's representation."""
        nu = self.nu
        if nu == 0.5:
            return -np.log(2 * rng.standard_normal(size) ** 2)
        angle = math.pi * (1 - rng.random(size))
        sine = np.sin(angle)
        tail = np.sin((1 - nu) * angle) / (sine * rng.standard_exponential(size))
        return np.log(np.sin(nu * angle) / sine) + (1 - nu) / nu * np.log(tail)


@dataclass(frozen=True)
class Scaled(MassLaw):
    """The shape times a draw from a frozen scipy distribution.

    The distribution is None where a graph records it only as "custom".
    """

    distribution: Frozen
    power = 1.0

    @property
    def name(self) -> str:
        return (
            records.CUSTOM
            if self.distribution is None
            else scipy_laws.describe(self.distribution)
        )

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> Floats:
        with np.errstate(divide="ignore", over="ignore"):
            draws = scipy_laws.draw(self.distribution, size, rng)
            masses = shape * np.where(shape == 0, 0.0, draws)  # a draw may be infinite
        if not masses.min() >= 0:
            raise checks.refuse("each draw from law", "0 or more", masses.min())
        return extended.from_floats(masses, shape)


@dataclass(frozen=True)
class Mean(MassLaw):
    """No randomness: a mass equals its shape."""

    name = "mean"
    power = 1.0

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> Floats:
        return shape


@kernel_helper
def member_mass(
    mass: float, eta: float, fitness: float, power: float, rng: np.random.Generator
) -> float:
    """Turn a mass of shape η into one of shape η × fitness, inside a kernel."""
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


def as_law(law: Law) -> MassLaw:
    """Check a user's ``law`` argument."""
    if isinstance(law, MassLaw):
        return law
    if isinstance(law, str) and law in NAMED:
        return NAMED[law]
    if scipy_laws.is_distribution(law):
        scipy_laws.check_on_half_line("law", law)
        return Scaled(law)
    raise checks.refuse(
        "law",
        f"{', '.join(map(repr, NAMED))}, an nxc.Stable, or a frozen scipy distribution "
        "such as scipy.stats.lognorm(1)",
        law,
    )


def law_from_record(name: Any) -> MassLaw:
    """The law that ``G.graph["law"]`` names."""
    if name == records.CUSTOM:
        return Scaled(None)
    if str(name) in NAMED:
        return NAMED[name]
    if match := re.fullmatch(r"Stable\((0\.\d+)\)", str(name)):
        return Stable(float(match[1]))
    return as_law(scipy_laws.rebuild("law", name))
