"""Sizes of dots that stand for a quantity."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from ..core.types import Floats
from . import style
from .legend import Key, Rank, plain

_IN_WORDS = {
    "in_degree": "in-degree",
    "cluster_mass": "cluster mass",
    "subtree_size": "subtree size",
}


class DotSizes:
    """One drawing's. `values` are those of the attribute `name`, or else areas."""

    def __init__(
        self, ax: Axes, values: Floats, name: str | None, are_colored: bool
    ) -> None:
        self._ax, self._values, self.name = ax, values, name
        self._are_colored = are_colored
        # Masses have no hubs among them, so they need no great contrast.
        shows_hubs = name != "mass"
        self._scale = SizeScale(values, spread=10_000 if shows_hubs else 20)
        self._hub = (2.0 if shows_hubs else 0.9) * mpl.rcParams["lines.markersize"]
        self.keyed = [] if name is None else self._scale.round_values()
        self._drawn_keys: list[Any] = []

    def keys(self) -> list[Key]:
        look: Any = {"mfc": "none", "mew": 0.7} if self._are_colored else {"mew": 0.5}
        name = _IN_WORDS.get(self.name or "", plain(self.name))
        rank = Rank.MINOR if self.name == "mass" else Rank.USEFUL
        numbers = list(map(short, self.keyed))
        return [
            Key(style.key(f"{name} {x}", **look), rank, x if i else None)
            for i, x in enumerate(numbers)
        ]

    def follow(self, legend: Any) -> None:
        """Size the last keys of a legend, which draws copies of those it was given."""
        handles = legend.legend_handles
        self._drawn_keys = handles[len(handles) - len(self.keyed) :]

    def diameters(self, room: float) -> Floats:
        if self.name is None:
            return np.sqrt(self._values)
        page = style.size_in_points(self._ax)
        # In a crowd it is better for the largest to overflow than for all to vanish.
        dot_areas = 1 + (self._scale(self._values, 0.1) ** 2).sum()
        affordable = np.sqrt(0.04 * page.prod() / dot_areas)
        widest = max(0.56 * room, min(affordable, self._hub, page.min() / 14), 1.0)
        # It takes a larger dot to show a colour than to show that it is there.
        least = np.clip(0.15 * np.sqrt(page.prod() / (1 + len(self._values))), 1, 4)
        smallest = min(least / widest, 0.45 if self._are_colored else 0.25)
        keyed = widest * self._scale(np.array(self.keyed), smallest)
        for key, diameter in zip(self._drawn_keys, keyed, strict=False):
            key.set_markersize(diameter)
        return widest * self._scale(self._values, smallest)


class SizeScale:
    """Diameters from `smallest` to 1 for values that may be 0, infinite or missing.

    Area is in proportion to the value, unless the largest is more than `spread` times
    the median. In that case the diameter follows the logarithm, from the lower
    quartile up.
    """

    def __init__(self, values: Floats, spread: float) -> None:
        known = values[(values > 0) & (values < np.inf)]
        known = known if known.size else np.ones(1)
        self._uniform = len(np.unique(values[~np.isnan(values)])) <= 1
        self._high = float(known.max())
        self._log = self._high / spread > np.median(known)
        # Masses of small shape trail off for decades, and would use up the scale.
        self._low = float(np.quantile(known, 0.25 if self._log else 0))

    def __call__(self, values: Floats, smallest: float) -> Floats:
        if self._uniform:
            return np.full(len(values), 0.75)
        values = np.nan_to_num(values, posinf=self._high)
        if not self._log:
            return np.sqrt(values / self._high).clip(smallest)
        ends = np.log([self._low, self._high])
        return np.interp(np.log(values.clip(self._low)), ends, [smallest, 1])

    def round_values(self) -> list[float]:
        """A few that span the scale, for a legend."""
        if self._uniform:
            return []
        if self._log:
            ends = np.ceil(np.log10(self._low)), np.floor(np.log10(self._high))
            return (10 ** np.unique(np.linspace(*ends, 3).round())).tolist()
        low = max(self._low, self._high / 16)
        return sorted({float(f"{x:.1g}") for x in np.geomspace(low, self._high, 3)})


def short(value: float) -> str:
    """A value that has one significant figure."""
    if 1e-3 <= value < 1e4:
        return f"{value:g}"
    digit, power = f"{value:.0e}".split("e")
    factor = "" if digit == "1" else rf"{digit} \times "
    return f"${factor}10^{{{int(power)}}}$"
