"""Theorem 3 and Corollary 3.1 by quadrature, against exact answers."""

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from nx_clustertree.masses.marginals import Share
from tests.evidence import assert_distributed
from tests.masses.references import (
    SHARES,
    assert_close,
    disguised_gamma,
    disguised_levy,
    quad,
    unit_rule,
)

DISGUISES = {"gamma": disguised_gamma, "levy": disguised_levy}
ODDS = SHARES / (1 - SHARES)


@pytest.mark.parametrize(
    ("law", "shapes"),
    [
        ("gamma", [0.1, 0.1, 0.1]),
        ("gamma", [500, 500, 500]),
        ("gamma", [0.1, 500, 0.1]),
        ("gamma", [500, 0.1]),
        ("gamma", [0.001, 0.002]),
        ("gamma", [3] + [0.1] * 9 + [2] * 10),
        ("levy", [1, 2, 3]),
        ("levy", [1e-3, 1, 1e3]),
        ("levy", [3] + [1] * 19),
    ],
    ids=lambda value: str(value)[:20],
)
def test_quadrature_reproduces_the_closed_forms(law, shapes):
    disguised = {shape: DISGUISES[law](shape) for shape in shapes}
    P = nxc.normalized_mass([disguised[shape] for shape in shapes])
    exact = nxc.normalized_mass(shapes, law)
    ours, theirs = P.marginal(0), exact.marginal(0)
    assert type(ours) is Share
    p = np.append(SHARES, theirs.ppf([0.01, 0.5, 0.99]).clip(1e-100, 1 - 1e-12))
    for method in ("pdf", "cdf", "sf"):
        assert_close(getattr(ours, method)(p), getattr(theirs, method)(p))
    assert_close([ours.mean(), ours.var()], [theirs.mean(), theirs.var()])
    rows = np.column_stack([p, np.outer(1 - p, shapes[1:]) / sum(shapes[1:])])
    assert_close(P.pdf(rows), exact.pdf(rows))


def test_scipys_gamma_and_levy_are_recognised():
    p = [0.2, 0.3, 0.5]
    gammas = nxc.normalized_mass([stats.gamma(a, scale=7) for a in (1, 2, 3)])
    levys = nxc.normalized_mass([stats.levy(scale=a**2 / 2) for a in (1, 2, 3)])
    assert gammas.pdf(p) == nxc.normalized_mass([1, 2, 3]).pdf(p)
    assert levys.pdf(p) == nxc.normalized_mass([1, 2, 3], "levy").pdf(p)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_scales_a_million_apart(scale):
    P = nxc.normalized_mass([stats.gamma(0.1), stats.gamma(2, scale=scale)])
    odds = stats.betaprime(0.1, 2, scale=1 / scale)
    density = odds.pdf(ODDS) / (1 - SHARES) ** 2
    assert_close(P.marginal(0).pdf(SHARES), density)
    assert_close(P.marginal(0).cdf(SHARES), odds.cdf(ODDS))
    assert_close(P.pdf(np.column_stack([SHARES, 1 - SHARES])), density)


def test_a_share_near_1_keeps_its_variance():
    P = nxc.normalized_mass([stats.uniform(1), stats.uniform(0, 1e-14)])
    expected = 1e-28 * (1 / 6 - np.log(2) ** 2 / 4)
    assert_close([P.marginal(0).var(), P.marginal(1).var()], expected)


def test_three_uniforms():
    P, r = nxc.normalized_mass([stats.uniform()] * 3), ODDS
    middle = 1 - (1 - 2 * (1 - r) ** 3) / (6 * r**2)
    expected = np.select([r < 0.5, r < 1], [r, middle], 1 - 1 / (6 * r**2))
    assert_close(P.marginal(0).cdf(SHARES), expected)
    p = np.array([[0.2, 0.3, 0.5], [1e-6, 0.6, 0.4 - 1e-6], [0, 0, 1]])
    assert_close(P.pdf(p), 1 / (3 * p.max(axis=1) ** 3))


def test_supports_that_exclude_0():
    marginal = nxc.normalized_mass([stats.uniform(1, 1)] * 2).marginal(0)
    p = np.array([1 / 3 + 1e-6, 0.4, 0.5])
    r = p / (1 - p)
    assert_close(marginal.support(), [1 / 3, 2 / 3])
    assert_close(marginal.pdf(p), (4 / (1 - p) ** 2 - 1 / p**2) / 2)
    assert_close(
        [marginal.cdf(p), marginal.sf(1 - p)], [(2 * r - 1) ** 2 / (2 * r)] * 2
    )
    assert marginal.pdf([0, 0.3, 0.7, 1]).tolist() == [0] * 4


@pytest.mark.parametrize("X", [stats.loguniform(1e-3, 1e3), stats.beta(0.5, 2, loc=1)])
def test_equal_laws_take_equal_shares(X):
    assert_close(nxc.normalized_mass([X] * 3).marginal(0).mean(), 1 / 3)


def test_two_lognormals_give_a_logit_normal():
    P = nxc.normalized_mass([stats.lognorm(0.3, scale=2), stats.lognorm(0.4)])
    odds = stats.lognorm(0.5, scale=2)
    expected = odds.logpdf(ODDS) - 2 * np.log1p(-SHARES)
    np.testing.assert_allclose(P.marginal(0).logpdf(SHARES), expected, 0, 1e-6)
    assert_close(P.marginal(0).ppf(0.1), 1 / (1 + 1 / odds.ppf(0.1)))


def test_a_stable_mass_beside_an_exponential_one():
    """P(x < r y) is E exp(−x/r), the Laplace transform."""
    P = nxc.normalized_mass([2, stats.expon()], nxc.Stable(0.3))
    assert_close(P.marginal(0).cdf(SHARES), np.exp(-2 * ODDS**-0.3))
    mean = quad(lambda p: np.exp(-2 * (p / (1 - p)) ** -0.3), 0, 1)
    assert_close(P.mean(), [1 - mean, mean])


def test_a_mix_of_laws_against_its_samples():
    P = nxc.normalized_mass([stats.lognorm(1), 2, nxc.mass_distribution(1, "levy")])
    marginal = P.marginal(1)
    p, _, weights = unit_rule()
    assert_close(weights @ marginal.pdf(p), 1)
    assert_distributed(P.rvs(2000, random_state=1)[:, 1], marginal.cdf)
    assert_distributed(marginal.rvs(2000, random_state=2), marginal.cdf)


class _Exponential(stats.rv_continuous):
    """As a user might write it: with no ``_logpdf``, and perhaps the wrong total."""

    def _pdf(self, x, total):
        return total * np.exp(-x)

    def _ppf(self, q, total):
        return -np.log1p(-q)


@pytest.mark.parametrize(
    ("masses", "method", "p", "cause"),
    [
        ([_Exponential(a=0)(0.5), stats.expon()], "pdf", 0.5, "integrates to 0.5"),
        ([_Exponential(a=0)(1), stats.uniform(1)], "logpdf", 0.999, "underflows"),
        ([stats.lognorm(20)] * 2, "pdf", 0, "not settled"),
        ([stats.arcsine()] * 2, "pdf", 0.5, "diverges"),
        ([stats.truncnorm(1e3, 1e3 + 1e-11)] * 2, "pdf", 0.5, "too narrow"),
    ],
)
def test_what_is_out_of_reach_raises(masses, method, p, cause):
    with pytest.raises(nxc.ParameterError, match=f"cannot reach.*{cause}"):
        getattr(nxc.normalized_mass(masses).marginal(0), method)(p)


def test_shares_of_draws_that_scipy_rounded_to_0_raise():
    with pytest.raises(nxc.ParameterError, match="drawn by scipy as 0"):
        nxc.normalized_mass([disguised_gamma(1e-5)] * 2).rvs(100, random_state=1)
