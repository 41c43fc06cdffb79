"""`barabasi_albert_graph`: attachment in proportion to total degree."""

import inspect
import math
import operator
import random
from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np

from ..core.checks import ParameterError
from ..core.runtime import collector_paused
from ..core.seeds import Seed
from ..core.types import Array
from ..growth.bare import attach_by_shapes
from ..trees.arrays import TreeArrays
from ..trees.base_arrays import Arrays
from ..trees.columns import to_values
from ..trees.graph_arrays import Ends, GraphArrays
from ..trees.output import check_edges, check_size, deliver, wants_arrays
from .conventions import check_kind, generator_from


class _NoEdges(ParameterError, IndexError):
    """networkx raises an IndexError here."""


def barabasi_albert_graph(
    n: float,
    m: int,
    seed: Seed = None,
    initial_graph: nx.Graph | Arrays | None = None,
    *,
    create_using: Any = None,
) -> Any:
    """Grow a Barabási–Albert graph, with the exact law of networkx's generator.

    Each newcomer links to `m` different vertices, picked one after another in
    proportion to their degrees. A seed gives another graph than it does in networkx.

    Parameters
    ----------
    n : int
        The number of vertices.
    m : int
        The number of links from each newcomer, from 1 and below `n`.
    seed : int, random state or None
        None draws from the `random` module, as in networkx.
    initial_graph : networkx graph, optional
        From `m` to `n` vertices to grow on from, in place of a star of m + 1. The
        result is a copy of it, of the same class. Newcomers are numbered on from its
        size. As in networkx, one whose number is in use merges with that vertex.
    create_using : graph class, graph, GraphArrays or TreeArrays, default nx.Graph
        Not directed, and no multigraph. `TreeArrays` needs ``m=1``. With an
        `initial_graph`, only the two classes of arrays have an effect, and they cannot
        hold a directed cycle, a self-loop or parallel edges.

    Returns
    -------
    graph or arrays
        It has no attributes but those of `initial_graph`.

    Raises
    ------
    ParameterError
        If `m`, `create_using` or the size of `initial_graph` is not as above, or if
        fewer than `m` of its vertices have an edge. It is a ``NetworkXError``.

    See Also
    --------
    cluster_free_graph : With masses, waves, fitness, kernels and aging.

    References
    ----------
    .. [1] A.-L. Barabási and R. Albert, "Emergence of scaling in random networks",
       Science 286, 509–512, 1999.

    Examples
    --------
    >>> print(nxc.barabasi_albert_graph(1000, 3, seed=1))
    Graph with 1000 nodes and 2991 edges
    """
    check_kind(create_using, directed=False)
    if m < 1 or m >= n:
        raise ParameterError(
            f"Barabási–Albert network must have m >= 1 and m < n, m = {m}, n = {n}"
        )
    m, rng = operator.index(m), generator_from(seed)
    if not wants_arrays(create_using) and initial_graph is not None:
        create_using = None
    n = check_size(math.ceil(n), create_using)
    if create_using is TreeArrays and m > 1:
        raise ParameterError(f"m = {m} gives no tree: use create_using=nxc.GraphArrays")
    given = m if initial_graph is None else len(initial_graph)
    check_edges(n, (n - given) * m, create_using)

    if initial_graph is None:
        star = GraphArrays(m + 1, [(spoke, 0) for spoke in range(1, m + 1)])
        kind = nx.Graph if create_using is None else create_using
        return deliver(_grown_arrays(star, n, m, rng), kind)

    if isinstance(initial_graph, Arrays):
        initial_graph = initial_graph.to_networkx(nx.Graph)
    _check_initial_graph(initial_graph, n, m)
    if any(map(initial_graph.__contains__, range(given, n))):
        # Merged vertices are no model of ours, so networkx's own loop has to run.
        theirs = inspect.unwrap(nx.barabasi_albert_graph)
        G = theirs(n, m, random.Random(rng.bytes(16)), initial_graph)
        return G if create_using is None else create_using.from_networkx(G)
    if create_using is None:
        return _grown_copy(initial_graph, n, m, rng)
    start = GraphArrays.from_networkx(initial_graph)
    return deliver(_grown_arrays(start, n, m, rng), create_using)


def _check_initial_graph(G: nx.Graph, n: int, m: int) -> None:
    if not m <= len(G) <= n:
        raise ParameterError(
            f"Barabási–Albert initial graph needs between m={m} and n={n} nodes"
        )
    linked = sum(degree > 0 for _, degree in G.degree)
    if len(G) < n and linked < m:  # networkx would search for ever, if it could start
        raise (ParameterError if linked else _NoEdges)(
            f"initial_graph needs m = {m} vertices with an edge, since no others can "
            f"be picked, and has {linked}"
        )


def _new_edges(degrees: Any, n: int, m: int, rng: np.random.Generator) -> Ends:
    given = len(degrees)
    own = np.full(n, float(m))
    own[:given] = degrees
    targets = attach_by_shapes(n, m, given=given, eta=1.0, own=own, rng=rng)
    return Ends(np.arange(given, n, dtype=np.int32).repeat(m), targets)


def _grown_copy(start: nx.Graph, n: int, m: int, rng: np.random.Generator) -> nx.Graph:
    source, target = _new_edges([degree for _, degree in start.degree], n, m, rng)
    label = [*start, *range(len(start), n)].__getitem__
    with collector_paused():
        G = start.copy()
        G.add_edges_from(
            zip(map(label, source.data), map(label, target.data), strict=True)
        )
    return G


def _grown_arrays(
    start: GraphArrays, n: int, m: int, rng: np.random.Generator
) -> GraphArrays:
    degrees = np.bincount(start.edges.ravel(), minlength=len(start))
    source, target = _new_edges(degrees, n, m, rng)
    return GraphArrays(
        n,
        Ends(np.append(start.source, source), np.append(start.target, target)),
        _padded(start.vertex_data, n - len(start)),
        _padded(start.edge_data, len(source)),
        start.graph,
        start.labels and [*start.labels, *range(len(start), n)],
    )


def _padded(data: Mapping[Any, Array], missing: int) -> dict[Any, Any]:
    return {name: [*to_values(data[name]), *[None] * missing] for name in data}
