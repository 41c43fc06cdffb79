"""A kernel and an aging curve, in the form that a sampler's loop reads."""

import math
from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...core import extended
from ...core.checks import ParameterError
from ...core.compiled import CHUNK, loop_helper
from ...core.extended import ExtendedFloat, ExtendedFloats
from ...core.types import Ints
from ..pull import MAX_AGES, Aging, Pull
from ..waves import wave_end
from ..weights import Weights

_NONE = np.empty(0)
_MOST_FALL = 1e11
"""In log A, over one gap. Far beyond it, all other factors would round away."""


class Ages(NamedTuple):
    """A(age), and its *ceiling*: the most that it will yet be, up to some oldest age.

    The tables begin at age 1. Past their end, the formula of an `Aging` takes over.
    """

    values: ExtendedFloats = _NONE
    """Empty with no aging."""
    ceilings: ExtendedFloats = _NONE
    power: float = 0.0
    decay: float = 0.0
    crest: int = 1
    """The age at which the formula is highest."""
    peak: ExtendedFloat = 1.0
    """The highest ceiling, or 1 if that is 0."""


@loop_helper
def aging(ages: Ages, age: int, ceiling: bool) -> ExtendedFloat:
    if age <= len(ages.ceilings):
        return ages.ceilings[age - 1] if ceiling else ages.values[age - 1]
    age = max(age, ages.crest) if ceiling else age
    return extended.from_log(-ages.power * math.log(age) - ages.decay * (age - 1))


class Curves:
    """The tables of one growth, whose vertices have these steps."""

    def __init__(self, pull: Pull, weights: Weights, step: Ints) -> None:
        self.pull, self._weights = pull, weights
        self.scales: ExtendedFloats = _NONE
        """K(k) / (ηk + δ) for each in-degree reached so far; empty with no kernel."""
        if pull.kernel is not None:
            self.extend_scales()
        if pull.aging is None:
            return
        oldest = int(step[-1]) - int(step[0]) if len(step) else 0
        if oldest >= 2**62:
            raise ParameterError(f"ages must be below 2**62 steps, not {oldest:,}")
        if isinstance(pull.aging, Aging):
            if pull.aging.decay * oldest > _MOST_FALL:
                _check_gaps(pull.aging.decay, step)
            oldest = min(oldest, len(step), CHUNK)
        elif oldest > MAX_AGES:
            raise ParameterError(
                f"a function as aging is tabulated at every age, up to {MAX_AGES:,} "
                f"steps, but this growth spans {oldest:,}: use an nxc.Aging"
            )
        self._logs = logs = pull.log_aging(np.arange(1, oldest + 1))
        self._values, self._highest = (
            extended.from_logs(logs),
            np.maximum.accumulate(logs),
        )

    def extend_scales(self) -> None:
        """Add the next in-degree, and if possible as many again as there are."""
        known = len(self.scales)
        # A kernel need not be defined at in-degrees that no vertex reaches.
        with suppress(Exception), np.errstate(all="ignore"):
            return self._add_scales(np.arange(known, 2 * known + 8))
        self._add_scales(np.arange(known, known + 1))

    def _add_scales(self, in_degree: Ints) -> None:
        logs = self.pull.log_kernel(self._weights, in_degree)
        logs -= np.log(self._weights.of_clusters(in_degree))
        self.scales = np.append(self.scales, extended.from_logs(logs))

    def ages(self, step: Ints, start: int) -> tuple[Ages, int]:
        """`Ages` for the newcomers from `start`, and the first that they do not serve.

        A curve that rises far would have ceilings far above every present weight, so
        they look ahead only until the highest A so far has grown by a factor of e².
        """
        if self.pull.aging is None:
            return Ages(), len(step)
        limit = self._log_highest(step[start] - step[0]) + 2
        stop = bisect_right(
            step, limit, min(start + 32, len(step)),
            key=lambda last: self._log_highest(last - step[0]),
        )  # fmt: skip
        stop = wave_end(step, stop - 1)
        oldest = int(step[stop - 1] - step[0])
        values, formula, beyond = self._values[:oldest], (0.0, 0.0, 1), -math.inf
        if isinstance(curve := self.pull.aging, Aging):
            formula = curve.power, curve.decay, curve._crest(oldest)
            beyond = curve._log(max(formula[2], len(values)))
        logs = np.maximum(
            np.maximum.accumulate(self._logs[len(values) - 1 :: -1]), beyond
        )
        ceilings = extended.from_logs(logs[::-1].copy())
        return Ages(values, ceilings, *formula, float(ceilings[0]) or 1.0), stop

    def _log_highest(self, oldest: int) -> float:
        if isinstance(curve := self.pull.aging, Aging):
            return float(curve._log(curve._crest(int(oldest))))
        return self._highest[oldest - 1]


def _check_gaps(decay: float, step: Ints) -> None:
    if decay * (gap := int(np.diff(step).max())) > _MOST_FALL:
        raise ParameterError(
            f"decay × the longest gap between steps may be at most {_MOST_FALL:g}, not "
            f"{decay:g} × {gap:,}: count the steps in a longer unit, or lower the decay"
        )
