"""The generators beside their peers. A diffusion tree of n has 2n vertices."""

import subprocess
import sys
from functools import partial

import igraph
import msprime
import networkit
import networkx as nx
from scipy import stats

import nx_clustertree as nxc

from .harness import Case

networkit.setNumberOfThreads(1)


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


def python(code):
    return partial(subprocess.run, [sys.executable, "-c", code], check=True)


def cases():
    yield from graph_cases(10**6, 3, 3)
    yield from graph_cases(10**4, 2, 1)
    yield from graph_cases(100, 1, 0.5)

    n = 10**7
    peer = (
        "NetworKit",
        lambda: networkit.generators.BarabasiAlbertGenerator(1, n).generate(),
    )
    yield Case(
        f"arrays, {n:,}, free, mean", arrays("free", n, mass_mode="mean"), *peer, 8
    )
    for name in GENERATORS:
        target = 2 if name in ("free", "forest", "leaf") else 1
        yield Case(f"arrays, {n:,}, {name}", arrays(name, n), *peer, target)

    peer = "igraph", partial(igraph.Graph.Barabasi, n, 1)
    for label, keywords in {
        "fitness": {"fitness": stats.uniform()},
        "Lévy": {"law": "levy"},
        "redrawn waves": {"mass_mode": "redrawn", "rate": 3},
    }.items():
        yield Case(
            f"arrays, {n:,}, free, {label}", arrays("free", n, **keywords), *peer, 3
        )

    peer = "msprime", partial(msprime.sim_ancestry, 10**6, ploidy=1, random_seed=1)
    yield Case(
        "arrays, 1,000,000 individuals", arrays("diffusion", 2 * 10**6), *peer, 30
    )
    yield Case(
        "import, then 1,000 vertices",
        python("import nx_clustertree as nxc; nxc.cluster_free_tree(1000)"),
        "import networkx, numpy",
        python("import networkx, numpy"),
        1 / 1.3,
    )
