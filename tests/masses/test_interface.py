"""Broadcasting, seeds, pickling and bad input."""

import pickle

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests.masses.references import assert_close

FREE = nxc.cluster_free_tree
UNIVARIATE = {
    "gamma": lambda: nxc.mass_distribution(2),
    "stable": lambda: nxc.mass_distribution(2, nxc.Stable(0.7)),
    "scipy": lambda: nxc.mass_distribution(2, stats.lognorm(1)),
    "sum": lambda: nxc.convolve([stats.uniform(), stats.expon()]),
    "beta": lambda: nxc.normalized_mass([1, 2]).marginal(0),
    "lamperti": lambda: nxc.normalized_mass([1, 2], "levy").marginal(0),
    "numerical": lambda: nxc.normalized_mass([1, stats.lognorm(1)]).marginal(0),
    "fixed": lambda: nxc.normalized_mass([0, 2]).marginal(0),
}


def unpickled(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize("name", UNIVARIATE)
def test_a_distribution_behaves_as_scipys_do(name):
    X = UNIVARIATE[name]()
    x = np.array([[-np.inf, -1, 0.3], [0.6, np.inf, np.nan]])
    for method in ("pdf", "logpdf", "cdf", "sf"):
        f = getattr(X, method)
        assert isinstance(f(0.3), float)
        assert f([]).shape == (0,)
        assert np.array_equal(np.isnan(f(x)), np.isnan(x))
        assert_close(f(x)[0, 2], f(0.3), 1e-9)
        np.testing.assert_array_equal(getattr(unpickled(X), method)(x), f(x))
    assert X.cdf([-np.inf, -1, np.inf]).tolist() == [0, 0, 1]
    assert X.pdf([-np.inf, -1, np.inf]).tolist() == [0, 0, 0]
    assert isinstance(X.rvs(random_state=1), float)
    assert X.rvs((2, 3), 1).shape == (2, 3)
    assert X.rvs(0).shape == (0,)
    assert np.array_equal(X.rvs(5, 1), unpickled(X).rvs(5, 1))


@pytest.mark.parametrize("name", UNIVARIATE)
def test_quantiles_behave_as_scipys_do(name):
    X = UNIVARIATE[name]()
    low, high = X.support()
    np.testing.assert_array_equal(X.isf([0, 1, 2, np.nan]), [high, low, np.nan, np.nan])
    assert X.interval(1) == (low, high)
    assert_close(X.interval(0.8), X.ppf([0.1, 0.9]))
    assert_close(X.median(), X.isf(0.5))
    assert all(isinstance(f(), float) for f in (X.median, X.mean, X.var, X.std))


@pytest.mark.parametrize("name", [*UNIVARIATE, "tiny", "tiny share", "narrow share"])
def test_a_users_numpy_error_state_changes_nothing(name):
    def results():
        X = {
            **UNIVARIATE,
            "tiny": lambda: nxc.mass_distribution(1e-3),
            "tiny share": lambda: nxc.normalized_mass([1e-3, 1e-3]).marginal(0),
            "narrow share": lambda: nxc.normalized_mass(
                [stats.uniform(1)] * 2
            ).marginal(0),
        }[name]()
        x = [0, 1e-300, 0.5, 1e4]
        return [
            *(f(x) for f in (X.pdf, X.cdf, X.sf, X.ppf, X.isf)),
            [X.mean(), X.std(), *X.support()],
            [X.logpdf(0.5), X.median(), *X.interval(1e-320)],
            X.rvs(4, random_state=1),
            nxc.laplace_transform(X, x),
        ]

    with np.errstate(all="raise"):
        strict = results()
    np.testing.assert_array_equal(strict, results())


@pytest.mark.parametrize("masses", [[1e-3, 1e-3, 900], [1e-3, stats.lognorm(1), 900]])
def test_shares_ignore_the_numpy_error_state(masses):
    def results():
        P, p = nxc.normalized_mass(masses), [0.5, 0.4, 0.1]
        return [P.pdf(p), P.logpdf(p), *P.mean(), *P.rvs(9, random_state=1).ravel()]

    with np.errstate(all="raise"):
        strict = results()
    assert strict == results()


def test_nan_does_not_spoil_its_neighbours():
    X = nxc.convolve([stats.weibull_min(300, scale=1e3)] * 2)
    assert X.logpdf([np.nan, 2e3])[1] == X.logpdf(2e3)


@pytest.mark.parametrize("law", ["gamma", nxc.Stable(0.7), stats.lognorm(1)])
def test_shapes_broadcast(law):
    shapes, x = [0, 0.5, 2], np.array([0.3, 4])
    X, each = (
        nxc.mass_distribution(shapes, law),
        [nxc.mass_distribution(a, law) for a in shapes],
    )
    assert_close(X.pdf(x[:, None]).T, [one.pdf(x) for one in each])
    assert_close(X.cdf(x[:, None]).T, [one.cdf(x) for one in each])
    assert_close(X.mean(), [one.mean() for one in each])
    transforms = [nxc.laplace_transform(one, x) for one in each]
    assert_close(nxc.laplace_transform(X, x[:, None]).T, transforms)
    sample = X.rvs((2000, 3), random_state=1)
    assert not sample[:, 0].any()
    for i in (1, 2):
        assert stats.kstest(sample[:, i], each[i].cdf).pvalue > 1e-4


@pytest.mark.parametrize("masses", [[1, 2, 3], [1, stats.uniform(), stats.lognorm(1)]])
def test_shares_lie_on_the_last_axis(masses):
    P = nxc.normalized_mass(masses)
    p = P.rvs((2, 4), random_state=1)
    assert (p.shape, P.rvs().shape, P.rvs(0).shape) == ((2, 4, 3), (3,), (0, 3))
    assert_close(P.pdf(p)[1, 2], np.exp(P.logpdf(p[1, 2])), 1e-9)
    assert np.array_equal(unpickled(P).pdf(p), P.pdf(p))
    assert np.array_equal(unpickled(P).rvs((2, 4), random_state=1), p)
    assert P.pdf([-0.1, 0.6, 0.5]) == 0
    assert np.isnan(P.pdf([np.nan, 0.5, 0.5]))


@pytest.mark.parametrize(
    "model",
    [{}, {"mass_mode": "mean"}, {"mass_mode": "mean", "fitness": stats.uniform()}],
)
def test_a_degree_law_broadcasts_pickles_and_repeats(model):
    L, k = nxc.degree_law(FREE, **model), np.array([[0, 3], [1e6, np.nan]])
    values = L.pmf(k)
    assert isinstance(L.sf(3), float)
    assert np.array_equal(np.isnan(values), np.isnan(k))
    assert_close(values[0, 1], L.pmf(3), 1e-14)
    np.testing.assert_array_equal(unpickled(L).pmf(k), values)
    np.testing.assert_array_equal(nxc.degree_law(FREE, **model).pmf(k), values)


X, P = nxc.mass_distribution([1, 2]), nxc.normalized_mass([1, 2])
BAD = [
    ("shape must be 0 or", lambda: nxc.mass_distribution(-1)),
    (r"shape\[1\].*nan", lambda: nxc.mass_distribution([1, np.nan])),
    ("shape must be a number", lambda: nxc.mass_distribution("2")),
    ("law must be", lambda: nxc.mass_distribution(1, "normal")),
    ("support starts at -inf", lambda: nxc.mass_distribution(1, stats.norm())),
    ("continuous", lambda: nxc.mass_distribution(1, stats.poisson(1)).pdf(1)),
    ("nu must be", lambda: nxc.mass_distribution(1, nxc.Stable(1 - 1e-9)).pdf(1)),
    ("1e308 times", lambda: nxc.mass_distribution(1e-6, nxc.Stable(0.05)).sf(1e200)),
    ("x must be a number", lambda: X.pdf("a")),
    ("x must be of a shape", lambda: X.cdf([1, 2, 3])),
    ("confidence must be", lambda: X.interval(95)),
    ("q must be the tail", lambda: nxc.degree_law(FREE).isf(1e-99)),
    ("size must be a whole", lambda: X.rvs(-1)),
    ("size must be a shape", lambda: X.rvs(1)),
    ("size must be at most", lambda: P.rvs(10**12)),
    ("random_state must be", lambda: P.rvs(1, "seed")),
    ("non-empty list", lambda: nxc.convolve([])),
    ("non-empty list", lambda: nxc.convolve(stats.expon())),
    (r"distributions\[0\].*frozen", lambda: nxc.convolve([stats.expon])),
    (r"distributions\[1\].*continuous", lambda: nxc.convolve([stats.expon(), X])),
    ("at most 200", lambda: nxc.convolve([stats.uniform()] * 201)),
    ("s must be 0 or more", lambda: nxc.laplace_transform(X, -1)),
    ("distribution must be", lambda: nxc.laplace_transform(2, 1)),
    ("non-empty list", lambda: nxc.normalized_mass(3)),
    ("non-empty list", lambda: nxc.normalized_mass({1: 2, 3: 4})),
    ("all 0", lambda: nxc.normalized_mass([0, 0])),
    (r"masses\[1\].*-2", lambda: nxc.normalized_mass([1, -2])),
    (r"masses\[1\].*continuous", lambda: nxc.normalized_mass([1, stats.poisson(1)])),
    ("law must be left out", lambda: nxc.normalized_mass([stats.expon()], "levy")),
    ("at most 200", lambda: nxc.normalized_mass([stats.uniform()] * 201)),
    ("shape of p", lambda: P.pdf([0.3])),
    ("sum of the shares", lambda: P.pdf([0.3, 0.3])),
    ("i must be", lambda: P.marginal(2)),
    ("G must be", lambda: nxc.degree_law(print)),
    ("eta must be", lambda: nxc.degree_law(FREE, eta=-1)),
    ("not 'delta'", lambda: nxc.degree_law(FREE, delta=1)),
    ("leave out eta", lambda: nxc.degree_law(FREE(5, seed=1), eta=2)),
    ("k must be at most", lambda: nxc.degree_law(FREE).sf(1e19)),
    (
        "fitness must be positive",
        lambda: nxc.degree_law(FREE, mass_mode="mean", fitness=stats.bernoulli(0.5)),
    ),
]


@pytest.mark.parametrize(("message", "call"), BAD, ids=[message for message, _ in BAD])
def test_bad_input_names_its_cause(message, call):
    with pytest.raises(nxc.ParameterError, match=message):
        call()
