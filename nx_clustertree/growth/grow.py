"""One growth, from checked parameters to arrays.

The choices are independent, and each is made in one place: the law draws masses, the
mass mode (here) says when, the waves say who sees whom, and the rule picks parents.
"""

from dataclasses import replace
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from ..core import extended
from ..core.checks import ParameterError, refuse
from ..core.compiled import chunks
from ..core.runtime import allows_underflow
from ..core.seeds import Seed, as_generator
from ..core.types import Array, Floats, Ints
from ..masses import scipy_laws
from ..masses.laws import Mean
from ..trees.graph_arrays import arrays_of
from ..trees.links import Links, Listed
from ..trees.output import Result, check_edges, check_size, deliver
from ..trees.walks import add_to_parents
from .fitness import fitness_record, fitness_values
from .initial import InitialGraph
from .model import GrowthModel
from .quota import Quota
from .samplers.curves import Curves
from .samplers.state import Growth, without_unused
from .stored import sum_over_links
from .waves import Waves

MAX_REDRAWS = 10**8
"""The most links × steps for a law that has to be redrawn in full at every step."""


TREE: Any = object()
"""The `m` of a tree generator."""


@allows_underflow
def grow(
    model: GrowthModel,
    n: Any,
    m: Any = TREE,
    *,
    rate: Any = None,
    arrivals: Any = None,
    fitness: Any = None,
    initial_graph: Any = None,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Check the remaining arguments and grow the tree or network."""
    n = check_size(n, create_using)
    initial, start = None, Links(np.full(min(n, 1), -1, np.int32))
    if initial_graph is not None:
        initial = InitialGraph(initial_graph, n, model, as_tree=m is TREE)
        start = initial.links
        if initial_graph is create_using:
            raise ParameterError(
                "create_using is cleared, so it must not be initial_graph: pass a copy"
            )
    waves, size = Waves(n - start.n, rate, arrivals), n
    quota = None if m is TREE else Quota(m, n, start.n, model.rule)
    if quota is not None:
        size = len(start.target) + quota.expected_edges(start, waves)
        check_edges(n, size, create_using)
    _check_feasible(model, max(n, size), waves, start.target)
    rng = as_generator(seed)

    values = None if fitness is None else fitness_values(fitness, n, rng)
    if initial is not None:
        values = initial.keep_fitness(
            values, not scipy_laws.is_distribution(fitness), n
        )
    step = waves.steps(np.zeros(start.n, int) if initial is None else initial.step, rng)
    links, is_plain_tree = _blank_links(start, step, quota, create_using)
    growth = Growth(
        links, step, start.n, waves.one_per_step, model.weights, values, rng,
        Curves(model.pull, model.weights, step), is_plain_tree=is_plain_tree,
    )  # fmt: skip
    if not model.rule.follows_masses:
        growth = replace(_attach(model, growth), given=n)
    growth, cluster_mass = _MASS_MODES[model.mass_mode](model, growth, initial)

    record = {**model.record, "n": n, **waves.record()}
    if values is not None:
        record["fitness"] = fitness_record(fitness)
    grown = _listed(model, growth, cluster_mass, record, quota)
    return deliver(arrays_of(initial.extend(grown) if initial else grown), create_using)


def _check_feasible(model: GrowthModel, size: int, waves: Waves, parent: Ints) -> None:
    if model.weights.own == 0 and not model.rule.allows_zero_beta(parent):
        allowed = "positive unless initial_graph has an edge (only a star could grow)"
        raise refuse("beta", allowed, 0.0)
    is_redrawn = model.mass_mode == "redrawn" and model.rule.follows_masses
    if is_redrawn and not _has_shortcut(model):
        steps = round(waves.expected_number)
        if size * steps > MAX_REDRAWS:
            raise ParameterError(
                f"mass_mode='redrawn' with law={model.law.name} draws every mass at "
                f"every step, so vertices (or links) × steps may be at most "
                f"{MAX_REDRAWS:,}, not {size:,} × {steps:,}: use mass_mode='intrinsic' "
                "or a gamma or stable law"
            )


def _blank_links(
    start: Links, step: Ints, quota: Quota | None, create_using: Any
) -> tuple[Links, bool]:
    """Links for a rule to fill in, and whether they are those of a plain tree."""
    if quota is None:
        return Links(_with_start(start, len(step))), True
    first = quota.offsets(start, step)
    check_edges(len(step), int(first[-1]), create_using)
    links = Links(_with_start(start, first[-1]), first)
    links.target[first[start.n + quota.roots]] = -1
    return links, links.is_forest and not len(quota.roots)


def _with_start(start: Links, size: int) -> Ints:
    target = np.zeros(size, np.int32)
    target[: len(start.target)] = start.target
    return target


def _listed(
    model: GrowthModel,
    growth: Growth,
    cluster_mass: Floats,
    record: dict[str, Any],
    quota: Quota | None,
) -> Listed:
    """The finished growth with its attributes."""
    links, (mass, _, planting), n = growth.links, growth.masses, len(growth.step)
    data: dict[str, Array] = {
        "mass": mass,
        "cluster_mass": cluster_mass,
        "step": growth.step,
    }
    if growth.fitness is not None:
        data["fitness"] = growth.fitness
    if model.weights.planting_kind == "per_vertex":
        data["planting_mass"] = extended.to_floats(planting)
    elif model.weights.planting_kind == "constant" and n:
        drawn = float(extended.to_floats(planting[:1])[0])
        is_shape = model.mass_mode == "mean"
        record["planting_mass"] = model.weights.planting if is_shape else drawn
    if quota is None:
        return Listed(links, range(n), data, {}, record)
    if growth.is_even:
        data["mass"] = links.counts * model.weights.member
    else:
        data["mass"] = sum_over_links(links, mass)
    record |= {"model": model.rule.network_name, "m": quota.record}
    return Listed(links, range(n), data, {"mass": mass}, record)


# Each mass mode fills in the targets. It returns the growth with the masses of its
# links as ordinary floats, and the cluster masses.


def _intrinsic(
    model: GrowthModel, growth: Growth, initial: InitialGraph | None
) -> tuple[Growth, Floats]:
    growth = growth.with_masses(model.law)
    if initial is not None:
        initial.keep_masses(growth.masses, growth.fitness)
    growth, cluster_mass = _as_stored(_attach(model, growth))
    if initial is not None:
        initial.keep_cluster_masses(cluster_mass, growth.parent)
    return growth, cluster_mass


def _mean(model: GrowthModel, growth: Growth, _: object) -> tuple[Growth, Floats]:
    growth = _attach(model, growth.with_masses(Mean()))
    # To save memory, the cluster masses overwrite the own masses.
    totals, in_degree, fitness = (
        growth.masses.own,
        growth.links.in_degree,
        growth.fitness,
    )
    for part in starmap(slice, chunks(0, len(totals))):
        scale = None if fitness is None else fitness[part]
        totals[part] = model.weights.of_clusters(in_degree[part], scale)
    return growth, totals


def _redrawn(model: GrowthModel, growth: Growth, _: object) -> tuple[Growth, Floats]:
    law, step = model.law, growth.step
    if _has_shortcut(model):  # picks go by the shapes, and a wave shares one draw
        is_alone = growth.one_per_step and model.rule.picks_clusters_once(growth)
        restaurant = None if is_alone else law.restaurant
        shapes = replace(growth.with_masses(Mean()), restaurant=restaurant)
        growth = _attach(model, shapes)
    else:
        starts = np.flatnonzero(np.diff(step[growth.given - 1 :])) + growth.given
        for start, stop in pairwise([*starts.tolist(), len(step)]):
            wave = replace(growth.until(stop), given=start).with_masses(law)
            _attach(model, replace(wave, fitness=None))
    return _as_stored(replace(without_unused(growth), given=len(step)).with_masses(law))


_MASS_MODES = {"intrinsic": _intrinsic, "mean": _mean, "redrawn": _redrawn}


def _has_shortcut(model: GrowthModel) -> bool:
    return model.law.is_closed and model.rule.takes_shortcuts


def _attach(model: GrowthModel, growth: Growth) -> Growth:
    if growth.fitness is not None and not model.rule.takes_shortcuts:
        raise refuse("fitness", f"None for the {model.rule.name} rule", growth.fitness)
    if growth.given < len(growth.step):
        model.rule.attach(growth)
    return without_unused(growth)


def _as_stored(growth: Growth) -> tuple[Growth, Floats]:
    """Ordinary floats. To save memory, the cluster masses overwrite the own masses."""
    member, totals = map(extended.to_floats, growth.masses[:2])
    with np.errstate(over="ignore"):
        add_to_parents(totals, growth.parent, member)
    return replace(growth, masses=growth.masses._replace(member=member)), totals
