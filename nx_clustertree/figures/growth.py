"""Snapshots of a growing tree or network."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..trees.network import AnyGraph
from . import style
from .layout import place
from .panels import checked_axes, new_panels
from .snapshot import Snapshot, moments, read_growth
from .styling import checked_styling

MAX_SNAPSHOTS = 36


@allows_underflow
def draw_growth(
    G: AnyGraph,
    *,
    steps: Any = None,
    pos: Mapping[Any, Any] | None = None,
    xlabel: str | None = None,
    node_color: Any = None,
    node_size: Any = None,
    edge_color: Any = None,
    cmap: str | Colormap | None = None,
    with_labels: bool = False,
    labels: Mapping[Any, Any] | str | None = None,
    legend: bool = True,
    axes: Any = None,
) -> Figure:
    """Draw snapshots of a tree or network as it grew, as in Figure 1 of [1]_.

    Vertices keep their places throughout. The newest wave is in colour, and of the
    older vertices, those that are still leaves are hollow.

    Parameters
    ----------
    G : networkx graph or arrays
        Any forest or acyclic network of 1 to 10⁶ vertices and links. If it has no
        ``step`` attribute, one vertex arrives at each step.
    steps : sequence of numbers or dates, optional
        Up to 36 steps, each shown as it ends. The default is six, or one for each of
        `axes`, spread evenly over the waves and ending with the last.
    pos, xlabel : optional
        The positions and the name of the x axis, as in `draw_clusters`.
    node_color, node_size, edge_color, cmap, with_labels, labels : optional
        As in `draw_clusters`. They are those of the whole graph at every step. With a
        `node_color`, an outline marks the newest wave.
    legend : bool, default True
        Whether to explain the marks. With `axes`, it goes on the first, if it fits.
    axes : sequence or array of matplotlib.axes.Axes, optional
        One for each step, such as ``plt.subplots`` returns. Any that are left over are
        turned off. The default is a new figure.

    Returns
    -------
    matplotlib.figure.Figure
        The figure that was drawn on.

    Raises
    ------
    ParameterError
        If `G` has a cycle or is not of an allowed size, a step is outside its growth,
        or there are more steps than axes.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> G = nxc.cluster_leaf_tree(9, arrivals=[2, 3, 3], seed=1)
    >>> [ax.get_title() for ax in nxc.draw_growth(G, steps=[1, 3]).axes]
    ['step 1', 'step 3']
    """
    legend = checks.flag("legend", legend)
    net = read_growth(G)
    given = [] if axes is None else checked_axes(axes)
    shown = moments(net, steps, len(given) or 6, MAX_SNAPSHOTS)
    if given and len(given) < len(shown):
        raise ParameterError(
            f"there are {len(shown)} steps but {len(given)} axes: give one for each"
        )
    placement = place(net, pos, xlabel)
    styling = checked_styling(
        G, net, node_color, node_size, edge_color, cmap, with_labels, labels
    )

    panels = given or _new_panels(len(shown))
    first, *_ = (
        Snapshot(ax, net, placement, styling, moment)
        for ax, moment in zip(panels, shown, strict=False)
    )
    for ax in panels:
        ax.tick_params(labelsize=style.font_size())
        if ax in panels[len(shown) :] or _is_above_another(ax, panels[: len(shown)]):
            ax.set_axis_off()
    figure: Any = panels[0].figure.figure  # the whole figure, even from a subfigure
    is_narrow = 72 * figure.get_figwidth() < 26 * style.font_size()
    if legend and (given or is_narrow):
        first.explain(above=False)
    elif legend:
        keys = [key.handle for key in first.legend_keys()]
        below = figure.legend(
            keys, ["-"] * len(keys), loc="outside lower center",
            ncols=len(keys) if len(keys) <= 4 else 3, frameon=False,
            fontsize=style.font_size(), handletextpad=0.1, columnspacing=1.0,
        )  # fmt: skip
        # Given at once, a label that starts with "_" would be hidden.
        for text, key in zip(below.texts, keys, strict=True):
            text.set(text=key.get_label(), usetex=False)
        first.size_the_keys_of(below)
    return figure


def _new_panels(count: int) -> list[Axes]:
    columns = count if count <= 3 else int(np.ceil(np.sqrt(count)))
    return new_panels(count, columns, max(1, columns / 3), 0.55 if count <= 3 else 0.42)


def _is_above_another(ax: Axes, panels: list[Axes]) -> bool:
    """If so, the lower one's x axis serves for both."""
    box = ax.bbox
    return any(
        o.bbox.y1 <= box.y0 and o.bbox.fully_containsx(box.intervalx.mean())
        for o in panels
    )
