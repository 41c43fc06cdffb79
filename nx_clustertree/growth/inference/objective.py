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

    def pull_at(self, point: Point) -> Pull:
        return Pull()


class Pulled(Plain):
    """A function of the shapes and of the named `parts` of a `Pull`, with slopes."""

    def __init__(self, attachments: Attachments, parts: Collection[str] = ()) -> None:
        self._attachments, self._parts = attachments, parts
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
        return self._attachments.score(weights_at(point), self.pull_at(point))[0]

    def value(self, name: str, coordinate: float) -> float:
        if name == "decay":
            return coordinate / self._attachments.typical_age
        return math.exp(coordinate) if name in _LOGS else coordinate

    def pull_at(self, point: Point) -> Pull:
        at = {name: self.value(name, point[name]) for name in self.ranges}
        return Pull(
            PowerKernel(at["exponent"], at["at_zero"]) if "exponent" in at else None,
            Aging(at["power"], at["decay"]) if "power" in at else None,
            at.get("root_weight"),
        )

    def _score(self, point: Point) -> tuple[float, Point]:
        """The slopes come with the value, and are usually wanted next."""
        if point != self._last[0]:
            weights, pull = weights_at(point), self.pull_at(point)
            self._last = point, self._attachments.score(weights, pull, exact=False)
        return self._last[1]
