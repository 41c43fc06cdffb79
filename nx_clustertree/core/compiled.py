"""Sequential loops, written once and run either by numba or by the interpreter.

A loop takes numbers, contiguous arrays, named tuples of those, and a Generator. It
may only index its arrays, since the interpreter is handed them as memoryviews, which it
reads several times faster. It must compute the same bits either way, so that a seed
gives one tree. numba cannot read the operator ``:=``. Return only numbers or a plain
tuple of them, since numba crashes if a signal handler raises as it builds a named one.
"""

import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

import numpy as np

from .runtime import collector_paused, interrupts_deferred

Function = TypeVar("Function", bound=Callable[..., Any])

BREAK_EVEN = 300_000
"""About how many microseconds numba takes to load."""

_LOOP_BREAK_EVEN = 30_000
"""The same, generously, for one more loop from its cache."""

CHUNK = 2**16
"""Items in a piece of work: it stays in cache, and Ctrl-C is heard between pieces."""

_helpers: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def chunks(start: int, stop: int, size: int = CHUNK) -> Iterator[tuple[int, int]]:
    """Cut ``range(start, stop)`` into (start, stop) pieces."""
    for low in range(start, stop, size):
        yield low, min(low + size, stop)


def loop_helper(function: Function) -> Function:
    """Let compiled loops call this function. To other callers it is unchanged."""
    _helpers.append(function)
    return function


class compiled_loop:
    """Decorate a loop, which is then run as ``loop.over(work)(*arguments)``.

    `work` is about how many microseconds the interpreter would take over the whole job.
    """

    _work_of_all = 0

    def __init__(self, source: Callable[..., Any]) -> None:
        self._source = source
        self._compiled: Callable[..., Any] | None = None
        self._work = 0

    def over(self, work: int) -> Callable[..., Any]:
        """The quicker way to run a job."""
        return self._uninterrupted if self.compiled(work) else self._interpreted

    def compiled(self, work: int) -> Callable[..., Any] | None:
        """The compiled loop, if numba is there to be used and repays loading.

        One job may repay it. Small jobs load it once they have together taken six times
        as long as that does, so a script that ends just then loses at most a sixth.
        """
        self._work += work
        compiled_loop._work_of_all += work if work < BREAK_EVEN else 6 * BREAK_EVEN
        repays = (
            compiled_loop._work_of_all >= 6 * BREAK_EVEN
            and self._work >= _LOOP_BREAK_EVEN
        )
        if self._compiled is None and repays and _compiler():
            with _compiling:
                self._compiled = self._compiled or _compiler()(self._source, _helpers)
        return self._compiled

    def _uninterrupted(self, *arguments: Any) -> Any:
        assert self._compiled is not None
        with interrupts_deferred():  # numba crashes on one while it reads a Generator
            return self._compiled(*arguments)

    def _interpreted(self, *arguments: Any) -> Any:
        return self._source(*map(_as_memoryviews, arguments))


def _as_memoryviews(argument: Any) -> Any:
    if isinstance(argument, tuple):
        return type(argument)(*map(_as_memoryviews, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument


@cache
def _compiler() -> Any:
    """The function that compiles a loop, or None if numba is missing or turned off."""
    try:
        # A half-imported numba cannot be imported again.
        with interrupts_deferred(), collector_paused():
            from . import jit
    except ImportError:
        return None
    return jit.compile_loop if jit.is_enabled() else None
