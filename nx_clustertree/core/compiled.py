"""Sequential loops, written once and run either by numba or by the interpreter.

A kernel takes numbers, contiguous arrays, named tuples of those, and a Generator. It
may only index its arrays, since the interpreter is handed them as memoryviews, which it
reads several times faster. It must compute the same bits either way, so that a seed
gives one tree.

numba's disk cache watches only the file that holds a kernel. After editing a
`kernel_helper` in another file, delete the ``__pycache__`` folders.
"""

import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

BREAK_EVEN = 150_000
"""Items that the interpreter gets through in about the time numba takes to load."""

CHUNK = 2**16
"""Items in a piece of work: it stays in cache, and Ctrl-C is heard between pieces."""

_unregistered_helpers: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def chunks(start: int, stop: int, size: int = CHUNK) -> Iterator[tuple[int, int]]:
    """Cut ``range(start, stop)`` into (start, stop) pieces."""
    for low in range(start, stop, size):
        yield low, min(low + size, stop)


def kernel_helper(function: Function) -> Function:
    """Let kernels call this function. To other callers it is unchanged."""
    _unregistered_helpers.append(function)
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
        """The compiled loop, if numba is installed and repays loading.

        Jobs add up, so many small trees end up compiled just as one large one does.
        """
        if self._compiled is None:
            with _compiling:
                before = self._items
                self._items += items
                if before < BREAK_EVEN <= self._items:
                    self._compiled = _compile(self._source)
        return self._compiled

    def _interpreted(self, *arguments: Any) -> Any:
        return self._source(*map(_as_memoryviews, arguments))


def _as_memoryviews(argument: Any) -> Any:
    if isinstance(argument, tuple):
        return type(argument)(*map(_as_memoryviews, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument


def _compile(source: Callable[..., Any]) -> Callable[..., Any] | None:
    try:
        from numba import njit
        from numba.extending import register_jitable
    except ImportError:
        return None
    # Kernels allocate nothing, so they need no reference counts, whose atomic updates
    # at each call of a helper would double their time. Nor do they divide by zero.
    options = {"_nrt": False, "error_model": "numpy"}
    while _unregistered_helpers:
        register_jitable(forceinline=True, **options)(_unregistered_helpers.pop())
    try:
        return njit(source, cache=True, nogil=True, **options)
    except RuntimeError:  # a read-only install, with nowhere to keep the cache
        return njit(source, nogil=True, **options)
