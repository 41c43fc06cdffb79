import io
from functools import partial

import numpy as np
import pytest

import nx_clustertree as nxc
from nx_clustertree.diffusion.split_law import SplitLaw
from tests import evidence
from tests.fits import assert_is_the_top_and_its_profile, assert_recovers, highest

ARRAYS = {"create_using": nxc.TreeArrays}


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
        ("(a:1,b:1,c:1,d:1);", "c would be infinite"),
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


def test_a_comb():
    T = nxc.dirichlet_diffusion_tree(10_000, a=-1 + 1e-12, c=100, **ARRAYS, seed=1)
    fit = nxc.fit_diffusion(T)
    assert fit.intervals["a"][0] == -1
    assert fit.params["c"] == pytest.approx(100, rel=0.05)


@pytest.mark.parametrize("a", [-1 + 1e-6, -0.5, 0, 3, 1e6])
def test_the_rates_that_are_searched_are_close_to_the_exact_ones(a):
    law, sizes = SplitLaw(a), np.arange(2, 10**6, 7)
    np.testing.assert_allclose(
        law.approximate_rates(sizes), law.rates(sizes), rtol=1e-5
    )


def test_a_is_the_top_of_the_topologys_likelihood_and_c_of_the_rest():
    T = nxc.dirichlet_diffusion_tree(1000, a=1, c=2, **ARRAYS, seed=1)
    score = partial(nxc.diffusion_log_likelihood, T)
    fit, shape = nxc.fit_diffusion(T), nxc.fit_diffusion(T, times=False)
    assert_is_the_top_and_its_profile(partial(score, times=False), shape)
    assert (fit.params["a"], fit.intervals["a"]) == (
        shape.params["a"],
        shape.intervals["a"],
    )
    assert fit.log_likelihood == pytest.approx(score(**fit.params), abs=1e-8)
    assert (
        highest(partial(score, a=fit.params["a"]), {"c": 1}) < fit.log_likelihood + 1e-6
    )
    for name, plain in fit.alternatives.items():
        assert plain.aic - fit.aic == pytest.approx(
            shape.alternatives[name].aic - shape.aic
        )


def test_intervals_cover_the_truth_19_times_in_20():
    truth = {"a": 0.3, "c": 2}
    trees = evidence.trees(nxc.dirichlet_diffusion_tree, 300, 300, **truth, dim=0)
    fits = [nxc.fit_diffusion(T) for T in trees]
    for name, value in truth.items():
        ends = (fit.intervals[name] for fit in fits)
        evidence.assert_frequency((low < value < high for low, high in ends), 0.95)


def pure_birth(n, rng):
    parent, tips, born, now = [-1, 0, 0], [1, 2], {0: 0.0}, 0.0
    while len(tips) < n:
        now += rng.exponential(1 / len(tips))
        born[v := tips.pop(rng.integers(len(tips)))] = now
        tips += len(parent), len(parent) + 1
        parent += v, v
    now += rng.exponential(1 / len(tips))
    height = [now - born.get(v, now) for v in range(len(parent))]
    return nxc.TreeArrays(parent, {"height": height})


def test_another_clock_does_not_bias_the_balance():
    rng = np.random.default_rng(1)
    ends = (nxc.fit_diffusion(pure_birth(400, rng)).intervals["a"] for _ in range(100))
    evidence.assert_frequency((low < 1 < high for low, high in ends), 0.95)
