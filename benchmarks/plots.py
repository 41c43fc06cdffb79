"""Plots of fits, of coloured diffusion trees and of graphs with cycles."""

import networkx as nx

import nx_clustertree as nxc

from .figures import saved
from .harness import Case


def cases():
    n = 10**4
    D = nxc.dirichlet_diffusion_tree(n, dim=2, seed=1)
    for legend in True, False:
        yield Case(
            f"draw_diffusion_tree, {n:,} by clade, legend={legend}",
            saved(nxc.draw_diffusion_tree, D, node_color="clade", legend=legend),
        )
    G = nx.barabasi_albert_graph(10 * n, 3, seed=1)
    yield Case(f"plot_degree_law, {len(G):,}, cycles", saved(nxc.plot_degree_law, G))
    T = nxc.cluster_free_tree(n, mass_mode="mean", seed=1)
    for name, fit in {
        "growth": nxc.fit_growth(T),
        "tips": nxc.fit_diffusion(D),
    }.items():
        yield Case(f"plot_fit, {n:,}, {name}", saved(nxc.plot_fit, fit, seed=1))
