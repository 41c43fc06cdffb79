"""Observed trees. A fit must take less time than networkx takes to make such a tree."""

from functools import partial

import networkx as nx

import nx_clustertree as nxc

from .harness import Case

N = 10**6
PEER = "networkx, making one", partial(nx.barabasi_albert_graph, N, 1, seed=1), 1
GROWTH = {
    "free": nxc.cluster_free_tree,
    "leaf": partial(nxc.cluster_leaf_tree, beta=1),
    "forest": nxc.affine_forest,
}


def growth_cases():
    for model, generator in GROWTH.items():
        for mass_mode in "mean", "redrawn", "intrinsic":
            G = generator(N, rate=30, mass_mode=mass_mode, seed=1)
            name = f"fit_growth, {N:,}, {model}, {mass_mode}"
            yield Case(name, partial(nxc.fit_growth, G, model), *PEER)

    yield Case(
        f"growth_log_likelihood, {N:,}", partial(nxc.growth_log_likelihood, G, model)
    )
    yield Case(f"fit.simulate, {N:,}", partial(nxc.fit_growth(G, model).simulate, 1))


def diffusion_cases():
    G = nxc.dirichlet_diffusion_tree(N // 2, c=2, seed=1)
    for times in True, False:
        name = f"fit_diffusion, {N:,}, times={times}"
        yield Case(name, partial(nxc.fit_diffusion, G, times=times), *PEER)
    yield Case(
        f"diffusion_log_likelihood, {N:,}, with positions",
        partial(nxc.diffusion_log_likelihood, G, c=2, sigma=1),
    )
    yield Case(f"to_linkage, {N:,}", partial(nxc.to_linkage, G))


def cases():
    yield from growth_cases()
    yield from diffusion_cases()
