"""Diffusion trees and dated phylogenies."""

from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..core.types import Floats, Ints
from ..diffusion.generator import GENERATOR
from ..trees.dated import NOISE, ROUNDING, checked_lengths, heights_from_lengths
from ..trees.rooted import AnyTree, Rooted
from ..trees.walks import sum_from_root
from . import style
from .layout import band_rows, edge_segments, read_tree

_COORDINATES_NEEDED = {"dendrogram": 0, "paths": 1, "plane": 2}
_SMALLEST_FONT = 5.0


@allows_underflow
def draw_diffusion_tree(
    G: AnyTree,
    *,
    kind: Literal["paths", "plane", "dendrogram"] | None = None,
    log_height: bool = False,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a diffusion tree or a phylogeny, with wider lines where more have passed.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest of up to 10⁶ vertices. Branches are drawn by their
        ``length`` if all have one, or else by the vertices' ``height``, or by depth.
        A branch of negative length runs backwards.
    kind : {"paths", "plane", "dendrogram"}, optional
        "paths" is the first coordinate of ``position`` against time, and "plane" the
        second against the first. A "dendrogram" gives each tip a row, with its
        ``name`` if there is room. The default is "paths" for one coordinate, "plane"
        for two, and otherwise "dendrogram".
    log_height : bool, default False
        Show height (1 − time) on a log axis, to spread out the splits that crowd near
        time 1. Height 0 is put at the end of the axis.
    legend : bool, default True
        Whether to explain the widths.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If `G` is not a forest, is too large, has an infinite length or lacks the
        coordinates that `kind` needs, or if `log_height` is asked of the plane.

    Examples
    --------
    >>> G = nxc.dirichlet_diffusion_tree(100, seed=1)
    >>> ax = nxc.draw_diffusion_tree(G)
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('time', 'position')
    """
    log_height = checks.flag("log_height", log_height)
    legend = checks.flag("legend", legend)
    tree = read_tree(G)
    position = np.empty((len(tree), 0))
    if kind != "dendrogram" and len(tree) and "position" in tree.vertex_data:
        need = "any kind but 'dendrogram' needs a 'position' at every vertex"
        position = tree.positions(np.arange(len(tree)), need)
    kind = _checked_kind(kind, position, log_height)
    tips = tree.tip_counts
    if kind == "plane":
        points, x_label = position[:, :2], "position[0]"
    else:
        x, x_label = _clock(tree, log_height)
        y = position[:, 0] if kind == "paths" else -band_rows(tree.parent, tips)
        points = np.column_stack([x, y])

    ax = style.axes(ax)
    ax.set_xlabel(x_label)
    if log_height:
        points[:, 0] = _use_log_axis(ax, points[:, 0])
    lines = _branch_lines(edge_segments(tree.parent, points), kind, log_height)
    _draw_branches(ax, tree, points, lines)
    if kind == "plane":
        _finish_plane(ax, tree, points)
    else:
        _span_clock(ax, points[:, 0], falling=x_label.startswith("height"))
    if kind == "paths":
        ax.set_ylabel("position" if position.shape[1] == 1 else "position[0]")
    if kind == "dendrogram":
        style.keep_only_x_axis(ax)
        style.make_room(ax, left=0.01)  # or a first split with no stem is cut in half
    if legend and (most := tips[tree.parent >= 0].max(initial=0)) > 1:
        unit = "individual" if tree.graph.get("model") == GENERATOR else "tip"
        _add_legend(ax, int(most), unit)
    if kind == "dendrogram":
        _name_tips(ax, tree, points)
    return ax


def _checked_kind(kind: Any, position: Floats, log_height: bool) -> Any:
    dim = position.shape[1]
    if kind is None:
        defaults = {1: "paths", 2: "paths" if log_height else "plane"}
        return defaults.get(dim, "dendrogram")
    checks.choice("kind", kind, _COORDINATES_NEEDED)
    if kind == "plane" and log_height:
        raise checks.refuse("log_height", "False with kind='plane'", log_height)
    if dim < _COORDINATES_NEEDED[kind]:
        raise ParameterError(
            f"kind={kind!r} needs a 'position' with {_COORDINATES_NEEDED[kind]} or "
            f"more coordinates, but G's have {dim}: use kind='dendrogram'"
        )
    return str(kind)


def _clock(tree: Rooted, log_height: bool) -> tuple[Floats, str]:
    """Each vertex's place on the x axis, and the name of that axis."""
    length, stored = tree.numbers("length", edge=True), tree.numbers("height")
    length = None if length is None else checked_lengths(tree, length, signed=True)
    if length is not None and not np.isnan(length).any():
        # A log axis would blow up the rounding of a file's lengths into real heights.
        tolerance = ROUNDING if log_height else NOISE
        if stored is None or not _heights_match(tree.parent, stored, length, tolerance):
            return heights_from_lengths(tree.parent, length, tolerance), "height"
    elif stored is None:
        depth = tree.depth.astype(float)
        return depth.max(initial=0) - depth, "height, in edges"
    height = tree.require("height", "though other vertices have")
    checks.each("G's 'height'", height, height < np.inf, "finite")
    if tree.graph.get("model") != GENERATOR:
        return height, "height"
    return (height, "height, $1 - t$") if log_height else (1 - height, "time")


def _heights_match(
    parent: Ints, height: Floats, length: Floats, tolerance: float
) -> bool:
    """Whether drawing at these heights would give the branches their lengths."""
    if not (np.isfinite(height) & (height >= 0)).all():
        return False
    excess = np.where(parent >= 0, height[parent] - height - length, 0)
    drift = abs(sum_from_root(parent, excess))
    return bool((drift <= tolerance * height.max(initial=0)).all())


def _use_log_axis(ax: Axes, height: Floats) -> Floats:
    """Set up the axis, and return the heights with 0 moved to a tick of its own."""
    decades = np.log10(height[height > 0]) if height.any() else np.zeros(1)
    top = int(np.floor(decades.max()))
    bottom = min(decades.min(), top)  # so that the axis holds a power of ten
    stride = max(1, int(np.ceil((top - bottom) / 5)))
    powers = np.arange(top, bottom - stride / 4, -stride)
    zero = 10 ** max(min(bottom - stride / 4, powers[-1] - stride / 2), -307)
    ax.set_xscale("log")
    ticks = {10.0**p: f"$10^{{{p:.0f}}}$" for p in powers}
    if len(ticks) == 1:  # one power of ten gives no sense of scale
        steps = 10.0**top * np.array([1, 2, 5])
        ticks = {x: f"{x:g}" for x in steps[steps <= height.max(initial=steps[0])]}
    ax.set_xticks([*ticks, zero], [*ticks.values(), "0"])
    ax.set_xticks([], minor=True)
    return height.clip(zero)


def _span_clock(ax: Axes, x: Floats, falling: bool) -> None:
    """Let time run from left to right, with no ticks beyond the tree."""
    if len(x) and (low := x.min()) < (high := x.max()):
        ax.set_xlim((high, low) if falling else (low, high))
        ticks = np.asarray(ax.get_xticks())
        if ax.get_xscale() == "linear":
            ax.set_xticks(ticks[(low <= ticks) & (ticks <= high + 1e-9 * (high - low))])
        ax.spines["bottom"].set_bounds(low, high)


def _strokes(ax: Axes, tips: Ints, most: int) -> tuple[Floats, Floats]:
    """The widths and colours of branches that carry these numbers of individuals."""
    base = mpl.rcParams["lines.linewidth"]
    thinnest = np.clip(4 / np.sqrt(most), 0.3, 0.7)
    width = base * np.interp(np.sqrt(tips), [1, np.sqrt(max(most, 8))], [thinnest, 3])
    darkest = (style.tint(ax, style.BLUE, 1) + style.tint(ax, style.ink(), 1))[0] / 2
    # Thousands of tips merge into a wash, which must not drown the wider branches.
    palest = style.tint(ax, style.SKY, np.clip(25 / np.sqrt(most), 0.4, 1))[0]
    shades = LinearSegmentedColormap.from_list("", [palest, style.BLUE, darkest])
    return width, shades(np.log(2 * tips) / np.log(2 * most))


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


def _draw_branches(ax: Axes, tree: Rooted, points: Floats, lines: Floats) -> None:
    carried = tree.tip_counts[tree.parent >= 0]
    order = np.argsort(carried, kind="stable")  # the widest go on top
    width, color = _strokes(ax, carried[order], int(carried.max(initial=1)))
    strokes = {"linewidths": width, "colors": color, **style.ROUND}
    style.lines(ax, list(lines[order]), gid="branches", **strokes)
    alone = (tree.parent < 0) & (tree.in_degree == 0)
    if alone.any():
        style.dots(ax, points[alone], "lone vertices", s=9, color=style.BLUE)
    ax.update_datalim(points)
    ax.autoscale_view()


def _finish_plane(ax: Axes, tree: Rooted, points: Floats) -> None:
    ends = points[tree.in_degree == 0]
    area = np.clip(1000 / max(len(ends), 1), 0.5, 12)
    style.dots(ax, ends, "individuals", s=area, color=style.ink(), lw=0)
    origin = points[tree.parent < 0]
    style.dots(ax, origin, "origin", marker="D", color=style.VERMILION, zorder=4)
    ax.set_ylabel("position[1]")
    view = ax.viewLim
    style.set_view(ax, view.get_points().mean(axis=0), np.full(2, max(view.size)))
    ax.set_aspect("equal")
    ax.apply_aspect()  # so that the legend is fitted to the narrower axes


def _add_legend(ax: Axes, most: int, unit: str) -> None:
    middle = 10 ** round(np.log10(most) / 2)
    counts = np.unique([1, middle, most])
    handles = [
        Line2D([], [], lw=width, color=color, solid_capstyle="butt", label=f"{count:,}")
        for count, width, color in zip(counts, *_strokes(ax, counts, most), strict=True)
    ]
    handles[0].set_label(f"1 {unit}")
    style.legend_above(ax, handles)


def _name_tips(ax: Axes, tree: Rooted, points: Floats) -> None:
    names, tips = tree.column("name"), np.flatnonzero(tree.in_degree == 0)
    row_height = style.size_in_points(ax)[1] / ax.viewLim.height
    size = min(style.font_size(), 0.9 * row_height)
    if names is None or size < _SMALLEST_FONT:
        return
    beside = ax.transData + ScaledTranslation(3 / 72, 0, ax.figure.dpi_scale_trans)
    texts = [
        ax.text(
            points[v, 0], points[v, 1], str(names[v]), size=size,
            va="center_baseline", transform=beside, **style.PLAIN,
        )
        for v in tips
        if names[v] is not None
    ]  # fmt: skip
    widest = max((text.get_window_extent().width for text in texts), default=0)
    style.make_room(ax, right=widest / ax.bbox.width + 0.02)
