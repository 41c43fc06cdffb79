"""What ``G.graph`` records of how a tree grew, and whether that still holds."""

from collections.abc import Mapping
from typing import Any

from ..core import checks
from ..core.checks import ParameterError
from ..core.records import recorded
from ..masses.laws import law_from_record
from ..trees.network import Network
from .model import GrowthModel, growth_model
from .pull import recorded_pull
from .rules import recorded_rule
from .rules.forest import RESTAURANT, restaurant_model
from .rules.leaf import with_leaf_choice
from .stored import SLACK, fitness_of, link_masses, members_masses, mismatch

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
    keywords = {key: recorded(graph, key) for key in keys}
    model = growth_model(rule, law=law, **keywords, **recorded_pull(graph)._asdict())
    if rule.name == "leaf":
        return with_leaf_choice(model, graph.get("leaf_choice", "cluster"))
    return model


def recorded_model(tree: Network) -> GrowthModel:
    """The model in ``G.graph``, once the tree is seen still to fit it."""
    model = model_from_record(tree.graph)
    if (n := recorded(tree.graph, "n")) != len(tree):
        raise ParameterError(
            f"G was grown with {n} vertices and has {len(tree)}, {EDITED}"
        )
    is_network = tree.graph["model"] != model.record["model"]
    if not (is_network or tree.is_forest):
        vertex = tree.name(tree.out_degree.argmax())
        raise ParameterError(f"{vertex} has several links, {EDITED}")
    if len(tree):
        _check_masses(tree, model, is_network)
        if "initial_graph" not in tree.graph:
            _check_rule(tree, model, is_network)
    return model


def initial_size(tree: Network) -> int | None:
    """The size of the initial graph, if that is recorded and still holds."""
    size, step = tree.graph.get("initial_size"), tree.step
    if size is None or step is None or tree.graph.get("n") != len(tree):
        return None
    size = checks.whole("G.graph['initial_size']", size, 1, len(tree))
    return size if size == len(tree) or step[size - 1] < step[size] else None


def _check_masses(tree: Network, model: GrowthModel, is_network: bool) -> None:
    mass, cluster_mass = (
        tree.require(name, EDITED) for name in ("mass", "cluster_mass")
    )
    if "fitness" in tree.graph:
        tree.require("fitness", EDITED)
    mass = link_masses(tree) if is_network else mass
    expected = members_masses(tree, mass, cluster_mass)
    if model.mass_mode == "mean":
        expected = model.weights.of_clusters(tree.in_degree, fitness_of(tree))
    elif model.weights.own or "initial_graph" in tree.graph:
        return
    wrong = (cluster_mass < expected / SLACK) | (cluster_mass / SLACK > expected)
    if wrong.any():
        raise mismatch(tree, wrong, "does not match")


def _check_rule(tree: Network, model: GrowthModel, is_network: bool) -> None:
    if tree.steps is None:
        raise ParameterError(f"{tree.name(0)} has no 'step', {EDITED}")
    step, source, target = tree.steps, tree.source, tree.target
    if (is_tied := (target >= 0) & (step[source] == step[target])).any():
        vertex = tree.name(source[is_tied.argmax()])
        raise ParameterError(f"{vertex} is as old as its parent, {EDITED}")
    if not is_network and (fault := model.rule.history(tree, step, given=1).fault):
        raise ParameterError(f"{tree.name(fault.vertex)} {fault.what}, {EDITED}")
