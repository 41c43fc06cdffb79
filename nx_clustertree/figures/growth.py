"""Snapshots of a growing tree."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..core import checks
from ..core.runtime import allows_underflow
from ..core.types import Array, Floats, Ints
from ..trees.rooted import AnyTree
from ..trees.walks import sum_over_children
from . import style
from .frame import Fitter, frame
from .layout import edge_segments, place, read_tree

MAX_SNAPSHOTS = 36


@allows_underflow
def draw_growth(
    G: AnyTree, *, steps: ArrayLike | None = None, pos: Mapping[Any, Any] | None = None
) -> Figure:
    """Draw snapshots of a tree as it grew, as in Figure 1 of [1]_.

    Vertices keep their places throughout. The newest wave is in colour, and of the
    older vertices, those that are still leaves are hollow.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest of 1 to 10⁶ vertices. If it has no ``step`` attribute, one
        vertex arrives at each step.
    steps : sequence of numbers, optional
        Up to 36 steps, each shown as it ends. The default is six, spread evenly over
        the waves and ending with the last.
    pos : dict, optional
        An (x, y) for each vertex. The default is ``tree_layout(G)``.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure, with one axes for each step.

    Raises
    ------
    ParameterError
        If `G` is not a forest of an allowed size, or a step is outside its growth.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> G = nxc.cluster_leaf_tree(9, arrivals=[2, 3, 3], seed=1)
    >>> [ax.get_title() for ax in nxc.draw_growth(G, steps=[1, 3]).axes]
    ['step 1', 'step 3']
    """
    import matplotlib.pyplot as plt

    tree = read_tree(G)
    checks.whole("the number of vertices in G", len(tree), 1)
    born = tree.arrival
    shown = _default_steps(born) if steps is None else _checked_steps(steps, born)
    placement = place(tree, pos)

    columns = len(shown) if len(shown) <= 3 else int(np.ceil(np.sqrt(len(shown))))
    rows = -(-len(shown) // columns)
    width, height = mpl.rcParams["figure.figsize"]
    size = width * max(1, columns / 3), height * max(0.55, 0.42 * rows)
    figure = plt.figure(figsize=size, layout="constrained")
    for panel, step in enumerate(shown.tolist(), 1):
        ax = figure.add_subplot(rows, columns, panel)
        count = np.searchsorted(born, step, side="right")
        is_new = born[:count] == born[count - 1]
        snapshot = _Snapshot(ax, tree.parent[:count], placement.points[:count], is_new)
        frame(ax, placement)
        if placement.axis and panel > len(shown) - columns:
            ax.tick_params(labelsize=style.font_size())
        else:
            ax.set_axis_off()
        ax.set_title(f"step {step:.15g}", fontsize="medium")
        Fitter(ax, placement, snapshot.resize)
    faces, outlines = _colors(ax)
    handles = [
        style.key(label, mfc=faces[i], mec=outlines[i])
        for i, label in enumerate(["leaf", "deep vertex", "newest wave"])
    ]
    below = {"loc": "outside lower center", "ncols": 3, "handletextpad": 0.1}
    style.add_legend(figure, handles=handles, **below)
    return figure


def _default_steps(born: Array) -> Array:
    waves = np.unique(born)
    return waves if len(waves) <= 6 else waves[np.arange(1, 7) * (len(waves) - 1) // 6]


def _checked_steps(steps: Any, born: Array) -> Floats:
    allowed = f"a sequence of 1 to {MAX_SNAPSHOTS} steps"
    shown = checks.vector("steps", steps, allowed)
    if not 1 <= len(shown) <= MAX_SNAPSHOTS:
        raise checks.refuse("steps", allowed, steps)
    within = (born[0] <= shown) & (shown <= born[-1])
    checks.each("steps", shown, within, f"a step from {born[0]} to {born[-1]}")
    return shown


def _colors(ax: Axes) -> tuple[Floats, Floats]:
    """The faces and outlines of a leaf, a deep vertex and a new one."""
    paper, grey = (style.tint(ax, style.ink(), strength) for strength in (0, 0.7))
    new = style.tint(ax, style.VERMILION, 1)
    return np.vstack([paper, grey, new]), np.vstack([grey, grey, new])


class _Snapshot:
    """The collections of one panel."""

    def __init__(self, ax: Axes, parent: Ints, points: Floats, is_new: Array) -> None:
        faces, outlines = _colors(ax)
        kind = np.where(is_new, 2, sum_over_children(parent) > 0)
        self.is_new, self.edge_is_new = is_new, is_new[parent >= 0]
        segments, colors = edge_segments(parent, points), outlines[kind[parent >= 0]]
        self.edges = style.lines(ax, segments, colors=colors, gid="edges")
        self.vertices = style.dots(
            ax, points, "vertices", c=faces[kind], edgecolors=outlines[kind]
        )

    def resize(self, room: float) -> None:
        # The room is that of the whole tree, but an early panel can afford more.
        least = min(25 / np.sqrt(len(self.is_new)), 3.0)
        diameter = float(np.clip(0.5 * room, least, 7.0))
        thickness = float(np.clip(0.14 * diameter, 0.25, 0.9))
        self.edges.set_linewidth((thickness + 0.5 * self.edge_is_new).tolist())
        diameters = np.where(self.is_new, max(diameter, 3.5), diameter)
        self.vertices.set_sizes(diameters**2)
        self.vertices.set_linewidth(min(thickness, 0.3 * diameter))
