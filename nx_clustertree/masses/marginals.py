"""The distribution of one share x / (x + y): Corollary 3.1 and Theorem 4."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special, stats

from ..core import extended
from ..core.checks import ParameterError
from ..core.types import Floats
from .distribution import Distribution
from .laws import Gamma, Scaled, Stable
from .mass import Mass, atom_logpdf
from .numerical import Numerical
from .numerics.products import RatioDensity
from .sums import Summand, shapes_add

_LOG_RANGE = 745.0  # no float has a logarithm of this size


def share(mass: Summand, rest: Summand) -> Distribution:
    """The distribution of mass / (mass + rest), where neither is 0."""
    if isinstance(mass, Mass) and isinstance(rest, Mass) and shapes_add(mass, rest):
        if isinstance(mass.law, Stable):
            return StableShare(mass, rest, mass.law.nu)
        if mass.law == Gamma():
            return BetaShare(mass, rest)
    return NumericalShare(mass, rest)


class Share(Distribution):
    """The share of `mass` in its sum with `rest`."""

    def __init__(self, mass: Summand, rest: Summand) -> None:
        self.mass, self.rest = mass, rest

    def __repr__(self) -> str:
        return f"<share of {self.mass} beside {self.rest}>"

    def draw_extended(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return draw_shares([self.mass, self.rest], math.prod(shape), rng)[:, 0]


def draw_shares(masses: list[Summand], count: int, rng: np.random.Generator) -> Floats:
    """Rows of shares, from masses that may be far outside the range of a float."""
    logs = np.column_stack(
        [extended.to_logs(mass.draw_extended((count,), rng)) for mass in masses]
    )
    by_scipy = np.array([_drawn_by_scipy(mass) for mass in masses])
    if (by_scipy[logs.argmax(axis=1)] & (abs(logs.max(axis=1)) > _LOG_RANGE)).any():
        raise ParameterError(
            "the largest of the masses was drawn by scipy as 0 or infinity, so the "
            "shares are unknown: use laws whose draws stay within the range of a float"
        )
    return special.softmax(logs, axis=1)


def _drawn_by_scipy(mass: Summand) -> bool:
    if isinstance(mass, Mass):
        return isinstance(mass.law, Scaled)
    return any(map(_drawn_by_scipy, mass.parts))


class ClosedShare(Share):
    """A share under a law whose shapes add."""

    def __init__(self, mass: Mass, rest: Mass) -> None:
        super().__init__(mass, rest)
        self.a, self.b = float(mass.shape), float(rest.shape)

    def mean(self) -> float:
        return self.a / (self.a + self.b)

    def support(self) -> tuple[float, float]:
        return 0.0, 1.0


class BetaShare(ClosedShare):
    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        return stats.beta.logpdf(x, self.a, self.b)

    def _cdf(self, x: Floats) -> Floats:
        return stats.beta.cdf(x, self.a, self.b)

    def _sf(self, x: Floats) -> Floats:
        return stats.beta.sf(x, self.a, self.b)

    def _ppf(self, q: Floats) -> Floats:
        return stats.beta.ppf(q, self.a, self.b)


class StableShare(ClosedShare):
    """Lamperti's law, which is Theorem 4 at ν = 1/2.

    It is simplest in t = log((b/a) (p/q)^ν), where q = 1 − p.
    """

    def __init__(self, mass: Mass, rest: Mass, nu: float) -> None:
        super().__init__(mass, rest)
        self.nu = nu
        self._sine = math.sin(math.pi * min(nu, 1 - nu))
        self._one_plus_cosine = 2 * math.sin(math.pi * (1 - nu) / 2) ** 2

    def log_density(self, log_p: Floats, log_q: Floats) -> Floats:
        """The log density, from a share and its complement, each to all digits."""
        t = -abs(math.log(self.b / self.a) + self.nu * (log_p - log_q))
        spread = np.expm1(t) ** 2 + 2 * self._one_plus_cosine * np.exp(t)
        return np.log(self._sine / np.pi / spread) + t - log_p - log_q

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        logs = self.log_density(np.log(x), np.log1p(-x))
        return np.where((x > 0) & (x < 1), logs, atom_logpdf(x * (1 - x)))

    def _tail(self, x: Floats, sign: int) -> Floats:
        t = math.log(self.b / self.a) + self.nu * special.logit(np.clip(x, 0, 1))
        angle = np.arctan2(self._sine, np.expm1(-sign * t) + self._one_plus_cosine)
        return np.where(sign * t == np.inf, 1.0, angle / (np.pi * self.nu))

    def _cdf(self, x: Floats) -> Floats:
        return self._tail(x, 1)

    def _sf(self, x: Floats) -> Floats:
        return self._tail(x, -1)

    def _ppf(self, q: Floats) -> Floats:
        odds = np.sin(np.pi * self.nu * q) / np.sin(np.pi * self.nu * (1 - q))
        return special.expit(np.log(odds * self.a / self.b) / self.nu)


class NumericalShare(Share, Numerical):
    """Corollary 3.1 by quadrature, through the density of the odds x / y."""

    @cached_property
    def density(self) -> RatioDensity:  # type: ignore[override]
        return RatioDensity(self.mass.density, self.rest.density)

    def mean(self) -> float:
        odds = self.density
        logs = odds.log_expectation(lambda s, _: special.log_expit(odds.log_value(s)))
        return min(math.exp(logs[0]), 1.0)

    def support(self) -> tuple[float, float]:
        low, high = Numerical.support(self)
        return low / (1 + low), 1 / (1 + 1 / high)

    def _coordinate(self, x: Floats) -> Floats:
        low, high = self.support()
        s = self.density.coordinate(self.density.above(special.logit(x)))
        return np.select([x <= low, x >= high], [-np.inf, np.inf], s)

    def _value(self, s: Floats) -> Floats:
        return special.expit(self.density.log_value(s))

    def _log_stretch(self, s: Floats) -> Floats:
        log_q = special.log_expit(-self.density.log_value(s))
        return self.density.log_stretch(s) + 2 * log_q


class FixedShare(Distribution):
    """A share of exactly 0, or of exactly 1 where all the other masses are 0."""

    def __init__(self, value: float) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"<share of exactly {self.value:g}>"

    def mean(self) -> float:
        return self.value

    def support(self) -> tuple[float, float]:
        return self.value, self.value

    def draw_extended(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return np.full(math.prod(shape), self.value)

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        return atom_logpdf(x - self.value)

    def _cdf(self, x: Floats) -> Any:
        return x >= self.value

    def _sf(self, x: Floats) -> Any:
        return x < self.value

    def _ppf(self, q: Floats) -> Floats:
        return np.full(q.shape, self.value)
