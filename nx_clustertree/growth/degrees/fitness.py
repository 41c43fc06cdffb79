"""The degree law of free attachment with mean masses and a bounded fitness."""

import math
from collections.abc import Callable

import numpy as np
from scipy import optimize, special

from ...core import checks
from ...core.runtime import errstate
from ...core.types import Floats, Frozen, Ints
from ...masses.atoms import atoms
from ...masses.numerics.scipy_density import ScipyDensity
from .law import MixedLaw
from .mean import log_probability

LogFunction = Callable[[Floats, Floats, Ints], Floats]
"""Of log f and log(1 − f), for a fitness f in units of the greatest, and of a row."""

_NO_GAP = -1e7  # the log of a gap that stands for 0


class _Continuous:
    def __init__(self, fitness: Frozen) -> None:
        self.greatest = float(fitness.support()[1])
        self._density = ScipyDensity(fitness, 1 / self.greatest)
        # E 1/(1 − f) is finite if the density falls like a power at the top.
        near, nearer = self._density.log_density(np.array([100.0, 101.0]))
        self.thin_at_top = bool(nearer == -np.inf or near - nearer > 1 + 1e-7)

    def log_mean(self, log_g: LogFunction, count: int) -> Floats:
        density = self._density
        return density.log_expectation(
            lambda s, row: log_g(density.log_value(s), density.distances(s)[1], row),
            count,
        )


class _Discrete:
    thin_at_top = False

    def __init__(self, fitness: Frozen) -> None:
        values, self._weights = atoms("fitness", fitness)
        if values[0] == 0:
            raise checks.refuse("each value of fitness", "positive", 0)
        # scipy's support keeps listed values of probability 0; `atoms` loses others
        # to underflow.
        listed = hasattr(fitness.dist, "xk")
        self.greatest = float(values[-1] if listed else fitness.support()[1])
        self._values = values / self.greatest

    @errstate(divide="ignore")
    def log_mean(self, log_g: LogFunction, count: int) -> Floats:
        logs = np.log(self._values), np.log1p(-self._values)
        terms = (log_g(*logs, np.array(row)) for row in range(count))
        return np.array([special.logsumexp(t + np.log(self._weights)) for t in terms])


class FitnessLaw(MixedLaw):
    """The law for W_j = f (ηj + β), averaged over the fitness f."""

    def __init__(self, eta: float, beta: float, fitness: Frozen) -> None:
        self._fitness = (_Discrete if hasattr(fitness, "pmf") else _Continuous)(fitness)

        def log_balance(log_gap: float) -> float:
            """log E[fβ / (Z − fη)], where Z exceeds η by the gap."""
            log_eta = math.log(eta) if eta else -math.inf
            logs = self._fitness.log_mean(
                lambda f, rest, _: f - np.logaddexp(log_gap, log_eta + rest), 1
            )
            return math.log(beta) + logs[0]

        least = math.log(1e-17 * (eta or 1e-280))
        if log_balance(least) > 0:
            most = math.log(2 * beta)
            gap = math.exp(optimize.brentq(log_balance, least, most, xtol=1e-13))
        else:
            gap = 0.0
            self.condensation = self._fitness.thin_at_top and bool(
                log_balance(_NO_GAP) < 0
            )
        self._total = eta + gap
        super().__init__(eta, beta, self._total)
        self.mass_per_vertex *= self._fitness.greatest

    def _mix(self, k: Floats, exactly: bool) -> Floats:
        def log_g(log_f: Floats, _: Floats, row: Ints) -> Floats:
            total = self._total * np.exp(np.minimum(-log_f, 600))
            return log_probability(k[row], self._eta, self._own, total, exactly)

        return self._fitness.log_mean(log_g, len(k))
