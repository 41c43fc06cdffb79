"""In-degree distributions as curves, with data and theory measured in the same way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from ..core.types import Floats, Ints

Tail: TypeAlias = Callable[[Ints], Floats]
"""P(K ≥ k), as a function of k."""


def observed_tail(counts: Ints) -> Tail:
    """The tail of a tree that has ``counts[k]`` vertices of in-degree k."""
    share = np.append(counts[::-1].cumsum()[::-1], 0) / counts.sum()
    return lambda k: share[np.minimum(k, len(counts))]


def observed_degrees(histograms: Sequence[Ints]) -> Ints:
    """Every in-degree from 1 up that some tree has."""
    seen = np.unique(np.concatenate([np.flatnonzero(counts) for counts in histograms]))
    return seen[seen > 0]


def log_spaced(top: int, per_decade: int) -> Ints:
    """Whole numbers from 1 until past `top`, evenly spread on a log axis."""
    count = int(np.log10(top + 1) * per_decade) + 2
    k = np.unique(np.round(10 ** (np.arange(count) / per_decade)).astype(np.int64))
    return k[: np.searchsorted(k, top, side="right") + 1]


def tail_curve(tail: Tail, k: Ints) -> tuple[Floats, Floats]:
    return k.astype(float), tail(k)


def binned_curve(tail: Tail, k: Ints) -> tuple[Floats, Floats]:
    """The centre of each bin [k, next k), and the mean of the pmf over it."""
    centres = np.sqrt(k[:-1] * (k[1:] - 1.0))
    return centres, -np.diff(tail(k)) / np.diff(k)
