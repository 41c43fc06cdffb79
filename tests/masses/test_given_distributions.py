"""Every kind of distribution that users may pass, wherever they may pass one."""

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests.evidence import assert_distributed, assert_follows, assert_frequency, trees
from tests.masses.references import assert_close

Gamma = stats.make_distribution(stats.gamma)
UNIT = stats.Uniform(a=0, b=1)
STEPS = stats.rv_histogram(([0.3, 0.7], [0, 1, 3]), density=False)

# Each has a frozen distribution with the same law.
TWINS = {
    "Uniform": (stats.Uniform(a=1, b=3), stats.uniform(1, 2)),
    "made": (Gamma(a=0.5), stats.gamma(0.5)),
    "shifted": (2 * Gamma(a=2) + 1, stats.gamma(2, loc=1, scale=2)),
    "truncated": (stats.truncate(stats.Normal(), 1, 2), stats.truncnorm(1, 2)),
    "exp": (stats.exp(stats.Normal()), stats.lognorm(1)),
    "Mixture": (
        stats.Mixture([UNIT, stats.Uniform(a=1, b=3)], weights=[0.3, 0.7]),
        STEPS(),
    ),
    "mass": (nxc.mass_distribution(2, "levy"), stats.levy(scale=2)),
    "sum": (nxc.convolve([stats.uniform()] * 2), stats.triang(0.5, scale=2)),
    "beta share": (nxc.normalized_mass([2, 3]).marginal(0), stats.beta(2, 3)),
    "Lévy share": (nxc.normalized_mass([1, 1], "levy").marginal(0), stats.arcsine()),
    "share": (
        nxc.normalized_mass([stats.gengamma(1, 1), 3]).marginal(0),
        stats.beta(1, 3),
    ),
}
twins = pytest.mark.parametrize(("X", "twin"), TWINS.values(), ids=TWINS)


def grow(n, **model):
    return nxc.cluster_free_tree(n, create_using=nxc.TreeArrays, seed=1, **model)


@pytest.mark.parametrize(
    "draw",
    [
        lambda X: grow(3000, law=X)["mass"],
        lambda X: grow(3000, fitness=X)["fitness"],
        lambda X: nxc.mass_distribution(1, X).rvs(3000, random_state=1),
    ],
    ids=["law", "fitness", "rvs"],
)
def test_a_shifted_discrete_distribution_keeps_its_shift(draw):
    k = np.arange(30)
    expected = dict(zip(k + 0.5, stats.poisson(3).pmf(k), strict=True))
    assert_follows(draw(stats.poisson(3, loc=0.5)), expected)


@twins
def test_generators_draw_from_it(X, twin):
    T = grow(3000, eta=2, law=X)
    assert_distributed(T["mass"] / 2, twin.cdf)
    assert_distributed(grow(3000, fitness=X)["fitness"], twin.cdf)
    assert np.array_equal(T["mass"], grow(3000, eta=2, law=X)["mass"])
    assert type(T.graph["law"]) is str
    assert_close(sum(nxc.attachment_probabilities(T.to_networkx()).values()), 1)


@twins
def test_the_theory_agrees_with_its_frozen_twin(X, twin):
    def results(X):
        mass, x = nxc.mass_distribution(2, X), twin.ppf([0.1, 0.6])
        return [
            *(f(2 * x) for f in (mass.pdf, mass.cdf, mass.sf)),
            mass.interval(0.5),
            [mass.mean(), mass.var()],
            nxc.laplace_transform(mass, [0.1, 5]),
            nxc.convolve([mass, stats.expon()]).pdf(2 * x),
            nxc.normalized_mass([X, 1]).marginal(0).pdf([0.2, 0.7]),
        ]

    with np.errstate(all="raise"):
        ours = results(X)
    assert_close(ours, results(twin))


@pytest.mark.parametrize("name", ["Uniform", "truncated", "Mixture", "sum", "share"])
def test_a_degree_law_agrees_with_its_frozen_twin(name):
    ours, theirs = (
        nxc.degree_law(nxc.cluster_free_tree, mass_mode="mean", fitness=X)
        for X in TWINS[name]
    )
    assert_close(ours.sf([0, 5, 1000]), theirs.sf([0, 5, 1000]))
    assert ours.condensation == theirs.condensation


@pytest.mark.skipif(not hasattr(stats, "Binomial"), reason="an older scipy")
def test_a_newer_discrete_distribution():
    X, k = stats.Binomial(n=5, p=0.3), np.arange(6)
    T = grow(3000, law=X)
    assert_follows(T["mass"], dict(zip(k, stats.binom(5, 0.3).pmf(k), strict=True)))
    assert T.graph["law"] == "Binomial(n=5, p=0.3)"
    assert_close(nxc.laplace_transform(X, 2), (0.7 + 0.3 * np.exp(-2)) ** 5)
    with pytest.raises(nxc.ParameterError, match="continuous"):
        nxc.convolve([X, UNIT])


@pytest.mark.parametrize(
    ("X", "record"),
    [
        (stats.Uniform(a=1, b=2.5), "Uniform(a=1, b=2.5)"),
        (stats.beta(1, b=2, scale=3), "beta(1, b=2, scale=3)"),
        *[(TWINS[name][0], "custom") for name in ("truncated", "Mixture", "sum")],
    ],
)
def test_a_record_rebuilds_the_law_or_says_custom(X, record):
    model = {"mass_mode": "mean", "fitness": X}
    T = grow(10, law=X, **model)
    assert T.graph["law"] == T.graph["fitness"] == record
    if record != "custom":
        expected = nxc.degree_law(nxc.cluster_free_tree, **model)
        assert nxc.degree_law(T).sf(3) == expected.sf(3)


def test_our_masses_steer_growth_even_where_they_round_to_0():
    """Vertex 2 joins the root in proportion to the shapes, 2 to 1, times the factor."""
    law = nxc.mass_distribution(1e-6)
    sample = trees(nxc.cluster_free_tree, 600, 3, eta=1e6, law=law)
    assert_frequency([T.parent[2] == 0 for T in sample], 2 / 3)


@pytest.mark.parametrize(
    ("X", "mean"),
    [(1 / UNIT, np.inf), (stats.invweibull(0.7), np.inf), (stats.fisk(2), np.pi / 2)],
)
def test_infinite_moments_are_infinite_whatever_scipy_says(X, mean):
    mass = nxc.mass_distribution(1, X)
    assert_close([mass.mean(), mass.var()], [mean, np.inf])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (stats.Normal(), "starts at -inf"),
        (stats.Uniform(a=2, b=1), "valid parameters"),
        (stats.Uniform(a=[0, 1], b=2), "one distribution"),
        (stats.Uniform, "law must be"),
        (nxc.mass_distribution([1, 2]), "one distribution"),
        (nxc.mass_distribution(0), "not always 0"),
    ],
)
def test_what_is_not_one_law_on_the_half_line_is_refused(X, message):
    with pytest.raises(nxc.ParameterError, match=message):
        grow(5, law=X)


@pytest.mark.parametrize(
    ("X", "mean", "var"),
    [
        (stats.truncate(stats.Normal(mu=1000), 0), 1000, 1),
        (stats.exp(stats.Normal(sigma=3)), np.exp(4.5), np.exp(18) - np.exp(9)),
        (1 / Gamma(a=2.1), 1 / 1.1, 1 / (1.1**2 * 0.1)),
    ],
)
def test_moments_for_which_scipy_has_no_formula(X, mean, var):
    mass = nxc.mass_distribution(1, X)
    assert_close([mass.mean(), mass.var()], [mean, var])


def test_isf_keeps_a_tail_that_scipys_loses():
    q = np.array([0.1, 1e-12, 1e-30, 1e-100])
    X = nxc.mass_distribution(2, stats.betaprime(1, 3))  # P(X > 2x) = (1 + x)^−3
    assert_close(X.isf(q), 2 * (q ** (-1 / 3) - 1))
    assert_close(X.isf(1e-30), 2e10 - 2)
    rayleigh = nxc.mass_distribution(1, stats.rice(0))
    assert_close(rayleigh.isf(q), np.sqrt(-2 * np.log(q)))


@pytest.mark.parametrize("shape", [0.1, 0.7, 3.3])
def test_a_discrete_masss_cdf_counts_the_atom_that_it_is_at(shape):
    X, k = nxc.mass_distribution(shape, stats.poisson(20)), np.arange(60)
    assert_close(X.cdf(shape * k), stats.poisson(20).cdf(k))
