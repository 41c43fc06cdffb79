"""Free attachment with several links, a kernel or aging, by discarding picks.

Where no mass depends on an earlier choice, picks can be drawn in bulk, from a few more
vertices than the next newcomer sees. A loop then discards those that a newcomer cannot
see or has made already, and keeps the others with a chance in proportion to the
kernel's scale and the aging. Where few are kept, `general` takes over for a while.
Discarded picks say nothing about the next one to be kept, so it can do so at any link.
"""

from typing import NamedTuple

import numpy as np

from ...core import extended
from ...core.compiled import CHUNK, compiled_loop, loop_helper
from ...core.types import Floats, Ints
from ...trees.links import Links
from ..waves import wave_end
from . import general
from .curves import Ages, aging
from .pools import ByAge, ByMass
from .state import SAFE_TOTAL, Growth, Linked

_MOST_TRIALS = 16
"""With more picks than this to a link, `general` is quicker."""
_HANDOVER_GROWTH = 4
"""`general` starts by reading the whole graph, so it goes on to this times the size."""


class _Sieve(NamedTuple):
    """What decides whether a pick is kept."""

    latest: Ints
    """The last link to each target, by its low bits; empty if none picks twice."""
    in_degree: Ints
    """As the present wave began; empty with no kernel."""
    scales: Floats
    """The kernel's, as shares of the highest."""
    ages: Ages


class _Progress(NamedTuple):
    newcomer: int
    link: int
    seen: int
    counted: int = 0
    """How many links are in `in_degree`."""
    halted: int = 0
    """Whether an in-degree is about to outgrow the scales."""


def applies(growth: Growth) -> bool:
    """Aging needs even masses, and no two vertices in one step, given ones included."""
    pull = growth.curves.pull
    if pull.root_weight or len(growth.masses.planting) or not growth.masses_are_known:
        return False
    return pull.aging is None or (growth.is_even and bool(np.diff(growth.step).all()))


def attach(growth: Growth) -> None:
    _, first, step, _ = links = growth.linked
    n, given, curves = len(step), growth.given, growth.curves
    ages, _ = curves.ages(step, n - 1)
    pool = ByAge(growth, ages) if len(ages.values) else ByMass(growth)
    in_degree = np.zeros(n if len(curves.scales) else 0, np.int32)
    sieve = _Sieve(_blank_latest(growth), in_degree, np.empty(0), ages)
    is_plain = curves.pull.is_plain
    progress = _Progress(given, int(first[given]), given)
    links_each_microsecond = 3 if is_plain else 1
    loop = _keep.over((len(links.parent) - progress.link) // links_each_microsecond)
    while progress.newcomer < n:
        link, seen = progress.link, progress.seen
        if pool.total(seen) > SAFE_TOTAL:
            among = _look_ahead(pool, seen, link, growth.links)
            stop = wave_end(step, among)
            count = min(CHUNK, 32 + (int(first[stop]) - link) * 9 // 8)  # with spares
            picks, bounds = pool.pick(count, among, seen)
            bars = np.empty(0) if is_plain else growth.rng.random(count) * bounds
            if len(sieve.scales) < len(curves.scales):
                sieve = sieve._replace(scales=_shares_of_highest(curves.scales))
            progress = _Progress(*loop(picks, bars, stop, links, sieve, progress))
            if progress.halted:
                curves.extend_scales()
            is_quick = (progress.link - link) * _MOST_TRIALS > count
            if is_quick or progress.halted or progress.newcomer == stop:
                continue
        progress = _hand_over(growth, progress)


def _blank_latest(growth: Growth) -> Ints:
    """Small enough to stay in cache, yet a newcomer's targets seldom share an entry."""
    if growth.is_plain_tree:
        return np.zeros(0, np.int32)
    most = int(growth.links.counts.max())
    return np.zeros(1 << min(growth.links.n, 64 * most**2).bit_length(), np.int32)


def _hand_over(growth: Growth, progress: _Progress) -> _Progress:
    last = min(_HANDOVER_GROWTH * progress.newcomer, len(growth.step) - 1)
    stop = wave_end(growth.step, last)
    general.attach(growth.until(stop), progress.link)
    return _Progress(stop, int(growth.links.first[stop]), stop, progress.counted)


def _look_ahead(pool: ByAge | ByMass, seen: int, link: int, links: Links) -> int:
    """How many vertices to draw the next picks from."""
    # Small batches cost more in overhead than they save in discards.
    parts = 1 if link < 2000 else 4 if link < CHUNK else 10
    served = CHUNK * links.n // len(links.target)  # by the largest batch
    ahead = min(seen // parts, served, links.n - 1 - seen)
    while ahead and pool.total(seen + ahead) > 3 * pool.total(seen):
        ahead //= 2
    return seen + ahead


def _shares_of_highest(scales: Floats) -> Floats:
    logs = extended.to_logs(scales)
    return np.exp(logs - logs.max())


@compiled_loop
def _keep(
    picks: Ints,
    bars: Floats,
    stop: int,
    links: Linked,
    sieve: _Sieve,
    progress: _Progress,
) -> tuple[int, ...]:
    """Hand out picks to the newcomers up to `stop`. Each must clear its bar, if any."""
    parent, first, step, _ = links
    latest, in_degree, scales, ages = sieve
    v, link, seen, counted, _ = progress
    has_kernel, has_aging = len(scales) > 0, len(ages.values) > 0
    counts_back = has_aging  # as `ByAge` does
    has_pull, low_bits = has_kernel or has_aging, max(len(latest) - 1, 0)
    links_seen, now = first[seen], step[v]
    begin, end, is_root = first[v], first[v + 1], parent[link] < 0
    tried, bar = 0, 0.0
    for pick in picks:
        if has_pull:
            tried, bar = tried + 1, bars[tried]
        if not is_root:
            if pick >= 0:
                if pick >= seen:
                    continue
                target = seen - 1 - pick if counts_back else pick
            else:
                if ~pick >= links_seen:
                    continue
                target = parent[links_seen - 1 - ~pick if counts_back else ~pick]
                if target < 0:
                    continue
            if has_pull:
                while has_kernel and counted < links_seen:
                    owner = parent[counted]
                    if owner >= 0:
                        if in_degree[owner] + 1 == len(scales):
                            return v, link, seen, counted, 1
                        in_degree[owner] += 1
                    counted += 1
                pull = scales[in_degree[target]] if has_kernel else 1.0
                if has_aging:
                    factor = aging(ages, now - step[target], False)
                    pull *= extended.ratio(factor, ages.peak)
                if pull <= bar:
                    continue
            if low_bits:
                entry = target & low_bits
                earlier = latest[entry]
                if earlier >= begin and _leads_to(target, parent, begin, earlier):
                    continue
                latest[entry] = link
            parent[link] = target
        link += 1
        if link == end:
            v += 1
            if v == stop:
                return v, link, v, counted, 0
            before, now = now, step[v]
            if now > before:
                seen, links_seen = v, link
            begin, end, is_root = link, first[v + 1], parent[link] < 0
    return v, link, seen, counted, 0


@loop_helper
def _leads_to(target: int, parent: Ints, begin: int, last: int) -> bool:
    """Whether any link from `begin` to `last` does. It is usually the last."""
    while last >= begin and parent[last] != target:
        last -= 1
    return last >= begin
