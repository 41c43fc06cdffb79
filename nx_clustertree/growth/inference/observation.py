"""Which part of a user's tree a model is asked to explain, and with which masses."""

from typing import Any, NamedTuple, get_args

import numpy as np

from ...core import checks
from ...core.checks import ParameterError
from ...core.types import Array, Floats
from ...masses.laws import law_from_record
from ...trees.rooted import AnyTree, Rooted
from ..history import History
from ..model import MassMode
from ..provenance import initial_size
from ..rule import Rule
from ..rules import as_rule
from ..rules.forest import RESTAURANT
from ..stored import fitness_of


class Observation(NamedTuple):
    rule: Rule
    history: History
    mass_mode: str
    fitness: Floats | None

    @property
    def allows_zero_beta(self) -> bool:
        return self.rule.allows_zero_beta(
            self.history.tree.parent[: self.history.given]
        )

    @property
    def ties(self) -> tuple[int, int]:
        """How many links join two vertices of one step, and how many links there are.

        Those of an initial graph that a generator recorded are left out.
        """
        history = self.history
        first = history.given if "initial_graph" in history.tree.graph else 0
        return int(history.is_tied[first:].sum()), int(
            (history.tree.parent[first:] >= 0).sum()
        )

    def check_times(self) -> None:
        """Refuse times that tie most links, unless those are just a given start."""
        history, (tied, links) = self.history, self.ties
        is_a_start = history.is_new.any() and not history.is_tied[history.given :].any()
        if tied > links / 2 and not is_a_start:
            raise ParameterError(
                f"the times are too coarse, since {tied:,} of the {links:,} links join "
                "a vertex to a parent of the same time, as that of "
                f"{history.tree.name(history.is_tied.argmax())} does. Use finer times, "
                "or none: without a 'step', vertices arrive one by one in their order"
            )


def observe(G: AnyTree, model: Any, mass_mode: str | None) -> Observation:
    rule, tree = as_rule("model", model), Rooted(G)
    if rule.history_class is None:
        raise checks.refuse("model", "a rule that has a likelihood", model)
    history = rule.history(tree, *_steps_and_given(tree, mass_mode))
    return Observation(
        rule, history, _checked_mode(history, mass_mode), fitness_of(tree)
    )


def _steps_and_given(tree: Rooted, mass_mode: str | None) -> tuple[Array, int]:
    """The steps, and how many vertices came before those that the model grew."""
    step = tree.arrival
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


def _checked_mode(history: History, mass_mode: str | None) -> str:
    """The mass mode to score in, once G's record is seen to have a likelihood in it."""
    graph, recorded = history.tree.graph, history.tree.graph.get("mass_mode")
    is_constant = (
        graph.get("planting") == "constant" or graph.get("model") == RESTAURANT
    )
    if mass_mode is not None:
        mode = checks.choice("mass_mode", mass_mode, get_args(MassMode))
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
