"""A fit scores only what the model grew, with masses that steered it."""

import networkx as nx
import pytest

import nx_clustertree as nxc

SCORERS = [nxc.fit_growth, nxc.growth_log_likelihood]
every_scorer = pytest.mark.parametrize("scorer", SCORERS)


def pruned_and_adopted():
    G = nxc.cluster_free_tree(5000, beta=8, seed=1)
    G.remove_node(4999)
    nx.set_node_attributes(G, None, "cluster_mass")
    return nxc.cluster_free_tree(len(G), initial_graph=G, seed=2)


def grown_on():
    start = nxc.cluster_free_tree(2000, mass_mode="mean", seed=1)
    return nxc.cluster_free_tree(2500, initial_graph=start, seed=2)


def without_its_initial_size():
    G = grown_on()
    assert G.graph.pop("initial_size") == 2000
    return G


def edited_since():
    G = nxc.cluster_free_tree(
        60, mass_mode="mean", initial_graph=nx.star_graph(20), seed=1
    )
    G.remove_node(next(v for v in G if not G.pred[v]))
    return G


@every_scorer
@pytest.mark.parametrize(
    "make", [pruned_and_adopted, without_its_initial_size, edited_since]
)
@pytest.mark.parametrize("mass_mode", [None, "intrinsic", "redrawn"])
def test_a_tree_with_no_known_growth_is_refused(scorer, make, mass_mode):
    with pytest.raises(nxc.ParameterError, match=r"initial_graph.*mass_mode='mean'"):
        scorer(make(), "free", mass_mode=mass_mode)


def test_the_advice_recovers_the_first_growth():
    low, high = nxc.fit_growth(pruned_and_adopted(), mass_mode="mean").intervals["beta"]
    assert 4 < low < high < 16


def test_only_the_new_vertices_are_fitted():
    fit = nxc.fit_growth(grown_on())
    for low, high in fit.intervals.values():
        assert 0.8 < low < 1 < high < 1.2
    assert "first 2,000 vertices are taken as given" in " ".join(fit.notes)
    assert fit.simulate(1).graph["initial_size"] == 2000


def test_an_adopted_tree_with_no_steps_is_scored_in_order_of_birth():
    B = nx.barabasi_albert_graph(300, 1, seed=1)
    G = nxc.cluster_free_tree(300, initial_graph=B, mass_mode="mean")
    with pytest.raises(nxc.ParameterError, match="mass_mode='mean'"):
        nxc.growth_log_likelihood(G, "free")
    score = nxc.growth_log_likelihood(G, "free", mass_mode="mean")
    assert score == nxc.growth_log_likelihood(B, "free") < -1000


@every_scorer
def test_masses_with_no_record_need_a_mode(scorer, tmp_path):
    G = nxc.cluster_free_tree(200, seed=1)
    nx.write_gexf(G, tmp_path / "tree.gexf")
    H = nx.read_gexf(tmp_path / "tree.gexf")
    with pytest.raises(nxc.ParameterError, match="pass the mass_mode"):
        scorer(H, "free")
    assert str(scorer(H, "free", mass_mode="intrinsic")) == str(scorer(G, "free"))


@every_scorer
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn"])
def test_masses_that_steered_nothing_are_not_intrinsic(scorer, mass_mode):
    G = nxc.cluster_free_tree(50, mass_mode=mass_mode, seed=1)
    with pytest.raises(nxc.ParameterError, match="steered nothing"):
        scorer(G, "free", mass_mode="intrinsic")


@every_scorer
def test_an_unknown_history_is_refused_even_once_adopted(scorer):
    G = nx.DiGraph([(1, 0), (2, 0), (3, 1)])
    nx.set_node_attributes(G, True, "undated")
    for tree in G, nxc.cluster_free_tree(4, initial_graph=G):
        with pytest.raises(nxc.ParameterError, match="give from_table the times"):
            scorer(tree, "free", mass_mode="mean")


@every_scorer
def test_one_time_for_all_is_too_coarse(scorer):
    with pytest.raises(nxc.ParameterError, match="too coarse"):
        scorer(nxc.TreeArrays([-1, 0, 0], {"step": [5, 5, 5]}), "free")


def test_mean_masses_with_no_record_are_not_taken_for_draws():
    G = grown_on()
    G.graph.clear()
    with pytest.raises(nxc.ParameterError, match="many masses of G are equal"):
        nxc.fit_growth(G, mass_mode="intrinsic")


def test_a_pruned_tree_is_said_to_be():
    G = nxc.cluster_free_tree(300, mass_mode="mean", seed=1).subgraph(range(200))
    assert "grown with 300 vertices" in " ".join(nxc.fit_growth(G).notes)
