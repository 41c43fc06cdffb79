"""All dealings with numba. Importing this module loads it."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from .runtime import interrupts_deferred

# Our loops allocate nothing, so they need no reference counts, whose atomic updates at
# each call of a helper would double their time. Nor do they divide by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

_NEWEST_KNOWN = (0, 68)
"""The last numba whose cached code is known to need no more than its runtime."""

_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
_DIGEST = hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()


class _DiskCache(FunctionCache):
    """numba's cache, made so that it can neither fail a call nor serve old code."""

    def __init__(self, source: Callable[..., Any]) -> None:
        super().__init__(source)
        # numba watches only a loop's own file, but its helpers live in others.
        self._cache_file._source_stamp = self._cache_file._source_stamp, _DIGEST

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own method first imports the compiler's back end, which takes as long
        # as all the rest, and which code that is already compiled has no use for.
        try:
            if numba.version_info.short > _NEWEST_KNOWN:
                return super().load_overload(signature, context)
            rtsys.initialize(context)
            loop = self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            loop = None
            with suppress(OSError):
                self.flush()
        if loop is None:
            with interrupts_deferred():  # a half-imported module cannot be used again
                context.refresh()
        return loop

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(*entry)


def is_enabled() -> bool:
    return not numba.config.DISABLE_JIT


def compile_loop(
    source: Callable[..., Any], helpers: list[Callable[..., Any]]
) -> Callable[..., Any]:
    """Compile `source`. The `helpers` are made known to numba, and leave the list."""
    while helpers:
        register_jitable(forceinline=True, **_OPTIONS)(helpers[-1])
        helpers.pop()
    loop = numba.njit(source, nogil=True, **_OPTIONS)
    # There may be nowhere to keep a cache, or a later numba may lay it out otherwise.
    with suppress(RuntimeError, AttributeError):
        loop._cache = _DiskCache(source)
    return loop
