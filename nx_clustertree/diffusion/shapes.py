"""The split laws among which a fit searches, in the positive terms that it needs."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..fitting.result import limit_note
from ..fitting.search import Point, Range, estimate, interval
from .split_law import SplitLaw

_ROOM = Range(1e-10, 1e10)


class BestShape(NamedTuple):
    law: SplitLaw
    params: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    notes: list[str]
    top: Point
    """Where the search ended, in the keywords of `Shapes.law`."""


class Shapes:
    """The laws that can make a fork of `widest` branches, scored by a topology.

    With a > 0, θ/a must be a whole number. The search lets it be any number from
    `widest` up, which joins the two regimes of θ into one region. The intervals come
    from that region, and only the estimate is then rounded.
    """

    def __init__(self, widest: int, score: Callable[[SplitLaw], float]) -> None:
        self._widest, self._score = widest, score
        self.ranges = {"balance": Range()} | ({"room": _ROOM} if widest > 2 else {})

    def law(self, balance: float, room: float = 0.0) -> SplitLaw:
        """`balance` is 1 + a, and θ is `room` times that above its least value.

        A tree that is nearly a star or a comb shows little but this ratio.
        """
        least = max(balance - 1, 0) * (self._widest - 2)
        return SplitLaw(balance - 1, least + room * balance)

    def score(self, balance: float, room: float = 0.0) -> float:
        return self._score(self.law(balance, room))

    def best_with(self, a: float) -> SplitLaw:
        """The best law with this a, which with a polytomy must not be positive."""
        if self._widest == 2:
            return SplitLaw(a)
        return self.law(**estimate(self.score, self.ranges, balance=1 + a))

    def best(self) -> BestShape:
        top = estimate(self.score, self.ranges)
        low, high = interval(self.score, self.ranges, top, "balance")
        law = relaxed = self.law(**top)
        if self._widest > 2 and law.a > 0:
            most = self._widest + top["room"] * top["balance"] / law.a
            rounded = map(self._at_most, {math.floor(most), math.ceil(most)})
            law = max(rounded, key=self._score)
        params, intervals = {"a": law.a}, {"a": holding(law.a, low - 1, high - 1)}
        notes = [limit_note("a", law.a)] if top["balance"] in Range() else []
        if self._widest > 2:
            params["theta"] = law.theta
            intervals["theta"] = holding(law.theta, *self._theta_interval(relaxed))
            if top["room"] == _ROOM.high:
                notes.append(limit_note("theta", law.theta))
        return BestShape(law, params, intervals, notes, top)

    def _at_most(self, branches: int) -> SplitLaw:
        """The best law with a > 0 whose forks have at most so many branches."""
        law = partial(SplitLaw.at_most, branches)
        ranges = {"a": Range(1e-9 / branches, 1e6)}
        return law(**estimate(lambda a: self._score(law(a)), ranges))

    def _theta_interval(self, top: SplitLaw) -> tuple[float, float]:
        def reach(theta: float) -> float:
            """The largest 1 + a that this θ allows."""
            return 1 + min(theta / 2, theta / self._widest)

        def score(lifted: float, odds: float) -> float:
            """`lifted` is θ + 2, and 1 + a takes the share of its reach with `odds`."""
            theta = lifted - 2
            spare = reach(theta) / (1 + odds)
            least = max(theta, 0) * (1 - 2 / self._widest)
            return self._score(SplitLaw(odds * spare - 1, least + 2 * spare))

        spare = max(reach(top.theta) - 1 - top.a, 1e-12)
        point = {"lifted": top.theta + 2, "odds": (1 + top.a) / spare}
        ranges = {"lifted": Range(1e-6, 1e17), "odds": Range()}
        low, high = interval(score, ranges, point, "lifted")
        return low - 2, high - 2


def holding(value: float, low: float, high: float) -> tuple[float, float]:
    """An interval, stretched to hold an estimate that rounding has moved."""
    return min(low, value), max(high, value)
