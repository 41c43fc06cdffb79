"""Which of η, β and δ a tree can identify, and their best values.

A forest's δ is searched as the odds (β − δ)/δ, which are free of β.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from ...fitting.search import Point, Range, estimate, interval, ties
from ..model import MAX_SHAPE, MIN_SHAPE
from .history import History
from .likelihood import Likelihood, allows_zero_beta
from .masses import MassLikelihood
from .shapes import ShapeLikelihood

_SHAPES, ODDS = Range(MIN_SHAPE, MAX_SHAPE), Range(1e-12, 1e12)


@dataclass(frozen=True)
class Estimate:
    likelihood: Likelihood
    point: Point
    ranges: dict[str, Range]
    """Of the coordinates that were fitted. The others are fixed."""
    is_forest: bool

    @property
    def params(self) -> Point:
        eta, beta, odds = (self.point[name] for name in ("eta", "beta", "odds"))
        params = {"eta": eta, "beta": beta}
        return params | {"delta": beta / (1 + odds)} if self.is_forest else params

    def log_likelihood(self, exact: bool = True) -> float:
        return _by_beta(self.likelihood, **self.point, exact=exact)

    def intervals(self) -> dict[str, tuple[float, float]]:
        f = partial(_by_beta, self.likelihood)
        found = {
            name: interval(f, self.ranges, self.point, name)
            for name in self.ranges
            if name != "odds"
        }
        if "odds" in self.ranges and "beta" not in self.ranges:
            low, high = interval(f, self.ranges, self.point, "odds")
            beta = self.point["beta"]
            found["delta"] = beta / (1 + high), beta / (1 + low)
        elif "odds" in self.ranges:
            point, ranges = self.params | self.point, dict(self.ranges)
            del point["beta"]
            ranges["delta"] = Range(MIN_SHAPE / ODDS.high, ranges.pop("beta").high)
            f = partial(_by_delta, self.likelihood)
            found["delta"] = interval(f, ranges, point, "delta")
        elif self.is_forest:  # with no planting masses, δ is β
            found["delta"] = found["beta"]
        return found

    def at_limits(self) -> list[str]:
        return [
            "delta" if name == "odds" else name
            for name, limits in self.ranges.items()
            if self.point[name] in limits
        ]


def _by_beta(
    likelihood: Likelihood, eta: float, beta: float, odds: float, exact: bool = False
) -> float:
    return _by_delta(likelihood, eta, beta / (1 + odds), odds, exact)


def _by_delta(
    likelihood: Likelihood, eta: float, delta: float, odds: float, exact: bool = False
) -> float:
    return likelihood(eta, delta, delta * odds, exact)


def best_estimate(
    likelihood: Likelihood,
    history: History,
    *,
    zeros: Point | None = None,
    **fixed: float,
) -> Estimate:
    """Fit all but the `fixed` shapes. `zeros` count as fitted, but are held at 0."""
    ranges = {name: _SHAPES for name in ("eta", "beta") if name not in fixed}
    is_forest = history.rule == "forest"
    if is_forest and "odds" not in fixed:
        ranges["odds"] = ODDS
    if (history.picked >= 0).all() and isinstance(likelihood, ShapeLikelihood):
        fixed["odds"] = 0.0  # no newcomer is a root
    point = estimate(partial(_by_beta, likelihood), ranges, **fixed | (zeros or {}))
    return Estimate(likelihood, point, ranges, is_forest)


def first_of_the_best(*estimates: Estimate) -> Estimate:
    values = [each.log_likelihood(exact=False) for each in estimates]
    best = max(values)
    return next(
        e for e, value in zip(estimates, values, strict=True) if ties(value, best)
    )


def ratios(likelihood: ShapeLikelihood, history: History) -> Estimate:
    """With no scale η is 1, unless it is best at 0, where β is 1 instead."""
    fit = partial(best_estimate, likelihood, history)
    edges = [fit(zeros={"eta": 0.0}, beta=1.0)]
    if allows_zero_beta(history):
        edges.append(fit(zeros={"beta": 0.0}, eta=1.0))
    return first_of_the_best(*edges, fit(eta=1.0))


def ratios_and_scale(likelihood: ShapeLikelihood, history: History) -> Estimate:
    fit = partial(best_estimate, likelihood, history)
    names = ["eta", "beta"] if allows_zero_beta(history) else ["eta"]
    return first_of_the_best(*(fit(zeros={name: 0.0}) for name in names), fit())


def from_masses(likelihood: MassLikelihood, history: History) -> Estimate:
    """A kind of mass that the tree lacks has shape 0 for certain."""
    kinds = {
        "eta": likelihood.member,
        "beta": likelihood.own,
        "odds": likelihood.planting,
    }
    absent = {name: 0.0 for name, sample in kinds.items() if sample.is_absent}
    return best_estimate(likelihood, history, zeros={}, **absent)
