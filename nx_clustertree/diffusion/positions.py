"""The density of the individuals' positions, with all others integrated out."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import norm

from ..core.checks import ParameterError
from ..core.compiled import compiled_loop
from ..core.types import Floats, Ints
from ..trees.rooted import Rooted
from .forks import ForkedTree

_NEED = "sigma needs a 'position' at every tip"
_STEPS_IN_A_SPREAD = 1000
"""The fewest floats across a branch's standard deviation that give its density."""


class Contrasts:
    """The tips' positions as independent Gaussian differences, whatever sigma is.

    Every branch of a fork but one gives a contrast with those that came before it.
    """

    def __init__(self, forked: ForkedTree) -> None:
        tree, (length, height) = forked.tree, forked.dates
        self._tree = tree
        if not forked.has_stem:
            raise ParameterError(
                "sigma needs the origin from which positions diffuse, but G has no stem"
            )
        tips = np.flatnonzero(tree.in_degree == 0)
        coordinates, start = tree.positions(tips, _NEED), _origin(tree)
        mean, contrast = np.zeros((2, coordinates.shape[1], len(tree)))
        mean[:, tips] = (coordinates - start).T
        spread = np.zeros(len(tree))
        for axis in range(len(mean)):
            variance = np.where(tree.in_degree == 0, 0.0, -1.0)
            variance[0] = 0.0  # the origin is known, just as a tip is
            messages = _Messages(mean[axis], variance, contrast[axis], spread)
            _pass_up.over(len(tree) // 3)(tree.parent, length, messages)

        self.is_possible = not contrast[:, height[tree.parent] == 0].any()
        """Whether the individuals that never diverged are at one point."""
        scored = np.flatnonzero(spread > 0)
        self._forks, self._scale = tree.parent[scored], np.sqrt(spread[scored])
        self._contrast = contrast[:, scored]
        self._grain = np.spacing(abs(mean[:, self._forks]).max(0) + abs(start).max())
        self.count = self._contrast.size

    def best_sigma(self) -> float:
        if not self._contrast.any():
            raise ParameterError(
                "every tip is at the origin, so sigma would be 0: leave it out"
            )
        # scipy's norm scales its terms, so that their squares cannot overflow.
        return norm((self._contrast / self._scale).ravel()) / math.sqrt(self.count)

    def log_density(self, sigma: float) -> float:
        if not self.is_possible:
            return -math.inf
        deviation = sigma * self._scale
        if (coarse := deviation < _STEPS_IN_A_SPREAD * self._grain).any():
            fork = self._tree.name(self._forks[coarse.argmax()])
            raise ParameterError(
                f"the positions below {fork} are rounded too coarsely for branches so "
                f"short, with a standard deviation of {deviation[coarse][0]:.3g}: "
                "leave out sigma, or use a larger c"
            )
        with np.errstate(over="ignore"):
            squares = (self._contrast / deviation) ** 2
        return -float((squares / 2 + np.log(deviation * math.sqrt(math.tau))).sum())


class _Messages(NamedTuple):
    """What the tips below each vertex say of its position."""

    mean: Floats
    variance: Floats
    """Negative until the vertex has had a message."""
    contrast: Floats
    """How far its mean is from that of the siblings that sent theirs earlier."""
    spread: Floats
    """The variance of that difference."""


@compiled_loop
def _pass_up(parent: Ints, length: Floats, messages: _Messages) -> None:
    """Send each vertex's message up its branch, and merge it with its siblings'."""
    mean, variance, contrast, spread = messages
    for v in range(len(parent) - 1, 0, -1):
        p, arriving = parent[v], variance[v] + length[v]
        if variance[p] < 0:
            mean[p], variance[p] = mean[v], arriving
        else:
            contrast[v], spread[v] = mean[v] - mean[p], variance[p] + arriving
            share = variance[p] / spread[v] if spread[v] > 0 else 0.0
            mean[p] += share * contrast[v]
            variance[p] = share * arriving


def _origin(tree: Rooted) -> Floats:
    column = tree.column("position")
    if column is None or column[0] is None:
        return np.zeros(1)
    return tree.positions(np.array([np.argmin(tree.in_degree), 0]), _NEED)[1]
