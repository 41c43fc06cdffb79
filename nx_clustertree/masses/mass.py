"""The distribution of one mass."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ..core import checks, extended
from ..core.checks import as_floats
from ..core.types import Floats, Frozen
from ..growth.model import ALLOWED_SHAPE, is_shape
from . import scipy_laws
from .distribution import Distribution
from .laws import NAMED, Gamma, Law, MassLaw, Scaled, Stable, as_law
from .numerical import Numerical
from .numerics.density import Density
from .numerics.scipy_density import ScipyDensity, parameters
from .numerics.stable import StableDensity


def mass_distribution(shape: ArrayLike, law: Law = "gamma") -> Mass:
    """The distribution of a mass of the given shape.

    Parameters
    ----------
    shape : float or array of float
        The shape α: 0, which is a mass of exactly 0, or from 1e-6 to 1e6.
    law : {"gamma", "levy"}, Stable or frozen scipy distribution, default "gamma"
        Gamma(α, rate 1); the stable law with Laplace transform exp(−α s^ν), where
        "levy" is ν = 1/2; or α times a draw from a distribution on [0, ∞).

    Returns
    -------
    Distribution
        With ``pdf``, ``logpdf``, ``cdf``, ``sf``, ``ppf``, ``rvs``, ``mean`` and
        ``support``, as in `scipy.stats`. ``rvs`` uses the generators' sampler.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    See Also
    --------
    convolve, laplace_transform, normalized_mass

    Examples
    --------
    >>> print(nxc.mass_distribution(2.5).mean())
    2.5
    >>> X = nxc.mass_distribution(2, nxc.Stable(0.3))
    >>> X.cdf([1, 100, 1e6]).round(4)
    array([0.1652, 0.6673, 0.9758])
    """
    return Mass(as_shapes("shape", shape), as_law(law))


def as_shapes(name: str, shapes: ArrayLike) -> Floats:
    values = as_floats(name, shapes)
    good = is_shape(values)
    if not good.all():
        index = np.unravel_index(good.argmin(), good.shape)
        where = f"[{', '.join(map(str, index))}]" if index else ""
        raise checks.refuse(name + where, ALLOWED_SHAPE, values[index])
    return values


class Mass(Distribution):
    """The distribution of a mass of this `shape` and `law`, multiplied by `scale`."""

    def __init__(self, shape: Floats | float, law: MassLaw, scale: float = 1.0) -> None:
        self.shape, self.law, self.scale = np.asarray(shape, float), law, scale
        self.batch = self.shape.shape
        self._zero = self.shape == 0
        self._positive = np.where(self._zero, 1.0, self.shape)
        self._factor = scale * self._positive**law.power

    def __repr__(self) -> str:
        law = repr(self.law.name) if self.law.name in NAMED else self.law.name
        text = f"mass_distribution({self.shape.tolist()}, law={law})"
        return text if self.scale == 1 else f"{self.scale:g} * {text}"

    def mean(self) -> Any:
        return self._rescale(self._standard.mean())

    def support(self) -> tuple[Any, Any]:
        low, high = self._standard.support()
        return self._rescale(low), self._rescale(high)

    def draw_extended(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        if self.batch:
            shapes = np.broadcast_to(self._positive, shape).ravel()
            masses = self.law.draw(shapes, len(shapes), rng)
            masses[np.broadcast_to(self._zero, shape).ravel()] = 0
        else:
            masses = self.law.draw(float(self.shape), math.prod(shape), rng)
        if self.scale == 1:
            return masses
        return extended.from_logs(extended.to_logs(masses) + math.log(self.scale))

    @cached_property
    def density(self) -> Density:
        """For one positive shape."""
        if isinstance(self._standard, _StandardStable):
            return StableDensity(self._standard.nu, math.log(self._factor))
        return ScipyDensity(self._continuous, float(self._factor))

    @property
    def is_discrete(self) -> bool:
        return isinstance(self.law, Scaled) and hasattr(self.law.distribution, "pmf")

    @cached_property
    def _standard(self) -> Frozen:
        """The distribution of the mass divided by `_factor`."""
        match self.law:
            case Gamma():
                return stats.gamma(self._positive)
            case Stable(nu=0.5):  # scipy's own Lévy has a logpdf that underflows
                return stats.invgamma(0.5, scale=0.25)
            case Stable(nu=nu):
                return _StandardStable(nu)
            case Scaled(distribution=distribution):
                return distribution
        raise checks.refuse("law", "a law with a known distribution", self.law)

    @property
    def _continuous(self) -> Frozen:
        if self.is_discrete:
            raise checks.refuse("law", "continuous to have a density", self.law.name)
        return self._standard

    def _rescale(self, standard: Any) -> Any:
        return np.where(self._zero, 0.0, self._factor * standard)[()]

    def _standardize(self, x: Floats) -> Floats:
        standard = x / self._factor
        # A heavy tail still has weight where this overflows.
        if (lost := (standard == np.inf) & (x < np.inf)).any():
            value = np.broadcast_to(x, lost.shape)[lost][0]
            raise checks.refuse("x", "at most 1e308 times the mass's scale", value)
        return standard

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        logs = self._continuous.logpdf(self._standardize(x)) - np.log(self._factor)
        # scipy's formulas give inf − inf at the far end of a light tail.
        logs = np.where(x == np.inf, -np.inf, logs)
        return np.where(self._zero, atom_logpdf(x), logs)

    def _cdf(self, x: Floats) -> Floats:
        return np.where(self._zero, x >= 0, self._standard.cdf(self._standardize(x)))

    def _sf(self, x: Floats) -> Floats:
        return np.where(self._zero, x < 0, self._standard.sf(self._standardize(x)))

    def _ppf(self, q: Floats) -> Floats:
        return self._rescale(self._standard.ppf(q))


def atom_logpdf(x: Floats) -> Floats:
    """The log density of a value of exactly 0."""
    return np.where(x == 0, np.inf, -np.inf)


class _StandardStable(Numerical):
    def __init__(self, nu: float) -> None:
        self.nu = nu

    @cached_property
    def density(self) -> Density:  # type: ignore[override]
        return StableDensity(self.nu)

    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    def mean(self) -> float:
        return math.inf

    def draw_extended(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return Stable(self.nu).draw(1.0, math.prod(shape), rng)


def from_scipy(name: str, distribution: Frozen) -> Mass:
    """A frozen scipy distribution as a mass."""
    if not scipy_laws.is_distribution(distribution):
        allowed = "a frozen scipy distribution, or from mass_distribution or convolve"
        raise checks.refuse(name, allowed, distribution)
    scipy_laws.check_on_half_line(name, distribution)
    return Mass(1.0, Scaled(distribution))


def closed_form(mass: Mass) -> Mass:
    """The same mass under a gamma or Lévy law, if its scipy distribution is one."""
    if not isinstance(mass.law, Scaled) or mass.batch or mass.shape == 0:
        return mass
    family = type(mass.law.distribution.dist)
    shapes, loc, scale = parameters(mass.law.distribution)
    scale = float(scale * mass.shape * mass.scale)
    if loc == 0:
        if family in (type(stats.gamma), type(stats.erlang), type(stats.expon)):
            return Mass(shapes[0] if shapes else 1.0, Gamma(), scale)
        if family is type(stats.chi2):
            return Mass(shapes[0] / 2, Gamma(), 2 * scale)
        if family is type(stats.levy):
            return Mass(math.sqrt(2 * scale), Stable(0.5))
    return mass
