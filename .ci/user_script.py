"""A user's script, for ``mypy --strict``. Each ``type: ignore`` must be needed."""

from typing import TYPE_CHECKING, Any, assert_type

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import nx_clustertree as nxc

if TYPE_CHECKING:
    Directed = nx.DiGraph[Any]
else:
    Directed = nx.DiGraph

# The README's calls
G = nxc.cluster_free_tree(10_000, seed=1)
print(nx.is_tree(G), list(G.nodes[0]), round(float(nxc.degree_law(G).pmf(0)), 3))
assert_type(nxc.plot_degree_law(G), Axes)
fit = nxc.fit_growth(nx.barabasi_albert_graph(10_000, 1, seed=1))
low, high = fit.intervals["beta"]
print(low < 1 < high)

# The result follows create_using
assert_type(G, Directed)
T = nxc.affine_forest(1e3, planting="constant", create_using=nxc.TreeArrays)
assert_type(T, nxc.TreeArrays)
assert_type(T.to_networkx(), Directed)
assert_type(fit.simulate(np.random.default_rng(1)), Directed)
mine: "nx.MultiGraph[int]" = nx.MultiGraph()
assert_type(nxc.cluster_leaf_tree(10, create_using=mine), "nx.MultiGraph[int]")
print(nxc.dirichlet_diffusion_tree(10, create_using=nx.Graph).number_of_edges())

N = nxc.cluster_free_graph(99, 2, kernel=nxc.PowerKernel(0.5), aging=lambda t: 1 / t)
assert_type(N, Directed)
A = nxc.cluster_leaf_graph(99, 2, leaf_choice="uniform", create_using=nxc.GraphArrays)
assert_type(A, nxc.GraphArrays)
print(nxc.barabasi_albert_graph(99, 2).number_of_edges())

# Results have public types
assert_type(fit.check(40), nxc.Check)
assert_type(fit, nxc.Fit)
assert_type(fit.alternatives["uniform attachment"], nxc.Score)
assert_type(nxc.degree_law(nxc.cluster_free_tree, mass_mode="mean"), nxc.DegreeLaw)
assert_type(nxc.normalized_mass([1, 2]), nxc.NormalizedMass)
X: nxc.Distribution = nxc.convolve([nxc.mass_distribution(2), stats.uniform()])
print(X.var(), nxc.cluster_free_tree(10, law=X, fitness=stats.Uniform(a=1, b=2)))
print(nxc.cluster_free_tree(10, law=stats.lognorm(1), fitness=[1.0] * 10))
print(nxc.cluster_free_tree(10, **fit.params), nxc.Stable(0.3))

if TYPE_CHECKING:  # mistakes
    G.number_of_nodez()  # type: ignore[attr-defined]
    nxc.cluster_tree(10)  # type: ignore[attr-defined]
    nxc.cluster_free_tree(10, mass_mode="means")  # type: ignore[arg-type]
    nxc.cluster_free_tree(10, law="gama")  # type: ignore[arg-type]
    nxc.affine_forest(10, planting="all")  # type: ignore[arg-type]
    nxc.fit_growth(G, "tree")  # type: ignore[arg-type]
    nxc.from_table([1], [None], early="wait")  # type: ignore[arg-type]
    nxc.tree_layout(G, "round")  # type: ignore[arg-type]
    nxc.plot_degree_law(G, kind="cdf")  # type: ignore[arg-type]
    nxc.draw_diffusion_tree(G, kind="tree")  # type: ignore[arg-type]
