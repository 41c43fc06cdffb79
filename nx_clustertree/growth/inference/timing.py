"""When the vertices of observed graphs arrived, and how well that is known."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import lambertw

from ...core.checks import ParameterError
from ...core.types import Array
from ...trees.base_arrays import read
from ...trees.columns import common_unit, to_clock, to_ticks
from ...trees.network import AnyGraph, Network
from ..history import History

UNIT_NAMES = {
    "D": "day",
    "h": "hour",
    "m": "minute",
    "s": "second",
    "ms": "millisecond",
    "us": "microsecond",
    "ns": "nanosecond",
}


def shared_unit(trees: Sequence[Network], ages: bool) -> str | None:
    """The one unit in which to count all steps that are datetimes or timedeltas."""
    clocks = {i: _clock(tree) for i, tree in enumerate(trees) if len(tree) > 1}
    dated = {i: clock for i, clock in clocks.items() if clock is not None}
    if ages and 0 < len(dated) < len(clocks):
        raise ParameterError(
            f"the steps of G[{min(dated)}] are times and those of "
            f"G[{min(clocks.keys() - dated)}] are not, so their ages have no common "
            "unit: give all of the graphs times, or all of them numbers"
        )
    return common_unit(list(dated.values())) if dated else None


def arrival_in(unit: str | None, tree: Network) -> Array:
    """`tree.arrival`, with times counted in the `shared_unit`."""
    step = tree.arrival
    return step if unit is None or (at := _clock(tree)) is None else to_ticks(at, unit)


def _clock(tree: Network) -> Array | None:
    column = tree.column("step")
    return None if column is None else to_clock("the steps", column)


def follows_node_order(tree: Network) -> bool:
    """Whether neither steps nor labels give the order of birth."""
    if tree.step is not None or isinstance(tree.labels, range):
        return False
    return tree.links.rising_labels(tree.labels) is None


def check_node_order(G: AnyGraph, tree: Network) -> None:
    """Refuse an order of birth that had to be made up."""
    if tree.order is None or not follows_node_order(tree):
        return
    listing = read(G, "G").listing
    moved = tree.order != (np.arange(len(tree)) if listing is None else listing)
    if moved.any():
        raise ParameterError(
            "the order in which G grew is unknown, as it has no 'step', and "
            f"{tree.name(moved.argmax())} is listed after a vertex that links to it: "
            "give each vertex a 'step', such as its year, with "
            "nx.set_node_attributes(G, years, 'step')"
        )


def matching_rate(histories: Sequence[History], ages: bool) -> float | None:
    """The generator's `rate` that is like the data, or None for one vertex a step."""
    count = sum(len(history.tree) - history.given for history in histories)
    waves = sum(len(history.sizes[1:]) for history in histories)
    if ages:
        grown = (history for history in histories if len(history.tree))
        steps = sum(int(h.step[-1]) - int(h.step[h.given - 1]) for h in grown)
        return None if count == waves == steps else count / steps
    if count == waves:
        return None
    # Empty steps then change nothing, so this is the Poisson rate whose other steps
    # have the mean size that was seen.
    size = count / waves
    return size + float(lambertw(-size * math.exp(-size)).real)
