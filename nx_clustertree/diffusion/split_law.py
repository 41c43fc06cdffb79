"""How a group of individuals splits: at what rate, into what, and how probably.

On a path that i have taken, an individual leaves at the rate ρ(t)/f(i). So a group of m
stays together while R grows by Exp(1)/H[m − 1], where H is the running sum of 1/f. It
then splits into k and m − k with probability proportional to w(k) w(m − k), where
w(k) = Γ(k + a)/k!.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..core import checks
from ..core.compiled import kernel_helper
from ..core.types import Floats, Ints
from ..fitting.likelihood import Likelihood, Sum


class Tables(NamedTuple):
    """A `SplitLaw` for groups up to some size, as the sampler reads it."""

    a: float
    leaving: Floats
    """Entry i is 1/f(i), and entry 0 is 0."""
    splitting: Floats
    """Entry m − 1 is H[m − 1]."""


class SplitLaw(NamedTuple):
    a: float

    def staying(self, i: Any) -> Any:
        """f(i)/f(i + 1) = (i + a)/(i + 1 + 2a), in a form that holds for every a."""
        return 0.5 * ((i + self.a) / ((i + 1) / 2 + self.a))

    def tables(self, n: int) -> Tables:
        leaving = np.ones(max(n, 2))
        np.cumprod(self.staying(np.arange(1.0, n - 1)), out=leaving[2:])
        leaving[0] = 0.0
        return Tables(self.a, leaving, leaving.cumsum())

    def rates(self, sizes: Ints) -> Floats:
        """H[m − 1], the rate at which a group of m splits."""
        return self.tables(int(sizes.max(initial=0))).splitting[sizes - 1]

    def approximate_rates(self, sizes: Ints) -> Floats:
        """`rates` to about 1e-6, by the midpoint and trapezium rules on a grid."""
        i = _grid()[: _grid().searchsorted(sizes.max(initial=0)) + 1]
        width = np.diff(i)
        leaving = np.append(
            1, self.staying(i[:-1] + (width - 1) / 2) ** width
        ).cumprod()
        added = ((width - 1) * leaving[:-1] + (width + 1) * leaving[1:]) / 2
        return np.interp(sizes - 1, i, np.append(1, added).cumsum())


@cache
def _grid() -> Floats:
    """Every whole number up to 200, and then steps of 0.4%."""
    return np.unique(np.geomspace(1, 2**31, 5000).round())


def split_law(a: Any) -> SplitLaw:
    return SplitLaw(checks.number("a", a, "a finite number above -1", lambda x: x > -1))


def split_factors(size: Ints, larger_side: Ints) -> Likelihood:
    """The sum of log Γ(2+2a) Γ(n₁+a) Γ(n₂+a) / (Γ(1+a)² Γ(m+2a)) over some splits.

    Divided by H[m − 1], each factor is the probability of a labelled split. With n₁ the
    larger side, it is the product of (i+a)/(i+1+2a) for 0 < i < n₁, of i + a for
    0 < i < n₂, and of 1/(i+2a) for n₁ < i < m. Counting how often each i occurs avoids
    gamma functions, whose differences lose all digits when a is large.
    """

    def over(term: Any, first: Ints, stop: Ints) -> Sum:
        n = stop.max(initial=0) + 1
        counts = np.cumsum(
            np.bincount(first, minlength=n) - np.bincount(stop, minlength=n)
        )
        return Sum(term, np.flatnonzero(counts), counts=counts[counts > 0])

    ones = np.ones_like(size)
    return Likelihood(
        0.0,
        over(lambda law, i: np.log(law.staying(i)), ones, larger_side),
        over(lambda law, i: np.log(i + law.a), ones, size - larger_side),
        over(
            lambda law, i: -np.log(i / 2 + law.a) - math.log(2), larger_side + 1, size
        ),
    )


@kernel_helper
def smaller_side(law: Tables, m: int, uniform: float) -> int:
    """Draw the size of the smaller side of a split of m, by inverting its law.

    The work is about that size, which adds up to at most n log n over a tree.
    """
    a, leaving, splitting = law
    if a > 1:
        return _from_the_middle(m, a, uniform)
    k, half, weight, x = 1, m >> 1, m * leaving[m - 1], uniform * splitting[m - 1]
    while x >= weight and k < half:
        x -= weight
        weight *= _odds(m, k, a)
        k += 1
    return k


@kernel_helper
def _from_the_middle(m: int, a: float, uniform: float) -> int:
    """`smaller_side` for large a, where the chance of k = 1 underflows."""
    half = m >> 1
    centre = 1.0 if m & 1 else 0.5  # an even split can be ordered in only one way
    k, weight, total = half, 1.0, centre
    while k > 1 and weight > 1e-20:
        k -= 1
        weight *= 1 / _odds(m, k, a)
        total += weight
    last, k, weight, x = k, half, 1.0, uniform * total - centre
    while x >= 0 and k > last:
        k -= 1
        weight *= 1 / _odds(m, k, a)
        x -= weight
    return k


@kernel_helper
def _odds(m: int, k: int, a: float) -> float:
    """The chance of the ordered split (k + 1, m − k − 1) over that of (k, m − k)."""
    return (k + a) / (m - k - 1 + a) * ((m - k) / (k + 1))
