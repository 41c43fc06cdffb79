import math

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests import evidence
from tests.growth import naive_likelihood as naive
from tests.growth.rules import GENERATORS, SHAPES, every_rule

score = nxc.growth_log_likelihood


def probabilities(rule, mass_mode, first, steps):
    return {
        parents: math.exp(
            score(
                nxc.TreeArrays(parents, {"step": steps}),
                rule,
                **SHAPES[rule],
                mass_mode=mass_mode,
            )
        )
        for parents in naive.all_parents(first, steps)
    }


@every_rule
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn"])
@pytest.mark.parametrize(
    ("first", "steps"),
    [
        ([-1], [0, 1, 2, 3, 4]),
        ([-1], [0, 1, 1, 4, 4]),
        ([-1, 0, 1, 1, 2], [0, 0, 0, 0, 0, 1, 2]),
        ([-1, 0, 0, 1], [0, 0, 0, 0, 1, 1, 2]),
    ],
)
def test_probabilities_sum_to_one(rule, mass_mode, first, steps):
    total = sum(probabilities(rule, mass_mode, first, steps).values())
    assert total == pytest.approx(1, abs=1e-12)


@every_rule
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn"])
def test_probabilities_are_the_generators_frequencies(rule, mass_mode):
    first = [-1, 0, 0, 1, 1]
    trees = evidence.trees(
        GENERATORS[rule],
        1200,
        7,
        **SHAPES[rule],
        mass_mode=mass_mode,
        arrivals=[2],
        initial_graph=nxc.TreeArrays(first),
    )
    exact = probabilities(rule, mass_mode, first, [0] * 5 + [1, 1])
    evidence.assert_follows(
        (tuple(T.parent.tolist()) for T in trees),
        {parents: p for parents, p in exact.items() if p},
    )


@every_rule
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn", "intrinsic"])
@pytest.mark.parametrize("fitness", [None, stats.uniform(1, 2)])
@pytest.mark.parametrize("initial", [None, nx.balanced_tree(2, 3)])
def test_agrees_with_a_replay(rule, mass_mode, fitness, initial):
    G = GENERATORS[rule](
        70,
        **SHAPES[rule],
        rate=3,
        mass_mode=mass_mode,
        fitness=fitness,
        initial_graph=initial,
        seed=1,
    )
    delta = 0.3 if rule == "forest" else None
    expected = naive.growth(G, rule, 1.9, 0.8, delta, mass_mode)
    assert math.isfinite(expected)
    assert score(G, rule, eta=1.9, beta=0.8, delta=delta) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("parents", "steps", "rule", "mass_mode", "probability"),
    [
        ([-1, 0, 0, 0], [0, 1, 2, 3], "free", "mean", 2 / 5),
        ([-1, 0, 0, 0], [0, 1, 2, 3], "free", "redrawn", 2 / 5),
        ([-1, 0, 0, 0], [0, 1, 2, 2], "free", "mean", 4 / 9),
        ([-1, 0, 0, 0], [0, 1, 2, 2], "free", "redrawn", 1 / 2),
        ([-1, 0, 0, 1, 1, 1, 2], [0] * 6 + [1], "leaf", "mean", 2 / 5),
        ([-1, 0, 0, 1, 1, 1, 3], [0] * 6 + [1], "leaf", "mean", 1 / 5),
        ([-1, -1], [0, 1], "forest", "mean", 1 / 2),
        ([], [], "leaf", None, 1),
        ([-1], [0], "leaf", None, 1),
        ([-1], [0], "free", None, 1),
        ([-1, -1], [0, 1], "free", None, 0),
        ([-1, 0, 0], [0, 1, 2], "leaf", None, 0),
        ([-1, 0, 1], [0, 1, 1], "forest", None, 1 / 4),
        ([-1, 0, 1], [0, 1, 1], "leaf", None, 0),
    ],
)
def test_known_answers_at_the_defaults(parents, steps, rule, mass_mode, probability):
    value = score(naive.grown(parents, steps), rule, mass_mode=mass_mode)
    assert math.exp(value) == pytest.approx(probability, abs=0, rel=1e-12)


@every_rule
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn", "intrinsic"])
def test_labels_order_and_direction_change_nothing(rule, mass_mode):
    G = GENERATORS[rule](200, rate=4, mass_mode=mass_mode, seed=2)
    H = nx.DiGraph(**G.graph)
    shuffled = np.random.default_rng(0).permutation(200).tolist()
    H.add_nodes_from((f"v{v}", G.nodes[v]) for v in shuffled)
    H.add_edges_from((f"v{u}", f"v{v}") for u, v in G.edges)
    for other in H, H.reverse(), H.to_undirected(), nxc.TreeArrays.from_networkx(H):
        assert score(other, rule) == pytest.approx(score(G, rule), rel=1e-10)


def test_the_rounding_of_a_long_sum_is_no_own_mass():
    T = nxc.cluster_leaf_tree(
        10_001, arrivals=[10_000], create_using=nxc.TreeArrays, seed=1
    )
    before = score(T, "leaf")
    T["cluster_mass"][0] *= 1 + 2e-14
    assert -math.inf < score(T, "leaf") == before


def test_a_huge_mass_that_leaves_does_not_wipe_out_the_rest():
    G = naive.grown([-1, 0, 0, 1, 2, 3, 4], [0, 1, 1, 2, 2, 3, 4])
    nx.set_node_attributes(G, {v: 1e-6 if v else 1e6 for v in G}, "fitness")
    assert math.exp(score(G, "leaf")) == pytest.approx(1 / 16, rel=1e-12)


def test_the_recorded_mode_is_the_default_and_an_explicit_one_is_obeyed():
    G = nxc.cluster_free_tree(50, rate=5, mass_mode="redrawn", seed=1)
    bare = naive.grown(
        [next(iter(G[v]), -1) for v in G], [step for _, step in G.nodes(data="step")]
    )
    assert score(G, "free") == score(bare, "free", mass_mode="redrawn")
    assert score(G, "free", mass_mode="mean") == score(bare, "free")
    assert score(G, "free") != score(bare, "free")


def test_masses_rule_out_a_shape_of_zero_and_their_absence_any_other():
    assert score(nxc.cluster_free_tree(9, seed=1), "free", eta=0) == -math.inf
    assert score(nxc.cluster_leaf_tree(9, seed=1), "leaf", beta=1) == -math.inf


def test_single_picks_from_redrawn_levy_masses_go_by_the_shapes():
    G = nxc.cluster_free_tree(30, law="levy", mass_mode="redrawn", seed=1)
    assert score(G, "free") == pytest.approx(score(G, "free", mass_mode="mean"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"law": "levy"}, "law=levy.*only if they are gamma"),
        ({"law": "levy", "mass_mode": "redrawn", "rate": 9}, "only if they are gamma"),
        ({"law": stats.expon(), "mass_mode": "redrawn"}, "only if they are gamma"),
        ({"planting": "constant"}, "planting='constant'"),
        ({"eta": 1e-4}, r"vertex \d+ .*has been lost to rounding"),
    ],
)
def test_settings_with_no_exact_likelihood_are_refused(settings, message):
    G = nxc.affine_forest(60, **settings, seed=1)
    with pytest.raises(nxc.ParameterError, match=message):
        score(G, "forest")
    assert math.isfinite(score(G, "forest", mass_mode="mean"))


@pytest.mark.parametrize(
    ("rule", "keywords", "message"),
    [
        ("tree", {}, "model must be one of"),
        ("free", {"eta": -1}, "eta must be"),
        ("free", {"beta": 0}, "beta must be positive"),
        ("free", {"delta": 0.5}, "delta must be None"),
        ("forest", {"delta": 2}, "delta must be"),
        ("free", {"mass_mode": "fixed"}, "mass_mode must be one of"),
        ("free", {"mass_mode": "intrinsic"}, "vertex 0 has no 'mass'"),
    ],
)
def test_bad_arguments(rule, keywords, message):
    with pytest.raises(nxc.ParameterError, match=message):
        score(nx.path_graph(4), rule, **keywords)


def test_a_cluster_lighter_than_its_members_is_refused():
    G = nxc.cluster_free_tree(5, seed=1)
    G.graph.clear()
    G.nodes[0]["cluster_mass"] = 0.0
    with pytest.raises(nxc.ParameterError, match="vertex 0 is less than"):
        score(G, "free", mass_mode="intrinsic")


@pytest.mark.parametrize("rule", ["free", "forest"])
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn"])
def test_a_link_within_a_step_counts_as_a_link_to_any_earlier_vertex(rule, mass_mode):
    def chance(x, y):
        parents = [-1, 0, 0, 1, 0, x, -1 if rule == "forest" else 1, 0, y, 3]
        data = {"step": [0, 1, 2, 3] + [4] * 6, "fitness": np.arange(1.0, 11)}
        T = nxc.TreeArrays(parents, data)
        return math.exp(score(T, rule, **SHAPES[rule], mass_mode=mass_mode))

    any_earlier = sum(chance(x, y) for x in range(4) for y in range(4))
    assert chance(4, 7) == pytest.approx(any_earlier, rel=1e-12)


@pytest.mark.parametrize("rule", ["free", "forest"])
@pytest.mark.parametrize("mass_mode", ["mean", "intrinsic"])
def test_a_link_within_a_step_counts_towards_later_degrees(rule, mass_mode):
    G = GENERATORS[rule](80, fitness=stats.uniform(1, 2), seed=1)
    G.graph.clear()
    nx.set_node_attributes(G, {v: (v + 7) // 8 for v in G}, "step")
    assert sum(G.nodes[v]["step"] == G.nodes[p]["step"] for v, p in G.edges) > 3
    shapes = {"delta": None} | SHAPES[rule]
    expected = naive.growth(G, rule, **shapes, mass_mode=mass_mode)
    assert score(G, rule, **shapes, mass_mode=mass_mode) == pytest.approx(expected)


@every_rule
def test_the_steps_of_an_initial_graph_are_not_scored(rule):
    start = nxc.cluster_free_tree(30, mass_mode="mean", seed=1)
    G = GENERATORS[rule](60, **SHAPES[rule], rate=3, initial_graph=start, seed=1)
    shapes = {"delta": None} | SHAPES[rule]
    for mode in "intrinsic", "mean":
        expected = naive.growth(G, rule, **shapes, mass_mode=mode)
        assert score(G, rule, **shapes, mass_mode=mode) == pytest.approx(expected)


def test_a_model_may_be_given_as_its_generator():
    G = nxc.cluster_leaf_tree(30, seed=1)
    assert score(G, "leaf") == score(G, nxc.cluster_leaf_tree)
    assert score(G, "leaf") == score(G, "cluster_leaf_tree")
