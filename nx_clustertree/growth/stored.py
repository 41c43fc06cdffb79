"""The masses and the fitness that a tree carries."""

import numpy as np

from ..core import checks
from ..core.checks import ParameterError, refuse
from ..core.types import Array, Floats
from ..trees.rooted import Rooted
from ..trees.walks import sum_over_children
from .fitness import ALLOWED, in_range
from .weights import Weights

SLACK = 1 + 1e-6
"""The ratio by which masses may be off, having been saved in single precision."""


def fitness_of(tree: Rooted) -> Floats | None:
    """The `fitness` attribute, which all vertices or none must have."""
    if "fitness" not in tree.vertex_data:
        return None
    return checked_fitness(tree, tree.require("fitness", "though other vertices do"))


def checked_fitness(tree: Rooted, fitness: Floats) -> Floats:
    """Refuse any stored fitness that is out of range. NaN is a missing one."""
    if not (good := in_range(fitness) | np.isnan(fitness)).all():
        v = good.argmin()
        raise refuse(f"the 'fitness' of {tree.name(v)}", ALLOWED, fitness[v])
    return fitness


def members_masses(tree: Rooted, mass: Floats, cluster_mass: Floats) -> Floats:
    """The mass of each vertex's children, which its `cluster_mass` must cover."""
    with np.errstate(over="ignore"):
        members = sum_over_children(tree.parent, np.where(np.isnan(mass), 0.0, mass))
    if (short := cluster_mass < members / SLACK).any():
        raise mismatch(tree, short, "is less than the mass of")
    return members


def stored_planting(tree: Rooted, weights: Weights) -> Floats:
    """The planting mass of each vertex, or the forest's one. NaN is a missing one."""
    if weights.planting_kind == "per_vertex":
        return tree.optional("planting_mass")
    mass = tree.graph.get("planting_mass")
    return np.array([np.nan if mass is None else checks.mass("'planting_mass'", mass)])


def mismatch(tree: Rooted, found: Array, how: str) -> ParameterError:
    return ParameterError(
        f"the 'cluster_mass' of {tree.name(found.argmax())} {how} its children, so the "
        "tree has been edited. Delete that attribute and pass the tree to a generator "
        "as initial_graph, with n=len(G), to renew it"
    )
