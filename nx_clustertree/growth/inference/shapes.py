"""The likelihood when choices go by the shapes: mean masses, or redrawn gamma ones."""

import math

import numpy as np

from ...core.types import Floats
from ...fitting.tally import Tally
from .history import History


class ShapeLikelihood:
    """A newcomer picks a cluster with probability (α + r) / (A + j).

    α is the cluster's shape, and A the total of those eligible. A wave that shares one
    draw of gamma masses is a Pólya urn: j arrived earlier in it, of whom r made the
    same pick. With mean masses both are 0. Fitness is factored out into a constant.
    """

    def __init__(self, history: History, fitness: Floats | None, redrawn: bool) -> None:
        parent, picked = history.tree.parent, history.picked
        ones = np.ones(len(parent))
        fitness = ones if fitness is None else fitness
        total = history.over_clusters(fitness)
        members = history.over_members(fitness[parent])
        joins = picked >= 0
        # A new root picks the planting masses of all vertices at once.
        scale = np.where(joins, fitness[picked], total)
        earlier = repeats = np.zeros(len(picked))
        if redrawn:
            earlier = history.earlier_in_wave / total
            repeats = history.earlier_with_same_pick / scale

        self._joining = Tally(history.members_picked(ones)[joins], repeats[joins])
        self._planting = Tally(repeats[~joins])
        self._totals = Tally(members / total, earlier)
        self._constant = history.log_chance_within_clusters + float(
            (np.log(scale) - np.log(total)).sum()
        )

    def __call__(
        self, eta: float, own: float, planting: float, exact: bool = True
    ) -> float:
        with np.errstate(divide="ignore"):
            picks = self._joining.sum(lambda k, r: np.log(eta * k + own + r), exact)
            picks += self._planting.sum(lambda r: np.log(planting + r), exact)
        if picks == -math.inf:
            return picks
        beta = own + planting
        totals = self._totals.sum(lambda k, j: np.log(eta * k + beta + j), exact)
        return self._constant + picks - totals
