"""The generalised Dirichlet diffusion tree."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import ParameterError
from ..core.compiled import chunks
from ..core.runtime import allows_underflow
from ..core.seeds import Seed, as_generator
from ..core.types import Array, Floats, Ints
from ..trees.arrays import TreeArrays
from ..trees.one_link import refuses_m
from ..trees.output import Result, check_size, deliver
from ..trees.walks import sum_from_root
from .divergence import DEFAULT_C, MAX_LATENESS, Divergence, Rate
from .function_rate import as_rate
from .skeleton import Skeleton, draw_skeleton
from .split_law import split_law

GENERATOR = "dirichlet_diffusion_tree"
MAX_COORDINATES, MAX_DIM = 2**32, 10**6
MAX_SIGMA = 1e300
"""Beyond this a position could overflow."""


@allows_underflow
@refuses_m("cluster_free_graph(n, m), or for forks of many branches, theta")
def dirichlet_diffusion_tree(
    n: float,
    *,
    a: float = 0.0,
    theta: float | None = None,
    c: float = DEFAULT_C,
    divergence: Divergence | Callable[[float], float] | None = None,
    dim: int = 1,
    sigma: float = 1.0,
    create_using: type[Result] | Result | None = None,
    seed: Seed = None,
) -> Result:
    """Draw a generalised Dirichlet diffusion tree of n individuals.

    The individuals take turns to diffuse over the unit interval of time [1]_. Each
    follows the earlier ones until it diverges, at a rate ρ(t) that is lower on busier
    paths. At a fork with K branches, one that m have taken has the weight m + a, and a
    new one has θ − aK. With `theta` this is the Pitman–Yor diffusion tree [2]_, whose
    α is −a.

    Parameters
    ----------
    n : int
        The number of individuals. A binary tree has 2n vertices, and others fewer. 2n
        is at most 10⁸ for a graph, and 2³¹ − 1 for arrays.
    a : float, default 0
        The balance, above −1. Near −1 the tree is a comb; −1/2 gives uniform shapes,
        0 Neal's tree and 1 Yule shapes.
    theta : float, optional
        The larger it is, the more branches a fork has. The default is 2a, the binary
        tree. With a ≤ 0 it is any number from 2a up. With a > 0 it is M × a for a whole
        M ≥ 2, and no fork has more than M branches.
    c : float, default 1
        Sets ρ(t) = c/(1 − t). The smaller it is, the later the splits. Below about 0.3,
        some are so late that their individuals' positions round to one float.
    divergence : Divergence or callable, optional
        Another ρ(t), in place of `c`. A function is called with one float at a time.
    dim : int, default 1
        The number of coordinates of a position, or 0 for none.
    sigma : float, default 1
        The standard deviation that each coordinate gains in unit time.
    create_using, seed
        As in `cluster_free_tree`.

    Returns
    -------
    networkx.DiGraph, or the type of `create_using`
        The first n vertices are the individuals and the last is the origin. A parent
        has a higher number than its children. Edges point from child to parent and have
        a ``length``. Each vertex has ``mass`` (the individuals that pass through it),
        ``time``, ``height`` (1 − time, at full precision) and ``position`` (a tuple if
        `dim` is above 1).

    Raises
    ------
    ParameterError
        If an argument is out of range, or a split falls so late that its height is
        below 1e-300, as happens with c = 0.01.

    See Also
    --------
    draw_diffusion_tree, fit_diffusion, to_newick

    References
    ----------
    .. [1] R. M. Neal, "Density modeling and clustering using Dirichlet diffusion
       trees", Bayesian Statistics 7, 619–629, 2003.
    .. [2] D. A. Knowles and Z. Ghahramani, "Pitman–Yor diffusion trees", Uncertainty in
       Artificial Intelligence 27, 410–418, 2011.

    Examples
    --------
    >>> G = nxc.dirichlet_diffusion_tree(5, seed=1)
    >>> len(G), G.nodes[9]
    (10, {'mass': 5, 'time': 0.0, 'height': 1.0, 'position': 0.0})
    >>> data = [G.nodes[individual]["position"] for individual in range(5)]

    Forks of up to three branches:

    >>> G = nxc.dirichlet_diffusion_tree(100, a=1, theta=3, seed=1)
    >>> nxc.tree_statistics(G)["max_in_degree"]
    3
    """
    n = check_size(n, create_using, vertices_each=2)
    allowed = f"a positive number up to {MAX_SIGMA:g}"
    sigma = checks.number("sigma", sigma, allowed, lambda x: 0 < x <= MAX_SIGMA)
    law = split_law(a, theta)
    why = f" (there may be {MAX_COORDINATES:,} coordinates in all)"
    dim = checks.whole(
        "dim", dim, 0, min(MAX_DIM, MAX_COORDINATES // max(2 * n, 1)), why
    )
    rate = as_rate(c, divergence)
    rng = as_generator(seed)

    graph = {
        "model": GENERATOR,
        "n": n,
        "a": law.a,
        **({} if theta is None else {"theta": float(theta)}),
        **rate.record(),
        "dim": dim,
        "sigma": sigma,
    }
    skeleton = draw_skeleton(max(n, 1), law, rng)
    tree = _dress(skeleton, _lateness(skeleton, rate), dim, sigma, rng)
    if n == 0:
        tree = TreeArrays(
            [],
            {name: column[:0] for name, column in tree.vertex_data.items()},
            {"length": np.empty(0)},
        )
    tree.graph = graph
    return deliver(tree, create_using)


def _lateness(skeleton: Skeleton, rate: Rate) -> Floats:
    lateness = np.zeros(len(skeleton.parent))
    lateness[1:] = rate.lateness(sum_from_root(skeleton.parent, skeleton.wait)[1:])
    if ((lateness > MAX_LATENESS) & (lateness < np.inf)).any():
        ((name, value),) = rate.record().items()
        raise ParameterError(
            f"{name}={value} puts a split so near time 1 that its height is below "
            "1e-300, too small for a float: use a larger c, such as 0.3"
        )
    return lateness


def _dress(
    skeleton: Skeleton,
    lateness: Floats,
    dim: int,
    sigma: float,
    rng: np.random.Generator,
) -> TreeArrays:
    """Number the vertices, and add times and positions."""
    above, tips_above = skeleton.parent, skeleton.tip_parent
    n, origin = len(tips_above), len(tips_above) + len(above) - 1

    def numbered(tips: Any, splits: Array) -> Array:
        """Individuals first, then the splits in reverse preorder."""
        column = np.empty((origin + 1, *splits.shape[1:]), splits.dtype)
        column[:n], column[n:] = tips, splits[::-1]
        return column

    height = np.exp(-lateness)
    length = _lengths(above, lateness, height)
    tip_length = height[tips_above]
    parent = numbered(origin - tips_above, np.int32(origin) - np.maximum(above, 0))
    parent[-1] = -1
    data = {
        "mass": numbered(1, skeleton.size.astype(np.int64)),
        "time": numbered(1.0, -np.expm1(-lateness)),
        "height": numbered(0.0, height),
    }
    if dim:
        position = np.empty((origin + 1, dim))
        for axis in position.T:
            at_splits = sum_from_root(above, _moves(length, sigma, rng))
            axis[n:] = at_splits[::-1]
            for start, stop in chunks(0, n):
                tips = slice(start, stop)
                moves = _moves(tip_length[tips], sigma, rng)
                axis[tips] = at_splits[tips_above[tips]] + moves
        data["position"] = position[:, 0] if dim == 1 else position
    return TreeArrays(parent, data, {"length": numbered(tip_length, length)})


def _moves(length: Floats, sigma: float, rng: np.random.Generator) -> Floats:
    # Adding 0.0 turns the origin's −0.0 into 0.0.
    return sigma * np.sqrt(length) * rng.standard_normal(len(length)) + 0.0


def _lengths(above: Ints, lateness: Floats, height: Floats) -> Floats:
    """The drop in height, in a form that survives heights that round to 1.0."""
    with np.errstate(invalid="ignore"):  # both ends at height 0
        gap = np.fmin(lateness[above] - lateness, 0.0)
    length = height[above] * (0.0 - np.expm1(gap))
    length[0] = 0.0
    return length
