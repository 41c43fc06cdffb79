"""Every kind of seed, turned into a numpy Generator."""

import os
import random
import sys
from types import ModuleType
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from .checks import refuse

Seed: TypeAlias = (
    "int | np.integer | np.random.Generator | np.random.RandomState"
    " | np.random.SeedSequence | random.Random | ModuleType | None"
)


def as_generator(seed: Seed, name: str = "seed") -> np.random.Generator:
    """Return a Generator. A seed with a state is advanced; None is numpy's own."""
    if isinstance(seed, np.random.Generator):
        return seed
    is_whole = isinstance(seed, int | np.integer) and not isinstance(seed, bool)
    if isinstance(seed, np.random.SeedSequence) or (is_whole and seed >= 0):  # type: ignore[operator]
        return np.random.default_rng(seed)  # type: ignore[arg-type]
    source: Any = np.random if seed is None else seed
    if source is np.random and _global_state_is_inherited():
        return np.random.default_rng()
    if source is np.random or isinstance(source, np.random.RandomState):
        return np.random.default_rng(source.randint(2**32, size=4, dtype=np.uint32))
    if source is random or isinstance(source, random.Random):
        return np.random.default_rng(source.getrandbits(128))
    if isinstance(source, nx.utils.PythonRandomInterface):
        return np.random.default_rng([source.randrange(2**31) for _ in range(4)])
    raise refuse(
        name,
        "None, an int from 0 up, a numpy Generator, RandomState or SeedSequence, "
        "or a random.Random",
        seed,
    )


def _global_state_is_inherited() -> bool:
    """Whether numpy's global state is a copy, which sibling processes have as well.

    ``np.random.seed`` clears the `seed_seq`, which shows the state is a worker's own.
    """
    return _is_forked and np.random.get_bit_generator().seed_seq is not None


def _note_fork() -> None:
    """Give the inherited state a `seed_seq` again. Its stream stays as it is."""
    global _is_forked
    _is_forked = True
    if "numpy.random" in sys.modules:
        bits: Any = np.random.get_bit_generator()
        state = bits.state
        bits.__init__()
        bits.state = state


# A worker that imports this package for itself has missed its own fork.
_workers = sys.modules.get("multiprocessing")
_is_forked = bool(
    _workers and _workers.parent_process() and "fork" in _workers.get_start_method()
)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)
