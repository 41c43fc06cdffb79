"""The statistics by which a growth fit is checked."""

import numpy as np

from ...core.types import Array
from ...trees.network import AnyGraph, as_network


def growth_statistics(
    graphs: AnyGraph | list[AnyGraph], *, plants: bool
) -> dict[str, float]:
    """Measure a graph with steps, or a list as if it were one graph in several parts.

    The roots are counted only if the rule `plants` them. Otherwise they are given.
    """
    in_degree, depth, age = degrees_depths_ages(graphs)
    is_root = depth == 0
    statistics = {
        "leaves": int((in_degree == 0).sum()),
        **({"roots": int(is_root.sum())} if plants else {}),
        "max_depth": int(depth.max()),
        "mean_depth": float(depth.mean()),
        "root_in_degree": float(in_degree[is_root].mean()),
        "max_other_in_degree": int(in_degree[~is_root].max(initial=0)),
    }
    # No model makes a link within one step, so those say nothing about this one.
    if len(age := age[age > 0]):
        statistics["median_parent_age"] = float(np.median(age))
    return statistics


def degrees_depths_ages(graphs: AnyGraph | list[AnyGraph]) -> tuple[Array, ...]:
    """Those of one graph, or of several as if they were its parts."""
    parts = map(_columns, graphs if isinstance(graphs, list) else [graphs])
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def _columns(G: AnyGraph) -> tuple[Array, Array, Array]:
    """Each vertex's in-degree and depth, and the steps that each link spans."""
    network = as_network(G)
    step, target = network.arrival, network.target
    age = (step[network.source] - step[target])[target >= 0]
    return network.in_degree, network.depth, age
