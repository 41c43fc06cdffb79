"""The ``m`` argument: how many links each newcomer asks for."""

from typing import Any

import numpy as np

from ..core import checks, records
from ..core.checks import ParameterError
from ..core.types import Ints
from ..trees.links import Links
from .rule import Rule
from .waves import Waves


class Quota:
    """`m`, for the newcomers among n vertices of which `given` exist already."""

    def __init__(self, m: Any, n: int, given: int, rule: Rule) -> None:
        self._rule, self._newcomers = rule, n - given
        self.record: int | str = records.CUSTOM
        self._wanted: Any
        if np.isscalar(m) or m is None:
            self.record = checks.whole("m", m, 1, why=f", or a list of {n:,}")
            self._wanted = min(self.record, n + 1)
            return
        counts = checks.vector("m", m, "a whole number, or one for each vertex")
        if len(counts) != n:
            raise ParameterError(
                f"m must be one number, or have one for each of the {n:,} vertices, "
                f"not {len(counts):,}"
            )
        counts[:given] = 1
        least = 0 if rule.allows_later_roots else 1
        good = np.isfinite(counts) & (counts >= least) & (np.floor(counts) == counts)
        why = f" (the {rule.name} rule has no later roots)" * least
        checks.each("m", counts, good, f"a whole number from {least} up{why}")
        self._wanted = np.minimum(counts[given:], n).astype(np.int64)

    def expected_edges(self, given: Links, waves: Waves) -> int:
        """About how many there will be, known before any step is drawn."""
        most = np.minimum(self._wanted, self._rule.typical_choice(given.n, waves))
        return int(np.broadcast_to(most, self._newcomers).sum(dtype=float))

    def offsets(self, given: Links, step: Ints) -> Ints:
        """`Links.first`, with room for the most links that each newcomer can make."""
        wanted = np.broadcast_to(self._wanted, self._newcomers)
        room = self._rule.most_choice(given, step, wanted)
        room.clip(1, np.maximum(self._wanted, 1), out=room)
        room[:1] += given.first[-1]
        return np.append(given.first, room.cumsum(out=room))

    @property
    def roots(self) -> Ints:
        """The newcomers that ask for no link, counted from the first newcomer."""
        return np.flatnonzero(self._wanted == 0)
