"""A growth under way, as every sampler is given it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...core.checks import refuse
from ...core.compiled import kernel_helper
from ...core.extended import ExtendedFloats
from ...core.types import Floats, Ints
from ...masses.laws import Gamma, MassLaw, Mean
from ..weights import Weights


class Masses(NamedTuple):
    """The masses that each vertex brings."""

    member: ExtendedFloats
    """Its mass as a member of its parent's cluster."""
    own: ExtendedFloats
    """Its cluster's own mass."""
    planting: ExtendedFloats
    """Its planting mass, if any has one. A constant one is the first vertex's."""


class Vertices(NamedTuple):
    """The tree, for a kernel."""

    parent: Ints
    step: Ints
    masses: Masses


class Rescaling(NamedTuple):
    """What `member_mass` needs to scale a newcomer's mass by its parent's fitness."""

    fitness: Floats
    """Empty if no mass is to be scaled."""
    eta: float
    power: float


class WaveUrn(NamedTuple):
    """The picks of a wave that shares one draw of the masses, as a Pitman–Yor urn."""

    picked_afresh: Ints
    """A flag for each vertex; empty if waves share no draw."""
    discount: float
    strength: float


_NOT_DRAWN, _NO_MASSES = Mean(), Masses(*np.empty((3, 0)))


@dataclass
class Growth:
    """A tree whose first `given` vertices have parents. A rule fills in the others'."""

    parent: Ints
    step: Ints
    """A newcomer sees only the vertices of earlier steps."""
    given: int
    one_per_step: bool
    weights: Weights
    fitness: Floats | None
    """If any, a sampler also rescales each newcomer's mass: see `rescaling`."""
    rng: np.random.Generator
    law: MassLaw = _NOT_DRAWN
    masses: Masses = _NO_MASSES
    restaurant: tuple[float, float] | None = None
    """If any, the masses are shapes, and each wave shares one draw: see `wave_urn`."""

    def with_masses(self, law: MassLaw) -> Growth:
        """Draw every mass. A newcomer's has shape η until its parent is known."""
        weights, n, rng = self.weights, len(self.parent), self.rng
        fitness = None if self.fitness is None else self.fitness[:n]
        if fitness is None:
            member = law.draw(weights.member, n, rng)
        else:
            shapes = weights.of_members(self.parent[: self.given], fitness)
            known = law.draw(shapes, self.given, rng)
            member = np.append(known, law.draw(weights.member, n - self.given, rng))
        own = law.draw(weights.of_own_masses(fitness) if weights.own else 0.0, n, rng)
        planting = np.zeros(0 if weights.planting_kind is None else n)
        if weights.planting_kind == "per_vertex":
            planting = law.draw(weights.of_planting_masses(fitness), n, rng)
        elif weights.planting_kind == "constant":
            planting[:1] = law.draw(weights.planting, 1, rng)
        return replace(self, law=law, masses=Masses(member, own, planting))

    @property
    def masses_are_shapes(self) -> bool:
        return isinstance(self.law, Mean)

    @property
    def vertices(self) -> Vertices:
        return Vertices(self.parent, self.step, self.masses)

    def rescaling(self) -> Rescaling:
        eta = self.weights.member
        fitness = np.empty(0) if self.fitness is None or not eta else self.fitness
        if len(fitness) and not self.law.power and self.law != Gamma():
            raise refuse("fitness", f"None with law={self.law.name}", self.fitness)
        return Rescaling(fitness, eta, self.law.power)

    def wave_urn(self) -> WaveUrn:
        size = len(self.parent) if self.restaurant else 0
        return WaveUrn(np.zeros(size, np.int8), *self.restaurant or (0.0, 0.0))

    def kernel_rng(self) -> np.random.Generator:
        """numba does not lock a Generator, so kernels never draw from the caller's."""
        return np.random.default_rng(self.rng.integers(2**63, size=2))


@kernel_helper
def earlier_pick_to_copy(
    urn: WaveUrn, v: int, wave_start: int, total_shape: float, uniform: float
) -> int:
    """The earlier arrival of the wave whose pick `v` repeats, or −1 for a fresh pick.

    With j earlier arrivals, v picks afresh with odds of strength × total shape to j.
    Otherwise it takes one of them uniformly and copies it, except that if that one
    picked afresh, then v does too with probability `discount`.
    """
    picked_afresh, discount, strength = urn
    earlier = v - wave_start
    x = uniform * (earlier + strength * total_shape)
    if x < earlier:
        place = int(x)
        if x - place >= discount or not picked_afresh[wave_start + place]:
            return wave_start + place
    picked_afresh[v] = 1
    return -1
