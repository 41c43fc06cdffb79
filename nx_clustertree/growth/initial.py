"""Growing on from a user's ``initial_graph``."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count, filterfalse, islice
from typing import Any

import numpy as np

from ..core import checks, extended, records
from ..core.checks import ParameterError
from ..core.types import Array, Floats, Ints
from ..trees.columns import to_values
from ..trees.links import Listed
from ..trees.network import AnyGraph, as_network
from .model import GrowthModel
from .pull import Pull
from .samplers.state import Masses
from .stored import checked_fitness, link_masses, members_masses, stored_planting

_OUR_ATTRIBUTES = {"mass", "cluster_mass", "planting_mass", "step", "fitness"}
_OPTIONAL_RECORDS = {"rate", "arrivals", "fitness", "leaf_choice", *Pull._fields}
"""If a graph from elsewhere kept these, they would pass for part of the model."""
_OUR_RECORDS = _OPTIONAL_RECORDS | {
    *("model", "n", "eta", "beta", "delta", "planting", "planting_mass"),
    *("law", "mass_mode", "concentration", "initial_graph", "initial_size"),
    *("a", "c", "theta", "divergence", "dim", "sigma"),
}


class InitialGraph:
    """What a new graph inherits from the one that it grows from."""

    def __init__(self, G: AnyGraph, n: int, model: GrowthModel, as_tree: bool) -> None:
        self._tree = tree = as_network(G, "initial_graph", trusts_arrows=not as_tree)
        self._weights, self._as_tree, self.links = model.weights, as_tree, tree.links
        if as_tree and not tree.is_forest:
            raise ParameterError(
                "initial_graph must be a tree or a forest, but this is a network, in "
                f"which {tree.name(tree.out_degree.argmax())} has several links: grow "
                "it with cluster_free_graph or cluster_leaf_graph"
            )
        if not 1 <= len(tree) <= n:
            raise ParameterError(
                f"initial_graph must have from 1 to n = {n:,} vertices, since n counts "
                f"them, not {len(tree):,}"
            )
        step = np.zeros(len(tree), int) if tree.steps is None else tree.steps
        if as_tree and (fault := model.rule.history(tree, step, len(tree)).fault):
            raise ParameterError(
                f"the {model.rule.name} rule cannot grow on, since "
                f"{tree.name(fault.vertex)} {fault.what}"
            )
        if not (good := (step % 1 == 0) & (abs(step) < 2**62)).all():
            name = f"the 'step' of {tree.name(good.argmin())}"
            raise checks.refuse(name, "a whole number below 2**62", step[good.argmin()])
        self.step: Ints = step

    def keep_fitness(
        self, values: Floats | None, listed: bool, n: int
    ) -> Floats | None:
        """Put the graph's own fitness in place of drawn ones; others default to 1."""
        stored = checked_fitness(self._tree, self._tree.optional("fitness"))
        known = np.flatnonzero(~np.isnan(stored))
        if not len(known):
            return values
        if values is None:
            values = np.ones(n)
        elif listed and (differs := values[known] != stored[known]).any():
            v = known[differs.argmax()]
            allowed = f"{stored[v]}, which is stored at {self._tree.name(v)}"
            raise checks.refuse(f"fitness[{v}]", allowed, values[v])
        values[known] = stored[known]
        return values

    def keep_masses(self, masses: Masses, fitness: Floats | None) -> None:
        """Put the masses that the graph carries in place of drawn ones."""
        weights, parent = self._weights, self.links.target
        fitness = None if fitness is None else fitness[: self.links.n]
        mass, cluster_mass = self._link_masses, self._cluster_masses
        members = members_masses(self._tree, mass, cluster_mass)
        with np.errstate(invalid="ignore"):
            own = np.where(cluster_mass == members, 0.0, cluster_mass - members)
        _overwrite(masses.member, mass, weights.of_members(parent, fitness))
        _overwrite(masses.own, np.maximum(own, 0.0), weights.of_own_masses(fitness))
        if weights.planting_kind is not None:
            planting = stored_planting(self._tree, weights)
            _overwrite(masses.planting, planting, weights.of_planting_masses(fitness))

    def keep_cluster_masses(self, cluster_mass: Floats, parent: Ints) -> None:
        """Spare the clusters that have not changed the rounding of a new sum."""
        given, old = self.links.n, self.links.target
        changed = np.isnan(stored := self._cluster_masses)
        for above in old[np.isnan(self._link_masses)], parent[len(old) :]:
            changed[above[(above >= 0) & (above < given)]] = True
        cluster_mass[:given][~changed] = stored[~changed]

    def extend(self, grown: Listed) -> Listed:
        """Give the grown graph this one's labels and other attributes."""
        tree, n, is_ours = self._tree, grown.links.n, records.is_ours(self._tree.graph)
        vertex_data = {
            name: _padded(tree.column(name), n)
            for name in tree.vertex_data
            if name not in _OUR_ATTRIBUTES
        }
        was_network = records.recorded_m(tree.graph) is not None
        renewed = {"mass"} if grown.link_data or was_network else ()
        link_data = {
            name: _padded(tree.column(name, edge=True), len(grown.links.target))
            for name in tree.edge_data
            if name not in renewed
        }
        ours = _OUR_RECORDS if is_ours else _OPTIONAL_RECORDS
        ours = ours | {"m"} if was_network else ours
        graph: Mapping[str, Any] = {
            **{key: value for key, value in tree.graph.items() if key not in ours},
            **grown.graph,
            "initial_graph": records.CUSTOM,
            "initial_size": len(tree),
        }
        vertex_data = {**grown.vertex_data, **vertex_data}
        link_data = {**grown.link_data, **link_data}
        return Listed(grown.links, self._labels(n), vertex_data, link_data, graph)

    def _labels(self, n: int) -> Sequence[Any]:
        old = self._tree.labels
        if isinstance(old, range):
            return range(n)
        unused = filterfalse(set(old).__contains__, count(len(old)))
        return [*old, *islice(unused, n - len(old))]

    @cached_property
    def _link_masses(self) -> Floats:
        return self._tree.optional("mass") if self._as_tree else link_masses(self._tree)

    @cached_property
    def _cluster_masses(self) -> Floats:
        """The stored ones, or all missing if their own masses cannot carry over.

        In a pruned tree those would include the masses of the children that have gone.
        """
        tree, record = self._tree, self._tree.graph
        if records.is_ours(record) and "mass_mode" in record:
            had_own = record.get("beta") != 0
            if record.get("n") != len(tree) or had_own != (self._weights.own > 0):
                return np.full(len(tree), np.nan)
        return tree.optional("cluster_mass")


def _overwrite(masses: Floats, stored: Floats, shapes: Floats | float) -> None:
    known = ~np.isnan(stored)
    masses[: len(stored)][known] = extended.from_floats(stored, shapes)[known]


def _padded(column: Any, n: int) -> Array:
    """A column that the new vertices have no value in."""
    padded = np.full(n, None, object)
    padded[: len(column)] = np.fromiter(to_values(column), object, len(column))
    return padded
