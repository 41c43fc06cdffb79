"""The forks of a diffusion tree, drawn from the top, as exchangeability allows."""

from typing import NamedTuple

import numpy as np

from ..core.compiled import chunks, compiled_loop
from ..core.types import Floats, Ints
from .branches import first_branch, next_branch
from .split_law import SplitLaw, Tables


class Skeleton(NamedTuple):
    """The origin (0) and the forks in preorder, and the n tips, shuffled."""

    parent: Ints
    size: Ints
    wait: Floats
    """How much R grew along the edge above."""
    tip_parent: Ints


class _Groups(NamedTuple):
    """The origin, and the n − 1 groups that are each cut in two to make a tree."""

    parent: Ints
    """The fork that the group is at, or has come from."""
    size: Ints
    number: Ints
    """Which branch of that fork it gives next, or 0 if it is a whole branch."""
    first_tip: Ints
    """A group's tips lie together, from this one."""
    tip_parent: Ints


def draw_skeleton(n: int, law: SplitLaw, rng: np.random.Generator) -> Skeleton:
    groups = _Groups(*(np.zeros(n, np.int32) for _ in _Groups._fields))
    groups.parent[0], groups.size[:2] = -1, n
    tables, forks = law.tables(n), 1
    split, swap = _split.over(2 * n), _swap.over(n // 8)
    for start, stop in chunks(1, n):
        forks = split(start, forks, rng.random(stop - start), tables, groups, rng)
    for start, stop in chunks(0, n):  # rng.shuffle is slower, and deaf to Ctrl-C
        places = rng.random(stop - start) * np.arange(start + 1, stop + 1)
        swap(start, places.astype(np.int32), groups.tip_parent)
    size, wait = groups.size[:forks], np.zeros(forks)
    wait[1:] = rng.standard_exponential(forks - 1) / tables.splitting[size[1:] - 1]
    return Skeleton(groups.parent[:forks], size, wait, groups.tip_parent)


@compiled_loop
def _swap(i: int, places: Ints, items: Ints) -> None:
    """Steps of a Fisher–Yates shuffle."""
    for j in places:
        items[i], items[j] = items[j], items[i]
        i += 1


@compiled_loop
def _split(
    v: int,
    forks: int,
    uniforms: Floats,
    law: Tables,
    groups: _Groups,
    rng: np.random.Generator,
) -> int:
    """Take a branch of k from each group of m, from `v` on. Returns the forks so far.

    The k − 1 groups within that branch come next in preorder, and then the m − k that
    are left. A group that turns out to be one whole branch ends in a fork, and moves
    down to that fork's number, over groups that are done with.
    """
    parent, size, number, first_tip, tip_parent = groups
    for uniform in uniforms:
        fork, m, j, tip = parent[v], size[v], number[v], first_tip[v]
        k = m if j == 0 else next_branch(law, m, j, rng)
        if k == m:
            parent[forks], size[forks] = fork, m
            fork, j, k = forks, 1, first_branch(law, m, uniform, rng)
            forks += 1
        if k == 1:
            tip_parent[tip] = fork
        else:
            parent[v + 1], size[v + 1], first_tip[v + 1] = fork, k, tip
        if m - k == 1:
            tip_parent[tip + k] = fork
        else:
            parent[v + k], size[v + k], first_tip[v + k] = fork, m - k, tip + k
            number[v + k] = j + 1
        v += 1
    return forks
