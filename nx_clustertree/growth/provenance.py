"""What ``G.graph`` records of how a tree grew, and whether that still holds."""

from collections.abc import Mapping
from typing import Any

from ..core import checks
from ..core.checks import ParameterError
from ..core.records import recorded
from ..masses.laws import law_from_record
from ..trees.rooted import Rooted
from .model import GrowthModel, growth_model
from .rules import recorded_rule
from .rules.forest import RESTAURANT, restaurant_model
from .stored import SLACK, fitness_of, members_masses, mismatch

EDITED = (
    "so G has been edited and no longer fits the model that it records. A generator "
    "adopts it if given n=len(G) and initial_graph=G, and mass_mode='mean' fits it"
)


def model_from_record(graph: Mapping[str, Any]) -> GrowthModel:
    """The model that a generator recorded in ``G.graph``."""
    if (name := recorded(graph, "model")) == RESTAURANT:
        return restaurant_model(recorded(graph, "concentration"))
    if (rule := recorded_rule(graph)) is None:
        raise checks.refuse("G.graph['model']", "the name of a growth generator", name)
    keys = ["eta", "beta", "mass_mode"] + ["delta", "planting"] * rule.plants
    law = law_from_record(recorded(graph, "law"))
    return growth_model(rule, law=law, **{key: recorded(graph, key) for key in keys})


def recorded_model(tree: Rooted) -> GrowthModel:
    """The model in ``G.graph``, once the tree is seen still to fit it."""
    model = model_from_record(tree.graph)
    if (n := recorded(tree.graph, "n")) != len(tree):
        raise ParameterError(
            f"G was grown with {n} vertices and has {len(tree)}, {EDITED}"
        )
    if len(tree):
        _check_masses(tree, model)
        if "initial_graph" not in tree.graph:
            _check_rule(tree, model)
    return model


def initial_size(tree: Rooted) -> int | None:
    """The size of the initial graph, if that is recorded and still holds."""
    size, step = tree.graph.get("initial_size"), tree.step
    if size is None or step is None or tree.graph.get("n") != len(tree):
        return None
    size = checks.whole("G.graph['initial_size']", size, 1, len(tree))
    return size if size == len(tree) or step[size - 1] < step[size] else None


def _check_masses(tree: Rooted, model: GrowthModel) -> None:
    mass, cluster_mass = (
        tree.require(name, EDITED) for name in ("mass", "cluster_mass")
    )
    if "fitness" in tree.graph:
        tree.require("fitness", EDITED)
    expected = members_masses(tree, mass, cluster_mass)
    if model.mass_mode == "mean":
        expected = model.weights.of_clusters(tree.in_degree, fitness_of(tree))
    elif model.weights.own or "initial_graph" in tree.graph:
        return
    wrong = (cluster_mass < expected / SLACK) | (cluster_mass / SLACK > expected)
    if wrong.any():
        raise mismatch(tree, wrong, "does not match")


def _check_rule(tree: Rooted, model: GrowthModel) -> None:
    if tree.steps is None:
        raise ParameterError(f"{tree.name(0)} has no 'step', {EDITED}")
    history = model.rule.history(tree, tree.steps, given=1)
    if history.is_tied.any():
        vertex = tree.name(history.is_tied.argmax())
        raise ParameterError(f"{vertex} is as old as its parent, {EDITED}")
    if fault := history.fault:
        raise ParameterError(f"{tree.name(fault.vertex)} {fault.what}, {EDITED}")
