"""How what was observed compares with simulations from its fit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Statistics: TypeAlias = Callable[[Any], Mapping[str, float]]
"""Measures what was observed, or one simulation. It leaves out what is undefined."""


class Band(NamedTuple):
    observed: float
    low: float
    high: float


class Check(Mapping[str, Band]):
    """What `Fit.check` returns. Print it for a table that marks the misses.

    It maps the name of each statistic to ``(observed, low, high)``, where `low` and
    `high` are the ends of the central 95% of the simulations. Even under the true
    model, up to one statistic in 20 misses by chance, and then not by much.

    Attributes
    ----------
    misses : tuple of str
        The statistics whose observed values lie outside their bands.
    replicates : int
        The number of simulations.

    Examples
    --------
    >>> check = nxc.fit_growth(nx.balanced_tree(2, 8)).check(seed=1)
    >>> observed, low, high = check["max_depth"]
    >>> observed, low > 8, "max_depth" in check.misses
    (8, True, True)
    """

    def __init__(
        self, observed: Mapping[str, float], simulated: Sequence[Mapping[str, float]]
    ) -> None:
        self.replicates = len(simulated)
        self._bands = {}
        for name, value in observed.items():
            if values := [one[name] for one in simulated if name in one]:
                low = np.quantile(values, 0.025, method="lower").item()
                high = np.quantile(values, 0.975, method="higher").item()
                self._bands[name] = Band(value, low, high)

    def __getitem__(self, name: str) -> Band:
        return self._bands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._bands)

    def __len__(self) -> int:
        return len(self._bands)

    @property
    def misses(self) -> tuple[str, ...]:
        return tuple(name for name, band in self.items() if _verdict(band))

    def __repr__(self) -> str:
        heading = f"95% of {self.replicates:,} simulations"
        lines = [f"{'':20}{'observed':>12}   {heading}"]
        for name, band in self.items():
            observed, low, high = map(_shown, band)
            span = f"{low} to {high} "
            lines.append(f"{name:20}{observed:>12}   {span:20}{_verdict(band)}".strip())
        return "\n".join(lines)


def _verdict(band: Band) -> str:
    if band.observed < band.low:
        return "MISS: observed is lower"
    return "MISS: observed is higher" if band.observed > band.high else ""


def _shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
