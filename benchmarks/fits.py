"""Fits of networks and lists, and of kernels, aging and root weights."""

from functools import partial

import nx_clustertree as nxc

from .harness import Case

PARTS = {"kernel": nxc.PowerKernel(1.1, 2), "aging": nxc.Aging(0.8), "root_weight": 2}
MEAN = {"mass_mode": "mean", "create_using": nxc.GraphArrays, "seed": 1}
full_fit = partial(nxc.fit_growth, kernel=True, aging=True, root_weight=True)


def cases():
    G = nxc.cluster_free_tree(500, **MEAN)
    yield Case("fit_growth, 500, plain", partial(nxc.fit_growth, G))
    for n in 3000, 10**4, 10**5:
        G = nxc.cluster_free_tree(n, **PARTS, **MEAN)
        yield Case(f"fit_growth, {n:,}, all three parts", partial(full_fit, G))
    yield Case(
        f"growth_log_likelihood, {n:,}, all three parts",
        partial(nxc.growth_log_likelihood, G, "free", **PARTS),
    )
    G = nxc.cluster_free_graph(10**5, 3, **MEAN)
    yield Case("fit_growth, 100,000, m=3, plain", partial(nxc.fit_growth, G))
    G = nxc.cluster_free_graph(3000, 3, **PARTS, **MEAN)
    yield Case("fit_growth, 3,000, m=3, all three parts", partial(full_fit, G))
    threads = [
        nxc.cluster_free_tree(80, **PARTS, **MEAN | {"seed": seed})
        for seed in range(1000)
    ]
    yield Case(
        "fit_growth, 1,000 trees of 80, all three parts", partial(full_fit, threads)
    )
