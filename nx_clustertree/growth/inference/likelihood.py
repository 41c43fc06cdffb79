"""The likelihood of a growth model."""

import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from ...core import checks
from ...core.runtime import allows_underflow
from ...trees.rooted import AnyTree
from ..model import MassMode, growth_model
from .choices import by_shapes
from .masses import CarriedMasses, lost_error
from .observation import observe

Model: TypeAlias = (
    Literal["free", "leaf", "forest"]
    | Literal["cluster_free_tree", "cluster_leaf_tree", "affine_forest"]
    | Callable[..., Any]
)


@allows_underflow
def growth_log_likelihood(
    G: AnyTree,
    model: Model,
    *,
    eta: float = 1.0,
    beta: float | None = None,
    delta: float | None = None,
    mass_mode: MassMode | None = None,
) -> float:
    """The log probability that a growth model makes the choices seen in a tree.

    It is conditional on the wave sizes and on the vertices of the first step, or on the
    whole ``initial_graph`` of a tree that grew from one. It uses the ``fitness``
    attributes if there are any. Under the free and forest rules, a link between two
    vertices of one step counts towards later degrees, but its target is not scored.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest. Vertices that share a ``step`` form a wave. Without steps
        they arrive one by one, in order of birth.
    model : {"free", "leaf", "forest"}, or a generator or its name
        The rule of `cluster_free_tree`, `cluster_leaf_tree`, or `affine_forest` with
        per-vertex planting.
    eta, beta, delta : float, optional
        As in that generator, with its defaults.
    mass_mode : {"mean", "redrawn", "intrinsic"}, optional
        By default the mode that ``G.graph`` records, or "mean" if G has no masses.
        Redrawn gamma masses are integrated out. "intrinsic" gives the joint density of
        the choices and the gamma masses that G carries, which is not comparable with
        the others.

    Returns
    -------
    float
        −inf if the model cannot have grown `G`.

    Raises
    ------
    ParameterError
        If an argument is out of range; if ``G.graph`` records a setting with no exact
        likelihood here (constant planting, or a law other than gamma, unless it is
        stable, redrawn, and has no waves); if G's masses may not be those that steered
        it, or one is missing or lost to rounding; or if its times are unknown or so
        coarse that most links lie within one step.

    See Also
    --------
    fit_growth

    Examples
    --------
    >>> star = nx.DiGraph([(1, 0), (2, 0), (3, 0)])
    >>> print(f"{np.exp(nxc.growth_log_likelihood(star, 'free')):.3f}")
    0.400
    >>> nxc.growth_log_likelihood(star, "leaf")
    -inf
    """
    seen = observe(G, model, mass_mode)
    rule, history, mode, fitness = seen
    if delta is not None and not rule.plants:
        raise checks.refuse("delta", "None unless model is 'forest'", delta)
    beta = rule.default_beta if beta is None else beta
    weights = growth_model(rule, eta=eta, beta=beta, delta=delta).weights
    if weights.own == 0 and not seen.allows_zero_beta:
        allowed = "positive unless the first step has an edge (only a star could grow)"
        raise checks.refuse("beta", allowed, beta)
    if history.fault:
        return -math.inf
    seen.check_times()
    if not len(history.tree):
        return 0.0
    if mode != "intrinsic":
        return by_shapes(history, fitness, redrawn=mode == "redrawn")(weights)
    masses = CarriedMasses(history, fitness)
    for kind, vertices in masses.lost:
        raise lost_error(masses.name(kind, vertices[0]))
    return masses.likelihood(weights)
