import io
import math
import pickle
from functools import partial

import networkx as nx
import numpy as np
import pytest
from scipy import optimize, stats

import nx_clustertree as nxc
from nx_clustertree.diffusion.splits import Groups
from tests import evidence
from tests import naive_likelihood as naive
from tests.growth.rules import GENERATORS, SHAPES, every_rule

DROP = stats.chi2.ppf(0.95, 1) / 2
ARRAYS = {"create_using": nxc.TreeArrays}


def assert_recovers(fit, truth):
    """Within 2.5 times the interval's reach, which is about five standard errors."""
    for name, (low, high) in fit.intervals.items():
        value = fit.params[name]
        assert value - 2.5 * (value - low) < truth[name] < value + 2.5 * (high - value)
        assert high - low < truth[name]


def highest(f, start):
    """An independent search, over the logarithms of positive parameters."""
    if not start:
        return f()
    return -optimize.minimize(
        lambda logs: -f(**dict(zip(start, np.exp(logs), strict=True))),
        np.log(list(start.values())),
        method="Nelder-Mead",
        options={"xatol": 1e-3, "fatol": 1e-5},
    ).fun


def assert_is_the_top_and_its_profile(f, fit):
    best = {name: fit.params[name] for name in fit.intervals}
    assert f(**best) == pytest.approx(fit.log_likelihood, abs=1e-8)
    assert highest(f, best) < fit.log_likelihood + 1e-5
    assert fit.aic == pytest.approx(2 * len(best) - 2 * fit.log_likelihood)
    for name, ends in fit.intervals.items():
        for end in ends:
            others = {k: v * end / best[name] for k, v in best.items() if k != name}
            profile = highest(partial(f, **{name: end}), others)
            assert fit.log_likelihood - profile == pytest.approx(DROP, abs=2e-3)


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


def test_diffusion_estimates_and_intervals_are_those_of_the_likelihood():
    T = nxc.dirichlet_diffusion_tree(1000, a=1, c=2, **ARRAYS, seed=1)
    assert_is_the_top_and_its_profile(
        lambda **params: nxc.diffusion_log_likelihood(T, **params), nxc.fit_diffusion(T)
    )


@pytest.mark.parametrize(
    ("generator", "fit", "keywords", "name"),
    [
        (
            nxc.cluster_free_tree,
            nxc.fit_growth,
            {"beta": 2, "mass_mode": "mean"},
            "beta",
        ),
        (
            nxc.dirichlet_diffusion_tree,
            lambda T: nxc.fit_diffusion(T, times=False),
            {"a": 0.3, "dim": 0},
            "a",
        ),
    ],
)
def test_intervals_cover_the_truth_19_times_in_20(generator, fit, keywords, name):
    ends = (
        fit(T).intervals[name] for T in evidence.trees(generator, 300, 400, **keywords)
    )
    evidence.assert_frequency((low < keywords[name] < high for low, high in ends), 0.95)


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
    for name, eta in ("uniform attachment", 0), ("Barabási–Albert", 1):
        expected = naive.growth(G, "free", eta, 1, None, "mean")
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
        ([-1, 0, 1, 0], [0, 1, 1, 2], "forest", "2 has the same time.*coarse"),
        ([-1, -1, 1, 2], [0, 1, 2, 2], "free", "1 is a second root.*forest.*coarse"),
        ([-1, 0, 0], [0, 0, 0], "free", "vertex 1 has the same time.*too coarse"),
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
    with pytest.raises(nxc.ParameterError, match=r"3 picks a mass of 0.*model='leaf'"):
        nxc.fit_growth(nxc.cluster_leaf_tree(20, seed=1))
    G = nxc.cluster_free_tree(20, beta=0, initial_graph=nx.path_graph(3), seed=1)
    with pytest.raises(nxc.ParameterError, match="no cluster of G has a mass of its"):
        nxc.fit_growth(G, "forest")


def test_a_tie_with_a_parent_in_the_first_step_is_explained():
    notes = " ".join(nxc.fit_growth(naive.grown([-1, 0, 0, 1], [0, 0, 1, 2])).notes)
    assert "vertex 1 has the same time as its parent" in notes
    assert "too coarse" in notes


@pytest.mark.parametrize(("a", "c"), [(0.5, 0.2), (3, 5)])
def test_diffusion_trees_give_back_their_parameters(a, c):
    T = nxc.dirichlet_diffusion_tree(8000, a=a, c=c, dim=0, **ARRAYS, seed=1)
    timed, shape = nxc.fit_diffusion(T), nxc.fit_diffusion(T, times=False)
    assert (list(timed.intervals), list(shape.intervals)) == (["a", "c"], ["a"])
    for fit in timed, shape:
        assert_recovers(fit, {"a": a, "c": c})
    for name, plain in ("Yule shape (a = 1)", 1), ("Neal shape (a = 0)", 0):
        expected = nxc.diffusion_log_likelihood(T, a=plain, times=False)
        assert shape.alternatives[name].aic == pytest.approx(-2 * expected)
    assert "uniform (a = -0.5)" in str(timed)
    again = timed.simulate(1, **ARRAYS)
    assert len(again) == len(T)
    assert timed.params.items() <= again.graph.items()


def test_a_phylogeny_fits_alike_in_any_unit_of_time():
    text = "(((a:1{0},b:1{0}):2{0},c:3{0}):4{0},((d:2{0},e:2{0}):3{0},f:5{0}):2{0});"
    one, other = (
        nxc.fit_diffusion(nxc.read_newick(io.StringIO(text.format(unit))))
        for unit in ("", "e6")
    )
    assert one.params == pytest.approx(other.params, rel=1e-3)
    assert "no stem" in str(one)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((a:1,b:1):1,c:2);", "fewer than 4 tips"),
        ("((a:0,b:0):2,(c:1,d:1):1);", r"\(above 'a'\) splits at height 0"),
        ("((a:1,b:1):0,(c:1,d:1):0);", "c would be infinite"),
    ],
)
def test_a_diffusion_tree_that_cannot_be_fitted_says_why(text, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.fit_diffusion(nxc.read_newick(io.StringIO(text)))


def test_only_the_default_rate_is_fitted():
    G = nxc.dirichlet_diffusion_tree(20, divergence=nxc.Divergence(d=1), seed=1)
    with pytest.raises(nxc.ParameterError, match=r"divergence=.*times=False"):
        nxc.fit_diffusion(G)


def test_times_from_another_process_earn_a_note():
    rng = np.random.default_rng(1)
    parent, tips, born = [-1, 0, 0], [1, 2], {0: 0.0}
    now = 0.0
    while len(tips) < 5000:  # pure birth
        now += rng.exponential(1 / len(tips))
        born[v := tips.pop(rng.integers(len(tips)))] = now
        tips += len(parent), len(parent) + 1
        parent += v, v
    now += rng.exponential(1 / len(tips))
    height = [now - born.get(v, now) for v in range(len(parent))]
    assert (
        "times=False"
        in nxc.fit_diffusion(nxc.TreeArrays(parent, {"height": height})).notes[0]
    )
    assert not nxc.fit_diffusion(nxc.dirichlet_diffusion_tree(2000, a=1, seed=1)).notes


def test_notes_on_unused_masses_and_unseen_planting():
    G = nxc.cluster_free_tree(200, seed=1)
    G.graph.clear()  # as GEXF does
    assert any("mass_mode='intrinsic'" in note for note in nxc.fit_growth(G).notes)
    assert any("No planting" in note for note in nxc.fit_growth(G, "forest").notes)


def test_a_simulation_without_waves_keeps_its_degree_law():
    fit = nxc.fit_growth(nx.barabasi_albert_graph(200, 1, seed=1))
    exponent = nxc.degree_law(fit.simulate(1)).exponent
    assert exponent == pytest.approx(2 + fit.params["beta"])
    with pytest.raises(nxc.ParameterError, match=r"\*\*fit.params"):
        nxc.degree_law(fit)


def test_a_comb_is_fitted_without_creeping_along_its_plateau(monkeypatch):
    T = nxc.dirichlet_diffusion_tree(10_000, a=-1 + 1e-12, c=100, **ARRAYS, seed=1)
    passes, rates = [], Groups.rates
    monkeypatch.setattr(Groups, "rates", lambda *x: passes.append(1) or rates(*x))
    fit = nxc.fit_diffusion(T)
    assert fit.intervals["a"][0] == -1
    assert fit.params["c"] == pytest.approx(100, rel=0.05)
    assert len(passes) < 4000
