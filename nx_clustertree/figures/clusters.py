"""A tree with its clusters ringed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from ..core import checks
from ..core.runtime import allows_underflow
from ..core.types import Floats
from ..trees.rooted import AnyTree, Rooted
from ..trees.walks import sum_over_children
from . import style
from .frame import Fitter, frame
from .layout import edge_segments, place, read_tree

_KINDS = {"leaf cluster": style.GREEN, "hybrid": style.ORANGE, "deep": style.BLUE}
_FILL = 0.2
_LEGIBLE_RING, _VISIBLE_RING = 4.0, 1.5  # points


@allows_underflow
def draw_clusters(
    G: AnyTree,
    *,
    pos: Mapping[Any, Any] | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a tree with a ring around each cluster, as in Figure 2 of [1]_.

    A ring is green if its cluster holds only leaves, blue if only deep vertices, and
    orange if both. Leaves are hollow and roots are diamonds. A vertex's area shows its
    ``mass``, on a log scale if the masses span decades. Marks shrink to fit the axes,
    and where the rings become too small to see, the edges take their colours.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest of up to 10⁶ vertices.
    pos : dict, optional
        An (x, y) for each vertex. The default is ``tree_layout(G)``, in which no ring
        touches another or encloses a stranger. Positions that are about as wide as
        they are tall, as radial ones are, keep their proportions.
    legend : bool, default True
        Whether to explain the colours and sizes.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If `G` is not a forest or is too large, a mass is negative, or `pos` lacks a
        vertex.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> ax = nxc.draw_clusters(nxc.cluster_leaf_tree(40, seed=1))
    >>> ax.get_xlabel()
    'step'
    >>> ax.figure.savefig("clusters.pdf")
    """
    legend = checks.flag("legend", legend)
    tree = read_tree(G)
    placement = place(tree, pos)
    mass = tree.optional("mass")

    ax = style.axes(ax)
    marks = _Marks(ax, tree, placement.points, mass)
    frame(ax, placement)
    if legend and len(tree):
        marks.add_legend(ax)
    Fitter(ax, placement, marks.resize)
    return ax


def _ring_spines(tree: Rooted, points: Floats) -> list[Floats]:
    """For each cluster, a line through its members as they fan out from its vertex."""
    member = np.flatnonzero(tree.parent >= 0)
    owner = tree.parent[member]
    spot = points @ np.array([1, 1j])
    heading = sum_over_children(tree.parent, spot - spot[tree.parent])
    bearing = np.angle((spot[member] - spot[owner]) * heading[owner].conj())
    # Renderers skip a line of no length, so each member gets a very short one.
    nudge = np.array([[0, -1e-9], [0, 1e-9]]) * abs(points).max(initial=1e-300)
    line = (points[member[np.lexsort([bearing, owner])], None] + nudge).reshape(-1, 2)
    return np.split(line, 2 * tree.in_degree[tree.in_degree > 0].cumsum())[:-1]


class _Marks:
    """The collections of one drawing."""

    def __init__(self, ax: Axes, tree: Rooted, points: Floats, mass: Floats) -> None:
        is_root = tree.parent < 0
        # Each cluster's place in `_KINDS`.
        kinds = 1 * (tree.leaf_children < tree.in_degree) + (tree.leaf_children == 0)
        self.kinds = np.unique(kinds[tree.in_degree > 0])
        color = to_rgba_array(list(_KINDS.values()))[kinds]
        self.grey = style.tint(ax, style.ink(), 0.55)
        self.edge_colors: Any = color[tree.parent[~is_root]]

        # A ring is a thick line under a thinner, paler one: round at any aspect ratio.
        spines, color = _ring_spines(tree, points), color[tree.in_degree > 0]
        pale = style.tint(ax, color, _FILL)
        segments = edge_segments(tree.parent, points)
        self.rings = style.lines(ax, spines, colors=color, gid="rings", **style.ROUND)
        self.fills = style.lines(ax, spines, colors=pale, **style.ROUND)
        self.edges = style.lines(ax, segments, gid="edges", **style.ROUND)

        filled = (tree.in_degree[~is_root] > 0).astype(int)
        faces = np.vstack([style.tint(ax, style.ink(), x) for x in (0, 0.85)])[filled]
        self.vertices = style.dots(ax, points[~is_root], "vertices", c=faces)
        self.roots = style.dots(
            ax, points[is_root], "roots", color=style.VERMILION, marker="D", zorder=4
        )
        self.vertices.set_edgecolor(style.tint(ax, style.ink(), 0.85))
        self.scale = _MassScale(mass)
        size = self.scale(mass)
        self.vertex_size, self.root_size = size[~is_root], size[is_root]
        # In a crowd it is better for the heaviest to overflow than for all to vanish.
        typical = np.median(size) if len(tree) else 1
        self.least_widest = np.clip(26 / np.sqrt(len(tree) + 1) / typical, 1.0, 5.5)
        self.keys: list[tuple[Any, float]] = []

    def add_legend(self, ax: Axes) -> None:
        handles: list[Any] = [
            Patch(fc=style.tint(ax, color, _FILL)[0], ec=color, label=name)
            for kind, (name, color) in enumerate(_KINDS.items())
            if kind in self.kinds
        ]
        handles.append(style.key("root", "D", color=style.VERMILION, ms=5))
        if len(self.vertex_size):
            handles.append(style.key("leaf", mfc="none", ms=5, mew=0.7))
        masses = self.scale.round_masses()
        labels = [f"mass {_short(mass)}" for mass in masses]
        handles += [style.key(label, mew=0.5) for label in labels]
        # The legend draws copies of the handles, and it is those that must be resized.
        legend: Any = style.legend_above(ax, handles)
        copies = {handle.get_label(): handle for handle in legend.legend_handles}
        sizes = self.scale(np.array(masses))
        self.keys = [(copies[k], size) for k, size in zip(labels, sizes, strict=True)]

    def resize(self, room: float) -> None:
        ring = 0.92 * room
        self.rings.set_linewidth(ring)
        self.fills.set_linewidth(ring - 2 * min(0.1 * ring, 0.9))
        legible = ring >= _LEGIBLE_RING
        self.rings.set_visible(ring >= _VISIBLE_RING)
        self.fills.set_visible(ring >= _VISIBLE_RING)
        self.edges.set_color(self.grey if legible else self.edge_colors)
        self.edges.set_linewidth(np.clip(0.08 * room, 0.45, 1.0))

        widest = max(0.56 * room, self.least_widest)
        self.vertices.set_sizes((widest * self.vertex_size) ** 2)
        self.vertices.set_linewidth(min(0.08 * widest, 0.7))
        # A few roots are worth seeing even in a crowd.
        least = 5.0 if len(self.root_size) <= 20 else 2.0
        self.roots.set_sizes((widest * self.root_size).clip(least) ** 2)
        self.roots.set_linewidth(0)
        for handle, size in self.keys:
            handle.set_markersize(widest * size)


class _MassScale:
    """Diameters from `SMALLEST` to 1 for masses, which may be 0, infinite or missing.

    Area is in proportion to mass, unless the heaviest vertex would then dwarf the
    typical one: in that case the diameter follows the logarithm, from the lower
    quartile up.
    """

    SMALLEST = 0.25

    def __init__(self, mass: Floats) -> None:
        known = mass[(mass > 0) & (mass < np.inf)]
        known = known if known.size else np.ones(1)
        self._uniform = len(np.unique(mass[~np.isnan(mass)])) <= 1
        self._high = float(known.max())
        self._log = self._high / 20 > np.median(known)
        # Masses of small shape trail off for decades, and would use up the scale.
        self._low = float(np.quantile(known, 0.25 if self._log else 0))

    def __call__(self, mass: Floats) -> Floats:
        if self._uniform:
            return np.full(len(mass), 0.75)
        mass = np.nan_to_num(mass, posinf=self._high)
        if not self._log:
            return np.sqrt(mass / self._high).clip(self.SMALLEST)
        ends = np.log([self._low, self._high])
        return np.interp(np.log(mass.clip(self._low)), ends, [self.SMALLEST, 1])

    def round_masses(self) -> list[float]:
        """A few that span the scale, for a legend."""
        if self._uniform:
            return []
        if self._log:
            ends = np.ceil(np.log10(self._low)), np.floor(np.log10(self._high))
            return (10 ** np.unique(np.linspace(*ends, 3).round())).tolist()
        low = max(self._low, self._high * self.SMALLEST**2)
        return sorted({float(f"{x:.1g}") for x in np.geomspace(low, self._high, 3)})


def _short(mass: float) -> str:
    """A mass that has one significant figure."""
    if 1e-3 <= mass < 1e4:
        return f"{mass:g}"
    digit, power = f"{mass:.0e}".split("e")
    factor = "" if digit == "1" else rf"{digit} \times "
    return f"${factor}10^{{{int(power)}}}$"
