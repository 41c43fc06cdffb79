"""One growth, from checked parameters to arrays.

The choices are independent, and each is made in one place: the law draws masses, the
mass mode (here) says when, the waves say who sees whom, and the rule picks parents.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..core import extended
from ..core.checks import ParameterError, refuse
from ..core.runtime import allows_underflow
from ..core.seeds import Seed, as_generator
from ..core.types import Array, Floats, Ints
from ..masses import scipy_laws
from ..masses.laws import Mean
from ..trees.arrays import TreeArrays
from ..trees.output import Result, check_size, deliver
from ..trees.walks import add_to_parents, sum_over_children
from .fitness import fitness_record, fitness_values
from .initial import InitialGraph
from .model import GrowthModel
from .samplers.state import Growth, Masses
from .waves import Waves

MAX_REDRAWS = 10**8
"""The most vertices × steps for a law that has to be redrawn in full at every step."""


@allows_underflow
def grow(
    model: GrowthModel,
    n: Any,
    *,
    rate: Any = None,
    arrivals: Any = None,
    fitness: Any = None,
    initial_graph: Any = None,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Check the remaining arguments and grow the tree."""
    n = check_size(n, create_using)
    initial = None if initial_graph is None else InitialGraph(initial_graph, n, model)
    if initial is not None and initial_graph is create_using:
        raise ParameterError(
            "create_using is cleared, so it must not be initial_graph: pass a copy"
        )
    first_parents = np.full(min(n, 1), -1) if initial is None else initial.parent
    given = len(first_parents)
    waves = Waves(n - given, rate, arrivals)
    _check_feasible(model, n, waves, first_parents)
    rng = as_generator(seed)

    values = None if fitness is None else fitness_values(fitness, n, rng)
    if initial is not None:
        values = initial.keep_fitness(
            values, not scipy_laws.is_distribution(fitness), n
        )
    parent = np.zeros(n, np.int32)
    parent[:given] = first_parents
    step = waves.steps(np.zeros(given, int) if initial is None else initial.step, rng)
    growth = Growth(parent, step, given, waves.one_per_step, model.weights, values, rng)
    masses, cluster_mass = _MASS_MODES[model.mass_mode](model, growth, initial)

    data: dict[str, Array] = {
        "mass": masses.member,
        "cluster_mass": cluster_mass,
        "step": step,
    }
    graph = {**model.record, "n": n, **waves.record()}
    if values is not None:
        data["fitness"] = values
        graph["fitness"] = fitness_record(fitness)
    if model.weights.planting_kind == "per_vertex":
        data["planting_mass"] = extended.to_floats(masses.planting)
    elif model.weights.planting_kind == "constant" and n:
        drawn = float(extended.to_floats(masses.planting[:1])[0])
        is_shape = model.mass_mode == "mean"
        graph["planting_mass"] = model.weights.planting if is_shape else drawn
    tree = TreeArrays(parent, data, graph=graph)
    return deliver(tree if initial is None else initial.extend(tree), create_using)


def _check_feasible(model: GrowthModel, n: int, waves: Waves, parent: Ints) -> None:
    if model.weights.own == 0 and not model.rule.allows_zero_beta(parent):
        allowed = "positive unless initial_graph has an edge (only a star could grow)"
        raise refuse("beta", allowed, 0.0)
    if model.mass_mode == "redrawn" and not _has_shortcut(model):
        steps = round(waves.expected_number)
        if n * steps > MAX_REDRAWS:
            raise ParameterError(
                f"mass_mode='redrawn' with law={model.law.name} draws every mass at "
                f"every step, so vertices × steps may be at most {MAX_REDRAWS:,}, not "
                f"{n:,} × {steps:,}: use mass_mode='intrinsic' or a gamma or stable law"
            )


# Each mass mode fills in the parents, and returns the masses and the cluster masses.


def _intrinsic(
    model: GrowthModel, growth: Growth, initial: InitialGraph | None
) -> tuple[Masses, Floats]:
    growth = growth.with_masses(model.law)
    if initial is not None:
        initial.keep_masses(growth.masses, growth.fitness)
    _attach(model, growth)
    masses, cluster_mass = _as_stored(growth)
    if initial is not None:
        initial.keep_cluster_masses(cluster_mass, growth.parent)
    return masses, cluster_mass


def _mean(model: GrowthModel, growth: Growth, _: object) -> tuple[Masses, Floats]:
    _attach(model, growth := growth.with_masses(Mean()))
    in_degree = sum_over_children(growth.parent)
    return growth.masses, model.weights.of_clusters(in_degree, growth.fitness)


def _redrawn(model: GrowthModel, growth: Growth, _: object) -> tuple[Masses, Floats]:
    law, parent, step = model.law, growth.parent, growth.step
    if _has_shortcut(model):  # picks go by the shapes, and repeat within a wave
        restaurant = None if growth.one_per_step else law.restaurant
        _attach(model, replace(growth.with_masses(Mean()), restaurant=restaurant))
    else:
        starts = np.flatnonzero(np.diff(step[growth.given - 1 :])) + growth.given
        for start, stop in pairwise([*starts.tolist(), len(parent)]):
            wave = replace(growth, parent=parent[:stop], step=step[:stop], given=start)
            _attach(model, replace(wave.with_masses(law), fitness=None))
    return _as_stored(replace(growth, given=len(parent)).with_masses(law))


_MASS_MODES = {"intrinsic": _intrinsic, "mean": _mean, "redrawn": _redrawn}


def _has_shortcut(model: GrowthModel) -> bool:
    return model.law.is_closed and model.rule.takes_shortcuts


def _attach(model: GrowthModel, growth: Growth) -> None:
    if growth.fitness is not None and not model.rule.takes_shortcuts:
        raise refuse("fitness", f"None for the {model.rule.name} rule", growth.fitness)
    if growth.given < len(growth.parent):
        model.rule.attach(growth)


def _as_stored(growth: Growth) -> tuple[Masses, Floats]:
    """Ordinary floats. To save memory, the cluster masses overwrite the own masses."""
    member, totals = map(extended.to_floats, growth.masses[:2])
    with np.errstate(over="ignore"):
        add_to_parents(totals, growth.parent, member)
    return growth.masses._replace(member=member), totals
