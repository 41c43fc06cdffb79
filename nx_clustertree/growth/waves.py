"""When vertices arrive."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..core import checks, records
from ..core.checks import ParameterError
from ..core.compiled import chunks
from ..core.types import Ints

MIN_RATE, MAX_RATE = 1e-9, 1e9


class Steps(NamedTuple):
    """In place of ``arrivals``, the newcomers' steps, however far apart they are."""

    step: Ints


class Waves:
    """Poisson waves, listed ones, or one vertex per step, for `count` newcomers."""

    def __init__(self, count: int, rate: Any, arrivals: Any) -> None:
        self.count = count
        self.rate: float | None = None
        self.sizes: Ints | None = None
        self._steps: Ints | None = None
        if isinstance(arrivals, Steps):
            self._steps = arrivals.step
            self.sizes = np.unique(arrivals.step, return_counts=True)[1]
        elif arrivals is None:
            if rate is not None:
                self.rate = checks.between("rate", rate, MIN_RATE, MAX_RATE)
        elif rate is None or isinstance(rate, checks.Default):
            self.sizes = _wave_sizes(arrivals, count)
        else:
            raise ParameterError(
                f"give rate or arrivals, not both: rate={checks.show(rate)} "
                "would be replaced"
            )

    @property
    def one_per_step(self) -> bool:
        if self.sizes is not None:
            return bool(self.sizes.max(initial=0) <= 1)
        return self.rate is None

    @property
    def expected_number(self) -> float:
        """About how many waves are not empty."""
        if self.sizes is not None:
            return int(np.count_nonzero(self.sizes))
        return self.count * (-math.expm1(-self.rate) / self.rate if self.rate else 1)

    def steps(self, earlier: Ints, rng: np.random.Generator) -> Ints:
        """Every vertex's step: those of the `earlier` ones, then the newcomers'."""
        given = len(earlier)
        next_step = int(earlier[-1]) + 1 if given else 0
        step = np.arange(next_step - given, next_step + self.count, dtype=np.int64)
        step[:given] = earlier
        if self._steps is not None:
            step[given:] = self._steps
        elif self.sizes is not None:
            step[given:] = np.repeat(np.arange(len(self.sizes)) + next_step, self.sizes)
        elif self.rate is not None:
            # Whole steps are carried as an int, as they can pass a float's 53 bits.
            fraction = 0.0
            for start, stop in chunks(given, len(step)):
                gaps = rng.standard_exponential(stop - start)
                times = gaps.cumsum() / self.rate + fraction
                step[start:stop] = times
                step[start:stop] += next_step
                next_step, fraction = int(step[stop - 1]), times[-1] % 1
        return step

    def record(self) -> dict[str, Any]:
        if self.sizes is not None:
            return {"arrivals": records.CUSTOM}
        return {} if self.rate is None else {"rate": self.rate}


def seen_by(step: Ints, start: int, stop: int) -> Ints:
    """How many vertices each of those from `start` can see: all of earlier steps."""
    seen = np.arange(start, stop)
    seen[1:] *= step[start + 1 : stop] != step[start : stop - 1]
    seen[:1] = step.searchsorted(step[start:stop][:1])
    return np.maximum.accumulate(seen, out=seen)


def wave_end(step: Ints, v: int) -> int:
    """The first vertex after v's wave."""
    return int(step.searchsorted(step[v], "right"))


def _wave_sizes(arrivals: Any, count: int) -> Ints:
    """The listed sizes, cut so that they add up to `count`."""
    sizes = checks.vector("arrivals", arrivals, "a sequence of wave sizes")
    good = np.isfinite(sizes) & (sizes >= 0) & (np.floor(sizes) == sizes)
    checks.each("arrivals", sizes, good, "a whole number from 0 up")
    arrived = np.minimum(sizes, count).astype(np.int64).cumsum()
    if (total := arrived[-1] if len(arrived) else 0) < count:
        raise ParameterError(
            f"arrivals must add up to at least {count:,}, the number of vertices "
            f"after the first step, not {total:,}"
        )
    return np.diff(np.minimum(arrived, count), prepend=0)
