"""Fitting a tree to its axes: the limits, the ticks, and the room for each mark."""

from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..core.types import Floats
from .layout import Placement
from .style import keep_only_x_axis, set_view, size_in_points
from .tidy import CLUSTER_GAP


def frame(ax: Axes, placement: Placement) -> None:
    """Fit the limits to the whole tree, and label x if it has a meaning."""
    points, axis = placement
    if len(points):
        low, high = points.min(axis=0), points.max(axis=0)
        span = np.where(high > low, high - low, 1.0)
        if axis is None and span.max() < 2 * span.min():
            ax.set_aspect("equal")
            span[:] = span.max()
        elif axis is not None:  # keep a tiny tree from being stretched over the axes
            span = np.maximum(span, [2, 4])
        margin = np.minimum(0.75 * _widest_room() / size_in_points(ax), 0.2)
        set_view(ax, (low + high) / 2, span * (1 + 2 * margin))
    if axis is None:
        ax.set_axis_off()
        return
    keep_only_x_axis(ax)
    ax.set_xlabel(axis)
    if len(points):
        locator = MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        ticks = np.asarray(locator.tick_values(low[0], max(high[0], low[0] + 0.5)))
        ax.set_xticks(ticks[(low[0] <= ticks) & (ticks <= high[0])])
        ax.spines["bottom"].set_bounds(low[0], high[0])


class Fitter(Artist):
    """Calls ``resize(room)`` before each draw, with the points there are per vertex.

    Marks are sized in points, but the room for them changes with every resize, zoom
    and pass of a layout engine.
    """

    def __init__(self, ax: Axes, placement: Placement, resize: Callable[[float], None]):
        super().__init__()
        self._ax, self._placement, self._resize = ax, placement, resize
        self.set(zorder=-np.inf, in_layout=False)
        ax.add_artist(self)
        self._fit()

    def draw(self, renderer: Any) -> None:
        self._fit()

    def _fit(self) -> None:
        ax, (points, axis) = self._ax, self._placement
        if axis is None:
            pixels = _neighbour_distance(ax.transData.transform(points))
            room = pixels * (72 / ax.figure.dpi)
        else:
            column_gap = np.diff(np.unique(points[:, 0])).min(initial=np.inf)
            scale = size_in_points(ax) / np.abs(ax.viewLim.size)
            room = float(min(scale * (column_gap, CLUSTER_GAP)))
        self._resize(min(room, _widest_room()))


def _widest_room() -> float:
    return 4 * float(mpl.rcParams["lines.markersize"])


def _neighbour_distance(points: Floats) -> float:
    """The distance to a vertex's nearest neighbour, but for the most crowded few."""
    from scipy.spatial import KDTree

    distinct = np.unique(points, axis=0)
    if len(distinct) < 2:
        return np.inf
    return float(np.quantile(KDTree(distinct).query(distinct, k=[2])[0], 0.1))
