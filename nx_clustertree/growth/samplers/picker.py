"""Picking clusters by weight, for newcomers that pick several times.

Discarding repeats would stall where one cluster holds nearly all of the weight, so a
sampler can *set aside* what a newcomer has picked, until that newcomer is done.

Where a wave shares one draw of the masses, the urn holds shapes, and a mass is drawn
only when its cluster is first hit. Think of picks as the events of Poisson processes
whose rates are the masses. A cluster of shape α goes unhit for a time u with
probability exp(−αψ), where ψ is log(1 + u) for gamma masses and u^ν for stable ones.
So on the clock ψ first hits come at the rate of the shapes, whatever the masses are,
and they race against further hits on the clusters whose masses have been drawn.
"""

import math
from typing import NamedTuple

import numpy as np

from ...core import extended
from ...core.compiled import loop_helper
from ...core.extended import ExtendedFloat
from ...core.types import Floats, Ints
from ...masses.laws import log_stable
from . import sum_tree, urn
from .urn import Urn


class Picker(NamedTuple):
    urn: Urn
    drawn: Floats
    """A sum tree of the masses that this wave has drawn; empty if it draws none."""
    nu: float
    """The stable index, or 0 for gamma masses."""
    clock: Floats
    """One number: log(1 + u) for gamma masses, and log u for stable ones."""

    aside: Ints
    """The slots that the present newcomer has set aside."""
    before: Floats
    """Their weights before that."""
    stale: Ints
    """The slots whose weights in the urn hold for the present wave only."""
    counts: Ints
    """The lengths of `aside` and `stale`."""


def empty(
    slots: int, most_aside: int, heavy: float, restaurant: tuple[float, float] | None
) -> Picker:
    """`heavy` is as for an urn. With a `restaurant`, waves share a draw."""
    return Picker(
        urn.empty(slots, heavy), sum_tree.empty(slots) if restaurant else np.empty(0),
        restaurant[0] if restaurant else 0.0, np.zeros(1),
        np.empty(most_aside, np.int64), np.empty(most_aside),
        np.empty(2 * slots, np.int64), np.zeros(2, np.int64),
    )  # fmt: skip


@loop_helper
def is_empty(picker: Picker) -> bool:
    if picker.urn.sizes[0] or picker.urn.outliers[1]:
        return False
    return len(picker.drawn) == 0 or picker.drawn[1] == 0


@loop_helper
def trial(picker: Picker, rng: np.random.Generator) -> tuple[int, bool]:
    """A slot, or −1 to try again, and whether it comes from the urn."""
    if len(picker.drawn) and _drawn_masses_win(picker, rng):
        return sum_tree.pick(picker.drawn, rng.random()), False
    return urn.trial(picker.urn, rng.random() * urn.bound(picker.urn), rng), True


@loop_helper
def _drawn_masses_win(picker: Picker, rng: np.random.Generator) -> bool:
    """Run the race to its next event. All times are logarithms."""
    nu, clock = picker.nu, picker.clock[0]
    psi = _log_wait(urn.total(picker.urn), rng)
    if nu and psi - nu * clock > 30:
        fresh = psi / nu
    else:
        # How much the clock gains. Past 200, the earlier masses are beyond any rival.
        gain = math.log1p(math.exp(psi - nu * clock)) / nu if nu else _exp(psi, 200.0)
        fresh = clock + (math.log(math.expm1(gain)) if gain > 1e-200 else psi)
    again = _log_wait(picker.drawn[1], rng)
    wait = min(fresh, again)
    picker.clock[0] = max(clock, wait) + math.log1p(math.exp(-abs(clock - wait)))
    return again < fresh or psi == math.inf


@loop_helper
def _log_wait(rate: ExtendedFloat, rng: np.random.Generator) -> float:
    return math.log(rng.standard_exponential() + 1e-300) - extended.to_log(rate)


@loop_helper
def _exp(log: float, most: float) -> float:
    return min(math.exp(min(log, extended.LOG_HUGE)), most)


@loop_helper
def draw_mass(
    picker: Picker, slot: int, shape: ExtendedFloat, rng: np.random.Generator
) -> None:
    """Draw the mass of a cluster that is first hit at the time u, and move it over.

    Given that, the density of the mass x has gained the factor x exp(−ux).
    """
    nu, clock, log_shape = picker.nu, picker.clock[0], extended.to_log(shape)
    if nu:
        # u x is a gamma variate plus a stable one, of shape αψ, tilted by exp(−u x).
        # That is drawn by rejection, in parts that each pass with a chance over 1/e.
        tilt = log_shape + nu * clock
        parts = left = int(_exp(tilt, 1e3)) + 1
        scaled = rng.standard_gamma(1 - nu)
        while left:
            angle = math.pi * (1 - rng.random())
            part = log_stable(nu, angle, rng.standard_exponential())
            part = _exp(part + (tilt - math.log(parts)) / nu, math.inf)
            if part < rng.standard_exponential():
                scaled += part
                left -= 1
        log_mass = math.log(scaled + 1e-300)
    elif log_shape > 100:
        log_mass = log_shape
    else:
        log_mass = math.log(rng.standard_gamma(1 + math.exp(log_shape)))
    sum_tree.put(picker.drawn, slot, extended.from_log(log_mass - clock))
    urn.put(picker.urn, slot, 0.0)
    mark_stale(picker, slot)


@loop_helper
def mark_stale(picker: Picker, slot: int) -> None:
    picker.stale[picker.counts[1]] = slot
    picker.counts[1] += 1


@loop_helper
def begin_wave(picker: Picker) -> int:
    """Forget the last wave's draw. The caller renews this many of `stale`."""
    count, picker.counts[1] = picker.counts[1], 0
    if len(picker.drawn):
        picker.clock[0] = -math.inf if picker.nu else 0.0
        for i in range(count):
            sum_tree.put(picker.drawn, picker.stale[i], 0.0)
    return count


@loop_helper
def set_aside(picker: Picker, slot: int, kept: float) -> None:
    """Keep only a share of the weight of a slot that was just hit."""
    if len(picker.drawn):
        weight = sum_tree.get(picker.drawn, slot)
    else:
        weight = urn.get(picker.urn, slot)
    picker.aside[picker.counts[0]], picker.before[picker.counts[0]] = slot, weight
    picker.counts[0] += 1
    _put(picker, slot, extended.times(weight, kept))


@loop_helper
def restore(picker: Picker) -> int:
    """Undo each `set_aside`, and say how many of `aside` those were."""
    count, picker.counts[0] = picker.counts[0], 0
    for i in range(count - 1, -1, -1):
        _put(picker, picker.aside[i], picker.before[i])
    return count


@loop_helper
def _put(picker: Picker, slot: int, weight: ExtendedFloat) -> None:
    if len(picker.drawn):
        sum_tree.put(picker.drawn, slot, weight)
    else:
        urn.put(picker.urn, slot, weight)
