"""The likelihood of a tree together with the intrinsic gamma masses that it carries."""

import math
from typing import Any, cast

import numpy as np
from scipy.special import gammaln

from ...core.checks import ParameterError
from ...core.types import Floats
from ...fitting.likelihood import Likelihood, Sum
from ...trees.rooted import Rooted
from ..history import Fault, History
from ..provenance import recorded_model
from ..stored import members_masses
from ..weights import Weights

_NEEDED = "which mass_mode='intrinsic' needs: use mass_mode='mean'"
_SMALLEST = float(np.finfo(float).tiny)
_RESOLUTION = 2.0**-48
"""A part of a sum that is below this share of it has lost nearly all of its digits."""

_NEGLIGIBLE = 1e-6
_NAMES = {
    "member": "the 'mass'",
    "own": "the own mass in the 'cluster_mass'",
    "planting": "the 'planting_mass'",
}
_NORMALISERS = {
    kind: lambda weights, scale, kind=kind: -gammaln(getattr(weights, kind) * scale)
    for kind in _NAMES
}


def lost_error(mass: str) -> ParameterError:
    return ParameterError(
        f"{mass} has been lost to rounding, so the intrinsic likelihood cannot be "
        "computed: mass_mode='mean' scores the tree alone"
    )


def _check_are_draws(masses: Floats) -> None:
    if np.count_nonzero(np.diff(masses) == 0) > 1 + len(masses) / 20:
        raise ParameterError(
            "many masses of G are equal, so they are mean masses and not draws from a "
            "gamma law: use mass_mode='mean'"
        )


class CarriedMasses:
    """The density of a tree's masses, times the probability of the choices given them.

    Only the masses that the model drew are scored. Those of an initial graph are given,
    and count only by how they steered the choices.
    """

    def __init__(self, history: History, fitness: Floats | None) -> None:
        self._history, tree = history, cast(Rooted, history.tree)
        has_record = "mass_mode" in tree.graph
        self._recorded = recorded_model(tree).weights if has_record else Weights(0, 0)
        is_from_a_root = history.given == 1 and "initial_graph" not in tree.graph
        self._is_scored = history.is_new | is_from_a_root
        self.absent: set[str] = set()
        """The kinds of mass, as `Weights` names them, whose shape is 0 for certain."""
        self.lost: list[tuple[str, Any]] = []
        """For each kind, the vertices whose mass was too small to survive rounding."""
        self.fault: Fault | None = None

        mass, planting = tree.require("mass", _NEEDED), np.zeros(len(tree))
        cluster_mass = tree.require("cluster_mass", _NEEDED)
        if not has_record:
            _check_are_draws(mass[self._is_scored & (mass > 0)])
        members = members_masses(tree, mass, cluster_mass)
        # The members may have been summed in another order, with other rounding errors.
        floor = np.maximum(_RESOLUTION * np.sqrt(tree.in_degree) * members, _SMALLEST)
        with np.errstate(invalid="ignore"):
            own = np.where(cluster_mass - members < floor, 0.0, cluster_mass - members)
        if not history.plants:
            self._recorded = self._recorded._replace(planting=0.0)
        elif "planting_mass" in tree.vertex_data:
            planting = tree.require("planting_mass", _NEEDED)

        fitness = np.ones(len(tree)) if fitness is None else fitness
        self.likelihood = (
            self._density(
                "member", mass, Weights(1, 1).of_members(tree.parent, fitness)
            )
            + self._density("own", own, fitness, floor)
            + self._density("planting", planting, fitness)
        )
        doubt = np.where(own == 0, floor * ("own" not in self.absent), 0.0)
        self.likelihood += Likelihood(self._log_choices(mass, own, planting, doubt))

    def name(self, kind: str, v: Any) -> str:
        return f"{_NAMES[kind]} of {self._history.tree.name(v)}"

    def _density(
        self, kind: str, masses: Floats, scales: Any, floor: Any = _SMALLEST
    ) -> Likelihood:
        """That of masses whose shapes are one of the weights times known `scales`.

        Masses that are all 0 have shape 0, unless G records that it was positive. Any
        other mass below its `floor` counts by the probability of lying below that.
        """
        scored = self._is_scored
        is_absent = not (getattr(self._recorded, kind) or masses[scored].any())
        is_lost = (masses < floor) & scored & (not is_absent)
        if (unusable := ~(masses < np.inf) | (is_lost * floor >= _NEGLIGIBLE)).any():
            raise lost_error(self.name(kind, unusable.argmax()))
        if is_absent:
            self.absent.add(kind)
            return Likelihood(0.0, lambda w: -math.inf if getattr(w, kind) else 0.0)
        if lost := int(is_lost.sum()):
            self.lost.append((kind, np.flatnonzero(is_lost)))

        # For a small x, P(mass < x) is the density at x times x / shape.
        logs = np.log(np.maximum(masses, floor))
        slope = float((scales * logs).sum(where=scored))
        constant = logs.sum(where=scored & ~is_lost) + masses.sum(where=scored)

        def powers(weights: Weights) -> float:
            shape = getattr(weights, kind)
            return shape * slope - lost * math.log(shape) if shape else -math.inf

        return Likelihood(
            -float(constant + np.log(scales[is_lost]).sum()),
            powers,
            Sum(_NORMALISERS[kind], scales[scored]),
        )

    def _log_choices(
        self, mass: Floats, own: Floats, planting: Floats, doubt: Floats
    ) -> float:
        """`doubt` is how large each own mass that reads as 0 may really be."""
        history, picked = self._history, self._history.picked
        clusters = history.over_members(mass) + history.over_clusters(own)
        planting = history.over_clusters(planting)
        weight = np.select(
            [picked < 0, history.is_tied[history.choosers]],
            [planting, clusters],
            own[picked] + history.members_picked(mass),
        )
        if self.lost or doubt.any():
            doubt = np.where(picked >= 0, doubt[picked], 0.0) + _SMALLEST
            if (unsure := doubt > _NEGLIGIBLE * weight).any():
                v = history.choosers.start + int(unsure.argmax())
                raise lost_error(f"the mass that {history.tree.name(v)} picked")
        if not weight.all():
            v = history.choosers.start + int(weight.argmin())
            self.fault = Fault(v, "picks a mass of 0")
            return -math.inf
        chances = np.log(weight) - np.log(clusters + planting)
        return history.log_chance_within_clusters + float(chances.sum())
