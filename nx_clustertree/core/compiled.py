"""Sequential loops, written once and run either by numba or by the interpreter.

A kernel takes numbers, contiguous arrays, named tuples of those, and a Generator. It
may only index its arrays, since the interpreter is handed them as memoryviews, which it
reads several times faster. It must compute the same bits either way, so that a seed
gives one tree. numba cannot read the operator ``:=``.
"""

import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

import numpy as np

from .runtime import collector_paused, interrupts_deferred

Function = TypeVar("Function", bound=Callable[..., Any])

BREAK_EVEN = 150_000
"""Items that the interpreter gets through in about the time numba takes to load."""

CHUNK = 2**16
"""Items in a piece of work: it stays in cache, and Ctrl-C is heard between pieces."""

_helpers: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def chunks(start: int, stop: int, size: int = CHUNK) -> Iterator[tuple[int, int]]:
    """Cut ``range(start, stop)`` into (start, stop) pieces."""
    for low in range(start, stop, size):
        yield low, min(low + size, stop)


def kernel_helper(function: Function) -> Function:
    """Let kernels call this function. To other callers it is unchanged."""
    _helpers.append(function)
    return function


class kernel:
    """Decorate a loop, which is then run as ``loop.over(items)(*arguments)``."""

    def __init__(self, source: Callable[..., Any]) -> None:
        self._source = source
        self._compiled: Callable[..., Any] | None = None
        self._items = 0

    def over(self, items: int) -> Callable[..., Any]:
        """The quicker way to run a job of `items` iterations."""
        return self.compiled(items) or self._interpreted

    def compiled(self, items: int) -> Callable[..., Any] | None:
        """The compiled loop, if numba is there to be used and repays loading.

        Jobs add up, so many small trees end up compiled just as one large one does.
        """
        self._items += items
        if self._compiled is None and self._items >= BREAK_EVEN and _compiler():
            with _compiling:
                self._compiled = self._compiled or _compiler()(self._source, _helpers)
        return self._compiled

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
