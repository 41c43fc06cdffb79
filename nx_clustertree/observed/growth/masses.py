"""The likelihood of a tree together with the intrinsic gamma masses that it carries."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import gammaln

from ...core.checks import ParameterError
from ...core.types import Floats
from ...trees.grown import own_model
from ...trees.rooted import Rooted
from ...trees.walks import sum_over_children
from ..fitting.tally import Tally
from .history import Fault, History

_NEEDED = "which mass_mode='intrinsic' needs: use mass_mode='mean'"
_SMALLEST = float(np.finfo(float).tiny)
_RESOLUTION = 2.0**-48
"""A part of a sum that is below this share of it has lost nearly all of its digits."""


class GammaSample:
    """Masses whose shapes are one parameter times known scales.

    Masses that are all 0 have shape 0, unless G records that it was positive.
    """

    def __init__(
        self,
        masses: Floats,
        scales: Floats,
        recorded: float,
        name: Callable[[Any], str],
    ) -> None:
        self.masses = masses
        self.is_absent = not (recorded or masses.any())
        if self.is_absent:
            return
        if not (good := (masses >= _SMALLEST) & (masses < np.inf)).all():
            raise ParameterError(
                f"{name(good.argmin())} has been lost to rounding, so the intrinsic "
                "likelihood cannot be computed: mass_mode='mean' scores the tree alone"
            )
        logs = np.log(masses)
        self._slope = float((scales * logs).sum())
        self._constant = -float(logs.sum() + masses.sum())
        self._scales = Tally(scales)

    def log_density(self, shape: float, exact: bool) -> float:
        if self.is_absent or shape == 0:
            return 0.0 if self.is_absent and shape == 0 else -math.inf
        norm = self._scales.sum(lambda scale: gammaln(shape * scale), exact)
        return self._constant + shape * self._slope - norm


class MassLikelihood:
    """The density of the masses, times the probability of the choices given them."""

    def __init__(self, history: History, fitness: Floats | None) -> None:
        tree = history.tree
        model = own_model(tree) if "mass_mode" in tree.graph else None
        fitness = np.ones(len(tree)) if fitness is None else fitness
        mass = tree.require("mass", _NEEDED)
        planting = np.zeros(len(tree))
        if history.rule == "forest" and "planting_mass" in tree.vertex_data:
            planting = tree.require("planting_mass", _NEEDED)

        self.member = GammaSample(
            mass,
            np.where(tree.parent >= 0, fitness[tree.parent], 1.0),
            model.eta if model else 0,
            lambda v: f"the 'mass' of {tree.name(v)}",
        )
        self.own = GammaSample(
            _own_masses(tree, mass),
            fitness,
            model.own if model else 0,
            lambda v: f"the own mass in the 'cluster_mass' of {tree.name(v)}",
        )
        self.planting = GammaSample(
            planting,
            fitness,
            model.planting_shape if model and history.rule == "forest" else 0,
            lambda v: f"the 'planting_mass' of {tree.name(v)}",
        )
        self.fault: Fault | None = None
        self._choices = self._log_choices(history)

    def _log_choices(self, history: History) -> float:
        mass, own, picked = self.member.masses, self.own.masses, history.picked
        planting = history.over_clusters(self.planting.masses)
        weight = np.where(
            picked >= 0, own[picked] + history.members_picked(mass), planting
        )
        if not weight.all():
            v = history.newcomers.start + int(weight.argmin())
            self.fault = Fault(v, "picks a mass of 0", "")
            return -math.inf
        total = history.over_members(mass) + history.over_clusters(own) + planting
        chances = np.log(weight) - np.log(total)
        return history.log_chance_within_clusters + float(chances.sum())

    def __call__(
        self, eta: float, own: float, planting: float, exact: bool = True
    ) -> float:
        return (
            self._choices
            + self.member.log_density(eta, exact)
            + self.own.log_density(own, exact)
            + self.planting.log_density(planting, exact)
        )


def _own_masses(tree: Rooted, mass: Floats) -> Floats:
    cluster_mass = tree.require("cluster_mass", _NEEDED)
    members = sum_over_children(tree.parent, mass)
    own = cluster_mass - members
    if (short := own < -1e-9 * members).any():
        raise ParameterError(
            f"the 'cluster_mass' of {tree.name(short.argmax())} is less than the mass "
            "of its children"
        )
    # The members may have been summed in another order, with other rounding errors.
    return np.where(own > _RESOLUTION * np.sqrt(tree.in_degree) * members, own, 0.0)
