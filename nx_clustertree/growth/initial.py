"""Growing on from a user's ``initial_graph``."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count, filterfalse, islice
from typing import Any

import numpy as np

from ..core import checks, extended, records
from ..core.checks import ParameterError
from ..core.types import Array, Floats, Ints
from ..diffusion import split_law
from ..trees.arrays import TreeArrays, from_listing
from ..trees.columns import to_values
from ..trees.rooted import AnyTree, Rooted
from .model import GENERATORS, GROWERS, GrowthModel
from .provenance import checked_fitness, members_masses
from .samplers import Masses

_OUR_ATTRIBUTES = {"mass", "cluster_mass", "planting_mass", "step", "fitness"}
_OUR_MODELS = {*GROWERS, split_law.GENERATOR}
_OUR_RECORDS = {
    *("model", "n", "eta", "beta", "delta", "planting", "planting_mass", "rate"),
    *("arrivals", "law", "mass_mode", "fitness", "initial_graph", "concentration"),
    *("a", "c", "divergence", "dim", "sigma"),
}


class InitialGraph:
    """What a new tree inherits from the one that it grows from."""

    def __init__(self, G: AnyTree, n: int, model: GrowthModel) -> None:
        self._tree = tree = Rooted(G, "initial_graph")
        self._model = model
        self.parent: Ints = tree.parent
        if not 1 <= len(tree) <= n:
            raise ParameterError(
                f"initial_graph must have from 1 to n = {n:,} vertices, since n counts "
                f"them, not {len(tree):,}"
            )
        roots = np.flatnonzero(tree.parent < 0)
        if model.rule == "leaf" and len(roots) > 1:
            raise ParameterError(
                "the leaf rule grows from one tree, but "
                f"{tree.name(roots[1])} is a second root"
            )
        step = np.zeros_like(tree.arrival) if tree.step is None else tree.step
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
        model, parent = self._model, self.parent
        scale = 1.0 if fitness is None else fitness[: len(parent)]
        mass, cluster_mass = self._tree.optional("mass"), self._cluster_masses
        members = members_masses(self._tree, mass, cluster_mass)
        with np.errstate(invalid="ignore"):
            own = np.where(cluster_mass == members, 0.0, cluster_mass - members)
        _overwrite(masses.member, mass, model.member_shapes(parent, fitness))
        _overwrite(masses.own, np.maximum(own, 0.0), model.own * scale)
        if masses.planting is None:
            return
        if model.planting == "per_vertex":
            planting = self._tree.optional("planting_mass")
            _overwrite(masses.planting, planting, model.planting_shape * scale)
        elif (kept := self._tree.graph.get("planting_mass")) is not None:
            kept = checks.mass("initial_graph.graph['planting_mass']", kept)
            _overwrite(masses.planting, np.array([kept]), model.planting_shape)

    def keep_cluster_masses(self, cluster_mass: Floats, parent: Ints) -> None:
        """Spare the clusters that have not changed the rounding of a new sum."""
        born = len(self.parent)
        changed = np.isnan(stored := self._cluster_masses)
        drawn = self.parent[np.isnan(self._tree.optional("mass"))]
        for above in drawn, parent[born:]:
            changed[above[(above >= 0) & (above < born)]] = True
        cluster_mass[:born][~changed] = stored[~changed]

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
        is_ours = str(tree.graph.get("model")) in _OUR_MODELS
        ours = _OUR_RECORDS if is_ours else ("rate", "arrivals", "fitness")
        graph: Mapping[str, Any] = {
            **{key: value for key, value in tree.graph.items() if key not in ours},
            **grown.graph,
            "initial_graph": records.CUSTOM,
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
        if str(record.get("model")) in GENERATORS.values():
            had_own = record.get("beta") != 0
            if record.get("n") != len(tree) or had_own != (self._model.own > 0):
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
