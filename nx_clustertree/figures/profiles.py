"""The curves by which `plot_fit` compares graphs. Nothing here draws."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..core.types import Array, Floats, Ints
from ..growth.inference.statistics import degrees_depths_ages
from ..trees.network import as_network
from ..trees.rooted import Rooted
from .log_axes import log_spaced


class Profile(NamedTuple):
    x: Array
    measure: Callable[[Any], Floats]
    """From a sample, the curve at each x, or NaN where it has no value."""
    x_label: str
    y_label: str
    x_scale: str
    y_scale: str


class Comparison(NamedTuple):
    read: Callable[[Any], Any]
    """Makes a sample of the observed data, or of one simulation."""
    profiles: list[Profile]


class Grown(NamedTuple):
    """A sample of growth: one graph, or several as if they were its parts."""

    in_degree: Ints
    depth: Ints
    age: Array
    """The steps that each link spans. As in `Fit.check`, those of none are left out."""


def comparison(observed: Any, checked: Collection[str]) -> Comparison:
    """Curves for the sides of the data that have statistics of the `checked` names."""
    if "balance" in checked:
        return Comparison(Rooted, _of_diffusion(Rooted(observed), checked))
    graphs = observed if isinstance(observed, list) else [observed]
    return Comparison(_read_growth, _of_growth(graphs))


def _read_growth(graphs: Any) -> Grown:
    in_degree, depth, age = degrees_depths_ages(graphs)
    return Grown(in_degree, depth, age[age > 0])


def _of_growth(graphs: list[Any]) -> list[Profile]:
    seen = _read_growth(graphs)
    n, tail = len(seen.depth), partial(_tail, seen)
    degrees, depths = log_spaced(n, 15), np.append(0, log_spaced(n, 60))
    ages = _possible_ages(graphs, seen.age)
    age_label = "age of parent $t$, in steps"
    return [
        tail(lambda G: G.in_degree, degrees, "in-degree $k$", "k", "log", "log"),
        tail(lambda G: G.depth, depths, "depth $d$", "d", "linear", "linear"),
        tail(lambda G: G.age, ages, age_label, "t", "log", "linear"),
    ]


def _possible_ages(graphs: list[Any], seen: Array) -> Floats:
    """Ages up to the longest that a link could span. Steps need not be whole."""
    if not len(seen):
        return np.ones(1)
    gaps = [np.diff(np.unique(as_network(G).arrival)) for G in graphs]
    least = max(np.concatenate(gaps).min(), seen.min() / 10)
    most = max(each.sum() for each in gaps)
    ages = np.geomspace(least, float(most), int(60 * np.log10(most / least)) + 2)
    return ages if (seen % 1).any() else ages.round()


def _of_diffusion(tree: Rooted, checked: Collection[str]) -> list[Profile]:
    depths, sizes = log_spaced(len(tree), 60), log_spaced(len(tree), 15)[1:]
    profiles = [
        _balance(int(tree.tip_counts[0])),
        _tail(tree, _tip_depths, depths, "depth of tip $d$", "d", "linear", "linear"),
    ]
    if "polytomies" in checked:
        label = "branches at fork $k$"
        profiles.append(_tail(tree, _fork_sizes, sizes, label, "k", "log", "log"))
    if "median_fork_height" in checked:
        profiles.append(_lineages(tree))
    return profiles


def _tail(
    observed: Any, values_of: Callable[[Any], Array], grid: Array, label: str,
    letter: str, x_scale: str, y_scale: str,
) -> Profile:  # fmt: skip
    """The share of some values that are at least x. The largest observed is an x."""
    x = np.union1d(grid, values_of(observed).max(initial=0))
    x = x[x >= grid[0]]

    def measure(sample: Any) -> Floats:
        values = np.sort(values_of(sample))
        return (len(values) - np.searchsorted(values, x)) / max(len(values), 1)

    return Profile(x, measure, label, rf"share $\geq {letter}$", x_scale, y_scale)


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


def _largest_shares(edges: Floats, tree: Rooted) -> Floats:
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

    def measure(tree: Rooted) -> Floats:
        depth = -_fork_heights(tree)
        order = np.argsort(depth)
        lineages = np.append(1.0, _fork_sizes(tree)[order] - 1).cumsum()
        return lineages[np.searchsorted(depth[order], -x, side="right")]

    scale = "log" if is_crowded else "linear"
    return Profile(x, measure, "relative height", "lineages", scale, "log")
