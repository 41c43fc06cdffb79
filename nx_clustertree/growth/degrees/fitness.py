"""The degree law of free attachment with mean masses and a bounded fitness."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, special

from ...core import checks
from ...core.runtime import errstate
from ...core.types import Floats, Ints
from ...masses.distribution import Distribution
from ..weights import Weights
from .mean import log_pmf, log_tail, mean_pairs
from .mixed import MixedLaw

LogFunction = Callable[[Floats, Floats, Ints], Floats]
"""Of log f and log(1 − f), for a fitness f in units of the greatest, and of a row."""

_NO_EXCESS = -1e7  # the log of a Z − η that stands for 0


class FitnessLaw(MixedLaw):
    """The mean law with Z / f in place of Z, averaged over the fitness f."""

    @errstate(all="ignore")
    def __init__(self, weights: Weights, m: int, fitness: Distribution) -> None:
        self.m = m
        self._weights, greatest = weights, float(fitness.support()[1])
        self._atoms: tuple[Floats, Floats] | None = None
        if fitness.is_discrete:
            values, probabilities = fitness.atoms()
            if values[0] == 0:
                raise checks.refuse("each value of fitness", "positive", 0)
            self._atoms = values / greatest, probabilities
        else:
            self._density = fitness.density.scaled(1 / greatest)
            self._floor = self._density.floor
        # Z makes the mean degree m, unless even Z = η leaves it smaller.
        least, most = (
            math.log(1e-17 * (weights.member or 1e-280) / m),
            math.log(2 * weights.own / m),
        )
        excess = 0.0
        if self._log_link_share(least) > 0:
            excess = math.exp(
                optimize.brentq(self._log_link_share, least, most, xtol=1e-13)
            )
        elif self._is_thin_at_top():
            self.condensation = bool(self._log_link_share(_NO_EXCESS) < 0)
        super().__init__(weights, m, excess)
        self.mass_per_vertex *= greatest

    def _is_thin_at_top(self) -> bool:
        """Whether E 1/(1 − f) is finite, as when the density falls like a power."""
        if self._atoms:
            return False
        near, nearer = self._density.log_density(np.array([100.0, 101.0]))
        return nearer == -np.inf or near - nearer > 1 + 1e-7

    def _log_average(self, log_g: LogFunction, count: int = 1) -> Floats:
        if self._atoms:
            f, probabilities = self._atoms
            terms = (
                log_g(np.log(f), np.log1p(-f), np.array(row)) for row in range(count)
            )
            return np.array(
                [special.logsumexp(t + np.log(probabilities)) for t in terms]
            )
        density = self._density
        return density.log_expectation(
            lambda s, row: log_g(density.log_value(s), density.distances(s)[1], row),
            count,
        )

    def _log_link_share(self, log_excess: float) -> float:
        """log E[fβ / (Z − fη)] / m: the mean in-degree's share of the links."""
        log_eta = np.log(self._weights.member)
        logs = self._log_average(
            lambda f, rest, _: f - np.logaddexp(log_excess, log_eta + rest)
        )
        return math.log(self._weights.own / self.m) + logs[0]

    def _mean(self) -> float:
        log_share = self._log_link_share(_NO_EXCESS) if self.condensation else 0.0
        return self.m * math.exp(log_share)

    def _mean_pairs(self) -> float:
        if self.exponent < 3 + 1e-9:  # Z is known no better than this
            return math.inf
        eta, weights = self._weights.member, self._weights
        logs = self._log_average(
            lambda f, *_: np.log(mean_pairs(weights, self._total_for(f) - eta))
        )
        return math.exp(logs[0])

    def _total_for(self, log_f: Floats) -> Floats:
        return self._total * np.exp(np.minimum(-log_f, 600))

    def _integrate(
        self, log_p: Callable[[Floats, Weights, Any], Floats], k: Floats
    ) -> Floats:
        return self._log_average(
            lambda f, _, row: log_p(k[row], self._weights, self._total_for(f)), len(k)
        )

    def _integrate_pmf(self, k: Floats) -> Floats:
        return self._integrate(log_pmf, k)

    def _integrate_tail(self, k: Floats) -> Floats:
        return self._integrate(log_tail, k)
