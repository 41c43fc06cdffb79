"""One mass, sums of masses and Laplace transforms."""

import mpmath
import numpy as np
import pytest
from scipy import special, stats

import nx_clustertree as nxc
from tests.evidence import assert_distributed
from tests.masses.references import (
    assert_close,
    disguised_gamma,
    disguised_levy,
    quad,
)

LAWS = ["gamma", "levy", *map(nxc.Stable, (0.05, 0.3, 0.9)), stats.lognorm(1)]


def by_trapezoids(X, s):
    """E exp(−sX) from the density alone."""
    step = 0.01
    x = np.exp(np.arange(-150, 600, step))
    return step * (x * X.pdf(x)) @ np.exp(-np.outer(x, s))


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        ("gamma", stats.gamma(2.5)),
        ("levy", stats.levy(scale=2.5**2 / 2)),
        (stats.lognorm(1, scale=2), stats.lognorm(1, scale=5)),
        (stats.uniform(1, 2), stats.uniform(2.5, 5)),
    ],
)
def test_a_mass_is_its_scipy_counterpart(law, reference):
    X, x = nxc.mass_distribution(2.5, law), [-1, 0.1, 3, 7, 40]
    for method in ("pdf", "logpdf", "cdf", "sf"):
        assert_close(getattr(X, method)(x), getattr(reference, method)(x), 1e-12)
    assert_close(X.ppf([0, 0.2, 1]), reference.ppf([0, 0.2, 1]), 1e-12)
    assert_close([X.mean(), *X.support()], [reference.mean(), *reference.support()])
    assert_close([X.var(), X.median()], [reference.var(), reference.median()])
    assert_close(X.isf([1e-100, 0.2]), reference.isf([1e-100, 0.2]), 1e-12)


def stable_series(x, nu):
    """The standard stable density and tail, from their power series."""
    with mpmath.workdps(40):
        nu = mpmath.mpf(nu)
        terms = {
            k: -((-(x**-nu)) ** k)
            * mpmath.gamma(k * nu + 1)
            * mpmath.sinpi(k * nu)
            / (mpmath.pi * mpmath.factorial(k))
            for k in range(1, 150)
        }
        tail = sum(term / (k * nu) for k, term in terms.items())
        return float(sum(terms.values()) / x), float(tail)


@pytest.mark.parametrize(
    ("nu", "least"), [(0.05, 1e-18), (0.3, 1e-3), (0.7, 0.3), (0.9, 0.9), (0.999, 1.3)]
)
def test_stable_masses_against_the_power_series(nu, least):
    standard, scale = least * np.array([1, 2, 1e3, 1e40]), 3 ** (1 / nu)
    density, tail = np.transpose([stable_series(x, nu) for x in standard])
    X = nxc.mass_distribution(3, nxc.Stable(nu))
    assert_close(X.pdf(scale * standard), density / scale, 1e-9)
    assert_close(X.sf(scale * standard), tail, 1e-9)
    assert_close(X.isf(tail[1:]), scale * standard[1:])
    assert X.mean() == X.var() == np.inf


def test_the_stable_left_tail_against_the_bessel_form_at_one_third():
    x = np.logspace(-12, 6, 40)
    z = 2 / np.sqrt(27 * x)
    expected = np.log(special.kve(1 / 3, z) / (3 * np.pi * x**1.5)) - z
    assert_close(nxc.mass_distribution(1, nxc.Stable(1 / 3)).logpdf(x), expected, 1e-9)


def test_scipys_global_stable_setting_has_no_effect(monkeypatch):
    x, scale = [1, 5], (2 * np.cos(0.3 * np.pi)) ** (1 / 0.6)
    expected = stats.levy_stable.pdf(x, 0.6, 1, scale=scale)
    monkeypatch.setattr(stats.levy_stable, "parameterization", "S0")
    assert_close(nxc.mass_distribution(2, nxc.Stable(0.6)).pdf(x), expected)


@pytest.mark.parametrize("law", LAWS)
def test_a_density_has_total_1_and_the_stated_transform(law):
    X, s = nxc.mass_distribution(1.5, law), [0, 0.01, 1, 5]
    assert_close(by_trapezoids(X, s), nxc.laplace_transform(X, s), 1e-9)
    assert nxc.laplace_transform(X, 0) == 1


@pytest.mark.parametrize("law", LAWS)
def test_samples_follow_the_cdf(law):
    X = nxc.mass_distribution(0.3, law)
    assert_distributed(X.rvs(5000, random_state=1), X.cdf)


@pytest.mark.parametrize("law", ["gamma", nxc.Stable(0.3)])
def test_the_generators_masses_follow_the_cdf(law):
    T = nxc.cluster_free_tree(5000, eta=2, law=law, create_using=nxc.TreeArrays, seed=1)
    assert_distributed(T["mass"], nxc.mass_distribution(2, law).cdf)


def test_stable_quantiles_invert_the_cdf():
    X, q = nxc.mass_distribution(2, nxc.Stable(0.7)), [1e-12, 0.3, 0.99]
    assert_close(X.cdf(X.ppf(q)), q)


@pytest.mark.parametrize("law", LAWS)
def test_shape_0_is_mass_0(law):
    X = nxc.mass_distribution(0, law)
    assert X.cdf([-1, 0, 1]).tolist() == [0, 1, 1]
    assert X.pdf(1) == X.mean() == X.rvs(random_state=1) == 0
    assert nxc.laplace_transform(X, 3) == 1


@pytest.mark.parametrize("law", ["gamma", "levy", nxc.Stable(0.3)])
def test_shapes_add(law):
    total = nxc.convolve(nxc.mass_distribution(a, law) for a in [0, 2, *[0.5] * 300])
    assert repr(total) == repr(nxc.mass_distribution(152, law))


@pytest.mark.parametrize(
    ("parts", "total"),
    [
        ([stats.expon(scale=2), stats.chi2(3)], stats.gamma(2.5, scale=2)),
        ([stats.levy(scale=1), stats.levy(scale=4)], stats.levy(scale=9)),
        ([disguised_gamma(0.1), disguised_gamma(500)], stats.gamma(500.1)),
        ([disguised_gamma(0.5), disguised_gamma(0.5)], stats.expon()),
        ([disguised_levy(1), disguised_levy(1e3)], stats.levy(scale=1001**2 / 2)),
        ([stats.uniform(1), stats.uniform(2)], stats.triang(0.5, 3, 2)),
        ([stats.expon(1), stats.expon(2)], stats.gamma(2, 3)),
    ],
)
def test_theorem_2_against_known_sums(parts, total):
    X, x = nxc.convolve(parts), total.ppf([1e-8, 0.1, 0.5, 0.9, 1 - 1e-8])
    assert_close(X.pdf(x), total.pdf(x))
    assert_close(X.cdf(x), total.cdf(x))
    assert_close(X.sf(x), total.sf(x))
    assert_close([X.mean(), *X.support()], [total.mean(), *total.support()])
    assert_close([X.var(), X.isf(1e-100)], [total.var(), total.isf(1e-100)])
    assert_distributed(X.rvs(2000, random_state=1), total.cdf)


def test_a_sum_of_scales_a_million_apart():
    x = np.logspace(-6, 8, 15)
    expected = np.exp(-x / 1e6) * -np.expm1(-x * (1 - 1e-6)) / (1e6 - 1)
    assert_close(nxc.convolve([stats.expon(), stats.expon(scale=1e6)]).pdf(x), expected)


def test_twenty_uniforms_add_up_to_irwin_hall():
    x = np.array([0.01, 1, 5, 10])
    k = np.arange(11)[:, None]
    terms = (-1) ** k * special.comb(20, k) * np.maximum(x - k, 0) ** 19
    expected = terms.sum(axis=0) / special.factorial(19)
    assert_close(nxc.convolve([stats.uniform()] * 20).pdf([x, 20 - x]), [expected] * 2)


def test_a_sum_finds_a_narrow_spike_between_gaps():
    weights, edges = np.array([0.2, 0, 0.6, 0, 0.2]), np.array([0, 1, 2, 2.001, 7, 8])
    spiky = stats.rv_histogram((weights, edges), density=False)()
    x = np.linspace(0.1, 12, 12)
    expected = -np.diff(stats.expon.cdf(x[:, None] - edges)) / np.diff(edges) @ weights
    assert_close(nxc.convolve([spiky, stats.expon()]).pdf(x), expected)


def test_theorem_1():
    parts = [stats.lognorm(1), nxc.mass_distribution(2, nxc.Stable(0.7))]
    total, s = nxc.convolve(parts), [0.1, 1, 3]
    product = np.prod([nxc.laplace_transform(part, s) for part in parts], axis=0)
    x = np.exp(np.arange(-5, 7, 0.1))
    assert_close(0.1 * (x * total.pdf(x)) @ np.exp(-np.outer(x, s)), product)
    assert_close(nxc.laplace_transform(total, s), product, 1e-12)


@pytest.mark.parametrize(
    ("distribution", "transform"),
    [
        (stats.gamma(2, scale=3), lambda s: (1 + 3 * s) ** -2),
        (stats.levy(scale=2), lambda s: np.exp(-2 * np.sqrt(s))),
        (disguised_gamma(0.001), lambda s: (1 + s) ** -0.001),
        (disguised_gamma(500), lambda s: (1 + s) ** -500),
        (disguised_levy(2), lambda s: np.exp(-2 * np.sqrt(s))),
        (stats.uniform(1, 2), lambda s: np.exp(-s) * -np.expm1(-2 * s) / (2 * s)),
        (stats.poisson(3), lambda s: np.exp(3 * np.expm1(-s))),
    ],
)
def test_laplace_transforms(distribution, transform):
    s = np.logspace(-9, 9, 19)
    assert_close(nxc.laplace_transform(distribution, s), transform(s))


def test_a_transform_with_no_formula():
    X = stats.pareto(0.5)
    expected = quad(lambda x: 0.5 * x**-1.5 * np.exp(-0.2 * x), 1, np.inf)
    assert_close(nxc.laplace_transform(X, [0, 0.2, np.inf]), [1, expected, 0])
