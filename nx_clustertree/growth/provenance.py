"""A grown tree together with the model that it records."""

import numpy as np

from ..core import records
from ..core.checks import ParameterError, refuse
from ..core.types import Array, Floats
from ..trees.rooted import Rooted
from ..trees.walks import sum_over_children
from . import fitness as fitness_model
from .model import GrowthModel, model_from_record

EDITED = (
    "so G has been edited and no longer fits the model that it records. A generator "
    "adopts it if given n=len(G) and initial_graph=G, and mass_mode='mean' fits it"
)
_SLACK = 1 + 1e-6  # for masses that were saved in single precision


def fitness_of(tree: Rooted) -> Floats | None:
    """The `fitness` attribute, which all vertices or none must have."""
    if "fitness" not in tree.vertex_data:
        return None
    return checked_fitness(tree, tree.require("fitness", "though other vertices do"))


def checked_fitness(tree: Rooted, fitness: Floats) -> Floats:
    """Refuse any stored fitness that is out of range. NaN is a missing one."""
    if not (good := fitness_model.in_range(fitness) | np.isnan(fitness)).all():
        v = good.argmin()
        name = f"the 'fitness' of {tree.name(v)}"
        raise refuse(name, fitness_model.ALLOWED, fitness[v])
    return fitness


def members_masses(tree: Rooted, mass: Floats, cluster_mass: Floats) -> Floats:
    """The mass of each vertex's children, which its `cluster_mass` must cover."""
    with np.errstate(over="ignore"):
        members = sum_over_children(tree.parent, np.where(np.isnan(mass), 0.0, mass))
    if (short := cluster_mass < members / _SLACK).any():
        raise _mismatch(tree, short, "is less than the mass of")
    return members


def own_model(tree: Rooted) -> GrowthModel:
    """The growth model in ``G.graph``, once the tree is seen still to fit it."""
    model = model_from_record(tree.graph)
    if (n := records.recorded(tree.graph, "n")) != len(tree):
        raise ParameterError(
            f"G was grown with {n} vertices and has {len(tree)}, {EDITED}"
        )
    if len(tree):
        _check_masses(tree, model)
        if "initial_graph" not in tree.graph:
            _check_rule(tree, model)
    return model


def _check_masses(tree: Rooted, model: GrowthModel) -> None:
    mass, cluster_mass = (
        tree.require(name, EDITED) for name in ("mass", "cluster_mass")
    )
    if "fitness" in tree.graph:
        tree.require("fitness", EDITED)
    expected = members_masses(tree, mass, cluster_mass)
    if model.mass_mode == "mean":
        expected = model.cluster_shapes(tree.in_degree, fitness_of(tree))
    elif model.own or "initial_graph" in tree.graph:
        return
    wrong = (cluster_mass < expected / _SLACK) | (cluster_mass / _SLACK > expected)
    if wrong.any():
        raise _mismatch(tree, wrong, "does not match")


def _mismatch(tree: Rooted, found: Array, how: str) -> ParameterError:
    return ParameterError(
        f"the 'cluster_mass' of {tree.name(found.argmax())} {how} its children, so the "
        "tree has been edited. Delete that attribute and pass the tree to a generator "
        "as initial_graph, with n=len(G), to renew it"
    )


def _check_rule(tree: Rooted, model: GrowthModel) -> None:
    parent, step = tree.parent[1:], tree.arrival
    if tree.step is None:
        raise ParameterError(f"{tree.name(0)} has no 'step', {EDITED}")
    faults = {"is as old as its parent": (parent >= 0) & (step[1:] == step[parent])}
    if model.rule != "forest":
        faults["is a second root"] = parent < 0
    if model.rule == "leaf":
        a_childs_step = np.zeros_like(step)
        a_childs_step[parent] = step[1:]
        faults["has a sibling from another step"] = a_childs_step[parent] != step[1:]
    for fault, found in faults.items():
        if found.any():
            raise ParameterError(f"{tree.name(found.argmax() + 1)} {fault}, {EDITED}")
