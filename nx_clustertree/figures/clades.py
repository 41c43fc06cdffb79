"""Colours for a tree whose tips are what matter."""

from collections.abc import Sized
from typing import Any

import numpy as np
from matplotlib.colors import is_color_like, to_rgba

from ..core.types import Array, Ints
from ..trees.rooted import Rooted
from ..trees.walks import sum_from_root, sum_over_children, sum_over_subtree
from .clock import clock
from .layout import band_rows
from .styling import MISSING, Coloring, vertex_colors

MAX_CLADES = 6
_LEAST_SHARE = 0.02
"""A clade with a smaller share of the tips gets no colour."""


def clade_colors(tree: Rooted, node_color: Any, cmap: Any) -> Coloring | None:
    """As `vertex_colors`, but also "clade" or a value for each tip."""
    tips = np.flatnonzero(tree.in_degree == 0)
    is_name = isinstance(node_color, str)
    by_clade = is_name and node_color == "clade" and tree.column("clade") is None
    if by_clade:
        clade = _main_clades(tree).tolist()
        names = [f"clade {number}" if number else None for number in clade]
        node_color = dict(zip(tree.labels, names, strict=True))
    elif not is_name and _is_one_for_each(node_color, len(tips)):
        listed = tips if tree.order is None else tips[np.argsort(tree.order[tips])]
        node_color = {
            tree.labels[v]: x for v, x in zip(listed, node_color, strict=True)
        }
    coloring = vertex_colors(tree, node_color, cmap)
    if coloring is None or not len(tree):
        return None
    values = coloring.values
    is_blank = np.isnan(values) if values.ndim == 1 else _is_grey(values)
    speaker = _tip_to_follow(tree, tips, values)
    takes = is_blank & (speaker >= 0)
    values[takes] = values[speaker[takes]]
    grey = coloring.categories.pop("(missing)", None)
    if by_clade:  # their numbers would tell a reader nothing
        coloring.categories.clear()
    elif grey is not None and is_blank[tips].any():
        coloring.categories["(missing)"] = grey
    return coloring


def _is_grey(colors: Array) -> Array:
    return (colors == to_rgba(MISSING)).all(axis=1)


def _is_one_for_each(values: Any, count: int) -> bool:
    if hasattr(values, "items") or not np.iterable(values):
        return False
    if not isinstance(values, Sized) or len(values) != count or not count:
        return False
    # A pair such as ("red", 0.5) is one colour, whereas three numbers are three values.
    return count > 2 or not is_color_like(values)


def _tip_to_follow(tree: Rooted, tips: Ints, values: Array) -> Ints:
    """For each vertex, one of its tips if they all have the same value, or else −1."""
    size = tree.tip_counts
    first = (band_rows(tree.parent, size) - (size - 1) / 2).astype(np.int64)
    by_row = tips[np.argsort(first[tips])]
    rows = values[by_row].reshape(len(tips), -1)
    run = np.append(0, (rows[1:] != rows[:-1]).any(axis=1).cumsum())
    return np.where(run[first] == run[first + size - 1], by_row[first], -1)


def _main_clades(tree: Rooted) -> Ints:
    """Number the clades that part first from 1, by size. Other vertices get 0."""
    size, is_root = tree.tip_counts, tree.parent < 0
    is_large = size >= _LEAST_SHARE * size[is_root].sum()
    gain = sum_over_children(tree.parent, 1 * is_large) - 1
    forks = np.flatnonzero(gain > 0)
    forks = forks[np.argsort(-clock(tree, log_height=True)[0][forks], kind="stable")]
    # A fork is opened if there are colours for all its clades, or only one is in use.
    after = (is_large & is_root).sum() + gain[forks].cumsum()
    is_open = np.zeros(len(tree), np.int64)
    is_open[forks[(after <= MAX_CLADES) | (after - gain[forks] == 1)]] = 1
    is_whole = sum_over_subtree(tree.parent, is_open) == 0
    tops = np.flatnonzero(is_large & is_whole & (is_root | ~is_whole[tree.parent]))
    tops = tops[np.argsort(-size[tops], kind="stable")][:MAX_CLADES]
    number = np.zeros(len(tree), np.int64)
    number[tops] = np.arange(1, len(tops) + 1)
    return sum_from_root(tree.parent, number)
