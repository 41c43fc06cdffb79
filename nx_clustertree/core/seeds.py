"""Every kind of seed, turned into a numpy Generator."""

from __future__ import annotations

import random
from typing import Any, TypeAlias

import numpy as np

from .checks import refuse

Seed: TypeAlias = (
    "int | np.integer | np.random.Generator | np.random.RandomState"
    " | np.random.SeedSequence | random.Random | None"
)


def as_generator(seed: Seed, name: str = "seed") -> np.random.Generator:
    """Return a Generator. A seed with a state is advanced; None is numpy's own."""
    if isinstance(seed, np.random.Generator):
        return seed
    is_whole = isinstance(seed, int | np.integer) and not isinstance(seed, bool)
    if isinstance(seed, np.random.SeedSequence) or (is_whole and seed >= 0):  # type: ignore[operator]
        return np.random.default_rng(seed)  # type: ignore[arg-type]
    if isinstance(seed, random.Random):
        return np.random.default_rng(seed.getrandbits(128))
    if seed is None or seed is np.random or isinstance(seed, np.random.RandomState):
        state: Any = np.random if seed is None else seed
        return np.random.default_rng(state.randint(2**32, size=4, dtype=np.uint32))
    raise refuse(
        name,
        "None, an int from 0 up, a numpy Generator, RandomState or SeedSequence, "
        "or a random.Random",
        seed,
    )
