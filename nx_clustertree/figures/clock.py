"""The time axis of a diffusion tree or a phylogeny."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, Locator

from ..core import checks
from ..core.types import Floats, Ints
from ..diffusion.generator import GENERATOR
from ..trees.dated import NOISE, ROUNDING, checked_lengths, heights_from_lengths
from ..trees.rooted import Rooted
from ..trees.walks import sum_from_root


def clock(tree: Rooted, log_height: bool) -> tuple[Floats, str]:
    """Each vertex's place on the x axis, and the name of that axis."""
    length, stored = tree.numbers("length", edge=True), tree.numbers("height")
    length = None if length is None else checked_lengths(tree, length, signed=True)
    if length is not None and not np.isnan(length).any():
        # A log axis would blow up the rounding of a file's lengths into real heights.
        tolerance = ROUNDING if log_height else NOISE
        if stored is None or not _heights_match(tree.parent, stored, length, tolerance):
            return heights_from_lengths(tree.parent, length, tolerance), "height"
    elif stored is None:
        depth = tree.depth.astype(float)
        return depth.max(initial=0) - depth, "height, in edges"
    height = tree.require("height", "though other vertices have")
    checks.each("G's 'height'", height, height < np.inf, "finite")
    if tree.graph.get("model") != GENERATOR:
        return height, "height"
    return (height, "height, $1 - t$") if log_height else (1 - height, "time")


def _heights_match(
    parent: Ints, height: Floats, length: Floats, tolerance: float
) -> bool:
    """Whether drawing at these heights would give the branches their lengths."""
    if not (np.isfinite(height) & (height >= 0)).all():
        return False
    excess = np.where(parent >= 0, height[parent] - height - length, 0)
    drift = abs(sum_from_root(parent, excess))
    return bool((drift <= tolerance * height.max(initial=0)).all())


def use_log_axis(ax: Axes, height: Floats) -> Floats:
    """Set up the axis, and return the heights with 0 moved to a tick of its own."""
    decades = np.log10(height[height > 0]) if height.any() else np.zeros(1)
    top = int(np.floor(decades.max()))
    bottom = min(decades.min(), top)  # so that the axis holds a power of ten
    stride = max(1, int(np.ceil((top - bottom) / 5)))
    powers = np.arange(top, bottom - stride / 4, -stride)
    zero = 10 ** max(min(bottom - stride / 4, powers[-1] - stride / 2), -307)
    ax.set_xscale("log")
    ticks = {10.0**p: f"$10^{{{p:.0f}}}$" for p in powers}
    if len(ticks) == 1:  # one power of ten gives no sense of scale
        steps = 10.0**top * np.array([1, 2, 5])
        ticks = {x: f"{x:g}" for x in steps[steps <= height.max(initial=steps[0])]}
    ax.set_xticks([*ticks, zero], [*ticks.values(), "0"])
    ax.xaxis.set_major_locator(_TicksThatFit([*ticks], zero))
    ax.set_xticks([], minor=True)
    return height.clip(zero)


def span_clock(ax: Axes, x: Floats, falling: bool) -> None:
    """Let time run from left to right, with no ticks beyond the tree."""
    if len(x) and (low := x.min()) < (high := x.max()):
        ax.set_xlim((high, low) if falling else (low, high))
        if ax.get_xscale() == "linear":
            ax.xaxis.set_major_locator(_TicksBetween(low, high))
        ax.spines["bottom"].set_bounds(low, high)


class _TicksThatFit(Locator):
    """On a log axis, the tick for 0 and as many of the others as have room."""

    def __init__(self, ticks: list[float], zero: float) -> None:
        self._ticks, self._zero = np.array(ticks), zero

    def __call__(self) -> Any:
        axis: Any = self.axis
        decades = np.log10(self._ticks) - np.log10(self._zero)
        gap = np.ptp(np.log10(axis.get_view_interval())) / max(axis.get_tick_space(), 1)
        stride = np.ceil(0.9 * gap / abs(np.diff(decades)).min(initial=np.inf))
        every = slice(None, None, max(int(stride), 1))
        return [*self._ticks[every][decades[every] >= 0.55 * gap], self._zero]


class _TicksBetween(AutoLocator):
    """As many ticks as the axis has room for at each draw, but only along the tree."""

    def __init__(self, low: float, high: float) -> None:
        super().__init__()
        self._ends = low, high + 1e-9 * (high - low)

    def tick_values(self, vmin: float, vmax: float) -> Any:
        low, high = np.clip(sorted([vmin, vmax]), *self._ends)
        ticks = np.asarray(super().tick_values(low, high))
        return ticks[(self._ends[0] <= ticks) & (ticks <= self._ends[1])]
