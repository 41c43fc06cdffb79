"""`gn_graph` and `gnr_graph`: Krapivsky and Redner's growing networks."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..core.checks import ParameterError
from ..core.seeds import Seed
from ..core.types import Ints
from ..growth.bare import attach_by_shapes
from ..growth.pull import Curve, value_at
from ..trees.arrays import TreeArrays
from ..trees.output import check_size, deliver
from .conventions import check_kind, generator_from


class _NoWeight(ParameterError, ZeroDivisionError):
    """networkx raises a ZeroDivisionError here."""


def gn_graph(
    n: int,
    kernel: Callable[[int], float] | None = None,
    create_using: Any = None,
    seed: Seed = None,
) -> Any:
    """Grow a tree by a kernel of degree, with the exact law of networkx's generator.

    It starts from the edge 1 → 0. A seed gives another tree than it does in networkx.

    Parameters
    ----------
    n : int
        The number of vertices. As in networkx, 0 or less gives two.
    kernel : function, optional
        A vertex's weight, from 0 up, given its total degree. It must depend on nothing
        else. The default is the degree itself.
    create_using : graph class, graph, TreeArrays or GraphArrays, default nx.DiGraph
        A graph must be directed.
    seed : int, random state or None
        None draws from the `random` module, as in networkx.

    Returns
    -------
    graph or arrays
        Its edges point from child to parent, and it has no attributes.

    Raises
    ------
    ParameterError
        If `create_using` is undirected, or a weight is negative or not finite. If every
        weight is 0, the error is also a ``ZeroDivisionError``, as in networkx.

    See Also
    --------
    cluster_free_tree : With masses, waves, fitness and aging.

    References
    ----------
    .. [1] P. L. Krapivsky and S. Redner, "Organization of growing random networks",
       Physical Review E 63, 066123, 2001.

    Examples
    --------
    >>> print(nxc.gn_graph(1000, kernel=lambda degree: degree**0.5, seed=1))
    DiGraph with 1000 nodes and 999 edges
    """
    check_kind(create_using, directed=True)
    n = check_size(operator.index(n) if n >= 1 else 2, create_using)
    given, rng = min(n, 2), generator_from(seed)
    by_links = None if kernel is None else partial(_weight, kernel)
    targets = attach_by_shapes(
        n, 1, given=given, eta=1.0, own=np.ones(n), kernel=by_links, rng=rng
    )
    return _tree([-1, 0][:given], targets, create_using)


def _weight(kernel: Curve, links: int) -> float:
    """Both of the first vertices, like all later ones, begin with a degree of 1."""
    weight = value_at("kernel", kernel, links + 1)
    if links == 0 and weight == 0:
        raise _NoWeight("kernel(1) must be positive, or nothing could be picked, not 0")
    return weight


def gnr_graph(n: int, p: float, create_using: Any = None, seed: Seed = None) -> Any:
    """Grow a tree by redirection, with the exact law of networkx's generator.

    A newcomer picks a vertex uniformly, and with probability `p` attaches to that
    vertex's parent instead. A seed gives another tree than it does in networkx.

    Parameters
    ----------
    n : int
        The number of vertices. As in networkx, 0 or less gives one.
    p : float
        The probability of redirection. As in networkx, less than 0 counts as 0, and
        more than 1 as 1.
    create_using : graph class, graph, TreeArrays or GraphArrays, default nx.DiGraph
        A graph must be directed.
    seed : int, random state or None
        None draws from the `random` module, as in networkx.

    Returns
    -------
    graph or arrays
        Its edges point from child to parent, and it has no attributes.

    Raises
    ------
    ParameterError
        If `create_using` is undirected. It is a ``NetworkXError``.

    References
    ----------
    .. [1] P. L. Krapivsky and S. Redner, "Organization of growing random networks",
       Physical Review E 63, 066123, 2001.

    Examples
    --------
    >>> nxc.gnr_graph(1000, 1).in_degree[0]
    999
    """
    check_kind(create_using, directed=True)
    n = check_size(max(operator.index(n), 1), create_using)
    p = float(min(p, 1)) if p > 0 else 0.0
    # Each child passes p on to its parent. The root has nobody to pass it to.
    own = np.full(n, 1 - p)
    own[0] = 1
    targets = attach_by_shapes(n, 1, given=1, eta=p, own=own, rng=generator_from(seed))
    return _tree([-1], targets, create_using)


def _tree(first_parents: list[int], targets: Ints, create_using: Any) -> Any:
    parent = np.concatenate([first_parents, targets], dtype=np.int32)
    return deliver(TreeArrays(parent), create_using)
