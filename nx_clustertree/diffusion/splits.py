"""A binary tree as the sizes and times of its splits."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from ..core.checks import ParameterError
from ..core.types import Array, Floats, Ints
from ..fitting.tally import Tally
from ..trees.branches import named
from ..trees.dated import ROUNDING, dates, require_one_tree
from ..trees.rooted import Rooted
from ..trees.walks import sum_from_root
from .divergence import Divergence, Rate
from .split_law import divergence_factors

SHAPE_ALONE = "pass times=False to use its shape alone"


class BinaryTree:
    """One tree that splits in two at every inner vertex, but for a stem at its root."""

    def __init__(self, tree: Rooted) -> None:
        require_one_tree(tree)
        self.tree, children = tree, tree.in_degree
        self.has_stem = bool(children[0] == 1)
        odd = (children != 0) & (children != 2)
        odd[0] &= not self.has_stem
        if odd.any():
            raise _not_binary(tree, int(odd.argmax()))
        self.size: Ints = tree.tip_counts
        self.splits: Ints = np.flatnonzero(children == 2)

    @property
    def individuals(self) -> int:
        return int(self.size[0])

    @cached_property
    def dates(self) -> tuple[Floats, Floats]:
        """Each vertex's branch length and height."""
        if (found := dates(self.tree, SHAPE_ALONE)) is None:
            raise ParameterError(f"G has no 'length' or 'height': {SHAPE_ALONE}")
        return found


def _not_binary(tree: Rooted, v: int) -> ParameterError:
    count = tree.in_degree[v]
    fault = "has one child: join its two branches into one"
    if count > 1:
        fault = (
            f"is a polytomy with {count:,} children: use a binary clade, or resolve "
            "the polytomies at random (as DendroPy's resolve_polytomies does when "
            "given an rng) and compare several resolutions"
        )
    return ParameterError(f"a diffusion tree is binary, but {named(tree, v)} {fault}")


class Shape:
    """The factors Γ(2+2a) Γ(n₁+a) Γ(n₂+a) / (Γ(1+a)² Γ(m+2a)) of some splits.

    With n₁ the larger side, each is the product of (i+a)/(i+1+2a) for 0 < i < n₁, of
    i + a for 0 < i < n₂, and of 1/(i+2a) for n₁ < i < m. Counting how often each i
    occurs avoids gamma functions, whose differences lose all digits when a is large.
    """

    def __init__(self, binary: BinaryTree, splits: Ints) -> None:
        larger = np.zeros(len(binary.size), np.int64)
        np.maximum.at(larger, binary.tree.parent[1:], binary.size[1:])
        larger, size = larger[splits], binary.size[splits]
        ones = np.ones_like(size)
        self._staying = _occurrences(ones, larger)
        self._joining = _occurrences(ones, size - larger)
        self._passing = _occurrences(larger + 1, size)

    def __call__(self, a: float, exact: bool = True) -> float:
        return (
            self._joining.sum(lambda i: np.log(i + a), exact)
            - self._staying.sum(lambda i: np.log1p((1 + a) / (i + a)), exact)
            - self._passing.sum(lambda i: np.log(i / 2 + a) + math.log(2), exact)
        )


def _occurrences(first: Ints, stop: Ints) -> Tally:
    """How many of the ranges [first, stop) hold each integer."""
    n = stop.max(initial=0) + 1
    counts = (np.bincount(first, minlength=n) - np.bincount(stop, minlength=n)).cumsum()
    return Tally(np.flatnonzero(counts), counts=counts[counts > 0])


class Groups:
    """Weights for groups of m individuals, which split at the rate H_{m−1}."""

    def __init__(self, sizes: Ints, weights: Array | None = None) -> None:
        totals = np.bincount(sizes, weights)
        self._sizes = np.flatnonzero(totals)
        self.weights = totals[self._sizes]

    def rates(self, a: float) -> Floats:
        factors = divergence_factors(a, int(self._sizes.max(initial=0)))
        return factors.cumsum()[self._sizes - 1]

    def total_rate(self, a: float) -> float:
        return float((self.weights * self.rates(a)).sum())

    def total_log_rate(self, a: float) -> float:
        return float((self.weights * np.log(self.rates(a))).sum())


class Timing:
    """The splits of a dated tree under a divergence rate."""

    def __init__(self, binary: BinaryTree, rate: Rate) -> None:
        parent, splits = binary.tree.parent, binary.splits
        length, height = binary.dates
        _check_scale(binary, rate)
        self.timed: Ints = splits[(height[splits] > 0) & (splits > 0)]
        """The splits whose times are scored."""
        self.unsplit: Ints = splits[height[splits] == 0]
        """The groups that reach time 1 together."""

        # Heights near 1 round, so the drop comes from the branch where it can.
        v, top = self.timed, height[parent[self.timed]]
        slack = top - (height[v] + length[v])
        drop = length[v] + np.where(slack > 1e-12 * top, slack, 0.0)
        gaps = np.zeros(len(parent))
        gaps[v] = np.log1p(drop / height[v])
        lateness = sum_from_root(parent, gaps)

        with np.errstate(divide="ignore", over="ignore"):
            integral = rate.integral(lateness)
            log_rates = np.log(rate.slope(lateness[v])) - np.log(height[v])
        self.log_rates = float(log_rates.sum())
        """The sum of log ρ over the timed splits."""
        if len(self.unsplit):
            integral[self.unsplit] = rate.total
        if np.isinf(integral).any() or height[0] == 0 < len(splits):
            self.log_rates, integral = -math.inf, np.zeros(len(parent))
        below = splits[splits > 0]
        self.waits = Groups(
            binary.size[below], integral[below] - integral[parent[below]]
        )
        """How far R rises along the branches above the splits."""


def _check_scale(binary: BinaryTree, rate: Rate) -> None:
    if isinstance(rate, Divergence) and rate.is_scale_free:
        return
    top = binary.dates[1][0]
    if not binary.has_stem or abs(top - 1) > ROUNDING:
        fault = f"its origin is at height {top:g}" if binary.has_stem else "it has none"
        raise ParameterError(
            "only the default rate c/(1 − t) is free of scale, so with this divergence "
            f"G needs a stem that starts at height 1, but {fault}"
        )
