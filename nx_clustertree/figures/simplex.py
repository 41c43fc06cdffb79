"""The joint density of three shares, on a triangle."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..core.types import Floats
from ..masses.distribution import Constant
from ..masses.shares import NormalizedMass
from . import style
from .before_draw import BeforeDraw
from .legend import SMALLEST_FONT
from .marginals import share_name, typical_shares

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
"""Where each share is 1."""

_DIVISIONS = 128
_NEAREST_EDGE = 5e-4
_RIM = 0.01
"""Densities at smaller shares than this may be off the colour scale."""
_DECADES = 3


@allows_underflow
def plot_simplex(P: NormalizedMass, *, ax: Axes | None = None) -> Axes:
    """Plot the joint density of three shares as filled contours on a triangle.

    Each share is 1 at the corner that bears its name, and 0 along the opposite side.
    A density with a pole at an edge or corner gets a log scale, which is set by the
    inside of the triangle so that the pole does not wash out the rest.

    Parameters
    ----------
    P : result of `normalized_mass`
        Of three masses, none of them 0.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes. The colour bar goes inside them.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If `P` is not as described.

    Examples
    --------
    >>> ax = nxc.plot_simplex(nxc.normalized_mass([1, 2, 3], law="levy"))
    >>> ax.child_axes[0].get_ylabel()
    'density'
    """
    sample = typical_shares(P)
    _check_three(P, sample.shape[1])
    nodes = _mesh(sample)
    # The mesh reaches the edges, where the density may be infinite or 0.
    inside = (nodes + _NEAREST_EDGE) / (1 + 3 * _NEAREST_EDGE)
    near_edge = nodes.min(axis=1) < _NEAREST_EDGE
    density = P.pdf(np.where(near_edge[:, None], inside, nodes))
    levels = _levels(density, nodes)
    # Logarithms are the closer to linear between nodes.
    logs = np.log(density.clip(levels[0] / 1e6, levels[-1] * 1e6))

    ax = style.axes(ax)
    cmap = mpl.colormaps[mpl.rcParams["image.cmap"]]
    colors = cmap(np.linspace(0, 1, len(levels) + 1))
    x, y = (nodes @ CORNERS).T
    bands = ax.tricontourf(
        x, y, logs, levels=np.log(levels), colors=colors, extend="both"
    )
    bands.set(gid="density", edgecolor="face", linewidth=0.2)  # no seams in a PDF
    bar = ax.figure.colorbar(
        bands, cax=ax.inset_axes((0.8, 0.5, 0.028, 0.48)), extendfrac="auto"
    )
    bar.set_label("density")
    bar.ax.minorticks_off()
    BeforeDraw(ax, _Scales(ax, bar, levels).resize)
    return ax


def _check_three(P: NormalizedMass, count: int) -> None:
    if count != 3:
        raise ParameterError(
            f"P must have 3 masses, not {count}: plot_mass_marginals takes any number"
        )
    if any(isinstance(P.marginal(i), Constant) for i in range(3)):
        raise ParameterError(
            "P has a mass of 0, so it has no density on the triangle: "
            "use plot_mass_marginals"
        )


def _mesh(sample: Floats) -> Floats:
    """Rows of shares: a lattice, finer at the edges, and another on a narrow peak."""
    i, j = np.triu_indices(_DIVISIONS + 1)
    even = np.column_stack([i, j - i, _DIVISIONS - j]) / _DIVISIONS
    nodes = even**1.5 / (even**1.5).sum(axis=1, keepdims=True)
    least = (sample.min(axis=0) - sample.std(axis=0)).clip(0)
    side = 1 - least.sum()
    if _RIM / 10 < side < 0.5:
        is_apart = (nodes < least).any(axis=1) | (nodes == 1).any(axis=1)
        return np.vstack([nodes[is_apart], least + side * even])
    return nodes


def _levels(density: Floats, nodes: Floats) -> Floats:
    """Round densities that span those away from the rim, or their top decades."""
    inner = density[nodes.min(axis=1) >= _RIM]
    if inner.max() < 1e-3 * min(density.max(), 1):  # all of P is on the rim
        inner = density
    high = inner.max() or 1.0
    low = max(inner.min(), high / 10**_DECADES)
    if high < 1.01 * low:
        low, high = 0.55 * low, 1.45 * high
    has_pole = density.max() > 2 * high
    if high < 8 * low or not has_pole:
        levels = np.asarray(MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(low, high))
    else:
        powers = np.arange(np.floor(np.log10(low)), np.log10(high))
        levels = np.outer(10**powers, [1, 1.5, 2, 3, 5, 7]).ravel()
    levels = levels[(low <= levels) & (levels <= high)]
    # A flat density on a level would be speckled by rounding.
    return levels * (1 - 1e-9)


class _Scales:
    """The outline, the corners' names, a scale along each side, and the bar's ticks."""

    def __init__(self, ax: Axes, bar: Colorbar, levels: Floats) -> None:
        self._ax, self._bar, self._levels = ax, bar, levels
        self._largest = style.font_size()
        self._names, self._numbers, marks = [], [], []
        ax.add_patch(Polygon(CORNERS, fill=False, ec=style.ink(), lw=0.8, zorder=3))
        for i, corner in enumerate(CORNERS):
            start, third = CORNERS[i - 1], CORNERS[i - 2]
            name = self._beside(corner, corner - CORNERS.mean(axis=0), share_name(i))
            self._names.append(name)
            for share in 0.2, 0.4, 0.6, 0.8:
                # A tick continues the line on which the share is constant.
                spot, way = start + share * (corner - start), start - third
                marks.append([spot, spot + 0.02 * way])
                outward = (start + corner) / 2 - third
                self._numbers.append(self._beside(marks[-1][1], outward, f"{share:g}"))
        style.lines(ax, marks, colors=style.ink(), lw=0.8)
        ax.set(xlim=(-0.12, 1.16), ylim=(-0.11, 0.98), aspect="equal")
        ax.set_axis_off()

    def _beside(self, spot: Floats, way: Floats, text: str) -> Text:
        """A text that lies clear of a spot, in the given direction, at any size."""
        x, y = np.sign(way.round(6)).astype(int)
        ha = ["center", "left", "right"][x]
        va = "center" if x else ["center", "bottom", "top"][y]
        offset: Any = {"xytext": (1.5 * x, 1.5 * y), "textcoords": "offset points"}
        return self._ax.annotate(text, tuple(spot), ha=ha, va=va, **offset)

    def resize(self) -> None:
        side = style.size_in_points(self._ax)[0] / self._ax.viewLim.width
        size = min(max(side / 16, SMALLEST_FONT), self._largest)
        for name in self._names:
            name.set_fontsize(1.2 * size)
        for i, number in enumerate(self._numbers):
            is_outer = i % 4 in (0, 3)
            number.set(size=0.9 * size, visible=side > size * (12 - 4 * is_outer))
        count = np.clip(0.45 * side / (1.3 * size), 2, 6)
        ticks = self._levels[:: int(np.ceil(len(self._levels) / count))]
        self._bar.set_ticks(np.log(ticks).tolist(), labels=[f"{x:g}" for x in ticks])
        self._bar.ax.tick_params(labelsize=size, length=size / 3, pad=size / 4)
        self._bar.ax.yaxis.label.set_fontsize(size)
