"""Fitting the diffusion tree."""

import math
from functools import partial

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..fitting.result import Fit, Score, limit_note
from ..fitting.search import Range, estimate, interval
from ..trees.arrays import TreeArrays
from ..trees.rooted import AnyTree, Rooted
from .divergence import Divergence
from .forks import SHAPE_ALONE, ForkedTree, Timing
from .generator import dirichlet_diffusion_tree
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


@allows_underflow
def fit_diffusion(G: AnyTree, *, times: bool = True) -> Fit:
    """Fit the diffusion tree's balance `a` and rate `c` by maximum likelihood.

    `a` is fitted to the topology, so it measures balance whatever the clock was. The
    times then give `c`, whose interval includes the uncertainty of `a`.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        A tree with 4 tips or more, as in `diffusion_log_likelihood`. The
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
    forked = ForkedTree(Rooted(G))
    if (n := forked.individuals) < 4:
        raise ParameterError(f"a has no effect on fewer than 4 tips, and G has {n}")
    topology = forked.topology(forked.splits)
    timing = _checked_timing(forked) if times else None

    def of_shape(balance: float) -> float:  # the search needs 1 + a, which is positive
        return topology.approximate(SplitLaw(balance - 1))

    ranges = {"balance": Range()}
    best = estimate(of_shape, ranges)
    low, high = interval(of_shape, ranges, best, "balance")
    law = SplitLaw(best["balance"] - 1)
    params, intervals = {"a": law.a}, {"a": (low - 1, high - 1)}
    notes = [limit_note("a", law.a)] if best["balance"] in Range() else []
    for_shape, for_times = topology(law), 0.0

    if timing is not None:
        count, exposure = len(timing.timed), -timing.waiting(law)

        def with_times(balance: float, c: float) -> float:
            """Whatever the topology, c times the exposure is Gamma(count)."""
            expected = -c * timing.waiting.approximate(SplitLaw(balance - 1))
            return of_shape(balance) + count * math.log(expected) - expected

        params["c"] = best["c"] = c = count / exposure
        ranges["c"] = Range(c * 1e-10, c * 1e10)
        intervals["c"] = interval(with_times, ranges, best, "c")
        from_unit_rate = count * math.log(c) + exposure - count
        for_times = timing.likelihood(law) + from_unit_rate - for_shape
        notes += [_BY_TOPOLOGY] if forked.has_stem else [_BY_TOPOLOGY, _NO_STEM]

    return Fit(
        f"Dirichlet diffusion tree, {'rate c/(1 - t)' if times else 'topology alone'}: "
        f"{n:,} tips",
        params,
        intervals,
        {
            name: Score(topology(SplitLaw(a)) + for_times, len(params) - 1)
            for name, a in _PLAIN_SHAPES.items()
        },
        tuple(notes),
        Score(for_shape + for_times, len(params)),
        partial(dirichlet_diffusion_tree, n),
        TreeArrays(
            forked.tree.parent.copy(), {"height": forked.dates[1]} if times else {}
        ),
        partial(diffusion_statistics, polytomies=False, times=times, positions=False),
    )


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
