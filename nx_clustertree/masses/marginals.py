"""The distribution of one share x / (x + y): Corollary 3.1 and Theorem 4."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import special, stats

from ..core import extended
from ..core.checks import ParameterError
from ..core.extended import ExtendedFloats
from ..core.runtime import errstate
from ..core.types import Floats
from .distribution import Distribution
from .laws import Gamma, Stable
from .mass import Mass
from .numerics.density import Density, Moved
from .numerics.products import RatioDensity
from .scipy_laws import ScipyDistribution
from .sums import shapes_add

_LOG_RANGE = 745.0  # no float has a logarithm of this size


def share(mass: Distribution, rest: Distribution) -> Distribution:
    """The distribution of mass / (mass + rest), where neither is 0."""
    if isinstance(mass, Mass) and isinstance(rest, Mass) and shapes_add(mass, rest):
        if isinstance(mass.law, Stable):
            return StableShare(mass, rest, mass.law.nu)
        if mass.law == Gamma():
            return BetaShare(mass, rest)
    return Share(mass, rest)


def draw_log_masses(
    masses: Sequence[Distribution], count: int, rng: np.random.Generator
) -> Floats:
    """Rows of logs, which fix the shares even outside the range of a float."""
    logs = np.column_stack([extended.to_logs(mass.draw(count, rng)) for mass in masses])
    rounded = np.array([mass.rounds_draws for mass in masses])
    if (rounded[logs.argmax(axis=1)] & (abs(logs.max(axis=1)) > _LOG_RANGE)).any():
        raise ParameterError(
            "the largest of the masses was drawn by scipy as 0 or infinity, so the "
            "shares are unknown: use laws whose draws stay within the range of a float"
        )
    return logs


class Share(Distribution):
    """The share of `mass` in its sum with `rest`, by quadrature (Corollary 3.1)."""

    def __init__(self, mass: Distribution, rest: Distribution) -> None:
        self.mass, self.rest = mass, rest
        self.rounds_draws = mass.rounds_draws or rest.rounds_draws

    def __repr__(self) -> str:
        return f"<share of {self.mass} beside {self.rest}>"

    @errstate(all="ignore")
    def support(self) -> tuple[float, float]:
        (least, most), (low, high) = self.mass.support(), self.rest.support()
        return least / (least + high), 1 / (1 + low / most)

    def draw(self, size: int, rng: np.random.Generator) -> ExtendedFloats:
        mass, rest = draw_log_masses([self.mass, self.rest], size, rng).T
        return extended.from_logs(special.log_expit(mass - rest))

    @cached_property
    def density(self) -> Density:
        """A share is r / (1 + r) for odds r, which only shifts their coordinate."""
        odds = RatioDensity(self.mass.density, self.rest.density)
        width, shift = 1 / (1 + odds.low), -math.log1p(odds.low)
        if odds.bounded:
            width *= odds.width / (1 + odds.low + odds.width)
            shift += math.log1p(odds.low + odds.width)
        return Moved(odds, odds.low / (1 + odds.low), width, shift)


class BetaShare(ScipyDistribution):
    """The share of a gamma mass."""

    rounds_draws = False

    def __init__(self, mass: Mass, rest: Mass) -> None:
        super().__init__(stats.beta(float(mass.shape), float(rest.shape)))
        self._share = Share(mass, rest)

    def draw_times(
        self, factor: Floats | float, size: int, rng: np.random.Generator
    ) -> ExtendedFloats:
        return self._share.draw_times(factor, size, rng)


class _Lamperti(Density):
    """The density of s = log(p / (1 − p)), which is symmetric in t = log(b/a) + νs."""

    width = 1.0

    def __init__(self, nu: float, log_ratio: float) -> None:
        self.nu, self.log_ratio = nu, log_ratio
        self.sine = math.sin(math.pi * min(nu, 1 - nu))
        self.one_plus_cosine = 2 * math.sin(math.pi * (1 - nu) / 2) ** 2

    def log_density(self, s: Floats) -> Floats:
        t = -abs(self.log_ratio + self.nu * s)
        spread = np.expm1(t) ** 2 + 2 * self.one_plus_cosine * np.exp(t)
        return np.log(self.sine / np.pi / spread) + t

    def guesses(self) -> Floats:
        return np.array([-self.log_ratio / self.nu])


class StableShare(Share):
    """Lamperti's law for shapes a and b, which is Theorem 4 at ν = 1/2."""

    density: _Lamperti

    def __init__(self, mass: Mass, rest: Mass, nu: float) -> None:
        super().__init__(mass, rest)
        self.a, self.b, self.nu = float(mass.shape), float(rest.shape), nu
        self.density = _Lamperti(nu, math.log(self.b / self.a))

    def support(self) -> tuple[float, float]:
        return 0.0, 1.0

    def _mean(self) -> float:
        return self.a / (self.a + self.b)

    def _var(self) -> float:
        return (1 - self.nu) * self.a * self.b / (self.a + self.b) ** 2

    def _tail(self, x: Floats, upper: bool) -> Floats:
        law = self.density
        t = law.log_ratio + self.nu * special.logit(np.clip(x, 0, 1))
        t = t if upper else -t
        angle = np.arctan2(law.sine, np.expm1(t) + law.one_plus_cosine)
        return np.where(t == -np.inf, 1.0, angle / (np.pi * self.nu))

    def _quantile(self, q: Floats, upper: bool) -> Floats:
        t = np.log(np.sin(np.pi * self.nu * q) / np.sin(np.pi * self.nu * (1 - q)))
        return special.expit(((-t if upper else t) - self.density.log_ratio) / self.nu)
