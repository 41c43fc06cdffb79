"""Links: the one layout of edges that serves both trees and networks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import ParameterError, show
from ..core.compiled import chunks
from ..core.types import Array, Ints
from . import walks
from .columns import Rearranged, integer_labels, label_numbers


class Links:
    """Edges from ``source[i]`` to the older ``target[i]``, sorted by source.

    A root has one stub link, whose target is −1, so every vertex has a link and those
    of v are ``first[v]:first[v + 1]``. In a forest, `target` is thus the array of
    parents, and `first` may be left out.
    """

    def __init__(self, target: Ints, first: Ints | None = None) -> None:
        self.target = target
        self.n = len(target) if first is None else len(first) - 1
        self.is_forest = self.n == len(target)
        if first is not None:
            self.first = first

    @classmethod
    def of_edges(cls, n: int, source: Ints, target: Ints) -> tuple[Links, Ints]:
        """The links, and for each the index of its edge, or −1 for a stub."""
        out_degree = np.bincount(source, minlength=n)
        first = _offsets(np.maximum(out_degree, 1))
        edge = np.zeros(first[-1], np.int64)
        edge[first[:-1][out_degree == 0]] = -1
        edge[edge == 0] = np.argsort(source, kind="stable")
        return cls(np.append(target, np.int32(-1))[edge], first), edge

    @cached_property
    def first(self) -> Ints:
        return np.arange(self.n + 1)

    @cached_property
    def counts(self) -> Ints:
        """How many links each vertex has, a root's stub included."""
        return np.diff(self.first)

    @cached_property
    def source(self) -> Ints:
        vertices = np.arange(self.n, dtype=np.int32)
        return vertices if self.is_forest else vertices.repeat(self.counts)

    @property
    def in_degree(self) -> Ints:
        # Stubs count in a spare entry at the end. Narrow counts miss the cache less.
        counts = np.zeros(self.n + 1, np.int32)
        for start, stop in chunks(0, len(self.target)):
            np.add.at(counts, self.target[start:stop], np.int32(1))
        return counts[:-1]

    def older_first(self, labels: Sequence[Any], listing: Ints | None) -> Ints | None:
        """Order the vertices as listed, but with each moved before all that link to it.

        Returns None where that order is simply 0, 1, 2, … A cycle is refused.
        """
        if listing is None and (self.target < self.source).all():
            return None
        return walks.targets_first(self.first, self.target, labels, listing)

    def rising_labels(self, labels: Sequence[Any]) -> Array | None:
        """The labels as integers, if every link then points to a lower one."""
        numbers = integer_labels(labels) if self.is_forest else label_numbers(labels)
        if numbers is None:
            return None
        falls = numbers[self.target] < numbers[self.source]
        return numbers if (falls | (self.target < 0)).all() else None

    def renumbered(self, order: Ints) -> tuple[Links, Ints]:
        """The links once vertex ``order[i]`` has become i, and where each one was."""
        if self.is_forest:
            return Links(walks.renumber(self.target, order)), order
        counts = self.counts[order]
        first = _offsets(counts)
        was = np.arange(first[-1]) + (self.first[order] - first[:-1]).repeat(counts)
        return Links(walks.ranks(order)[self.target[was]], first), was


def _offsets(counts: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(counts)])


class Listed(NamedTuple):
    """A graph whose edges have been given their direction, in the user's own order."""

    links: Links
    labels: Sequence[Any]
    vertex_data: Mapping[Any, Array]
    link_data: Mapping[Any, Array]
    graph: Mapping[Any, Any]
    listing: Ints | None = None
    """The node order, if it is not index order."""

    def indexed_by_label(self) -> Listed:
        """The same graph with each label as its index, if the labels are 0 … n−1."""
        n, labels = self.links.n, self.labels
        numbers = None if isinstance(labels, range) else integer_labels(labels)
        if numbers is None or not ((numbers >= 0) & (numbers < n)).all():
            return self
        numbers = numbers.astype(np.int32)
        links, was = self.links.renumbered(order := np.argsort(numbers))
        listing = numbers if self.listing is None else numbers[self.listing]
        return Listed(
            links,
            range(n),
            Rearranged(self.vertex_data, order),
            Rearranged(self.link_data, was),
            self.graph,
            listing if (np.diff(listing) < 0).any() else None,
        )

    def require_forest(self, need: str, remedy: str) -> None:
        if not (links := self.links).is_forest:
            v = int(links.counts.argmax())
            ends = v, *links.target[links.first[v] :][:2].tolist()
            vertex, one, other = (show(self.labels[end]) for end in ends)
            raise ParameterError(
                f"{need}, but this is a network, in which vertex {vertex} links to "
                f"both {one} and {other}: {remedy}"
            )
