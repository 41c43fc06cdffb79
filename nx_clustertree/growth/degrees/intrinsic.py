"""The degree law for intrinsic gamma masses.

A cluster gains members at a rate equal to its mass, until an exponential time of rate
Z. Solving for the generating function of K along characteristics gives, at x = e^θ,

    1 − E x^K = δ ∫ exp(φ(ζ) − φ(−θ/η)) dζ  from −θ/η to ∞,
    φ′(ζ) = Z exp(θ/η + ζ) / (exp(−ηζ) − 1) − δ.

For θ > 0 the pole at ζ = 0 is in the way, so x > 1 is a branch cut. The jump across
it is the same integral on a loop round the pole, and Cauchy's formula then makes K a
mixture of geometric laws: P(K ≥ k) = E exp(−kθ), where θ has the density

    δ exp(φ(ζ*) − φ(−θ/η)) · I / (1 − exp(−θ)).

Here ζ* < 0 is the saddle point of φ, and I is the loop integral of exp(φ − φ(ζ*))
over 2πi. On the path of steepest descent nothing oscillates, so nothing cancels, and
k = 10¹⁸ is as accurate as k = 1.
"""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import integrate, stats

from ...core.types import Floats, Ints
from ...masses.numerics import panels, quadrature
from ...masses.numerics.table import Table
from ..weights import Weights
from .mixed import MixedLaw

_LOG_THETA = np.array([-90.0, -45, -20, -10, -5, -2, 0, 2, 5.3])
"""Only θ in this range adds anything to a P(K ≥ k) with 1 ≤ k ≤ 1e18."""


class IntrinsicLaw(MixedLaw):
    """The law for W_j that is Gamma(δ) plus j Gamma(η) increments."""

    def __init__(self, weights: Weights, m: int) -> None:
        super().__init__(weights, m)
        self._eta, self._own = weights.member, weights.own

    def _integrate_tail(self, k: Floats) -> Floats:
        return self._integrate(self._mixing, k)

    def _integrate_pmf(self, k: Floats) -> Floats:
        """A geometric law stops at each degree with probability 1 − exp(−θ)."""
        return self._integrate(lambda s: self._mixing(s) + _log_stop(np.exp(s)), k)

    def _integrate(self, log_f: Callable[[Floats], Floats], k: Floats) -> Floats:
        edges = np.tile(self._mixing.edges, (len(k), 1))
        return quadrature.integrate(lambda s, row: log_f(s) - k[row] * np.exp(s), edges)

    def _mean_pairs(self) -> float:
        """The spread of the masses adds to that of the mean law."""
        spread = self._total / self._excess / self._weights.of_clusters(1)
        return (1 + spread) * super()._mean_pairs()

    @cached_property
    def _mixing(self) -> Table:
        """The log density of log θ."""
        typical = math.log(math.log1p(self._total / self._own))
        log_f = self._log_mixing if self._eta else self._log_mixing_without_members
        return Table(log_f, np.append(_LOG_THETA, typical))

    def _log_mixing_without_members(self, s: Floats) -> Floats:
        """With η = 0 the mass W never changes, and exp(−θ) is W / (W + Z)."""
        theta = np.exp(s)
        log_mass = np.log(self._total / np.expm1(theta))
        return stats.loggamma.logpdf(log_mass, self._own) + s - _log_stop(theta)

    def _log_mixing(self, s: Floats) -> Floats:
        theta = np.exp(s)
        offset = self._saddle_offset(theta)
        logs = self._log_loop(np.log(theta - self._eta * offset))
        logs += math.log(self._own) - self._climb(theta, offset)
        return logs + s - _log_stop(theta)

    def _saddle_offset(self, theta: Floats) -> Floats:
        """ζ* + θ/η, in units that keep its digits whatever the size of η."""
        eta, log_odds = self._eta, math.log(self._total / self._own)

        def slope(y: Floats, theta: Floats) -> Floats:
            offset = y / (1 + eta)
            return offset + log_odds - np.log(np.expm1(theta - eta * offset).clip(0))

        return panels.root(slope, theta) / (1 + eta)

    def _climb(self, theta: Floats, offset: Floats) -> Floats:
        """φ(−θ/η) − φ(ζ*), integrated over t = log(ζ/ζ*) to tame the pole."""
        eta = self._eta
        saddle = theta - eta * offset  # −ηζ*
        shift = -eta * offset / saddle
        end = np.where(shift < 0.5, np.log1p(-shift), np.log(theta / saddle))

        def log_f(fraction: Floats, row: Ints) -> Floats:
            t, at = fraction * end[row], saddle[row]
            step = at * np.expm1(t)
            # The log of (φ′ + δ)/δ, which is 0 at the saddle point.
            growth = np.expm1(step) / -np.expm1(-at)
            ratio = np.expm1(at * np.exp(t)) / np.expm1(at)
            excess = -step / eta - np.where(
                growth > -0.5, np.log1p(growth), np.log(ratio)
            )
            return np.maximum(excess, 0) + np.log(-np.expm1(-abs(excess))) + t

        logs = quadrature.integrate(log_f, np.tile([0.0, 1.0], (len(theta), 1)))
        return self._own / eta * saddle * abs(end) * np.exp(logs)

    @cached_property
    def _log_loop(self) -> Table:
        """log I, as a function of log(−ηζ*)."""
        theta = np.array([0.0, math.exp(_LOG_THETA[-1])])
        low, high = np.log(theta - self._eta * self._saddle_offset(theta))
        edges = np.linspace(low - 0.01, high + 0.01, 9)
        return Table(lambda t: _log_loop(np.exp(t), self._eta, self._own), edges)


def _log_stop(theta: Floats) -> Floats:
    return np.log(-np.expm1(-theta))


def _log_loop(saddle: Floats, eta: float, own: float) -> Floats:
    """log I, by following w = ζ − ζ* down the path on which φ falls by u².

    By parts, I is the integral of Im(w)/π against the density 2u exp(−u²).
    """
    gain = 1 / -np.expm1(-saddle)

    def slopes(log_u: float, state: Floats) -> Floats:
        w, fall = state[: len(gain)], math.exp(2 * log_u)
        bend = gain * np.expm1(-eta * w)
        # This is 1 + bend, which would cancel to noise on the way to the pole.
        to_pole = np.expm1(saddle - eta * w) / np.expm1(saddle)
        dphi = own * (np.expm1(w) - bend) / to_pole
        return 2 * fall * np.append(-1 / dphi, w.imag * math.exp(-fall))

    u = 1e-4 * min(1.0, math.sqrt(own / (1 + eta)))
    w = 1j * u * np.sqrt(2 / (own * (1 + eta * gain)))
    path = integrate.solve_ivp(
        slopes,
        (math.log(u), math.log(6.5)),
        np.append(w, w.imag * 1e-3 * u),
        "DOP853",
        rtol=1e-11,
        atol=1e-300,
    )
    if not path.success:
        raise panels.inaccurate("the path of steepest descent was lost")
    area = path.y[len(gain) :, -1].real - w.imag * (1e-3 * u - 2 / 3 * u**2)
    return np.log(area / np.pi)
