"""Which of η, β and δ a tree can identify, and their best values.

A forest's δ is searched as the odds (β − δ)/δ, which are free of β.
"""

from dataclasses import dataclass
from functools import partial

from ...fitting.likelihood import Likelihood
from ...fitting.search import Point, Range, estimate, interval, ties
from ...masses.mass_law import MAX_SHAPE, MIN_SHAPE
from ..weights import Weights
from .masses import CarriedMasses
from .observation import Observation

_SHAPES, ODDS = Range(MIN_SHAPE, MAX_SHAPE), Range(1e-12, 1e12)


@dataclass(frozen=True)
class Estimate:
    likelihood: Likelihood
    point: Point
    ranges: dict[str, Range]
    """Of the coordinates that were fitted. The others are fixed."""
    plants: bool

    @property
    def params(self) -> Point:
        eta, beta, odds = (self.point[name] for name in ("eta", "beta", "odds"))
        params = {"eta": eta, "beta": beta}
        return params | {"delta": beta / (1 + odds)} if self.plants else params

    def log_likelihood(self) -> float:
        return _by_beta(self.likelihood, **self.point)

    def intervals(self) -> dict[str, tuple[float, float]]:
        f = partial(_by_beta, self.likelihood.approximate)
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
            f = partial(_by_delta, self.likelihood.approximate)
            found["delta"] = interval(f, ranges, point, "delta")
        elif self.plants:  # with no planting masses, δ is β
            found["delta"] = found["beta"]
        return found

    def at_limits(self) -> list[str]:
        return [
            "delta" if name == "odds" else name
            for name, limits in self.ranges.items()
            if self.point[name] in limits
        ]


def _by_beta(likelihood: Likelihood, eta: float, beta: float, odds: float) -> float:
    return _by_delta(likelihood, eta, beta / (1 + odds), odds)


def _by_delta(likelihood: Likelihood, eta: float, delta: float, odds: float) -> float:
    return likelihood(Weights(eta, delta, delta * odds))


def _best(
    likelihood: Likelihood, plants: bool, fixed: Point, *zeros: list[str]
) -> Estimate:
    """Fit all but the `fixed` coordinates, with each list of `zeros` held at 0 in turn.

    A search in logarithms cannot reach 0. Of equally good estimates the first is taken.
    """
    ranges = {"eta": _SHAPES, "beta": _SHAPES} | ({"odds": ODDS} if plants else {})
    ranges = {name: ranges[name] for name in ranges if name not in fixed}
    f = partial(_by_beta, likelihood.approximate)
    points = (estimate(f, ranges, **fixed | dict.fromkeys(held, 0.0)) for held in zeros)
    return _first_of_the_best([Estimate(likelihood, p, ranges, plants) for p in points])


def _first_of_the_best(estimates: list[Estimate]) -> Estimate:
    values = [_by_beta(each.likelihood.approximate, **each.point) for each in estimates]
    pairs = zip(estimates, values, strict=True)
    return next(each for each, value in pairs if ties(value, max(values)))


def from_choices(
    likelihood: Likelihood, seen: Observation, has_scale: bool
) -> Estimate:
    """With no scale η is 1, unless it is best at 0, where β is 1 instead."""
    plants = seen.rule.plants
    always = [] if (seen.history.picked < 0).any() else ["odds"]
    zero_eta = ["eta", *always]
    others = [["beta", *always], always] if seen.allows_zero_beta else [always]
    if has_scale:
        return _best(likelihood, plants, {}, zero_eta, *others)
    uniform = _best(likelihood, plants, {"beta": 1.0}, zero_eta)
    return _first_of_the_best(
        [uniform, _best(likelihood, plants, {"eta": 1.0}, *others)]
    )


def from_masses(masses: CarriedMasses, plants: bool) -> Estimate:
    """A kind of mass that the tree lacks has shape 0 for certain."""
    names = {"member": "eta", "own": "beta", "planting": "odds"}
    absent = {names[kind]: 0.0 for kind in masses.absent}
    return _best(masses.likelihood, plants, absent, [])
