"""The masses and the fitness that a tree or network carries."""

import numpy as np

from ..core import checks
from ..core.checks import ParameterError, refuse
from ..core.types import Array, Floats
from ..trees.links import Links
from ..trees.network import Network
from ..trees.walks import add_to_parents
from .fitness import ALLOWED, in_range
from .weights import Weights

SLACK = 1 + 1e-6
"""The ratio by which masses may be off, having been saved in single precision."""


def fitness_of(tree: Network) -> Floats | None:
    """The `fitness` attribute, which all vertices or none must have."""
    if "fitness" not in tree.vertex_data:
        return None
    return checked_fitness(tree, tree.require("fitness", "though other vertices do"))


def checked_fitness(tree: Network, fitness: Floats) -> Floats:
    """Refuse any stored fitness that is out of range. NaN is a missing one."""
    if not (good := in_range(fitness) | np.isnan(fitness)).all():
        v = good.argmin()
        raise refuse(f"the 'fitness' of {tree.name(v)}", ALLOWED, fitness[v])
    return fitness


def sum_over_links(links: Links, masses: Floats) -> Floats:
    """The mass of each vertex, from those of its links."""
    with np.errstate(over="ignore"):
        return np.add.reduceat(masses, links.first[:-1]) if links.n else masses


def link_masses(tree: Network) -> Floats:
    """The mass of each link, or NaN where neither it nor its source has one.

    The links that have none share equally in what is left of their source's mass.
    """
    mass, own = tree.optional("mass"), tree.numbers("mass", edge=True)
    own = np.where(tree.target >= 0, np.nan if own is None else own, np.nan)
    if (negative := own < 0).any():
        name = f"the 'mass' of an edge from {tree.name(tree.source[negative.argmax()])}"
        raise refuse(name, "0 or more", own[negative.argmax()])
    lacking = np.isnan(own)
    count = sum_over_links(tree.links, 1.0 * lacking)
    known = sum_over_links(tree.links, np.where(lacking, 0.0, own))
    if (wrong := (mass < known / SLACK) | (count == 0) & (mass / SLACK > known)).any():
        raise ParameterError(
            f"the 'mass' of {tree.name(wrong.argmax())} is not the sum of its edges' "
            "masses, so the graph has been edited: delete that attribute from the "
            "vertices, and pass the graph to a generator as initial_graph"
        )
    with np.errstate(invalid="ignore"):
        shares = np.maximum(mass - known, 0.0) / count.clip(1)
    return np.where(lacking, shares[tree.source], own)


def members_masses(tree: Network, mass: Floats, cluster_mass: Floats) -> Floats:
    """The mass of the links to each vertex, which its `cluster_mass` must cover."""
    members = np.zeros(len(tree))
    with np.errstate(over="ignore"):
        add_to_parents(members, tree.target, np.where(np.isnan(mass), 0.0, mass))
    if (short := cluster_mass < members / SLACK).any():
        raise mismatch(tree, short, "is less than the mass of")
    return members


def stored_planting(tree: Network, weights: Weights) -> Floats:
    """The planting mass of each vertex, or the forest's one. NaN is a missing one."""
    if weights.planting_kind == "per_vertex":
        return tree.optional("planting_mass")
    mass = tree.graph.get("planting_mass")
    return np.array([np.nan if mass is None else checks.mass("'planting_mass'", mass)])


def mismatch(tree: Network, found: Array, how: str) -> ParameterError:
    return ParameterError(
        f"the 'cluster_mass' of {tree.name(found.argmax())} {how} its children, so the "
        "tree has been edited. Delete that attribute and pass the tree to a generator "
        "as initial_graph, with n=len(G), to renew it"
    )
