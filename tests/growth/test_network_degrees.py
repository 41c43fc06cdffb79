"""Limiting degree laws with several links and with kernels."""

import math
import pickle
from functools import partial

import networkx as nx
import numpy as np
import pytest
from scipy import optimize, stats

import nx_clustertree as nxc
from tests.masses.references import assert_close, quad

FREE, GRAPH, FOREST = nxc.cluster_free_tree, nxc.cluster_free_graph, nxc.affine_forest
MEAN = {"mass_mode": "mean"}
mean_law = partial(nxc.degree_law, GRAPH, **MEAN)
assert_rounds_to = partial(np.testing.assert_allclose, rtol=0, atol=5e-7)


def root_plus_one(k):
    return math.sqrt(k) + 1


@pytest.mark.parametrize(
    ("kernel", "m", "Z", "pmf"),
    [
        (None, 3, 4 / 3, [0.571429, 0.171429, 0.079121]),
        (root_plus_one, 1, 1.577690, [0.612056, 0.171076, 0.085711]),
        (root_plus_one, 3, 0.722838, [0.419562, 0.154090, 0.098239]),
        (lambda k: [1, 1, 0][k], 1, 0.618034, [0.381966, 0.236068, 0.381966]),
    ],
)
def test_known_values(kernel, m, Z, pmf):
    L = mean_law(m=m, kernel=kernel)
    assert_rounds_to([L.mass_per_vertex / m, *L.pmf([0, 1, 2]), L.mean()], [Z, *pmf, m])
    assert L.m == m


def test_intrinsic_masses_with_several_links():
    assert_rounds_to(nxc.degree_law(GRAPH, m=3).pmf(0), 0.650813)
    L, k = nxc.degree_law(GRAPH, m=3, beta=20), np.arange(20_000)
    assert_close([L.mean(), k @ L.pmf(k), (k - 3) ** 2 @ L.pmf(k)], [3, 3, L.var()])
    for eta in 1, 0:
        Z = eta + 1 / 1000
        at_zero = quad(lambda w, Z=Z: math.exp(-w) * Z / (w + Z), 0, 50)
        assert_close(nxc.degree_law(GRAPH, m=1000, eta=eta).pmf(0), at_zero)


def test_barabasi_albert_with_several_links():
    m, k = 5, np.array([0, 1, 50, 1e18])
    degree = k + m
    expected = 2 * m * (m + 1) / (degree * (degree + 1) * (degree + 2))
    assert_close(mean_law(m=m, beta=m).pmf(k), expected, 1e-12)


@pytest.mark.parametrize("fitness", [stats.uniform(), stats.beta(1, 3)])
def test_fitness_with_several_links(fitness):
    L = mean_law(m=3, beta=2, fitness=fitness)
    Z = L.mass_per_vertex / 3
    mean = quad(lambda f: fitness.pdf(f) * 2 * f / (Z - f), 0, 1)
    assert_close([L.mean(), mean], [1, 1] if L.condensation else [3, 3])
    assert L.condensation is (fitness.dist.name == "beta")
    assert_close(L.pmf(0), quad(lambda f: fitness.pdf(f) * Z / (2 * f + Z), 0, 1))


@pytest.mark.parametrize(
    ("generator", "eta", "own", "model"),
    [
        (GRAPH, 1, 1, {"m": 1000}),
        (GRAPH, 2, 7, {"m": 3, "beta": 7}),
        (GRAPH, 0, 1, {"m": 10_000}),
        (FOREST, 1, 0.5, {}),
        (FOREST, 1, 1, {"beta": 1e6, "delta": 1}),
    ],
)
def test_an_affine_kernel_gives_the_closed_form(generator, eta, own, model):
    exact = nxc.degree_law(generator, eta=eta, **model, **MEAN)
    L = nxc.degree_law(generator, kernel=lambda k: eta * k + own, **model, **MEAN)
    k = np.array([0, 5, 4095, 4096, 4097, 1e6, 1e18])
    assert_close(
        [L.pmf(k), L.sf(k), L.logpmf(k)], [exact.pmf(k), exact.sf(k), exact.logpmf(k)]
    )
    for law_fact in "exponent", "root_share", "mass_per_vertex":
        assert_close(getattr(L, law_fact), getattr(exact, law_fact))
    assert_close([L.mean(), L.var()], [exact.mean(), exact.var()])
    assert L.isf([0.5, 0.01]).tolist() == exact.isf([0.5, 0.01]).tolist()


@pytest.mark.parametrize(
    ("kernel", "m"),
    [
        (nxc.PowerKernel(0.7, at_zero=3), 20),
        (nxc.PowerKernel(-1), 5000),
        (lambda k: np.minimum(k + 1, 100), 2),
    ],
)
def test_other_kernels_against_the_product_term_by_term(kernel, m):
    K = kernel(k := np.arange(10**6 + 1))

    def log_sf(log_z):
        return -np.log1p(np.exp(log_z) / K).cumsum()

    log_z = optimize.brentq(lambda z: np.exp(log_sf(z)).sum() - m, -30, 5, xtol=1e-13)
    log_pmf = log_sf(log_z) + log_z - np.log(K)
    L, some = mean_law(m=m, kernel=kernel), [0, 1, 300, 5000, 30_000, 10**6]
    assert_close([L.logpmf(some), L.pmf(some)], [log_pmf[some], np.exp(log_pmf[some])])
    assert_close(L.var(), (k - m) ** 2 @ np.exp(log_pmf))
    assert pickle.loads(pickle.dumps(L)).exponent == np.inf


def test_a_kernel_that_reaches_zero():
    L = mean_law(m=1, kernel=lambda k: k < 2)
    assert (L.support(), L.sf(2), L.pmf(1e9), L.ppf(0.99)) == ((0, 2), 0, 0, 2)
    paths = nxc.degree_law(FOREST, kernel=lambda k: k < 1, **MEAN)
    assert_close([paths.root_share, paths.pmf(0), paths.var()], [0.5, 0.5, 0.25])
    # Nearly every vertex has two links. With K(2) = ε, ε/Z = 3Z to first order.
    steep = mean_law(m=2, kernel=nxc.PowerKernel(-100))
    assert_close(steep.pmf(0), math.sqrt(2.0**-100 / 3))
    assert_close(steep.var(), 8 * steep.pmf(0))


def test_an_uneven_kernel_is_exact_or_refused():
    L = mean_law(m=2, kernel=lambda k: 1 + k % 2)
    assert_close(np.arange(500) @ L.pmf(np.arange(500)), 2)
    assert L.pmf(10**6) == 0
    for hard in (
        partial(L.logpmf, 10**6),
        partial(mean_law, m=1000, kernel=lambda k: 1 + k * (k % 2 + 1)),
    ):
        with pytest.raises(nxc.ParameterError, match="cannot be computed"):
            hard()


SUBLINEAR = nxc.PowerKernel(0.5, at_zero=2)


@pytest.mark.parametrize(
    ("generator", "model"),
    [
        (GRAPH, {"m": 3, **MEAN}),
        (GRAPH, {"m": 3}),
        (GRAPH, {"m": 2, "beta": 3, "fitness": stats.randint(1, 4), **MEAN}),
        (GRAPH, {"m": 3, "mass_mode": "redrawn", "law": "levy"}),
        (GRAPH, {"m": 2, "mass_mode": "redrawn", "rate": 3, "kernel": SUBLINEAR}),
        (FREE, {"mass_mode": "redrawn", "law": "levy", "kernel": SUBLINEAR}),
        (FREE, {"rate": 3, "kernel": nxc.PowerKernel(1, at_zero=3), **MEAN}),
        (FOREST, {"beta": 2, "kernel": SUBLINEAR, **MEAN}),
    ],
)
def test_against_large_graphs(generator, model):
    n, k = 200_000, np.array([0, 1, 2, 3, 5, 10, 20])
    A = generator(n, create_using=nxc.GraphArrays, seed=1, **model)
    L = nxc.degree_law(A)
    assert L.sf(k).tolist() == nxc.degree_law(generator, **model).sf(k).tolist()
    degree = np.bincount(A.target, minlength=n)
    later_roots = (np.bincount(A.source, minlength=n) == 0).sum() - 1
    observed = np.append((degree > k[:, None]).sum(axis=1), later_roots)
    p = np.append(L.sf(k), L.root_share)
    assert (abs(observed - n * p) <= 5 * np.sqrt(n * p * (1 - p))).all()


def test_every_way_to_name_a_network_model(tmp_path):
    model = {"m": 2, "kernel": SUBLINEAR, **MEAN}
    expected = nxc.degree_law(GRAPH, **model).pmf(1)
    for name in "free", "cluster_free_graph":
        assert nxc.degree_law(name, aging=nxc.Aging(), **model).pmf(1) == expected
    nx.write_graphml(GRAPH(30, seed=1, **model).to_undirected(), tmp_path / "graph")
    assert nxc.degree_law(nx.read_graphml(tmp_path / "graph")).pmf(1) == expected


@pytest.mark.parametrize(
    ("G", "model", "message"),
    [
        (GRAPH, {}, "needs m"),
        (GRAPH, {"m": 0}, "m must"),
        (GRAPH, {"m": "two"}, "m must"),
        (FREE, {"m": 2}, "cluster_free_graph"),
        (FOREST, {"m": 2}, "cluster_free_graph"),
        (FREE(5, kernel=root_plus_one, **MEAN), {}, "pass the generator"),
    ],
)
def test_mistakes_are_named(G, model, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.degree_law(G, **model)


@pytest.mark.parametrize(
    ("generator", "model"),
    [
        (nxc.cluster_leaf_graph, {"m": 2, "rate": 3}),
        (GRAPH, {"m": [2] * 10}),
        (GRAPH, {"m": 2, "mass_mode": "redrawn", "law": "levy", "rate": 3}),
        (FREE, {"aging": nxc.Aging(1), **MEAN}),
        (FREE, {"aging": lambda age: 1 / age, **MEAN}),
        (FREE, {"root_weight": 2, **MEAN}),
        (FREE, {"kernel": SUBLINEAR}),
        (FREE, {"kernel": SUBLINEAR, "fitness": stats.uniform(), **MEAN}),
        (FREE, {"kernel": nxc.PowerKernel(1.0001), **MEAN}),
    ],
)
def test_a_model_with_no_known_law_points_to_simulation(generator, model):
    with pytest.raises(nxc.ParameterError, match=r"no limiting.*simulation"):
        nxc.degree_law(generator, **model)
    with pytest.raises(nxc.ParameterError, match=r"no limiting.*simulation"):
        nxc.degree_law(generator(10, seed=1, **model))


@pytest.mark.parametrize(
    "kernel", [lambda k: 2**k, lambda k: 1 + k * math.log1p(k), lambda k: k < 2]
)
def test_functions_with_no_known_law(kernel):
    with pytest.raises(nxc.ParameterError, match=r"no limiting.*simulation"):
        mean_law(m=2, kernel=kernel)
