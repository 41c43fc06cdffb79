"""The degree law where masses equal their shapes."""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from ...core.types import Floats
from .law import DegreeLaw

_SHIFT = 16  # from here on, four terms of Stirling's series reach 1e-14


class MeanLaw(DegreeLaw):
    """P(K ≥ k) is the product over j < k of W_j / (W_j + Z), with W_j = ηj + δ."""

    def _log_pmf(self, k: Floats) -> Floats:
        return log_probability(k, self._eta, self._own, self.mass_per_vertex, True)

    def _log_sf(self, k: Floats) -> Floats:
        return log_probability(k + 1, self._eta, self._own, self.mass_per_vertex, False)


def log_probability(
    k: Floats, eta: float, own: float, total: Any, exactly: bool
) -> Floats:
    """log P(K = k), or log P(K ≥ k), for any real k ≥ 0."""
    if eta:
        logs = -_log_gamma_ratio(own / eta, total / eta, k)
    else:
        logs = -k * np.log1p(total / own)
    return logs - np.log1p((eta * k + own) / total) if exactly else logs


def _log_gamma_ratio(x: float, c: Any, k: Floats) -> Floats:
    """log Γ(x + c + k) Γ(x) / (Γ(x + c) Γ(x + k)).

    Differences of ``gammaln`` or ``betaln`` lose every digit when x and c reach 1e12,
    so the leading terms of Stirling's series are cancelled by hand.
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
