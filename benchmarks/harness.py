"""How a case is timed."""

import gc
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Case(NamedTuple):
    """One row of the table. Each module here has a generator of them, ``cases()``."""

    name: str
    ours: Callable[[], object]
    peer_name: str = ""
    peer: Callable[[], object] | None = None
    target: float | None = None
    """The least acceptable ratio of the peer's time to ours."""


def seconds(call, loops=1):
    """The time of one call, with the garbage collection that it put off."""
    gc.collect()
    start = time.perf_counter()
    for _ in range(loops):
        result = call()
    gc.collect(0)
    elapsed = time.perf_counter() - start
    del result  # outside the timing, for every library alike
    return elapsed / loops


def measure(case, rounds):
    """Median times of ours and the peer's, taken in turns after a warm-up."""
    calls = [call for call in (case.ours, case.peer) if call]
    loops = [_warm_up(call) for call in calls]
    times = [list(map(seconds, calls, loops)) for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def _warm_up(call):
    """Call for a second or so. Returns how many calls make a timing long enough."""
    count, start = 0, time.perf_counter()
    while time.perf_counter() - start < 1:
        call()
        count += 1
    return max(1, count // 10)
