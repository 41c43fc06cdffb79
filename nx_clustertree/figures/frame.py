"""Fitting a tree to its axes: the limits, the ticks, and the room for each mark."""

from collections.abc import Callable
from datetime import tzinfo

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator
from matplotlib.ticker import MaxNLocator

from ..core.types import Array, Floats
from .before_draw import BeforeDraw
from .dates import date_formatter
from .layout import Placement
from .style import keep_only_x_axis, size_in_points
from .tidy import CLUSTER_GAP


def frame(ax: Axes, placement: Placement) -> None:
    """Fit the limits to the whole tree, and label x if it has a meaning."""
    if placement.zone is not None:
        ax.xaxis_date(placement.zone)  # first, because new units reset the limits
    points = placement.points[_have_a_place(ax, placement.points)]
    if len(points):
        _set_limits(ax, points, placement)
    if placement.axis is None:
        ax.set_axis_off()
        return
    keep_only_x_axis(ax)
    ax.set_xlabel(placement.axis)
    if len(x := points[:, 0]):
        # On a log axis the spine may begin far off the page, until `Fitter` trims it.
        ax.spines["bottom"].set(bounds=(x.min(), x.max()), in_layout=False)
        if ax.get_xscale() == "linear":
            _set_ticks(ax, x, placement.zone)


def _have_a_place(ax: Axes, points: Floats) -> Array:
    """A mask of the points that no log axis leaves out."""
    is_log = np.array([ax.get_xscale(), ax.get_yscale()]) == "log"
    return np.all((points > 0) | ~is_log, axis=1)


def _set_limits(ax: Axes, points: Floats, placement: Placement) -> None:
    """The limits stay automatic, so that they follow a later change to a log axis."""
    ax.update_datalim(points)
    if ax.transScale.is_affine:
        low, high = points.min(axis=0), points.max(axis=0)
        span = np.where(high > low, high - low, 1.0)
        if placement.axis is None and span.max() < 2 * span.min():
            ax.set_aspect("equal")
            span[:] = span.max()
        elif placement.is_tidy:  # keep a tiny tree from being stretched over the axes
            span = np.maximum(span, [2, 4])
        spare = (span - (high - low)) / 2
        ax.update_datalim([low - spare, high + spare])
    # The fewer the vertices, the larger their marks, which must not be cut off.
    most = np.clip(0.5 / np.sqrt(len(points)), 0.06, 0.2)
    ax.margins(*np.minimum(0.75 * _widest_room() / size_in_points(ax), most))
    ax.autoscale()


def _set_ticks(ax: Axes, x: Floats, zone: tzinfo | None) -> None:
    """As many as there is room for, and none beyond the tree."""
    low, high = x.min(), x.max()
    most = int(np.clip(ax.xaxis.get_tick_space(), 3, 6))
    if zone is not None:
        dates = AutoDateLocator(zone, minticks=2, maxticks=7)
        dates.set_axis(ax.xaxis)
        ticks = np.asarray(dates())
        ax.xaxis.set_major_formatter(date_formatter(dates, zone))
        most = max(most - 2, 1)
    else:
        is_whole = bool((x % 1 == 0).all())
        numbers = MaxNLocator(
            most, integer=is_whole, steps=[1, 2, 5, 10], min_n_ticks=1
        )
        ticks = np.asarray(numbers.tick_values(low, high if high > low else low + 0.5))
    ticks = ticks[(low <= ticks) & (ticks <= high)]
    ax.set_xticks(ticks[:: max(-(-len(ticks) // (most + 1)), 1)])


class Fitter:
    """Calls ``resize(room)`` before each draw, with the points there are per vertex.

    Marks are sized in points, but the room for them changes with every resize, zoom
    and pass of a layout engine.
    """

    def __init__(self, ax: Axes, placement: Placement, resize: Callable[[float], None]):
        self._ax, self._placement, self._resize = ax, placement, resize
        self._widest = _widest_room()  # the style may have ended by the time of a draw
        BeforeDraw(ax, self.fit)

    def fit(self) -> None:
        ax, points = self._ax, self._placement.points
        if ax.get_xscale() == "log" and len(x := points[points[:, 0] > 0, 0]):
            ax.spines["bottom"].set_bounds(x.min(), x.max())
        if self._placement.is_tidy and ax.transScale.is_affine:
            column_gap = np.diff(np.unique(points[:, 0])).min(initial=np.inf)
            scale = size_in_points(ax) / np.abs(ax.viewLim.size)
            room = float(min(scale * (column_gap, CLUSTER_GAP)))
        else:
            room = _neighbour_distance(on_page(ax, points))
        self._resize(min(room, self._widest))


def on_page(ax: Axes, points: Floats) -> Floats:
    """Positions in points. Those that a log axis leaves out are NaN."""
    spots = ax.transData.transform(points) * (72 / ax.figure.dpi)
    return np.where(_have_a_place(ax, points)[:, None], spots, np.nan)


def _widest_room() -> float:
    return 4 * float(mpl.rcParams["lines.markersize"])


def _neighbour_distance(points: Floats) -> float:
    """The distance to a vertex's nearest neighbour, but for the most crowded few."""
    from scipy.spatial import KDTree

    distinct = np.unique(points[np.isfinite(points).all(axis=1)], axis=0)
    if len(distinct) < 2:
        return np.inf
    return float(np.quantile(KDTree(distinct).query(distinct, k=[2])[0], 0.1))


def link_opacity(ax: Axes, segments: Floats, width: float) -> float:
    """Links that cross must fade as they crowd, or they become one blot."""
    ends = on_page(ax, segments.reshape(-1, 2)).reshape(-1, 2, 2)
    ends = ends[np.isfinite(ends).all(axis=(1, 2))]
    longest = np.hypot(*size_in_points(ax))
    ink = width * np.hypot(*(ends[:, 1] - ends[:, 0]).T).clip(max=longest).sum()
    return float(np.clip(0.3 * np.sqrt(size_in_points(ax).prod() / (ink + 1)), 0.04, 1))
