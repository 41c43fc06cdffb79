"""What comes back, and that it is the same however it is asked for."""

import gc
import json
import pickle

import networkx as nx
import pytest
from scipy import stats

import nx_clustertree as nxc

CASES = [
    (nxc.cluster_free_tree, {"law": stats.lognorm(1, scale=2), "rate": 1e-9}),
    (nxc.cluster_leaf_tree, {"law": nxc.Stable(0.3), "fitness": stats.uniform()}),
    (nxc.affine_forest, {"arrivals": [5] * 9, "eta": 1e-6}),
    (nxc.affine_forest, {"planting": "constant"}),
    (nxc.chinese_restaurant_forest, {}),
    (nxc.dirichlet_diffusion_tree, {"divergence": nxc.Divergence(b=2)}),
]
every_case = pytest.mark.parametrize(("generator", "keywords"), CASES)


class Subclass(nx.DiGraph):
    """Not one of the exact classes, so it is filled through networkx's methods."""

    def add_edges_from(self, edges):
        self.was_called = True
        super().add_edges_from(edges)


@every_case
def test_filling_in_place_matches_the_public_route(generator, keywords):
    G = generator(30, seed=1, **keywords)
    public = generator(30, seed=1, create_using=Subclass, **keywords)
    assert public.was_called
    for name in "_node", "_succ", "_pred", "graph":
        assert repr(getattr(G, name)) == repr(getattr(public, name))
    assert all(G.succ[v][p] is G.pred[p][v] for v, p in G.edges)
    assert len({id(data) for *_, data in G.edges(data=True)}) == G.number_of_edges()


@every_case
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_every_type_holds_the_same_tree(generator, keywords, kind):
    T = generator(30, seed=1, create_using=nxc.TreeArrays, **keywords)
    used = nx.path_graph("abc", kind)
    used.graph["old"] = used.__networkx_cache__["old"] = 1
    degree = used.degree
    assert generator(30, seed=1, create_using=used, **keywords) is used
    assert nx.utils.graphs_equal(used, kind(T.to_networkx()))
    assert len(degree) == len(T)
    assert not used.__networkx_cache__
    assert (nxc.TreeArrays.from_networkx(used).parent == T.parent).all()


@every_case
def test_values_are_plain(generator, keywords):
    G = generator(30, seed=1, **keywords)
    assert {type(value) for value in G.graph.values()} <= {str, int, float}
    assert G.graph["model"] == generator.__name__
    for rows in G.nodes.values(), G.edges.values():
        (kinds,) = {tuple(map(type, row.values())) for row in rows}
        assert set(kinds) <= {int, float}
    assert {type(v) for edge in G.edges for v in edge} == {int}


@every_case
def test_survives_the_writers(generator, keywords, tmp_path):
    G, path = generator(30, seed=1, **keywords), tmp_path / "tree"
    nx.write_graphml(G, path)
    copies = [nx.read_graphml(path, node_type=int), pickle.loads(pickle.dumps(G))]
    key = {"edges": "edges"} if nx.__version__ >= "3.4" else {}
    text = json.dumps(nx.node_link_data(G, **key))
    copies.append(nx.node_link_graph(json.loads(text), **key))
    for H in copies:
        assert dict(H.nodes) == dict(G.nodes)
        assert dict(H.edges) == dict(G.edges)
        assert H.graph.items() >= G.graph.items()
    nx.write_gexf(G, path)
    assert nxc.clusters(nx.read_gexf(path, node_type=int)) == nxc.clusters(G)
    nx.write_gml(G, path)
    H = nx.read_gml(path, destringizer=None, label="id")
    assert nxc.clusters(H) == nxc.clusters(G)
    if generator is not nxc.dirichlet_diffusion_tree:
        assert nxc.attachment_probabilities(H) == nxc.attachment_probabilities(G)


def test_the_record():
    G = nxc.affine_forest(
        3, law=stats.lognorm(1, scale=2.5), arrivals=[2], fitness=[1, 2, 3]
    )
    assert G.graph == {
        "model": "affine_forest",
        "n": 3,
        "eta": 1.0,
        "beta": 1.0,
        "delta": 0.5,
        "planting": "per_vertex",
        "law": "lognorm(1, scale=2.5)",
        "mass_mode": "intrinsic",
        "arrivals": "custom",
        "fitness": "custom",
    }


@pytest.mark.parametrize("enabled", [True, False])
def test_the_collector_is_left_as_it_was(enabled):
    class Failing(nx.DiGraph):
        def add_edges_from(self, edges):
            raise KeyboardInterrupt

    (gc.enable if enabled else gc.disable)()
    try:
        nxc.cluster_free_tree(5)
        with pytest.raises(KeyboardInterrupt):
            nxc.cluster_free_tree(5, create_using=Failing)
        assert gc.isenabled() == enabled
    finally:
        gc.enable()


def test_a_thread_that_finds_the_collector_off_leaves_it_alone(monkeypatch):
    def off_until_just_now():
        gc.enable()  # as the thread that paused it does on finishing
        return False

    with monkeypatch.context() as patch:
        patch.setattr(gc, "isenabled", off_until_just_now)
        nxc.cluster_free_tree(3)
    assert gc.isenabled()
