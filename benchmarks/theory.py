"""Distributions and degree laws. Each call starts afresh, so set-up is included."""

import itertools
from functools import partial

import numpy as np
from scipy import integrate, stats

import nx_clustertree as nxc

from .harness import Case

NU = 0.7
MASSES = stats.lognorm(1), stats.weibull_min(1.5)

_calls = itertools.count()


def unseen(value):
    """Nearly `value`, but never the same twice, so that no cached table is reused."""
    return value + 1e-12 * next(_calls)


def stable():
    return nxc.mass_distribution(1, nxc.Stable(unseen(NU)))


def marginal_by_quad(shares):
    """Corollary 3.1, asked for no more than the accuracy that ours promises."""
    x, y = MASSES

    def integrand(z, p):
        return z * x.pdf(z * p) * y.pdf(z * (1 - p))

    quad = partial(integrate.quad, integrand, 0, np.inf, epsabs=0, epsrel=1e-6)
    return [quad(args=(p,))[0] for p in shares]


def degree_tail(**model):
    law = nxc.degree_law(nxc.cluster_free_tree, beta=unseen(1), **model)
    return law.sf(np.arange(10**6))


def cases():
    theirs = stats.levy_stable(NU, 1, scale=np.cos(np.pi * NU / 2) ** (1 / NU))
    yield Case(
        "stable, 1,000,000 draws",
        lambda: stable().rvs(10**6, random_state=1),
        "scipy levy_stable",
        lambda: theirs.rvs(10**6, random_state=np.random.default_rng(1)),
        2,
    )
    x = np.geomspace(0.2, 100, 1000)
    yield Case(
        "stable pdf, 1,000 points",
        lambda: stable().pdf(x),
        "scipy levy_stable",
        partial(theirs.pdf, x),
        10,
    )
    p = np.linspace(0.005, 0.995, 200)
    yield Case(
        "numerical marginal pdf, 200 points",
        lambda: nxc.normalized_mass(MASSES).marginal(0).pdf(p),
        "a loop of scipy quad",
        partial(marginal_by_quad, p),
        10,
    )
    yield Case("convolve, cdf at 1,000 points", lambda: nxc.convolve(MASSES).cdf(x))
    yield Case(
        "laplace_transform, 1,000 points", partial(nxc.laplace_transform, MASSES[0], x)
    )
    for label, model in {
        "mean": {"mass_mode": "mean"},
        "intrinsic": {},
        "fitness": {"mass_mode": "mean", "fitness": stats.uniform()},
    }.items():
        name = f"degree_law, {label}, sf at 1,000,000 degrees"
        yield Case(name, partial(degree_tail, **model))
