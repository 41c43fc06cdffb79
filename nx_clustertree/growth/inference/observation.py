"""Which part of a user's graphs a model is asked to explain, and with which masses."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, get_args

import numpy as np

from ...core import checks
from ...core.checks import ParameterError
from ...core.records import is_ours, recorded_m
from ...core.types import Array, Floats
from ...fitting.likelihood import Likelihood
from ...masses.laws import law_from_record
from ...trees.network import AnyGraph, Network, as_network
from ..history import History
from ..model import MassMode
from ..provenance import initial_size
from ..pull import Pull
from ..rule import Rule
from ..rules.forest import RESTAURANT
from ..stored import fitness_of
from .attachments import Attachments
from .choices import by_shapes
from .masses import CarriedMasses
from .timing import arrival_in, check_node_order, shared_unit

Graphs: TypeAlias = AnyGraph | list[Any] | tuple[Any, ...]


@dataclass(frozen=True)
class Observation:
    """Some graphs that share one model. The lists have an entry for each."""

    rule: Rule
    histories: list[History]
    fitness: list[Floats | None]
    mass_mode: str
    is_network: bool
    """If so, each newcomer's number of links is given, and so are the roots."""
    is_list: bool
    unit: str | None
    """numpy's name for the length of a step, if the steps were given as times."""

    def about(self, index: int) -> Any:
        return _naming(index, self.is_list)

    @property
    def has_fitness(self) -> bool:
        return any(values is not None for values in self.fitness)

    @property
    def is_possible(self) -> bool:
        return self.is_network or not any(each.fault for each in self.histories)

    @property
    def allows_zero_beta(self) -> bool:
        starts = (h.tree.target[: h.tree.first[h.given]] for h in self.histories)
        return all(map(self.rule.allows_zero_beta, starts))

    @cached_property
    def ties(self) -> tuple[int, int]:
        """How many links join two vertices of one step, and how many links there are.

        Those of an initial graph that a generator recorded are left out.
        """
        tied = links = 0
        for history in self.histories:
            tree = history.tree
            first = tree.first[history.given] if "initial_graph" in tree.graph else 0
            tied += int(history.is_tied_link[first:].sum())
            links += int((tree.target[first:] >= 0).sum())
        return tied, links

    def check_times(self) -> None:
        """Refuse times that tie most links, unless those are just a given start."""
        tied, links = self.ties
        for index, history in enumerate(self.histories if tied > links / 2 else []):
            first = history.given if history.is_new.any() else 0
            if history.is_tied[first:].any():
                with self.about(index):
                    raise ParameterError(
                        f"the times are too coarse, since {tied:,} of the {links:,} "
                        "links join a vertex to a parent of the same time, as that of "
                        f"{history.tree.name(history.is_tied.argmax())} does. Use "
                        "finer times, or none: without a 'step', vertices arrive one "
                        "by one in their order"
                    )

    def by_shapes(self, redrawn: bool) -> Likelihood:
        pairs = zip(self.histories, self.fitness, strict=True)
        each = [by_shapes(h, f, redrawn) for h, f in pairs if len(h.tree)]
        return Likelihood.pooled(each)

    @cached_property
    def attachments(self) -> Attachments:
        return Attachments(self.histories, self.fitness)

    def carried_masses(self) -> Iterator[tuple[int, CarriedMasses]]:
        for index, history in enumerate(self.histories):
            if len(history.tree):
                with self.about(index):
                    masses = CarriedMasses(history, self.fitness[index])
                yield index, masses


@contextmanager
def _naming(index: int, is_list: bool) -> Iterator[None]:
    """Make errors say which graph of a list they are about."""
    try:
        yield
    except ParameterError as error:
        if is_list:
            error.args = (f"G[{index}]: {error}",)
        raise


def recorded_parts(graph: Mapping[str, Any]) -> list[str]:
    """Which of a kernel, aging and a root weight a generator recorded."""
    return [name for name in Pull._fields if name in graph and is_ours(graph)]


def check_request(rule: Rule, mass_mode: Any, parts: list[str]) -> None:
    """The checks that need no graph. `parts` names the wanted ones of a `Pull`."""
    if rule.history_class is None:
        raise checks.refuse("model", "a rule that has a likelihood", rule.name)
    if mass_mode is not None:
        checks.choice("mass_mode", mass_mode, get_args(MassMode))
    if parts and not rule.all_are_eligible:
        raise ParameterError(
            f"model={rule.name!r} has no {parts[0]}: use model='free' or 'forest'"
        )


def observe(
    G: Graphs, rule: Rule, model: Any, mass_mode: str | None, parts: list[str]
) -> Observation:
    is_list = isinstance(G, list | tuple)
    if not (graphs := G if isinstance(G, list | tuple) else [G]):
        raise checks.refuse("G", "a graph, or a list of at least one", G)
    trees, histories, fitness, modes = [], [], [], []
    for index, graph in enumerate(graphs):
        with _naming(index, is_list):
            trees.append(_network(graph, rule))
    unit = shared_unit(trees, ages := "aging" in parts)
    for index, tree in enumerate(trees):
        with _naming(index, is_list):
            histories.append(_history(tree, rule, mass_mode, unit, ages))
            fitness.append(fitness_of(tree))
    is_network = rule.scores_networks and any(
        _has_given_counts(history, rule, model) for history in histories
    )
    is_plain = not (is_network or parts)
    for index, history in enumerate(histories):
        with _naming(index, is_list):
            if not is_plain:
                check_node_order(graphs[index], history.tree)
            modes.append(_checked_mode(history, mass_mode, mean_only=not is_plain))
            if modes[index] != modes[0]:
                raise ParameterError(
                    f"its mass_mode is {modes[index]!r} and that of G[0] is "
                    f"{modes[0]!r}: fit them apart, or pass mass_mode='mean'"
                )
    return Observation(rule, histories, fitness, modes[0], is_network, is_list, unit)


def _network(G: AnyGraph, rule: Rule) -> Network:
    tree = as_network(G)
    if not (tree.is_forest or rule.scores_networks):
        raise ParameterError(
            f"{tree.name(tree.out_degree.argmax())} has several links, and "
            f"{rule.name} networks have no likelihood here. Only model='free' scores "
            "networks, and it is another model"
        )
    return tree


def _history(
    tree: Network, rule: Rule, mass_mode: str | None, unit: str | None, ages: bool
) -> History:
    step, given = _steps_and_given(tree, arrival_in(unit, tree), mass_mode)
    if ages and len(step):
        if step.dtype.kind != "i" or int(step[-1]) - int(step[0]) >= 2**62:
            raise ParameterError(
                "aging counts ages in steps, so each 'step' must be a whole number "
                "within 2**62 of the rest: give from_table the times and a resolution"
            )
        step = step.astype(np.int64)
    return rule.history(tree, step, given)


def _has_given_counts(history: History, rule: Rule, model: Any) -> bool:
    """A forest is a network too, if the network generator is to explain its roots."""
    tree = history.tree
    is_named = str(getattr(model, "__name__", model)) == rule.network_name
    return not tree.is_forest or (
        (is_named or bool(recorded_m(tree.graph)))
        and bool((tree.target[history.given :] < 0).any())
    )


def _steps_and_given(
    tree: Network, step: Array, mass_mode: str | None
) -> tuple[Array, int]:
    """The steps, and how many vertices came before those that the model grew."""
    if "initial_graph" in tree.graph:
        size = initial_size(tree)
        if size is not None and size < len(tree):
            return step, size
        if mass_mode != "mean":
            why = "all of G is" if size else "an unknown part of G is"
            raise ParameterError(
                f"{why} an initial_graph, which the recorded model did not grow and "
                "its masses did not steer: mass_mode='mean' scores all that came after "
                "the first step, without them"
            )
        if len(tree) and step[0] == step[-1]:  # the initial graph had no steps
            step = tree.one_per_step()
    return step, int(np.count_nonzero(step == step[:1]))


def _checked_mode(history: History, mass_mode: str | None, mean_only: bool) -> str:
    """The mass mode to score in, once G's record is seen to have a likelihood in it."""
    graph, recorded = history.tree.graph, history.tree.graph.get("mass_mode")
    is_constant = (
        graph.get("planting") == "constant" or graph.get("model") == RESTAURANT
    )
    if mass_mode is not None:
        mode = mass_mode
    elif recorded is not None:
        mode = checks.choice("G.graph['mass_mode']", recorded, get_args(MassMode))
    elif is_constant or "cluster_mass" not in history.tree.vertex_data:
        mode = "mean"
    else:
        raise ParameterError(
            "G carries masses but no record of how they were used, as after a GEXF "
            "file: pass the mass_mode that grew it. 'intrinsic' and 'redrawn' are for "
            "gamma masses only, and 'mean' leaves them out"
        )

    if graph.get("leaf_choice") == "uniform" and mass_mode != "mean":
        raise ParameterError(
            "G was grown with leaf_choice='uniform', so its masses steered nothing: "
            "mass_mode='mean' scores its choices alone, and compares them with uniform "
            "attachment"
        )
    if mode != "mean" and (mean_only or recorded_parts(graph)):
        has = "G was grown with" if mode == recorded else "you passed"
        raise ParameterError(
            "networks, kernels, aging and root weights are scored with mean masses "
            f"only, and {has} mass_mode={mode!r}: pass mass_mode='mean', but beware "
            "that intrinsic masses then pass for aging, with a power of about 0.2"
        )
    if is_constant and (mass_mode is None or mode == "intrinsic"):
        raise ParameterError(
            "G was grown with planting='constant', which has no likelihood here: "
            "mass_mode='mean' scores it under per-vertex planting, another model"
        )
    if mode == "intrinsic" and recorded not in (None, mode):
        raise ParameterError(
            f"G was grown with mass_mode={recorded!r}, so the masses that it carries "
            "steered nothing: use that mode, or mass_mode='mean'"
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
