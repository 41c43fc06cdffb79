"""Log-likelihoods as long sums, which can be shortened for a search."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.types import Array, Floats

_SHORT = 2048
_KEPT_BITS = 7
"""Values are merged if they agree in their exponent and this many leading bits."""


class Sum:
    """The sum of ``term(parameters, *row)`` over one or two non-negative columns.

    Each row may stand for `counts` equal ones.
    """

    def __init__(
        self, term: Callable[..., Floats], *columns: Array, counts: Array | None = None
    ) -> None:
        self._term = term
        self._columns = [np.ascontiguousarray(column, float) for column in columns]
        self._counts = np.ones(len(columns[0])) if counts is None else counts * 1.0

    def __call__(self, parameters: Any) -> float:
        with np.errstate(divide="ignore"):
            return float((self._counts * self._term(parameters, *self._columns)).sum())

    @classmethod
    def joined(cls, sums: Sequence[Sum]) -> Sum:
        """One sum over the rows of several that have the same term."""
        rows = zip(*([each._counts, *each._columns] for each in sums), strict=True)
        counts, *columns = map(np.concatenate, rows)
        return cls(sums[0]._term, *columns, counts=counts)

    def merged(self) -> Sum:
        """The same, with rows within 0.8% of each other replaced by their mean.

        The mean cancels the first-order error, so each logarithm is off by about 3e-6
        and a fitted parameter by a like share. Integers below 256 are never merged.
        """
        if len(self._counts) <= _SHORT:
            return self
        key = np.zeros(len(self._counts), np.int64)
        for column in self._columns:
            key = key << 32 | column.view(np.int64) >> 52 - _KEPT_BITS
        cell = np.unique(key, return_inverse=True)[1]
        counts = np.bincount(cell, self._counts)
        means = [np.bincount(cell, self._counts * x) / counts for x in self._columns]
        return Sum(self._term, *means, counts=counts)


class Likelihood:
    """A log-likelihood: a constant plus some functions of a model's parameters."""

    def __init__(self, constant: float, *parts: Callable[[Any], float]) -> None:
        self._constant, self._parts = constant, parts

    def __call__(self, parameters: Any) -> float:
        total = self._constant
        for part in self._parts:
            if total > -math.inf:  # later parts need not make sense of the impossible
                total += part(parameters)
        return total

    def __add__(self, other: Likelihood) -> Likelihood:
        return Likelihood(self._constant + other._constant, *self._parts, *other._parts)

    @classmethod
    def pooled(cls, likelihoods: Sequence[Likelihood]) -> Likelihood:
        """That of independent data sets, in which the sums of one term are joined."""
        if len(likelihoods) == 1:
            return likelihoods[0]
        others, sums = [], defaultdict(list)
        for part in (part for each in likelihoods for part in each._parts):
            if isinstance(part, Sum):
                sums[part._term].append(part)
            else:
                others.append(part)
        constant = sum(each._constant for each in likelihoods)
        return cls(constant, *others, *map(Sum.joined, sums.values()))

    @cached_property
    def approximate(self) -> Likelihood:
        """A close and much quicker version, with every long part merged."""
        parts = (x.merged() if hasattr(x, "merged") else x for x in self._parts)
        return Likelihood(self._constant, *parts)
