"""Normalised masses in closed form, and their samples."""

import numpy as np
import pytest
from scipy import special, stats

import nx_clustertree as nxc
from tests.evidence import assert_distributed, assert_frequency
from tests.masses.references import SHARES, assert_close, quad, unit_rule

LAWS = ["gamma", "levy", nxc.Stable(0.3), nxc.Stable(0.8)]


def test_known_values():
    levy = nxc.normalized_mass([1, 2, 3], "levy")
    stable = nxc.normalized_mass([1, 2.5], nxc.Stable(0.3))
    assert_close(levy.marginal(0).pdf(0.3), 0.4235421451, 1e-9)
    assert_close(levy.pdf([0.2, 0.3, 0.5]), 0.8391346124, 1e-9)
    assert_close(stable.marginal(0).pdf(0.3), 0.3377987350, 1e-9)
    assert_close(stable.pdf([0.3, 0.7]), 0.3377987350, 1e-9)


def test_gamma_masses_give_dirichlet_and_beta():
    P, reference = nxc.normalized_mass([1, 0.5, 3]), stats.dirichlet([1, 0.5, 3])
    p = [[0.2, 0.3, 0.5], [0, 0.5, 0.5], [0.5, 0.5, 0]]
    assert_close(P.pdf(p), reference.pdf(np.transpose(p)), 1e-12)
    assert_close(P.mean(), reference.mean(), 1e-12)
    assert_close(P.marginal(-1).pdf(SHARES), stats.beta(3, 1.5).pdf(SHARES), 1e-12)


@pytest.mark.parametrize("nu", [0.05, 0.5, 0.9])
def test_stable_marginals_are_lampertis_law(nu):
    a, b, p, q = 2, 4, SHARES, 1 - SHARES
    x, y = a * q**nu, b * p**nu
    spread = x**2 + 2 * x * y * np.cos(np.pi * nu) + y**2
    expected = np.sin(np.pi * nu) / np.pi * x * y / (p * q * spread)
    marginal = nxc.normalized_mass([1, 2, 3], nxc.Stable(nu)).marginal(1)
    assert_close(marginal.pdf(p), expected, 1e-12)


@pytest.mark.parametrize("law", LAWS)
def test_a_marginals_functions_agree_with_its_density(law):
    P = nxc.normalized_mass([1, 2, 3], law)
    first, half = P.marginal(0), 0.5
    # Floats cannot come near enough to 1, so the upper half is the complement's lower.
    rest = nxc.normalized_mass([5, 1], law).marginal(0)

    def moment(X, power):
        def f(t):
            return np.exp((power + 1) * t + X.logpdf(np.exp(t)))

        return quad(f, -150, np.log(half))

    below, above = moment(first, 0), moment(rest, 0)
    assert_close([first.cdf(half), first.sf(half), 1], [below, above, below + above])
    assert_close(
        [first.mean(), P.mean()[0]], moment(first, 1) + above - moment(rest, 1)
    )
    squares = moment(first, 2) + above - 2 * moment(rest, 1) + moment(rest, 2)
    assert_close(first.var(), squares - first.mean() ** 2)
    assert_close([first.ppf(below), first.isf(above)], half)


@pytest.mark.parametrize(
    "P",
    [
        nxc.normalized_mass([1, 2, 3]),
        nxc.normalized_mass([1, 2, 3], "levy"),
        nxc.normalized_mass([1, 2, 3], nxc.Stable(0.6)),
        nxc.normalized_mass([stats.lognorm(1), 2, stats.weibull_min(2)]),
    ],
)
def test_the_joint_density_integrates_to_the_marginal(P):
    u, v, weights = unit_rule(reach=3.5)
    p = np.column_stack([np.full(len(u), 0.3), 0.7 * u, 0.7 * v])
    assert_close(0.7 * weights @ P.pdf(p), P.marginal(0).pdf(0.3))


@pytest.mark.parametrize("law", ["gamma", "levy"])
def test_the_joint_density_integrates_to_1(law):
    u, v, weights = unit_rule(reach=4)
    p = np.stack([np.outer(u, u), np.outer(u, v), np.outer(v, u + v)], axis=-1)
    assert_close(u * weights @ nxc.normalized_mass([1, 2, 3], law).pdf(p) @ weights, 1)


@pytest.mark.parametrize("law", LAWS)
def test_samples_follow_the_marginals(law):
    P = nxc.normalized_mass([0.5, 1, 3], law)
    sample = P.rvs(5000, random_state=1)
    assert_distributed(sample[:, 0], P.marginal(0).cdf)
    assert_distributed(sample[:, 2], P.marginal(2).cdf)
    assert_distributed(P.marginal(1).rvs(5000, random_state=2), P.marginal(1).cdf)


@pytest.mark.parametrize("law", ["gamma", "levy", nxc.Stable(0.05)])
@pytest.mark.parametrize("shape", [1e-6, 1e-3, 3e5])
def test_samples_survive_masses_outside_the_range_of_a_float(law, shape):
    P = nxc.normalized_mass([shape, 3 * shape], law)
    sample = P.rvs(5000, random_state=1)
    assert_close(sample.sum(axis=1), 1, 1e-12)
    assert_frequency(sample[:, 0] > 0.2505, P.marginal(0).sf(0.2505))


def test_tiny_gamma_masses_of_different_scales_are_sampled_exactly():
    P = nxc.normalized_mass([stats.gamma(1e-6), stats.gamma(3e-6, scale=2)])
    below = special.betainc(1e-6, 3e-6, 2 / 3)
    assert_frequency(P.rvs(5000, random_state=1)[:, 0] < 0.5, below)


@pytest.mark.parametrize("law", [*LAWS[:3], stats.lognorm(1)])
def test_shape_0_is_a_share_of_exactly_0(law):
    P, without = nxc.normalized_mass([1, 0, 3], law), nxc.normalized_mass([1, 3], law)
    assert not P.rvs(50, random_state=1)[:, 1].any()
    assert P.mean()[1] == P.marginal(1).mean() == P.pdf([0.2, 0.1, 0.7]) == 0
    assert P.marginal(1).cdf([-0.1, 0]).tolist() == [0, 1]
    assert P.pdf([0.2, 0, 0.8]) == without.pdf([0.2, 0.8]) > 0
    assert P.marginal(2).pdf(0.3) == without.marginal(1).pdf(0.3) > 0


def test_a_lone_mass_takes_everything():
    P = nxc.normalized_mass([0, 2])
    assert P.rvs(random_state=1).tolist() == P.mean().tolist() == [0, 1]
    assert P.marginal(1).cdf([0.9, 1]).tolist() == [0, 1]
