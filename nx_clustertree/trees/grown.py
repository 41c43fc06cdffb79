"""A grown tree together with the model that it records."""

import numpy as np

from ..core.checks import ParameterError
from ..core.types import Floats
from ..models import fitness as fitness_model
from ..models import records
from ..models.growth import GrowthModel, model_from_record
from .rooted import Rooted
from .walks import sum_over_children

EDITED = "so G has been edited and no longer fits the model that it records"


def fitness_of(tree: Rooted) -> Floats | None:
    """The `fitness` attribute, which all vertices or none must have."""
    if "fitness" not in tree.vertex_data:
        return None
    fitness = tree.require("fitness", "though other vertices do")
    if not (good := fitness_model.in_range(fitness)).all():
        v = good.argmin()
        raise ParameterError(
            f"the 'fitness' of {tree.name(v)} must be {fitness_model.ALLOWED}, "
            f"not {fitness[v]}"
        )
    return fitness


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
    with np.errstate(over="ignore"):
        least = sum_over_children(tree.parent, mass)
    most: Floats | float = np.inf
    if model.mass_mode == "mean":
        least = most = model.cluster_shapes(tree.in_degree, fitness_of(tree))
    elif model.own == 0 and "initial_graph" not in tree.graph:
        most = least
    slack = 1 + 1e-6
    wrong = (cluster_mass < least / slack) | (cluster_mass / slack > most)
    if wrong.any():
        raise ParameterError(
            f"the 'cluster_mass' of {tree.name(wrong.argmax())} does not match its "
            f"children, {EDITED}"
        )


def _check_rule(tree: Rooted, model: GrowthModel) -> None:
    parent, step = tree.parent[1:], tree.step
    if step is None:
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
