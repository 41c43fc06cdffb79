"""What every distribution of one variable has, and how a density gives the rest.

scipy's base classes are not used: their fallbacks lose the tails, as in sf = 1 − cdf.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks, extended, records
from ..core.extended import ExtendedFloats
from ..core.runtime import errstate
from ..core.seeds import Seed, as_generator
from ..core.types import Array, Floats

if TYPE_CHECKING:  # growing a tree does not wait for the numerics to load
    from .numerics.density import Density

Values: TypeAlias = Any
"""A number or an array, as the shapes of the arguments and parameters decide."""
Size: TypeAlias = int | Sequence[int] | None

MAX_DRAWS = 10**9
NEGLIGIBLE = math.log(1e-200)
"""A density below this need not be accurate unless its logarithm is asked for."""


def as_size(size: Size, numbers_each: int = 1) -> tuple[int, ...]:
    """Check the ``size`` of a sample."""
    lengths = size if isinstance(size, tuple | list) else [] if size is None else [size]
    shape = tuple(checks.whole("size", length) for length in lengths)
    if math.prod(shape) > (most := MAX_DRAWS // numbers_each):
        raise checks.refuse("size", f"at most {most:,} draws", size)
    return shape


class Univariate(ABC):
    """The quantiles, moments and samples of a `Distribution` or a `DegreeLaw`."""

    batch: tuple[int, ...] = ()
    """The shape of the parameters, if they are arrays."""

    def ppf(self, q: ArrayLike) -> Values:
        """The quantile function, which inverts `cdf`. It is NaN outside [0, 1]."""
        return self._invert(q, upper=False)

    def isf(self, q: ArrayLike) -> Values:
        """The inverse of `sf`. Unlike ``ppf(1 - q)``, it is accurate for a tiny `q`."""
        return self._invert(q, upper=True)

    def median(self) -> Values:
        """The value at which `cdf` reaches one half."""
        return self.ppf(0.5)

    def interval(self, confidence: ArrayLike) -> tuple[Values, Values]:
        """The ends of the range that has this probability, and equal tails outside."""
        level = checks.as_floats("confidence", confidence)
        if (outside := (level < 0) | (level > 1)).any():
            raise checks.refuse("confidence", "from 0 to 1", level[outside][0])
        return self.ppf((1 - level) / 2), self.isf((1 - level) / 2)

    @errstate(all="ignore")
    def mean(self) -> Values:
        """The mean, which may be infinite."""
        return self._mean()

    @errstate(all="ignore")
    def var(self) -> Values:
        """The variance, which may be infinite."""
        return self._var()

    def std(self) -> Values:
        """The standard deviation, which may be infinite."""
        return np.sqrt(self.var())

    @errstate(all="ignore")
    def rvs(self, size: Size = None, random_state: Seed = None) -> Values:
        """Draw an array of shape `size`. `random_state` is a generator's ``seed``."""
        shape = self.batch if size is None else as_size(size)
        if self._broadcast("size", shape) != shape:
            raise checks.refuse("size", f"a shape that ends in {self.batch}", size)
        rng = as_generator(random_state, "random_state")
        return self._rvs(math.prod(shape), rng).reshape(shape)[()]

    @abstractmethod
    def support(self) -> tuple[Values, Values]:
        """The least and the greatest value."""

    @abstractmethod
    def _mean(self) -> Values: ...

    @abstractmethod
    def _var(self) -> Values: ...

    @abstractmethod
    def _rvs(self, size: int, rng: np.random.Generator) -> Array: ...

    @abstractmethod
    def _quantile(self, q: Floats, upper: bool) -> Floats:
        """The values whose lower or `upper` tails are q, for 0 < q < 1."""

    def _invert(self, q: ArrayLike, upper: bool) -> Values:
        q = checks.as_floats("q", q)
        inside = np.where((q > 0) & (q < 1), q, np.nan)
        x = self._apply(partial(self._quantile, upper=upper), "q", inside, 0.5)
        return np.select([q == upper, q == (not upper)], self.support(), x)[()]

    @errstate(all="ignore")
    def _apply(
        self, f: Callable[[Floats], Any], name: str, x: ArrayLike, stand_in: float = -1
    ) -> Values:
        """Check the argument of `f`, and hide each NaN behind a harmless stand-in."""
        x = checks.as_floats(name, x)
        self._broadcast(name, x.shape)
        missing = np.isnan(x)
        return np.where(missing, np.nan, f(np.where(missing, stand_in, x)))[()]

    def _broadcast(self, name: str, shape: tuple[int, ...]) -> tuple[int, ...]:
        try:
            return np.broadcast_shapes(shape, self.batch)
        except ValueError:
            allowed = f"of a shape that broadcasts with {self.batch}"
            raise checks.refuse(name, allowed, shape) from None


class Distribution(Univariate):
    """A mass, a sum or a share, with the methods of a frozen `scipy.stats` law.

    Every method broadcasts, and gives NaN for NaN.

    Examples
    --------
    >>> X = nxc.mass_distribution(1)
    >>> X.pdf([0, 1]).round(4), X.cdf([0, 1]).round(4)
    (array([1.    , 0.3679]), array([0.    , 0.6321]))
    >>> print(X.logpdf(1000), f"{X.sf(100):.3g}", X.isf(1e-100).round(2))
    -1000.0 3.72e-44 230.26
    >>> print(X.ppf(0.5).round(4), X.median().round(4), X.interval(0.9)[1].round(4))
    0.6931 0.6931 2.9957
    >>> print(X.mean(), X.var(), X.std(), *X.support())
    1.0 1.0 1.0 0.0 inf
    >>> X.rvs((2, 3), random_state=1).shape
    (2, 3)
    """

    record = records.CUSTOM
    """Its name in ``G.graph``."""
    is_discrete = False
    rounds_draws = False
    """Whether a draw outside the range of a float is lost, as scipy's are."""

    @errstate(all="ignore")
    def pdf(self, x: ArrayLike) -> Values:
        """The density at `x`."""
        return np.exp(self._apply(partial(self._logpdf, negligible=NEGLIGIBLE), "x", x))

    def logpdf(self, x: ArrayLike) -> Values:
        """The logarithm of the density at `x`, accurate where `pdf` underflows."""
        return self._apply(partial(self._logpdf, negligible=-np.inf), "x", x)

    def cdf(self, x: ArrayLike) -> Values:
        """The probability of `x` or less."""
        return self._apply(partial(self._tail, upper=False), "x", x)

    def sf(self, x: ArrayLike) -> Values:
        """The probability of more than `x`, accurate where it is small."""
        return self._apply(partial(self._tail, upper=True), "x", x)

    # A subclass gives its support, a sampler, and either `density` or `atoms`. It
    # overrides the numerical methods below where it has closed forms.

    def draw(self, size: int, rng: np.random.Generator) -> ExtendedFloats:
        """A flat sample, in which `batch` repeats. Users call `rvs`."""
        raise NotImplementedError

    @cached_property
    def density(self) -> "Density":
        raise NotImplementedError

    def atoms(self) -> tuple[Floats, Floats]:
        """The values of a discrete distribution in order, and their probabilities."""
        raise NotImplementedError

    def draw_times(
        self, factor: Floats | float, size: int, rng: np.random.Generator
    ) -> ExtendedFloats:
        logs = extended.to_logs(self.draw(size, rng))
        return extended.from_logs(logs + np.log(factor))

    def _rvs(self, size: int, rng: np.random.Generator) -> Floats:
        return extended.to_floats(self.draw(size, rng))

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        return self.density.logpdf_at(x, self.support(), negligible)

    def _tail(self, x: Floats, upper: bool) -> Floats:
        return self.density.tail_at(x, self.support(), upper)

    def _mean(self) -> Values:
        return np.clip(self.density.mean(), *self.support())

    def _var(self) -> Values:
        return self.density.variance()

    def _quantile(self, q: Floats, upper: bool) -> Floats:
        x = np.exp(self.density.log_value(self.density.quantile(q, upper)))
        return np.clip(x, *self.support())

    def _laplace(self, s: Floats) -> Floats:
        """E exp(−sX), for s from 0 to ∞."""
        from .numerics.products import laplace_integral

        transform = np.where(s == 0, 1.0, self.cdf(0) if self.is_discrete else 0.0)
        inside = (s > 0) & (s < np.inf)
        if self.is_discrete:
            values, weights = self.atoms()
            transform[inside] = [weights @ np.exp(-rate * values) for rate in s[inside]]
        else:
            transform[inside] = laplace_integral(self.density, s[inside])
        return transform


class Constant(Distribution):
    """A single value, such as the share of a mass of 0."""

    is_discrete = True

    def __init__(self, value: float) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"<exactly {self.value:g}>"

    def support(self) -> tuple[float, float]:
        return self.value, self.value

    def draw(self, size: int, rng: np.random.Generator) -> ExtendedFloats:
        return np.full(size, self.value)

    def atoms(self) -> tuple[Floats, Floats]:
        return np.array([self.value]), np.ones(1)

    def _mean(self) -> float:
        return self.value

    def _var(self) -> float:
        return 0.0

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        return np.where(x == self.value, np.inf, -np.inf)

    def _tail(self, x: Floats, upper: bool) -> Array:
        return (x < self.value) == upper

    def _quantile(self, q: Floats, upper: bool) -> Floats:
        return np.full(q.shape, self.value)
