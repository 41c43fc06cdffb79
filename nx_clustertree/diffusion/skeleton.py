"""The splits of a diffusion tree, drawn from the top, as exchangeability allows."""

from typing import NamedTuple

import numpy as np

from ..core.compiled import chunks, kernel
from ..core.types import Floats, Ints
from .split_law import SplitLaw, Tables, smaller_side


class Skeleton(NamedTuple):
    """The origin (0) and the n − 1 splits in preorder, and the n tips, shuffled."""

    parent: Ints
    size: Ints
    wait: Floats
    """How much R grew along the edge above."""
    tip_parent: Ints


def draw_skeleton(n: int, law: SplitLaw, rng: np.random.Generator) -> Skeleton:
    parent, first_tip, tip_parent = (np.zeros(n, np.int32) for _ in range(3))
    skeleton = Skeleton(parent, np.full(n, n, np.int32), np.zeros(n), tip_parent)
    parent[0] = -1
    tables = law.tables(n)
    split, swap = _split.over(3 * n), _swap.over(n)
    for start, stop in chunks(1, n):
        split(start, rng.random(stop - start), tables, skeleton, first_tip)
    for start, stop in chunks(0, n):  # rng.shuffle is slower, and deaf to Ctrl-C
        places = rng.random(stop - start) * np.arange(start + 1, stop + 1)
        swap(start, places.astype(np.int32), tip_parent)
    rates = tables.splitting[skeleton.size[1:] - 1]
    skeleton.wait[1:] = rng.standard_exponential(n - 1) / rates
    return skeleton


@kernel
def _swap(i: int, places: Ints, items: Ints) -> None:
    """Steps of a Fisher–Yates shuffle."""
    for j in places:
        items[i], items[j] = items[j], items[i]
        i += 1


@kernel
def _split(
    v: int, uniforms: Floats, law: Tables, skeleton: Skeleton, first_tip: Ints
) -> None:
    """Split each group from `v` on into k and m − k, and set up those two groups.

    The k − 1 splits of the smaller side come next in preorder, and then the others. A
    group's tips lie together, from its `first_tip`.
    """
    parent, size, _, tip_parent = skeleton
    for uniform in uniforms:
        m, tip = size[v], first_tip[v]
        k = 1 if m <= 3 else smaller_side(law, m, uniform)
        if k == 1:
            tip_parent[tip] = v
        else:
            parent[v + 1], size[v + 1], first_tip[v + 1] = v, k, tip
        if m == 2:
            tip_parent[tip + 1] = v
        else:
            parent[v + k], size[v + k], first_tip[v + k] = v, m - k, tip + k
        v += 1
