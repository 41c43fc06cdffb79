"""Diffusion trees and dated phylogenies."""

from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..core.types import Floats
from ..trees.rooted import AnyTree, Rooted
from . import style
from .before_draw import BeforeDraw
from .branches import Branches
from .clades import clade_colors
from .clock import clock, span_clock, use_log_axis
from .layout import band_rows, edge_segments, read_tree

_COORDINATES_NEEDED = {"dendrogram": 0, "paths": 1, "plane": 2, "points": 1}
_SMALLEST_FONT = 4.5


@allows_underflow
def draw_diffusion_tree(
    G: AnyTree,
    *,
    kind: Literal["paths", "plane", "points", "dendrogram"] | None = None,
    log_height: bool = False,
    node_color: Any = None,
    cmap: Any = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a diffusion tree or a phylogeny, with wider lines where more have passed.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest of up to 10⁶ vertices, with forks of any size. Branches are
        drawn by their ``length`` if all have one, or else by the vertices' ``height``,
        or by depth. A branch of negative length runs backwards.
    kind : {"paths", "plane", "points", "dendrogram"}, optional
        "paths" is the first coordinate of ``position`` against time, and "plane" the
        second against the first. "points" shows the tips alone, and only they need a
        ``position``. A "dendrogram" gives each tip a row, with its ``name`` if there
        is room. The default is "paths" for one coordinate, "plane" for two, and
        otherwise "dendrogram".
    log_height : bool, default False
        Show height (1 − time) on a log axis, to spread out the splits that crowd near
        time 1. Height 0 is put at the end of the axis.
    node_color : colour, str, sequence or dict, optional
        One colour, the name of an attribute, or a colour, number or category for each
        vertex or for each tip. "clade" colours the main clades, up to six, unless an
        attribute has that name. A branch has the colour of its lower end, and a fork
        that was given none takes that of its tips if they all agree.
    cmap : matplotlib colormap or str, optional
        For a `node_color` of numbers or categories.
    legend : bool, default True
        Whether to explain the categories, or else the widths, where there is room.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If `G` is not a forest, is too large, has an infinite length or lacks the
        coordinates that `kind` needs, if `log_height` is asked of a kind with no time
        axis, or if `node_color` does not match `G`.

    Examples
    --------
    >>> G = nxc.dirichlet_diffusion_tree(100, seed=1)
    >>> ax = nxc.draw_diffusion_tree(G, node_color="clade")
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('time', 'position')
    """
    log_height = checks.flag("log_height", log_height)
    legend = checks.flag("legend", legend)
    if kind is not None:
        checks.choice("kind", kind, _COORDINATES_NEEDED)
    tree = read_tree(G)
    position = _positions(tree, kind)
    dim = position.shape[1]
    kind = _checked_kind(kind, dim, log_height)
    coloring = clade_colors(tree, node_color, cmap)
    has_clock = kind in ("paths", "dendrogram")
    has_rows = kind == "dendrogram" or (kind == "points" and dim == 1)
    first = "position" if dim == 1 else "position[0]"
    x, x_label = clock(tree, log_height) if has_clock else (position[:, 0], first)
    if has_rows:
        y = -band_rows(tree.parent, tree.tip_counts)
    else:
        y = position[:, 0 if has_clock else 1]

    ax = style.axes(ax)
    points = np.column_stack([use_log_axis(ax, x) if log_height else x, y])
    lines = _branch_lines(edge_segments(tree.parent, points), kind, log_height)
    branches = Branches(ax, tree, points, lines, kind, coloring)
    ax.set_xlabel(x_label)
    if has_rows:
        style.keep_only_x_axis(ax)
    else:
        ax.set_ylabel(first if has_clock else "position[1]")
    if has_clock:
        span_clock(ax, points[:, 0], falling=x_label.startswith("height"))
        # Or a first split with no stem, and the dots of the tips, are cut in half.
        _widen(ax, 0.01 * has_rows, 0.015 * (coloring is not None))
    elif not has_rows:
        view = ax.viewLim
        style.set_view(ax, view.get_points().mean(axis=0), np.full(2, max(view.size)))
        ax.set_aspect("equal")
    BeforeDraw(ax, branches.resize)
    if legend:
        branches.add_legend()
    if kind == "dendrogram":
        _name_tips(ax, tree, points)
    return ax


def _positions(tree: Rooted, kind: str | None) -> Floats:
    """A row of coordinates for each vertex. Those that are not drawn have NaN."""
    if kind == "dendrogram" or not len(tree) or "position" not in tree.vertex_data:
        return np.empty((len(tree), 0))
    if kind != "points":
        need = "any kind but 'dendrogram' or 'points' needs a 'position' everywhere"
        return tree.positions(np.arange(len(tree)), need)
    tips = np.flatnonzero(tree.in_degree == 0)
    of_tips = tree.positions(tips, "kind='points' needs a 'position' at every tip")
    position = np.full((len(tree), of_tips.shape[1]), np.nan)
    position[tips] = of_tips
    return position


def _checked_kind(kind: str | None, dim: int, log_height: bool) -> Any:
    if kind is None:
        defaults = {1: "paths", 2: "paths" if log_height else "plane"}
        return defaults.get(dim, "dendrogram")
    if kind in ("plane", "points") and log_height:
        raise checks.refuse("log_height", f"False with kind={kind!r}", log_height)
    if dim < _COORDINATES_NEEDED[kind]:
        raise ParameterError(
            f"kind={kind!r} needs a 'position' with {_COORDINATES_NEEDED[kind]} or "
            f"more coordinates, but G's have {dim}: use kind='dendrogram'"
        )
    return kind


def _branch_lines(ends: Floats, kind: Any, log_height: bool) -> Floats:
    """The points of each branch, from its two ends."""
    (x0, x1), (y0, y1) = ends.T[..., None]
    if kind == "dendrogram":
        return np.dstack([np.hstack([x0, x0, x1]), np.hstack([y0, y1, y1])])
    if not log_height:
        return ends
    # A path that is straight in time is bent on a log axis, most of all at its start.
    along = np.linspace(0, 1, 12) ** 2
    x = x0 ** (1 - along) * x1**along
    done = np.divide(x0 - x, x0 - x1, out=np.tile(along, (len(x), 1)), where=x0 != x1)
    return np.dstack([x, y0 + done.clip(0, 1) * (y1 - y0)])


def _widen(ax: Axes, left: float, right: float) -> None:
    """Move the x limits out by these shares of the axis."""
    if left or right:
        to_data = ax.transAxes - ax.transData
        ax.set_xlim(*to_data.transform([(-left, 0), (1 + right, 0)])[:, 0])


def _name_tips(ax: Axes, tree: Rooted, points: Floats) -> None:
    names, tips = tree.column("name"), np.flatnonzero(tree.in_degree == 0)
    if names is not None and _row_font(ax) >= _SMALLEST_FONT / 3:  # the axes may grow
        named = [v for v in tips if names[v] is not None]
        if named:
            BeforeDraw(ax, _Names(ax, points[named], names[named]).resize)


def _row_font(ax: Axes) -> float:
    return float(0.9 * style.size_in_points(ax)[1] / abs(ax.viewLim.height))


class _Names:
    """Names beside their tips, which shrink or go rather than collide or spill."""

    _GAP = 4.0  # points

    def __init__(self, ax: Axes, points: Floats, names: Any) -> None:
        self._ax, self._points, self._largest = ax, points, style.font_size()
        gap = ScaledTranslation(self._GAP / 72, 0, ax.figure.dpi_scale_trans)
        properties = {"va": "center_baseline", "in_layout": False, **style.PLAIN}
        self._texts = [
            ax.text(x, y, str(name), transform=ax.transData + gap, **properties)
            for (x, y), name in zip(points, names, strict=True)
        ]
        self._set(self._largest)
        pixels = np.array([text.get_window_extent().width for text in self._texts])
        # Hinting rounds each letter to pixels, so widths vary a little with the size.
        self._ems = 1.08 * pixels * 72 / ax.figure.dpi / self._largest + 1e-9
        self._bare_limits = self._our_limits = ax.get_xlim()
        self._make_room()

    def _make_room(self) -> None:
        """Give the names up to half of the axes, if they can be read there."""
        ax = self._ax
        width, longest = style.size_in_points(ax)[0], self._ems.max()
        size = min(self._largest, _row_font(ax), (width / 2 - self._GAP) / longest)
        ax.set_xlim(self._bare_limits)
        if size >= _SMALLEST_FONT:
            _widen(ax, 0, width / (width - size * longest - self._GAP) - 1)
        self._our_limits = ax.get_xlim()

    def resize(self) -> None:
        ax = self._ax
        is_alone = len(ax.get_shared_x_axes().get_siblings(ax)) == 1
        if is_alone and ax.get_xlim() == self._our_limits:  # or they are the user's
            self._make_room()
        x, y = ax.transData.transform(self._points).T
        in_view = (ax.bbox.y0 <= y) & (y <= ax.bbox.y1) & (ax.bbox.x0 <= x)
        sizes = ((ax.bbox.x1 - x) * 72 / ax.figure.dpi - self._GAP) / self._ems
        in_view &= x <= ax.bbox.x1
        size = min(sizes[in_view].min(initial=self._largest), _row_font(ax))
        self._set(size)
        for text, shown in zip(self._texts, in_view, strict=True):
            text.set_visible(shown and size >= _SMALLEST_FONT)

    def _set(self, size: float) -> None:
        for text in self._texts:
            text.set_fontsize(max(size, _SMALLEST_FONT))
