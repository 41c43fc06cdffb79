"""The degree law where masses equal their shapes.

P(K ≥ k) is the product over j < k of W_j / (W_j + Z), with W_j = ηj + δ.
"""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from ...core.types import Floats
from ..weights import Weights

_SHIFT = 16  # from here on, four terms of Stirling's series reach 1e-14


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
