"""The density of the individuals' positions, with all others integrated out."""

import math
from typing import NamedTuple

import numpy as np

from ..core.checks import ParameterError
from ..core.compiled import kernel
from ..core.types import Floats, Ints
from ..trees.rooted import Rooted
from .forks import BinaryTree

_NEED = "sigma needs a 'position' at every tip"
_STEPS_IN_A_SPREAD = 1000
"""The fewest floats across a branch's standard deviation that give its density."""


def log_density_of_positions(binary: BinaryTree, sigma: float) -> float:
    """Each split turns two Gaussian messages into one, and an independent contrast."""
    tree, (length, height) = binary.tree, binary.dates
    if not binary.has_stem:
        raise ParameterError(
            "sigma needs the origin from which positions diffuse, but G has no stem"
        )
    tips = np.flatnonzero(tree.in_degree == 0)
    coordinates, start = tree.positions(tips, _NEED), _origin(tree)
    total = 0.0
    for at_tips in (coordinates - start).T:
        mean, variance = np.zeros(len(tree)), np.full(len(tree), -1.0)
        mean[tips], variance[tips] = at_tips, 0.0
        variance[0] = 0.0  # the origin is known, just as a tip is
        contrast, spread = np.zeros(len(tree)), np.zeros(len(tree))
        messages = _Messages(mean, variance, contrast, spread)
        _pass_up.over(len(tree))(tree.parent, length, messages)

        # Individuals that never diverged are one point.
        if contrast[height == 0].any():
            return -math.inf
        scored = np.flatnonzero((tree.in_degree > 0) & (height > 0))
        deviation = sigma * np.sqrt(spread[scored])
        grain = np.spacing(abs(mean[scored]) + np.max(abs(start)))
        if (coarse := deviation < _STEPS_IN_A_SPREAD * grain).any():
            raise ParameterError(
                f"the positions below {tree.name(scored[coarse.argmax()])} are "
                "rounded too coarsely for branches so short, with a standard deviation "
                f"of {deviation[coarse][0]:.3g}: leave out sigma, or use a larger c"
            )
        with np.errstate(over="ignore"):
            squares = (contrast[scored] / deviation) ** 2
        total -= float((squares / 2 + np.log(deviation * math.sqrt(math.tau))).sum())
    return total


class _Messages(NamedTuple):
    """What the tips below each vertex say of its position."""

    mean: Floats
    variance: Floats
    """Negative until the vertex has had a message."""
    contrast: Floats
    """The difference between the means that its two children sent."""
    spread: Floats
    """The variance of that difference."""


@kernel
def _pass_up(parent: Ints, length: Floats, messages: _Messages) -> None:
    """Send each vertex's message up its branch, and merge it with its sibling's."""
    mean, variance, contrast, spread = messages
    for v in range(len(parent) - 1, 0, -1):
        p, arriving = parent[v], variance[v] + length[v]
        if variance[p] < 0:
            mean[p], variance[p] = mean[v], arriving
        else:
            contrast[p], spread[p] = mean[v] - mean[p], variance[p] + arriving
            share = variance[p] / spread[p] if spread[p] > 0 else 0.0
            mean[p] += share * contrast[p]
            variance[p] = share * arriving


def _origin(tree: Rooted) -> Floats:
    column = tree.column("position")
    if column is None or column[0] is None:
        return np.zeros(1)
    return tree.positions(np.array([np.argmin(tree.in_degree), 0]), _NEED)[1]
