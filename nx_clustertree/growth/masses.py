"""Drawing a tree's masses, and storing them as attributes."""

import numpy as np

from ..core import extended
from ..core.types import Floats, Ints
from ..masses.laws import MassLaw
from ..trees.walks import add_to_parents
from .model import GrowthModel
from .samplers import Masses


def draw_masses(
    model: GrowthModel,
    law: MassLaw,
    n: int,
    parent: Ints,
    fitness: Floats | None,
    rng: np.random.Generator,
) -> Masses:
    """Masses for n vertices, of which the first have the known parents `parent`.

    The others get member masses of shape η, which the rule rescales once it has
    chosen their parents.
    """
    scale = 1.0 if fitness is None else fitness[:n]
    if fitness is None:
        member = law.draw(model.eta, n, rng)
    else:
        known = law.draw(model.member_shapes(parent, fitness), len(parent), rng)
        member = np.append(known, law.draw(model.eta, n - len(parent), rng))
    own = law.draw(model.own * scale if model.own else 0.0, n, rng)
    planting = None
    if model.planting == "per_vertex":
        planting = law.draw(model.planting_shape * scale, n, rng)
    elif model.planting == "constant":
        planting = np.zeros(n)
        planting[:1] = law.draw(model.planting_shape, 1, rng)
    return Masses(member, own, planting)


def cluster_masses(masses: Masses, parent: Ints) -> Floats:
    """Each cluster's stored mass. To save memory, `masses` is written over."""
    totals, masses.member = (
        extended.to_floats(masses.own),
        extended.to_floats(masses.member),
    )
    with np.errstate(over="ignore"):
        add_to_parents(totals, parent, masses.member)
    return totals
