"""Free attachment with several links, by discarding repeats.

Where no mass depends on an earlier choice, picks can be looked up in bulk. They are
drawn from a few more vertices than the next newcomer sees, and a loop then discards
those that a newcomer cannot see or has made already. That is quick unless a few
clusters may hold nearly all of the mass, as at the start, which `general` grows.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...core.compiled import CHUNK, compiled_loop
from ...core.types import Floats, Ints
from . import general
from .lookup import Lookup
from .state import Growth, Linked

_MOST_TRIALS = 64
"""The most trials that a pick may be expected to take, in the worst case."""


class _Line:
    """Masses laid end to end."""

    def __init__(self, masses: Floats, are_equal: bool, picks: int) -> None:
        self._each: float | None = max(masses[0], 0.0)
        if not are_equal and masses.max() > max(masses.min(), 0):
            self._each, self._sums = None, np.maximum(masses, 0.0)
            self._lookup = Lookup(self._sums.cumsum(out=self._sums), picks)

    def length(self, count: Any) -> Any:
        """That of the first `count` masses."""
        return self._sums[count - 1] if self._each is None else count * self._each

    def find(self, points: Floats) -> Ints:
        if self._each is None:
            return self._lookup(points)
        return (points * (1 / (self._each or 1.0))).astype(np.int64)


def attach(growth: Growth) -> None:
    pool = _Pool(growth)
    safe = pool.first_safe_newcomer()
    if safe > growth.given:
        general.attach(growth.until(safe))
    pool.attach(safe)


class _Pool:
    """All of a growth's masses."""

    def __init__(self, growth: Growth) -> None:
        self._growth, self._links = growth, growth.linked
        (member, own, _), picks = growth.masses, len(growth.parent)
        self._members = _Line(member, growth.is_even, picks)
        self._owns = _Line(own, growth.is_even, picks)

    def _total(self, count: Any) -> Any:
        """The mass of the first `count` vertices."""
        return self._owns.length(count) + self._members.length(self._links.first[count])

    def first_safe_newcomer(self) -> int:
        """From this one on, the own masses alone leave enough after any picks."""
        (_, first, step, masses), given = self._links, self._growth.given
        n, most = len(step), np.diff(first[given:]).max()
        # The least that is left, against the most that there is, in spans of vertices.
        ends = np.minimum(1.25 ** np.arange(math.log(n, 1.25) + 2), n).astype(int)
        left = self._owns.length(ends[:-1]) - (most - 1) * max(masses.own.max(), 0.0)
        unsafe = ends[1:][left <= self._total(ends[1:]) / _MOST_TRIALS + 1e-200]
        last = min(unsafe.max(initial=0), n - 1)
        return max(given, int(step.searchsorted(step[last], "right")))

    def attach(self, start: int) -> None:
        """Give their parents to the newcomers from `start`, which begins a wave."""
        _, first, step, _ = links = self._links
        loop, n = _keep_distinct.over(len(links.parent) // 4), len(step)
        picked_by = np.zeros(n, np.int32)
        v, link, seen = progress = _Progress(start, int(first[start]), start)
        while v < n:
            # Small batches cost more in overhead than they save in discards.
            ahead = min(seen if link < 1000 else seen // 10, CHUNK // 2, n - 1 - seen)
            while ahead and self._total(seen + ahead) > 3 * self._total(seen):
                ahead //= 2
            stop = int(step.searchsorted(step[seen + ahead], "right"))
            count = min(CHUNK, 32 + (int(first[stop]) - link) * 9 // 8)
            picks = self._pick(count, seen + ahead, int(first[seen]))
            v, link, seen = progress = _Progress(
                *loop(picks, stop, links, picked_by, progress)
            )

    def _pick(self, count: int, among: int, links_seen: int) -> Ints:
        """Links by their masses, and clusters by their own, with ~v for that of v."""
        points, own_total = self._growth.rng.random(count), self._owns.length(among)
        points *= self._total(among)
        own = np.flatnonzero(points < own_total)
        owners = self._owns.find(points[own])
        points -= own_total
        points[own] = 0.0
        picks = self._members.find(points)
        # The links that are made are followed here, where cache misses overlap. One
        # that leads nowhere turns into link 0, which is the first root's stub.
        unmade = np.flatnonzero(picks >= links_seen)
        targets = ~np.maximum(self._links.parent.take(picks, mode="clip"), -1)
        targets[unmade], targets[own] = picks[unmade], ~owners
        return targets


class _Progress(NamedTuple):
    newcomer: int
    link: int
    seen: int


@compiled_loop
def _keep_distinct(
    picks: Ints, stop: int, links: Linked, picked_by: Ints, progress: _Progress
) -> tuple[int, ...]:
    """Hand out picks to the newcomers up to `stop`. A link leads to its target."""
    parent, first, step, _ = links
    v, link, seen = progress
    links_seen, end = first[seen], first[v + 1]
    is_root = parent[link] < 0
    for pick in picks:
        if not is_root:
            if not -seen <= pick < links_seen:
                continue
            target = parent[pick] if pick >= 0 else ~pick
            if target < 0 or picked_by[target] == v:
                continue
            parent[link], picked_by[target] = target, v
        link += 1
        if link == end:
            v += 1
            if v < len(step) and step[v] > step[seen]:
                seen, links_seen = v, link
            if v == stop:
                break
            end, is_root = first[v + 1], parent[link] < 0
    return v, link, seen
