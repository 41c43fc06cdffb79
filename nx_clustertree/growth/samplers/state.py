"""A growth under way, as every sampler is given it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...core.checks import refuse
from ...core.compiled import loop_helper
from ...core.extended import ExtendedFloats
from ...core.types import Floats, Ints
from ...masses.laws import Gamma, MassLaw, Mean
from ...trees.links import Links
from ..weights import Weights
from .curves import Curves

UNUSED = -2
"""The target of a link that a newcomer had room for, but found no vertex for."""

SAFE_TOTAL = 1e-200
"""Beside a total above this, masses too tiny for a float may be counted as 0."""


class Masses(NamedTuple):
    """The masses that each vertex brings. In a tree, a vertex is its one link."""

    member: ExtendedFloats
    """For each of its links, its mass as a member of the target's cluster."""
    own: ExtendedFloats
    """Its cluster's own mass."""
    planting: ExtendedFloats
    """Its planting mass, if any has one. A constant one is the first vertex's."""


class Vertices(NamedTuple):
    """The tree, for a compiled loop."""

    parent: Ints
    step: Ints
    masses: Masses


class Linked(NamedTuple):
    """The network, for a compiled loop. `parent` has each link's target."""

    parent: Ints
    first: Ints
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
    """A graph whose first `given` vertices have targets. A rule fills in the others'.

    Those begin as 0, or as −1 for a newcomer that is to be a root.
    """

    links: Links
    step: Ints
    """A newcomer sees only the vertices of earlier steps."""
    given: int
    one_per_step: bool
    weights: Weights
    fitness: Floats | None
    """If any, a sampler also rescales each newcomer's mass: see `rescaling`."""
    rng: np.random.Generator
    curves: Curves
    law: MassLaw = _NOT_DRAWN
    masses: Masses = _NO_MASSES
    restaurant: tuple[float, float] | None = None
    """If any, the masses are shapes, and each wave shares one draw: see `wave_urn`."""
    is_even: bool = False
    """Whether all members have one mass, and all clusters one own mass."""
    is_plain_tree: bool = True
    """Whether every vertex has one link, and no newcomer is asked to be a root."""

    @property
    def parent(self) -> Ints:
        return self.links.target

    def until(self, stop: int) -> Growth:
        """The growth of the first vertices alone. It shares this one's arrays."""
        first = None if self.is_plain_tree else self.links.first[: stop + 1]
        end = stop if first is None else first[-1]
        member, own, planting = self.masses
        return replace(
            self,
            links=Links(self.parent[:end], first),
            step=self.step[:stop],
            masses=Masses(member[:end], own[:stop], planting[:stop]),
        )

    def with_masses(self, law: MassLaw) -> Growth:
        """Draw every mass. A newcomer's has shape η until its parent is known."""
        weights, n, rng = self.weights, len(self.step), self.rng
        links = len(self.parent)
        fitness = None if self.fitness is None else self.fitness[:n]
        if fitness is None:
            member = law.draw(weights.member, links, rng)
        else:
            given = self.until(self.given).parent
            known = law.draw(weights.of_members(given, fitness), len(given), rng)
            member = np.append(known, law.draw(weights.member, links - len(given), rng))
        own = law.draw(weights.of_own_masses(fitness) if weights.own else 0.0, n, rng)
        planting = np.zeros(0 if weights.planting_kind is None else n)
        if weights.planting_kind == "per_vertex":
            planting = law.draw(weights.of_planting_masses(fitness), n, rng)
        elif weights.planting_kind == "constant":
            planting[:1] = law.draw(weights.planting, 1, rng)
        masses = Masses(member, own, planting)
        is_even = isinstance(law, Mean) and fitness is None
        return replace(self, law=law, masses=masses, is_even=is_even)

    @property
    def masses_are_known(self) -> bool:
        """Whether each mass is known in advance, and a running sum can hold them."""
        if self.fitness is not None or self.restaurant:
            return False
        parts = () if self.is_even else self.masses
        return all(part[part.argmax()] < 1e200 for part in parts if len(part))

    def heavy_weight(self) -> float:
        """About the weight of the heaviest among a few clusters of one member."""
        few = slice(-64, None)
        scale = 1.0 if self.fitness is None else float(self.fitness[few].max())
        member, own = (max(0.0, float(x[few].max())) for x in self.masses[:2])
        return own + member * scale

    @property
    def linked(self) -> Linked:
        return Linked(self.parent, self.links.first, self.step, self.masses)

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

    def loop_rng(self) -> np.random.Generator:
        """numba does not lock a Generator, so loops never draw from the caller's."""
        return np.random.default_rng(self.rng.integers(2**63, size=2))


def without_unused(growth: Growth) -> Growth:
    """Close the gaps that newcomers with too little to choose from have left."""
    if growth.is_plain_tree or growth.parent.min(initial=0) > UNUSED:
        return growth
    used = growth.parent != UNUSED
    links = Links(growth.parent[used], np.append(0, used.cumsum())[growth.links.first])
    masses = growth.masses
    if len(masses.member):
        masses = masses._replace(member=masses.member[used])
    return replace(growth, links=links, masses=masses)


@loop_helper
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
