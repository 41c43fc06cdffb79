"""Free attachment: every cluster is eligible, and its owner becomes the parent."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from ...core import extended
from ...core.extended import ExtendedFloats
from ...core.seeds import Seed
from ...core.types import Ints
from ...masses.laws import Law
from ...masses.scipy_laws import DistributionLike
from ...trees.network import AnyGraph, Network
from ...trees.one_link import refuses_m
from ...trees.output import Result
from ..grow import grow
from ..history import History
from ..model import MassMode, growth_model
from ..pull import Curve
from ..rule import Rule
from ..samplers import batch, general, running_sum, thinning
from ..samplers.state import Growth


@refuses_m("cluster_free_graph(n, m)")
def cluster_free_tree(
    n: float,
    *,
    eta: float = 1.0,
    beta: float = 1.0,
    rate: float | None = None,
    law: Law = "gamma",
    mass_mode: MassMode = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | DistributionLike | None = None,
    kernel: Curve | None = None,
    aging: Curve | None = None,
    root_weight: float | None = None,
    initial_graph: AnyGraph | None = None,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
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
    law : {"gamma", "levy"}, Stable or distribution, default "gamma"
        The law of a mass of shape α. A distribution X on [0, ∞), from
        `scipy.stats` or from this package, gives α·X.
    mass_mode : {"intrinsic", "redrawn", "mean"}, default "intrinsic"
        Masses are drawn once at birth, drawn afresh at every step (the paper's
        algorithm), or equal to their shapes. With one vertex per step, redrawn gamma
        or stable masses give the same law of tree as "mean".
    arrivals : sequence of int, optional
        The wave sizes from step 1 on, in place of `rate`. Zeros are allowed.
    fitness : sequence of float or distribution, optional
        One positive number for each vertex in order of birth, or their distribution.
        It multiplies the shapes in that vertex's cluster.
    kernel : PowerKernel or function, optional
        K(k), which replaces ηk + β as the mean weight of a vertex with k children. It
        is positive at 0, and may be 0 elsewhere. A function gets one int at a time.
    aging : Aging or function, optional
        A(age), which multiplies a vertex's weight. The age is in steps, from 1. A
        function is tabulated at every age, of which there may be 10⁷.
    root_weight : float, optional
        A root's mean weight in place of K × A, so that it neither gains nor ages.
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
        If an argument is out of range, if a scipy `law` is redrawn for more than 10⁸
        vertices × steps, or if a newcomer finds that every weight is 0.

    See Also
    --------
    cluster_free_graph, cluster_leaf_tree, affine_forest, degree_law, fit_growth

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

    A kernel that reaches 0 limits the number of children:

    >>> G = nxc.cluster_free_tree(100, kernel=lambda k: k < 2, seed=1)
    >>> max(k for _, k in G.in_degree)
    2
    """
    model = growth_model(
        RULE, eta=eta, beta=beta, law=law, mass_mode=mass_mode,
        kernel=kernel, aging=aging, root_weight=root_weight,
    )  # fmt: skip
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


def cluster_free_graph(
    n: float,
    m: float | ArrayLike,
    *,
    eta: float = 1.0,
    beta: float = 1.0,
    rate: float | None = None,
    law: Law = "gamma",
    mass_mode: MassMode = "intrinsic",
    arrivals: ArrayLike | None = None,
    fitness: ArrayLike | DistributionLike | None = None,
    kernel: Curve | None = None,
    aging: Curve | None = None,
    root_weight: float | None = None,
    initial_graph: AnyGraph | None = None,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Grow a random network in which each newcomer links to m earlier vertices.

    A newcomer picks as in `cluster_free_tree`, and discards any vertex that it has
    picked already, until it has m or no other has a positive weight. Each link has a
    mass of its own, which it adds to its target's cluster. With mean masses this is
    Price's model of citations [1]_.

    Parameters
    ----------
    n : int
        The number of vertices. A graph may have 10⁸ vertices and 10⁸ edges, and arrays
        2³¹ − 1 of each.
    m : int or sequence of int
        The number of links, from 1; or one for each vertex in order of birth, where 0
        makes a root. The entries of the vertices that growth starts from are ignored.
    eta, beta, rate, law, mass_mode, arrivals, fitness, kernel, aging, root_weight, seed
        As in `cluster_free_tree`.
    initial_graph : networkx graph, TreeArrays or GraphArrays, optional
        Any acyclic graph to grow from, which `n` counts. It is not changed. An
        undirected edge is read as pointing to its older end.
    create_using : graph class, graph or GraphArrays, default ``nx.DiGraph``
        The type of the result. A graph is cleared, filled and returned.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        With the vertices and attributes of `cluster_free_tree`, and edges from newer to
        older. Each edge has a ``mass``, and a vertex's is the sum of its edges'. With
        ``m=1``, a seed gives the edges that it gives `cluster_free_tree`.

    Raises
    ------
    ParameterError
        Where `cluster_free_tree` does, and past the limit on edges.

    See Also
    --------
    cluster_leaf_graph, barabasi_albert_graph

    References
    ----------
    .. [1] D. de Solla Price, "A general theory of bibliometric and other cumulative
       advantage processes", J. Am. Soc. Inf. Sci. 27, 292–306, 1976.

    Examples
    --------
    >>> G = nxc.cluster_free_graph(6, 3, seed=1)
    >>> [k for _, k in G.out_degree]
    [0, 1, 2, 3, 3, 3]
    >>> nx.is_directed_acyclic_graph(G)
    True
    """
    model = growth_model(
        RULE, eta=eta, beta=beta, law=law, mass_mode=mass_mode,
        kernel=kernel, aging=aging, root_weight=root_weight,
    )  # fmt: skip
    return grow(
        model, n, m, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


class Free(Rule):
    name, title = "free", "Free attachment"
    generator = staticmethod(cluster_free_tree)
    network_generator: Any = staticmethod(cluster_free_graph)
    history_class = History
    all_are_eligible = scores_networks = True
    allows_later_roots = has_degree_law = takes_shortcuts = True

    def attach(self, growth: Growth) -> None:
        """`general` serves every case, and the others are quicker where they apply."""
        if growth.is_plain_tree and growth.curves.pull.is_plain:
            (batch if batch.applies(growth) else running_sum).attach(growth)
        else:
            (thinning if thinning.applies(growth) else general).attach(growth)

    def chances(self, tree: Network, masses: ExtendedFloats) -> dict[Any, float]:
        return dict(zip(tree.labels, extended.shares(masses).tolist(), strict=True))

    def allows_zero_beta(self, parent: Ints) -> bool:
        return bool((parent >= 0).any())  # or the first cluster would take everything


RULE = Free()
