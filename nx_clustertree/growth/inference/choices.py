"""The likelihood when choices go by the shapes: mean masses, or redrawn gamma ones.

`attachments.py` can also score a plain tree with mean masses, but a fit through it
takes some 45 times as long, since here each choice is reduced to a few numbers once.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import betaln, xlogy

from ...core.types import Floats
from ...fitting.likelihood import Likelihood, Sum
from ..history import History
from ..weights import Weights


def by_shapes(history: History, fitness: Floats | None, redrawn: bool) -> Likelihood:
    """The probability of the choices, as a function of the `Weights`.

    A newcomer picks a cluster with probability (α + r) / (A + j), where α is the
    cluster's shape and A the total of those eligible. A wave that shares one draw of
    gamma masses is a Pólya urn: j arrived earlier in it, of whom r made the same pick.
    With mean masses both are 0. Fitness is factored out into a constant.

    A newcomer that is as old as its parent counts as having picked all clusters at
    once. The order within a wave does not matter, so it is taken to come last.
    """
    parent, picked = history.tree.target, history.picked
    ones = np.ones(len(parent))
    fitness = ones if fitness is None else fitness
    total = history.over_clusters(fitness)
    mean_members = history.over_members(fitness[parent]) / total
    plants, tied = picked < 0, history.is_tied[history.choosers]
    joins = ~(plants | tied)
    scale = np.where(joins, fitness[picked], total)
    earlier = repeats = np.zeros(len(picked))
    if redrawn:
        earlier = history.earlier_in_wave / total
        repeats = history.earlier_with_same(np.where(tied, len(parent) - 1, picked))
        wave = history.wave[history.choosers]
        repeats[tied] += np.bincount(wave, joins)[wave[tied]]
        repeats /= scale

    members = np.where(tied, mean_members, history.members_picked(ones))
    return Likelihood(
        history.log_chance_within_clusters
        + float((np.log(scale) - np.log(total)).sum()),
        Sum(_joining, members[~plants], repeats[~plants]),
        Sum(_planting, repeats[plants]),
        Sum(_dividing, mean_members, earlier),
    )


def _joining(weights: Weights, members: Floats, repeats: Floats) -> Floats:
    return np.log(weights.of_clusters(members) + repeats)


def _planting(weights: Weights, repeats: Floats) -> Floats:
    return np.log(weights.planting + repeats)


def _dividing(weights: Weights, members: Floats, earlier: Floats) -> Floats:
    return -_joining(weights, members, weights.planting + earlier)


def uniformly(histories: Sequence[History]) -> float:
    """The log probability of the choices if all possible parents are equally likely.

    Any planting has the one probability that fits best.
    """
    total, counts = 0.0, np.zeros(2)
    for history in histories:
        tree, among = history.tree, history.possible_parents
        is_scored = (tree.target >= 0) & ~history.is_tied_link
        m = np.bincount(tree.source, is_scored, len(tree))[history.choosers]
        several = m > 1
        sets = -np.log1p(among[several]) - betaln(
            m[several] + 1, (among - m)[several] + 1
        )
        total -= np.log(among[m == 1]).sum() + sets.sum()
        if history.plants:
            counts += np.bincount(history.picked < 0, minlength=2)
    return float(total + xlogy(counts, counts / max(counts.sum(), 1)).sum())
