"""The cluster model: its parameters, their limits, and their record in ``G.graph``."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core import checks, records
from ..core.checks import ParameterError
from ..core.types import Floats, Ints
from ..masses.laws import Gamma, Law, MassLaw, as_law, law_from_record

GENERATORS = {
    "leaf": "cluster_leaf_tree",
    "free": "cluster_free_tree",
    "forest": "affine_forest",
}
RESTAURANT = "chinese_restaurant_forest"
GROWERS = (*GENERATORS.values(), RESTAURANT)
MASS_MODES = ("intrinsic", "redrawn", "mean")
PLANTINGS = ("per_vertex", "constant")
MIN_SHAPE, MAX_SHAPE = 1e-6, 1e6
DEFAULT_BETA = {"leaf": 0.0, "free": 1.0, "forest": 1.0}

ALLOWED_SHAPE = f"0 or a number from {MIN_SHAPE:g} to {MAX_SHAPE:g}"


@dataclass(frozen=True)
class GrowthModel:
    """How newcomers choose. When they arrive, and their fitness, are kept apart."""

    name: str
    """The generator's."""
    rule: str
    """A key of `GENERATORS`."""
    eta: float
    """The shape of a member's mass."""
    beta: float
    own: float
    """The shape of a cluster's own mass: δ in a forest, else β."""
    planting_shape: float
    """The shape of a planting mass: β − δ in a forest, else 0."""
    planting: str | None
    """One of `PLANTINGS` in a forest, else None."""
    law: MassLaw
    mass_mode: str

    def record(self) -> dict[str, Any]:
        """The model's entries in ``G.graph``."""
        if self.name == RESTAURANT:
            return {"model": self.name, "concentration": self.planting_shape}
        record = {"model": self.name, "eta": self.eta, "beta": self.beta}
        if self.rule == "forest":
            record |= {"delta": self.own, "planting": self.planting}
        return record | {"law": self.law.name, "mass_mode": self.mass_mode}

    def member_shapes(self, parent: Ints, fitness: Floats | None) -> Floats | float:
        """The shapes of the masses of vertices with these parents."""
        if fitness is None:
            return self.eta
        return self.eta * np.where(parent >= 0, fitness[parent], 1.0)

    def cluster_shapes(self, in_degree: Ints, fitness: Floats | None) -> Floats:
        """The shapes of whole clusters, which leave out planting mass."""
        shapes: Floats = np.multiply(in_degree, self.eta)
        shapes += self.own
        return shapes if fitness is None else shapes * fitness


def growth_model(
    rule: str,
    *,
    eta: Any,
    beta: Any,
    delta: Any = None,
    planting: Any = "per_vertex",
    law: Law = "gamma",
    mass_mode: Any = "intrinsic",
) -> GrowthModel:
    """Check a user's arguments. Only a forest reads `delta` and `planting`."""
    eta, beta = _shape("eta", eta), _shape("beta", beta)
    if eta == beta == 0:
        raise ParameterError(
            f"eta and beta are both 0; one must be from {MIN_SHAPE:g} to {MAX_SHAPE:g}"
        )
    own = beta
    if rule == "forest":
        if beta == 0:
            raise checks.refuse(
                "beta", "positive in a forest (0 < delta <= beta)", beta
            )
        allowed = f"a number with 0 < delta <= beta = {beta:g}"
        delta = beta / 2 if delta is None else delta
        own = checks.number("delta", delta, allowed, lambda x: 0 < x <= beta)
        planting = checks.choice("planting", planting, PLANTINGS)
    else:
        planting = None
    mass_mode = checks.choice("mass_mode", mass_mode, MASS_MODES)
    return GrowthModel(
        GENERATORS[rule],
        rule,
        eta,
        beta,
        own,
        beta - own,
        planting,
        as_law(law),
        mass_mode,
    )


def restaurant_model(concentration: Any) -> GrowthModel:
    """The Chinese restaurant, as the forest that it is."""
    theta = checks.positive("concentration", concentration)
    return GrowthModel(
        RESTAURANT, "forest", 0.0, 1 + theta, 1.0, theta, "constant", Gamma(), "mean"
    )


def model_from_record(graph: Mapping[str, Any]) -> GrowthModel:
    """The model that a generator recorded in ``G.graph``."""
    name = records.recorded(graph, "model")
    if name == RESTAURANT:
        return restaurant_model(records.recorded(graph, "concentration"))
    checks.choice("G.graph['model']", name, GROWERS)
    rule = next(rule for rule in GENERATORS if GENERATORS[rule] == name)
    keys = ["eta", "beta", "mass_mode"] + ["delta", "planting"] * (rule == "forest")
    model = growth_model(rule, **{key: records.recorded(graph, key) for key in keys})
    law = law_from_record(records.recorded(graph, "law"))
    return replace(model, law=law)


def is_shape(x: Any) -> Any:
    return (x == 0) | ((x >= MIN_SHAPE) & (x <= MAX_SHAPE))


def _shape(name: str, value: Any) -> float:
    return checks.number(name, value, ALLOWED_SHAPE, is_shape)
