"""The diffusion tree as the papers state it: individuals walk down one at a time."""

import math
from dataclasses import dataclass, field
from itertools import accumulate


@dataclass
class Segment:
    """A stretch of path, which ends where R reaches `end`."""

    walkers: set
    end: float = math.inf
    branches: list = field(default_factory=list)


def f(m, a, theta=None):
    theta = 2 * a if theta is None else theta
    return 1 / math.prod((i + a) / (i + 1 + theta) for i in range(1, m))


def walk(n, a, rng, theta=None):
    """Returns {the individuals that reach a split: R at that split}."""
    theta = 2 * a if theta is None else theta
    top = Segment({0})
    for individual in range(1, n):
        descend(top, individual, a, theta, rng)
    splits, pending = {}, [top]
    while pending:
        segment = pending.pop()
        pending += segment.branches
        if segment.branches:
            splits[frozenset(segment.walkers)] = segment.end
    return splits


def descend(segment, individual, a, theta, rng):
    now = 0.0
    while True:
        before, m = set(segment.walkers), len(segment.walkers)
        segment.walkers.add(individual)
        if (leaves_at := now + rng.exponential(f(m, a, theta))) < segment.end:
            old = Segment(before, segment.end, segment.branches)
            segment.end, segment.branches = leaves_at, [old, Segment({individual})]
            return
        x = rng.random() * (m + theta)
        sums = accumulate(len(branch.walkers) + a for branch in segment.branches)
        if (choice := sum(x >= total for total in sums)) == len(segment.branches):
            segment.branches.append(Segment({individual}))
            return
        segment, now = segment.branches[choice], segment.end
