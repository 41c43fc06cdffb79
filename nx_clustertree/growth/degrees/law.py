"""What `degree_law` returns."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks
from ...core.compiled import chunks
from ...core.runtime import errstate
from ...core.types import Array, Floats, Ints
from ...masses.distribution import NEGLIGIBLE, Univariate, Values
from ...masses.numerics.density import check_above_floor
from ...masses.numerics.table import Table
from ..weights import Weights
from .mean import log_pmf, log_tail, mean_pairs

MAX_DEGREE = 1e18
_FLOOR = -800.0  # the log of a probability that is 0 as a float, with room to spare

_BRACKETS: Floats = np.r_[-1:256, np.geomspace(256, MAX_DEGREE, 64).round()]
"""Degrees between which to look for a quantile. Most are found among the first."""


class DegreeLaw(Univariate):
    """The limit, as n grows, of the in-degree K of a uniformly chosen vertex.

    Its methods are those of a discrete `scipy.stats` law, for degrees up to 1e18.

    Attributes
    ----------
    exponent : float
        The pmf falls like k to the minus this, up to slowly varying factors if there
        is fitness. It is infinite if η = 0.
    condensation : bool
        Whether a share of all edges goes to a vanishing share of the fittest vertices.
        Finite trees then approach the limit very slowly, and its mean is below 1.
    mass_per_vertex : float
        The limit Z of the total mass divided by n.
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

    condensation = False

    def __init__(self, weights: Weights, excess: float | None = None) -> None:
        """`excess` is Z − η, where the weights alone do not fix it."""
        self._weights, eta = weights, weights.member
        self._excess = _excess(weights) if excess is None else excess
        self._total = self.mass_per_vertex = eta + self._excess
        self.root_share = weights.planting / self._total
        self.exponent = 1 + self._total / eta if eta else math.inf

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

    # The formulas here are for mean masses. A `MixedLaw` overrides them.

    def _log_pmf(self, k: Floats) -> Floats:
        """log P(K = k), for whole k from 0 up. It may be rough below 1e-200."""
        return log_pmf(k, self._weights, self._total)

    def _deep_log_pmf(self, k: Floats) -> Floats:
        """The same, however small it is."""
        return self._log_pmf(k)

    def _log_tail(self, k: Floats) -> Floats:
        """log P(K ≥ k), for whole k from 1 up."""
        return log_tail(k, self._weights, self._total)

    def _mean_pairs(self) -> float:
        """E K(K − 1)."""
        return mean_pairs(self._weights, self._excess)

    def _mean(self) -> float:
        return self._weights.own / self._excess

    def _var(self) -> float:
        return self._mean_pairs() + self._mean() * (1 - self._mean())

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


class MixedLaw(DegreeLaw):
    """A law that takes an integral for each k, so it is interpolated over log k."""

    _floor = -math.inf
    """An integral below this may have been lost to underflow."""

    @abstractmethod
    def _integrate_pmf(self, k: Floats) -> Floats:
        """log P(K = k), as a smooth function of k ≥ 1."""

    @abstractmethod
    def _integrate_tail(self, k: Floats) -> Floats:
        """log P(K ≥ k), likewise."""

    def _log_pmf(self, k: Floats) -> Floats:
        at_zero = np.log(self.cdf(0))
        return np.where(k > 0, self._pmf_table(np.log(np.maximum(k, 1))), at_zero)

    def _deep_log_pmf(self, k: Floats) -> Floats:
        def log_f(t: Floats) -> Floats:
            return check_above_floor(self._integrate_pmf(np.exp(t)), self._floor)

        logs = self._log_pmf(k)
        if (deep := (logs < NEGLIGIBLE) & (k > 0)).any():
            t = np.log(k[deep])
            logs[deep] = Table(log_f, np.array([t.min(), t.max() + 1e-6]))(t)
        return logs

    def _log_tail(self, k: Floats) -> Floats:
        return self._tail_table(np.log(k))

    @cached_property
    def _pmf_table(self) -> Table:
        return _tabulate(self._integrate_pmf)

    @cached_property
    def _tail_table(self) -> Table:
        return _tabulate(self._integrate_tail)


def _excess(weights: Weights) -> float:
    """Z − η, where Z solves (Z − η)(Z − β) = ηδ, written so that nothing cancels."""
    eta, own, planting = weights.member, weights.own, weights.planting
    if not planting:
        return own
    gap = own + planting - eta
    root = math.sqrt(gap**2 + 4 * eta * own)
    return (gap + root) / 2 if gap >= 0 else 2 * eta * own / (root - gap)


def _tabulate(log_f: Callable[[Floats], Floats]) -> Table:
    edges = np.array([0, 2, 5, 10, 20, math.log(MAX_DEGREE) + 1])
    return Table(lambda t: log_f(np.exp(t)), edges, _FLOOR)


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
