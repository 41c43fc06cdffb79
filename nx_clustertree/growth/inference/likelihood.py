"""The likelihood of a growth model."""

import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from ...core import checks
from ...core.runtime import allows_underflow
from ..model import MassMode, growth_model
from ..pull import Curve, checked_pull
from ..rules import as_rule
from .masses import lost_error
from .observation import Graphs, check_request, observe

Model: TypeAlias = (
    Literal["free", "leaf", "forest"]
    | Literal["cluster_free_tree", "cluster_leaf_tree", "affine_forest"]
    | Literal["cluster_free_graph", "cluster_leaf_graph"]
    | Callable[..., Any]
)


@allows_underflow
def growth_log_likelihood(
    G: Graphs,
    model: Model,
    *,
    eta: float = 1.0,
    beta: float | None = None,
    delta: float | None = None,
    mass_mode: MassMode | None = None,
    kernel: Curve | None = None,
    aging: Curve | None = None,
    root_weight: float | None = None,
) -> float:
    """The log probability that a growth model makes the choices seen in a graph.

    It is conditional on the wave sizes and on the vertices of the first step, or on the
    whole ``initial_graph`` of a tree that grew from one. It uses the ``fitness``
    attributes if there are any. Under the free and forest rules, a link between two
    vertices of one step counts towards later degrees, but its target is not scored.
    In a network each newcomer's number of links is given, and their order is unknown.

    Parameters
    ----------
    G : networkx graph, TreeArrays or GraphArrays, or a list of them
        Any tree or forest, or under the free rule any acyclic network. Vertices that
        share a ``step`` form a wave. Without steps they arrive one by one, in order of
        birth: by integer label, or else in node order. A network or one of the three
        parts below is refused if that order puts a vertex before one it links to.
        The graphs of a list are independent, so their scores add.
    model : {"free", "leaf", "forest"}, or a generator or its name
        The rule of `cluster_free_tree`, `cluster_leaf_tree`, or `affine_forest` with
        per-vertex planting.
    eta, beta, delta : float, optional
        As in that generator, with its defaults.
    mass_mode : {"mean", "redrawn", "intrinsic"}, optional
        By default the mode that ``G.graph`` records, or "mean" if G has no masses.
        Redrawn gamma masses are integrated out. "intrinsic" gives the joint density of
        the choices and the gamma masses that G carries, which is not comparable with
        the others. Networks and the three parts below need "mean".
    kernel, aging, root_weight : optional
        As in `cluster_free_tree`, under the free and forest rules. Ages count the
        steps, empty ones too. If the steps are datetimes or timedeltas, ages are in the
        longest of days, hours, minutes, seconds and their thousandths in which all of
        them are whole, throughout a list. `Aging` takes time about linear in the size
        of G. Any other function is summed term by term, and G may then span 10⁷ steps.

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

    With two links, vertex 3 picks 0 and 1 with probability 7/12:

    >>> G = nx.DiGraph([(1, 0), (2, 0), (2, 1), (3, 0), (3, 1)])
    >>> print(f"{12 * np.exp(nxc.growth_log_likelihood(G, 'free')):.3f}")
    7.000
    """
    rule, pull = as_rule("model", model), checked_pull(kernel, aging, root_weight)
    check_request(rule, mass_mode, parts := list(pull.record()))
    if delta is not None and not rule.plants:
        raise checks.refuse("delta", "None unless model is 'forest'", delta)
    beta = rule.default_beta if beta is None else beta
    weights = growth_model(rule, eta=eta, beta=beta, delta=delta).weights
    if weights.own == 0 and parts:
        raise checks.refuse("beta", f"positive if {parts[0]} is given", beta)
    seen = observe(G, rule, model, mass_mode, parts)
    if weights.own == 0 and not seen.allows_zero_beta:
        allowed = "positive unless the first step has an edge (only a star could grow)"
        raise checks.refuse("beta", allowed, beta)
    if not seen.is_possible:
        return -math.inf
    seen.check_times()
    if not any(len(history.tree) for history in seen.histories):
        return 0.0
    if parts or seen.is_network:
        return seen.attachments.score(weights, pull)[0]
    if seen.mass_mode != "intrinsic":
        return seen.by_shapes(redrawn=seen.mass_mode == "redrawn")(weights)
    total = 0.0
    for index, masses in seen.carried_masses():
        for kind, vertices in masses.lost:
            with seen.about(index):
                raise lost_error(masses.name(kind, vertices[0]))
        total += masses.likelihood(weights)
    return total
