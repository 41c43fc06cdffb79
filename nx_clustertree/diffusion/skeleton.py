"""The splits of a diffusion tree, drawn from the top.

By exchangeability, a group of m individuals stays together while R grows by
Exp(1)/H[m − 1], and then splits into k and m − k with probability
proportional to w(k) w(m − k), where w(k) = Γ(k + a)/k!.
"""

from typing import NamedTuple

import numpy as np

from ..core.compiled import chunks, kernel, kernel_helper
from ..core.types import Floats, Ints
from .split_law import divergence_factors


class Skeleton(NamedTuple):
    """The origin (0) and the n − 1 splits in preorder, and the n tips, shuffled."""

    parent: Ints
    size: Ints
    wait: Floats
    """How much R grew along the edge above."""
    tip_parent: Ints


def draw_skeleton(n: int, a: float, rng: np.random.Generator) -> Skeleton:
    factors = divergence_factors(a, n)
    harmonic = factors.cumsum()
    parent, size = np.zeros(n, np.int32), np.full(n, n, np.int32)
    parent[0] = -1
    first_tip, tip_parent = np.zeros(n, np.int32), np.zeros(n, np.int32)
    split = _split.over(3 * n)
    for start, stop in chunks(1, n):
        uniforms = rng.random(stop - start)
        split(
            start, uniforms, a, factors, harmonic, parent, size, first_tip, tip_parent
        )
    swap = _swap.over(n)
    for start, stop in chunks(0, n):  # rng.shuffle is slower, and deaf to Ctrl-C
        places = rng.random(stop - start) * np.arange(start + 1, stop + 1)
        swap(start, places.astype(np.int32), tip_parent)
    wait = np.zeros(n)
    wait[1:] = rng.standard_exponential(n - 1) / harmonic[size[1:] - 1]
    return Skeleton(parent, size, wait, tip_parent)


@kernel
def _swap(i: int, places: Ints, items: Ints) -> None:
    """Steps of a Fisher–Yates shuffle."""
    for j in places:
        items[i], items[j] = items[j], items[i]
        i += 1


@kernel
def _split(
    start: int,
    uniforms: Floats,
    a: float,
    factors: Floats,
    harmonic: Floats,
    parent: Ints,
    size: Ints,
    first_tip: Ints,
    tip_parent: Ints,
) -> None:
    v = start
    for uniform in uniforms:
        m, tip = size[v], first_tip[v]
        if m <= 3:
            k = 1
        elif a <= 1:
            k = _from_the_edge(m, a, m * factors[m - 1], uniform * harmonic[m - 1])
        else:
            k = _from_the_middle(m, a, uniform)
        # The k − 1 splits of the smaller side come next in preorder, then the others.
        if k == 1:
            tip_parent[tip] = v
        else:
            parent[v + 1], size[v + 1], first_tip[v + 1] = v, k, tip
        if m == 2:
            tip_parent[tip + 1] = v
        else:
            parent[v + k], size[v + k], first_tip[v + k] = v, m - k, tip + k
        v += 1


@kernel_helper
def _odds(m: int, k: int, a: float) -> float:
    """The chance of the ordered split (k + 1, m − k − 1) over that of (k, m − k)."""
    return (k + a) / (m - k - 1 + a) * ((m - k) / (k + 1))


@kernel_helper
def _from_the_edge(m: int, a: float, weight: float, x: float) -> int:
    """Invert the law of the smaller side, where `weight` is that of k = 1.

    The work is the size of the smaller side, which adds up to at most n log n.
    """
    k, half = 1, m >> 1
    while x >= weight and k < half:
        x -= weight
        weight *= _odds(m, k, a)
        k += 1
    return k


@kernel_helper
def _from_the_middle(m: int, a: float, uniform: float) -> int:
    """As `_from_the_edge`, for large a, where the chance of k = 1 underflows."""
    half = m >> 1
    centre = 1.0 if m & 1 else 0.5  # an even split can be ordered in only one way
    k, weight, total = half, 1.0, centre
    while k > 1 and weight > 1e-20:
        k -= 1
        weight *= 1 / _odds(m, k, a)
        total += weight
    last, k, weight, x = k, half, 1.0, uniform * total - centre
    while x >= 0 and k > last:
        k -= 1
        weight *= 1 / _odds(m, k, a)
        x -= weight
    return k
