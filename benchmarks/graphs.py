"""The generators beside networkx's. A diffusion tree of n has 2n vertices."""

from functools import partial

import networkx as nx

import nx_clustertree as nxc

from .harness import Case


def diffusion(vertices, **keywords):
    return nxc.dirichlet_diffusion_tree(vertices // 2, **keywords)


GENERATORS = {
    "free": nxc.cluster_free_tree,
    "forest": nxc.affine_forest,
    "leaf": nxc.cluster_leaf_tree,
    "restaurant": nxc.chinese_restaurant_forest,
    "diffusion": diffusion,
}


def arrays(name, n, **keywords):
    return partial(GENERATORS[name], n, create_using=nxc.TreeArrays, seed=1, **keywords)


def graph_cases(n, free_and_forest, others):
    peer = partial(nx.barabasi_albert_graph, n, 1, seed=1)
    for name, generator in GENERATORS.items():
        target = free_and_forest if name in ("free", "forest") else others
        ours = partial(generator, n, seed=1)
        yield Case(f"DiGraph, {n:,}, {name}", ours, "networkx", peer, target)


def cases():
    yield from graph_cases(10**6, 3, 3)
    yield from graph_cases(10**4, 2, 1)
