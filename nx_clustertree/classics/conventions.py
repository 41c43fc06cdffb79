"""networkx's ways with `seed` and `create_using`, where they differ from ours."""

from typing import Any

import networkx as nx
import numpy as np

from ..core.checks import ParameterError, refuse
from ..core.seeds import Seed, as_generator
from ..trees.output import wants_arrays


def generator_from(seed: Seed) -> np.random.Generator:
    """Read `seed` as networkx does before it calls a backend, so that both agree."""
    if isinstance(seed, np.integer):
        seed = int(seed)
    if seed is None or isinstance(seed, int):
        seed = nx.utils.create_py_random_state(seed)
    return as_generator(seed)


def check_kind(create_using: Any, *, directed: bool) -> None:
    """Refuse a graph of the wrong kind. Only directed ones may be multigraphs."""
    if create_using is None or wants_arrays(create_using):
        return
    kind = create_using if isinstance(create_using, type) else type(create_using)
    if not issubclass(kind, nx.Graph):
        allowed = "a networkx graph or graph class, nxc.TreeArrays or nxc.GraphArrays"
        raise TypeError(*refuse("create_using", allowed, create_using).args)
    # The words are networkx's, since programs match them.
    if directed and not issubclass(kind, nx.DiGraph):
        raise ParameterError("create_using must indicate a Directed Graph")
    if not directed and issubclass(kind, nx.DiGraph):
        raise ParameterError("create_using must not be directed")
    if not directed and issubclass(kind, nx.MultiGraph):
        raise ParameterError("create_using must not be a multi-graph")
