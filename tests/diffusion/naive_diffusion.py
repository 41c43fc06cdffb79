"""The diffusion tree as the note states it: individuals walk down one at a time."""

import math
from dataclasses import dataclass, field


@dataclass
class Segment:
    """A stretch of path, which ends where R reaches `end`."""

    walkers: set
    end: float = math.inf
    branches: list = field(default_factory=list)


def f(m, a):
    return 1 / math.prod((i + a) / (i + 1 + 2 * a) for i in range(1, m))


def walk(n, a, rng):
    """Returns {the individuals that reach a split: R at that split}."""
    top = Segment({0})
    splits = []
    for individual in range(1, n):
        segment, now = top, 0.0
        while (
            leaves_at := now + rng.exponential(f(len(segment.walkers), a))
        ) > segment.end:
            segment.walkers.add(individual)
            m1, m2 = (len(branch.walkers) for branch in segment.branches)
            second = rng.random() > (m1 + a) / (m1 + m2 + 2 * a)
            segment, now = segment.branches[second], segment.end
        old = Segment(set(segment.walkers), segment.end, segment.branches)
        segment.walkers.add(individual)
        segment.end, segment.branches = leaves_at, [old, Segment({individual})]
    pending = [top]
    while pending:
        segment = pending.pop()
        pending += segment.branches
        if segment.branches:
            splits.append((frozenset(segment.walkers), segment.end))
    return dict(splits)
