"""The one form in which functions see any tree or network: arrays in order of birth."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.checks import ParameterError, refuse, show
from ..core.types import Array, Floats, Ints
from . import walks
from .columns import to_numbers, to_steps
from .links import Listed


class Network:
    """A user's acyclic graph, numbered 0 … n−1 by birth, so that targets come first.

    Vertices are sorted by `step`. With no steps, they are sorted by label if the labels
    are integers that fall along every link. Ties keep the graph's order, except that no
    vertex precedes one that it links to. In a diffusion tree that puts the old path
    first at a split. `source`, `target` and `first` are as in `Links`. The arrays may
    be the user's own, so never write to them.
    """

    def __init__(self, listed: Listed, name: str = "G") -> None:
        links, labels = listed.links, listed.labels
        self.vertex_data, self.edge_data = listed.vertex_data, listed.link_data
        self.graph: Mapping[str, Any] = listed.graph
        self._listed_labels = labels
        self._whose = "" if name == "G" else f" of {name}"

        step = to_steps(self.vertex_data.get("step"), labels)
        listing = _by_rising_labels(listed) if step is None else listed.listing
        order = links.older_first(labels, listing)
        self._stepless: int | None = None
        if step is not None and step.dtype.kind == "f" and not np.isfinite(step).all():
            self._stepless = int(np.isfinite(step).argmin())
            step = None
        if step is not None:
            born = step if order is None else step[order]
            if (born[1:] < born[:-1]).any():
                _check_targets_are_older(listed, step)
                by_step = np.argsort(born, kind="stable")
                order = by_step if order is None else order[by_step]
        self.order: Ints | None = order
        """Each vertex's place in the user's graph; None where it has not moved."""
        self.links, self._link_order = links, order
        if order is not None:
            self.links, self._link_order = links.renumbered(order)
        self.target: Ints = self.links.target
        self.is_forest: bool = links.is_forest
        self.step: Array | None = None if step is None else _sorted(step, order)

    def __len__(self) -> int:
        return self.links.n

    @property
    def source(self) -> Ints:
        return self.links.source

    @property
    def first(self) -> Ints:
        return self.links.first

    @cached_property
    def labels(self) -> Sequence[Any]:
        listed, order = self._listed_labels, self.order
        return listed if order is None else [listed[v] for v in order.tolist()]

    def name(self, v: Any) -> str:
        """``vertex 3``, for messages, with its ``name`` if it has one."""
        place = v if self.order is None else self.order[v]
        vertex = f"vertex {show(self._listed_labels[place])}{self._whose}"
        if (names := self.column("name")) is None:
            return vertex
        if names[v] is not None:
            return f"{vertex} ({str(names[v])!r})"
        name = next((name for name in names[self._below(v)] if name is not None), None)
        return vertex if name is None else f"{vertex} (above {str(name)!r})"

    def _below(self, v: int) -> Array:
        """An index of the vertices whose names help to find v."""
        return self.source[self.target == v]

    @cached_property
    def in_degree(self) -> Ints:
        return self.links.in_degree.astype(np.int64)

    @cached_property
    def out_degree(self) -> Ints:
        return self.links.counts - (self.target[self.first[:-1]] < 0)

    @cached_property
    def depth(self) -> Ints:
        """The number of links on the longest path to a root."""
        return walks.longest_paths(len(self), self.source, self.target)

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
        """An attribute as it is stored, or None if no vertex (or edge) has it.

        An edge attribute has an entry for each link. That of a stub is unused.
        """
        column = (self.edge_data if edge else self.vertex_data).get(name)
        order = self._link_order if edge else self.order
        return None if column is None else _sorted(column, order)

    def numbers(self, name: str, *, edge: bool = False) -> Floats | None:
        """A `column` as floats, NaN where it is missing."""
        if (column := self.column(name, edge=edge)) is None:
            return None
        owner = self.source if edge else None
        if self.order is not None:
            owner = self.order if owner is None else self.order[owner]
        return to_numbers(name, column, self._listed_labels, owner)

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


def _sorted(column: Array, order: Ints | None) -> Array:
    column = column if order is None else column[order]
    return np.require(column, requirements="A")  # loops need aligned arrays


def _by_rising_labels(listed: Listed) -> Ints | None:
    """The order of the labels if they can be that of birth, or else the listing."""
    links, labels, listing = listed.links, listed.labels, listed.listing
    if isinstance(labels, range):
        rises = listing is None or (links.target < links.source).all()
        return None if rises else listing
    numbers = links.rising_labels(labels)
    return listing if numbers is None else numbers.argsort(kind="stable")


def _check_targets_are_older(listed: Listed, step: Array) -> None:
    source, target, labels = listed.links.source, listed.links.target, listed.labels
    if (too_early := (target >= 0) & (step[source] < step[target])).any():
        v, w = source[too_early.argmax()], target[too_early.argmax()]
        raise ParameterError(
            f"vertex {show(labels[v])} has step {step[v]}, which is before step "
            f"{step[w]} of its parent {show(labels[w])}"
        )
