"""A tree or a network, with its clusters ringed or coloured."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, to_hex, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..core import checks
from ..core.runtime import allows_underflow
from ..core.types import Floats, Ints
from ..trees.network import AnyGraph, Network
from ..trees.walks import sum_over_children
from . import style, styling
from .frame import Fitter, frame, link_opacity
from .labels import Labels
from .layout import Placement, clusters_are_upright, edge_segments, place, read_network
from .legend import add_legend, plain
from .sizes import SizeScale, short
from .styling import Coloring

_KINDS = {"leaf cluster": style.GREEN, "hybrid": style.ORANGE, "deep": style.BLUE}
_FILL = 0.2
_LEGIBLE_RING, _VISIBLE_RING = 4.0, 1.5  # points

Keys = list[tuple[Any, str | None]]
"""Legend handles, each with its label for when room is short, or None to drop it."""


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
    faces = styling.vertex_colors(net, node_color, cmap)
    strokes = styling.link_colors(G, net, edge_color, cmap)
    sizes = styling.vertex_sizes(net, node_size)
    texts = styling.vertex_labels(net, with_labels, labels)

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

    def entries(self, kinds_matter_most: bool) -> Keys:
        keys: Keys = []
        for name, color in (list(_KINDS.items())[kind] for kind in self.kinds):
            ring = Patch(fc=style.tint(self.ax, color, _FILL)[0], ec=color, label=name)
            handle = ring if self.rings else Line2D([], [], c=color, label=name)
            keys.append((handle, name if kinds_matter_most else None))
        for line in self.given.keys("") if self.given else []:
            line.set_linestyle("-")
            keys.append((line, str(line.get_label())))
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
        self.ax, self.given, self.name = ax, given, name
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

        # Masses have no hubs among them, so they need no great contrast.
        shows_hubs = name != "mass"
        self.scale = SizeScale(values, spread=10_000 if shows_hubs else 20)
        self.values = values
        self.hub = (2.0 if shows_hubs else 0.9) * mpl.rcParams["lines.markersize"]
        self.keyed = [] if name is None else self.scale.round_values()
        self.size_keys: list[Any] = []

    def entries(self) -> Keys:
        """Those for the sizes come last."""
        handles = self.given.keys() if self.given else []
        keys: Keys = [(handle, str(handle.get_label())) for handle in handles]
        hollow: dict[str, Any] = {"mfc": "none", "mew": 0.7}
        look = hollow if self.given else {"color": style.VERMILION}
        keys.append((style.key("root", "D", ms=4.5, **look), None))
        if self.has_hollows:
            keys.append((style.key("leaf", ms=5, **hollow), None))
        look = hollow if self.given else {"mew": 0.5}
        for i, value in enumerate(self.keyed):
            label = f"{plain(self.name)} {short(value)}"
            brief = label if i == 0 else short(value)
            keys.append(
                (style.key(label, **look), None if self.name == "mass" else brief)
            )
        return keys

    def resize(self, room: float) -> Floats:
        """Returns the width of each mark, from corner to corner for a diamond."""
        diameters = np.sqrt(self.values) if self.name is None else self._scaled(room)
        self.vertices.set_sizes(diameters[~self.is_root] ** 2)
        self.roots.set_sizes(diameters[self.is_root] ** 2)
        typical = float(np.median(diameters)) if len(diameters) else 0.0
        if self.given is None:
            self.vertices.set_linewidth(min(0.18 * typical, 0.7))
        else:  # an outline would hide the colour of a small dot
            self.vertices.set_linewidth(0.4 if typical >= 3 else 0)
        self.roots.set_linewidth(0 if self.given is None else 0.4)
        return diameters * np.where(self.is_root, np.sqrt(2), 1)

    def _scaled(self, room: float) -> Floats:
        page = style.size_in_points(self.ax)
        # In a crowd it is better for the largest to overflow than for all to vanish.
        dot_areas = 1 + (self.scale(self.values, 0.1) ** 2).sum()
        affordable = np.sqrt(0.04 * page.prod() / dot_areas)
        widest = max(0.56 * room, min(affordable, self.hub, page.min() / 14), 1.0)
        # It takes a larger dot to show a colour than to show that it is there.
        least = np.clip(0.15 * np.sqrt(page.prod() / (1 + len(self.values))), 1, 4)
        smallest = min(least / widest, 0.45 if self.given else 0.25)
        keyed = widest * self.scale(np.array(self.keyed), smallest)
        for key, diameter in zip(self.size_keys, keyed, strict=False):
            key.set_markersize(diameter)
        diameters = widest * self.scale(self.values, smallest)
        # A few roots are worth seeing even in a crowd. A diamond of width 0.89 has the
        # area of a dot of width 1.
        least_root = min(5.0, page.min() / 30) if self.is_root.sum() <= 20 else 2.0
        return np.where(self.is_root, (0.89 * diameters).clip(least_root), diameters)


class _Marks(NamedTuple):
    """The parts of one drawing."""

    links: _Links
    dots: _Dots
    labels: Labels

    def add_legend(self, ax: Axes) -> None:
        keys = self.dots.entries()
        # Edges that are coloured as their vertices are need no keys of their own.
        shown = {(h.get_label(), to_hex(h.get_color())) for h, _ in keys}
        keys[:0] = [
            (h, brief)
            for h, brief in self.links.entries(self.dots.name in ("mass", None))
            if isinstance(h, Patch)
            or (h.get_label(), to_hex(h.get_color())) not in shown
        ]
        if len(keys) == 1 and self.dots.given is not None:
            return  # a diamond alone needs no explaining
        handles, brief = zip(*keys, strict=True)
        legend = add_legend(ax, handles, brief=brief, above=True)
        # The legend draws copies of the handles, and it is those that must be resized.
        self.dots.size_keys = legend.legend_handles[len(keys) - len(self.dots.keyed) :]

    def resize(self, room: float) -> None:
        ring_radius = self.links.resize(room)
        self.labels.place(self.dots.resize(room) / 2, ring_radius)
