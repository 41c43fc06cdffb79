"""What `degree_law` returns."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks
from ...core.checks import ParameterError
from ...core.compiled import chunks
from ...core.runtime import errstate
from ...core.types import Array, Floats, Ints
from ...masses.distribution import Univariate, Values

MAX_DEGREE = 1e18

_BRACKETS: Floats = np.r_[-1:256, np.geomspace(256, MAX_DEGREE, 64).round()]
"""Degrees between which to look for a quantile. Most are found among the first."""


class DegreeLaw(Univariate):
    """The limit, as n grows, of the in-degree K of a uniformly chosen vertex.

    Its methods are those of a discrete `scipy.stats` law, for degrees up to 1e18.

    Attributes
    ----------
    exponent : float
        The pmf falls like k to the minus this, up to slowly varying factors if there
        is fitness. It is infinite if η = 0, or if a kernel is less than linear.
    condensation : bool
        Whether a share of all edges goes to a vanishing share of the fittest vertices.
        Finite trees then approach the limit very slowly, and its mean is below m.
    m : int
        The number of links that each newcomer makes, unless it is a root.
    mass_per_vertex : float
        The limit of the total weight divided by n. It is mZ, for m links per newcomer.
    root_share : float
        The limiting share of the vertices that are roots.

    Examples
    --------
    >>> L = nxc.degree_law(nxc.cluster_free_tree, mass_mode="mean")
    >>> L.pmf([0, 1]).round(4), L.sf([0, 1]).round(4), L.cdf([0, 1]).round(4)
    (array([0.6667, 0.1667]), array([0.3333, 0.1667]), array([0.6667, 0.8333]))
    >>> print(L.logpmf(1e18).round(2), L.mean(), L.var(), L.isf(1e-6))
    -122.95 1.0 inf 1412.0
    >>> L = nxc.degree_law(nxc.affine_forest, mass_mode="mean")
    >>> print(L.sf(0).round(4), round(L.root_share, 4), L.condensation)
    0.2265 0.2929 False
    """

    exponent: float
    m: int
    mass_per_vertex: float
    root_share: float
    condensation = False

    def __repr__(self) -> str:
        facts = f"exponent={self.exponent:g}, condensation={self.condensation}"
        return f"<degree law: {facts}>"

    @errstate(all="ignore")
    def pmf(self, k: ArrayLike) -> Values:
        """P(K = k)."""
        return np.exp(self._apply(partial(_at_degrees, self._log_pmf), "k", k))

    def logpmf(self, k: ArrayLike) -> Values:
        """The logarithm of `pmf`, accurate where that underflows."""
        return self._apply(partial(_at_degrees, self._deep_log_pmf), "k", k)

    def cdf(self, k: ArrayLike) -> Values:
        """P(K ≤ k)."""
        return self._apply(partial(self._tail, upper=False), "k", k)

    def sf(self, k: ArrayLike) -> Values:
        """P(K > k)."""
        return self._apply(partial(self._tail, upper=True), "k", k)

    def support(self) -> tuple[float, float]:
        return 0.0, math.inf

    @abstractmethod
    def _log_pmf(self, k: Floats) -> Floats:
        """log P(K = k), for whole k from 0 up. It may be rough below 1e-200."""

    def _deep_log_pmf(self, k: Floats) -> Floats:
        """The same, however small it is."""
        return self._log_pmf(k)

    @abstractmethod
    def _log_tail(self, k: Floats) -> Floats:
        """log P(K ≥ k), for whole k from 1 up."""

    def _tail(self, k: Floats, upper: bool) -> Floats:
        logs = _at_degrees(lambda k: self._log_tail(k + 1), np.floor(k))
        logs[k < 0] = 0
        return np.exp(logs) if upper else 0 - np.expm1(logs)

    def _quantile(self, q: Floats, upper: bool) -> Floats:
        """Bisect for the least k with cdf(k) ≥ q, or with sf(k) ≤ q."""
        sign = -1 if upper else 1
        target = sign * q.ravel()
        place = (sign * self._tail(_BRACKETS, upper)).searchsorted(target)
        if (vast := place == len(_BRACKETS)).any():
            allowed = f"the tail of a degree up to {MAX_DEGREE:g}"
            raise checks.refuse("q", allowed, q.ravel()[vast][0])
        low, high = _BRACKETS[place - 1], _BRACKETS[place]
        wide = np.arange(len(target))
        while len(wide := wide[high[wide] - low[wide] > 1 + np.spacing(high[wide])]):
            middle = (low[wide] + high[wide]) // 2
            past = sign * self._tail(middle, upper) >= target[wide]
            high[wide[past]], low[wide[~past]] = middle[past], middle[~past]
        return high.reshape(q.shape)

    def _rvs(self, size: int, rng: np.random.Generator) -> Ints:
        return self.isf(1 - rng.random(size)).astype(np.int64)


def _at_degrees(log_f: Callable[[Floats], Floats], k: Floats) -> Array:
    """`log_f` where k is a possible degree, and −inf elsewhere."""
    possible = (k >= 0) & (k < np.inf) & (np.floor(k) == k)
    degrees, logs = k[possible], np.full(k.shape, -np.inf)
    if (largest := degrees.max(initial=0)) > MAX_DEGREE:
        raise checks.refuse("k", f"at most {MAX_DEGREE:g}", largest)
    found = np.empty(len(degrees))
    for start, stop in chunks(0, len(degrees)):
        found[start:stop] = log_f(degrees[start:stop])
    logs[possible] = found
    return logs


def unknown(what: str) -> ParameterError:
    return ParameterError(
        f"no limiting degree law is known for {what}: estimate it by simulation, "
        "for example from the in-degrees of graphs grown with nxc.ensemble"
    )
