"""What a fit returns."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, is_dataclass
from typing import Any, NamedTuple

from ..core import checks
from ..core.runtime import allows_underflow, with_progress
from ..core.seeds import Seed, as_generator
from ..trees.arrays import TreeArrays
from ..trees.graph_arrays import GraphArrays
from ..trees.output import Result
from .check import Check, Statistics

MAX_REPLICATES = 10**6
_TRY_CHECK = "A best fit may still be a bad one: check() compares it with simulations."


class Score(NamedTuple):
    """How well a model does on a tree, as in a fit's ``alternatives``.

    Examples
    --------
    >>> nxc.Score(log_likelihood=-10.0, parameters=2).aic
    24.0
    """

    log_likelihood: float
    parameters: int
    """How many were fitted."""

    @property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_likelihood


@dataclass(frozen=True, repr=False)
class Fit:
    """A model fitted to a tree by maximum likelihood. Print it for a summary.

    It can be pickled to pass between processes, but only of one version of the package.

    Attributes
    ----------
    description : str
        The model and the data, in words.
    params : dict
        The estimates, as keywords of the model's generator.
    intervals : dict
        The 95% profile interval ``(low, high)`` of each parameter that was fitted.
    log_likelihood, aic : float
        At the estimates. Of two models of one tree, the lower AIC is the better.
    alternatives : dict
        For each plain alternative, its ``log_likelihood``, ``aic`` and number of
        fitted ``parameters``.
    notes : tuple of str
        What the data could not identify, and estimates that lie at a limit.

    Examples
    --------
    >>> fit = nxc.fit_growth(nx.barabasi_albert_graph(2000, 1, seed=1))
    >>> list(fit.params), list(fit.intervals)
    (['eta', 'beta', 'mass_mode'], ['beta'])
    >>> fit.aic < fit.alternatives["uniform attachment"].aic
    True
    """

    description: str
    params: dict[str, Any]
    intervals: dict[str, tuple[float, float]]
    alternatives: dict[str, Score]
    notes: tuple[str, ...]
    _score: Score
    _generate: Callable[..., Any]
    _observed: Any
    """A copy of what was fitted, as arrays, or a list of them for a list."""
    _statistics: Statistics
    _for_checks: dict[str, Any] = field(default_factory=dict)
    """Keywords that spare a check from simulating what it does not measure."""

    @property
    def log_likelihood(self) -> float:
        return self._score.log_likelihood

    @property
    def aic(self) -> float:
        return self._score.aic

    def simulate(
        self, seed: Seed = None, *, create_using: type[Result] | Result | None = None
    ) -> Result:
        """Draw a tree of the observed size from the fitted model.

        A grown tree also has the observed first step, wave sizes and fitness. A
        diffusion tree has the observed numbers of tips and of coordinates, and always a
        stem and height 1.

        Parameters
        ----------
        seed, create_using
            As in `cluster_free_tree`.

        Returns
        -------
        networkx.DiGraph, or the type of `create_using`
            Numbered as the generator numbers its trees. A fit to a list gives a list.

        Examples
        --------
        >>> G = nxc.cluster_free_tree(50, rate=3, seed=1)
        >>> H = nxc.fit_growth(G).simulate(seed=2)
        >>> dict(H.nodes(data="step")) == dict(G.nodes(data="step"))
        True
        """
        return self._generate(**self.params, create_using=create_using, seed=seed)

    @allows_underflow
    def check(
        self, replicates: int = 200, seed: Seed = None, *, progress: bool = False
    ) -> Check:
        """Compare what was observed with simulations from the fitted model.

        Narrow intervals do not show that a model is right. If it is, the observed
        statistics lie among the simulated ones.

        Parameters
        ----------
        replicates : int, default 200
            The number of simulations, from 2 to 10⁶. Fewer than 40 give their whole
            range, which holds less than 95% of the model's trees.
        seed
            As in `cluster_free_tree`.
        progress : bool, default False
            Show a progress bar, which needs the extra ``parallel``.

        Returns
        -------
        Check
            Maps each statistic's name to ``(observed, low, high)``.

        Notes
        -----
        A growth fit has ``leaves``, ``roots`` (in a forest), ``max_depth``,
        ``mean_depth``, ``root_in_degree`` (the mean, if there are several roots),
        ``max_other_in_degree`` and ``median_parent_age`` (in steps, over the links
        that span any). A list of graphs is measured as one graph in several parts.

        A diffusion fit has ``balance`` (how evenly forks share out their tips, from
        near 0 for a comb up to 1), ``cherries`` (forks of just two tips), and the tips'
        ``mean_depth`` and ``max_depth`` below the first fork. With `theta` it has
        ``polytomies`` and ``max_children``. With `c` it has ``early_lineages`` (those
        halfway in time from the first fork to the tips), and ``median_fork_height`` and
        ``mean_tip_length`` as shares of the first fork's height. With `sigma` it has
        ``spread``, the standard deviation of the tips' coordinates.

        Examples
        --------
        >>> fit = nxc.fit_diffusion(nx.balanced_tree(2, 6), times=False)
        >>> fit.check(seed=1).misses
        ('balance', 'cherries', 'mean_depth', 'max_depth')
        """
        simulations = self._simulations(replicates, seed, progress)
        simulated = list(map(self._statistics, simulations))
        return Check(self._statistics(self._observed), simulated)

    def _simulations(
        self, replicates: int, seed: Seed, progress: bool = False
    ) -> Iterator[Any]:
        """Simulations in the form of `_observed`, one at a time."""
        count = checks.whole("replicates", replicates, 2, MAX_REPLICATES)
        progress, rng = checks.flag("progress", progress), as_generator(seed)
        rounds = with_progress(range(count), progress, unit="simulation")
        parts = self._observed if isinstance(self._observed, list) else [self._observed]
        are_trees = all(isinstance(part, TreeArrays) for part in parts)
        arrays = TreeArrays if are_trees else GraphArrays
        keywords = self.params | self._for_checks | {"create_using": arrays}
        return (self._generate(**keywords, seed=rng) for _ in rounds)

    def _estimates(self) -> Iterator[tuple[str, Any]]:
        """The entries of `params`, with a kernel or an aging opened into its own."""
        for name, value in self.params.items():
            yield from vars(value).items() if is_dataclass(value) else [(name, value)]

    def __repr__(self) -> str:
        numbers = {name: x for name, x in self._estimates() if isinstance(x, float)}
        width = max([8, *map(len, numbers)])
        estimates = [f"{'':{width}}{'estimate':>12}   95% interval"]
        for name, value in numbers.items():
            ends = self.intervals.get(name)
            span = "fixed" if ends is None else "{:.5g} to {:.5g}".format(*ends)
            estimates.append(f"{name:{width}}{value:12.6g}   {span}")
        scores = [f"{'':20}{'log-likelihood':>16}{'AIC':>14}"] + [
            f"{name:20}{score.log_likelihood:16.3f}{score.aic:14.2f}"
            for name, score in {"this fit": self._score, **self.alternatives}.items()
        ]
        title, *notes = (
            textwrap.fill(text, 79) for text in (self.description, *self.notes)
        )
        return "\n".join([title, *estimates, *scores, *notes, _TRY_CHECK])


def limit_note(name: str, value: float) -> str:
    return (
        f"{name} = {value:.7g} is the end of the range searched, and the likelihood "
        "is no lower beyond it: go by the interval."
    )
