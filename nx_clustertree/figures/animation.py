"""A film of a growing tree or network."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import matplotlib as mpl
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from ..core import checks
from ..core.runtime import allows_underflow
from ..trees.network import AnyGraph
from . import style
from .layout import place
from .snapshot import Moment, Snapshot, moments, read_growth
from .styling import checked_styling

DEFAULT_FRAMES, MAX_FRAMES = 60, 10_000


@allows_underflow
def animate_growth(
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
    ax: Axes | None = None,
) -> FuncAnimation:
    """Animate the growth of a tree or network, with the marks of `draw_growth`.

    Positions, limits and sizes are the same in every frame.

    Parameters
    ----------
    G : networkx graph or arrays
        Any forest or acyclic network of 1 to 10⁶ vertices and links. If it has no
        ``step`` attribute, one vertex arrives at each step.
    steps : sequence of numbers or dates, optional
        The step of each frame, for up to 10,000 frames. The default is every wave, or
        60 spread evenly over the waves if there are more.
    pos, xlabel : optional
        The positions and the name of the x axis, as in `draw_clusters`.
    node_color, node_size, edge_color, cmap, with_labels, labels : optional
        As in `draw_clusters`. They are those of the whole graph at every step. With a
        `node_color`, an outline marks the newest wave.
    legend : bool, default True
        Whether to explain the marks, if there is room.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.

    Returns
    -------
    matplotlib.animation.FuncAnimation
        It plays in a notebook as the last value of a cell. In a script, keep it in a
        variable until ``plt.show()``, or call its ``save``.

    Raises
    ------
    ParameterError
        If `G` has a cycle or is not of an allowed size, or a step is outside its
        growth.

    Examples
    --------
    >>> G = nxc.cluster_leaf_tree(9, arrivals=[2, 3, 3], seed=1)
    >>> nxc.animate_growth(G).save("growth.gif", writer="pillow")
    """
    legend = checks.flag("legend", legend)
    net = read_growth(G)
    shown = moments(net, steps, DEFAULT_FRAMES, MAX_FRAMES)
    placement = place(net, pos, xlabel)
    styling = checked_styling(
        G, net, node_color, node_size, edge_color, cmap, with_labels, labels
    )

    ax = style.axes(ax)
    snapshot = Snapshot(ax, net, placement, styling, max(shown), least_new=0)
    if legend:
        snapshot.reserve_room()  # or it would move as the tree grew
        snapshot.explain(above=True)
    return _Film(ax.figure.figure, snapshot, shown)


class _Film(FuncAnimation):
    def __init__(self, figure: Any, snapshot: Snapshot, steps: list[Moment]) -> None:
        self._figure = figure
        # A still of the figure shows the whole of the growth.
        still: Any = partial(snapshot.show, max(steps))
        show: Any = snapshot.show
        milliseconds = min(max(6000 // len(steps), 100), 500)
        super().__init__(figure, show, steps, still, interval=milliseconds)

    def _repr_html_(self) -> Any:
        """Play in a notebook, without the setting that matplotlib's own need."""
        import matplotlib.pyplot as plt

        plt.close(self._figure)  # or the notebook shows a still beneath the film
        wants_video = mpl.rcParams["animation.html"] == "html5"
        return self.to_html5_video() if wants_video else self.to_jshtml()
