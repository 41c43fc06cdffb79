"""What plots of heavy tails share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import (
    AutoLocator,
    LogFormatterSciNotation,
    LogLocator,
    NullFormatter,
)

from ..core.types import Array, Floats, Ints


def log_spaced(top: int, per_decade: int) -> Ints:
    """Whole numbers from 1 until past `top`, evenly spread on a log axis."""
    count = int(np.log10(top + 1) * per_decade) + 2
    k = np.unique(np.round(10 ** (np.arange(count) / per_decade)).astype(np.int64))
    return k[: np.searchsorted(k, top, side="right") + 1]


def band(
    ax: Axes, x: Array, low: Floats, high: Floats, color: Any, floor: float
) -> Any:
    """Shade between two curves, down to a `floor` since a log axis has no 0."""
    low, high = np.maximum(low, floor), np.maximum(high, floor)
    return ax.fill_between(x, low, high, color=color, alpha=0.25, lw=0, gid="band")


def tidy_log_ticks(ax: Axes) -> None:
    """Label 1, 2 and 5 on a log axis of under two decades, and else powers of ten."""
    for axis in ax.xaxis, ax.yaxis:
        if axis.get_scale() == "log":
            low, high = sorted(axis.get_view_interval())
            is_short = high < 60 * low and 1e-3 < low < 1e3
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_short else (1,)))
            if is_short and high < 3 * low:  # there may be no 1, 2 or 5 in it
                axis.set_major_locator(AutoLocator())
            axis.set_major_formatter("{x:g}" if is_short else LogFormatterSciNotation())
            axis.set_minor_formatter(NullFormatter())
