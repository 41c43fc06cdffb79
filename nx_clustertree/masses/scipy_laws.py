"""Scipy distributions as the strings that ``G.graph`` holds, and back."""

import ast
import numbers
from typing import Any

import numpy as np

from ..core.checks import ParameterError, refuse, show
from ..core.records import CUSTOM
from ..core.types import Floats, Frozen


def is_distribution(value: object) -> bool:
    """Whether this is a frozen scipy distribution, found without loading scipy."""
    return all(hasattr(value, name) for name in ("dist", "args", "kwds", "rvs"))


def check_on_half_line(name: str, distribution: Frozen) -> None:
    """Refuse a distribution that is not one valid law on [0, ∞)."""
    try:
        low, _ = distribution.support()
    except TypeError:  # scipy freezes any parameters, even text
        low = float("nan")
    if getattr(low, "ndim", 0) or not low >= 0:
        raise ParameterError(
            f"{name} must be one distribution on [0, ∞) with valid parameters, "
            f"not {describe(distribution)}, whose support starts at {show(low)}"
        )


def parameters(distribution: Frozen) -> tuple[list[float], float, float]:
    """The shape parameters, loc and scale, however they were passed."""
    names = (distribution.dist.shapes or "").replace(",", " ").split()
    given = dict(zip([*names, "loc", "scale"], distribution.args, strict=False))
    given |= distribution.kwds
    return [given[name] for name in names], given.get("loc", 0), given.get("scale", 1)


def draw(distribution: Frozen, size: int, rng: np.random.Generator) -> Floats:
    """Shift the draws here, since scipy would round a discrete one after its shift."""
    shapes, loc, scale = parameters(distribution)
    draws = distribution.dist.rvs(*shapes, size=size, random_state=rng)
    return draws * float(scale) + loc


def describe(distribution: Frozen) -> str:
    """Such as ``lognorm(1, scale=2)``."""
    from scipy import stats

    family = distribution.dist
    name = str(family.name)
    values = [*distribution.args, *distribution.kwds.values()]
    if type(getattr(stats, name, None)) is not type(family) or not all(
        isinstance(value, numbers.Real) for value in values
    ):
        return CUSTOM
    keys = [""] * len(distribution.args) + [f"{key}=" for key in distribution.kwds]
    parts = [
        key + repr(float(value)).removesuffix(".0")
        for key, value in zip(keys, values, strict=True)
    ]
    return f"{name}({', '.join(parts)})"


def rebuild(name: str, text: Any) -> Frozen:
    """Undo `describe`. The text may come from a file, so it is parsed, never run."""
    from scipy import stats

    try:
        call: Any = ast.parse(text, mode="eval").body
        family = getattr(stats, call.func.id)
        if isinstance(family, stats.rv_continuous | stats.rv_discrete):
            return family(
                *[float(ast.unparse(value)) for value in call.args],
                **{item.arg: float(ast.unparse(item.value)) for item in call.keywords},
            )
    except (AttributeError, SyntaxError, TypeError, ValueError):
        pass
    raise refuse(f"G.graph[{name!r}]", "the name and parameters of a law", text)
