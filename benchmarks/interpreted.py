"""The generators where numba is not installed, or not yet loaded."""

import sys

from .graphs import graph_cases


def cases():
    sys.modules["numba"] = None  # each group has a process of its own
    yield from graph_cases(10**5, 2, 1)
    yield from graph_cases(100, 1, 0.5)
