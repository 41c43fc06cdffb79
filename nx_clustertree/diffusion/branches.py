"""The sizes of a fork's branches, drawn one after another.

Each is the branch of a random individual among those that are left. Taking k from m
costs about min(k, m − k) steps, which adds up to at most n log n over a tree.
"""

import math

import numpy as np

from ..core.compiled import loop_helper
from .split_law import Tables, opening

_FEW = 12
"""Up to this many individuals are quicker to place one by one."""


@loop_helper
def first_branch(law: Tables, m: int, uniform: float, rng: np.random.Generator) -> int:
    """Draw the size of the first branch of a fork of m."""
    if m == 2:
        return 1
    if law.excess == 0:
        return 1 if m == 3 else _smaller_side(law, m, uniform)
    if law.excess <= 1:
        return _from_both_ends(law, m, uniform)
    # The ends may underflow here, but most draws leave some for a second branch.
    k = m
    while k == m:
        k = next_branch(law, m, 1, rng)
    return k


@loop_helper
def next_branch(law: Tables, left: int, number: int, rng: np.random.Generator) -> int:
    """Draw the size of a fork's branch of this `number`, which may take all `left`."""
    elsewhere = opening(law, number)
    if elsewhere <= 0:
        return left
    return 1 + _beta_binomial(left - 1, 1 + law.a, elsewhere, rng)


@loop_helper
def _beta_binomial(n: int, alpha: float, beta: float, rng: np.random.Generator) -> int:
    """Draw from Pólya's urn. numba's own beta can stall when both shapes are tiny."""
    # Even one ball drawn by itself lifts a shape past 1, so one gamma is not 0.
    drawn, count = n if n <= _FEW else 1, 0
    for i in range(drawn):
        count += rng.random() * (alpha + beta + i) < alpha + count
    rest = n - drawn
    if rest == 0:
        return count
    hit = rng.standard_gamma(alpha + count)
    miss = rng.standard_gamma(beta + (drawn - count))
    # Count the rarer outcome by the geometric gaps between its cases.
    rate, used, rare = math.log1p(min(hit, miss) / max(hit, miss)), 0, 0
    wait = rng.standard_exponential()
    while wait < rate * (rest - used):
        used += 1 + int(wait / rate)
        rare += 1
        wait = rng.standard_exponential()
    return count + (rare if hit < miss else rest - rare)


@loop_helper
def _from_both_ends(law: Tables, m: int, uniform: float) -> int:
    """Invert the law of the first branch, in the order 1, m − 1, 2, m − 2, …"""
    a, excess, leaving, splitting, alone = law
    # Times a branch's size, each of these is the weight of that size.
    k, small, large, x = 1, alone[m - 1], leaving[m - 1], uniform * splitting[m - 1]
    while x >= k * small and 2 * k < m:
        x -= k * small + (m - k) * large
        if x < 0:
            return m - k
        small *= _odds(m, k, a, a + excess)
        large *= _odds(m, k, a + excess, a)
        k += 1
    return k


@loop_helper
def _smaller_side(law: Tables, m: int, uniform: float) -> int:
    """`_from_both_ends` for two branches, where each end mirrors the other."""
    a, _, leaving, splitting, _ = law
    if a > 1:
        return _from_the_middle(m, a, uniform)
    k, half, weight, x = 1, m >> 1, m * leaving[m - 1], uniform * splitting[m - 1]
    while x >= weight and k < half:
        x -= weight
        weight *= _odds(m, k, a, a)
        k += 1
    return k


@loop_helper
def _from_the_middle(m: int, a: float, uniform: float) -> int:
    """`_smaller_side` for large a, where the chance of k = 1 underflows."""
    half = m >> 1
    centre = 1.0 if m & 1 else 0.5  # an even split can be ordered in only one way
    k, weight, total = half, 1.0, centre
    while k > 1 and weight > 1e-20:
        k -= 1
        weight *= 1 / _odds(m, k, a, a)
        total += weight
    last, k, weight, x = k, half, 1.0, uniform * total - centre
    while x >= 0 and k > last:
        k -= 1
        weight *= 1 / _odds(m, k, a, a)
        x -= weight
    return k


@loop_helper
def _odds(m: int, k: int, a: float, b: float) -> float:
    """How many branches of k + 1 to expect for each of k, where b = θ − a.

    With a and b swapped, it is the same for branches of m − k − 1 and of m − k.
    """
    return (k + a) / (m - k - 1 + b) * ((m - k) / (k + 1))
