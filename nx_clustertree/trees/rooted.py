"""The one form in which functions see any tree: arrays in order of birth."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from ..core.checks import ParameterError, refuse, show
from ..core.types import Array, Floats, Ints
from . import walks
from .arrays import TreeArrays
from .columns import to_numbers, to_steps, to_values
from .from_graph import read_graph
from .roots import integer_labels

AnyTree: TypeAlias = nx.Graph | TreeArrays


class Rooted:
    """A user's tree or forest, numbered 0 … n−1 by birth, so parents come first.

    Vertices are sorted by `step`. With no steps, they are sorted by label if the labels
    are integers that rise from every parent to its children. Ties keep the graph's
    order, except that no child precedes its parent. In a diffusion tree that puts the
    old path first at a split. The arrays may be the user's own, so never write to them.
    """

    def __init__(self, G: AnyTree, name: str = "G") -> None:
        labels: Sequence[Any]
        self.vertex_data: Mapping[Any, Array]
        self.edge_data: Mapping[Any, Array]
        if isinstance(G, TreeArrays):
            G = G._rechecked()
            parent, listing = G.parent, G._listing
            labels = range(len(G)) if G.labels is None else G.labels
            self.vertex_data, self.edge_data = G.vertex_data, G.edge_data
        else:
            parent, labels, self.vertex_data, self.edge_data = read_graph(G, name)
            listing = None
        self.graph: Mapping[str, Any] = G.graph
        self._listed_labels = labels
        self._whose = "" if name == "G" else f" of {name}"

        step = to_steps(self.vertex_data.get("step"), labels)
        if step is None:
            listing = _by_rising_labels(parent, labels, listing)
        order = walks.parents_first(parent, labels, listing)
        self._stepless: int | None = None
        if step is not None and step.dtype.kind == "f" and not np.isfinite(step).all():
            self._stepless = int(np.isfinite(step).argmin())
            step = None
        if step is not None:
            born = step if order is None else step[order]
            if (born[1:] < born[:-1]).any():
                _check_parents_are_older(parent, step, labels)
                by_step = np.argsort(born, kind="stable")
                order = by_step if order is None else order[by_step]
        self.order: Ints | None = order
        """Each vertex's place in the user's tree; None where it has not moved."""
        self.parent: Ints = parent if order is None else walks.renumber(parent, order)
        self.step: Array | None = None if step is None else self._by_birth(step)

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def labels(self) -> Sequence[Any]:
        listed, order = self._listed_labels, self.order
        return listed if order is None else [listed[v] for v in order.tolist()]

    def name(self, v: Any) -> str:
        """``vertex 3``, for messages, with its ``name`` or one from its clade."""
        place = v if self.order is None else self.order[v]
        vertex = f"vertex {show(self._listed_labels[place])}{self._whose}"
        if (names := self.column("name")) is None:
            return vertex
        if names[v] is not None:
            return f"{vertex} ({str(names[v])!r})"
        below = walks.sum_from_root(self.parent, 1 * (np.arange(len(self)) == v))
        name = next((name for name in names[below > 0] if name is not None), None)
        return vertex if name is None else f"{vertex} (above {str(name)!r})"

    @cached_property
    def in_degree(self) -> Ints:
        return walks.sum_over_children(self.parent)

    @cached_property
    def depth(self) -> Ints:
        return walks.sum_from_root(self.parent, (self.parent >= 0).astype(np.int64))

    @cached_property
    def tip_counts(self) -> Ints:
        """The number of leaves in each vertex's subtree."""
        return walks.sum_over_subtree(self.parent, 1 * (self.in_degree == 0))

    @cached_property
    def leaf_children(self) -> Ints:
        """The number of each vertex's children that are leaves."""
        return walks.sum_over_children(self.parent, 1 * (self.in_degree == 0))

    @property
    def steps(self) -> Array | None:
        """`step`, for callers that cannot make do if only some vertices have one."""
        if self._stepless is not None:
            raise ParameterError(
                f"vertex {show(self._listed_labels[self._stepless])}{self._whose} has "
                "no finite 'step' though others do: give every vertex one, or none"
            )
        return self.step

    @property
    def arrival(self) -> Array:
        """The steps, or one vertex per step if there are none."""
        return self.one_per_step() if (step := self.steps) is None else step

    def one_per_step(self) -> Ints:
        """The steps 0, 1, 2, …, unless `from_table` has marked the order as unknown."""
        if (undated := self.numbers("undated")) is not None and (undated == 1).any():
            raise ParameterError(
                "the order in which G grew is unknown, as its table had no times and "
                "its rows were in no order: give from_table the times"
            )
        return np.arange(len(self))

    def column(self, name: Any, *, edge: bool = False) -> Array | None:
        """An attribute as it is stored, or None if no vertex (or edge) has it."""
        column = (self.edge_data if edge else self.vertex_data).get(name)
        return None if column is None else self._by_birth(column)

    def numbers(self, name: str, *, edge: bool = False) -> Floats | None:
        """An attribute as floats, NaN where it is missing, or None if none has it."""
        column = (self.edge_data if edge else self.vertex_data).get(name)
        if column is None:
            return None
        return self._by_birth(to_numbers(name, column, self._listed_labels))

    def optional(self, name: str) -> Floats:
        """A vertex attribute that is a number from 0 up, or NaN where it is missing."""
        values = self.numbers(name)
        if values is None:
            return np.full(len(self), np.nan)
        if (negative := values < 0).any():
            v = negative.argmax()
            raise refuse(f"the {name!r} of {self.name(v)}", "0 or more", values[v])
        return values

    def require(self, name: str, why: str) -> Floats:
        """An `optional` attribute that every vertex must have."""
        values = self.optional(name)
        if (missing := np.isnan(values)).any():
            vertex = self.name(missing.argmax())
            raise ParameterError(f"{vertex} has no {name!r}, {why}")
        return values

    def positions(self, vertices: Ints, need: str) -> Floats:
        """One row of coordinates for each of `vertices`. `need` begins the error."""
        column = self.column("position")
        column = np.full(len(vertices), None) if column is None else column[vertices]
        if column.dtype.kind not in "iuf":
            rows = [_coordinates(value) for value in to_values(column)]
            blank = np.full(len(rows[0]), np.nan)
            column = np.array(
                [row if len(row) == len(blank) else blank for row in rows]
            )
        table = column.astype(float).reshape(len(vertices), -1)
        if not (good := np.isfinite(table).all(axis=1)).all():
            raise ParameterError(
                f"{need}, each with the same number of finite coordinates, unlike "
                f"that of {self.name(vertices[good.argmin()])}"
            )
        return table

    def _by_birth(self, column: Array) -> Array:
        column = column if self.order is None else column[self.order]
        return np.require(column, requirements="A")  # kernels need aligned arrays


def _by_rising_labels(
    parent: Ints, labels: Sequence[Any], listing: Ints | None
) -> Ints | None:
    """The order of the labels if they can be that of birth, and otherwise `listing`."""
    if isinstance(labels, range):
        rises = listing is None or (parent < np.arange(len(parent))).all()
        return None if rises else listing
    numbers = integer_labels(labels)
    if numbers is not None and ((parent < 0) | (numbers > numbers[parent])).all():
        return numbers.argsort()
    return listing


def _check_parents_are_older(parent: Ints, step: Array, labels: Sequence[Any]) -> None:
    too_early = (parent >= 0) & (step < step[parent])
    if too_early.any():
        v = int(too_early.argmax())
        raise ParameterError(
            f"vertex {show(labels[v])} has step {step[v]}, which is before step "
            f"{step[parent[v]]} of its parent {show(labels[parent[v]])}"
        )


def _coordinates(value: object) -> Floats:
    try:
        return np.asarray(value, float).ravel()
    except (TypeError, ValueError):
        return np.full(1, np.nan)
