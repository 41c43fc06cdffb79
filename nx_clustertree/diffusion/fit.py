"""Fitting the diffusion tree."""

import math
from functools import partial
from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import ParameterError
from ..core.records import is_ours
from ..core.runtime import allows_underflow
from ..fitting.result import Fit, Score
from ..fitting.search import Point, Range, interval
from ..trees.arrays import TreeArrays
from ..trees.rooted import AnyTree, Rooted
from .divergence import Divergence
from .forks import SHAPE_ALONE, ForkedTree, Timing
from .generator import dirichlet_diffusion_tree
from .positions import Contrasts
from .shapes import Shapes, holding
from .split_law import SplitLaw
from .statistics import diffusion_statistics

_PLAIN_SHAPES = {
    "Yule shape (a = 1)": 1.0,
    "Neal shape (a = 0)": 0.0,
    "uniform (a = -0.5)": -0.5,
}
_NO_STEM = "G has no stem, so the fit is conditional on the height of its first split."
_BY_TOPOLOGY = (
    "a comes from the topology alone, and c from the times. The named shapes share "
    "this fit's score for the times, so they differ from it by the topology alone."
)
_POLYTOMIES = (
    "Polytomies are {:,} of the {:,} forks, and are fitted as real. If they are only "
    "unresolved nodes, as is usual in a phylogeny, a is no measure of balance."
)
_UNROOTED = (
    "The only polytomy is a root with three children, which usually means that the "
    "tree is unrooted. If so, root it, as on an outgroup, and fit again."
)


@allows_underflow
def fit_diffusion(G: AnyTree, *, times: bool = True, sigma: bool = False) -> Fit:
    """Fit the diffusion tree's balance `a` and rate `c` by maximum likelihood.

    `a` is fitted to the topology, so it measures balance whatever the clock was. The
    times then give `c`, whose interval includes the uncertainty of `a`. If the tree has
    a polytomy, `theta` is fitted along with `a`, over both of its regimes. Polytomies
    that are only unresolved nodes make `a` no measure of balance.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        A tree with 4 tips or more, as in `diffusion_log_likelihood`. Of the
        estimates, only `sigma` depends on its unit of time.
    times : bool, default True
        False fits the topology alone, and leaves out `c`.
    sigma : bool, default False
        True also fits `sigma` to the tips' ``position`` attributes, which needs a stem.
        It is per unit of the tree's time. ``simulate()`` scales it to a height of 1.

    Returns
    -------
    Fit
        With ``params`` for `dirichlet_diffusion_tree`, 95% profile ``intervals``,
        ``log_likelihood``, ``aic``, ``simulate()`` and ``check()``. Printed, it is a
        summary that compares the fit with Yule, Neal and uniform shapes, or if there is
        a polytomy, with a = 0.

    Raises
    ------
    ParameterError
        If the rate c/(1 − t) cannot have made `G`, naming a vertex, and wherever
        `diffusion_log_likelihood` does.

    See Also
    --------
    diffusion_log_likelihood, read_newick

    Examples
    --------
    >>> G = nxc.dirichlet_diffusion_tree(5000, a=1, c=2, seed=1)
    >>> {name: round(value) for name, value in nxc.fit_diffusion(G).params.items()}
    {'a': 1, 'c': 2}
    >>> G = nxc.dirichlet_diffusion_tree(5000, a=0, theta=2, c=3, sigma=4, seed=1)
    >>> fit = nxc.fit_diffusion(G, sigma=True)
    >>> {name: round(value) for name, value in fit.params.items()}
    {'a': 0, 'theta': 2, 'c': 3, 'sigma': 4}
    """
    times, sigma = checks.flag("times", times), checks.flag("sigma", sigma)
    if sigma and not times:
        raise checks.refuse("sigma", "False with times=False", sigma)
    forked = ForkedTree(Rooted(G))
    if (n := forked.individuals) < 4:
        raise ParameterError(f"a has no effect on fewer than 4 tips, and G has {n}")
    topology = forked.topology(forked.splits)
    timing = _checked_timing(forked) if times else None
    contrasts = Contrasts(forked) if sigma else None

    shapes = Shapes(forked.widest, topology.approximate)
    law, params, intervals, notes, top = shapes.best()
    notes += _notes_on_polytomies(forked)
    for_shape, for_rest = topology(law), 0.0
    if timing is not None:
        count, exposure = len(timing.timed), -timing.waiting(law)
        params["c"] = c = count / exposure
        intervals["c"] = _interval_of_c(timing, shapes, top, c)
        from_unit_rate = count * math.log(c) + exposure - count
        for_rest = timing.likelihood(law) + from_unit_rate - for_shape
        notes += [_BY_TOPOLOGY] if forked.has_stem else [_BY_TOPOLOGY, _NO_STEM]
    if contrasts is not None:
        params["sigma"] = contrasts.best_sigma()
        for_rest += contrasts.log_density(params["sigma"])
        intervals["sigma"] = _interval_of_sigma(contrasts.count, params["sigma"])

    has_polytomy = forked.widest > 2
    plain = {"a = 0, theta fitted": 0.0} if has_polytomy else _PLAIN_SHAPES
    return Fit(
        f"{'Pitman–Yor' if has_polytomy else 'Dirichlet'} diffusion tree, "
        f"{'rate c/(1 - t)' if times else 'topology alone'}: {n:,} tips",
        params,
        intervals,
        {
            name: Score(topology(shapes.best_with(a)) + for_rest, len(params) - 1)
            for name, a in plain.items()
        },
        tuple(notes),
        Score(for_shape + for_rest, len(params)),
        partial(_redraw, n, forked.dates[1][0] if sigma else 1.0, dim=_dim(forked)),
        _snapshot(forked, times, sigma),
        partial(
            diffusion_statistics, polytomies=has_polytomy, times=times, positions=sigma
        ),
        # Without a fitted c, a deep tree's heights would underflow to no purpose.
        ({} if sigma else {"dim": 0}) | ({} if times else {"c": 1e9}),
    )


def _notes_on_polytomies(forked: ForkedTree) -> list[str]:
    children = forked.tree.in_degree
    if not (count := int((children > 2).sum())):
        return []
    notes = [_POLYTOMIES.format(count, len(forked.splits))]
    if count == 1 and children[forked.splits[0]] == 3:
        notes.append(_UNROOTED)
    return notes


def _interval_of_c(
    timing: Timing, shapes: Shapes, top: Point, best: float
) -> tuple[float, float]:
    count, waiting = len(timing.timed), timing.waiting.approximate

    def score(c: float, **shape: float) -> float:
        """Whatever the topology, c times the exposure is Gamma(count)."""
        expected = -c * waiting(shapes.law(**shape))
        return shapes.score(**shape) + count * math.log(expected) - expected

    c = -count / timing.waiting(shapes.law(**top))
    ranges = shapes.ranges | {"c": Range(c * 1e-10, c * 1e10)}
    return holding(best, *interval(score, ranges, top | {"c": c}, "c"))


def _interval_of_sigma(count: int, best: float) -> tuple[float, float]:
    def score(ratio: float) -> float:
        return -count * (math.log(ratio) + 0.5 / ratio**2)

    low, high = interval(score, {"ratio": Range()}, {"ratio": 1.0}, "ratio")
    return low * best, high * best


def _dim(forked: ForkedTree) -> int:
    """The number of coordinates that the tips have, or else the generator's default."""
    tree = forked.tree
    if "position" not in tree.vertex_data:
        return 0 if is_ours(tree.graph) and tree.graph.get("dim") == 0 else 1
    try:
        return tree.positions(tree.in_degree.argmin(keepdims=True), "").shape[1]
    except ParameterError:  # they are not coordinates, and this fit does not need them
        return 1


def _snapshot(forked: ForkedTree, times: bool, sigma: bool) -> TreeArrays:
    """A fit's own copy of what it explained."""
    tree, data = forked.tree, {"height": forked.dates[1]} if times else {}
    if sigma:
        tips = np.flatnonzero(tree.in_degree == 0)
        coordinates = tree.positions(tips, "")
        data["position"] = np.full((len(tree), coordinates.shape[1]), np.nan)
        data["position"][tips] = coordinates
    return TreeArrays(tree.parent.copy(), data)


def _redraw(n: int, height: float, *, sigma: float = 1.0, **keywords: Any) -> Any:
    """A tree of height 1 whose tips spread as far as they would over this `height`."""
    return dirichlet_diffusion_tree(n, sigma=sigma * math.sqrt(height), **keywords)


def _checked_timing(forked: ForkedTree) -> Timing:
    """The times at c = 1, once it is seen that some c fits them."""
    timing, tree = Timing(forked, Divergence(c=1)), forked.tree
    if len(timing.unsplit):
        vertex = tree.name(timing.unsplit[0])
        raise ParameterError(
            f"the rate c/(1 − t) cannot have made G, since {vertex} splits at height "
            f"0, as only a bounded divergence allows: {SHAPE_ALONE}"
        )
    if "divergence" in tree.graph:
        raise ParameterError(
            f"G was made with divergence={tree.graph['divergence']}, and only the rate "
            f"c/(1 − t) is fitted: {SHAPE_ALONE}"
        )
    if not -timing.waiting(SplitLaw(0.0)) > 1e-280:
        raise ParameterError(
            f"all splits of G are at one height, so c would be infinite: {SHAPE_ALONE}"
        )
    return timing
