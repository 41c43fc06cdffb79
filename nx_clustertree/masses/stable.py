"""The positive stable density, with Laplace transform exp(−s^ν).

Kanter's representation gives log x the density ν/(1 − ν) · E[w exp(−w)], where
w = A(θ) x^(−ν/(1−ν)), θ is uniform on (0, π), and

    A(θ) = (sin^ν(νθ) sin^(1−ν)((1−ν)θ) / sin θ)^(1/(1−ν)).

Below, u is log w at θ = 0, where A is least.
"""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from ..core import checks
from ..core.types import Floats, Ints
from .distribution import Distribution
from .numerics import quadrature
from .numerics.density import Density
from .numerics.table import Table

MAX_NU = 0.99999
_SERIES_FROM = np.log(4)  # ν log x from which the power series converges quickly
_LAST_U = 40.0  # from here on exp(u) swamps the rest of the log density


class UnitStable(Distribution):
    """A stable mass of shape 1. `Stable` draws it."""

    def __init__(self, nu: float) -> None:
        self.nu = nu

    def support(self) -> tuple[float, float]:
        return 0.0, np.inf

    @cached_property
    def density(self) -> Density:
        return StableDensity(self.nu)

    def _mean(self) -> float:
        return np.inf

    _var = _mean


class StableDensity(Density):
    """scipy's ``levy_stable`` would be off by 64% or more in the tails."""

    def __init__(self, nu: float) -> None:
        if nu > MAX_NU:
            raise checks.refuse("nu", f"at most {MAX_NU} for a stable density", nu)
        self.nu = nu

    def log_density(self, s: Floats) -> Floats:
        nu = self.nu
        t = nu * s
        far = t >= _SERIES_FROM
        logs = np.empty(t.shape)
        logs[far] = _log_series(t[far], nu)
        u = _u(t[~far], nu)
        logs[~far] = _table(nu)(np.minimum(u, _LAST_U)) - np.exp(u)
        return logs

    def guesses(self) -> Floats:
        u = np.array([3.0, 0.0, -3.0, -30.0])
        return (_u(0.0, self.nu) - u) * (1 - self.nu) / self.nu


def _u(t: Any, nu: float) -> Any:
    """u at ν log x = t."""
    return (nu * np.log(nu) - t) / (1 - nu) + np.log1p(-nu)


def _log_series(t: Floats, nu: float) -> Floats:
    k = np.arange(1, 31)
    terms = special.gamma(k * nu + 1) / special.gamma(k + 1) / np.pi
    return np.log(polyval(np.exp(-t), terms * np.sin(np.pi * k * (1 - nu)))) - t


@lru_cache(maxsize=64)
def _table(nu: float) -> Table:
    """The log density plus exp(u), which leaves a nearly straight function of u."""

    def log_integral(u: Floats) -> Floats:
        def log_f(v: Floats, row: Ints) -> Floats:
            rise = _log_rise(v, nu)
            log_step = special.log_expit(v) + special.log_expit(-v)
            excess = np.exp(u[row] + rise + np.log(-np.expm1(-rise)))
            return rise - excess + log_step

        edges = np.tile([-60.0, -24, -12, -6, -3, 0, 3, 6, 12, 24, 60], (len(u), 1))
        return quadrature.integrate(log_f, edges) + u + np.log(nu / (1 - nu))

    first = _u(_SERIES_FROM, nu) - 1
    edges = np.array([*(-(2.0**i) for i in range(20)), first, 1, 4, 12, _LAST_U])
    return Table(log_integral, edges[edges >= first])


def _log_rise(v: Floats, nu: float) -> Floats:
    """log A(θ)/A(0) at θ = π expit(v), free of cancellation at both ends."""
    co, part, rest = 1 - nu, special.expit(v), special.expit(-v)
    k = np.arange(1, 15)
    powers = -np.expm1((2 * k + 1) * np.log(nu)) - co ** (2 * k + 1)
    small = part**2 * polyval(part**2, special.zeta(2 * k) / k * powers / co)
    angle = co * np.pi * part
    # sin(νθ)/sin θ − 1, by the formula for the sine of a difference
    growth = np.sin(angle) / np.tan(np.pi * rest) - 2 * np.sin(angle / 2) ** 2
    large = nu / co * (np.log1p(growth) - np.log(nu))
    large += np.log(np.sin(angle) / (co * np.sin(np.pi * rest)))
    return np.where(part < 0.25, small, large)
