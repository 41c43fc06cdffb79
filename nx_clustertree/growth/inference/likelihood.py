"""The likelihood of a growth model."""

from __future__ import annotations

import math
from typing import TypeAlias

from ...core import checks
from ...core.checks import ParameterError
from ...core.types import Floats
from ...masses.laws import law_from_record
from ...trees.rooted import AnyTree, Rooted
from ..model import (
    DEFAULT_BETA,
    MASS_MODES,
    RESTAURANT,
    growth_model,
)
from ..provenance import fitness_of
from .history import History
from .leaf import TITLES, history_of
from .masses import MassLikelihood, lost_error
from .shapes import ShapeLikelihood

Likelihood: TypeAlias = ShapeLikelihood | MassLikelihood


def growth_log_likelihood(
    G: AnyTree,
    model: str,
    *,
    eta: float = 1.0,
    beta: float | None = None,
    delta: float | None = None,
    mass_mode: str | None = None,
) -> float:
    """The log probability that a growth model makes the choices seen in a tree.

    It is conditional on the wave sizes and on the vertices of the first step, and
    uses the ``fitness`` attributes if there are any.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest. Vertices that share a ``step`` form a wave. Without steps
        they arrive one by one, in node order.
    model : {"free", "leaf", "forest"}
        The rule of `cluster_free_tree`, `cluster_leaf_tree`, or `affine_forest` with
        per-vertex planting.
    eta, beta, delta : float, optional
        As in that generator, with its defaults.
    mass_mode : {"mean", "redrawn", "intrinsic"}, optional
        By default the mode that ``G.graph`` records, or else "mean". Redrawn gamma
        masses are integrated out. "intrinsic" gives the joint density of the choices
        and the gamma masses that G carries, which is not comparable with the others.

    Returns
    -------
    float
        −inf if the model cannot have grown `G`.

    Raises
    ------
    ParameterError
        If an argument is out of range; if ``G.graph`` records a setting with no exact
        likelihood here (constant planting, or a law other than gamma, unless it
        is stable, redrawn, and has no waves); or if an
        intrinsic mass is missing or has been lost to rounding.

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
    rule = checks.choice("model", model, TITLES)
    if delta is not None and rule != "forest":
        raise checks.refuse("delta", "None unless model is 'forest'", delta)
    beta = DEFAULT_BETA[rule] if beta is None else beta
    shapes = growth_model(rule, eta=eta, beta=beta, delta=delta)
    history = history_of(Rooted(G), rule)
    mode = checked_mode(history, mass_mode)
    if shapes.beta == 0 and not allows_zero_beta(history):
        allowed = "positive unless the first step has an edge (only a star could grow)"
        raise checks.refuse("beta", allowed, beta)
    if history.fault:
        return -math.inf
    if not len(history.tree):
        return 0.0
    likelihood = likelihood_of(history, fitness_of(history.tree), mode)
    return likelihood(shapes.eta, shapes.own, shapes.planting_shape)


def likelihood_of(history: History, fitness: Floats | None, mode: str) -> Likelihood:
    if mode != "intrinsic":
        return ShapeLikelihood(history, fitness, redrawn=mode == "redrawn")
    likelihood = MassLikelihood(history, fitness)
    if likelihood.lost_count:
        raise lost_error(likelihood.first_lost)
    return likelihood


def allows_zero_beta(history: History) -> bool:
    has_edge = bool((history.tree.parent[: history.born] >= 0).any())
    return history.rule == "leaf" or (history.rule == "free" and has_edge)


def checked_mode(history: History, mass_mode: str | None) -> str:
    """The mass mode to score in, once G's record is seen to have a likelihood in it."""
    graph = history.tree.graph
    if mass_mode is None:
        name, mode = "G.graph['mass_mode']", graph.get("mass_mode", "mean")
    else:
        name, mode = "mass_mode", mass_mode
    mode = checks.choice(name, mode, MASS_MODES)

    is_constant = (
        graph.get("planting") == "constant" or graph.get("model") == RESTAURANT
    )
    if is_constant and (mass_mode is None or mode == "intrinsic"):
        raise ParameterError(
            "G was grown with planting='constant', which has no likelihood here: "
            "mass_mode='mean' scores it under per-vertex planting, another model"
        )
    if mode != "mean":
        law = law_from_record(graph.get("law", "gamma"))
        # One at a time, picks from any closed law go by the shapes.
        as_mean = mode == "redrawn" and law.is_closed and not history.has_waves
        if law.name != "gamma" and not as_mean:
            raise ParameterError(
                f"G was grown with law={law.name}, and {mode} masses have an exact "
                "likelihood here only if they are gamma: mass_mode='mean' scores it "
                "under mean masses, another model"
            )
    return mode
