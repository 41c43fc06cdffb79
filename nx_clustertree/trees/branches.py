"""The attributes of diffusion trees and phylogenies."""

import numpy as np

from ..core.checks import ParameterError, refuse
from ..core.types import Floats, Ints
from .columns import to_values
from .rooted import Rooted
from .walks import sum_from_root

NOISE = 1e-9
"""The share of a tree's height that arithmetic alone may add to a length, or take."""


def named(tree: Rooted, v: int | np.integer) -> str:
    """A vertex for a message, with the name by which its file knows it or its clade."""
    names = tree.column("name")
    if names is None:
        return tree.name(v)
    if names[v] is not None:
        return f"{tree.name(v)} ({str(names[v])!r})"
    below = sum_from_root(tree.parent, (np.arange(len(tree)) == v).astype(np.int64))
    name = next((name for name in names[below > 0] if name is not None), None)
    return tree.name(v) + ("" if name is None else f" (above {str(name)!r})")


def without_negative_noise(parent: Ints, length: Floats) -> Floats:
    """Programs that subtract heights leave lengths such as −1e-13 where 0 is meant."""
    if not (negative := length < 0).any():
        return length
    height = sum_from_root(parent, np.fmax(length, 0)).max()
    return np.where(negative & (length >= -NOISE * height), 0.0, length)


def checked_lengths(tree: Rooted, length: Floats) -> Floats:
    """The branch above each vertex, which is 0 at a root and NaN if it is missing."""
    length = np.where(tree.parent >= 0, length, 0.0)
    length = without_negative_noise(tree.parent, length)
    if (bad := (length < 0) | (length == np.inf)).any():
        name = f"the length of the branch above {named(tree, bad.argmax())}"
        raise refuse(name, "finite and 0 or more", length[bad.argmax()])
    return length


def positions(tree: Rooted, vertices: Ints, need: str) -> Floats:
    """One row of coordinates for each of `vertices`. `need` begins the error."""
    column = tree.column("position")
    column = np.full(len(vertices), None) if column is None else column[vertices]
    if column.dtype.kind not in "iuf":
        rows = [_coordinates(value) for value in to_values(column)]
        blank = np.full(len(rows[0]), np.nan)
        column = np.array([row if len(row) == len(blank) else blank for row in rows])
    table = column.astype(float).reshape(len(vertices), -1)
    if not (good := np.isfinite(table).all(axis=1)).all():
        raise ParameterError(
            f"{need}, each with the same number of finite coordinates, unlike that of "
            + named(tree, vertices[good.argmin()])
        )
    return table


def _coordinates(value: object) -> Floats:
    try:
        return np.asarray(value, float).ravel()
    except (TypeError, ValueError):
        return np.full(1, np.nan)
