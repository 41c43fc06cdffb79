"""The cluster model as it is defined, with no shortcut and no shared code.

Every mass is drawn and every cluster is summed at every step. Masses are logarithms,
and the first axis of each array is the replicate. A tree is the case m = 1.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats

import nx_clustertree as nxc

log_sum = np.logaddexp.reduce


class Grown(NamedTuple):
    link: np.ndarray
    """``link[r, v, u]`` is true if v links to u."""
    step: np.ndarray
    link_mass: np.ndarray
    mass: np.ndarray
    cluster_mass: np.ndarray


def log(values):
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_masses(shapes, law, rng):
    logs, shape = np.full(shapes.shape, -np.inf), shapes[shapes > 0]
    if law == "mean" or not shape.size:
        drawn = np.log(shape)
    elif law == "gamma":
        drawn = stats.loggamma.rvs(shape, random_state=rng)
    elif law == "levy":
        draws = stats.levy.rvs(scale=1 / 2, size=shape.size, random_state=rng)
        drawn = 2 * np.log(shape) + np.log(draws)
    elif isinstance(law, nxc.Stable):
        scale = np.cos(np.pi * law.nu / 2) ** (1 / law.nu)
        draws = stats.levy_stable.rvs(
            law.nu, 1, scale=scale, size=shape.size, random_state=rng
        )
        drawn = np.log(shape) / law.nu + np.log(draws)
    else:
        drawn = np.log(shape * law.rvs(size=shape.size, random_state=rng))
    logs[shapes > 0] = drawn
    return logs


def log_curve(curve, points):
    """A kernel's or an aging function's logarithms, at an array of whole numbers."""
    if isinstance(curve, nxc.PowerKernel):
        powers = curve.exponent * np.log(points.clip(1))
        return np.where(points == 0, np.log(curve.at_zero), powers)
    if isinstance(curve, nxc.Aging):
        return -curve.power * np.log(points) - curve.decay * (points - 1)
    distinct = np.unique(points)
    values = log([float(curve(point)) for point in distinct.tolist()])
    return values[distinct.searchsorted(points)]


def log_scales(k, age, is_root, eta, delta, kernel, aging, root_weight):
    """The factors on each vertex's cluster, and on its planting mass."""
    aged = np.zeros(k.shape) if aging is None else log_curve(aging, age)
    plain = log(eta * k + delta)
    scale = aged if kernel is None else aged + log_curve(kernel, k) - plain
    if root_weight is not None:
        scale = np.where(is_root, np.log(root_weight) - plain, scale)
    return scale, aged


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


def choose(log_weights, m, rng):
    """Mark m columns in each row, one after another, while any has weight left."""
    picked = np.zeros(log_weights.shape, bool)
    for _ in range(m):
        left = np.where(picked, -np.inf, log_weights)
        rows = np.flatnonzero(left.max(axis=1) > -np.inf)
        left = left[rows]
        sums = np.exp(left - left.max(axis=1, keepdims=True)).cumsum(axis=1)
        point = rng.random((len(rows), 1)) * sums[:, -1:]
        picked[rows, (sums <= point).sum(axis=1)] = True
    return picked


def leaf_weights(seen, visible, cluster, leaf_choice):
    """A leaf has an equal part of each cluster that it is a member of."""
    is_leaf = visible & ~seen.any(axis=1)
    leaf_of = seen & is_leaf[:, :, None]
    part = cluster - np.log(leaf_of.sum(axis=1).clip(1))
    weights = log_sum(np.where(leaf_of, part[:, None, :], -np.inf), axis=2)
    is_even = ~seen.any(axis=(1, 2)) | (leaf_choice == "uniform")
    return np.where(is_even[:, None], log(1.0 * is_leaf), weights)


def grow(
    rule, n, size, rng, *, eta, beta, m=1, delta=None, planting=None, law="gamma",
    mass_mode="intrinsic", rate=None, arrivals=None, fitness=None, initial=((),),
    leaf_choice="cluster", kernel=None, aging=None, root_weight=None,
):  # fmt: skip
    """Grow on from `initial`, which lists the targets of each given vertex."""
    law = "mean" if mass_mode == "mean" else law
    delta = beta if delta is None else delta
    f = np.ones(n) if fitness is None else np.array(fitness)
    planters = f if planting == "per_vertex" else np.arange(n) == 0
    step = draw_steps(size, n, len(initial), rate, arrivals, rng)
    link = np.zeros((size, n, n), bool)
    for v, targets in enumerate(initial):
        link[:, v, list(targets)] = True

    def draw(links, scale, planting_scale):
        """The masses of the links, the clusters' own, and those for planting."""
        return (
            log_masses(eta * f * scale[:, None, :] * links, law, rng),
            log_masses(delta * f * scale, law, rng),
            log_masses((beta - delta) * planters * planting_scale, law, rng),
        )

    def sum_clusters(links, member, own):
        return np.logaddexp(own, log_sum(np.where(links, member, -np.inf), axis=1))

    unscaled = np.ones((size, n))
    member, own, plant = draw(link, unscaled, unscaled)
    for v in range(len(initial), n):
        visible = step < step[:, [v]]
        seen = link & visible[:, :, None]
        scale, aged = log_scales(
            seen.sum(axis=1), (step[:, [v]] - step).clip(1), ~link.any(axis=2),
            eta, delta, kernel, aging, root_weight,
        )  # fmt: skip
        if planting != "per_vertex":
            aged = np.zeros((size, n))
        if mass_mode == "redrawn":
            new = step[:, v] > step[:, v - 1]
            fresh = draw(seen[new], np.exp(scale[new]), np.exp(aged[new]))
            member[new], own[new], plant[new] = fresh
            scale = aged = 0.0
        weights = np.where(visible, scale + sum_clusters(seen, member, own), -np.inf)
        if rule == "leaf":
            weights = leaf_weights(seen, visible, weights, leaf_choice)
        new_root = log_sum(np.where(visible, aged + plant, -np.inf), axis=1)
        weights = np.column_stack([weights, new_root])
        assert (weights.max(axis=1) > -np.inf).all()
        link[:, v] = choose(weights, np.broadcast_to(m, n)[v], rng)[:, :n]
        member[:, v] = log_masses(eta * f * link[:, v], law, rng)
    if mass_mode == "redrawn":
        member, own, _ = draw(link, unscaled, unscaled)
    of_roots = log_masses(eta * unscaled, law, rng)
    mass = np.where(link.any(axis=2), log_sum(member, axis=2), of_roots)
    return Grown(link, step, member, mass, sum_clusters(link, member, own))
