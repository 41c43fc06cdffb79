"""Growing on from a user's ``initial_graph``."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count, filterfalse, islice
from typing import Any

import numpy as np

from ..core import checks, extended, records
from ..core.checks import ParameterError
from ..core.types import Array, Floats, Ints
from ..trees.arrays import TreeArrays, from_listing
from ..trees.columns import to_values
from ..trees.rooted import AnyTree, Rooted
from .model import GrowthModel
from .samplers.state import Masses
from .stored import checked_fitness, members_masses, stored_planting

_OUR_ATTRIBUTES = {"mass", "cluster_mass", "planting_mass", "step", "fitness"}
_OUR_RECORDS = {
    *("model", "n", "eta", "beta", "delta", "planting", "planting_mass", "rate"),
    *("arrivals", "law", "mass_mode", "fitness", "concentration"),
    *("initial_graph", "initial_size", "a", "c", "divergence", "dim", "sigma"),
}


class InitialGraph:
    """What a new tree inherits from the one that it grows from."""

    def __init__(self, G: AnyTree, n: int, model: GrowthModel) -> None:
        self._tree = tree = Rooted(G, "initial_graph")
        self._weights = model.weights
        self.parent: Ints = tree.parent
        if not 1 <= len(tree) <= n:
            raise ParameterError(
                f"initial_graph must have from 1 to n = {n:,} vertices, since n counts "
                f"them, not {len(tree):,}"
            )
        step = np.zeros(len(tree), int) if tree.steps is None else tree.steps
        if fault := model.rule.history(tree, step, given=len(tree)).fault:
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
        weights, parent = self._weights, self.parent
        fitness = None if fitness is None else fitness[: len(parent)]
        mass, cluster_mass = self._tree.optional("mass"), self._cluster_masses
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
        given = len(self.parent)
        changed = np.isnan(stored := self._cluster_masses)
        drawn = self.parent[np.isnan(self._tree.optional("mass"))]
        for above in drawn, parent[given:]:
            changed[above[(above >= 0) & (above < given)]] = True
        cluster_mass[:given][~changed] = stored[~changed]

    def extend(self, grown: TreeArrays) -> TreeArrays:
        """Give the grown tree this one's labels and other attributes."""
        tree, n = self._tree, len(grown)
        vertex_data = {
            name: _padded(tree.column(name), n)
            for name in tree.vertex_data
            if name not in _OUR_ATTRIBUTES
        }
        edge_data = {
            name: _padded(tree.column(name, edge=True), n) for name in tree.edge_data
        }
        ours = (
            _OUR_RECORDS
            if records.is_ours(tree.graph)
            else ("rate", "arrivals", "fitness")
        )
        graph: Mapping[str, Any] = {
            **{key: value for key, value in tree.graph.items() if key not in ours},
            **grown.graph,
            "initial_graph": records.CUSTOM,
            "initial_size": len(tree),
        }
        vertex_data = {**grown.vertex_data, **vertex_data}
        return from_listing(
            grown.parent, vertex_data, edge_data, graph, self._labels(n)
        )

    def _labels(self, n: int) -> Sequence[Any]:
        old = self._tree.labels
        if isinstance(old, range):
            return range(n)
        unused = filterfalse(set(old).__contains__, count(len(old)))
        return [*old, *islice(unused, n - len(old))]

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
