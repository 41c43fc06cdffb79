"""The marks of a diffusion tree: its branches, and the dots of its individuals."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D

from ..core.types import Floats, Ints
from ..diffusion.generator import GENERATOR
from ..trees.rooted import Rooted
from . import style
from .legend import add_legend
from .styling import MISSING, Coloring

_USUAL_SIDE = 250
"""The points across the axes for which marks have their plain sizes."""


class Branches:
    """The collections of one drawing. `lines` has a branch for each non-root."""

    def __init__(
        self, ax: Axes, tree: Rooted, points: Floats, lines: Floats, kind: str,
        coloring: Coloring | None,
    ) -> None:  # fmt: skip
        self._ax, self._coloring = ax, coloring
        self._unit = "individual" if tree.graph.get("model") == GENERATOR else "tip"
        is_root, is_tip = tree.parent < 0, tree.in_degree == 0
        self._tips = max(int(is_tip.sum()), 1)
        self._in_plane = kind in ("plane", "points")
        self._base = mpl.rcParams["lines.linewidth"]
        self._most = 0
        self._lines: list[Any] = []
        self._dots: list[Any] = []
        self._scale = 1.0

        if kind != "points":
            self._draw_branches(tree, lines)
        if self._in_plane or coloring is not None:
            most = 4.5 if self._in_plane else 3.5
            width = np.clip((75 if self._in_plane else 35) / self._tips**0.5, 0.7, most)
            dots = self._draw_dots(points[is_tip], "individuals", width, style.ink())
            if coloring is not None:
                coloring.paint(dots, is_tip)
        elif (alone := is_root & is_tip).any():
            self._draw_dots(points[alone], "lone vertices", 3, style.BLUE)
        if kind == "plane":
            color = style.VERMILION if coloring is None else style.ink()
            self._draw_dots(points[is_root], "origin", 5, color, marker="D", zorder=4)
        ax.update_datalim(points)
        ax.autoscale_view()

    def _draw_branches(self, tree: Rooted, lines: Floats) -> None:
        below = np.flatnonzero(tree.parent >= 0)
        order = np.argsort(tree.tip_counts[below], kind="stable")  # the widest on top
        carried = tree.tip_counts[below[order]]
        self._most = int(carried.max(initial=1))
        width, color = self._strokes(carried)
        strokes = {"linewidths": width, "colors": color, **style.ROUND}
        branches = style.lines(self._ax, list(lines[order]), gid="branches", **strokes)
        if self._coloring is not None:
            self._coloring.paint(branches, below[order])
            branches.set_alpha(0.45 if self._in_plane else None)
        self._lines.append(branches)

    def _draw_dots(
        self, points: Floats, gid: str, width: float, color: Any, **properties: Any
    ) -> Any:
        properties = {"s": width**2, "color": color, "lw": 0, **properties}
        self._dots.append(style.dots(self._ax, points, gid, **properties))
        return self._dots[-1]

    def _strokes(self, tips: Ints) -> tuple[Floats, Floats]:
        """The widths and colours of branches that carry so many individuals."""
        ax, most = self._ax, self._most
        ends = np.clip(4 / np.sqrt(self._tips), 0.3, 0.7), 3.0
        width = self._base * np.interp(np.sqrt(tips), [1, np.sqrt(max(most, 8))], ends)
        darkest = (style.tint(ax, style.BLUE, 1) + style.tint(ax, style.ink(), 1))[0]
        # Thousands of tips merge into a wash, which must not drown the wider branches.
        palest = style.tint(ax, style.SKY, np.clip(25 / np.sqrt(self._tips), 0.5, 1))[0]
        colors = [palest, style.BLUE, darkest / 2]
        if self._in_plane:  # where the points matter most
            width, colors = 0.6 * width, [palest, style.SKY, style.BLUE]
        if self._coloring is not None:
            colors = [MISSING, MISSING]
        shades = LinearSegmentedColormap.from_list("", colors)
        return width, shades(np.log(2 * tips) / np.log(2 * max(most, 8)))

    def add_legend(self) -> None:
        """Explain the categories if there are any, and otherwise the widths."""
        if self._coloring is not None and (keys := self._coloring.keys()):
            add_legend(
                self._ax, keys, above=True, vital=True, framed=self._in_plane,
                handlelength=0.8,
            )  # fmt: skip
        elif self._most > 1:
            counts = np.unique([1, 10 ** round(np.log10(self._most) / 2), self._most])
            widths, colors = self._strokes(counts)
            keys = [
                Line2D(
                    [], [], lw=self._scale * width, color=color, solid_capstyle="butt"
                )
                for width, color in zip(widths, colors, strict=True)
            ]
            labels = [f"1 {self._unit}", *(f"{count:,}" for count in counts[1:])]
            brief = [labels[0], *[None] * (len(labels) - 2), labels[-1]]
            # In the plane the widths matter too little to be given room.
            options: Any = {
                "labels": labels,
                "brief": brief,
                "above": not self._in_plane,
            }
            self._lines += add_legend(self._ax, keys, **options).legend_handles

    def resize(self) -> None:
        """Keep the marks in proportion to the axes, from whatever size they have."""
        side = np.sqrt(style.size_in_points(self._ax).prod())
        scale = np.clip(side / _USUAL_SIDE, 0.2, 6 if self._in_plane else 3) ** 0.6
        change, self._scale = scale / self._scale, scale
        for lines in self._lines:
            lines.set_linewidth(change * np.asarray(lines.get_linewidth()))
        for dots in self._dots:
            dots.set_sizes(change**2 * dots.get_sizes())
