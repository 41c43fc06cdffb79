"""Which degree law, if any, belongs to a model."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from ...core import checks, records
from ...core.checks import ParameterError
from ...diffusion.generator import dirichlet_diffusion_tree
from ...masses import scipy_laws
from ...masses.distribution import Distribution
from ...masses.laws import Gamma
from ...trees.arrays import TreeArrays
from ...trees.rooted import AnyTree, Rooted
from ..model import GrowthModel
from ..provenance import model_from_record, recorded_model
from ..rules import as_rule
from ..rules.forest import chinese_restaurant_forest
from ..stored import fitness_of
from ..weights import Weights
from .fitness import FitnessLaw
from .intrinsic import IntrinsicLaw
from .law import DegreeLaw

_NOT_OF_THE_MODEL = {"n", "create_using", "seed", "initial_graph"}


def degree_law(G: AnyTree | Callable[..., Any] | str, **parameters: Any) -> DegreeLaw:
    """The limiting distribution of a vertex's in-degree, as the tree grows.

    A law is known for `cluster_free_tree`, and for `affine_forest` with planting per
    vertex, when the masses are

    - "mean";
    - "redrawn" gamma, or "redrawn" stable with one vertex per step; or
    - "intrinsic" gamma.

    In the first two cases a free tree may also have a bounded distribution of fitness.
    The first two are in closed form. Intrinsic masses and fitness are computed by
    quadrature, to a relative 1e-6 or better at every k.

    Parameters
    ----------
    G : tree, generator or str
        A tree from one of the generators, or the generator itself, or its name.
    **parameters
        With a generator, the arguments that define its model.

    Returns
    -------
    DegreeLaw

    Raises
    ------
    ParameterError
        If no law is known for the model, or `G` does not record one that it fits.

    See Also
    --------
    plot_degree_law, ensemble

    Examples
    --------
    >>> L = nxc.degree_law(nxc.cluster_free_tree, mass_mode="mean")
    >>> L.pmf([0, 1, 2]).round(4), L.exponent
    (array([0.6667, 0.1667, 0.0667]), 3.0)
    >>> nxc.degree_law(nxc.cluster_free_tree(100, seed=1)).pmf([0, 1, 2]).round(3)
    array([0.723, 0.133, 0.053])
    """
    if hasattr(G, "simulate"):
        raise ParameterError(
            "G is a fit: pass its generator, as in "
            "degree_law(nxc.cluster_free_tree, **fit.params)"
        )
    if callable(G) or isinstance(G, str):
        return _of_generator(G, parameters)
    if parameters:
        raise ParameterError(
            "G is a tree, which records its own model: leave out "
            f"{', '.join(parameters)} or pass a generator"
        )
    return _of_tree(Rooted(G))


def _of_generator(model: Any, parameters: dict[str, Any]) -> DegreeLaw:
    if model is dirichlet_diffusion_tree:
        raise _unknown("a diffusion tree")
    is_restaurant = model is chinese_restaurant_forest
    generator = model if is_restaurant else as_rule("G", model).generator
    allowed = inspect.signature(generator).parameters.keys() - _NOT_OF_THE_MODEL
    for name in parameters:
        checks.choice("each parameter of the model", name, sorted(allowed))
    fitness = parameters.get("fitness")
    if fitness is not None and not scipy_laws.is_distribution(fitness):
        raise _unknown("fitness that is not a distribution")
    graph = generator(0, create_using=TreeArrays, **parameters).graph
    if fitness is not None:
        fitness = scipy_laws.as_distribution("fitness", fitness)
    return _of_model(model_from_record(graph), graph, fitness)


def _of_tree(tree: Rooted) -> DegreeLaw:
    if tree.graph.get("model") == dirichlet_diffusion_tree.__name__:
        raise _unknown("a diffusion tree")
    model, values, fitness = recorded_model(tree), fitness_of(tree), None
    if values is not None or "fitness" in tree.graph:
        record = tree.graph.get("fitness", records.CUSTOM)
        if record == records.CUSTOM:
            raise _unknown("fitness that G does not record as a named distribution")
        fitness = scipy_laws.rebuild("fitness", record)
        if values is not None and (values > fitness.support()[1]).any():
            raise _unknown(f"vertices that are fitter than {record} allows")
    return _of_model(model, tree.graph, fitness)


def _of_model(
    model: GrowthModel, graph: Mapping[str, Any], fitness: Distribution | None
) -> DegreeLaw:
    if not model.rule.has_degree_law:
        raise _unknown(f"{model.rule.name} attachment")
    weights = model.weights
    if weights.planting_kind == "constant":
        raise _unknown("a forest with one constant planting mass")
    if weights.own == 0:
        raise _unknown("beta=0")
    if "arrivals" in graph:
        raise _unknown("listed arrivals, which do not say how waves go on")
    mode, law = model.mass_mode, model.law
    if mode != "mean" and law != Gamma():
        if mode == "intrinsic" or not law.is_closed:
            raise _unknown(f"{mode} masses with law={law.name}")
        if "rate" in graph:
            raise _unknown(f"redrawn masses with law={law.name} that arrive in waves")
    if fitness is None:
        return _without_fitness(weights, mode == "intrinsic")
    if mode == "intrinsic" or model.rule.plants:
        raise _unknown("fitness with intrinsic masses, or in a forest")
    if fitness.support()[1] == math.inf:
        raise _unknown("unbounded fitness")
    return FitnessLaw(weights, fitness)


@lru_cache(maxsize=64)
def _without_fitness(weights: Weights, intrinsic: bool) -> DegreeLaw:
    return (IntrinsicLaw if intrinsic else DegreeLaw)(weights)


def _unknown(what: str) -> ParameterError:
    return ParameterError(
        f"no limiting degree law is known for {what}: estimate it by simulation, "
        "for example from the in-degrees of trees grown with nxc.ensemble"
    )
