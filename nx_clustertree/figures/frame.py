"""The limits and ticks around a tree."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .layout import Placement
from .sizes import widest_room
from .style import keep_only_x_axis, set_view, size_in_points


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
        margin = np.minimum(0.75 * widest_room() / size_in_points(ax), 0.2)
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
