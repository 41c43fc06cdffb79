"""Long sums, made short enough to evaluate thousands of times."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..core.types import Array, Floats

_SHORT = 2048
_KEPT_BITS = 8
"""Values are merged if they agree in their exponent and this many leading bits."""


class Tally:
    """One or two columns of values from 0 up, each row with a count."""

    def __init__(self, *columns: Array, counts: Array | None = None) -> None:
        self.columns = [np.ascontiguousarray(column, float) for column in columns]
        self.counts = np.ones(len(columns[0])) if counts is None else counts * 1.0

    def sum(self, term: Callable[..., Floats], exact: bool = True) -> float:
        """The sum of ``term(*row)``, or else a close and much quicker estimate."""
        rows = self if exact or len(self.counts) <= _SHORT else self._merged
        return float((rows.counts * term(*rows.columns)).sum())

    @cached_property
    def _merged(self) -> Tally:
        """Rows within 0.4% of each other, replaced by their mean.

        The mean cancels the first-order error, so each logarithm is off by about 1e-6
        and a fitted parameter by a like share. Integers below 512 are never merged.
        """
        key = np.zeros(len(self.counts), np.int64)
        for column in self.columns:
            key = key << 32 | column.view(np.int64) >> 52 - _KEPT_BITS
        cell = np.unique(key, return_inverse=True)[1]
        counts = np.bincount(cell, self.counts)
        means = [np.bincount(cell, self.counts * x) / counts for x in self.columns]
        return Tally(*means, counts=counts)
