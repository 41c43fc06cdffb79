"""Files that version 0.1.0 (commit 0a4f530) wrote. They must always open whole.

Never write them again. The expected values are those that version gave.
"""

import pickle
from pathlib import Path

import networkx as nx
import pytest

import nx_clustertree as nxc

HERE = Path(__file__).parent


def test_pickled_arrays():
    T = pickle.loads((HERE / "format1_arrays.pickle").read_bytes())
    assert T.parent.tolist() == [2, 0, -1, 1, 1, 3, 4, 4]
    G = T.to_networkx()
    assert list(G) == [2, 0, 1, 3, 4, 5, 6, 7]
    assert G.nodes[2] == {
        "mass": pytest.approx(1.79979709),
        "cluster_mass": pytest.approx(0.614858614),
        "step": 0,
        "colour": "red",
    }
    assert nx.get_edge_attributes(G, "weight") == {(0, 2): 2.5, (1, 0): 0.5}
    assert G.graph == {
        "title": "Ünï & <co>",
        "model": "cluster_leaf_tree",
        "eta": 1.0,
        "beta": 0.5,
        "law": "gamma",
        "mass_mode": "intrinsic",
        "n": 8,
        "rate": 3.0,
        "initial_graph": "custom",
    }
    assert nxc.attachment_probabilities(T) == pytest.approx(
        {5: 0.3287787578554563, 6: 0.3356106210722718, 7: 0.3356106210722718}
    )
    score = nxc.growth_log_likelihood(T, "leaf", beta=0.5, mass_mode="mean")
    assert score == pytest.approx(-2.0794415416798357)
    grown_on = nxc.cluster_leaf_tree(12, beta=0.5, initial_graph=T, seed=2)
    assert list(grown_on.edges)[7:] == [(8, 7), (9, 5), (10, 5), (11, 5)]


def test_pickled_graph():
    G = pickle.loads((HERE / "format1_graph.pickle").read_bytes())
    assert G.graph == {
        "model": "dirichlet_diffusion_tree",
        "n": 6,
        "a": 0.5,
        "c": 1.0,
        "dim": 2,
        "sigma": 1.0,
    }
    assert G.nodes[6] == {
        "mass": 2,
        "time": 0.9022257506892937,
        "height": 0.09777424931070633,
        "position": (-0.430125409696415, 0.0827807813684569),
    }
    assert nxc.clusters(G) == {
        11: [10], 10: [8, 9], 8: [7, 1], 7: [6, 2], 6: [0, 4], 9: [3, 5],
    }  # fmt: skip
    score = nxc.diffusion_log_likelihood(G, a=0.5, sigma=1)
    assert score == pytest.approx(-17.367118531845428)


def test_graphml():
    G = nx.read_graphml(HERE / "format1.graphml")
    assert G.nodes["3"] == {
        "mass": 6.384544382051942,
        "cluster_mass": 5.2034424953415375,
        "step": 2,
        "fitness": 2.8972988942744875,
        "planting_mass": 3.336365856903533,
    }
    assert G.graph["fitness"] == "uniform(1, 2)"
    assert nxc.clusters(G)["0"] == ["1", "2", "4", "5", "6"]
    assert nxc.attachment_probabilities(G)[None] == pytest.approx(0.25550723930482433)
    score = nxc.growth_log_likelihood(G, "forest", eta=2, beta=3, delta=2)
    assert score == pytest.approx(-79.13964504845887)
