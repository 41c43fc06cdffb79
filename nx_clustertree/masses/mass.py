"""The distribution of one mass."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ..core import checks, extended
from ..core.extended import ExtendedFloats
from ..core.runtime import errstate
from ..core.types import Floats
from .distribution import Constant, Distribution, Values
from .laws import NAMED, Gamma, Law, MassLaw, Scaled, Stable, as_law
from .mass_law import ALLOWED_SHAPE, is_shape
from .numerics.density import Density
from .scipy_laws import ScipyDistribution, adapt

_ZERO = Constant(0.0)


def mass_distribution(shape: ArrayLike, law: Law = "gamma") -> Distribution:
    """The distribution of a mass of the given shape.

    Parameters
    ----------
    shape : float or array of float
        The shape α: 0, which is a mass of exactly 0, or from 1e-6 to 1e6.
    law : {"gamma", "levy"}, Stable or distribution, default "gamma"
        Gamma(α, rate 1); the stable law with Laplace transform exp(−α s^ν), where
        "levy" is ν = 1/2; or α times a draw from a distribution on [0, ∞).

    Returns
    -------
    Distribution
        Its ``rvs`` uses the generators' sampler.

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
    values = checks.as_floats(name, shapes)
    good = is_shape(values)
    if not good.all():
        index = np.unravel_index(good.argmin(), good.shape)
        where = f"[{', '.join(map(str, index))}]" if index else ""
        raise checks.refuse(name + where, ALLOWED_SHAPE, values[index])
    return values


class Mass(Distribution):
    """The distribution of a mass of this `shape` and `law`, multiplied by `scale`."""

    @errstate(all="ignore")
    def __init__(self, shape: Floats | float, law: MassLaw, scale: float = 1.0) -> None:
        self.shape, self.law, self.scale = np.asarray(shape, float), law, scale
        self.batch, self.rounds_draws = self.shape.shape, law.rounds_draws
        self._zero = self.shape == 0
        self._positive = np.where(self._zero, 1.0, self.shape)
        self._factor = scale * self._positive**law.power

    def __repr__(self) -> str:
        law = repr(self.law.name) if self.law.name in NAMED else self.law.name
        text = f"mass_distribution({self.shape.tolist()}, law={law})"
        return text if self.scale == 1 else f"{self.scale:g} * {text}"

    @property
    def is_discrete(self) -> bool:  # type: ignore[override]
        return not self.law.is_closed and self._standard.is_discrete

    def support(self) -> tuple[Values, Values]:
        low, high = self._standard.support()
        return self._rescale(low), self._rescale(high)

    def draw(self, size: int, rng: np.random.Generator) -> ExtendedFloats:
        shapes = np.resize(self.shape, size) if self.batch else float(self.shape)
        masses = self.law.draw(shapes, size, rng)
        if self.scale == 1:
            return masses
        return extended.from_logs(extended.to_logs(masses) + math.log(self.scale))

    @cached_property
    def density(self) -> Density:
        """For one positive shape."""
        return self._standard.density.scaled(float(self._factor))

    def atoms(self) -> tuple[Floats, Floats]:
        values, weights = self._standard.atoms()
        return self._rescale(values), weights

    @cached_property
    def _standard(self) -> Distribution:
        """The distribution of the mass divided by `_factor`."""
        return adapt(self.law.standard(self._positive))

    @errstate(all="ignore")
    def _rescale(self, standard: Values) -> Values:
        return np.where(self._zero, 0.0, self._factor * standard)[()]

    def _standardize(self, x: Floats) -> Floats:
        standard = np.asarray(x / self._factor)
        # A heavy tail still has weight where this overflows.
        if (lost := (standard == np.inf) & (x < np.inf)).any():
            value = np.broadcast_to(x, lost.shape)[lost][0]
            raise checks.refuse("x", "at most 1e308 times the mass's scale", value)
        return standard

    def _mean(self) -> Values:
        return self._rescale(self._standard.mean())

    def _var(self) -> Values:
        return self._rescale(self._rescale(self._standard.var()))

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        log_factor = np.log(self._factor)
        logs = self._standard._logpdf(
            self._standardize(x), negligible + log_factor.min(initial=0)
        )
        return np.where(self._zero, _ZERO._logpdf(x, negligible), logs - log_factor)

    def _tail(self, x: Floats, upper: bool) -> Floats:
        standard = self._standardize(x)
        if self.is_discrete:  # the division may have rounded to just below an atom
            above = np.nextafter(standard, np.inf)
            standard = np.where(self._factor * above <= x, above, standard)
        tail = self._standard._tail(standard, upper)
        return np.where(self._zero, _ZERO._tail(x, upper), tail)

    def _quantile(self, q: Floats, upper: bool) -> Floats:
        return self._rescale(self._standard._quantile(q, upper))

    def _laplace(self, s: Floats) -> Floats:
        s = np.where(self._zero, 0.0, s * self.scale)
        return self.law.laplace_transform(self._positive, s)


def closed_form(mass: Distribution) -> Distribution:
    """The same mass under a gamma or Lévy law, if its scipy distribution is one."""
    given, factor = mass, 1.0
    if isinstance(mass, Mass) and isinstance(mass.law, Scaled) and not mass.batch:
        given, factor = mass._standard, float(mass.shape)
    if isinstance(given, ScipyDistribution) and given.loc == 0 and factor:
        family, scale = type(given.family), float(factor * given.scale)
        if family in (type(stats.gamma), type(stats.erlang), type(stats.expon)):
            return Mass(given.shapes.get("a", 1.0), Gamma(), scale)
        if family is type(stats.chi2):
            return Mass(given.shapes["df"] / 2, Gamma(), 2 * scale)
        if family is type(stats.levy):
            return Mass(math.sqrt(2 * scale), Stable(0.5))
    return mass
