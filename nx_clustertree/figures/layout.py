"""Where the vertices of a tree go."""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from ..core import checks
from ..core.checks import ParameterError
from ..core.compiled import kernel
from ..core.runtime import collector_paused
from ..core.types import Floats, Ints
from ..growth.rules import recorded_rule
from ..trees.rooted import AnyTree, Rooted
from ..trees.walks import sum_from_root
from .tidy import CLUSTER_GAP, tidy_rows

MAX_PLACED = 10**7
MAX_DRAWN = 10**6


class Placement(NamedTuple):
    points: Floats
    """An (x, y) for each vertex, in order of birth."""
    axis: str | None
    """What x measures: "step", "depth", or None for a user's own positions."""


def tree_layout(
    G: AnyTree, kind: Literal["time", "radial"] = "time"
) -> dict[Any, tuple[float, float]]:
    """Place a tree or forest tidily, with no edge crossing another.

    The members of a cluster sit side by side, in order of birth.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest of up to 10⁷ vertices.
    kind : {"time", "radial"}, default "time"
        With "time" the tree grows from left to right, and each parent is centred on
        its children. x is the ``step`` in a leaf tree, whose clusters each arrive in
        one step, and otherwise the depth. With "radial" the distance from (0, 0) is
        the depth, or one more than that in a forest.

    Returns
    -------
    dict
        An (x, y) for each vertex, as ``nx.draw`` and `draw_clusters` take for `pos`.

    Raises
    ------
    ParameterError
        If `G` is not a forest or is too large, or `kind` is unknown.

    References
    ----------
    .. [1] E. M. Reingold and J. S. Tilford, "Tidier drawings of trees", IEEE
       Transactions on Software Engineering 7, 1981.

    Examples
    --------
    >>> nxc.tree_layout(nx.DiGraph([("b", "a"), ("c", "a")]))
    {'a': (0.0, 0.5), 'b': (1.0, 1.0), 'c': (1.0, 0.0)}
    >>> G = nxc.cluster_free_tree(50, seed=1)
    >>> nx.draw(G, nxc.tree_layout(G, "radial"), node_size=20)
    """
    kind = checks.choice("kind", kind, ("time", "radial"))
    tree = read_tree(G, MAX_PLACED)
    points = place(tree).points if kind == "time" else _radial(tree)
    with collector_paused():
        return dict(zip(tree.labels, zip(*points.T.tolist(), strict=True), strict=True))


def read_tree(G: AnyTree, limit: int = MAX_DRAWN) -> Rooted:
    tree = Rooted(G)
    if len(tree) > limit:
        raise ParameterError(f"G may have {limit:,} vertices here, not {len(tree):,}")
    return tree


def place(tree: Rooted, pos: Mapping[Any, Any] | None = None) -> Placement:
    """The user's positions, or else the layout that runs from left to right."""
    if pos is not None:
        return Placement(_checked_points(tree, pos), None)
    step = _cluster_steps(tree)
    x = tree.depth.astype(float) if step is None else step
    points = np.column_stack([x, tidy_rows(tree.parent, x)])
    return Placement(points, "depth" if step is None else "step")


def edge_segments(parent: Ints, points: Floats) -> Floats:
    """A line from its parent to each vertex that has one."""
    child = np.flatnonzero(parent >= 0)
    return np.stack([points[parent[child]], points[child]], axis=1)


def band_rows(parent: Ints, tips: Ints) -> Floats:
    """A row 0, 1, … for each leaf, and for any other the middle of its leaves."""
    order = np.argsort(parent, kind="stable")
    before = np.cumsum(tips[order]) - tips[order]
    eldest = np.searchsorted(parent[order], parent[order])
    offset = np.empty(len(parent))
    offset[order] = before - before[eldest]
    return sum_from_root(parent, offset) + (tips - 1) / 2


def _checked_points(tree: Rooted, pos: Mapping[Any, Any]) -> Floats:
    if not isinstance(pos, Mapping):
        raise checks.refuse("pos", "a dict with an (x, y) for each vertex", pos)
    points = np.empty((len(tree), 2))
    for v, label in enumerate(tree.labels):
        try:
            points[v, 0], points[v, 1] = pos.get(label, ())
        except (TypeError, ValueError, OverflowError):
            points[v] = np.nan
    if not (finite := np.isfinite(points).all(axis=1)).all():
        label = tree.labels[int(finite.argmin())]
        name = f"pos[{checks.show(label)}]"
        raise checks.refuse(name, "two finite numbers", pos.get(label))
    return points


def _cluster_steps(tree: Rooted) -> Floats | None:
    """The steps, if every cluster arrived in one step that is after its parent's."""
    rule = recorded_rule(tree.graph)
    could_share = rule.siblings_share_a_step if rule else "model" not in tree.graph
    if tree.step is None or not could_share:
        return None
    step = tree.step.astype(float)
    of_a_sibling = np.empty(len(tree) + 1)
    of_a_sibling[tree.parent] = step
    later = (tree.parent < 0) | (step > step[tree.parent])
    return step if (later & (step == of_a_sibling[tree.parent])).all() else None


def _radial(tree: Rooted) -> Floats:
    parent = tree.parent
    rows = tidy_rows(parent, tree.depth.astype(float))
    angle = 2 * np.pi * rows / (rows.max(initial=0) + CLUSTER_GAP)
    radius = tree.depth + float((parent < 0).sum() > 1)
    order = np.argsort(tree.depth, kind="stable")
    circle_ends = np.cumsum(np.bincount(tree.depth))
    _rein_in.over(len(tree))(parent, order, circle_ends, radius, angle)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


@kernel
def _rein_in(
    parent: Ints, order: Ints, circle_ends: Ints, radius: Floats, angle: Floats
) -> None:
    """Turn vertices towards their parents until no edge cuts the circle it leaves.

    `order` lists the vertices by depth, and `circle_ends` is where each depth ends in
    it. All of one circle go the same share of the way, which keeps them in order.
    """
    for depth in range(1, len(circle_ends)):
        circle = order[circle_ends[depth - 1] : circle_ends[depth]]
        inner = radius[circle[0]] - 1
        widest = 0.0
        for v in circle:
            widest = max(widest, abs(angle[v] - angle[parent[v]]))
        tangent = math.acos(inner / (inner + 1))
        if inner > 0 and widest > tangent:
            for v in circle:
                turn = angle[v] - angle[parent[v]]
                angle[v] = angle[parent[v]] + turn * tangent / widest
