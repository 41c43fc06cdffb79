"""The figures, each drawn and saved as a PNG."""

import io
from functools import partial

import matplotlib.pyplot as plt
import networkx as nx
from scipy import stats

import nx_clustertree as nxc

from .harness import Case


def saved(draw, *arguments, **keywords):
    def call():
        draw(*arguments, **keywords)
        plt.savefig(io.BytesIO(), format="png")
        plt.close("all")

    return call


def cases():
    n = 10**4
    for name, G in {
        "free": nxc.cluster_free_tree(n, seed=1),
        "leaf": nxc.cluster_leaf_tree(n, seed=1),
    }.items():
        # Only the peer is given its positions.
        peer = "nx.draw", saved(nx.draw, G, nxc.tree_layout(G), node_size=5)
        ours = saved(nxc.draw_clusters, G)
        yield Case(f"draw_clusters, {n:,}, {name}", ours, *peer, 10)
    yield Case(
        f"draw_clusters, {n:,} deep", saved(nxc.draw_clusters, nx.path_graph(n + 1))
    )
    yield Case(f"draw_growth, {n:,}", saved(nxc.draw_growth, G))
    D = nxc.dirichlet_diffusion_tree(n, seed=1)
    yield Case(
        f"draw_diffusion_tree, {n:,} individuals", saved(nxc.draw_diffusion_tree, D)
    )

    for n in 10**5, 10**6:
        T = nxc.cluster_free_tree(n, create_using=nxc.TreeArrays, seed=1)
        for kind in "time", "radial":
            yield Case(f"tree_layout, {n:,}, {kind}", partial(nxc.tree_layout, T, kind))

    T = nxc.cluster_free_tree(10**7, create_using=nxc.TreeArrays, seed=1)
    yield Case(f"plot_degree_law, {len(T):,}, arrays", saved(nxc.plot_degree_law, T))

    for name, P in {
        "Lévy": nxc.normalized_mass([1, 2, 3], law="levy"),
        "lognormal": nxc.normalized_mass([1, 2, 3], law=stats.lognorm(1)),
    }.items():
        for plot in nxc.plot_mass_marginals, nxc.plot_simplex:
            yield Case(f"{plot.__name__}, {name}", saved(plot, P))
