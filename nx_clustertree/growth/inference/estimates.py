"""Which parameters the data can identify, and their best values."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...core.checks import ParameterError
from ...core.runtime import with_progress
from ...fitting.likelihood import Likelihood
from ...fitting.result import Score
from ...fitting.search import Point, Range, estimate, interval, ties
from ...masses.mass_law import MAX_SHAPE, MIN_SHAPE
from ..pull import MOST_WEIGHT
from .objective import Plain, Pulled, weights_at
from .observation import Observation

_SHAPES, ODDS = Range(MIN_SHAPE, MAX_SHAPE), Range(1e-12, 1e12)


@dataclass(frozen=True)
class Estimate:
    objective: Plain
    point: Point
    ranges: dict[str, Range]
    """Of the coordinates that were fitted. The others are fixed."""
    plants: bool

    @property
    def has_kernel(self) -> bool:
        return "exponent" in self.ranges

    @property
    def params(self) -> dict[str, Any]:
        """A kernel takes the place of η and δ, so only a forest's β is then left."""
        eta, delta, planting, _ = weights_at(self.point)
        shapes = {"eta": eta, "beta": self.point.get("beta", delta + planting)}
        if self.has_kernel:
            shapes = {"beta": shapes["beta"]} if self.plants else {}
        if self.plants:
            shapes["delta"] = delta
        parts = self.objective.pull_at(self.point)._asdict().items()
        return shapes | {name: part for name, part in parts if part is not None}

    @cached_property
    def score(self) -> Score:
        return Score(self.objective.exact(self.point), len(self.ranges))

    def intervals(self, progress: bool) -> dict[str, tuple[float, float]]:
        names = with_progress(self.ranges, progress, unit="interval")
        found = dict(map(self._interval, names))
        if self.plants and "odds" not in self.ranges:  # no planting masses, so δ is β
            found["delta"] = found["beta"]
        return found

    def _interval(self, name: str) -> tuple[str, tuple[float, float]]:
        """The parameter that a coordinate stands for, and its interval."""
        f, point = self.objective.with_axis(name, dict(self.point))
        ranges = self.ranges | f.ranges
        if name == "odds" and "beta" in ranges:
            name, point["delta"] = "delta", weights_at(point).own
            del point["beta"]
            ranges["delta"] = Range(MIN_SHAPE / ODDS.high, ranges.pop("beta").high)
        low, high = interval(f, ranges, point, name)
        if name != "odds":
            return name, (f.value(name, low), f.value(name, high))
        if self.has_kernel:
            return "beta", (1 + low, 1 + high)
        return "delta", (point["beta"] / (1 + high), point["beta"] / (1 + low))

    def at_limits(self) -> list[str]:
        """The shapes that are at an end of their range."""
        return [
            ("beta" if self.has_kernel else "delta") if name == "odds" else name
            for name, limits in self.ranges.items()
            if self.point[name] in limits and name not in self.objective.ranges
        ]


def _best(f: Plain, plants: bool, fixed: Point, *zeros: list[str]) -> Estimate:
    """Fit all but the `fixed` coordinates, with each list of `zeros` held at 0 in turn.

    A search in logarithms cannot reach 0. Of equally good estimates the first is taken.
    """
    ranges = {"eta": _SHAPES, "beta": _SHAPES, "odds": ODDS}
    if "delta" in fixed:  # at 1, so that the odds decide β and must keep it in range
        ranges = {"odds": Range(1 / (MAX_SHAPE - 1), MAX_SHAPE - 1)}
    fixed = fixed if plants else fixed | {"odds": 0.0}
    ranges = {name: ranges[name] for name in ranges if name not in fixed} | f.ranges
    points = (estimate(f, ranges, **fixed | dict.fromkeys(held, 0.0)) for held in zeros)
    return _first_of_the_best([Estimate(f, p, ranges, plants) for p in points])


def _first_of_the_best(estimates: list[Estimate]) -> Estimate:
    values = [each.objective(**each.point) for each in estimates]
    pairs = zip(estimates, values, strict=True)
    return next(each for each, value in pairs if ties(value, max(values)))


def from_choices(f: Plain, seen: Observation, has_scale: bool = False) -> Estimate:
    """With no scale η is 1, unless it is best at 0, where β is 1 instead."""
    plants = seen.rule.plants
    is_planted = plants and any((each.picked < 0).any() for each in seen.histories)
    always = [] if is_planted else ["odds"]
    if "exponent" in f.ranges:
        return _best(f, plants, {"eta": 1.0, "delta": 1.0}, always)
    zero_eta, others = ["eta", *always], [always]
    if seen.allows_zero_beta and not f.ranges:
        others.insert(0, ["beta", *always])
    if has_scale:
        return _best(f, plants, {}, zero_eta, *others)
    uniform = _best(f, plants, {"beta": 1.0}, zero_eta)
    return _first_of_the_best([uniform, _best(f, plants, {"eta": 1.0}, *others)])


def with_parts(seen: Observation, parts: list[str]) -> Estimate:
    """The best of a kernel, aging and a root weight, which a generator must accept."""
    f = Pulled(seen.attachments, parts, seen.attachments.typical_age)
    best = from_choices(f, seen)
    log_weight = f.absolute(best.point).get("root_weight", 0.0)
    if abs(log_weight) < math.log(MOST_WEIGHT):
        return best
    # Where the likelihood has levelled off, a weight that is in range does as well.
    in_range = from_choices(Pulled(seen.attachments, parts), seen)
    if in_range.score.log_likelihood > best.score.log_likelihood - 1e-6:
        return in_range
    raise ParameterError(
        f"the best root_weight is about 1e{log_weight / math.log(10):.0f}, which no "
        "generator takes. It is measured against the aging at one step, and a typical "
        f"parent is {seen.attachments.typical_age:,.0f} steps old: use coarser steps, "
        "as a longer resolution in from_table gives, or leave out root_weight"
    )


def from_masses(likelihood: Likelihood, absent: set[str], plants: bool) -> Estimate:
    """A kind of mass that is `absent` has shape 0 for certain."""
    names = {"member": "eta", "own": "beta", "planting": "odds"}
    return _best(Plain(likelihood), plants, {names[kind]: 0.0 for kind in absent}, [])
