"""A tree as the sizes and times of its splits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.checks import ParameterError
from ..core.types import Array, Floats, Ints
from ..fitting.likelihood import Likelihood
from ..trees.dated import ROUNDING, dates, require_one_tree
from ..trees.rooted import Rooted
from ..trees.walks import sum_from_root
from .divergence import Divergence, Rate
from .split_law import SplitLaw, split_factors

SHAPE_ALONE = "pass times=False to use its shape alone"


class ForkedTree:
    """One tree that splits at every inner vertex, but for a stem at its root."""

    def __init__(self, tree: Rooted) -> None:
        require_one_tree(tree)
        self.tree, children = tree, tree.in_degree
        self.has_stem = bool(children[0] == 1)
        if len(unforked := 1 + np.flatnonzero(children[1:] == 1)):
            raise ParameterError(
                "a diffusion tree splits at every inner vertex, but "
                f"{tree.name(unforked[0])} has one child: join its two branches"
            )
        self.size: Ints = tree.tip_counts
        self.splits: Ints = np.flatnonzero(children > 1)
        self.widest = int(children.max())
        """The most branches that any fork has."""

    @property
    def individuals(self) -> int:
        return int(self.size[0])

    @cached_property
    def _largest_child(self) -> Ints:
        """For each fork, a child with the most individuals."""
        n = len(self.size)
        best = np.zeros(n, np.int64)
        np.maximum.at(best, self.tree.parent[1:], self.size[1:] << 32 | np.arange(1, n))
        return best & 2**32 - 1

    def factors(self, splits: Ints) -> Likelihood:
        """The `split_factors` of some of the splits."""
        size, largest = self.size, self._largest_child[splits]
        is_chosen = np.zeros(len(size) + 1, bool)  # the spare entry is for the root
        is_chosen[splits] = True
        is_other = is_chosen[self.tree.parent]
        is_other[largest] = False
        width = self.tree.in_degree[splits]
        return split_factors(size[splits], width, size[largest], size[is_other])

    def topology(self, splits: Ints) -> Likelihood:
        """The probability that these splits divide their individuals as they do."""
        return self.factors(splits) + _over_groups(
            lambda H: -np.log(H), self.size[splits]
        )

    @cached_property
    def dates(self) -> tuple[Floats, Floats]:
        """Each vertex's branch length and height."""
        if (found := dates(self.tree, SHAPE_ALONE)) is None:
            raise ParameterError(f"G has no 'length' or 'height': {SHAPE_ALONE}")
        return found


@dataclass
class _OverGroups:
    """The weighted sum of a `term` in the rates at which some groups split."""

    term: Callable[[Floats], Floats]
    sizes: Ints
    weights: Array
    rates: Callable[[SplitLaw, Ints], Floats] = SplitLaw.rates

    def __call__(self, law: SplitLaw) -> float:
        return float((self.weights * self.term(self.rates(law, self.sizes))).sum())

    def merged(self) -> _OverGroups:
        return replace(self, rates=SplitLaw.approximate_rates)


def _over_groups(term: Any, sizes: Ints, weights: Array | None = None) -> Likelihood:
    totals = np.bincount(sizes, weights)
    return Likelihood(
        0.0, _OverGroups(term, np.flatnonzero(totals), totals[totals != 0])
    )


class Timing:
    """The splits of a dated tree under a divergence rate."""

    def __init__(self, forked: ForkedTree, rate: Rate) -> None:
        parent, splits = forked.tree.parent, forked.splits
        length, height = forked.dates
        _check_scale(forked, rate)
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
        log_rate = float(log_rates.sum())
        if len(self.unsplit):
            integral[self.unsplit] = rate.total
        if np.isinf(integral).any() or height[0] == 0 < len(splits):
            log_rate, integral = -math.inf, np.zeros(len(parent))
        below = splits[splits > 0]
        waits = integral[below] - integral[parent[below]]
        self.waiting = _over_groups(np.negative, forked.size[below], waits)
        """The log probability that no group split sooner than it did."""
        self.likelihood = (
            Likelihood(log_rate)
            + self.waiting
            + forked.factors(self.timed)
            + forked.topology(splits[splits == 0])  # a first split with no stem
        )
        """The density of the labelled tree with its times."""


def _check_scale(forked: ForkedTree, rate: Rate) -> None:
    if isinstance(rate, Divergence) and rate.is_scale_free:
        return
    top = forked.dates[1][0]
    if not forked.has_stem or abs(top - 1) > ROUNDING:
        fault = f"its origin is at height {top:g}" if forked.has_stem else "it has none"
        raise ParameterError(
            "only the default rate c/(1 − t) is free of scale, so with this divergence "
            f"G needs a stem that starts at height 1, but {fault}"
        )
