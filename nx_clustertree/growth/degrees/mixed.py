"""Degree laws that average the mean law over masses or fitness."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...core.types import Floats
from ...masses.distribution import NEGLIGIBLE
from ...masses.numerics.density import check_above_floor
from ...masses.numerics.table import Table
from .law import MAX_DEGREE
from .mean import MeanLaw

_FLOOR = -800.0  # the log of a probability that is 0 as a float, with room to spare


class MixedLaw(MeanLaw):
    """A law that takes an integral for each k, so it is interpolated over log k."""

    _floor = -math.inf
    """An integral below this may have been lost to underflow."""

    @abstractmethod
    def _integrate_pmf(self, k: Floats) -> Floats:
        """log P(K = k), as a smooth function of k ≥ 1."""

    @abstractmethod
    def _integrate_tail(self, k: Floats) -> Floats:
        """log P(K ≥ k), likewise."""

    def _log_pmf(self, k: Floats) -> Floats:
        at_zero = np.log(self.cdf(0))
        return np.where(k > 0, self._pmf_table(np.log(np.maximum(k, 1))), at_zero)

    def _deep_log_pmf(self, k: Floats) -> Floats:
        def log_f(t: Floats) -> Floats:
            return check_above_floor(self._integrate_pmf(np.exp(t)), self._floor)

        logs = self._log_pmf(k)
        if (deep := (logs < NEGLIGIBLE) & (k > 0)).any():
            t = np.log(k[deep])
            logs[deep] = Table(log_f, np.array([t.min(), t.max() + 1e-6]))(t)
        return logs

    def _log_tail(self, k: Floats) -> Floats:
        return self._tail_table(np.log(k))

    @cached_property
    def _pmf_table(self) -> Table:
        return _tabulate(self._integrate_pmf)

    @cached_property
    def _tail_table(self) -> Table:
        return _tabulate(self._integrate_tail)


def _tabulate(log_f: Callable[[Floats], Floats]) -> Table:
    edges = np.array([0, 2, 5, 10, 20, math.log(MAX_DEGREE) + 1])
    return Table(lambda t: log_f(np.exp(t)), edges, _FLOOR)
