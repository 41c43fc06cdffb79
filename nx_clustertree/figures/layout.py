"""Where the vertices of a tree or a network go."""

import math
from collections.abc import Mapping
from datetime import tzinfo
from typing import Any, Literal, NamedTuple

import numpy as np

from ..core import checks
from ..core.checks import ParameterError
from ..core.compiled import compiled_loop
from ..core.runtime import collector_paused
from ..core.types import Floats, Ints
from ..growth.rules import recorded_rule
from ..trees.network import AnyGraph, Network, as_network
from ..trees.rooted import AnyTree, Rooted
from .rows import band_starts, fanned_rows, layered_rows
from .steps import Steps
from .tidy import CLUSTER_GAP, tidy_rows
from .values import Quantities, quantities

MAX_PLACED = 10**7
MAX_DRAWN = 10**6


class Placement(NamedTuple):
    points: Floats
    """An (x, y) for each vertex, in order of birth."""
    axis: str | None = None
    """What x measures, or None if it means nothing and has no axis."""
    is_tidy: bool = False
    """Whether the rows are `tidy_rows`, which leave room for rings."""
    zone: tzinfo | None = None
    """The time zone of x, if it is a date."""


def tree_layout(
    G: AnyGraph, kind: Literal["time", "step", "depth", "radial"] = "time"
) -> dict[Any, tuple[float, float]]:
    """Place a tree or forest with no edge crossing another, or a network in layers.

    Parameters
    ----------
    G : networkx graph or arrays
        Any forest or acyclic network of up to 10⁷ vertices and links.
    kind : {"time", "step", "depth", "radial"}, default "time"
        With "step", x is each vertex's ``step``, or its place in the order of birth
        if there are no steps. A date becomes matplotlib's number for it. With "depth",
        x is the length of the longest path to a root. "time" is "step" under the leaf
        rule and "depth" under the others. With no recorded rule, it is "step" for a
        network that has steps, and for a tree whose clusters each arrived in one step.
        With "radial" the distance from (0, 0) is the depth, or one more than that if
        there are several roots.

    Returns
    -------
    dict
        An (x, y) for each vertex, as ``nx.draw`` and `draw_clusters` take for `pos`.

    Raises
    ------
    ParameterError
        If `G` has a cycle or is too large, or `kind` is unknown.

    Notes
    -----
    Where each cluster of a tree keeps to one column, its members sit side by side in
    order of birth, and their parent is centred on them [1]_. Otherwise each leaf has a
    row of its own. Then the edge to a vertex born in its parent's step is upright, and
    may touch others.

    References
    ----------
    .. [1] E. M. Reingold and J. S. Tilford, "Tidier drawings of trees", IEEE
       Transactions on Software Engineering 7, 1981.

    Examples
    --------
    >>> G = nx.DiGraph([("b", "a"), ("c", "a")])
    >>> nxc.tree_layout(G, "depth")
    {'a': (0.0, 0.5), 'b': (1.0, 1.0), 'c': (1.0, 0.0)}
    >>> nxc.tree_layout(G, "step")
    {'a': (0.0, 0.0), 'b': (1.0, 1.0), 'c': (2.0, 0.0)}
    >>> G = nxc.cluster_free_tree(50, seed=1)
    >>> nx.draw(G, nxc.tree_layout(G, "radial"), node_size=20)
    """
    kind = checks.choice("kind", kind, ("time", "step", "depth", "radial"))
    net = read_network(G, MAX_PLACED)
    if kind == "radial":
        points = _radial(net)
    else:
        points = _in_columns(net, _axes(net)[0] if kind == "time" else kind).points
    with collector_paused():
        return dict(zip(net.labels, zip(*points.T.tolist(), strict=True), strict=True))


def read_tree(G: AnyTree) -> Rooted:
    _check_size(tree := Rooted(G), MAX_DRAWN)
    return tree


def read_network(G: AnyGraph, limit: int = MAX_DRAWN) -> Network:
    _check_size(net := as_network(G), limit)
    return net


def place(
    net: Network, pos: Mapping[Any, Any] | None = None, xlabel: str | None = None
) -> Placement:
    """The user's positions, or else the layout that runs from left to right."""
    if not (xlabel is None or isinstance(xlabel, str)):
        raise checks.refuse("xlabel", "None or a string", xlabel)
    placement = _in_columns(net, _axes(net)[0]) if pos is None else _given(net, pos)
    return placement if xlabel is None else placement._replace(axis=xlabel)


def edge_segments(target: Ints, points: Floats, source: Ints | None = None) -> Floats:
    """A line along each link, from its older end. A tree needs no `source`."""
    link = np.flatnonzero(target >= 0)
    newer = link if source is None else source[link]
    return np.stack([points[target[link]], points[newer]], axis=1)


def band_rows(parent: Ints, tips: Ints) -> Floats:
    """A row 0, 1, … for each leaf, and for any other the middle of its leaves."""
    return band_starts(parent, tips, np.argsort(parent, kind="stable")) + (tips - 1) / 2


def _check_size(net: Network, limit: int) -> None:
    for count, things in (len(net), "vertices"), ((net.target >= 0).sum(), "links"):
        if count > limit:
            raise ParameterError(f"G may have {limit:,} {things} here, not {count:,}")


def _axes(net: Network) -> tuple[str, ...]:
    """What x can measure, with the choice of ``kind="time"`` first."""
    if net.step is None:
        has_order = net.vertex_data.keys().isdisjoint({"step", "undated"})
        return ("depth", "step") if has_order else ("depth",)
    rule = recorded_rule(net.graph)
    by_step = rule.siblings_share_a_step if rule else "model" not in net.graph
    if by_step and net.is_forest:
        by_step = clusters_are_upright(net.target, _columns(net, "step")[0])
    return ("step", "depth") if by_step else ("depth", "step")


def _columns(net: Network, axis: str) -> tuple[Floats, str, tzinfo | None]:
    """Each vertex's x, the name of the axis, and its time zone if it is of dates."""
    if axis == "depth":
        return net.depth.astype(float), axis, None
    steps = Steps(net)
    return *steps.on_axis(), steps.zone


def _in_columns(net: Network, axis: str) -> Placement:
    (x, name, zone), target = _columns(net, axis), net.target
    is_tidy = net.is_forest and clusters_are_upright(target, x)
    if net.is_forest:
        rows = tidy_rows(target, x) if is_tidy else fanned_rows(target, x)
    else:
        rows = layered_rows(net.source[target >= 0], target[target >= 0], x)
    return Placement(np.column_stack([x, rows]), name, is_tidy, zone)


def clusters_are_upright(parent: Ints, x: Floats) -> bool:
    """Whether every cluster keeps to one column, to the right of its parent's."""
    of_a_sibling = np.empty(len(parent) + 1)
    of_a_sibling[parent] = x
    later = (parent < 0) | (x > x[parent])
    return bool((later & (x == of_a_sibling[parent])).all())


def _given(net: Network, pos: Mapping[Any, Any]) -> Placement:
    """The user's positions, with an axis if x is a date, the step or the depth."""
    points, zone = _checked_points(net, pos)
    if zone is not None:
        return Placement(points, "", zone=zone)
    for axis in _axes(net):
        if np.array_equal(points[:, 0], _columns(net, axis)[0]):
            ours = _in_columns(net, axis)
            is_ours = np.array_equal(points, ours.points)
            return ours if is_ours else ours._replace(points=points, is_tidy=False)
    return Placement(points)


def _checked_points(
    net: Network, pos: Mapping[Any, Any]
) -> tuple[Floats, tzinfo | None]:
    if not isinstance(pos, Mapping):
        raise checks.refuse("pos", "a dict with an (x, y) for each vertex", pos)
    given = [pos.get(label) for label in net.labels]
    if (checked := _as_points(given)) is not None:
        return checked
    for label, point in zip(net.labels, given, strict=True):
        if _as_points([point]) is None:
            allowed = "two finite numbers, or a date and a number"
            raise checks.refuse(f"pos[{checks.show(label)}]", allowed, point)
    raise ParameterError("the x values in pos must be all numbers or all dates")


def _as_points(given: list[Any]) -> tuple[Floats, tzinfo | None] | None:
    try:
        across, up = [x for x, _ in given], np.array([y for _, y in given], float)
    except (TypeError, ValueError, OverflowError):
        return None
    x, zone = quantities("the dates in pos", across) or Quantities(up * np.nan)
    points = np.column_stack([x, up])
    return (points, zone) if up.ndim == 1 and np.isfinite(points).all() else None


def _radial(net: Network) -> Floats:
    depth, rows = net.depth, _in_columns(net, "depth").points[:, 1]
    radius = depth + float((depth == 0).sum() > 1)
    angle = 2 * np.pi * rows / (rows.max(initial=0) + CLUSTER_GAP)
    if net.is_forest:
        order, circle_ends = (
            np.argsort(depth, kind="stable"),
            np.bincount(depth).cumsum(),
        )
        _rein_in.over(len(net) // 8)(net.target, order, circle_ends, radius, angle)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


@compiled_loop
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
