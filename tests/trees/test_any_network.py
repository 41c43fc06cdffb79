"""Every way of handing over a network."""

import json
import pickle
from functools import partial

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_clustertree as nxc
from nx_clustertree.trees.graph_arrays import Ends, arrays_of
from nx_clustertree.trees.links import Links, Listed
from nx_clustertree.trees.network import as_network
from nx_clustertree.trees.output import check_edges, deliver


def citations(n, random):
    """An acyclic graph with steps, in which each edge's weight names its ends."""
    G = nx.DiGraph()
    for v in range(n):
        G.add_node(v, step=v)
        for w in random.sample(range(v), random.randint(0, min(v, 3))):
            G.add_edge(v, w, weight=100 * v + w)
    return G


def shuffled(G, random):
    H = nx.DiGraph()
    H.add_nodes_from(random.sample(list(G.nodes(data=True)), len(G)))
    H.add_edges_from(random.sample(list(G.edges(data=True)), G.number_of_edges()))
    return H


@given(st.integers(0, 12), st.randoms(use_true_random=False))
def test_direction_order_and_labels_do_not_matter(n, random):
    G = citations(n, random)
    depth = []
    for v in G:
        depth.append(max((depth[w] + 1 for w in G[v]), default=0))
    names = dict(enumerate(random.sample(range(n), n)))
    H = nx.relabel_nodes(shuffled(G, random), names)
    named = nx.relabel_nodes(H, lambda v: ("v", v))
    for form in H, named, H.reverse(), H.to_undirected(), nx.MultiDiGraph(H):
        for graph in form, nxc.GraphArrays.from_networkx(form):
            network = as_network(graph)
            links = list(zip(network.source, network.target, strict=True))
            assert {(v, w) for v, w in links if w >= 0} == set(G.edges)
            assert network.in_degree.tolist() == [G.in_degree(v) for v in G]
            assert network.out_degree.tolist() == [G.out_degree(v) for v in G]
            assert network.depth.tolist() == depth
            assert network.is_forest == all(len(G[v]) <= 1 for v in G)
            if G.edges:
                weights = [100 * v + w if w >= 0 else 0 for v, w in links]
                assert network.numbers("weight", edge=True).tolist() == weights
    for graph in H, named:
        back = pickle.loads(pickle.dumps(nxc.GraphArrays.from_networkx(graph)))
        assert nx.utils.graphs_equal(back.to_networkx(), graph)
        assert list(back.to_networkx()) == list(graph)
        matrix = nx.to_numpy_array(graph, back.labels or range(n), weight=None)
        assert n == 0 or np.array_equal(back.to_scipy_sparse().toarray(), matrix)


@pytest.mark.parametrize("directed", [True, False])
def test_saved_networks_without_steps(directed, tmp_path):
    B, path = nx.barabasi_albert_graph(60, 3, seed=1), tmp_path / "graph"
    G = nx.DiGraph(sorted(edge, reverse=True) for edge in B.edges) if directed else B
    key = {"edges": "edges"} if nx.__version__ >= "3.4" else {}
    copies = [
        nx.node_link_graph(json.loads(json.dumps(nx.node_link_data(G, **key))), **key)
    ]
    for form in "graphml", "gml", "gexf", "edgelist", "adjlist":
        getattr(nx, f"write_{form}")(G, path)
        kind = {"create_using": type(G)} if form.endswith("list") else {}
        copies.append(getattr(nx, f"read_{form}")(path, **kind))
    expected = [(v, later) for v in B if (later := sorted(w for w in B[v] if w > v))]
    for H in copies:
        found = [(int(v), list(map(int, c))) for v, c in nxc.clusters(H).items()]
        assert found == expected


@pytest.mark.parametrize("generator", [nxc.cluster_free_graph, nxc.cluster_leaf_graph])
def test_a_grown_network_survives_the_writers(generator, tmp_path):
    G, path = generator(40, 2, rate=4, seed=1), tmp_path / "graph"
    expected = {v: sorted(G.pred[v]) for v in G if G.pred[v]}
    masses = as_network(G).numbers("mass", edge=True)
    for form in "graphml", "gml", "gexf":
        for graph in G, G.reverse(), G.to_undirected():
            getattr(nx, f"write_{form}")(graph, path)
            H = nx.relabel_nodes(getattr(nx, f"read_{form}")(path), int)
            assert nxc.clusters(H) == expected
            assert sorted(as_network(H).numbers("mass", edge=True)) == sorted(masses)


def test_node_order_is_the_last_resort():
    assert nxc.clusters(nx.cycle_graph("cab")) == {"c": ["a", "b"], "a": ["b"]}
    G = nx.DiGraph(["ab", "cb", "cd", "da"])
    assert as_network(G).labels == list("badc")


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
def test_steps_or_a_record_tell_one_newcomer_from_a_parent(kind):
    G = kind([(2, 0), (2, 1)])
    record = {"model": "cluster_free_graph", "n": 3, "mass_mode": "mean"}
    assert nxc.clusters(G) == {2: [0, 1]}
    assert nxc.clusters(kind(G, m=2)) == {2: [0, 1]}
    assert nxc.clusters(kind(G, m=2, **record)) == {0: [2], 1: [2]}
    nx.set_node_attributes(G, {0: 0, 1: 0, 2: 1}, "step")
    assert nxc.clusters(G) == {0: [2], 1: [2]}


@pytest.mark.parametrize(
    ("G", "message"),
    [
        (nx.DiGraph(["ab", "ac", "bc", "cd", "db"]), "'[bcd]' is on a cycle"),
        (nx.cycle_graph(3).to_directed(), "is on a cycle"),
        (nx.Graph(["ab", "bc", "ca", "cc"]), "'c' links to itself"),
        (nx.MultiDiGraph(["ab", "ac", "ac"]), "'a' and 'c' are joined by parallel"),
        (nxc.GraphArrays(3, [(2, 0), (2, 1), (2, 0)]), "2 and 0 are joined by"),
        (nxc.GraphArrays(2, [(1, 0), (1, 1)]), "1 links to itself"),
        (nxc.GraphArrays(2, [(1, 0), (0, 1)]), "is on a cycle"),
        (
            nxc.GraphArrays(3, [(1, 0), (1, 2)], {"step": [0, 1, 2]}),
            "1 has step 1, which is before step 2",
        ),
    ],
)
def test_what_is_not_a_network(G, message):
    for use in nxc.clusters, lambda G: nxc.clusters(nxc.GraphArrays.from_networkx(G)):
        with pytest.raises(nxc.ParameterError, match=message):
            use(G)


@pytest.mark.parametrize(
    ("use", "remedy"),
    [(nxc.to_newick, "clusters"), (nxc.TreeArrays.from_networkx, "GraphArrays")],
)
def test_a_network_where_a_tree_is_needed(use, remedy):
    G = nx.DiGraph(["ba", "ca", "cb"])
    for graph in G, nxc.GraphArrays.from_networkx(G):
        with pytest.raises(nxc.ParameterError, match=f"'c' links to both.*{remedy}"):
            use(graph)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"edges": [(3, 0)]}, r"source\[0\] must be a vertex below 3"),
        ({"edges": [(1, -1)]}, r"target\[0\]"),
        ({"edges": [(1, 0.5)]}, "integers"),
        ({"edges": [1, 0]}, "two vertices"),
        ({"edges": [(1, 0), (2,)]}, "two vertices"),
        ({"edges": [(1, 0)], "edge_data": {"x": [1, 2, 3]}}, "1 values"),
    ],
)
def test_bad_arrays(arguments, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.GraphArrays(3, **arguments)


def test_edges_are_handed_over_without_a_copy():
    target, mass = np.array([-1, 0, 1, 0], np.int32), np.arange(4.0)
    links = Links(target, np.array([0, 1, 2, 4]))
    A = arrays_of(Listed(links, range(3), {}, {"mass": mass}, {}))
    assert A.edges.tolist() == [[1, 0], [2, 1], [2, 0]]
    assert np.shares_memory(A.target, target)
    assert np.shares_memory(A.edge_data["mass"], mass)
    assert nxc.GraphArrays(3, Ends(A.source, A.target)).source is A.source
    with pytest.raises(nxc.ParameterError, match=r"use nxc\.GraphArrays"):
        deliver(A, nxc.TreeArrays)


@pytest.mark.parametrize("generator", [nxc.affine_forest, nxc.dirichlet_diffusion_tree])
def test_a_tree_as_graph_arrays(generator):
    A, G = generator(30, create_using=nxc.GraphArrays, seed=1), generator(30, seed=1)
    assert nx.utils.graphs_equal(A.to_networkx(), G)
    assert nxc.tree_statistics(A) == nxc.tree_statistics(G)
    assert nx.utils.graphs_equal(deliver(A, nxc.TreeArrays).to_networkx(), G)


def test_the_limits_on_edges():
    check_edges(10**8, 10**9, nxc.GraphArrays)
    for edges, kind in (10**8 + 1, None), (2**31, nxc.GraphArrays):
        with pytest.raises(nxc.ParameterError, match=f"{edges:,} edges"):
            check_edges(10**6, edges, kind)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("labels", [None, [f"v{v}" for v in range(30)]])
def test_filling_in_place_matches_the_public_route(kind, labels):
    A = nxc.cluster_free_graph(30, 3, create_using=nxc.GraphArrays, seed=1)
    A.labels = labels
    G, public = A.to_networkx(kind), A.to_networkx(type("Subclass", (kind,), {}))
    for name in "_node", "_adj", "_pred":
        assert repr(getattr(G, name, None)) == repr(getattr(public, name, None))
    backward = G.pred if G.is_directed() else G.adj
    assert all(G.adj[v][w] is backward[w][v] for v, w in G.edges)
    assert len({id(data) for *_, data in G.edges(data=True)}) == len(A.edges)


def test_an_ensemble_of_networks():
    grow = partial(nxc.ensemble, nxc.cluster_free_graph, 3, n=20, m=2, seed=1)
    arrays = grow(create_using=nxc.GraphArrays)
    assert grow(statistic=nxc.clusters) == list(map(nxc.clusters, arrays))
