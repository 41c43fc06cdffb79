"""Networks, kernels and aging, beside networkx and the compiled libraries."""

from functools import partial

import igraph
import networkit
import networkx as nx

import nx_clustertree as nxc

from .graphs import arrays
from .harness import Case
from .scaling import tenfold

networkit.setNumberOfThreads(1)


def beside_networkx(name, *arguments, target):
    ours, peer = (partial(getattr(lib, name), *arguments, seed=1) for lib in (nxc, nx))
    return Case(f"{name}{arguments}".replace(",)", ")"), ours, "networkx", peer, target)


def network(generator, n, m, **keywords):
    return partial(generator, n, m, create_using=nxc.GraphArrays, seed=1, **keywords)


def networkit_graph(n, m):
    return networkit.generators.BarabasiAlbertGenerator(m, n).generate()


def cases():
    for n, target in (10**3, 1), (10**4, 2), (10**5, 3), (10**6, 3):
        for m in 2, 5, 10:
            yield beside_networkx("barabasi_albert_graph", n, m, target=target)
    yield beside_networkx("gn_graph", 10**4, target=100)
    yield beside_networkx("gnr_graph", 10**5, 0.5, target=None)

    for m in 2, 5, 10:
        n = 10**7 // m
        for mode, target in ("mean", 4), ("intrinsic", 1.5):
            ours = network(nxc.cluster_free_graph, n, m, mass_mode=mode)
            peer = "NetworKit", partial(networkit_graph, n, m)
            yield Case(
                f"arrays, 10,000,000 edges, m = {m}, {mode}", ours, *peer, target
            )

    for n in 10**6, 10**7:
        peer = "igraph, kernel", partial(igraph.Graph.Barabasi, n, 1, power=0.5)
        for part, value, target in (
            ("kernel", nxc.PowerKernel(0.5), 2),
            ("aging", nxc.Aging(1), 1),
        ):
            ours = arrays("free", n, mass_mode="mean", **{part: value})
            yield Case(f"arrays, {n:,}, {part}", ours, *peer, target)
        ours = arrays("free", n, aging=nxc.Aging(1))
        yield Case(f"arrays, {n:,}, aging, random masses", ours, *peer)

    for mode in "mean", "intrinsic", "redrawn":
        for rate in 3, 300:
            call = partial(
                network, nxc.cluster_leaf_graph, m=2, mass_mode=mode, rate=rate
            )
            yield tenfold(f"leaf network, {mode}, rate {rate}", call, 10**6)
