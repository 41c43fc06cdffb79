"""The form in which functions see a tree or a forest."""

from functools import cached_property
from typing import TypeAlias

import networkx as nx
import numpy as np

from ..core.checks import ParameterError
from ..core.types import Array, Floats, Ints
from . import walks
from .base_arrays import Arrays, read
from .by_birth import Network
from .columns import to_values
from .links import Listed

AnyTree: TypeAlias = nx.Graph | Arrays


class Rooted(Network):
    """A `Network` in which no vertex has two links, so that `target` is `parent`."""

    def __init__(self, G: AnyTree | Listed, name: str = "G") -> None:
        listed = G if isinstance(G, Listed) else read(G, name)
        listed.require_forest(
            f"{name} must be a tree or a forest here",
            "keep one edge from each vertex to an older one, or use a function that "
            "takes networks, such as clusters, degree_law, draw_clusters or fit_growth",
        )
        super().__init__(listed, name)
        self.parent: Ints = self.target

    def _below(self, v: int) -> Array:
        return walks.sum_from_root(self.parent, 1 * (np.arange(len(self)) == v)) > 0

    @cached_property
    def tip_counts(self) -> Ints:
        """The number of leaves in each vertex's subtree."""
        return walks.sum_over_subtree(self.parent, 1 * (self.in_degree == 0))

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


def _coordinates(value: object) -> Floats:
    try:
        return np.asarray(value, float).ravel()
    except (TypeError, ValueError):
        return np.full(1, np.nan)
