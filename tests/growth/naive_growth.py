"""The cluster model as the paper states it, with no shortcut and no shared code.

Every mass is drawn and every cluster is summed at every step. Masses are logarithms,
and each array has one row for each replicate.
"""

import numpy as np
from scipy import stats

import nx_clustertree as nxc


def log_masses(shape, law, rng):
    size, safe = shape.shape, np.where(shape > 0, shape, 1.0)
    if law == "mean":
        logs = np.log(safe)
    elif law == "gamma":
        logs = stats.loggamma.rvs(safe, random_state=rng)
    elif law == "levy":
        logs = np.log(stats.levy.rvs(scale=safe**2 / 2, random_state=rng))
    elif isinstance(law, nxc.Stable):
        scale = np.cos(np.pi * law.nu / 2) ** (1 / law.nu)
        draws = stats.levy_stable.rvs(
            law.nu, 1, scale=scale, size=size, random_state=rng
        )
        logs = np.log(safe) / law.nu + np.log(draws)
    else:
        logs = np.log(safe * law.rvs(size=size, random_state=rng))
    return np.where(shape > 0, logs, -np.inf)


def draw_steps(size, n, born, rate, arrivals, rng):
    if arrivals is not None:
        waves = np.tile(arrivals, (size, 1))
    elif rate is not None:
        waves = rng.poisson(rate, (size, 60))
    else:
        waves = np.ones((size, n), int)
    arrived = born + waves.cumsum(axis=1)
    assert (arrived[:, -1] >= n).all()
    later = [1 + (arrived <= v).sum(axis=1) for v in range(born, n)]
    return np.column_stack([np.zeros((size, born), int), *later])


def choose(log_weights, rng):
    weights = np.exp(log_weights - log_weights.max(axis=1, keepdims=True)).cumsum(
        axis=1
    )
    return (weights < rng.random((len(weights), 1)) * weights[:, -1:]).sum(axis=1)


def grow(
    rule, n, size, rng, *, eta, beta, delta=None, planting=None, law="gamma",
    mass_mode="intrinsic", rate=None, arrivals=None, fitness=None, initial=(-1,),
):  # fmt: skip
    """Returns parents, steps, log masses and log cluster masses."""
    law = "mean" if mass_mode == "mean" else law
    delta = beta if delta is None else delta
    f = np.ones((size, n)) if fitness is None else np.tile(fitness, (size, 1))
    step = draw_steps(size, n, len(initial), rate, arrivals, rng)
    parent = np.full((size, n), -1)
    parent[:, : len(initial)] = initial
    rows, vertices = np.arange(size), np.arange(n)

    def draw_all():
        above = np.where(parent >= 0, f[rows[:, None], parent], 1.0)
        planters = f if planting == "per_vertex" else np.tile(vertices == 0, (size, 1))
        shapes = np.array([eta * above, delta * f, (beta - delta) * planters])
        return log_masses(shapes, law, rng)

    def sum_clusters(visible):
        member, own, _ = masses
        belongs = visible[:, :, None] & (parent[:, :, None] == vertices)
        members = np.logaddexp.reduce(np.where(belongs, member[:, :, None], -np.inf), 1)
        return belongs, np.where(visible, np.logaddexp(own, members), -np.inf)

    masses = draw_all()
    for v in range(len(initial), n):
        if mass_mode == "redrawn":
            new_step = step[:, [v]] > step[:, [v - 1]]
            masses = np.where(new_step, draw_all(), masses)
        visible = step < step[:, [v]]
        belongs, cluster = sum_clusters(visible)
        if rule == "leaf":
            leaf_of = belongs & ~belongs.any(axis=1)[:, :, None]
            alone = visible.sum(axis=1) == 1
            leaf_of[alone, 0, 0], cluster[alone, 0] = True, 0.0
            picked = choose(np.where(leaf_of.any(axis=1), cluster, -np.inf), rng)
            parent[:, v] = choose(np.where(leaf_of[rows, :, picked], 0.0, -np.inf), rng)
        else:
            plant = np.logaddexp.reduce(np.where(visible, masses[2], -np.inf), 1)
            parent[:, v] = choose(np.column_stack([plant, cluster]), rng) - 1
        above = np.where(parent[:, v] >= 0, f[rows, parent[:, v]], 1.0)
        masses[0, :, v] = log_masses(eta * above, law, rng)
    if mass_mode == "redrawn":
        masses = draw_all()
    return parent, step, masses[0], sum_clusters(np.ones((size, n), bool))[1]
