"""The likelihood of a tree together with the intrinsic gamma masses that it carries."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import gammaln

from ...core.checks import ParameterError
from ...core.types import Floats
from ...fitting.tally import Tally
from ...trees.rooted import Rooted
from ..provenance import members_masses, own_model
from .history import Fault, History

_NEEDED = "which mass_mode='intrinsic' needs: use mass_mode='mean'"
_SMALLEST = float(np.finfo(float).tiny)
_RESOLUTION = 2.0**-48
"""A part of a sum that is below this share of it has lost nearly all of its digits."""

_NEGLIGIBLE = 1e-6


def lost_error(mass: str) -> ParameterError:
    return ParameterError(
        f"{mass} has been lost to rounding, so the intrinsic likelihood cannot be "
        "computed: mass_mode='mean' scores the tree alone"
    )


class GammaSample:
    """Masses whose shapes are one parameter times known scales.

    Masses that are all 0 have shape 0, unless G records that it was positive. Any other
    mass below its `floor` is lost, and counts by the probability of lying below that.
    """

    def __init__(
        self,
        masses: Floats,
        scales: Floats,
        recorded: float,
        name: Callable[[Any], str],
        floor: Floats | float = _SMALLEST,
    ) -> None:
        self.masses, self.name = masses, name
        self.is_absent = not (recorded or masses.any())
        is_lost = (masses < floor) & (not self.is_absent)
        self.lost = np.flatnonzero(is_lost)
        self.doubt = is_lost * floor
        if self.is_absent:
            return
        if not (good := (masses < np.inf) & (self.doubt < _NEGLIGIBLE)).all():
            raise lost_error(name(good.argmin()))
        # For a small x, P(mass < x) is the density at x times x / shape.
        logs = np.log(np.maximum(masses, floor))
        self._slope = float((scales * logs).sum())
        self._constant = -float(
            logs.sum(where=~is_lost) + np.log(scales[is_lost]).sum() + masses.sum()
        )
        self._scales = Tally(scales)

    def log_density(self, shape: float, exact: bool) -> float:
        if self.is_absent or shape == 0:
            return 0.0 if self.is_absent and shape == 0 else -math.inf
        norm = self._scales.sum(lambda scale: gammaln(shape * scale), exact)
        norm += len(self.lost) * math.log(shape)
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
        own, floor = _own_masses(tree, mass)
        self.own = GammaSample(
            own,
            fitness,
            model.own if model else 0,
            lambda v: f"the own mass in the 'cluster_mass' of {tree.name(v)}",
            floor,
        )
        self.planting = GammaSample(
            planting,
            fitness,
            model.planting_shape if model and history.rule == "forest" else 0,
            lambda v: f"the 'planting_mass' of {tree.name(v)}",
        )
        samples = self.member, self.own, self.planting
        self.lost_count = sum(len(each.lost) for each in samples)
        self.first_lost = next(
            (each.name(each.lost[0]) for each in samples if len(each.lost)), ""
        )
        self.fault: Fault | None = None
        self._choices = self._log_choices(history)

    def _log_choices(self, history: History) -> float:
        mass, own, picked = self.member.masses, self.own.masses, history.picked
        planting = history.over_clusters(self.planting.masses)
        weight = np.where(
            picked >= 0, own[picked] + history.members_picked(mass), planting
        )
        total = history.over_members(mass) + history.over_clusters(own) + planting
        if history.rule == "free" and history.born == 1:  # a lone root is the only pick
            first_wave = slice(history.sizes[1:2].sum())
            weight[first_wave] = total[first_wave] = 1.0
        if self.lost_count:
            doubt = np.where(picked >= 0, self.own.doubt[picked], 0.0) + _SMALLEST
            if (unsure := doubt > _NEGLIGIBLE * weight).any():
                v = history.newcomers.start + int(unsure.argmax())
                raise lost_error(f"the mass that {history.tree.name(v)} picked")
        if not weight.all():
            v = history.newcomers.start + int(weight.argmin())
            self.fault = Fault(v, "picks a mass of 0", "")
            return -math.inf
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


def _own_masses(tree: Rooted, mass: Floats) -> tuple[Floats, Floats]:
    """Each cluster's own mass, and the least that could be told from 0."""
    cluster_mass = tree.require("cluster_mass", _NEEDED)
    members = members_masses(tree, mass, cluster_mass)
    with np.errstate(invalid="ignore"):
        own = cluster_mass - members
    # The members may have been summed in another order, with other rounding errors.
    floor = np.maximum(_RESOLUTION * np.sqrt(tree.in_degree) * members, _SMALLEST)
    return np.where(own >= floor, own, 0.0), floor
