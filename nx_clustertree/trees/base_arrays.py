"""All that `TreeArrays` and `GraphArrays` share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING, Any, Self

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from ..core import checks
from ..core.types import Array, Ints
from .columns import to_column
from .from_graph import read_graph
from .links import Listed
from .to_graph import Edges, Graph, build_graph, check_graph_size, check_graph_type

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Arrays(ABC):
    """Attributes as one array each. A subclass holds the edges."""

    def __init__(
        self,
        vertex_data: Mapping[Any, ArrayLike] | None,
        edge_data: Mapping[Any, ArrayLike] | None,
        graph: Mapping[Any, Any] | None,
        labels: Sequence[Any] | None,
    ) -> None:
        self._hold_columns(vertex_data, edge_data)
        self.graph = _as_dict("graph", graph)
        self.labels = None if labels is None else self._checked_labels(labels)
        # A graph's node order, which may be its birth order, if it is not index order.
        self._listing: Ints | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _edge_column_length(self) -> int: ...

    @abstractmethod
    def _check_edges(self) -> None:
        """Bring the attributes that hold the edges into their proper form."""

    @abstractmethod
    def _ends(self) -> tuple[Ints, Ints]:
        """The sources and the targets of `edges`."""

    @abstractmethod
    def _edges_to_add(self) -> Edges:
        """The edges in the order in which a graph gets them, with their data."""

    @abstractmethod
    def _listed(self) -> Listed: ...

    @classmethod
    @abstractmethod
    def _from_listed(cls, listed: Listed) -> Self:
        """Arrays with the edges and their data. `_of` adds all the rest."""

    @classmethod
    def _of(cls, listed: Listed) -> Self:
        arrays = cls._from_listed(listed := listed.indexed_by_label())
        arrays.graph, arrays._listing = dict(listed.graph), listed.listing
        if not isinstance(listed.labels, range):
            arrays.labels = list(listed.labels)
        return arrays

    def _hold_columns(self, vertex_data: Any, edge_data: Any) -> None:
        self.vertex_data = _checked_columns("vertex_data", vertex_data, len(self))
        length = self._edge_column_length()
        self.edge_data = _checked_columns("edge_data", edge_data, length)

    def _checked_labels(self, labels: Any) -> list[Any]:
        with suppress(TypeError):
            listed = list(labels)
            if len(self) == len(listed) == len(set(listed) - {None}):
                return listed
        allowed = f"{len(self)} different labels, hashable and not None"
        raise checks.refuse("labels", allowed, labels)

    def _rechecked(self) -> Self:
        """The same arrays, checked again, since the user may have changed them."""
        arrays = copy(self)
        arrays._check_edges()
        arrays._hold_columns(self.vertex_data, self.edge_data)
        arrays.graph = _as_dict("graph", self.graph)
        if self.labels is not None and len(self.labels) != len(self):
            raise checks.refuse("labels", f"{len(self)} labels", self.labels)
        return arrays

    @property
    def _labels(self) -> Sequence[Any]:
        return range(len(self)) if self.labels is None else self.labels

    def __getitem__(self, name: Any) -> Array:
        for data in self.vertex_data, self.edge_data:
            if name in data:
                return data[name]
        raise KeyError(f"no attribute {name!r}; there are {self.keys()}")

    def __contains__(self, name: Any) -> bool:
        return name in self.vertex_data or name in self.edge_data

    def __iter__(self) -> Any:
        return iter(self.keys())

    def __repr__(self) -> str:
        names = ", ".join(map(str, self.keys())) or "no attributes"
        return f"<{type(self).__name__}: {len(self):,} vertices with {names}>"

    def keys(self) -> list[Any]:
        """The names of the attributes.

        Examples
        --------
        >>> nxc.TreeArrays([-1, 0], {"step": [0, 1]}).keys()
        ['step']
        """
        return list({**self.vertex_data, **self.edge_data})

    @property
    def edges(self) -> Ints:
        """An array with a row of (newer, older) indices for each edge, as igraph takes.

        Examples
        --------
        >>> nxc.TreeArrays([-1, 0, 0]).edges.tolist()
        [[1, 0], [2, 0]]
        """
        return np.column_stack(self._ends()).astype(np.int64)

    def to_networkx(self, create_using: type[Graph] | Graph | None = None) -> Graph:
        """The same as a graph, with edges from newer to older: child to parent.

        Parameters
        ----------
        create_using : networkx graph class or instance, default ``nx.DiGraph``
            An instance is cleared, filled and returned.

        Returns
        -------
        networkx graph

        Raises
        ------
        ParameterError
            Past 10⁸ vertices or edges.

        Examples
        --------
        >>> list(nxc.TreeArrays([-1, 0, 0], labels="abc").to_networkx().edges)
        [('b', 'a'), ('c', 'a')]
        """
        check_graph_type(create_using)
        check_graph_size(len(self), self._edge_column_length())
        return self._rechecked()._build(create_using)

    def _build(self, create_using: Any) -> Any:
        vertices = self._labels, self.vertex_data, self._listing
        G = build_graph(create_using, *vertices, self._edges_to_add())
        G.graph.update(self.graph)
        return G

    def to_scipy_sparse(self) -> csr_array:
        """The adjacency matrix, with a 1 at (newer, older), or (child, parent).

        Returns
        -------
        scipy.sparse.csr_array

        Examples
        --------
        >>> nxc.TreeArrays([-1, 0, 0]).to_scipy_sparse().toarray().tolist()
        [[0, 0, 0], [1, 0, 0], [1, 0, 0]]
        """
        from scipy.sparse import csr_array

        (arrays := copy(self))._check_edges()
        source, target = arrays._ends()
        ones = np.ones(len(source), np.int64)
        return csr_array((ones, (source, target)), shape=(len(self), len(self)))

    @classmethod
    def from_networkx(cls, G: nx.Graph | Arrays) -> Self:
        """Convert a networkx graph, with all of its attributes.

        Parameters
        ----------
        G : networkx graph
            Directed either way or undirected, with any labels.

        Returns
        -------
        TreeArrays or GraphArrays
            With edges from newer to older. Vertices are indexed by label if the labels
            are 0 … n−1, and else in node order.

        Raises
        ------
        ParameterError
            If `G` has a directed cycle, a self-loop or parallel edges, or if a
            `TreeArrays` is asked to hold a network.

        Examples
        --------
        >>> T = nxc.TreeArrays.from_networkx(nx.path_graph("abc"))
        >>> T.parent.tolist(), T.labels
        ([-1, 0, 1], ['a', 'b', 'c'])
        """
        if isinstance(G, cls):
            return G
        listed = read(G, "G")
        listed.links.older_first(listed.labels, None)  # raises on a cycle
        return cls._of(listed)


def read(G: nx.Graph | Arrays, name: str, trusts_arrows: bool = False) -> Listed:
    """Whatever the user passed as the argument `name`.

    With `trusts_arrows`, edges are not turned round just because that makes a forest.
    """
    if isinstance(G, Arrays):
        return G._rechecked()._listed()
    return read_graph(G, name, trusts_arrows)


def _as_dict(name: str, mapping: Any) -> dict[Any, Any]:
    if not (mapping is None or hasattr(mapping, "keys")):
        raise checks.refuse(name, "a mapping", mapping)
    return {} if mapping is None else dict(mapping)


def _checked_columns(name: str, data: Any, length: int) -> dict[Any, Array]:
    columns = _as_dict(name, data)
    for key, values in columns.items():
        is_list = isinstance(values, list | tuple)
        columns[key] = column = (
            to_column(list(values)) if is_list else np.asarray(values)
        )
        if column.ndim not in (1, 2) or len(column) != length:
            raise checks.refuse(f"{name}[{key!r}]", f"{length} values", values)
    return columns


def checked_vertices(name: str, values: Any, low: int, n: int | None = None) -> Ints:
    """`values` as contiguous int32, from `low` to below n, or else their number."""
    try:
        array = np.asarray(values)
    except ValueError:  # ragged
        array = np.array(None)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise checks.refuse(name, "a flat array of integers", values)
    n = len(array) if n is None else n
    if array.size and not low <= array.min() <= array.max() < n:
        allowed = f"{'-1 or ' if low else ''}a vertex below {n}"
        checks.each(name, array, (array >= low) & (array < n), allowed)
    return np.require(array, np.int32, ["CONTIGUOUS", "ALIGNED"])
