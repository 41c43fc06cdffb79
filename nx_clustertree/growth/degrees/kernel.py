"""The degree law of an attachment kernel K that is at most linear.

P(degree ≥ k) is the product over j < k of K(j) / (K(j) + Z), where Z makes the mean
in-degree equal the links per vertex (Rudas, Tóth and Valkó, 2007). The first factors
are multiplied out. For the rest K is taken to be smooth, so that sums become integrals
over log k, and a coarser grid shows whether that was so.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import interpolate, optimize, special

from ...core.checks import ParameterError
from ...core.runtime import errstate
from ...core.types import Array, Floats
from ...masses.distribution import NEGLIGIBLE
from ..pull import Curve, Pull
from ..weights import Weights
from .law import DegreeLaw, unknown

_HEAD = 4096
"""The degrees below this are taken one by one."""

_GRID: Floats = np.exp(np.geomspace(math.log(_HEAD - 1), math.log(1e100), 4001)).round()
"""The degrees that stand for all the others. A heavy tail's mean needs them so far."""

_LOG_GRID = np.log(_GRID)
_LOG_ZERO = -1e6  # stands for log 0 on the grid, where −inf cannot be interpolated
_TOLERANCE = 2e-7
_SUPERLINEAR = "a kernel that grows faster than the in-degree"


class KernelLaw(DegreeLaw):
    @errstate(all="ignore")
    def __init__(self, weights: Weights, m: int, kernel: Curve) -> None:
        self._planting = planting = weights.planting
        self.m = m
        logs = _scan(partial(Pull(kernel).log_kernel, weights))
        self._head, self._far = logs[:_HEAD], np.maximum(logs[_HEAD:], _LOG_ZERO)
        self._most = float(logs.argmin()) if self._head[-1] == -np.inf else math.inf
        if self._most <= m and not planting:
            raise unknown(f"a kernel that is 0 at an in-degree of m = {m} or less")
        power = (self._far[-1] - self._far[-2]) / (_LOG_GRID[-1] - _LOG_GRID[-2])
        if power > 1 + 1e-9:
            raise unknown(_SUPERLINEAR)
        self._is_linear = power > 1 - 1e-9

        # With K(k) ≤ C (k + 1), a Z of 8C or more leaves the mean in-degree below 1/7.
        slopes = logs - np.log1p(np.append(np.arange(_HEAD), _GRID))
        high = max(slopes.max(), np.log(planting)) + math.log(8)
        low = logs[np.isfinite(logs)].min() - 50
        log_z = optimize.brentq(self._surplus, low, high, xtol=1e-14, maxiter=500)
        self._product = _Product(self._head, self._far, log_z)
        self._rough = _Product(self._head, self._far, log_z, stride=2)
        self._log_z = log_z
        self._check_sum(0)
        self.mass_per_vertex = m * float(np.exp(log_z))
        self.root_share = float(np.exp(np.log(planting) - log_z))
        self.exponent = 1 + self._product.last_slope if self._is_linear else math.inf

    def support(self) -> tuple[float, float]:
        return 0.0, self._most

    def _surplus(self, log_z: float) -> float:
        """It has the sign of mean in-degree + share of roots − m, which Z makes 0.

        Degrees above m are set against those below, so that nothing cancels.
        """
        product, split = _Product(self._head, self._far, log_z), min(self.m, _HEAD)
        lacking = self.m - split - np.expm1(product.head[1 : split + 1]).sum()
        spare = [*product.head[split + 1 :], *product.far_sum(0)]
        spare.append(np.log(self._planting) - log_z)
        return np.clip(special.logsumexp(spare) - np.log(lacking + 1e-300), -1e3, 1e3)

    def _log_sum(self, power: int) -> float:
        """log Σ k^power P(degree ≥ k), over k from 1 up."""
        product = self._product
        head = power * np.log(np.arange(1, _HEAD + 1)) + product.head[1:]
        return special.logsumexp(np.append(head, product.far_sum(power)))

    def _check_sum(self, power: int) -> None:
        """Refuse a `_log_sum` that depends on the grid, or on what lies beyond it."""
        total = self._log_sum(power)
        (fine, beyond), (rough, _) = (
            product.far_sum(power) for product in (self._product, self._rough)
        )
        error = abs(np.exp(fine - total) - np.exp(rough - total))
        if not self._is_linear:
            error += np.exp(beyond - total)
        if not error < _TOLERANCE:
            raise _inaccurate()

    def _log_tail(self, k: Floats) -> Floats:
        return self._checked_log_tail(k, deep=False)

    def _log_pmf(self, k: Floats) -> Floats:
        return self._checked_log_tail(k, deep=False) + self._log_stop(k)

    def _deep_log_pmf(self, k: Floats) -> Floats:
        return self._checked_log_tail(k, deep=True) + self._log_stop(k)

    def _checked_log_tail(self, k: Floats, deep: bool) -> Floats:
        logs, rough = self._product.at(k), self._rough.at(k)
        allowed = _TOLERANCE * np.where(logs < NEGLIGIBLE, -logs, 5)
        if ((abs(logs - rough) > allowed) & (deep | (logs > NEGLIGIBLE))).any():
            raise _inaccurate()
        return logs

    def _log_stop(self, k: Floats) -> Floats:
        """log Z / (K(k) + Z), the chance that a vertex with k links gets no more."""
        logs = np.where(
            k < _HEAD,
            self._head[np.minimum(k, _HEAD - 1).astype(int)],
            interpolate.pchip_interpolate(_LOG_GRID, self._far, np.log(k.clip(_HEAD))),
        )
        return -np.logaddexp(0, logs - self._log_z)

    def _mean(self) -> float:
        if self.root_share < 0.5:
            return self.m - self.root_share
        return np.exp(self._log_sum(0))

    def _var(self) -> float:
        if self.exponent < 3 + 1e-9:  # Z is known no better than this
            return math.inf
        self._check_sum(1)
        k, mean = np.arange(_HEAD + 1.0), self._mean()
        chances = np.append(self.pmf(k[:-1]), np.exp(self._product.head[-1]))
        # Each further link raises (degree − mean)² by 2k − 1 − 2 × mean.
        ones, ks = (np.exp(self._product.far_sum(power)).sum() for power in (0, 1))
        return (k - mean) ** 2 @ chances + 2 * ks - (1 + 2 * mean) * ones


class _Product:
    """log P(degree ≥ k) for one Z, given log K at the first degrees and on the grid."""

    def __init__(
        self, head: Floats, far: Floats, log_z: float, stride: int = 1
    ) -> None:
        self.head = np.append(0.0, -np.logaddexp(0, log_z - head).cumsum())
        self._k, self._t = _GRID[::stride], _LOG_GRID[::stride]
        slopes = self._k * np.logaddexp(0, log_z - far[::stride])
        self.last_slope = float(slopes[-1])
        """The power of k at which the tail falls where the grid ends."""
        self._fall = interpolate.PchipInterpolator(self._t, slopes).antiderivative()

    def at(self, k: Floats) -> Floats:
        # A sum over j < k is an integral up to k − 1/2.
        ends = np.log(np.maximum(k, _HEAD) - 0.5)
        fall = self._fall(ends) - self._fall(math.log(_HEAD - 0.5))
        return self.head[np.minimum(k, _HEAD).astype(int)] - fall

    def far_sum(self, power: int) -> tuple[float, float]:
        """log Σ k^power P(degree ≥ k) along the grid, and beyond it if K is linear."""
        if self.head[-1] == -np.inf:
            return -math.inf, -math.inf
        logs = (power + 1) * self._t + self.at(self._k)
        terms = interpolate.PchipInterpolator(self._t, np.exp(logs - logs.max()))
        along = terms.integrate(math.log(_HEAD + 0.5), self._t[-1])
        beyond = logs[-1] - np.log(max(self.last_slope - power - 1, 0))
        return logs.max() + np.log(max(along, 0)), beyond


def _scan(log_kernel: Callable[[Array], Floats]) -> Floats:
    """log K at the first degrees and on the grid.

    No vertex gets past a 0, so a user's function need not be defined beyond one. It
    gets the grid as floats if it can take them, since a power with such an int would
    never finish.
    """
    logs = np.full(_HEAD + len(_GRID), -np.inf)
    for i, k in enumerate([*range(_HEAD), *_GRID.tolist()]):
        try:
            (logs[i],) = log_kernel(np.array([k]))
        except (TypeError, AttributeError):
            (logs[i],) = log_kernel(np.array([int(k)], object))
        if logs[i] == -np.inf:
            break
        if logs[i] - math.log1p(k) > logs[0] + 500:  # stop before it overflows
            raise unknown(_SUPERLINEAR)
    return logs


def _inaccurate() -> ParameterError:
    return ParameterError(
        "this degree law cannot be computed to a relative 1e-6, since it depends on "
        f"in-degrees above {_HEAD:,}, where the kernel is too uneven or too nearly "
        "linear: estimate it by simulation, with nxc.ensemble"
    )
