"""One growth, from checked parameters to arrays.

The choices are independent, and each is made in one place: the law draws masses, the
mass mode (here) says when, the waves say who sees whom, and the rule picks parents.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..core import extended
from ..core.checks import ParameterError, refuse
from ..core.seeds import Seed, as_generator
from ..core.types import Array, Floats, Ints
from ..masses import scipy_laws
from ..masses.laws import MassLaw, Mean
from ..trees.arrays import TreeArrays
from ..trees.output import check_size, deliver
from ..trees.walks import sum_over_children
from .fitness import fitness_record, fitness_values
from .initial import InitialGraph
from .masses import cluster_masses, draw_masses
from .model import GrowthModel
from .samplers import RULES, Growth, Masses
from .waves import Waves

MAX_REDRAWS = 10**8
"""The most vertices × steps for a law that has to be redrawn in full at every step."""


def grow(
    model: GrowthModel,
    n: Any,
    *,
    rate: Any = None,
    arrivals: Any = None,
    fitness: Any = None,
    initial_graph: Any = None,
    create_using: Any,
    seed: Seed,
) -> Any:
    """Check the remaining arguments and grow the tree."""
    n = check_size(n, create_using)
    initial = None if initial_graph is None else InitialGraph(initial_graph, n, model)
    if initial is not None and initial_graph is create_using:
        raise ParameterError(
            "create_using is cleared, so it must not be initial_graph: pass a copy"
        )
    first_parents = np.full(min(n, 1), -1) if initial is None else initial.parent
    born = len(first_parents)
    waves = Waves(n - born, rate, arrivals)
    _check_feasible(model, n, waves, first_parents)
    rng = as_generator(seed)

    values = None if fitness is None else fitness_values(fitness, n, rng)
    if initial is not None:
        values = initial.keep_fitness(
            values, not scipy_laws.is_distribution(fitness), n
        )
    parent = np.zeros(n, np.int32)
    parent[:born] = first_parents
    step = waves.steps(np.zeros(born, int) if initial is None else initial.step, rng)
    run = _Run(model, parent, step, born, waves.one_per_step, values, initial, rng)
    masses, cluster_mass = _MASS_MODES[model.mass_mode](run)

    data: dict[str, Array] = {
        "mass": masses.member,
        "cluster_mass": cluster_mass,
        "step": step,
    }
    graph = {**model.record(), "n": n, **waves.record()}
    if values is not None:
        data["fitness"] = values
        graph["fitness"] = fitness_record(fitness)
    if masses.planting is not None and model.planting == "per_vertex":
        data["planting_mass"] = extended.to_floats(masses.planting)
    elif masses.planting is not None and n:
        drawn = float(extended.to_floats(masses.planting[:1])[0])
        is_shape = model.mass_mode == "mean"
        graph["planting_mass"] = model.planting_shape if is_shape else drawn
    tree = TreeArrays(parent, data, graph=graph)
    return deliver(tree if initial is None else initial.extend(tree), create_using)


def _check_feasible(model: GrowthModel, n: int, waves: Waves, parent: Ints) -> None:
    if model.rule == "free" and model.own == 0 and not (parent >= 0).any():
        allowed = "positive unless initial_graph has an edge (only a star could grow)"
        raise refuse("beta", allowed, model.own)
    if model.mass_mode == "redrawn" and not model.law.is_closed:
        steps = round(waves.expected_number)
        if n * steps > MAX_REDRAWS:
            raise ParameterError(
                f"mass_mode='redrawn' with law={model.law.name} draws every mass at "
                f"every step, so vertices × steps may be at most {MAX_REDRAWS:,}, not "
                f"{n:,} × {steps:,}: use mass_mode='intrinsic' or a gamma or stable law"
            )


@dataclass
class _Run:
    """A growth under way. Each mass mode fills `parent` and returns what to store."""

    model: GrowthModel
    parent: Ints
    step: Ints
    born: int
    one_per_step: bool
    fitness: Floats | None
    initial: InitialGraph | None
    rng: np.random.Generator

    def intrinsic(self) -> tuple[Masses, Floats]:
        masses = self._draw(self.model.law, self.born)
        if self.initial is not None:
            self.initial.keep_masses(masses, self.fitness)
        self._attach(masses, self.model.law)
        cluster_mass = cluster_masses(masses, self.parent)
        if self.initial is not None:
            self.initial.keep_cluster_masses(cluster_mass, self.parent)
        return masses, cluster_mass

    def mean(self) -> tuple[Masses, Floats]:
        masses = self._draw(Mean(), self.born)
        self._attach(masses, Mean())
        in_degree = sum_over_children(self.parent)
        return masses, self.model.cluster_shapes(in_degree, self.fitness)

    def redrawn(self) -> tuple[Masses, Floats]:
        law, n = self.model.law, len(self.parent)
        if law.is_closed:
            restaurant = None if self.one_per_step else law.restaurant
            self._attach(self._draw(Mean(), self.born), Mean(), restaurant)
        else:
            starts = np.flatnonzero(np.diff(self.step[self.born - 1 :])) + self.born
            for start, stop in pairwise([*starts.tolist(), n]):
                wave = replace(
                    self, parent=self.parent[:stop], step=self.step[:stop], born=start
                )
                masses = wave._draw(law, start)
                replace(wave, fitness=None)._attach(masses, law)
        masses = self._draw(law, n)
        return masses, cluster_masses(masses, self.parent)

    def _draw(self, law: MassLaw, placed: int) -> Masses:
        n = len(self.parent)
        return draw_masses(
            self.model, law, n, self.parent[:placed], self.fitness, self.rng
        )

    def _attach(
        self,
        masses: Masses,
        law: MassLaw,
        restaurant: tuple[float, float] | None = None,
    ) -> None:
        if self.born < len(self.parent):
            growth = Growth(
                self.parent, self.step, self.born, self.one_per_step, masses, law,
                self.model.eta, self.fitness, restaurant, self.rng,
            )  # fmt: skip
            RULES[self.model.rule](growth)


_MASS_MODES = {"intrinsic": _Run.intrinsic, "mean": _Run.mean, "redrawn": _Run.redrawn}
