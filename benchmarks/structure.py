"""Converting and measuring networks, and their degree laws."""

from functools import partial

import networkx as nx
import numpy as np

import nx_clustertree as nxc

from .harness import Case


def by_networkx(A):
    G = nx.DiGraph()
    edges = zip(*A.edges.T.tolist(), A.edge_data["mass"].tolist(), strict=True)
    G.add_weighted_edges_from(edges, "mass")
    return G


def kernel_tail():
    law = nxc.degree_law("free", m=3, mass_mode="mean", kernel=lambda k: k**0.5 + 1)
    return law.sf(np.arange(10**6))


def cases():
    A = nxc.cluster_free_graph(10**5, 5, create_using=nxc.GraphArrays, seed=1)
    name = "to_networkx, 500,000 edges"
    yield Case(name, A.to_networkx, "networkx, edges alone", partial(by_networkx, A))
    for form, G in {"arrays": A, "DiGraph": A.to_networkx()}.items():
        yield Case(f"clusters, {form}, 500,000 edges", partial(nxc.clusters, G))
    T = nxc.cluster_free_tree(10**6, create_using=nxc.TreeArrays, seed=1)
    name = "vertex_statistics, arrays, 1,000,000"
    yield Case(name, partial(nxc.vertex_statistics, T))
    yield Case("degree_law, kernel, sf at 1,000,000 degrees", kernel_tail)
