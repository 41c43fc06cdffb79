"""Dealings with the interpreter: its collector, float warnings and optional modules."""

import gc
from collections.abc import Iterator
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
def errstate(**handling: Any) -> Iterator[None]:
    """``np.errstate`` as a decorator. numpy 1's leaks its state when calls nest."""
    with np.errstate(**handling):
        yield


def optional_module(name: str, extra: str) -> Any:
    """Import a module that one of the package's extras installs."""
    try:
        return import_module(name)
    except ImportError as error:
        raise ImportError(
            f"this needs {name.partition('.')[0]}, from the extra {extra!r}: run "
            f"pip install '.[{extra}]' in a checkout of nx_clustertree"
        ) from error
