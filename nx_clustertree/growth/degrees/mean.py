"""The degree law where masses equal their shapes.

P(K ≥ k) is the product over j < k of W_j / (W_j + Z), with W_j = ηj + δ. Z is the
total mass for each link, so it is η + β/m where every newcomer has m links.
"""

import math
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from ...core.types import Floats
from ..weights import Weights
from .law import DegreeLaw

_SHIFT = 16  # from here on, four terms of Stirling's series reach 1e-14


class MeanLaw(DegreeLaw):
    def __init__(self, weights: Weights, m: int, excess: float | None = None) -> None:
        """`excess` is Z − η, where the weights alone do not fix it."""
        self.m, self._weights, eta = m, weights, weights.member
        self._excess = _excess(weights, m) if excess is None else excess
        self._total = eta + self._excess
        self.mass_per_vertex = m * self._total
        self.root_share = weights.planting / self._total
        self.exponent = 1 + self._total / eta if eta else math.inf

    def _log_pmf(self, k: Floats) -> Floats:
        return log_pmf(k, self._weights, self._total)

    def _log_tail(self, k: Floats) -> Floats:
        return log_tail(k, self._weights, self._total)

    def _var(self) -> float:
        return self._mean_pairs() + self._mean() * (1 - self._mean())

    def _mean_pairs(self) -> float:
        """E K(K − 1)."""
        return mean_pairs(self._weights, self._excess)

    def _mean(self) -> float:
        return self._weights.own / self._excess


def _excess(weights: Weights, m: int) -> float:
    """Z − η. In a forest Z solves (Z − η)(Z − β) = ηδ, here with no cancellation."""
    eta, own, planting = weights.member, weights.own, weights.planting
    if not planting:
        return own / m
    gap = own + planting - eta
    root = math.sqrt(gap**2 + 4 * eta * own)
    return (gap + root) / 2 if gap >= 0 else 2 * eta * own / (root - gap)


def log_tail(k: Floats, weights: Weights, total: Any) -> Floats:
    """log P(K ≥ k), for any real k ≥ 0."""
    if eta := weights.member:
        return -_log_gamma_ratio(weights.own / eta, total / eta, k)
    return -k * np.log1p(total / weights.own)


def log_pmf(k: Floats, weights: Weights, total: Any) -> Floats:
    return log_tail(k, weights, total) - np.log1p(weights.of_clusters(k) / total)


def mean_pairs(weights: Weights, excess: Any) -> Any:
    """E K(K − 1), from Z − η. It is infinite unless the exponent is above 3."""
    spare = np.maximum(excess - weights.member, 0.0)
    return 2 * weights.of_clusters(0) * weights.of_clusters(1) / excess / spare


def _log_gamma_ratio(x: float, c: Any, k: Floats) -> Floats:
    """log Γ(x + c + k) Γ(x) / (Γ(x + c) Γ(x + k)).

    Differences of ``gammaln`` lose every digit when x and c reach 1e12, and scipy's
    ``betanbinom`` is 0.4% off, so Stirling's leading terms are cancelled by hand.
    """
    logs = sum(_log_cross_ratio(x + j, c, k) for j in range(_SHIFT))
    x += _SHIFT
    logs += c * np.log1p(k / (x + c)) + k * np.log1p(c / (x + k))
    logs -= (x - 0.5) * _log_cross_ratio(x, c, k)
    return logs + _rest(x + c + k) - _rest(x + c) - _rest(x + k) + _rest(x)


def _log_cross_ratio(x: float, c: Any, k: Floats) -> Any:
    """log (x + c)(x + k) / (x (x + c + k))."""
    return np.log1p(c / (x + c + k) * k / x)


def _rest(x: Any) -> Any:
    return polyval((1 / x) ** 2, [1 / 12, -1 / 360, 1 / 1260, -1 / 1680]) / x
