"""The cluster model's parameters: their limits, and their record in ``G.graph``."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from ..core import checks
from ..core.checks import ParameterError
from ..masses.laws import Law, MassLaw, as_law
from ..masses.mass_law import ALLOWED_SHAPE, MAX_SHAPE, MIN_SHAPE, is_shape
from .pull import Pull, checked_pull
from .rule import Rule
from .weights import Planting, Weights

MassMode: TypeAlias = Literal["intrinsic", "redrawn", "mean"]

_PLAIN = Pull()


class GrowthModel(NamedTuple):
    """How newcomers choose. When they arrive, and their fitness, are kept apart."""

    rule: Rule
    weights: Weights
    law: MassLaw
    mass_mode: str
    record: dict[str, Any]
    """The model's entries in ``G.graph``."""
    pull: Pull = _PLAIN


def growth_model(
    rule: Rule,
    *,
    eta: Any,
    beta: Any,
    delta: Any = None,
    planting: Any = "per_vertex",
    law: Law = "gamma",
    mass_mode: Any = "intrinsic",
    kernel: Any = None,
    aging: Any = None,
    root_weight: Any = None,
) -> GrowthModel:
    """Check a user's arguments. Only a planting rule reads `delta` and `planting`."""
    eta = checks.number("eta", eta, ALLOWED_SHAPE, is_shape)
    beta = checks.number("beta", beta, ALLOWED_SHAPE, is_shape)
    if eta == beta == 0:
        raise ParameterError(
            f"eta and beta are both 0; one must be from {MIN_SHAPE:g} to {MAX_SHAPE:g}"
        )
    weights = Weights(eta, beta)
    record = {"model": rule.generator.__name__, "eta": eta, "beta": beta}
    if rule.plants:
        if beta == 0:
            raise checks.refuse("beta", "positive in a forest (0 < delta <= beta)", 0.0)
        allowed = f"a number with 0 < delta <= beta = {beta:g}"
        delta = beta / 2 if delta is None else delta
        delta = checks.number("delta", delta, allowed, lambda x: 0 < x <= beta)
        planting = checks.choice("planting", planting, get_args(Planting))
        weights = Weights(eta, delta, beta - delta, planting)
        record |= {"delta": delta, "planting": planting}
    mass_mode = checks.choice("mass_mode", mass_mode, get_args(MassMode))
    checked_law = as_law(law)
    record |= {"law": checked_law.name, "mass_mode": mass_mode}
    pull = checked_pull(kernel, aging, root_weight)
    if beta == 0 and not pull.is_plain:
        raise checks.refuse("beta", "positive with a kernel, aging or root_weight", 0.0)
    record |= pull.record()
    return GrowthModel(rule, weights, checked_law, mass_mode, record, pull)
