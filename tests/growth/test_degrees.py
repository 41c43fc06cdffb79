"""Limiting degree laws, against formulas, quadrature and large trees."""

from functools import partial

import mpmath
import networkx as nx
import numpy as np
import pytest
from scipy import special, stats

import nx_clustertree as nxc
from tests.evidence import assert_follows
from tests.masses.references import assert_close, quad

FREE, FOREST = nxc.cluster_free_tree, nxc.affine_forest
mean_law = partial(nxc.degree_law, FREE, mass_mode="mean")
assert_rounds_to = partial(np.testing.assert_allclose, rtol=0)


def test_barabasi_albert():
    L, k = mean_law(), np.array([0, 1, 2, 50, 1e6, 1e18])
    assert_close(L.pmf(k), 4 / ((k + 1) * (k + 2) * (k + 3)), 1e-12)
    assert_close(L.sf(k), 2 / ((k + 2) * (k + 3)), 1e-12)
    assert (L.exponent, L.condensation, L.root_share) == (3, False, 0)


def test_known_values():
    intrinsic = nxc.degree_law(FREE)
    assert_rounds_to(intrinsic.pmf(0), 0.72266, atol=5e-6)
    assert_rounds_to(intrinsic.pmf([1, 2]), [0.133, 0.053], atol=5e-4)
    forest = nxc.degree_law(FOREST, delta=0.5, mass_mode="mean")
    assert_rounds_to(forest.root_share, 0.292893, atol=5e-7)
    assert_rounds_to(forest.pmf([0, 1, 2]), [0.773459, 0.120585, 0.042993], atol=5e-7)
    fit = mean_law(fitness=stats.uniform())
    assert_rounds_to([fit.mass_per_vertex, fit.pmf(0)], [1.255001, 0.735448], atol=5e-7)
    assert_close(fit.exponent, 2.255001)


@pytest.mark.parametrize(
    ("eta", "beta", "delta"),
    [(2, 3, 1), (1e6, 1e-6, 1e-6), (1e-6, 1e6, 1e6), (1, 1, 1e-9), (1, 1, 1 - 1e-9)],
)
def test_mean_masses_against_mpmath(eta, beta, delta):
    L = nxc.degree_law(FOREST, eta=eta, beta=beta, delta=delta, mass_mode="mean")
    degrees = [1, 7, 100, 10**6]
    with mpmath.workdps(60):
        eta, beta, delta = map(mpmath.mpf, (eta, beta, delta))
        root = mpmath.sqrt((eta + beta) ** 2 - 4 * eta * (beta - delta))
        r = (eta + beta - root) / (2 * eta)
        Z = eta * (1 - r) + beta

        def at_least(k):
            return mpmath.rf(delta / eta, k) / mpmath.rf((delta + Z) / eta, k)

        pmf = [float(at_least(k) - at_least(k + 1)) for k in degrees]
        sf = [float(at_least(k + 1)) for k in degrees]
        assert_close(L.exponent, float(1 + Z / eta), 1e-12)
        assert_close(L.root_share, float(r) if delta < beta else 0, 1e-12)
    assert_close([L.pmf(degrees), L.sf(degrees)], [pmf, sf], 1e-11)


def test_the_intrinsic_tail_against_a_poisson_process():
    """With η = β = 1 the W_j are a Poisson process's points, which leaves one integral.

    P(K ≥ k) is the integral of exp(−w) A^k / k!, where A = w − 2 log(1 + w/2).
    """

    def at_least(k):
        def f(w):
            area = w - 2 * mpmath.log1p(w / 2)
            return mpmath.exp(k * mpmath.log(area) - w - mpmath.loggamma(k + 1))

        edges = {max(1e-9, k + j * k**0.5) for j in (-12, -4, 0, 4, 12, 60)}
        return mpmath.quad(f, sorted(edges), method="gauss-legendre")

    L = nxc.degree_law(FREE)
    for k in (1, 2, 30, 10**6):
        with mpmath.workdps(25):
            here, beyond = at_least(k), at_least(k + 1)
        assert_close([L.pmf(k), L.sf(k)], [float(here - beyond), float(beyond)], 1e-9)


@pytest.mark.parametrize(
    ("eta", "beta", "delta"), [(0.3, 2, 0.7), (1e6, 1e-6, 1e-6), (0, 2, 2)]
)
def test_intrinsic_masses_against_their_first_two_terms(eta, beta, delta):
    """Each W / (W + Z) is the mean of 1 − exp(−Wt) over an exponential time t."""
    L = nxc.degree_law(FOREST, eta=eta, beta=beta, delta=delta)
    step = 0.2
    time = np.exp(np.arange(-40, 4, step))
    weights, t = step * time * np.exp(-time), time / L.mass_per_vertex
    first, both = (-np.expm1(-delta * np.log1p(x)) for x in (t, t + t[:, None]))
    second = first[:, None] - (1 + t) ** -eta * (both - first)
    assert_close(L.sf([0, 1]), [weights @ first, weights @ second @ weights])


def test_the_intrinsic_tail_has_the_stated_exponent_and_mean():
    L = nxc.degree_law(FOREST, eta=0.3, beta=2, delta=0.7)
    assert_close(np.log10(L.pmf(1e12) / L.pmf(1e13)), L.exponent)
    k = np.arange(5000)
    assert_close([L.pmf(k).sum(), k @ L.pmf(k)], [1, 1 - L.root_share], 1e-9)


def test_without_member_masses_the_law_is_geometric():
    L, k = mean_law(eta=0, beta=3), np.arange(100)
    assert_close(L.pmf(k), 0.5 ** (k + 1), 1e-12)
    assert L.exponent == nxc.degree_law(FREE, eta=0).exponent == np.inf


@pytest.mark.parametrize(
    ("b", "beta", "condenses"),
    [(1, 1, False), (2, 1, False), (3, 1, True), (3, 1.9, True), (3, 2.1, False)],
)
def test_fitness_and_condensation_by_quadrature(b, beta, condenses):
    """For f from Beta(1, b), E[fβ / (1 − f)] is β / (b − 1). Below 1 it condenses."""
    L = mean_law(eta=2, beta=2 * beta, fitness=stats.beta(1, b, scale=5))
    Z = L.mass_per_vertex / 10

    def mean(g):
        return quad(lambda f: b * (1 - f) ** (b - 1) * g(f), 0, 1)

    def at_least(k, f):
        logs = special.betaln(beta + k, Z / f) - special.betaln(beta, Z / f)
        return np.exp(logs)

    assert L.condensation is condenses
    assert_close([L.exponent, L.mean()], [1 + Z, beta / (b - 1) if condenses else 1])
    if condenses:
        assert Z == 1
    else:
        assert_close(mean(lambda f: f * beta / (Z - f)), 1)
    for k in (1, 10, 10**6):
        assert_close(L.sf(k - 1), mean(partial(at_least, k)))
    assert_close(L.pmf(10), L.sf(9) - L.sf(10))


def test_one_value_of_fitness_changes_nothing():
    L, k = mean_law(fitness=stats.randint(3, 4)), [0, 1, 5, 1e6]
    assert_close(L.pmf(k), mean_law().pmf(k))
    assert_close(L.exponent, 3)


@pytest.mark.parametrize(
    ("generator", "model"),
    [
        (FREE, {"beta": 2, "mass_mode": "mean"}),
        (FREE, {"mass_mode": "redrawn", "rate": 3}),
        (FREE, {"mass_mode": "redrawn", "law": "levy"}),
        (FREE, {}),
        (FREE, {"eta": 0, "beta": 2}),
        (FOREST, {"mass_mode": "mean"}),
        (FOREST, {"eta": 0.3, "beta": 2, "delta": 0.7, "rate": 3}),
        (FREE, {"beta": 3, "mass_mode": "mean", "fitness": stats.uniform()}),
        (FREE, {"beta": 2, "mass_mode": "redrawn", "fitness": stats.randint(1, 4)}),
    ],
)
def test_against_a_million_vertices(generator, model):
    n, k = 10**6, np.array([0, 1, 2, 3, 5, 10, 20])
    T = generator(n, create_using=nxc.TreeArrays, seed=1, **model)
    L = nxc.degree_law(T)
    assert L.sf(k).tolist() == nxc.degree_law(generator, **model).sf(k).tolist()
    degree = np.bincount(T.parent[T.parent >= 0], minlength=n)
    observed = np.append(n - np.bincount(degree).cumsum()[k], (T.parent < 0).sum() - 1)
    p = np.append(L.sf(k), L.root_share)
    # Degree counts spread a little less than binomial ones; roots, 1.6 times as much.
    assert (abs(observed - n * p) <= 7 * np.sqrt(n * p * (1 - p))).all()


LIGHT_TAILED = [
    (FREE, {"beta": 6, "mass_mode": "mean"}),
    (FREE, {"beta": 6}),
    (FREE, {"eta": 0, "beta": 2}),
    (FOREST, {"eta": 0.3, "beta": 2, "delta": 0.7}),
    (FOREST, {"eta": 0.3, "beta": 2, "delta": 0.7, "mass_mode": "mean"}),
    (FREE, {"beta": 12, "mass_mode": "mean", "fitness": stats.uniform()}),
    (FREE, {"beta": 12, "mass_mode": "mean", "fitness": stats.randint(1, 4)}),
]


@pytest.mark.parametrize(("generator", "model"), LIGHT_TAILED)
def test_moments_quantiles_and_samples_follow_the_pmf(generator, model):
    k, q = np.arange(20_000), np.array([1e-13, 1e-4, 0.3, 0.9])
    with np.errstate(all="raise"):
        L = nxc.degree_law(generator, **model)
        p, moments, sample = L.pmf(k), [L.mean(), L.var()], L.rvs(50_000, 1)
        lower, upper = L.ppf(q), L.isf(q)
    assert_close(moments, [k @ p, k**2 @ p - (k @ p) ** 2])
    assert_close(L.mean(), 1 - L.root_share)
    assert lower.tolist() == p.cumsum().searchsorted(q).tolist()
    assert upper.tolist() == (p[:0:-1].cumsum() > q[:, None]).sum(axis=1).tolist()
    assert L.ppf(L.cdf(k[:9])).tolist() == L.isf(L.sf(k[:9])).tolist() == [*range(9)]
    assert sample.dtype == np.int64
    assert_follows(sample, dict(enumerate(p[:1000])))


def test_a_heavy_tail_has_far_quantiles_and_no_variance():
    L, q = mean_law(), np.array([1e-7, 1e-20])
    assert L.isf(q).tolist() == np.ceil(np.sqrt(2 / q + 0.25) - 2.5).tolist()
    assert (L.median(), L.interval(1)) == (0, (0, np.inf))
    assert L.var() == nxc.degree_law(FREE).var() == np.inf
    assert mean_law(fitness=stats.randint(3, 4)).var() == np.inf


def test_logpmf_where_the_pmf_underflows():
    k = np.array([3, 1e4, 1e7])
    geometric = -(k + 1) * np.log(2)
    assert_close(mean_law(eta=0).logpmf(k), geometric, 1e-12)
    assert_close(
        mean_law(eta=0, fitness=stats.randint(3, 4)).logpmf(k), geometric, 1e-9
    )
    # With η = 0, P(K = k) is E W^k / (W + 1)^(k + 1) for an exponential W.
    w = np.exp(np.arange(-20, 12, 0.01))
    exact = special.logsumexp(
        -w - k[:, None] * np.log1p(1 / w) - np.log1p(w), 1, 0.01 * w
    )
    assert_close(nxc.degree_law(FREE, eta=0).logpmf(k), exact, 1e-9)
    steep = nxc.degree_law(FREE, beta=100)
    assert steep.pmf(1e15) == 0
    assert_close(steep.logpmf(1e15) - steep.logpmf(1e16), steep.exponent * np.log(10))


def test_degrees_that_cannot_occur():
    for L in mean_law(), nxc.degree_law(FREE):
        assert L.pmf([-1, 0.5, np.inf]).tolist() == [0, 0, 0]
        assert L.sf([-1, 2.5, np.inf]).tolist() == [1, L.sf(2), 0]
        assert_close(L.cdf(2), L.pmf([0, 1, 2]).sum())


@pytest.mark.parametrize(
    ("generator", "model"),
    [
        (nxc.cluster_leaf_tree, {}),
        (nxc.chinese_restaurant_forest, {}),
        (nxc.dirichlet_diffusion_tree, {}),
        (FOREST, {"planting": "constant"}),
        (FOREST, {"mass_mode": "mean", "fitness": stats.uniform()}),
        (FREE, {"law": "levy"}),
        (FREE, {"law": stats.lognorm(1)}),
        (FREE, {"mass_mode": "redrawn", "law": stats.lognorm(1)}),
        (FREE, {"mass_mode": "redrawn", "law": "levy", "rate": 3}),
        (FREE, {"arrivals": [9]}),
        (FREE, {"fitness": stats.uniform()}),
        (FREE, {"mass_mode": "mean", "fitness": stats.expon()}),
        (FREE, {"mass_mode": "mean", "fitness": np.arange(1, 11)}),
    ],
)
def test_a_model_with_no_known_law_points_to_simulation(generator, model):
    with pytest.raises(nxc.ParameterError, match=r"no limiting.*simulation"):
        nxc.degree_law(generator, **model)
    with pytest.raises(nxc.ParameterError, match=r"no limiting.*simulation"):
        nxc.degree_law(generator(10, seed=1, **model))


def test_a_graph_from_elsewhere_has_no_model():
    with pytest.raises(nxc.ParameterError, match="model"):
        nxc.degree_law(nx.barabasi_albert_graph(10, 1, seed=1))
