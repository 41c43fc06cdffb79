"""The arguments, attributes and records of networks, kernels and aging."""

import io
from functools import partial

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests import evidence

free, leaf = nxc.cluster_free_graph, nxc.cluster_leaf_graph
PULL = {"kernel": nxc.PowerKernel(0.5, 2), "aging": nxc.Aging(1, 0.1), "root_weight": 3}


def diamond(**masses):
    G = nx.DiGraph([(1, 0), (2, 0), (3, 1), (3, 2)])
    nx.set_node_attributes(G, masses.get("vertices", {}), "mass")
    nx.set_edge_attributes(G, masses.get("edges", {}), "mass")
    return G


BAD = [
    *[(free, {"m": m}, "m must") for m in (0, 1.5, None, "2", True, np.nan, {2})],
    (free, {"m": [1, 2]}, "each of the 9 vertices, not 2"),
    (free, {"m": [1, 1, -1] + [1] * 6}, r"m\[2\]"),
    (leaf, {"m": [0, 1, 0] + [1] * 6}, r"m\[2\].*no later roots"),
    (free, {"n": 10**6, "m": 200}, "edges"),
    (leaf, {"n": 2 * 10**9, "m": 2, "create_using": nxc.GraphArrays}, "edges"),
    (free, {"create_using": nxc.TreeArrays}, "GraphArrays"),
    (free, {"initial_graph": nx.cycle_graph(3, nx.DiGraph)}, "cycle"),
    (free, {"initial_graph": diamond(edges={(3, 1): -1})}, "edge from vertex 3"),
    (free, {"initial_graph": diamond(vertices={1: 1}, edges={(1, 0): 2})}, "the sum"),
    (leaf, {"leaf_choice": "any"}, "'cluster', 'uniform'"),
    *[(free, {"kernel": bad}, "kernel must") for bad in (2, nxc.PowerKernel)],
    (free, {"aging": nxc.PowerKernel(1)}, "aging must"),
    (free, {"kernel": lambda k: k}, r"kernel\(0\) must be positive"),
    (free, {"kernel": lambda k: 1.5 - k}, r"kernel\(2\)"),
    (free, {"aging": lambda age: np.nan}, r"aging\(1\)"),
    (free, {"aging": lambda age: age > 1}, "every weight is 0"),
    (free, {"aging": lambda age: 1, "rate": 1e-9}, "10,000,000 steps"),
    (free, {"aging": nxc.Aging(0, 1000), "rate": 1e-9}, "longest gap"),
    (free, {"kernel": lambda k: 10.0 ** (400 * k)}, r"kernel\(1\) overflows"),
    *[(free, {"root_weight": bad}, "root_weight") for bad in (0, np.inf, "1", True)],
    (free, {"beta": 0, "initial_graph": diamond(), **PULL}, "beta must be positive"),
]


@pytest.mark.parametrize(("generator", "keywords", "message"), BAD)
def test_bad_arguments(generator, keywords, message):
    mine = nx.path_graph(3)
    with pytest.raises(nxc.ParameterError, match=message):
        generator(**{"n": 9, "m": 2, "create_using": mine, "seed": 1, **keywords})
    assert list(mine.edges) == [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("generator", "instead"),
    [
        (nxc.cluster_free_tree, "cluster_free_graph"),
        (nxc.cluster_leaf_tree, "cluster_leaf_graph"),
        (nxc.affine_forest, "cluster_free_graph"),
    ],
)
def test_tree_generators_say_what_takes_m(generator, instead):
    for call in (
        lambda: generator(9, 2),
        lambda: generator(9, m=2),
        lambda: generator(9, initial_graph=diamond()),
    ):
        with pytest.raises(nxc.ParameterError, match=instead):
            call()


def test_a_diffusion_tree_has_no_m():
    with pytest.raises(nxc.ParameterError, match="theta"):
        nxc.dirichlet_diffusion_tree(9, m=3)


@pytest.mark.parametrize("generator", [free, leaf])
@pytest.mark.parametrize("n", [0, 1, 2])
def test_smallest_networks(generator, n):
    G = generator(n, 5)
    assert (len(G), G.number_of_edges()) == (n, n // 2)


@pytest.mark.parametrize("generator", [free, leaf])
@pytest.mark.parametrize("mode", ["intrinsic", "redrawn", "mean"])
def test_masses_add_up(generator, mode):
    G = generator(80, 3, rate=4, mass_mode=mode, fitness=stats.uniform(1), seed=1)
    for v in range(1, 80):
        assert G.nodes[v]["mass"] == pytest.approx(G.out_degree(v, "mass"))
        own = G.nodes[v]["cluster_mass"] - G.in_degree(v, "mass")
        assert own > 0 if generator is free else own == pytest.approx(0)


def test_a_kernel_is_asked_only_about_degrees_that_matter():
    G = nxc.cluster_free_tree(500, kernel=[1, 1, 0].__getitem__, root_weight=50, seed=1)
    assert G.in_degree[0] > 8
    assert max(k for v, k in G.in_degree if v) == 2


@pytest.mark.parametrize("generator", [free, leaf])
def test_growing_on_keeps_what_the_graph_had(generator):
    G = nx.relabel_nodes(generator(20, 2, rate=3, seed=1), str)
    nx.set_edge_attributes(G, "old", "kind")
    H = generator(30, 3, initial_graph=G, seed=2)
    assert all(H.edges[edge] == G.edges[edge] for edge in G.edges)
    assert all(H.nodes[v]["mass"] == G.nodes[v]["mass"] for v in G)
    assert all(set(H.edges[edge]) == {"mass"} for edge in H.edges - G.edges)
    assert (H.graph["m"], H.graph["initial_size"]) == (3, 20)


def test_edges_share_what_is_left_of_a_mass():
    start = diamond(vertices={1: 4, 3: 5}, edges={(3, 1): 2})
    G = free(4, 2, initial_graph=start)
    assert [G.edges[edge]["mass"] for edge in [(1, 0), (3, 1), (3, 2)]] == [4, 2, 3]


def test_old_records_do_not_linger():
    G = free(9, 1, **PULL, seed=1)
    H = nxc.cluster_free_tree(12, initial_graph=G)
    assert not {"m", *PULL} & H.graph.keys()
    assert not any(data for *_, data in H.edges(data=True))


def test_chances_with_a_kernel_aging_and_root_weight():
    start = nxc.TreeArrays([-1, 0, 1, 1], {"step": [0, 1, 2, 4]})
    G = nxc.affine_forest(4, beta=2, mass_mode="mean", initial_graph=start, **PULL)
    A = PULL["aging"]([5, 4, 3, 1])
    weights = {0: 3, 1: 2**0.5 * A[1], 2: 2 * A[2], 3: 2 * A[3], None: A.sum()}
    expected = {v: weight / sum(weights.values()) for v, weight in weights.items()}
    assert nxc.attachment_probabilities(G) == pytest.approx(expected)
    with pytest.raises(nxc.ParameterError, match="function as its kernel"):
        nxc.attachment_probabilities(free(5, 2, kernel=lambda k: 1))


@pytest.mark.parametrize(
    ("generator", "keywords"),
    [(free, PULL), (leaf, {}), (leaf, {"leaf_choice": "uniform"})],
)
def test_a_saved_network_knows_its_next_pick(generator, keywords):
    G = generator(12, 2, arrivals=[3, 4, 4], seed=3, **keywords)
    nx.write_graphml(G, file := io.BytesIO())
    chances = nxc.attachment_probabilities(nx.parse_graphml(file.getvalue(), int))
    start, rng = nxc.GraphArrays.from_networkx(G), np.random.default_rng(1)
    keywords = {"initial_graph": start, "create_using": nxc.GraphArrays, **keywords}
    sample = (generator(13, 1, rate=None, seed=rng, **keywords) for _ in range(600))
    evidence.assert_follows((A.target[-1] for A in sample), chances)


def test_an_added_link_is_noticed():
    G = nxc.cluster_free_tree(9, seed=1)
    G.add_edge(8, next(v for v in range(8) if v not in G[8]))
    with pytest.raises(nxc.ParameterError, match="edited"):
        nxc.attachment_probabilities(G)


@pytest.mark.parametrize("generator", [free, leaf])
@pytest.mark.parametrize("edges", [[(2, 0), (2, 1)], [("a", "b"), ("a", "c")]])
def test_an_initial_graph_keeps_its_arrows(generator, edges):
    assert set(edges) <= set(generator(5, 2, initial_graph=nx.DiGraph(edges)).edges)


def test_ages_must_fit_an_integer():
    start = nxc.TreeArrays([-1, 0], {"step": [1 - 2**62, 2**62 - 1]})
    with pytest.raises(nxc.ParameterError, match="ages must be below"):
        free(4, 2, aging=nxc.Aging(1), initial_graph=start)


def test_a_degree_law_takes_a_kernel_that_needs_ints():
    law, same = (
        nxc.degree_law("free", mass_mode="mean", kernel=kernel)
        for kernel in (lambda k: 1 + (k.bit_length() > 1), lambda k: 1 + (k > 1))
    )
    assert law.pmf([0, 1, 5]) == pytest.approx(same.pmf([0, 1, 5]))


def test_barabasi_albert_grows_on_from_arrays():
    start = nxc.barabasi_albert_graph(9, 2, create_using=nxc.GraphArrays)
    G = nxc.barabasi_albert_graph(12, 2, initial_graph=start)
    assert G.number_of_edges() == 20
    assert all(G.has_edge(*edge) for edge in start.edges.tolist())


@pytest.mark.parametrize("value", [3, "custom", [1, 2]])
def test_a_users_own_m_is_kept_and_not_taken_for_the_models(value):
    grow = partial(nxc.cluster_free_tree, mass_mode="mean", seed=1)
    G = grow(50, initial_graph=grow(20, initial_graph=nx.Graph([(0, 1)], m=value)))
    assert G.graph["m"] == value
    assert nxc.degree_law(G).pmf(0) == pytest.approx(2 / 3)
    assert nxc.clusters(G.reverse()) == nxc.clusters(G)
    assert "m" not in grow(9, initial_graph=nxc.cluster_free_graph(5, 1)).graph
