"""Fitting the diffusion tree."""

from __future__ import annotations

from functools import partial

from ..core import checks
from ..core.checks import ParameterError
from ..fitting.result import Fit, Score, limit_note
from ..fitting.search import Point, Range, estimate, interval
from ..trees.branches import named
from ..trees.rooted import AnyTree, Rooted
from .divergence import Divergence
from .generator import dirichlet_diffusion_tree
from .likelihood import SplitLikelihood
from .splits import SHAPE_ALONE, BinaryTree

_PLAIN_SHAPES = {
    "Yule shape (a = 1)": 1.0,
    "Neal shape (a = 0)": 0.0,
    "uniform (a = -0.5)": -0.5,
}
_NO_STEM = "G has no stem, so the fit is conditional on the height of its first split."
_TIMES_DISAGREE = (
    "The topology alone puts a between {:.3g} and {:.3g}, so the times do not follow "
    "the rate c/(1 - t) and have moved the estimate. Judge balance with times=False."
)


def fit_diffusion(G: AnyTree, *, times: bool = True) -> Fit:
    """Fit the diffusion tree's balance `a` and rate `c` by maximum likelihood.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        A binary tree with 4 tips or more, as in `diffusion_log_likelihood`. The
        estimates do not depend on its unit of time.
    times : bool, default True
        False fits `a` alone, to the topology alone.

    Returns
    -------
    Fit
        With ``params`` for `dirichlet_diffusion_tree`, 95% profile ``intervals``,
        ``log_likelihood``, ``aic`` and ``simulate()``. Printed, it is a summary that
        compares the fit with Yule, Neal and uniform shapes.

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
    """
    times = checks.flag("times", times)
    return _fit(BinaryTree(Rooted(G)), times)


def _fit(binary: BinaryTree, times: bool) -> Fit:
    if (n := binary.individuals) < 4:
        raise ParameterError(f"a has no effect on fewer than 4 tips, and G has {n}")
    likelihood = SplitLikelihood(binary, Divergence(c=1) if times else None)
    # The search is over 1 + a, which is positive.
    ranges = {"balance": Range()}
    if times:
        ranges["c"] = _range_of_c(binary, likelihood)

    def f(balance: float, c: float = 1.0, exact: bool = False) -> float:
        return likelihood(balance - 1, c, exact)

    def score(point: Point, fitted: int) -> Score:
        return Score(f(**point, exact=True), fitted)

    best = estimate(f, ranges)
    low, high = interval(f, ranges, best, "balance")
    params, intervals = {"a": best["balance"] - 1}, {"a": (low - 1, high - 1)}
    if times:
        params["c"], intervals["c"] = best["c"], interval(f, ranges, best, "c")
    notes = [limit_note("a", params["a"])] if best["balance"] in Range() else []
    if times:
        low, high = _fit(binary, times=False).intervals["a"]
        if not low <= params["a"] <= high:
            notes.append(_TIMES_DISAGREE.format(low, high))
        if not binary.has_stem:
            notes.append(_NO_STEM)
    return Fit(
        f"Dirichlet diffusion tree, {'rate c/(1 - t)' if times else 'topology alone'}: "
        f"{n:,} tips",
        params,
        intervals,
        {
            name: score(estimate(f, ranges, balance=1 + a), len(ranges) - 1)
            for name, a in _PLAIN_SHAPES.items()
        },
        tuple(notes),
        score(best, len(ranges)),
        partial(dirichlet_diffusion_tree, n),
    )


def _range_of_c(binary: BinaryTree, likelihood: SplitLikelihood) -> Range:
    """A range about the best c for a = 0, which holds the best c for every a."""
    timing, tree = likelihood.timing, binary.tree
    assert timing is not None
    if len(timing.unsplit):
        vertex = named(tree, timing.unsplit[0])
        raise ParameterError(
            f"the rate c/(1 − t) cannot have made G, since {vertex} splits at height "
            f"0, as only a bounded divergence allows: {SHAPE_ALONE}"
        )
    if "divergence" in tree.graph:
        raise ParameterError(
            f"G was made with divergence={tree.graph['divergence']}, and only the rate "
            f"c/(1 − t) is fitted: {SHAPE_ALONE}"
        )
    if not (exposure := likelihood.exposure(0.0)) > 1e-280:
        raise ParameterError(
            f"all splits of G are at one height, so c would be infinite: {SHAPE_ALONE}"
        )
    c = len(timing.timed) / exposure
    return Range(c * 1e-10, c * 1e10)
