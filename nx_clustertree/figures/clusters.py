"""A tree or a network, with its clusters ringed or coloured."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..core import checks
from ..core.runtime import allows_underflow
from ..core.types import Floats, Ints
from ..trees.network import AnyGraph, Network
from ..trees.walks import sum_over_children
from . import style
from .frame import Fitter, frame, link_opacity
from .labels import Labels
from .layout import Placement, clusters_are_upright, edge_segments, place, read_network
from .legend import Key, Rank, add_keys
from .sizes import DotSizes
from .styling import Coloring, category_keys, checked_styling

_KINDS = {"leaf cluster": style.GREEN, "hybrid": style.ORANGE, "deep": style.BLUE}
_FILL = 0.2
_LEGIBLE_RING, _VISIBLE_RING = 4.0, 1.5  # points


@allows_underflow
def draw_clusters(
    G: AnyGraph,
    *,
    pos: Mapping[Any, Any] | None = None,
    xlabel: str | None = None,
    node_color: Any = None,
    node_size: Any = None,
    edge_color: Any = None,
    cmap: str | Colormap | None = None,
    with_labels: bool = False,
    labels: Mapping[Any, Any] | str | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a tree with a ring around each cluster, as in Figure 2 of [1]_.

    A ring is green if its cluster holds only leaves, blue if only deep vertices, and
    orange if both. Leaves are hollow and roots are diamonds. Marks shrink to fit the
    axes. Where rings would overlap, as in a network, or be too small to see, the edges
    take their colours.

    Parameters
    ----------
    G : networkx graph or arrays
        Any forest or acyclic network of up to 10⁶ vertices and links.
    pos : dict, optional
        An (x, y) for each vertex. The default is ``tree_layout(G)``, in which no ring
        touches another or encloses a stranger. x has an axis if it is the step, the
        depth or a date. Other positions keep their proportions if they are about as
        wide as they are tall, as radial ones are.
    xlabel : str, optional
        A name for the x axis, which is then shown whatever `pos` is.
    node_color : colour, sequence, dict or str, optional
        One colour, the name of an attribute, or a value for each vertex in G's order.
        Values are colours, numbers for `cmap`, or categories, which get a legend. For
        numbers, ``ax.collections[-1]`` is the artist that ``colorbar`` takes.
    node_size : number, sequence, dict or str, optional
        Areas in points², or the name of an attribute, which is scaled to fit and gets
        a legend. The default is ``"mass"``. To see the hubs, use ``"cluster_mass"`` or
        ``"in_degree"``.
    edge_color : colour, sequence or str, optional
        As `node_color`, in the order of ``G.edges``. A name is that of an edge
        attribute, or else of an attribute of the vertex at the newer end.
    cmap : str or matplotlib.colors.Colormap, optional
        For the numbers or categories in `node_color` and `edge_color`.
    with_labels : bool, default False
        Whether to write each vertex's label beside it.
    labels : dict or str, optional
        What to write in place of that: text for some of the vertices, which may be
        mathtext, or the name of an attribute, which is shown as it is.
    legend : bool, default True
        Whether to explain the colours and sizes, if there is room.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If `G` has a cycle or is too large, a size is negative, `pos` lacks a vertex,
        or a styling keyword names no attribute or has the wrong number of values.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> G = nxc.cluster_leaf_tree(40, seed=1)
    >>> ax = nxc.draw_clusters(G, node_color="step", node_size="cluster_mass")
    >>> bar = ax.figure.colorbar(ax.collections[-1], label="step")
    >>> ax.figure.savefig("clusters.pdf")
    """
    legend = checks.flag("legend", legend)
    net = read_network(G)
    placement = place(net, pos, xlabel)
    faces, strokes, sizes, texts = checked_styling(
        G, net, node_color, node_size, edge_color, cmap, with_labels, labels
    )
    sizes = sizes or (net.optional("mass"), "mass")

    ax = style.axes(ax)
    frame(ax, placement)
    # Two schemes of colour in one drawing could not be told apart.
    is_grey = any(colors is not None and colors.varies for colors in (faces, strokes))
    links = _Links(ax, net, placement, strokes, is_grey)
    dots = _Dots(ax, net, placement.points, faces, *sizes)
    marks = _Marks(links, dots, Labels(ax, net, placement.points, *texts))
    fitter = Fitter(ax, placement, marks.resize)
    if legend and len(net):
        marks.add_legend(ax)
        fitter.fit()
    return ax


class _Links:
    """The edges, and the rings or colours that show the clusters."""

    def __init__(
        self, ax: Axes, net: Network, placement: Placement, given: Coloring | None,
        is_grey: bool,
    ) -> None:  # fmt: skip
        self.ax, self.given, self.crosses = ax, given, not net.is_forest
        points, real = placement.points, net.target >= 0
        is_leaf = net.in_degree == 0
        leaves = np.bincount(net.target[real], is_leaf[net.source[real]], len(net))
        kind = 1 * (leaves < net.in_degree) + (leaves == 0)  # its place in `_KINDS`
        self.grey = style.tint(ax, style.ink(), 0.55)
        palette = [style.tint(ax, style.ink(), 0.4)[0]] * 3 if is_grey else None
        color = to_rgba_array(palette or list(_KINDS.values()))[kind]
        self.cluster_colors: Any = color[net.target[real]]

        self.rings = []
        if _can_be_ringed(net, placement):
            # A ring is a thick line under a thinner, paler one: round at any aspect.
            spines, color = _ring_spines(net.target, points), color[~is_leaf]
            pale = style.tint(ax, color, _FILL)
            self.rings = [
                style.lines(ax, spines, colors=color, gid="rings", **style.ROUND),
                style.lines(ax, spines, colors=pale, **style.ROUND),
            ]
        is_shown = not is_grey and (self.rings or given is None)
        self.kinds = np.unique(kind[~is_leaf]).tolist() if is_shown else []
        self.segments = edge_segments(net.target, points, net.source)
        self.edges = style.lines(ax, self.segments, gid="edges", **style.ROUND)
        if given is not None:
            given.paint(self.edges)

    def keys(self, rank: Rank) -> list[Key]:
        keys = []
        for name, color in (list(_KINDS.items())[kind] for kind in self.kinds):
            ring = Patch(fc=style.tint(self.ax, color, _FILL)[0], ec=color, label=name)
            handle = ring if self.rings else Line2D([], [], c=color, label=name)
            keys.append(Key(handle, rank))
        return keys

    def resize(self, room: float) -> float:
        """Returns the radius of the rings, if they are large enough to matter."""
        ring = 0.92 * room
        widths = ring, ring - 2 * min(0.1 * ring, 0.9)
        for lines, width in zip(self.rings, widths, strict=False):
            lines.set(linewidth=width, visible=ring >= _VISIBLE_RING)
        is_legible = bool(self.rings) and ring >= _LEGIBLE_RING
        width = float(np.clip(0.08 * room, 0.45, 0.7 if self.crosses else 1.0))
        self.edges.set_linewidth(width)
        if self.given is None:
            self.edges.set_color(self.grey if is_legible else self.cluster_colors)
            if self.crosses:
                self.edges.set_alpha(link_opacity(self.ax, self.segments, width))
        return ring / 2 if is_legible else 0.0


def _can_be_ringed(net: Network, placement: Placement) -> bool:
    """Rings would overlap in a network, or with clusters strung out along an axis."""
    if not net.is_forest or placement.axis is None:
        return net.is_forest
    return clusters_are_upright(net.target, placement.points[:, 0])


def _ring_spines(parent: Ints, points: Floats) -> list[Floats]:
    """For each cluster, a line through its members as they fan out from its vertex."""
    member = np.flatnonzero(parent >= 0)
    owner = parent[member]
    spot = points @ np.array([1, 1j])
    heading = sum_over_children(parent, spot - spot[parent])
    bearing = np.angle((spot[member] - spot[owner]) * heading[owner].conj())
    # Renderers skip a line of no length, so each member gets a very short one.
    nudge = np.array([[0, -1e-9], [0, 1e-9]]) * abs(points).max(initial=1e-300)
    line = (points[member[np.lexsort([bearing, owner])], None] + nudge).reshape(-1, 2)
    return np.split(line, 2 * np.unique(owner, return_counts=True)[1].cumsum())[:-1]


class _Dots:
    """The vertices. `values` are those of the attribute `name`, or else areas."""

    def __init__(
        self, ax: Axes, net: Network, points: Floats, given: Coloring | None,
        values: Floats, name: str | None,
    ) -> None:  # fmt: skip
        self.ax, self.given = ax, given
        self.is_root = is_root = net.depth == 0
        self.roots = style.dots(ax, points[is_root], "roots", marker="D", zorder=4)
        self.vertices = style.dots(ax, points[~is_root], "vertices")
        paper, self.ink = (style.tint(ax, style.ink(), x) for x in (0, 0.85))
        self.has_hollows = given is None and not is_root.all()
        if given is None:
            filled = 1 * (net.in_degree[~is_root] > 0)
            self.vertices.set(facecolor=np.vstack([paper, self.ink])[filled])
            self.roots.set_color(style.VERMILION)
        else:
            given.paint(self.roots, is_root)
            given.paint(self.vertices, ~is_root)
            self.roots.set_edgecolor(self.ink)
        self.vertices.set_edgecolor(self.ink)
        self.sizes = DotSizes(ax, values, name, given is not None)

    def keys(self) -> list[Key]:
        """Those for the sizes come last."""
        hollow: dict[str, Any] = {"mfc": "none", "mew": 0.7}
        look = hollow if self.given else {"color": style.VERMILION}
        keys = [Key(style.key("root", "D", ms=4.5, **look), Rank.MINOR)]
        if self.has_hollows:
            keys.append(Key(style.key("leaf", ms=5, **hollow), Rank.MINOR))
        return keys + self.sizes.keys()

    def resize(self, room: float) -> Floats:
        """Returns the width of each mark, from corner to corner for a diamond."""
        diameters = self.sizes.diameters(room)
        if self.sizes.name is not None:
            # A diamond of width 0.89 has the area of a dot of width 1.
            diamonds = (0.89 * diameters).clip(self._least_root())
            diameters = np.where(self.is_root, diamonds, diameters)
        self.vertices.set_sizes(diameters[~self.is_root] ** 2)
        self.roots.set_sizes(diameters[self.is_root] ** 2)
        typical = float(np.median(diameters)) if len(diameters) else 0.0
        if self.given is None:
            self.vertices.set_linewidth(min(0.18 * typical, 0.7))
            self.roots.set_linewidth(0)
        else:  # an outline would hide the colour of a small dot
            for marks in self.vertices, self.roots:
                marks.set_linewidth(0.4 if typical >= 3 else 0)
        return diameters * np.where(self.is_root, np.sqrt(2), 1)

    def _least_root(self) -> float:
        """Roots are worth seeing even in a crowd, but must not pass for its hubs."""
        if self.is_root.sum() > 20:
            return 0.0 if self.sizes.keyed else 2.0
        if self.sizes.keyed and self.sizes.name != "mass":
            return 0.0
        return min(5.0, style.size_in_points(self.ax).min() / 30)


class _Marks(NamedTuple):
    """The parts of one drawing."""

    links: _Links
    dots: _Dots
    labels: Labels

    def add_legend(self, ax: Axes) -> None:
        links, dots = self.links, self.dots
        rank = Rank.USEFUL if dots.sizes.name in ("mass", None) else Rank.MINOR
        keys = links.keys(rank) + category_keys(dots.given, links.given) + dots.keys()
        if len(keys) > 1 or dots.given is None:  # a diamond alone needs no explaining
            dots.sizes.follow(add_keys(ax, keys, above=True))

    def resize(self, room: float) -> None:
        ring_radius = self.links.resize(room)
        self.labels.place(self.dots.resize(room) / 2, ring_radius)
