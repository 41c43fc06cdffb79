"""What the figures share: colours, axes, legends and plain text."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgb, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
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


def add_legend(owner: Axes | Figure, **options: Any) -> Legend:
    return owner.legend(frameon=False, fontsize=font_size(), **options)


def key(label: str, marker: str = "o", **properties: Any) -> Line2D:
    """A legend entry for a kind of vertex."""
    properties = {"color": ink(), **properties}
    return Line2D([], [], ls="", marker=marker, label=label, **properties)


def legend_above(ax: Axes, handles: Sequence[Artist]) -> Legend:
    """A legend in as few rows as fit, in room that is made for it above the data."""
    for rows in range(1, len(handles) + 1):
        columns = -(-len(handles) // rows)
        # Legends fill column by column, but are read row by row.
        ordered = [handle for i in range(columns) for handle in handles[i::columns]]
        legend = add_legend(
            ax, handles=ordered, ncols=columns, loc="upper center", borderaxespad=0.1,
            columnspacing=1.0, handlelength=1.4, handletextpad=0.4,
        )  # fmt: skip
        width, height = np.divide(legend.get_window_extent().size, ax.bbox.size)
        if width <= 1:
            break
    legend.set_in_layout(False)
    make_room(ax, above=height)
    return legend


def make_room(
    ax: Axes, *, left: float = 0.0, right: float = 0.0, above: float = 0.0
) -> None:
    """Widen the limits so that these shares of the axes, at most half, are empty."""
    x, y = (1 / (1 - min(share, 0.5)) for share in (right, above))
    corners = [(1 - 1 / (1 - left), 0), (x, y)]
    xlim, ylim = (ax.transAxes - ax.transData).transform(corners).T
    ax.set(xlim=xlim, ylim=ylim)
