"""What `degree_law` returns."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core import checks
from ...core.checks import as_floats
from ...core.types import Floats
from ...masses.numerics.table import Table

MAX_DEGREE = 1e18
FLOOR = -800.0
"""The log of a probability that is 0 as a float, with room to spare."""


class DegreeLaw(ABC):
    """The limit, as n grows, of the in-degree K of a uniformly chosen vertex.

    Attributes
    ----------
    exponent : float
        The pmf falls like k to the minus this, up to slowly varying factors if there
        is fitness. It is infinite if η = 0.
    condensation : bool
        Whether a share of all edges goes to a vanishing share of the fittest vertices.
        Finite trees then approach the limit very slowly.
    mass_per_vertex : float
        The limit Z of the total mass divided by n.
    root_share : float
        The limiting share of the vertices that are roots.

    Examples
    --------
    >>> L = nxc.degree_law(nxc.affine_forest, mass_mode="mean")
    >>> print(L.sf(0).round(4), round(L.root_share, 4), L.condensation)
    0.2265 0.2929 False
    """

    condensation = False

    def __init__(
        self, eta: float, own: float, total: float, roots: float = 0.0
    ) -> None:
        self._eta, self._own = eta, own
        self.mass_per_vertex, self.root_share = total, roots
        self.exponent = 1 + total / eta if eta else math.inf

    def __repr__(self) -> str:
        facts = f"exponent={self.exponent:g}, condensation={self.condensation}"
        return f"<degree law: {facts}>"

    def pmf(self, k: ArrayLike) -> Any:
        """P(K = k), for k up to 1e18.

        Examples
        --------
        >>> L = nxc.degree_law(nxc.cluster_free_tree, mass_mode="mean")
        >>> L.pmf([0, 1]).round(4)
        array([0.6667, 0.1667])
        """
        k = _degrees(k)
        return _evaluate(self._log_pmf, k, (k >= 0) & (np.floor(k) == k), 0.0)

    def sf(self, k: ArrayLike) -> Any:
        """P(K > k), for k up to 1e18.

        Examples
        --------
        >>> L = nxc.degree_law(nxc.cluster_free_tree, mass_mode="mean")
        >>> L.sf([0, 1]).round(4)
        array([0.3333, 0.1667])
        """
        k = np.floor(_degrees(k))
        return _evaluate(self._log_sf, k, k >= 0, k < 0)

    def cdf(self, k: ArrayLike) -> Any:
        """P(K ≤ k), for k up to 1e18.

        Examples
        --------
        >>> L = nxc.degree_law(nxc.cluster_free_tree, mass_mode="mean")
        >>> L.cdf([0, 1]).round(4)
        array([0.6667, 0.8333])
        """
        return 1 - self.sf(k)

    @abstractmethod
    def _log_pmf(self, k: Floats) -> Floats: ...

    @abstractmethod
    def _log_sf(self, k: Floats) -> Floats: ...


class MixedLaw(DegreeLaw):
    """A law that takes an integral for each k, so it is interpolated over log k."""

    @abstractmethod
    def _mix(self, k: Floats, exactly: bool) -> Floats:
        """log P(K = k), or log P(K ≥ k), as a smooth function of k ≥ 1."""

    def _log_pmf(self, k: Floats) -> Floats:
        at_zero = np.log(-np.expm1(self._log_sf(np.zeros(1))))
        return np.where(k > 0, self._exactly(np.log(np.maximum(k, 1))), at_zero)

    def _log_sf(self, k: Floats) -> Floats:
        return self._at_least(np.log(k + 1))

    @cached_property
    def _exactly(self) -> Table:
        return self._tabulate(True)

    @cached_property
    def _at_least(self) -> Table:
        return self._tabulate(False)

    def _tabulate(self, exactly: bool) -> Table:
        edges = np.array([0, 2, 5, 10, 20, math.log(MAX_DEGREE) + 1])
        return Table(lambda t: self._mix(np.exp(t), exactly), edges, FLOOR)


def _degrees(k: ArrayLike) -> Floats:
    k = as_floats("k", k)
    if (vast := (k > MAX_DEGREE) & (k < np.inf)).any():
        raise checks.refuse("k", f"at most {MAX_DEGREE:g}", k[vast][0])
    return k


def _evaluate(
    log_f: Callable[[Floats], Floats], k: Floats, wanted: Any, otherwise: Any
) -> Any:
    values = np.where(np.isnan(k), np.nan, otherwise)
    wanted = wanted & (k < np.inf)
    values[wanted] = np.exp(log_f(k[wanted]))
    return values[()]
