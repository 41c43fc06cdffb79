"""The weight of a cluster: f (ηk + δ), for k members and a fitness f.

Samplers, probabilities, likelihoods and degree laws all take their shapes from here.
"""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..core.types import Floats, Ints

Planting: TypeAlias = Literal["per_vertex", "constant"]


class Weights(NamedTuple):
    """The shapes of the three kinds of mass, at a fitness of 1."""

    member: float
    """η, for the mass that each child adds to its parent's cluster."""
    own: float
    """For a cluster's own mass: δ in a forest, and otherwise β."""
    planting: float = 0.0
    """For a planting mass: β − δ in a forest, and otherwise 0."""
    planting_kind: Planting | None = None
    """Whether each vertex has a planting mass, or the forest has one, or none has."""

    def of_clusters(self, members: Any, fitness: Floats | None = None) -> Any:
        """The shapes of clusters with these numbers of members."""
        return _scaled(self.member * members + self.own, fitness)

    def of_members(self, parent: Ints, fitness: Floats | None) -> Floats | float:
        """The shapes of the masses of vertices with these parents."""
        above = None if fitness is None else np.where(parent >= 0, fitness[parent], 1.0)
        return _scaled(self.member, above)

    def of_own_masses(self, fitness: Floats | None) -> Floats | float:
        return _scaled(self.own, fitness)

    def of_planting_masses(self, fitness: Floats | None) -> Floats | float:
        is_constant = self.planting_kind == "constant"
        return self.planting if is_constant else _scaled(self.planting, fitness)


def _scaled(shapes: Any, fitness: Floats | None) -> Any:
    return shapes if fitness is None else shapes * fitness
