"""The generators of the cluster model."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from ..core.checks import Default
from ..core.seeds import Seed
from ..core.types import Frozen
from ..masses.laws import Law
from ..trees.rooted import AnyTree
from .grow import grow
from .model import growth_model, restaurant_model

_DEFAULT_RATE = Default(3.0)


def cluster_free_tree(
    n: int | float,
    *,
    eta: float = 1.0,
    beta: float = 1.0,
    rate: float | None = None,
    law: Law = "gamma",
    mass_mode: str = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | Frozen | None = None,
    initial_graph: AnyTree | None = None,
    create_using: Any = None,
    seed: Seed = None,
) -> Any:
    """Grow a random tree in which any vertex can gain children.

    The *cluster* of a vertex is the set of its children. A newcomer attaches to a
    vertex with probability proportional to the mass of that cluster: its members'
    masses plus one of its own [1]_. The members of a wave see only the vertices of
    earlier steps.

    Parameters
    ----------
    n : int
        The number of vertices: at most 10⁸ as a graph, and 2³¹ − 1 as arrays.
    eta : float, default 1
        The shape of a member's mass: 0, or from 1e-6 to 1e6.
    beta : float, default 1
        The shape of a cluster's own mass, from 1e-6 to 1e6. It may be 0 if
        `initial_graph` has an edge.
    rate : float, optional
        The mean size of a Poisson wave, from 1e-9 to 1e9. None is one vertex per step.
    law : {"gamma", "levy"}, Stable or frozen scipy distribution, default "gamma"
        The law of a mass of shape α. A scipy distribution X on [0, ∞) gives α·X.
    mass_mode : {"intrinsic", "redrawn", "mean"}, default "intrinsic"
        Masses are drawn once at birth, drawn afresh at every step (the paper's
        algorithm), or equal to their shapes. With one vertex per step, redrawn gamma
        or stable masses give the same law of tree as "mean".
    arrivals : sequence of int, optional
        The wave sizes from step 1 on, in place of `rate`. Zeros are allowed.
    fitness : sequence of float or frozen scipy distribution, optional
        One positive number for each vertex in order of birth, or their distribution.
        It multiplies the shapes in that vertex's cluster.
    initial_graph : networkx graph or TreeArrays, optional
        A tree to grow from, which `n` counts. It is not changed.
    create_using : graph class, graph or TreeArrays, default ``nx.DiGraph``
        The type of the result. A graph is cleared, filled and returned.
    seed : int, Generator, RandomState, SeedSequence or random.Random, optional
        None draws from numpy's global state.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        Vertices 0 … n−1 in order of birth, with edges from child to parent. Each has
        ``mass``, ``cluster_mass`` and ``step``, and ``fitness`` if that was given.
        ``G.graph`` holds the parameters.

    Raises
    ------
    ParameterError
        If an argument is out of range, or if a scipy `law` is redrawn for more than
        10⁸ vertices × steps.

    See Also
    --------
    cluster_leaf_tree, affine_forest, degree_law, fit_growth

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> G = nxc.cluster_free_tree(6, seed=1)
    >>> list(G.edges)
    [(1, 0), (2, 0), (3, 0), (4, 1), (5, 0)]
    >>> sorted(G.nodes[0])
    ['cluster_mass', 'mass', 'step']

    The counterpart of ``nx.barabasi_albert_graph(100, 1)``:

    >>> G = nxc.cluster_free_tree(100, mass_mode="mean", create_using=nx.Graph)
    >>> nx.is_tree(G)
    True
    """
    model = growth_model("free", eta=eta, beta=beta, law=law, mass_mode=mass_mode)
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


def cluster_leaf_tree(
    n: int | float,
    *,
    eta: float = 1.0,
    beta: float = 0.0,
    rate: float | None = _DEFAULT_RATE,
    law: Law = "gamma",
    mass_mode: str = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | Frozen | None = None,
    initial_graph: AnyTree | None = None,
    create_using: Any = None,
    seed: Seed = None,
) -> Any:
    """Grow a random tree in which only leaves can gain children.

    A newcomer picks a cluster (a set of siblings) that still has a leaf, with
    probability proportional to the mass of the whole cluster, and attaches to one of
    its leaves uniformly [1]_. The tree branches only where a leaf receives several
    vertices of one wave.

    Parameters
    ----------
    n : int
        The number of vertices: at most 10⁸ as a graph, and 2³¹ − 1 as arrays.
    eta : float, default 1
        The shape of a member's mass: 0, or from 1e-6 to 1e6.
    beta : float, default 0
        The shape of a cluster's own mass, in the same range. Not both may be 0.
    rate : float or None, default 3
        The mean size of a Poisson wave, from 1e-9 to 1e9. None is one vertex per step,
        which gives a path.
    law, mass_mode, arrivals, fitness, initial_graph, create_using, seed
        As in `cluster_free_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices, edges and attributes of `cluster_free_tree`.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    The paper's own algorithm redraws the masses at every step:

    >>> G = nxc.cluster_leaf_tree(50, mass_mode="redrawn", seed=1)
    >>> all(len({G.nodes[v]["step"] for v in G.pred[p]}) <= 1 for p in G)
    True
    >>> list(nxc.cluster_leaf_tree(4, arrivals=[1, 0, 2]).edges)
    [(1, 0), (2, 1), (3, 1)]
    """
    model = growth_model("leaf", eta=eta, beta=beta, law=law, mass_mode=mass_mode)
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


def affine_forest(
    n: int | float,
    *,
    eta: float = 1.0,
    beta: float = 1.0,
    delta: float | None = None,
    planting: str = "per_vertex",
    rate: float | None = None,
    law: Law = "gamma",
    mass_mode: str = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | Frozen | None = None,
    initial_graph: AnyTree | None = None,
    create_using: Any = None,
    seed: Seed = None,
) -> Any:
    """Grow a random forest, in which a newcomer may plant a new tree.

    This is `cluster_free_tree`, except that of its own shape β a cluster keeps only
    δ. The rest is *planting mass*, and a newcomer that
    picks it becomes a root (eq. 31 of [1]_).

    Parameters
    ----------
    n : int
        The number of vertices: at most 10⁸ as a graph, and 2³¹ − 1 as arrays.
    eta : float, default 1
        The shape of a member's mass: 0, or from 1e-6 to 1e6.
    beta : float, default 1
        The shape of the own and planting masses together, from 1e-6 to 1e6.
    delta : float, default beta / 2
        The shape of a cluster's own mass, with 0 < delta ≤ beta.
    planting : {"per_vertex", "constant"}, default "per_vertex"
        Every vertex has a planting mass, so a fixed share become roots; or the whole
        forest has one, which gives about log n roots.
    rate : float, optional
        The mean size of a Poisson wave, from 1e-9 to 1e9. None is one vertex per step.
    law, mass_mode, arrivals, fitness, initial_graph, create_using, seed
        As in `cluster_free_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices, edges and attributes of `cluster_free_tree`, and
        ``planting_mass`` on each vertex or, if it is constant, in ``G.graph``.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    About 29% of the vertices are roots:

    >>> G = nxc.affine_forest(10_000, seed=1)
    >>> round(nx.number_weakly_connected_components(G) / len(G), 1)
    0.3
    """
    model = growth_model(
        "forest", eta=eta, beta=beta, delta=delta, planting=planting,
        law=law, mass_mode=mass_mode,
    )  # fmt: skip
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


def chinese_restaurant_forest(
    n: int | float,
    *,
    concentration: float = 1.0,
    create_using: Any = None,
    seed: Seed = None,
) -> Any:
    """Grow a forest whose trees are the tables of a Chinese restaurant process.

    A guest who finds j others either sits alone, with odds of θ to j, or becomes the
    child of a random one of them (§5.1.4 of [1]_).

    Parameters
    ----------
    n : int
        The number of vertices: at most 10⁸ as a graph, and 2³¹ − 1 as arrays.
    concentration : float, default 1
        θ, which is positive and finite.
    create_using, seed
        As in `cluster_free_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices, edges and attributes of `cluster_free_tree`. Every ``mass``
        is 0 and every ``cluster_mass`` is 1.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> G = nxc.chinese_restaurant_forest(100, concentration=2, seed=1)
    >>> sum(len(table) for table in nx.weakly_connected_components(G))
    100
    """
    model = restaurant_model(concentration)
    return grow(model, n, create_using=create_using, seed=seed)
