import math
import pickle

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests import evidence
from tests.fits import assert_is_the_top_and_its_profile, assert_recovers, highest
from tests.growth import naive_likelihood as naive
from tests.growth.rules import GENERATORS, SHAPES, every_rule

ARRAYS = {"create_using": nxc.TreeArrays}


@every_rule
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn", "intrinsic"])
def test_our_own_trees_give_back_their_parameters(rule, mass_mode):
    truth = SHAPES[rule]
    T = GENERATORS[rule](
        30_000, **truth, mass_mode=mass_mode, rate=500, **ARRAYS, seed=1
    )
    fit = nxc.fit_growth(T, rule)
    assert fit.params["mass_mode"] == mass_mode
    if mass_mode == "mean":
        truth = {name: value / truth["eta"] for name, value in truth.items()}
        assert fit.params["eta"] == truth.pop("eta")
    assert set(fit.intervals) == set(truth)
    assert_recovers(fit, truth)
    # A tree this large is searched on merged terms, which must not move the top.
    for name in fit.intervals:
        for factor in 0.999, 1.001:
            moved = fit.params | {name: fit.params[name] * factor}
            assert nxc.growth_log_likelihood(T, rule, **moved) < fit.log_likelihood


@pytest.mark.parametrize(
    ("rule", "truth"),
    [("leaf", {"eta": 1, "beta": 0.05}), ("free", {"eta": 1, "beta": 0.003})],
)
def test_masses_lost_to_rounding_are_censored(rule, truth):
    T = GENERATORS[rule](5000, **truth, **ARRAYS, seed=1)
    fit = nxc.fit_growth(T, rule)
    assert "too small to survive rounding" in str(fit).replace("\n", " ")
    assert_recovers(fit, truth)
    with pytest.raises(nxc.ParameterError, match="lost to rounding"):
        nxc.growth_log_likelihood(T, rule, **truth)


def test_a_censored_mass_counts_by_its_probability():
    own = np.array([2.0, 0.0, 0.3])
    masses = {"mass": np.zeros(3), "cluster_mass": own}
    fit = nxc.fit_growth(nxc.TreeArrays([-1, 0, 0], masses), mass_mode="intrinsic")
    law = stats.gamma(fit.params["beta"])
    expected = law.logpdf([2.0, 0.3]).sum() + law.logcdf(np.finfo(float).tiny)
    assert fit.log_likelihood == pytest.approx(expected)


def test_fitness_is_allowed_for():
    T = nxc.cluster_free_tree(
        10_000, beta=2, mass_mode="mean", fitness=stats.uniform(), **ARRAYS, seed=1
    )
    assert_recovers(fit := nxc.fit_growth(T), {"beta": 2})
    assert (fit.simulate(1, **ARRAYS)["fitness"] == T["fitness"]).all()


def test_the_default_leaf_tree_has_no_own_masses():
    fit = nxc.fit_growth(nxc.cluster_leaf_tree(2000, seed=1), "leaf")
    assert fit.params["eta"] == pytest.approx(1, abs=0.1)
    assert fit.params["beta"] == 0
    assert list(fit.intervals) == ["eta"]


@pytest.mark.parametrize(
    ("rule", "mass_mode"),
    [
        ("free", "mean"),
        ("free", "intrinsic"),
        ("forest", "mean"),
        ("forest", "redrawn"),
    ],
)
def test_growth_estimates_and_intervals_are_those_of_the_likelihood(rule, mass_mode):
    T = GENERATORS[rule](800, rate=80, mass_mode=mass_mode, **ARRAYS, seed=1)

    def f(**shapes):
        if shapes.get("delta", 0) > shapes["beta"]:
            return -1e9
        return nxc.growth_log_likelihood(T, rule, **shapes)

    assert_is_the_top_and_its_profile(f, nxc.fit_growth(T, rule))


def test_uniform_attachment_is_reported_as_such():
    fit = nxc.fit_growth(nx.path_graph(30))
    assert fit.params == {"eta": 0, "beta": 1, "mass_mode": "mean"}
    assert fit.log_likelihood == pytest.approx(-math.lgamma(30))
    assert list(fit.intervals) == ["eta"]
    assert 0 == fit.intervals["eta"][0] < fit.intervals["eta"][1] < 1
    assert "best fit is uniform attachment" in str(fit)


def test_a_star_is_at_the_end_of_the_range():
    fit = nxc.fit_growth(nx.star_graph(30))
    assert fit.intervals["beta"][0] == 0
    assert "end of the range" in str(fit)
    assert len(fit.simulate(1)) == 31


def test_redrawn_masses_without_waves_have_no_scale():
    G = nxc.cluster_free_tree(500, eta=3, beta=3, mass_mode="redrawn", seed=1)
    fit, mean = nxc.fit_growth(G), nxc.fit_growth(G, mass_mode="mean")
    assert fit.params == mean.params | {"mass_mode": "redrawn"}
    assert "scale of redrawn masses cannot be found" in " ".join(fit.notes)


def test_waves_that_never_clump_are_fitted_with_mean_masses():
    G = naive.grown([-1, 0, 0, 1, 0, 1, 2, 0, 3, 4], [0, 1, 2, 2, 3, 3, 3, 4, 4, 4])
    fit = nxc.fit_growth(G, mass_mode="redrawn")
    assert fit.params["mass_mode"] == "mean"
    assert "scale for redrawn masses is infinite" in " ".join(fit.notes)


@pytest.mark.parametrize("rule", ["free", "leaf"])
def test_the_summary_names_the_model_and_its_alternatives(rule):
    G = GENERATORS[rule](300, rate=10, mass_mode="mean", seed=1)
    fit = pickle.loads(pickle.dumps(nxc.fit_growth(G, rule)))
    assert str(fit).startswith(f"{rule.title()} attachment, mean masses: 300 vertices")
    step = dict(G.nodes(data="step"))
    uniform = 0.0
    for v in range(1, 300):
        old = [w for w in G if step[w] < step[v]]
        leaves = [w for w in old if all(step[x] >= step[v] for x in G.pred[w])]
        uniform -= math.log(len(leaves if rule == "leaf" else old))
    by_degree = naive.growth(G, "free", 1, 1, None, "mean")
    for name, expected in (
        ("uniform attachment", uniform),
        ("Barabási–Albert", by_degree),
    ):
        assert fit.alternatives[name].aic == pytest.approx(-2 * expected)
        assert f"{name:20}{expected:16.3f}" in str(fit)


def test_an_intrinsic_fit_is_compared_with_no_other_mode():
    fit = nxc.fit_growth(nxc.cluster_free_tree(100, seed=1))
    assert not fit.alternatives
    assert "compares with no other mode's" in " ".join(fit.notes)


def test_a_tree_with_no_planting_masses_is_a_forest_whose_delta_is_beta():
    G = nxc.cluster_free_tree(100, seed=1)
    fit, free = nxc.fit_growth(G, "forest"), nxc.fit_growth(G)
    assert fit.intervals == free.intervals | {"delta": free.intervals["beta"]}
    assert fit.params["delta"] == fit.params["beta"]
    assert "cluster_free_tree grew it" in " ".join(fit.notes)


@every_rule
def test_a_simulation_has_the_observed_first_step_and_waves(rule):
    G = GENERATORS[rule](80, rate=2, initial_graph=nx.balanced_tree(2, 2), seed=1)
    fit = nxc.fit_growth(G, rule)
    H = fit.simulate(seed=2)
    assert dict(H.nodes(data="step")) == dict(G.nodes(data="step"))
    assert set(H.subgraph(range(7)).edges) == set(G.subgraph(range(7)).edges)
    assert set(fit.simulate(seed=2).edges) == set(H.edges) != set(G.edges)
    assert fit.params.items() <= H.graph.items()
    assert math.isfinite(nxc.growth_log_likelihood(H, rule, **fit.params))


@pytest.mark.parametrize(
    ("parents", "steps", "rule", "message"),
    [
        ([-1, 0, -1, -1], [0, 1, 2, 3], "free", "2 is a second root.*'forest'"),
        ([-1, 0, 0, -1], [0, 1, 2, 3], "leaf", "vertex 2 attaches.*model='forest'"),
        ([-1, 0, 1, 0], [0, 1, 2, 3], "leaf", "vertex 3 attaches.*model='free'"),
        ([-1, 0, 1, 2], [0, 1, 1, 1], "forest", "too coarse, since 2 of the 3 links"),
        ([-1, 0, 1, 2], [0, 1, 1, 2], "leaf", "2 has the same time.*model='free'"),
        ([-1, -1, 1, 2], [0, 1, 2, 2], "free", "1 is a second root.*forest"),
        ([-1, 0, 0], [0, 0, 0], "free", "too coarse.*vertex 1 "),
        ([-1], [0], "free", "nothing arrives after the first step"),
        ([], [], "leaf", "nothing arrives after the first step"),
        ([-1, 0], [0, 1], "free", "nothing to fit"),
        ([-1, 0, 1, 2], [0, 1, 2, 3], "leaf", "nothing to fit"),
    ],
)  # fmt: skip
def test_a_model_that_cannot_be_fitted_says_why(parents, steps, rule, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.fit_growth(naive.grown(parents, steps), rule)


def test_masses_that_cannot_have_grown_the_tree():
    for rule in "free", "forest":
        with pytest.raises(nxc.ParameterError, match=r"a mass of 0.*model='leaf'"):
            nxc.fit_growth(nxc.cluster_leaf_tree(20, seed=1), rule)
    G = nxc.cluster_free_tree(20, beta=0, initial_graph=nx.path_graph(3), seed=1)
    with pytest.raises(nxc.ParameterError, match="no cluster of G has a mass of its"):
        nxc.fit_growth(G, "forest")


@pytest.mark.parametrize("rule", ["free", "forest"])
def test_links_within_a_step_are_counted_and_do_not_bias_the_fit(rule):
    T = GENERATORS[rule](20_000, beta=2, mass_mode="mean", **ARRAYS, seed=1)
    step = np.arange(len(T)) // 50
    tied = ((T.parent >= 0) & (step == step[T.parent])).sum()
    fit = nxc.fit_growth(nxc.TreeArrays(T.parent, {"step": step}), rule)
    assert f"{tied} of the {(T.parent >= 0).sum():,} links" in " ".join(fit.notes)
    assert_recovers(fit, {"beta": 2, "delta": 1})
    assert (fit.simulate(1, **ARRAYS)["step"] == step).all()


def test_unseen_planting_earns_a_note():
    fit = nxc.fit_growth(nxc.cluster_free_tree(200, seed=1), "forest")
    assert any("No planting" in note for note in fit.notes)


def test_a_forests_alternatives_have_their_planting_fitted():
    G = nxc.affine_forest(200, rate=3, mass_mode="mean", seed=1)
    fit = nxc.fit_growth(G, "forest")
    for name, eta in ("uniform attachment", 0), ("Barabási–Albert", 1):
        best = highest(
            lambda extra, eta=eta: naive.growth(G, "forest", eta, 1 + extra, 1, "mean"),
            {"extra": 1},
        )
        assert fit.alternatives[name] == (pytest.approx(best, abs=1e-4), 1)


def test_uniform_choice_among_leaves_wins_where_it_is_the_truth():
    rng = np.random.default_rng(1)
    parent, step, leaves = [-1], [0], [0]
    for now in range(1, 150):
        chosen = rng.choice(leaves, 20).tolist()
        leaves = [*set(leaves) - set(chosen), *range(len(parent), len(parent) + 20)]
        parent, step = parent + chosen, step + [now] * 20
    fit = nxc.fit_growth(nxc.TreeArrays(parent, {"step": step}), "leaf")
    assert fit.alternatives["uniform attachment"].aic < fit.aic


def test_intervals_cover_the_truth_19_times_in_20():
    trees = evidence.trees(nxc.cluster_free_tree, 300, 400, beta=2, mass_mode="mean")
    ends = (nxc.fit_growth(T).intervals["beta"] for T in trees)
    evidence.assert_frequency((low < 2 < high for low, high in ends), 0.95)


def test_a_simulation_without_waves_keeps_its_degree_law():
    fit = nxc.fit_growth(nx.barabasi_albert_graph(200, 1, seed=1))
    exponent = nxc.degree_law(fit.simulate(1)).exponent
    assert exponent == pytest.approx(2 + fit.params["beta"])
    with pytest.raises(nxc.ParameterError, match=r"\*\*fit.params"):
        nxc.degree_law(fit)


def test_a_profile_is_not_trapped_on_a_plateau():
    T = nxc.cluster_free_tree(500, rate=30, mass_mode="redrawn", **ARRAYS, seed=1)
    fit = nxc.fit_growth(T)
    # Mean masses are the limit of large shapes, and here they lie within the interval.
    assert fit.log_likelihood - nxc.fit_growth(T, mass_mode="mean").log_likelihood < 1.9
    assert fit.intervals["eta"][1] == fit.intervals["beta"][1] == math.inf
