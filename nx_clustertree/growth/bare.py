"""Free attachment by given weights, with no masses or record to deliver."""

import numpy as np

from ..core.types import Floats, Ints
from ..trees.links import Links
from .pull import Curve, checked_pull
from .rules.free import RULE
from .samplers.curves import Curves
from .samplers.state import Growth, Masses, without_unused
from .weights import Weights


def attach_by_shapes(
    n: int,
    m: int,
    *,
    given: int,
    eta: float,
    own: Floats,
    kernel: Curve | None = None,
    rng: np.random.Generator,
) -> Ints:
    """The m distinct targets of each vertex from `given` on, in one flat array.

    A vertex that newcomers have given k links weighs ``own[v] + eta * k``, or else
    ``kernel(k)``. At least m of the given vertices must have a positive weight.
    """
    if n <= given:
        return np.empty(0, np.int32)
    first = np.append(np.arange(given), given + m * np.arange(n - given + 1))
    target = np.zeros(first[-1], np.int32)
    target[:given] = -1
    step, weights = np.arange(1 - given, n + 1 - given).clip(0), Weights(eta, 1.0)
    own = np.asarray(own, float) if kernel is None else np.ones(n)
    growth = Growth(
        Links(target, first), step, given, True, weights, None, rng,
        Curves(checked_pull(kernel, None, None), weights, step),
        masses=Masses(np.full(len(target), float(eta)), own, np.empty(0)),
        is_plain_tree=m == 1,
    )  # fmt: skip
    RULE.attach(growth)
    return without_unused(growth).parent[given:]
