"""A likelihood as a function of the coordinates in which it is searched.

The shapes are `eta`, either `beta` or `delta`, and a forest's `odds` (β − δ)/δ, which
are free of β. The parameters of a kernel, aging and a root weight have their own names,
and coordinates in which the log weights are linear.
"""

import math
from collections.abc import Collection
from typing import Any

from ...fitting.likelihood import Likelihood
from ...fitting.search import Point, Range, RealRange
from ..pull import MAX_DECAY, MAX_POWER, MOST_WEIGHT, Aging, PowerKernel, Pull
from ..weights import Weights
from .attachments import Attachments

_LOGS = "at_zero", "root_weight"
_LOGS_OF_FLOATS = RealRange(-700.0, 700.0)


def weights_at(point: Point) -> Weights:
    odds = point["odds"]
    own = point["delta"] if "delta" in point else point["beta"] / (1 + odds)
    return Weights(point["eta"], own, own * odds)


class Plain:
    """A function of the shapes alone. Calls are quick, and close to `exact`."""

    def __init__(self, likelihood: Likelihood) -> None:
        self._likelihood = likelihood
        self.ranges: dict[str, Range] = {}
        """Of the coordinates other than the shapes."""

    def __call__(self, **point: float) -> float:
        return self._likelihood.approximate(weights_at(point))

    def exact(self, point: Point) -> float:
        return self._likelihood(weights_at(point))

    def value(self, name: str, coordinate: float) -> float:
        return coordinate

    def values_at(self, point: Point) -> Point:
        """Those of the parameters other than the shapes."""
        return {name: self.value(name, point[name]) for name in self.ranges}

    def pull_at(self, point: Point) -> Pull:
        return _as_pull(self.values_at(point))

    def with_axis(self, name: str, point: Point) -> tuple["Plain", Point]:
        """The same function and point, where `value` needs no other coordinate."""
        return self, point


class Pulled(Plain):
    """A function of the shapes and of the named `parts` of a `Pull`, with slopes.

    The root weight's coordinate is relative to the aging at `unit_age`. At a typical
    age, that frees the search from the unit of time. At 1 it is the weight itself.
    """

    def __init__(
        self,
        attachments: Attachments,
        parts: Collection[str] = (),
        unit_age: float = 1.0,
    ) -> None:
        self._attachments, self._parts, self._unit_age = attachments, parts, unit_age
        self._last: tuple[Point, Any] = {}, None
        # The search may look just past its limits, which the families would refuse.
        power, log = MAX_POWER - 1, math.log(MOST_WEIGHT) - 1
        powers, logs = RealRange(-power, power), RealRange(-log, log)
        self.ranges = {}
        if "kernel" in parts:
            self.ranges |= {"exponent": powers, "at_zero": logs}
        if "aging" in parts:
            decays = RealRange(0.0, (MAX_DECAY - 1) * attachments.typical_age)
            self.ranges |= {"power": powers, "decay": decays}
        if "root_weight" in parts:
            self.ranges |= {"root_weight": logs}

    def __call__(self, **point: float) -> float:
        return self._score(point)[0]

    def slopes(self, **point: float) -> Point:
        slopes, odds = dict(self._score(point)[1]), point["odds"]
        scale = slopes.get("own", 0.0) + slopes["planting"]
        shrinks = odds / (1 + odds) if "beta" in point else 0.0
        if "aging" in self._parts:
            slopes["decay"] /= self._attachments.typical_age
        return slopes | {
            "eta": slopes.get("member", 0.0),
            "beta": scale,
            "delta": scale,
            "odds": slopes["planting"] - shrinks * scale,
        }

    def exact(self, point: Point) -> float:
        return self._scored(point, exact=True)[0]

    def value(self, name: str, coordinate: float) -> float:
        if name == "decay":
            return coordinate / self._attachments.typical_age
        return math.exp(coordinate) if name in _LOGS else coordinate

    def values_at(self, point: Point) -> Point:
        return super().values_at(self.absolute(point))

    def absolute(self, point: Point) -> Point:
        """The point's coordinates for a `unit_age` of 1."""
        if not {"root_weight", "power"} <= point.keys():
            return point
        aging = Aging(point["power"], self.value("decay", point["decay"]))
        shift = float(aging._log(self._unit_age))
        return point | {"root_weight": point["root_weight"] + shift}

    def with_axis(self, name: str, point: Point) -> tuple[Plain, Point]:
        if name != "root_weight":
            return self, point
        f = Pulled(self._attachments, self._parts)
        f.ranges[name] = _LOGS_OF_FLOATS  # an interval need not suit a generator
        return f, self.absolute(point)

    def _score(self, point: Point) -> tuple[float, Point]:
        """The slopes come with the value, and are usually wanted next."""
        if point != self._last[0]:
            self._last = point, self._scored(point, exact=False)
        return self._last[1]

    def _scored(self, point: Point, exact: bool) -> tuple[float, Point]:
        relative = _as_pull(super().values_at(point))
        weights = weights_at(point)
        return self._attachments.score(weights, relative, exact, self._unit_age)


def _as_pull(at: Point) -> Pull:
    return Pull(
        PowerKernel(at["exponent"], at["at_zero"]) if "exponent" in at else None,
        Aging(at["power"], at["decay"]) if "power" in at else None,
        at.get("root_weight"),
    )
