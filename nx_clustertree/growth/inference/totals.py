"""The total weight that each newcomer sees, without a pass over all vertices for each.

A *spell* is a run of newcomers for whom one vertex keeps one weight, apart from aging.
Each run is cut into aligned blocks of 8, 16, 32, … newcomers. Over a block that is
brief beside their ages, the log total of its spells is a smooth function of time, so it
is computed at 8 times and interpolated. Nothing is subtracted and all is in logarithms,
so a weight that has gone or underflowed cannot spoil the rest.

Weights and totals are *sloped logs*: arrays whose first row is a logarithm, and whose
other rows are its derivatives in the model's parameters.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.polynomial import chebyshev

from ...core.compiled import CHUNK, chunks
from ...core.types import Array, Floats, Ints

Factor: TypeAlias = Callable[[Array], list[Floats]]
"""For an array of ages, the rows of their factors' sloped logs."""

_LEAF_LEVEL = 3
_POINTS = 2**_LEAF_LEVEL
_NODES = chebyshev.chebpts1(_POINTS)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, _POINTS - 1))
_LEAST = -np.finfo(float).max


def nothing(rows: int, count: int) -> Floats:
    """The sloped logs of weights that are 0."""
    logs = np.zeros((rows, count))
    logs[0] = -np.inf
    return logs


def added(one: Floats, other: Floats) -> Floats:
    total = np.logaddexp(one[0], other[0])
    mixed = np.empty_like(one)
    share = np.exp(other[0] - np.maximum(total, _LEAST))
    mixed[0], mixed[1:] = total, one[1:] + share * (other[1:] - one[1:])
    return mixed


class _Level(NamedTuple):
    """Pairs of a spell and a block of 2**height newcomers, in order of block."""

    height: int
    spell: Ints
    block: Ints


class Spells:
    """Spell i is of a vertex born at ``born[i]``, and lasts from `first` until `stop`.

    Those index the newcomers, who arrive at `time`. Times must rise within a spell.
    """

    def __init__(self, first: Ints, stop: Ints, born: Array, time: Array) -> None:
        self._first, self._stop, self._born, self._time = first, stop, born, time
        self._covers: dict[int, list[_Level]] = {}

    def ageless_totals(self, weights: Floats) -> Floats:
        """Running sums, unless what they subtract would wipe out what remains."""
        count, top = len(self._time), weights[0].max(initial=-np.inf)
        if top == -np.inf:
            return nothing(len(weights), count)
        sizes = np.exp(weights[0] - top)
        totals = np.array([self._running(x) for x in (sizes, *(sizes * weights[1:]))])
        is_empty = self._running(weights[0] > -np.inf) == 0
        doubt = np.bincount(self._first, sizes, count + 1).cumsum()[:count]
        if not (is_empty | (totals[0] > 1e-7 * doubt + 1e-290)).all():
            return self._totals(weights, lambda age: [np.zeros(age.shape)], 0)[0]
        totals[0, is_empty] = 1.0
        totals[1:] /= totals[0]
        totals[0] = np.where(is_empty, -np.inf, np.log(totals[0]) + top)
        return totals

    def smooth_totals(self, weights: Floats, factor: Factor, exact: bool) -> Floats:
        """Steep aging needs blocks to be further from their spells' births."""
        distance, tolerance = (2, 1e-9) if exact else (1, 1e-5)
        while True:
            totals, error = self._totals(weights, factor, distance)
            if not error > tolerance:
                return totals
            distance *= 2

    def direct_totals(self, weights: Floats, factor: Factor, oldest: int) -> Floats:
        """Term by term and with no slopes, for a factor that is 0 beyond `oldest`."""
        totals = nothing(len(weights), len(self._time))
        for start, stop in chunks(0, len(self._time), 256):
            now = self._time[start:stop, None]
            is_near = (self._first < stop) & (self._stop > start)
            near = np.flatnonzero(is_near & (now.min() - self._born <= oldest))
            for low, high in chunks(0, len(near), CHUNK // 256):
                spell, slot = near[low:high], np.arange(start, stop)[:, None]
                lasts = (self._first[spell] <= slot) & (slot < self._stop[spell])
                logs = factor(np.where(lasts, now - self._born[spell], 1))[0]
                logs = np.where(lasts, logs + weights[0, spell], -np.inf)
                part = _run_sums(logs, [], np.zeros(1, int))[..., 0]
                totals[:1, start:stop] = added(totals[:1, start:stop], part)
        return totals

    def _running(self, values: Array) -> Floats:
        size = len(self._time) + 1
        begun, ended = (np.bincount(x, values, size) for x in (self._first, self._stop))
        return (begun - ended)[:-1].cumsum()

    def _totals(
        self, weights: Floats, factor: Factor, distance: int
    ) -> tuple[Floats, float]:
        """The totals, and an estimate of their mean relative error."""
        if distance not in self._covers:
            self._covers[distance] = list(self._cover(distance))
        count, rows = len(self._time), len(weights) + len(factor(np.ones(1))) - 1
        totals, errors = nothing(rows, count), np.full(count, -np.inf)
        for level in self._covers[distance]:
            blocks, sums = self._block_sums(level, weights, factor, rows)
            slots = (blocks[:, None] << level.height) + np.arange(1 << level.height)
            is_real = slots < count
            if level.height == _LEAF_LEVEL:
                part = sums.transpose(0, 2, 1)[:, is_real]
            else:
                times = self._time.take(slots, mode="clip")
                part, tail = (x[..., is_real] for x in _interpolated(sums, times))
                # The next coefficient would be smaller by about this ratio.
                with np.errstate(divide="ignore"):
                    error = part[0] + np.log(tail / (4 * distance + 2))
                errors[slots[is_real]] = np.maximum(errors[slots[is_real]], error)
            totals[:, slots[is_real]] = added(totals[:, slots[is_real]], part)
        shares = np.exp(errors - np.maximum(totals[0], _LEAST))
        return totals, float(shares.sum()) / max(count, 1)

    def _cover(self, distance: int) -> Iterator[_Level]:
        """Halve blocks until each one's spells are `distance` times as old as it."""
        spell = np.flatnonzero(self._first < self._stop).astype(np.int32)
        block = np.zeros_like(spell)
        for height in range(len(self._time).bit_length(), _LEAF_LEVEL, -1):
            start, middle = block << height, (2 * block + 1) << (height - 1)
            begins, ends = self._times(block, height)
            first, stop = self._first[spell], self._stop[spell]
            fits = (first <= start) & (stop >= start + (1 << height))
            fits &= begins - self._born[spell] >= (ends - begins) * float(distance)
            yield _Level(height, spell[fits], block[fits])
            left, right = ~fits & (first < middle), ~fits & (stop > middle)
            block = np.concatenate([2 * block[left], 2 * block[right] + 1])
            order = block.argsort(kind="stable")
            spell, block = np.append(spell[left], spell[right])[order], block[order]
        yield _Level(_LEAF_LEVEL, spell, block)

    def _times(self, block: Ints, height: int) -> tuple[Array, Array]:
        """When each block begins and ends."""
        last = ((block + 1) << height) - 1
        return self._time[block << height], self._time.take(last, mode="clip")

    def _block_sums(
        self, level: _Level, weights: Floats, factor: Factor, rows: int
    ) -> tuple[Ints, Floats]:
        """The blocks, and their sloped logs at 8 times: a leaf's own, or the nodes."""
        is_new = np.diff(level.block, prepend=-1) != 0
        place = is_new.cumsum() - 1
        sums = np.zeros((rows, _POINTS, int(is_new.sum())))
        sums[0] = -np.inf
        for start, stop in chunks(0, len(place), CHUNK // 16):
            spell, block = level.spell[start:stop], level.block[start:stop]
            sizes, born = weights[:, spell], self._born[spell]
            if level.height == _LEAF_LEVEL:
                slot = (block << _LEAF_LEVEL) + np.arange(_POINTS)[:, None]
                lasts = (self._first[spell] <= slot) & (slot < self._stop[spell])
                age = np.where(lasts, self._time.take(slot, mode="clip") - born, 1)
                logs = np.where(lasts, sizes[0], -np.inf)
            else:
                begins, ends = self._times(block, level.height)
                age = (begins - born) + (ends - begins) * (1 + _NODES[:, None]) / 2
                logs = sizes[0]
            aging, *slopes = factor(age)
            runs = np.flatnonzero(np.diff(block, prepend=-1))
            part = _run_sums(logs + aging, [*sizes[1:], *slopes], runs)
            into = sums[..., place[start] : place[stop - 1] + 1]
            part[..., 0] = added(into[..., 0], part[..., 0])  # a block may span chunks
            into[:] = part
        return level.block[is_new], sums


def _run_sums(logs: Floats, slopes: list[Floats], runs: Ints) -> Floats:
    """The sloped logs of the sums along each row, in runs that start at `runs`."""
    top = np.maximum(np.maximum.reduceat(logs, runs, axis=1), _LEAST)
    logs -= top.repeat(np.diff(runs, append=logs.shape[1]), axis=1)
    sizes = np.exp(logs, out=logs)
    total = np.add.reduceat(sizes, runs, axis=1)
    means = [np.add.reduceat(sizes * slope, runs, axis=1) for slope in slopes]
    with np.errstate(divide="ignore"):
        return np.array(
            [top + np.log(total), *(x / np.maximum(total, 1) for x in means)]
        )


def _interpolated(sums: Floats, times: Array) -> tuple[Floats, Floats]:
    """Sloped logs at each block's `times`, and the size of their last coefficient."""
    is_empty, level = sums[0, 0] == -np.inf, sums[0, 0].copy()
    with np.errstate(invalid="ignore"):
        sums[0] = np.where(is_empty, 0.0, sums[0] - level)
    series = (_TO_SERIES @ sums).transpose(2, 0, 1)
    since = times - times[:, :1]
    x = 2.0 * since / np.maximum(since[:, -1:], 1) - 1
    basis = chebyshev.chebvander(x, _POINTS - 1).transpose(0, 2, 1)
    values = (series @ basis).transpose(1, 0, 2)
    values[0] += level[:, None]
    rounding = 1e-14 * abs(np.where(is_empty, 0.0, level))
    tail = np.maximum(abs(series[:, 0, -1]) - rounding, 0)
    return values, np.broadcast_to(tail[:, None], times.shape)
