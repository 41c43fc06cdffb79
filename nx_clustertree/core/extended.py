"""Extended floats: non-negative numbers of any size, each held in one float64.

A Gamma(1e-6) mass is about exp(-1e6), and a Stable(0.05) mass can pass 1e308, yet
choices among them must follow the law. Logarithms would do, at the price of an
exponential in every sum. So only the extremes are held as logarithms:

=========================  ==========================
number x                   held as
=========================  ==========================
0, or from TINY to HUGE    x
below TINY                 log x, which is negative
above HUGE                 HUGE × (1 + log(x / HUGE))
=========================  ==========================

The functions with plural names take arrays. The others are for compiled loops.
"""

import math
from typing import TypeAlias

import numpy as np

from .compiled import loop_helper
from .types import Floats

ExtendedFloat: TypeAlias = float
ExtendedFloats: TypeAlias = Floats

LOG_HUGE = 660.0
HUGE, TINY = math.exp(LOG_HUGE), math.exp(-LOG_HUGE)

_NEGLIGIBLE = -40.0  # the log of a ratio that is lost in rounding
_LOG_LOST = -1e8  # below the log of any mass that was drawn with a shape of 1e-6


def all_plain(held: ExtendedFloats) -> bool:
    """Whether every number stands for itself."""
    # Read as unsigned integers, negative floats come above all others.
    return held.size == 0 or bool(0 <= held[held.view(np.uint64).argmax()] <= HUGE)


def from_logs(logs: Floats) -> ExtendedFloats:
    if abs(logs).max(initial=0) <= LOG_HUGE:
        return np.exp(logs)
    held = np.exp(np.clip(logs, -LOG_HUGE, LOG_HUGE))
    held = np.where(logs < -LOG_HUGE, logs, held)
    held[logs == -np.inf] = 0.0
    huge = logs > LOG_HUGE
    held[huge] = HUGE * (1 + (logs[huge] - LOG_HUGE))
    return held


def to_logs(held: ExtendedFloats) -> Floats:
    with np.errstate(divide="ignore"):
        logs = np.where(held < 0, held, np.log(np.abs(held)))
    huge = held > HUGE
    logs[huge] = LOG_HUGE + (held[huge] / HUGE - 1)
    return logs


def from_floats(values: Floats, shapes: Floats | float) -> ExtendedFloats:
    """Extend masses that may have rounded to 0 or to infinity.

    Those become so small, or so large, that they only compete with each other, and
    they do so in proportion to their shapes. An infinite mass of shape 0 still
    outweighs every finite one.
    """
    odd = (values < TINY) | (values > HUGE)
    if not odd.any():
        return values
    with np.errstate(divide="ignore"):
        logs = np.log(values[odd])
        lost = np.log(np.broadcast_to(shapes, values.shape)[odd])
    lost = np.where(logs < 0, lost + _LOG_LOST, np.maximum(lost, -600) + 2 * LOG_HUGE)
    held = values.copy()
    held[odd] = from_logs(np.where(np.isfinite(logs), logs, lost))
    return held


def to_floats(held: ExtendedFloats) -> Floats:
    """Round to ordinary floats, which may give 0.0 or infinity."""
    if all_plain(held):
        return held
    values = np.maximum(held, 0.0)
    odd = (held > HUGE) | ((held < 0) & (held > -750))
    with np.errstate(over="ignore"):
        values[odd] = np.exp(to_logs(held[odd]))
    return values


def shares(held: ExtendedFloats) -> Floats:
    """Each number's share of their sum. If all are 0, the shares are equal."""
    if not held.any():
        return np.full(len(held), 1 / len(held))
    if not all_plain(held):
        logs = to_logs(held)
        held = np.exp(logs - logs.max())
    return held / held.sum()


@loop_helper
def from_log(log: float) -> ExtendedFloat:
    if log < -LOG_HUGE:
        return log if log > -math.inf else 0.0
    return math.exp(log) if log <= LOG_HUGE else HUGE * (1 + (log - LOG_HUGE))


@loop_helper
def to_log(x: ExtendedFloat) -> float:
    if x <= 0:
        return x if x < 0 else -math.inf
    return math.log(x) if x <= HUGE else LOG_HUGE + (x / HUGE - 1)


@loop_helper
def add(x: ExtendedFloat, y: ExtendedFloat) -> ExtendedFloat:
    if x >= 0 and y >= 0 and x + y <= HUGE:
        return x + y
    if x == 0 or y == 0:
        return x + y
    small, large = min(x, y), max(x, y)
    log_large = to_log(large)
    gap = to_log(small) - log_large
    if gap < _NEGLIGIBLE:
        return large
    return from_log(log_large + math.log(1 + math.exp(gap)))


@loop_helper
def times(x: ExtendedFloat, y: ExtendedFloat) -> ExtendedFloat:
    if 0 < x <= HUGE and 0 < y <= HUGE and TINY <= x * y <= HUGE:
        return x * y
    return from_log(to_log(x) + to_log(y))


@loop_helper
def ratio(x: ExtendedFloat, y: ExtendedFloat) -> float:
    """x / y as an ordinary float, for y > 0. It may round to 0.0, or be vast."""
    if x == 0 or (0 < x <= HUGE and 0 < y <= HUGE):
        return x / y
    if x == y:
        return 1.0
    gap = to_log(x) - to_log(y)
    return 0.0 if gap < -LOG_HUGE else math.exp(min(gap, LOG_HUGE))
