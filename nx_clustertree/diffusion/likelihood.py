"""The likelihood of the diffusion tree."""

from collections.abc import Callable

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..trees.rooted import AnyTree, Rooted
from .divergence import DEFAULT_C, Divergence
from .forks import ForkedTree, Timing
from .function_rate import as_rate
from .positions import Contrasts
from .split_law import split_law


@allows_underflow
def diffusion_log_likelihood(
    G: AnyTree,
    *,
    a: float = 0.0,
    theta: float | None = None,
    c: float = DEFAULT_C,
    divergence: Divergence | Callable[[float], float] | None = None,
    times: bool = True,
    sigma: float | None = None,
) -> float:
    """The log density of a labelled tree under the diffusion tree model.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        A tree, whose root may have one child (a stem). Its times come from its
        ``length`` attributes, or else its ``height`` ones. Its tips must be level, to
        0.3%. Without a stem, the density is conditional on the first split's height.
    a, theta, c, divergence
        As in `dirichlet_diffusion_tree`. Under the default rate c/(1 − t) the heights
        may be in any unit, and the density is per that unit. Any other rate needs a
        stem that starts at height 1.
    times : bool, default True
        False gives the probability of the labelled topology alone.
    sigma : float, optional
        Adds the density of the tips' ``position`` attributes, as Brownian motion from
        the origin's position (0 if it has none). Inner positions are integrated out.

    Returns
    -------
    float
        −inf if the model cannot have made `G`, as when a fork is wider than `theta`
        allows. Where the rate lets some individuals never diverge, their splits at
        height 0 are integrated out.

    Raises
    ------
    ParameterError
        If an argument is out of range; if `G` has a polytomy and `theta` is None; if
        its tips are not level; or if its positions are rounded too coarsely for their
        branches.

    See Also
    --------
    fit_diffusion, read_newick

    Examples
    --------
    Neal's tree gives each of the three balanced trees of four probability 1/11:

    >>> G = nx.balanced_tree(2, 2)
    >>> print(f"{np.exp(-nxc.diffusion_log_likelihood(G, times=False)):.3f}")
    11.000
    """
    law, rate = split_law(a, theta), as_rate(c, divergence)
    times = checks.flag("times", times)
    if sigma is not None:
        sigma = checks.positive("sigma", sigma)
        if not times:
            raise checks.refuse("sigma", "None with times=False", sigma)
    forked = ForkedTree(Rooted(G))
    if theta is None and forked.widest > 2:
        raise ParameterError(
            "theta=None is the binary tree, but "
            f"{forked.tree.name(forked.tree.in_degree.argmax())} is a polytomy with "
            f"{forked.widest:,} children: pass a theta, as fit_diffusion estimates"
        )
    likelihood = (
        Timing(forked, rate).likelihood if times else forked.topology(forked.splits)
    )
    value = likelihood(law)
    return value if sigma is None else value + Contrasts(forked).log_density(sigma)
