import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import nx_clustertree as nxc


def test_statistics_against_networkx():
    G = nxc.affine_forest(300, seed=1)
    depth = {v: len(nx.descendants(G, v)) for v in G}
    leaves = [v for v in G if not G.pred[v]]
    assert nxc.tree_statistics(G) == {
        "leaves": len(leaves),
        "roots": nx.number_weakly_connected_components(G),
        "max_depth": max(depth.values()),
        "mean_depth": pytest.approx(sum(depth.values()) / 300),
        "max_in_degree": max(k for _, k in G.in_degree),
        "sackin": sum(depth[v] for v in leaves),
    }


def test_colless():
    G = nxc.dirichlet_diffusion_tree(40, seed=1)
    sides = ([G.nodes[w]["mass"] for w in G.pred[v]] for v in range(40, 79))
    assert nxc.tree_statistics(G)["colless"] == sum(abs(a - b) for a, b in sides)
    assert nxc.tree_statistics(nx.balanced_tree(2, 4))["colless"] == 0


def test_empty_and_deep_trees():
    assert nxc.clusters(nx.Graph()) == {}
    assert not any(nxc.tree_statistics(nx.Graph()).values())
    for kind in nx.Graph, nx.DiGraph:
        assert nxc.tree_statistics(nx.path_graph(20_000, kind))["max_depth"] == 19_999


def test_attachment_by_shapes():
    G = nxc.affine_forest(
        3, eta=2, beta=3, delta=1, mass_mode="redrawn", fitness=[1, 2, 3],
        initial_graph=nx.star_graph(2),
    )  # fmt: skip
    assert nxc.attachment_probabilities(G) == pytest.approx(
        {0: 5 / 22, 1: 2 / 22, 2: 3 / 22, None: 12 / 22}
    )
    G = nxc.chinese_restaurant_forest(3, concentration=2)
    assert nxc.attachment_probabilities(G) == pytest.approx(
        {0: 0.2, 1: 0.2, 2: 0.2, None: 0.4}
    )
    assert nxc.attachment_probabilities(nxc.cluster_leaf_tree(1)) == {0: 1.0}


def test_attachment_by_stored_masses():
    G = nxc.affine_forest(20, planting="constant", seed=1)
    masses = {**dict(G.nodes(data="cluster_mass")), None: G.graph["planting_mass"]}
    total = sum(masses.values())
    assert nxc.attachment_probabilities(G) == pytest.approx(
        {v: mass / total for v, mass in masses.items()}
    )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda G: G.graph.clear(), "G.graph has no 'model'"),
        (lambda G: G.graph.update(law="print(1)"), "name and parameters of a law"),
        (lambda G: G.remove_node(19), "20 vertices and has 19"),
        (lambda G: G.remove_edge(1, 0), "vertex 1 is a second root"),
        (lambda G: G.nodes[3].pop("cluster_mass"), "vertex 3 has no 'cluster_mass'"),
        (lambda G: G.nodes[1].update(mass=1e9), "'cluster_mass' of vertex 0"),
        (lambda G: G.nodes[1].update(step=0), "vertex 1 is as old as its parent"),
    ],
)
def test_an_edited_tree_is_refused(edit, message):
    G = nxc.cluster_free_tree(20, seed=1)
    edit(G)
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.attachment_probabilities(G)


def test_models_without_an_answer():
    G = nxc.cluster_free_tree(5, law=stats.expon(), mass_mode="redrawn")
    with pytest.raises(nxc.ParameterError, match="no formula"):
        nxc.attachment_probabilities(G)
    with pytest.raises(nxc.ParameterError, match="dirichlet_diffusion_tree"):
        nxc.attachment_probabilities(nxc.dirichlet_diffusion_tree(5))


def test_a_stem_is_no_depth():
    text = "((a:1,b:1):1,(c:1,d:1):1)"
    stemmed, stemless = (
        nxc.tree_statistics(nxc.read_newick(io.StringIO(text + end)))
        for end in (":0.5;", ";")
    )
    assert stemmed == stemless
    assert stemmed["sackin"] == 8
    G = nxc.dirichlet_diffusion_tree(30, seed=1)
    assert nxc.tree_statistics(G) == nxc.tree_statistics(G.subgraph(range(59)))


def test_a_root_may_have_one_child_without_a_stem():
    road = nx.path_graph(4)
    nx.set_edge_attributes(road, 1.0, "length")
    assert nxc.tree_statistics(road)["max_depth"] == 3
    assert nxc.tree_statistics(nxc.TreeArrays([-1, 0, 1, 1]))["sackin"] == 4


def test_an_infinite_mass_wins_even_with_a_shape_of_zero():
    start = nxc.TreeArrays([-1, 0, 0], {"cluster_mass": [None, np.inf, 0.0]})
    G = nxc.cluster_free_tree(3, beta=0, initial_graph=start, seed=1)
    assert nxc.attachment_probabilities(G) == pytest.approx({0: 0, 1: 1, 2: 0})
    assert nxc.cluster_free_tree(30, beta=0, initial_graph=G, seed=1).in_degree[1] == 27


def test_vertex_statistics_against_networkx():
    G = nx.relabel_nodes(nxc.affine_forest(60, seed=1), lambda v: f"v{v}")
    table = pd.DataFrame(nxc.vertex_statistics(G))
    assert list(table.index) == list(G)
    for v, row in table.iterrows():
        subtree, above = nx.ancestors(G, v) | {v}, nx.descendants(G, v)
        assert row.to_dict() == {
            "in_degree": G.in_degree(v),
            "depth": len(above),
            "subtree_size": len(subtree),
            "leaves": sum(not G.pred[w] for w in subtree),
            "root": next(w for w in above | {v} if not G[w]),
        }
    assert pd.DataFrame(nxc.vertex_statistics(nx.DiGraph())).shape == (0, 5)
