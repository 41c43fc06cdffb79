"""Styled drawings, networks and films."""

import tempfile
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import nx_clustertree as nxc

from .figures import saved
from .harness import Case


def filmed(G):
    with tempfile.TemporaryDirectory() as scratch:
        nxc.animate_growth(G).save(Path(scratch, "growth.gif"), writer="pillow")
    plt.close("all")


def cases():
    n = 10**4
    colors = np.random.default_rng(1).random((n, 3))
    for name, G in {
        "tree": nxc.cluster_free_tree(n, seed=1),
        "m = 2": nxc.cluster_free_graph(n, 2, seed=1),
    }.items():
        # Only the peer is given its positions.
        peer = saved(nx.draw, G, nxc.tree_layout(G), node_size=5, node_color=colors)
        ours = saved(nxc.draw_clusters, G, node_color=colors)
        title = f"draw_clusters, {n:,}, a colour each, {name}"
        yield Case(title, ours, "nx.draw", peer, 10)

    A = nxc.cluster_free_graph(10**5, 3, create_using=nxc.GraphArrays, seed=1)
    yield Case(f"tree_layout, {len(A):,}, m = 3", partial(nxc.tree_layout, A))
    G = nxc.cluster_free_tree(1000, seed=1)
    yield Case("animate_growth, 1,000, 60 frames", partial(filmed, G))
