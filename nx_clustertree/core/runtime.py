"""Dealings with the interpreter: its collector, Ctrl-C, float warnings, imports."""

import gc
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of new dicts, none of them garbage, set off scan after scan."""
    # Only a thread that found it on switches it off, so that one switches it on again.
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """Hold Ctrl-C back until the block has ended. Only the main thread hears it."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or handler is None:
        yield
        return
    heard = []
    signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if heard:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def errstate(**handling: Any) -> Iterator[None]:
    """``np.errstate`` as a decorator. numpy 1's leaks its state when calls nest."""
    with np.errstate(**handling):
        yield


allows_underflow = errstate(under="ignore")
"""Decorates public functions. Tiny values are meant to round to 0, whatever the
caller has asked of numpy."""


def optional_module(name: str, extra: str) -> Any:
    """Import a module that one of the package's extras installs."""
    try:
        return import_module(name)
    except ImportError as error:
        raise ImportError(
            f"this needs {name.partition('.')[0]}, from the extra {extra!r}: run "
            f"pip install '.[{extra}]' in a checkout of nx_clustertree"
        ) from error


def with_progress(
    items: Iterable[Any], progress: bool, total: int | None = None, unit: str = "tree"
) -> Iterable[Any]:
    """The same items, which move a progress bar along if one was asked for."""
    if not progress:
        return items
    return optional_module("tqdm.auto", "parallel").tqdm(items, total=total, unit=unit)
