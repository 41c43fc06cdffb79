"""A tree or a network as it was at one step, for panels and for frames."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..core import checks
from ..core.types import Array, Floats
from ..trees.network import AnyGraph, Network
from . import style
from .frame import Fitter, frame, link_opacity
from .layout import Placement, edge_segments, read_network

_KINDS = "leaf", "deep vertex", "newest wave"
_WIDEST_DOT = 7.0  # points


def read_growth(G: AnyGraph) -> Network:
    net = read_network(G)
    checks.whole("the number of vertices in G", len(net), 1)
    return net


def spread_steps(born: Array, count: int) -> Array:
    """Up to `count` steps, spread evenly over the waves and ending with the last."""
    waves = np.unique(born)
    if len(waves) <= count:
        return waves
    return waves[np.arange(1, count + 1) * (len(waves) - 1) // count]


def checked_steps(steps: Any, born: Array, most: int) -> Floats:
    allowed = f"a sequence of 1 to {most:,} steps"
    shown = checks.vector("steps", steps, allowed)
    if not 1 <= len(shown) <= most:
        raise checks.refuse("steps", allowed, steps)
    within = (born[0] <= shown) & (shown <= born[-1])
    checks.each("steps", shown, within, f"a step from {born[0]} to {born[-1]}")
    return shown


class Snapshot:
    """The marks on one axes. Their places and sizes do not depend on what is shown.

    `last` is the latest step that they will be asked to show. The newest vertices are
    at least `least_new` points wide, so that they can be found in a crowd.
    """

    def __init__(
        self,
        ax: Axes,
        net: Network,
        placement: Placement,
        last: float,
        least_new: float = 3.5,
    ) -> None:
        self._ax, self._points, self._born = ax, placement.points, net.arrival
        self._crosses, self._least_new = not net.is_forest, least_new
        real = net.target >= 0
        self._source, self._target = net.source[real], net.target[real]
        self._segments = edge_segments(net.target, self._points, net.source)
        paper, grey = (style.tint(ax, style.ink(), strength) for strength in (0, 0.7))
        new = style.tint(ax, style.VERMILION, 1)
        self._faces = np.vstack([paper, grey, new])
        self._outlines = np.vstack([grey, grey, new])
        self._edges = style.lines(ax, [], gid="edges")
        self._vertices = style.dots(ax, self._points[:0], "vertices")
        frame(ax, placement)
        ax.set_title("step", fontsize="medium")
        self.show(last)
        self._most, self._most_links = len(self._is_new), len(self._link_is_new)
        Fitter(ax, placement, self._resize)

    def show(self, step: float) -> None:
        count = np.searchsorted(self._born, step, side="right")
        links = np.searchsorted(self._source, count)
        self._is_new = self._born[:count] == self._born[count - 1]
        self._link_is_new = self._is_new[self._source[:links]]
        is_deep = np.bincount(self._target[:links], minlength=count) > 0
        kind = np.where(self._is_new, 2, is_deep)  # its place in `_KINDS`
        self._edges.set_segments(list(self._segments[:links]))
        self._vertices.set(
            offsets=self._points[:count],
            facecolor=self._faces[kind],
            edgecolor=self._outlines[kind],
        )
        self._ax.title.set_text(f"step {step:.15g}")

    def reserve_room(self) -> None:
        """Lay unseen lines over all that is shown now, for a legend to keep off."""
        segments = self._edges.get_segments()
        style.lines(self._ax, segments, colors="none", linewidths=_WIDEST_DOT)

    def keys(self) -> list[Line2D]:
        looks = zip(_KINDS, self._faces, self._outlines, strict=True)
        return [style.key(name, ms=5, mfc=face, mec=edge) for name, face, edge in looks]

    def _resize(self, room: float) -> None:
        # The room is that of the whole tree, but an early panel can afford more.
        page = np.sqrt(style.size_in_points(self._ax).prod())
        least = min(0.2 * page / np.sqrt(self._most), 3.0)
        diameter = float(np.clip(0.5 * room, least, _WIDEST_DOT))
        thickness = float(np.clip(0.14 * diameter, 0.25, 0.9))
        diameters = np.where(self._is_new, max(diameter, self._least_new), diameter)
        self._vertices.set_sizes(diameters**2)
        self._vertices.set_linewidth(min(thickness, 0.3 * diameter))

        opacity = 1.0
        if self._crosses:
            segments = self._segments[: self._most_links]
            opacity = link_opacity(self._ax, segments, thickness)
        old_and_new = np.column_stack([self._outlines[1:], [opacity, 1]])
        self._edges.set_color(old_and_new[1 * self._link_is_new])
        self._edges.set_linewidth((thickness + 0.5 * self._link_is_new).tolist() or 0)
