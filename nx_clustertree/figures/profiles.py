"""The curves by which `plot_fit` compares graphs. Nothing here draws."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..core.types import Array, Floats, Ints
from ..trees.network import Network, as_network
from ..trees.rooted import Rooted
from .log_axes import log_spaced

Parts = list[Any]
"""One graph, or several that share a model, in order of birth."""


class Profile(NamedTuple):
    x: Array
    measure: Callable[[Parts], Floats]
    """The curve at each x, or NaN where it has no value."""
    x_label: str
    y_label: str
    x_scale: str
    y_scale: str


def read_parts(graphs: Any) -> Parts:
    return [as_network(G) for G in (graphs if isinstance(graphs, list) else [graphs])]


def profiles_of(observed: Parts, params: Mapping[str, Any]) -> list[Profile]:
    """Those that suit the model whose generator takes `params`."""
    n = max(map(len, observed))
    if "a" not in params:
        span = max(int(np.ptp(part.arrival)) for part in observed)
        return [
            _tail(lambda G: G.in_degree, n, "in-degree $k$", "k", "log", "log"),
            _tail(lambda G: G.depth, n, "depth $d$", "d", "linear", "linear", least=0),
            _tail(_ages, span, "age of parent $t$, in steps", "t", "log", "linear"),
        ]
    (tree,) = observed
    profiles = [
        _balance(int(tree.tip_counts[0])),
        _tail(_tip_depths, n, "depth of tip $d$", "d", "linear", "linear"),
    ]
    if "theta" in params:
        forks = _tail(
            _fork_sizes, n, "branches at fork $k$", "k", "log", "log", least=2
        )
        profiles.append(forks)
    return [*profiles, _lineages(tree)] if "c" in params else profiles


def _tail(
    values_of: Callable[[Any], Array], top: int, label: str, letter: str,
    x_scale: str, y_scale: str, least: int = 1,
) -> Profile:  # fmt: skip
    """The share of some values that are at least x."""
    x = np.append(0, log_spaced(top, 15 if x_scale == "log" else 60))[least:]

    def measure(parts: Parts) -> Floats:
        values = np.sort(np.concatenate([values_of(part) for part in parts]))
        return (len(values) - np.searchsorted(values, x)) / max(len(values), 1)

    return Profile(x, measure, label, rf"share $\geq {letter}$", x_scale, y_scale)


def _ages(graph: Network) -> Array:
    """The steps that each link spans. As in `Fit.check`, those of none are left out."""
    age = (graph.arrival[graph.source] - graph.arrival[graph.target])[graph.target >= 0]
    return age[age > 0]


def _forks(tree: Rooted) -> Ints:
    return np.flatnonzero(tree.in_degree > 1)


def _fork_sizes(tree: Rooted) -> Ints:
    return tree.in_degree[_forks(tree)]


def _tip_depths(tree: Rooted) -> Ints:
    """From the first fork, since a simulation has a stem and a phylogeny may not."""
    return tree.depth[tree.in_degree == 0] - tree.depth[_forks(tree)[0]]


def _balance(tips: int) -> Profile:
    """The mean share of a fork's tips in its largest branch, by the fork's size."""
    edges = np.unique(np.geomspace(4, tips + 1, 3 + 2 * len(str(tips))).round())
    labels = "tips below fork", "share in largest branch"
    middles = np.sqrt(edges[:-1] * (edges[1:] - 1))
    return Profile(middles, partial(_largest_shares, edges), *labels, "log", "linear")


def _largest_shares(edges: Floats, parts: Parts) -> Floats:
    (tree,) = parts
    size, forks = tree.tip_counts, _forks(tree)
    largest = np.zeros(len(tree), size.dtype)
    np.maximum.at(largest, tree.parent[1:], size[1:])
    shares = largest[forks] / size[forks]
    count, total = (
        np.histogram(size[forks], edges, weights=w)[0] for w in (None, shares)
    )
    return np.divide(total, count, out=np.full(len(count), np.nan), where=count > 0)


def _fork_heights(tree: Rooted) -> Floats:
    """As shares of the first fork's, since a phylogeny has its own unit of time."""
    height = tree.optional("height")[_forks(tree)]
    return height / height[0]


def _lineages(observed: Rooted) -> Profile:
    heights = _fork_heights(observed)
    is_crowded = np.median(heights) < 0.01  # at the very end of a linear axis
    least = np.quantile(heights[heights > 0], 0.02, method="lower")
    x = np.geomspace(1, min(least, 0.01), 150) if is_crowded else np.linspace(1, 0, 150)

    def measure(parts: Parts) -> Floats:
        (tree,) = parts
        depth = -_fork_heights(tree)
        order = np.argsort(depth)
        lineages = np.append(1.0, _fork_sizes(tree)[order] - 1).cumsum()
        return lineages[np.searchsorted(depth[order], -x, side="right")]

    scale = "log" if is_crowded else "linear"
    return Profile(x, measure, "relative height", "lineages", scale, "log")
