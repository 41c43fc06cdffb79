"""What the figures share: colours, axes, legend keys and plain text."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgb, to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D

from ..core import checks
from ..core.types import Floats

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, VERMILION, GREEN = "#0072B2", "#D55E00", "#009E73"
ORANGE, PURPLE, SKY = "#E69F00", "#CC79A7", "#56B4E9"

PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Text properties for users' strings, which must not be read as mathtext or TeX."""

ROUND: dict[str, Any] = {"capstyle": "round", "joinstyle": "round", "snap": False}
"""Line properties for strokes that join smoothly at any width."""


def series_color(i: int) -> Any:
    """The colour of the i-th series: from the user's cycle if they have set one."""
    cycle = mpl.rcParams["axes.prop_cycle"]
    colors = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY]
    if cycle != mpl.rcParamsDefault["axes.prop_cycle"] and "color" in cycle.keys:
        colors = cycle.by_key()["color"]
    return colors[i % len(colors)]


def ink() -> Any:
    return mpl.rcParams["text.color"]


def tint(ax: Axes, colors: Any, strength: float) -> Any:
    """Opaque colours, faded towards the background. At strength 0 they are it."""
    *paper, opacity = to_rgba_array(ax.get_facecolor())[0]
    background = np.array(paper) if opacity else 1 - np.array(to_rgb(ink())).round()
    return strength * to_rgba_array(colors)[:, :3] + (1 - strength) * background


def axes(ax: Axes | None) -> Axes:
    """The axes to draw on. Call this once all other arguments have been checked."""
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.gca()
    if not isinstance(ax, Axes) or ax.name != "rectilinear":
        raise checks.refuse("ax", "None or rectilinear matplotlib axes", ax)
    return ax


def dots(ax: Axes, points: Floats, gid: str, **properties: Any) -> PathCollection:
    """One collection of markers, above the lines."""
    properties = {"marker": "o", "zorder": 3, **properties}
    return ax.scatter(points[:, 0], points[:, 1], gid=gid, **properties)


def lines(ax: Axes, segments: Any, **properties: Any) -> LineCollection:
    """One collection of lines, which leaves the limits as they are."""
    collection = LineCollection(segments, **properties)
    ax.add_collection(collection, autolim=False)
    return collection


def lines_that_share(ax: Axes, axis: str, gid: str) -> list[Line2D]:
    """Our lines on all axes whose "x" or "y" limits move with those of `ax`."""
    shared = ax.get_shared_x_axes() if axis == "x" else ax.get_shared_y_axes()
    drawn = (line for other in shared.get_siblings(ax) for line in other.lines)
    return [line for line in drawn if line.get_gid() == gid]


def keep_only_x_axis(ax: Axes) -> None:
    ax.spines[["left", "right", "top"]].set_visible(False)
    ax.set_yticks([])
    ax.tick_params(which="both", top=False)
    ax.grid(False)


def set_view(ax: Axes, middle: Floats, span: Floats) -> None:
    xlim, ylim = zip(middle - span / 2, middle + span / 2, strict=True)
    ax.set(xlim=xlim, ylim=ylim)


def size_in_points(ax: Axes) -> Floats:
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi


def font_size() -> float:
    """The size of legends and annotations: small, unless the user has chosen."""
    size = mpl.rcParams["legend.fontsize"]
    default = size == mpl.rcParamsDefault["legend.fontsize"]
    return FontProperties(size="small" if default else size).get_size_in_points()


def key(label: str, marker: str = "o", **properties: Any) -> Line2D:
    """A legend entry for a kind of vertex."""
    properties = {"color": ink(), "ls": "", **properties}
    return Line2D([], [], marker=marker, label=label, **properties)
