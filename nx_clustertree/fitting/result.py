"""What a fit returns."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.seeds import Seed
from ..trees.output import Result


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
        diffusion tree has the observed number of tips, and always a stem and height 1.

        Parameters
        ----------
        seed, create_using
            As in `cluster_free_tree`.

        Returns
        -------
        networkx.DiGraph, or the type of `create_using`
            Numbered as the generator numbers its trees.

        Examples
        --------
        >>> G = nxc.cluster_free_tree(50, rate=3, seed=1)
        >>> H = nxc.fit_growth(G).simulate(seed=2)
        >>> dict(H.nodes(data="step")) == dict(G.nodes(data="step"))
        True
        """
        return self._generate(**self.params, create_using=create_using, seed=seed)

    def __repr__(self) -> str:
        estimates = [f"{'':8}{'estimate':>12}   95% interval"]
        for name, value in self.params.items():
            if isinstance(value, float):
                ends = self.intervals.get(name)
                span = "fixed" if ends is None else "{:.5g} to {:.5g}".format(*ends)
                estimates.append(f"{name:8}{value:12.6g}   {span}")
        scores = [f"{'':20}{'log-likelihood':>16}{'AIC':>14}"] + [
            f"{name:20}{score.log_likelihood:16.3f}{score.aic:14.2f}"
            for name, score in {"this fit": self._score, **self.alternatives}.items()
        ]
        title, *notes = (
            textwrap.fill(text, 79) for text in (self.description, *self.notes)
        )
        return "\n".join([title, *estimates, *scores, *notes])


def limit_note(name: str, value: float) -> str:
    return (
        f"{name} = {value:.7g} is the end of the range searched, and the likelihood "
        "is no lower beyond it: go by the interval."
    )
