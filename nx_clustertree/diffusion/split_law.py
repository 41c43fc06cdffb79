"""How a group of individuals splits: at what rate, into what, and how probably.

On a path that i have taken, an individual leaves at the rate ρ(t)/f(i). So a group of m
stays together while R grows by Exp(1)/H[m − 1], where H is the running sum of 1/f. It
then splits as the guests of a Pitman–Yor restaurant do, given that they take more than
one table: a table of k has the weight k + a, and a new one after K has θ − aK.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..core import checks
from ..core.compiled import loop_helper
from ..core.types import Floats, Ints
from ..fitting.likelihood import Likelihood, Sum

MAX_THETA = 1e300
_ROUNDING = 1e-9


class Tables(NamedTuple):
    """A `SplitLaw` for groups up to some size, as the sampler reads it."""

    a: float
    excess: float
    leaving: Floats
    """Entry i is 1/f(i), and entry 0 is 0."""
    splitting: Floats
    """Entry m − 1 is H[m − 1]."""
    alone: Floats
    """Entry m − 1, over H[m − 1], is the chance that a given one of m parts alone."""


class SplitLaw(NamedTuple):
    a: float
    excess: float = 0.0
    """θ − 2a, the weight of a fork's third branch. It is 0 in a binary tree."""

    @classmethod
    def at_most(cls, branches: int, a: float) -> "SplitLaw":
        """The law with θ = `branches` × a, in which `opening` comes to exactly 0."""
        return cls(a, a * (branches - 2))

    @property
    def theta(self) -> float:
        return 2 * self.a + self.excess

    def staying(self, i: Any) -> Any:
        """f(i)/f(i + 1) = (i + a)/(i + 1 + θ), in a form that holds for every a."""
        return 0.5 * ((i + self.a) / ((i + 1) / 2 + self.a + self.excess / 2))

    def tables(self, n: int) -> Tables:
        alone = leaving = _products(self.staying, n)
        if self.excess:
            a, excess = self
            alone = _products(lambda i: 1 / (1 + (1 + a) / (i + a + excess)), n)
        return Tables(*self, leaving, leaving.cumsum(), alone)

    def rates(self, sizes: Ints) -> Floats:
        """H[m − 1], the rate at which a group of m splits."""
        return _products(self.staying, int(sizes.max(initial=0))).cumsum()[sizes - 1]

    def approximate_rates(self, sizes: Ints) -> Floats:
        """`rates` to about 1e-6, by the midpoint and trapezium rules on a grid."""
        i = _grid()[: _grid().searchsorted(sizes.max(initial=0)) + 1]
        width = np.diff(i)
        leaving = np.append(
            1, self.staying(i[:-1] + (width - 1) / 2) ** width
        ).cumprod()
        added = ((width - 1) * leaving[:-1] + (width + 1) * leaving[1:]) / 2
        return np.interp(sizes - 1, i, np.append(1, added).cumsum())


@loop_helper
def opening(law: SplitLaw | Tables, branches: Any) -> Any:
    """θ − aK, the weight of a new branch at a fork that has K."""
    return law.excess - law.a * (branches - 2)


def _products(factor: Callable[[Floats], Floats], n: int) -> Floats:
    """0, 1, factor(1), factor(1) × factor(2), and so on, to n entries or two."""
    products = np.ones(max(n, 2))
    np.cumprod(factor(np.arange(1.0, n - 1)), out=products[2:])
    products[0] = 0.0
    return products


@cache
def _grid() -> Floats:
    """Every whole number up to 200, and then steps of 0.4%."""
    return np.unique(np.geomspace(1, 2**31, 5000).round())


def split_law(a: Any, theta: Any) -> SplitLaw:
    """Check a user's arguments."""
    a = checks.number("a", a, "a finite number above -1", lambda x: x > -1)
    if theta is None:
        return SplitLaw(a)
    allowed = f"None or a number up to {MAX_THETA:g}"
    theta = checks.number("theta", theta, allowed, lambda x: x <= MAX_THETA)
    if a <= 0:
        if theta < 2 * a * (1 + _ROUNDING):
            raise checks.refuse("theta", f"at least 2a, which is {2 * a}", theta)
        return SplitLaw(a, max(theta - 2 * a, 0.0))
    if theta > a * 2**53:  # every float this large is whole
        return SplitLaw(a, theta - 2 * a)
    most = max(round(max(theta, 0) / a), 2)
    if not math.isclose(theta, most * a, rel_tol=_ROUNDING):
        allowed = (
            f"a whole multiple of a positive a, from 2a up, such as {most * a:.12g} "
            f"for forks of at most {most} branches"
        )
        raise checks.refuse("theta", allowed, theta)
    return SplitLaw.at_most(most, a)


def split_factors(size: Ints, width: Ints, largest: Ints, others: Ints) -> Likelihood:
    """The sum of log Γ(2+θ)/Γ(m+θ) Π (θ − ak) Π Γ(nⱼ+a)/Γ(1+a) over some forks.

    A fork has m = `size` individuals in K = `width` branches, and 1 < k < K. Its
    `largest` branch holds n₁, and `others` lists the rest of the nⱼ of all the forks.

    Divided by H[m − 1], each factor is the probability of a labelled split. Its gamma
    functions are the product of (i+a)/(i+1+θ) for 0 < i < n₁, of i + a for 0 < i < nⱼ,
    and of 1/(i+θ) for n₁ < i < m. Counting how often each i occurs avoids differences
    of logarithms that lose all digits when a or θ is large.
    """

    def counted(first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """The numbers in the ranges from `first` to `stop`, and how often each is."""
        n = stop.max(initial=0) + 1
        counts = np.cumsum(
            np.bincount(first, minlength=n) - np.bincount(stop, minlength=n)
        )
        return np.flatnonzero(counts), counts[counts > 0]

    def over(term: Any, first: Ints, stop: Ints) -> Sum:
        i, counts = counted(first, stop)
        return Sum(term, i, counts=counts)

    def log_total(law: SplitLaw, i: Floats) -> Floats:
        return np.log(i / 2 + law.a + law.excess / 2) + math.log(2)

    def log_opening(law: SplitLaw, k: Floats, _: Floats) -> Floats:
        return np.log(np.maximum(opening(law, k), 0.0))

    # θ − ak may near 0 at the widest fork. A second column keeps those k unmerged.
    k, counts = counted(np.full_like(width, 2), width)
    return Likelihood(
        0.0,
        Sum(log_opening, k, k[::-1], counts=counts),
        over(lambda law, i: np.log(law.staying(i)), np.ones_like(size), largest),
        over(lambda law, i: np.log(i + law.a), np.ones_like(others), others),
        over(lambda law, i: -log_total(law, i), largest + 1, size),
    )
