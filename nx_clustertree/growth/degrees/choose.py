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
from ...trees.graph_arrays import GraphArrays
from ...trees.network import AnyGraph, Network, as_network
from ..model import GrowthModel
from ..provenance import model_from_record, recorded_model
from ..pull import Aging, PowerKernel, Pull
from ..rules import as_rule
from ..rules.forest import chinese_restaurant_forest
from ..stored import fitness_of
from ..weights import Weights
from .fitness import FitnessLaw
from .intrinsic import IntrinsicLaw
from .kernel import KernelLaw
from .law import DegreeLaw, unknown
from .mean import MeanLaw

_NOT_OF_THE_MODEL = {"n", "create_using", "seed", "initial_graph"}
_LISTED_M = "a list of m, which does not say how many links later vertices make"


def degree_law(G: AnyGraph | Callable[..., Any] | str, **parameters: Any) -> DegreeLaw:
    """The limiting distribution of a vertex's in-degree, as the graph grows.

    A law is known for `cluster_free_tree`, for `cluster_free_graph` with one m for all,
    and for `affine_forest` with planting per vertex, when the masses are

    - "mean";
    - "redrawn" gamma, or "redrawn" stable with one vertex per step; or
    - "intrinsic" gamma.

    In the first two cases there may also be a `kernel` that is at most linear, or else,
    outside a forest, a bounded distribution of fitness. Those, and intrinsic masses,
    are computed to a relative 1e-6 or better at every k. The rest is in closed form.

    Parameters
    ----------
    G : graph, generator or str
        A tree or network from one of the generators, or the generator, or its name.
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
    >>> L = nxc.degree_law("free", m=3, mass_mode="mean", kernel=lambda k: k**0.5 + 1)
    >>> L.pmf([0, 1, 2]).round(4), L.mean()
    (array([0.4196, 0.1541, 0.0982]), 3.0)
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
            "G is a graph, which records its own model: leave out "
            f"{', '.join(parameters)} or pass a generator"
        )
    return _of_graph(as_network(G))


def _of_generator(model: Any, parameters: dict[str, Any]) -> DegreeLaw:
    generator = _generator(model, "m" in parameters)
    allowed = inspect.signature(generator).parameters.keys() - _NOT_OF_THE_MODEL
    for name in parameters:
        if name != "m":  # a tree generator refuses it with better advice
            checks.choice("each parameter of the model", name, sorted(allowed))
    if "m" in allowed:
        if "m" not in parameters:
            raise ParameterError(f"{generator.__name__} needs m: pass, say, m=2")
        if checks.as_floats("m", parameters["m"]).ndim:
            raise unknown(_LISTED_M)
    fitness = parameters.get("fitness")
    if fitness is not None and not scipy_laws.is_distribution(fitness):
        raise unknown("fitness that is not a distribution")
    graph = generator(0, create_using=GraphArrays, **parameters).graph
    _refuse_unknown_parts(graph)
    if fitness is not None:
        fitness = scipy_laws.as_distribution("fitness", fitness)
    graph.pop("kernel", None)  # a function cannot be rebuilt from its record
    pull = Pull(kernel=parameters.get("kernel"))
    return _of_model(model_from_record(graph)._replace(pull=pull), graph, fitness)


def _generator(model: Any, has_m: bool) -> Callable[..., Any]:
    if model is dirichlet_diffusion_tree:
        raise unknown("a diffusion tree")
    if model is chinese_restaurant_forest:
        return model
    generators = as_rule("G", model).generators
    name = getattr(model, "__name__", model)
    named = (generator for generator in generators if generator.__name__ == name)
    return next(named, generators[-1 if has_m else 0])


def _of_graph(network: Network) -> DegreeLaw:
    graph = network.graph
    if graph.get("model") == dirichlet_diffusion_tree.__name__:
        raise unknown("a diffusion tree")
    _refuse_unknown_parts(graph)
    if graph.get("kernel") == records.CUSTOM:
        raise ParameterError(
            "G was grown with a function as its kernel, which G.graph cannot keep: "
            "pass the generator and its arguments, as in degree_law('free', kernel=...)"
        )
    model, values, fitness = recorded_model(network), fitness_of(network), None
    if values is not None or "fitness" in graph:
        record = graph.get("fitness", records.CUSTOM)
        if record == records.CUSTOM:
            raise unknown("fitness that G does not record as a named distribution")
        fitness = scipy_laws.rebuild("fitness", record)
        if values is not None and (values > fitness.support()[1]).any():
            raise unknown(f"vertices that are fitter than {record} allows")
    return _of_model(model, graph, fitness)


def _refuse_unknown_parts(graph: Mapping[str, Any]) -> None:
    """Refuse what the record alone rules out, even if it cannot be rebuilt."""
    if not records.is_ours(graph):
        return
    if graph.get("aging") not in (None, Pull(aging=Aging()).record()["aging"]):
        raise unknown("aging")
    if "root_weight" in graph:
        raise unknown("a root_weight")
    if records.recorded_m(graph) == records.CUSTOM:
        raise unknown(_LISTED_M)
    if "arrivals" in graph:
        raise unknown("listed arrivals, which do not say how waves go on")


def _of_model(
    model: GrowthModel, graph: Mapping[str, Any], fitness: Distribution | None
) -> DegreeLaw:
    if not model.rule.has_degree_law:
        raise unknown(f"{model.rule.name} attachment")
    weights, m = model.weights, records.recorded_m(graph)
    m = 1 if m is None else checks.whole("G.graph['m']", m, 1)
    if weights.planting_kind == "constant":
        raise unknown("a forest with one constant planting mass")
    if weights.own == 0:
        raise unknown("beta=0")
    mode, law = model.mass_mode, model.law
    if mode != "mean" and law != Gamma():
        if mode == "intrinsic" or not law.is_closed:
            raise unknown(f"{mode} masses with law={law.name}")
        if "rate" in graph:
            raise unknown(f"redrawn masses with law={law.name} that arrive in waves")
    if (kernel := model.pull.kernel) is not None:
        if mode == "intrinsic":
            raise unknown("a kernel with intrinsic masses (mass_mode='mean' has one)")
        if fitness is not None:
            raise unknown("a kernel with fitness")
        # A user's function may change between calls, so its law is not kept.
        make = _with_kernel if isinstance(kernel, PowerKernel) else KernelLaw
        return make(weights, m, kernel)
    if fitness is None:
        return _plain(weights, m, mode == "intrinsic")
    if mode == "intrinsic" or model.rule.plants:
        raise unknown("fitness with intrinsic masses, or in a forest")
    if fitness.support()[1] == math.inf:
        raise unknown("unbounded fitness")
    return FitnessLaw(weights, m, fitness)


@lru_cache(maxsize=64)
def _plain(weights: Weights, m: int, intrinsic: bool) -> DegreeLaw:
    return (IntrinsicLaw if intrinsic else MeanLaw)(weights, m)


_with_kernel: Callable[..., DegreeLaw] = lru_cache(maxsize=16)(KernelLaw)
