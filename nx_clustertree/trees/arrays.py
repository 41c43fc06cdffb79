"""`TreeArrays`: a tree at tens of bytes a vertex."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from ..core import checks
from ..core.checks import ParameterError
from ..core.types import Array, Ints
from .columns import to_column
from .from_graph import read_graph
from .roots import integer_labels
from .to_graph import MAX_GRAPH_VERTICES, Graph, build_graph, check_graph_type
from .walks import parents_first, renumber

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class TreeArrays:
    """A tree or forest as numpy arrays, with one entry for each vertex.

    Ask a generator for one with ``create_using=nxc.TreeArrays``. It is the same tree
    as the graph, in a small part of the time and memory, and every function of this
    package takes it. ``T[name]`` is an attribute's array and ``len(T)`` the number of
    vertices. The arrays are shared with the caller, not copied.

    Parameters
    ----------
    parent : array_like of int
        Each vertex's parent, or −1 for a root. It is held as int32.
    vertex_data : mapping, optional
        An array for each vertex attribute. None marks a missing value.
    edge_data : mapping, optional
        An array for each edge attribute, held at the edge's child. A root's entry
        is unused.
    graph : mapping, optional
        What ``G.graph`` would hold.
    labels : sequence, optional
        The vertices' labels, where they are not 0 … n−1.

    Attributes
    ----------
    parent, vertex_data, edge_data, graph, labels
        As above. `labels` is None for the labels 0 … n−1.

    Raises
    ------
    ParameterError
        If a parent is not a vertex, or the lengths differ.

    Examples
    --------
    >>> T = nxc.cluster_free_tree(1000, create_using=nxc.TreeArrays, seed=1)
    >>> T
    <TreeArrays: 1,000 vertices with mass, cluster_mass, step>
    >>> T["mass"].shape, T.edges.shape
    ((1000,), (999, 2))
    >>> nx.is_tree(T.to_networkx())
    True
    """

    def __init__(
        self,
        parent: ArrayLike,
        vertex_data: Mapping[Any, ArrayLike] | None = None,
        edge_data: Mapping[Any, ArrayLike] | None = None,
        graph: Mapping[Any, Any] | None = None,
        labels: Sequence[Any] | None = None,
    ) -> None:
        self.parent: Ints = checked_parents(parent)
        self.vertex_data = self._checked_columns("vertex_data", vertex_data)
        self.edge_data = self._checked_columns("edge_data", edge_data)
        self.graph = _as_dict("graph", graph)
        self.labels = None if labels is None else self._checked_labels(labels)
        # A graph's node order, which may be its birth order, if it is not index order.
        self._listing: Ints | None = None

    def _checked_columns(self, name: str, data: Any) -> dict[Any, Array]:
        columns = _as_dict(name, data)
        for key, values in columns.items():
            is_list = isinstance(values, list | tuple)
            columns[key] = column = (
                to_column(list(values)) if is_list else np.asarray(values)
            )
            if column.ndim not in (1, 2) or len(column) != len(self):
                raise checks.refuse(f"{name}[{key!r}]", f"{len(self)} values", values)
        return columns

    def _checked_labels(self, labels: Any) -> list[Any]:
        with suppress(TypeError):
            listed = list(labels)
            if len(self) == len(listed) == len(set(listed) - {None}):
                return listed
        allowed = f"{len(self)} different labels, hashable and not None"
        raise checks.refuse("labels", allowed, labels)

    def _rechecked(self) -> TreeArrays:
        """The same arrays, checked again, since the user may have changed them."""
        tree = TreeArrays(self.parent, self.vertex_data, self.edge_data, self.graph)
        tree.labels, tree._listing = self.labels, self._listing
        if self.labels is not None and len(self.labels) != len(self):
            raise checks.refuse("labels", f"{len(self)} labels", self.labels)
        return tree

    def __len__(self) -> int:
        return len(self.parent)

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
        return f"<TreeArrays: {len(self):,} vertices with {names}>"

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
        """An m × 2 array of (child, parent) indices, as igraph and others take.

        Examples
        --------
        >>> nxc.TreeArrays([-1, 0, 0]).edges.tolist()
        [[1, 0], [2, 0]]
        """
        children = np.flatnonzero(self.parent >= 0)
        return np.column_stack([children, self.parent[children]])

    def to_networkx(self, create_using: type[Graph] | Graph | None = None) -> Graph:
        """The same tree as a graph, with edges from child to parent.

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
            Past 10⁸ vertices.

        Examples
        --------
        >>> list(nxc.TreeArrays([-1, 0, 0], labels="abc").to_networkx().edges)
        [('b', 'a'), ('c', 'a')]
        """
        check_graph_type(create_using)
        if len(self) > MAX_GRAPH_VERTICES:
            raise ParameterError(
                f"a graph may have {MAX_GRAPH_VERTICES:,} vertices, not {len(self):,}"
            )
        return self._rechecked()._build(create_using)

    def _build(self, create_using: Any) -> Any:
        data = self.vertex_data, self.edge_data
        G = build_graph(create_using, self.parent, self.labels, *data, self._listing)
        G.graph.update(self.graph)
        return G

    def to_scipy_sparse(self) -> csr_array:
        """The adjacency matrix, with a 1 at (child, parent).

        Returns
        -------
        scipy.sparse.csr_array

        Examples
        --------
        >>> nxc.TreeArrays([-1, 0, 0]).to_scipy_sparse().toarray().tolist()
        [[0, 0, 0], [1, 0, 0], [1, 0, 0]]
        """
        from scipy.sparse import csr_array

        has_parent = checked_parents(self.parent) >= 0
        columns = self.parent[has_parent]
        offsets = np.zeros(len(self) + 1, np.int32)
        np.cumsum(has_parent, out=offsets[1:])
        ones = np.ones(len(columns), np.int64)
        return csr_array((ones, columns, offsets), shape=(len(self), len(self)))

    @classmethod
    def from_networkx(cls, G: nx.Graph | TreeArrays) -> TreeArrays:
        """Convert a networkx tree or forest, with all of its attributes.

        Parameters
        ----------
        G : networkx graph
            Child → parent, parent → child or undirected, with any labels.

        Returns
        -------
        TreeArrays
            Indexed by label if the labels are 0 … n−1, and else in node order.

        Raises
        ------
        ParameterError
            If `G` is not a forest.

        Examples
        --------
        >>> T = nxc.TreeArrays.from_networkx(nx.path_graph("abc"))
        >>> T.parent.tolist(), T.labels
        ([-1, 0, 1], ['a', 'b', 'c'])
        """
        if isinstance(G, TreeArrays):
            return G
        parent, labels, vertex_data, edge_data = read_graph(G, "G")
        parents_first(parent, labels)  # raises on a cycle
        return from_listing(parent, vertex_data, edge_data, G.graph, labels)


def _as_dict(name: str, mapping: Any) -> dict[Any, Any]:
    if not (mapping is None or hasattr(mapping, "keys")):
        raise checks.refuse(name, "a mapping", mapping)
    return {} if mapping is None else dict(mapping)


def checked_parents(parent: Any) -> Ints:
    """`parent` as contiguous int32, or an error if any is not a vertex."""
    try:
        array = np.asarray(parent)
    except ValueError:  # ragged
        array = np.array(None)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise checks.refuse("parent", "a flat array of integers", parent)
    if array.size and not -1 <= array.min() <= array.max() < len(array):
        good = (array >= -1) & (array < len(array))
        checks.each("parent", array, good, f"-1 or a vertex below {len(array)}")
    return np.require(array, np.int32, ["CONTIGUOUS", "ALIGNED"])


def from_listing(
    parent: Ints,
    vertex_data: Mapping[Any, Array],
    edge_data: Mapping[Any, Array],
    graph: Mapping[Any, Any],
    labels: Sequence[Any],
) -> TreeArrays:
    """Take vertices in node order, and index them by label if that is possible."""
    n = len(parent)
    if isinstance(labels, range):
        return TreeArrays(parent, vertex_data, edge_data, graph)
    numbers = integer_labels(labels)
    if numbers is None or not ((numbers >= 0) & (numbers < n)).all():
        return TreeArrays(parent, vertex_data, edge_data, graph, labels)
    listing = numbers.astype(np.int32)
    tree = reordered(np.argsort(listing), parent, vertex_data, edge_data)
    tree.graph.update(graph)
    if (np.diff(listing) < 0).any():
        tree._listing = listing
    return tree


def reordered(
    order: Ints, parent: Ints, vertices: Mapping[Any, Array], edges: Mapping[Any, Array]
) -> TreeArrays:
    """The tree with these parents and data, in which vertex ``order[i]`` becomes i."""
    return TreeArrays(
        renumber(parent, order),
        {name: column[order] for name, column in vertices.items()},
        {name: column[order] for name, column in edges.items()},
    )
