"""The methods that every univariate distribution here has."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks, extended
from ..core.checks import as_floats
from ..core.seeds import Seed, as_generator
from ..core.types import Floats

MAX_DRAWS = 10**9
NEGLIGIBLE = math.log(1e-200)
"""A density below this need not be accurate unless its logarithm is asked for."""


def as_list(name: str, items: Any, of: str) -> list[Any]:
    """Check a non-empty collection. A dict would give its keys, and a set no order."""
    ordered = np.iterable(items) and not isinstance(items, str | bytes | Mapping | Set)
    if ordered and (listed := list(items)):
        return listed
    raise checks.refuse(name, f"a non-empty list of {of}", items)


def as_size(size: Any, numbers_each: int = 1) -> tuple[int, ...]:
    """Check the ``size`` of a sample."""
    lengths = size if isinstance(size, tuple | list) else [] if size is None else [size]
    shape = tuple(checks.whole("size", length) for length in lengths)
    if math.prod(shape) * numbers_each > MAX_DRAWS:
        raise checks.refuse(
            "size", f"at most {MAX_DRAWS // numbers_each:,} draws", size
        )
    return shape


class Distribution(ABC):
    """A distribution with the methods of a frozen one from `scipy.stats`.

    Every method broadcasts, and gives NaN for NaN.

    Examples
    --------
    >>> X = nxc.mass_distribution(1)
    >>> X.pdf([0, 1]).round(4), X.cdf([0, 1]).round(4)
    (array([1.    , 0.3679]), array([0.    , 0.6321]))
    >>> X.rvs((2, 3), random_state=1).shape
    (2, 3)
    """

    batch: tuple[int, ...] = ()
    """The shape of the parameters, if they are arrays."""

    def pdf(self, x: ArrayLike) -> Any:
        """The density at `x`.

        Examples
        --------
        >>> print(nxc.mass_distribution(1).pdf(1).round(4))
        0.3679
        """
        with np.errstate(over="ignore"):
            return np.exp(self._apply(self._logpdf, "x", x, NEGLIGIBLE))

    def logpdf(self, x: ArrayLike) -> Any:
        """The logarithm of the density at `x`.

        Examples
        --------
        >>> print(nxc.mass_distribution(1).logpdf(1000))
        -1000.0
        """
        return self._apply(self._logpdf, "x", x, -np.inf)

    def cdf(self, x: ArrayLike) -> Any:
        """The probability of `x` or less.

        Examples
        --------
        >>> nxc.mass_distribution(1).cdf([0, 1]).round(4)
        array([0.    , 0.6321])
        """
        return self._apply(self._cdf, "x", x)

    def sf(self, x: ArrayLike) -> Any:
        """The probability of more than `x`, accurate where it is small.

        Examples
        --------
        >>> print(f"{nxc.mass_distribution(1).sf(100):.3g}")
        3.72e-44
        """
        return self._apply(self._sf, "x", x)

    def ppf(self, q: ArrayLike) -> Any:
        """The quantile function, which inverts `cdf`. It is NaN outside [0, 1].

        Examples
        --------
        >>> print(nxc.mass_distribution(1).ppf(0.5).round(4))
        0.6931
        """
        q = as_floats("q", q)
        x = self._apply(self._ppf, "q", np.where((q > 0) & (q < 1), q, np.nan))
        return np.select([q == 0, q == 1], self.support(), x)[()]

    def rvs(self, size: Any = None, random_state: Seed = None) -> Any:
        """Draw an array of shape `size`. `random_state` is a generator's ``seed``.

        Examples
        --------
        >>> nxc.mass_distribution(1).rvs((2, 3), random_state=1).shape
        (2, 3)
        """
        shape = self.batch if size is None else as_size(size)
        if self.broadcast("size", shape) != shape:
            raise checks.refuse("size", f"a shape that ends in {self.batch}", size)
        rng = as_generator(random_state, "random_state")
        return extended.to_floats(self.draw_extended(shape, rng)).reshape(shape)[()]

    @abstractmethod
    def mean(self) -> Any:
        """The mean, which may be infinite."""

    @abstractmethod
    def support(self) -> tuple[Any, Any]:
        """The least and the greatest value."""

    @abstractmethod
    def draw_extended(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        """A sample as a flat array of extended floats. Users call `rvs`."""

    @abstractmethod
    def _logpdf(self, x: Floats, negligible: float) -> Floats: ...

    @abstractmethod
    def _cdf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _sf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _ppf(self, q: Floats) -> Floats: ...

    def _apply(self, method: Any, name: str, values: ArrayLike, *more: float) -> Any:
        x = as_floats(name, values)
        self.broadcast(name, x.shape)
        missing = np.isnan(x)
        with np.errstate(all="ignore"):
            # A stand-in outside every support, so that it is never refused.
            result = method(np.where(missing, -1.0, x), *more)
        return np.where(missing, np.nan, result)[()]

    def broadcast(self, name: str, shape: tuple[int, ...]) -> tuple[int, ...]:
        """The shape of a result, for an argument of this shape."""
        try:
            return np.broadcast_shapes(shape, self.batch)
        except ValueError:
            allowed = f"of a shape that broadcasts with {self.batch}"
            raise checks.refuse(name, allowed, shape) from None
