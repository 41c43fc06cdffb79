"""What holds of every grown tree, whatever the keywords."""

import copy

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import nx_clustertree as nxc
from tests import evidence

GENERATORS = [nxc.cluster_leaf_tree, nxc.cluster_free_tree, nxc.affine_forest]
shapes = st.sampled_from([1e-6, 0.01, 0.5, 1, 7, 1e6])
keywords = st.fixed_dictionaries(
    {
        "eta": shapes | st.just(0),
        "beta": shapes,
        "rate": st.sampled_from([None, 1e-9, 0.5, 3, 1e9]),
        "law": st.sampled_from(
            ["gamma", "levy", nxc.Stable(0.05), stats.lognorm(1), stats.bernoulli(0.2)]
        ),
        "mass_mode": st.sampled_from(["intrinsic", "redrawn", "mean"]),
        "fitness": st.sampled_from([None, stats.uniform(), stats.pareto(0.2)]),
        "seed": st.integers(0, 999),
    }
)


@settings(max_examples=400)
@given(st.sampled_from(GENERATORS), st.integers(0, 30), keywords)
def test_rules(generator, n, keywords):
    G = generator(n, **keywords)
    step, mass = (nx.get_node_attributes(G, name) for name in ("step", "mass"))
    assert list(G) == list(range(n))
    assert list(step.values()) == sorted(step.values())
    assert all(step[child] > step[parent] for child, parent in G.edges)
    for v, data in G.nodes(data=True):
        children = list(G.pred[v])
        assert G.out_degree[v] == (v > 0) or (
            generator is nxc.affine_forest and not G[v]
        )
        assert data["cluster_mass"] >= sum(mass[w] for w in children) * (1 - 1e-12) >= 0
        assert ("fitness" in data) == (keywords["fitness"] is not None)
        assert ("planting_mass" in data) == (generator is nxc.affine_forest)
        if generator is nxc.cluster_leaf_tree:
            assert len({step[w] for w in children}) <= 1
    if keywords["mass_mode"] != "redrawn":
        assert sum(nxc.attachment_probabilities(G).values()) == pytest.approx(1)


def test_mean_masses_are_the_shapes():
    fitness = [2.0, 3.0, 5.0, 7.0]
    G = nxc.cluster_leaf_tree(
        4, eta=0.5, beta=4, mass_mode="mean", arrivals=[1, 0, 9], fitness=fitness
    )
    assert list(G.nodes.values()) == [
        {"mass": 0.5, "cluster_mass": 9.0, "step": 0, "fitness": 2.0},
        {"mass": 1.0, "cluster_mass": 15.0, "step": 1, "fitness": 3.0},
        {"mass": 1.5, "cluster_mass": 20.0, "step": 3, "fitness": 5.0},
        {"mass": 1.5, "cluster_mass": 28.0, "step": 3, "fitness": 7.0},
    ]


def test_one_leaf_attachment_per_step_is_a_path():
    G = nxc.cluster_leaf_tree(50, rate=None, seed=1)
    assert list(G.edges) == [(v + 1, v) for v in range(49)]


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("mode", ["intrinsic", "redrawn", "mean"])
def test_initial_graph_keeps_labels_and_attributes(generator, mode):
    start = nx.Graph(name="mine")
    start.add_node("root", colour="red", mass=5.0)
    start.add_edge("root", (1, 2), weight=3)
    start.add_edge("root", 4)
    before = copy.deepcopy(start)
    G = generator(6, mass_mode=mode, rate=None, initial_graph=start, seed=1)
    assert nx.utils.graphs_equal(start, before)
    assert list(G) == ["root", (1, 2), 4, 3, 5, 6]
    assert nx.get_node_attributes(G, "colour") == {"root": "red"}
    assert nx.get_edge_attributes(G, "weight") == {((1, 2), "root"): 3}
    assert [step for _, step in G.nodes(data="step")] == [0, 0, 0, 1, 2, 3]
    assert (G.nodes["root"]["mass"] == 5.0) == (mode == "intrinsic")
    assert G.name == "mine"


@pytest.mark.parametrize("planting", ["per_vertex", "constant"])
def test_growing_on_keeps_the_masses(planting):
    G = nxc.affine_forest(
        40, rate=2, planting=planting, fitness=stats.uniform(), seed=1
    )
    H = nxc.affine_forest(60, planting=planting, initial_graph=G, seed=2)
    assert H.nodes[40]["step"] == G.nodes[39]["step"] + 1
    assert H.nodes[40]["fitness"] == 1
    assert H.graph.get("planting_mass") == G.graph.get("planting_mass")
    assert "rate" not in H.graph
    for v, data in G.nodes(data=True):
        gained = sum(H.nodes[w]["mass"] for w in H.pred[v] if w not in G)
        total = data["cluster_mass"]
        total = pytest.approx(total + gained) if gained else total
        assert H.nodes[v] == {**data, "cluster_mass": total}


def test_beta_zero_grows_from_an_edge():
    G = nxc.cluster_free_tree(50, beta=0, initial_graph=nx.path_graph(3), seed=1)
    assert set(nxc.clusters(G)) == {0, 1}


def test_integer_labels_index_the_arrays():
    start = nx.DiGraph([(0, 2), (1, 0)])
    T = nxc.cluster_leaf_tree(4, initial_graph=start, create_using=nxc.TreeArrays)
    assert T.labels is None
    assert np.array_equal(T.parent, [2, 0, -1, 1])


def own_masses(G):
    return np.array(
        [
            G.nodes[v]["cluster_mass"] - sum(G.nodes[w]["mass"] for w in G.pred[v])
            for v in G
        ]
    )


def test_pruned_children_leave_no_mass_behind():
    G = nxc.cluster_free_tree(5000, seed=1).subgraph(range(300))
    H = nxc.cluster_free_tree(300, initial_graph=G, seed=2)
    assert dict(H.nodes(data="mass")) == dict(G.nodes(data="mass"))
    evidence.assert_distributed(own_masses(H), stats.expon.cdf)


def test_own_masses_come_and_go_with_beta():
    free, leaf = nxc.cluster_free_tree, nxc.cluster_leaf_tree
    gained = free(300, initial_graph=leaf(300, seed=1), seed=2)
    evidence.assert_distributed(own_masses(gained), stats.expon.cdf)
    lost = leaf(400, initial_graph=free(300, seed=1), seed=2)
    assert own_masses(lost) == pytest.approx(0, abs=1e-9)


def test_extreme_values_are_stored_as_they_are():
    G = nxc.chinese_restaurant_forest(5, concentration=1e300)
    assert (G.graph["planting_mass"], G.number_of_edges()) == (1e300, 0)
    G = nxc.cluster_free_tree(
        50, eta=0, law=stats.pareto(0.003), fitness=[1] * 50,
        initial_graph=nx.path_graph(50), seed=1,
    )  # fmt: skip
    assert set(dict(G.nodes(data="mass")).values()) == {0}
    G = nxc.cluster_free_tree(3, initial_graph=nx.DiGraph([(True, False)]))
    assert list(map(type, G)) == [bool, bool, int]
