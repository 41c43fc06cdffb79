"""Snapshots of a growing tree or network."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..trees.network import AnyGraph
from . import style
from .layout import place
from .legend import add_legend
from .snapshot import Snapshot, checked_steps, read_growth, spread_steps

MAX_SNAPSHOTS = 36


@allows_underflow
def draw_growth(
    G: AnyGraph,
    *,
    steps: ArrayLike | None = None,
    pos: Mapping[Any, Any] | None = None,
    xlabel: str | None = None,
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
    steps : sequence of numbers, optional
        Up to 36 steps, each shown as it ends. The default is six, or one for each of
        `axes`, spread evenly over the waves and ending with the last.
    pos, xlabel : optional
        The positions and the name of the x axis, as in `draw_clusters`.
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
    given = [] if axes is None else _checked_axes(axes)
    if steps is None:
        shown = spread_steps(net.arrival, len(given) or 6)
    else:
        shown = checked_steps(steps, net.arrival, MAX_SNAPSHOTS)
    if given and len(given) < len(shown):
        raise ParameterError(
            f"there are {len(shown)} steps but {len(given)} axes: give one for each"
        )
    placement = place(net, pos, xlabel)

    panels = given or _new_panels(len(shown))
    for ax, step in zip(panels, shown.tolist(), strict=False):
        keys = Snapshot(ax, net, placement, step).keys()
        ax.tick_params(labelsize=style.font_size())
    for ax in panels:
        if ax in panels[len(shown) :] or _is_above_another(ax, panels[: len(shown)]):
            ax.set_axis_off()
    figure: Any = panels[0].figure.figure  # the whole figure, even from a subfigure
    is_narrow = 72 * figure.get_figwidth() < 26 * style.font_size()
    if legend and (given or is_narrow):
        add_legend(panels[0], keys, brief=["leaf", "deep", "newest"])
    elif legend:
        figure.legend(
            handles=keys, loc="outside lower center", ncols=3, frameon=False,
            fontsize=style.font_size(), handletextpad=0.1, columnspacing=1.0,
        )  # fmt: skip
    return figure


def _checked_axes(axes: Any) -> list[Axes]:
    panels = (
        np.array(list(axes) if np.iterable(axes) else axes, object).ravel().tolist()
    )
    is_flat = all(isinstance(ax, Axes) and ax.name == "rectilinear" for ax in panels)
    if not (panels and is_flat):
        raise checks.refuse("axes", "rectilinear matplotlib axes, one per step", axes)
    return panels


def _new_panels(count: int) -> list[Axes]:
    import matplotlib.pyplot as plt

    columns = count if count <= 3 else int(np.ceil(np.sqrt(count)))
    rows = -(-count // columns)
    width, height = mpl.rcParams["figure.figsize"]
    size = width * max(1, columns / 3), height * max(0.55, 0.42 * rows)
    figure = plt.figure(figsize=size, layout="constrained")
    return [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def _is_above_another(ax: Axes, panels: list[Axes]) -> bool:
    """If so, the lower one's x axis serves for both."""
    box = ax.bbox
    return any(
        o.bbox.y1 <= box.y0 and o.bbox.fully_containsx(box.intervalx.mean())
        for o in panels
    )
