"""How large the marks of a tree can be without touching."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..core.types import Floats
from .layout import Placement
from .style import size_in_points
from .tidy import CLUSTER_GAP


class Fitter(Artist):
    """Calls ``resize(room)`` before each draw, with the points there are per vertex.

    Marks are sized in points, but the room for them changes with every resize, zoom
    and pass of a layout engine.
    """

    def __init__(
        self, ax: Axes, placement: Placement, resize: Callable[[float], None]
    ) -> None:
        super().__init__()
        self._ax, self._placement, self._resize = ax, placement, resize
        self.set(zorder=-np.inf, in_layout=False)
        ax.add_artist(self)
        self._fit()

    def draw(self, renderer: Any) -> None:
        self._fit()

    def _fit(self) -> None:
        self._resize(min(self._room(), widest_room()))

    def _room(self) -> float:
        points, axis = self._placement
        to_points = 72 / self._ax.figure.dpi
        if axis is None:
            return _neighbour_distance(self._ax.transData.transform(points)) * to_points
        column_gap = np.diff(np.unique(points[:, 0])).min(initial=np.inf)
        scale = size_in_points(self._ax) / np.abs(self._ax.viewLim.size)
        return float(min(scale * (column_gap, CLUSTER_GAP)))


def widest_room() -> float:
    return 4 * float(mpl.rcParams["lines.markersize"])


def _neighbour_distance(points: Floats) -> float:
    """The distance to a vertex's nearest neighbour, but for the most crowded few."""
    from scipy.spatial import KDTree

    distinct = np.unique(points, axis=0)
    if len(distinct) < 2:
        return np.inf
    return float(np.quantile(KDTree(distinct).query(distinct, k=[2])[0], 0.1))


class MassScale:
    """Diameters from `SMALLEST` to 1 for masses, which may be 0, infinite or missing.

    Area is in proportion to mass, unless the heaviest vertex would then dwarf the
    typical one: in that case the diameter follows the logarithm, from the lower
    quartile up.
    """

    SMALLEST = 0.25

    def __init__(self, mass: Floats) -> None:
        known = mass[(mass > 0) & (mass < np.inf)]
        known = known if known.size else np.ones(1)
        self._uniform = len(np.unique(mass[~np.isnan(mass)])) <= 1
        self._high = float(known.max())
        self._log = self._high / 20 > np.median(known)
        # Masses of small shape trail off for decades, and would use up the scale.
        self._low = float(np.quantile(known, 0.25 if self._log else 0))

    def __call__(self, mass: Floats) -> Floats:
        if self._uniform:
            return np.full(len(mass), 0.75)
        mass = np.nan_to_num(mass, posinf=self._high)
        if not self._log:
            return np.sqrt(mass / self._high).clip(self.SMALLEST)
        ends = np.log([self._low, self._high])
        return np.interp(np.log(mass.clip(self._low)), ends, [self.SMALLEST, 1])

    def round_masses(self) -> list[float]:
        """A few that span the scale, for a legend."""
        if self._uniform:
            return []
        if self._log:
            ends = np.ceil(np.log10(self._low)), np.floor(np.log10(self._high))
            return (10 ** np.unique(np.linspace(*ends, 3).round())).tolist()
        low = max(self._low, self._high * self.SMALLEST**2)
        return sorted({float(f"{x:.1g}") for x in np.geomspace(low, self._high, 3)})
