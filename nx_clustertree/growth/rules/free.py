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
from ...trees.output import Result
from ...trees.rooted import AnyTree, Rooted
from ..grow import grow
from ..history import History
from ..model import MassMode, growth_model
from ..rule import Rule
from ..samplers import batch, running_sum
from ..samplers.state import Growth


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
    initial_graph: AnyTree | None = None,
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
    model = growth_model(RULE, eta=eta, beta=beta, law=law, mass_mode=mass_mode)
    return grow(
        model, n, rate=rate, arrivals=arrivals, fitness=fitness,
        initial_graph=initial_graph, create_using=create_using, seed=seed,
    )  # fmt: skip


class Free(Rule):
    name, title = "free", "Free attachment"
    generator = staticmethod(cluster_free_tree)
    history_class = History
    has_degree_law = takes_shortcuts = True

    def attach(self, growth: Growth) -> None:
        (batch if batch.applies(growth) else running_sum).attach(growth)

    def chances(self, tree: Rooted, masses: ExtendedFloats) -> dict[Any, float]:
        return dict(zip(tree.labels, extended.shares(masses).tolist(), strict=True))

    def allows_zero_beta(self, parent: Ints) -> bool:
        return bool((parent >= 0).any())  # or the first cluster would take everything


RULE = Free()
