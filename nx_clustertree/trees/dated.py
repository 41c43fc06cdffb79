"""Trees whose branches have lengths."""

import numpy as np

from ..core.checks import ParameterError, refuse
from ..core.compiled import compiled_loop
from ..core.types import Floats, Ints
from .rooted import Rooted
from .walks import sum_from_root

NOISE = 1e-9
"""The share of a tree's height that arithmetic alone may add to a length, or take."""

ROUNDING = 0.003
"""The share of a tree's height by which rounded lengths may disagree."""


def require_one_tree(tree: Rooted) -> None:
    if len(roots := np.flatnonzero(tree.parent < 0)) > 1:
        second = tree.name(roots[1])
        raise ParameterError(f"G must be one tree, but {second} is a second root")
    if not len(tree):
        raise ParameterError("G must be one tree, but it is empty")


def without_negative_noise(parent: Ints, length: Floats) -> Floats:
    """Programs that subtract heights leave lengths such as −1e-13 where 0 is meant."""
    if not (negative := length < 0).any():
        return length
    height = sum_from_root(parent, np.fmax(length, 0)).max()
    return np.where(negative & (length >= -NOISE * height), 0.0, length)


def checked_lengths(tree: Rooted, length: Floats, signed: bool = False) -> Floats:
    """The branch above each vertex, which is 0 at a root and NaN if it is missing."""
    length = without_negative_noise(tree.parent, np.where(tree.parent >= 0, length, 0))
    if (bad := np.isinf(length) | ((length < 0) & (not signed))).any():
        name = f"the length of the branch above {tree.name(bad.argmax())}"
        allowed = "finite" if signed else "finite and 0 or more"
        raise refuse(name, allowed, length[bad.argmax()])
    return length


def heights_from_tips(parent: Ints, length: Floats) -> Floats:
    """The longest way down to a tip. Adding upward keeps tiny heights precise."""
    height = np.zeros(len(parent))
    _raise_parents.over(len(parent) // 6)(parent, np.ascontiguousarray(length), height)
    return height


@compiled_loop
def _raise_parents(parent: Ints, length: Floats, height: Floats) -> None:
    """Go from last to first, raising each parent to at least its child's branch."""
    for v in range(len(parent) - 1, 0, -1):
        if parent[v] >= 0:
            height[parent[v]] = max(height[parent[v]], height[v] + length[v])


def heights_from_lengths(parent: Ints, length: Floats, tolerance: float) -> Floats:
    """Heights above the furthest tip, or above all if they are level to `tolerance`.

    Subtracting depths would lose tiny heights. So each vertex is instead lifted from
    its longest way down, by as much as the paths through it fall short of the longest.
    """
    height = heights_from_tips(parent, length)
    top = height[parent < 0].max(initial=0)
    above = np.where(parent >= 0, height[parent], top)
    shortfall = above - (height + length)
    lift = sum_from_root(parent, np.where(shortfall > NOISE * above, shortfall, 0))
    return height + lift if (lift > tolerance * top).any() else height


def dates(tree: Rooted, advice: str) -> tuple[Floats, Floats] | None:
    """The lengths and heights of one tree whose tips are level, if it has either.

    `advice` tells the user how to do without them.
    """
    length, stored = tree.numbers("length", edge=True), tree.numbers("height")
    if length is None:
        if stored is None:
            return None
        stored = tree.require("height", "though other vertices do")
        length = stored[tree.parent] - stored
    length = checked_lengths(tree, length)
    if (missing := np.isnan(length)).any():
        raise ParameterError(
            f"the branch above {tree.name(missing.argmax())} has no 'length': give "
            f"it one, or {advice}"
        )
    _check_tips_are_level(tree, length, advice)
    height = heights_from_tips(tree.parent, length)
    if stored is not None:
        mismatch = abs(stored - stored[0] + height[0] - height) > ROUNDING * height[0]
        if mismatch.any():
            raise ParameterError(
                f"the 'height' of {tree.name(mismatch.argmax())} does not match the "
                "lengths of the branches: update the heights, or delete them"
            )
    return length, height


def _check_tips_are_level(tree: Rooted, length: Floats, advice: str) -> None:
    tips = np.flatnonzero(tree.in_degree == 0)
    depth = sum_from_root(tree.parent, length)[tips]
    if np.ptp(depth) > ROUNDING * depth.max():
        usual = np.median(depth)
        worst = abs(depth - usual).argmax()
        raise ParameterError(
            f"the tips must be equally far from the root, to {ROUNDING:.1%}, but "
            f"{tree.name(tips[worst])} is at {depth[worst]:.6g} and the median tip "
            f"at {usual:.6g}: date the tree (make it ultrametric), or {advice}"
        )
