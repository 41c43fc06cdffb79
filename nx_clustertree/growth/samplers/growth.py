"""What every rule is given."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.checks import refuse
from ...core.compiled import kernel_helper
from ...core.types import Floats, Ints
from ...masses.laws import Gamma, MassLaw, Mean


@dataclass
class Masses:
    """The masses that each vertex brings, as extended floats."""

    member: Floats
    """Its mass as a member of its parent's cluster."""
    own: Floats
    """Its cluster's own mass."""
    planting: Floats | None
    """Its planting mass. A constant one is the first vertex's; the others' are 0."""


class Seating(NamedTuple):
    """The restaurant of a wave that shares one draw of the masses."""

    picked_afresh: Ints
    """A flag for each vertex; empty if no picks repeat."""
    discount: float
    strength: float


@dataclass
class Growth:
    """A tree whose first `born` vertices have parents. A rule fills in the others'."""

    parent: Ints
    step: Ints
    born: int
    one_per_step: bool
    masses: Masses
    law: MassLaw
    eta: float
    fitness: Floats | None
    """If given, a rule also rescales each newcomer's mass by its parent's fitness."""
    restaurant: tuple[float, float] | None
    """If given, the masses are shapes and a wave shares one draw: see `repeated`."""
    rng: np.random.Generator

    @property
    def masses_are_shapes(self) -> bool:
        return isinstance(self.law, Mean)

    def rescaling(self) -> tuple[Floats, float, float, np.random.Generator]:
        """The fitness (empty for none) and the other arguments of `member_mass`."""
        fitness = np.empty(0) if self.fitness is None or not self.eta else self.fitness
        if len(fitness) and not self.law.power and self.law != Gamma():
            raise refuse("fitness", f"None with law={self.law.name}", self.fitness)
        # numba does not lock a Generator, so it never draws from the caller's.
        private = np.random.default_rng(self.rng.integers(2**63, size=2))
        return fitness, self.eta, self.law.power, private

    def seating(self) -> Seating:
        size = len(self.parent) if self.restaurant else 0
        return Seating(np.zeros(size, np.int8), *self.restaurant or (0.0, 0.0))


@kernel_helper
def repeated(
    seating: Seating, v: int, first: int, total_shape: float, uniform: float
) -> int:
    """The earlier arrival of the wave whose pick `v` repeats, or −1 for a fresh pick.

    Picks that share one draw of the masses form a Pitman–Yor restaurant. Choosing a
    guest uniformly weighs each table by its size, and leaving a table's first guest
    with probability `discount` moves that much from each table to a new one.
    """
    picked_afresh, discount, strength = seating
    earlier = v - first
    x = uniform * (earlier + strength * total_shape)
    if x < earlier:
        guest = int(x)
        if x - guest >= discount or not picked_afresh[first + guest]:
            return first + guest
    picked_afresh[v] = 1
    return -1
