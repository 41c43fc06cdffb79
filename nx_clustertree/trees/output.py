"""A generator's ``create_using``."""

from typing import TYPE_CHECKING, Any, TypeVar

import networkx as nx

from ..core import checks
from .arrays import TreeArrays
from .base_arrays import Arrays
from .graph_arrays import MAX_ARRAY_SIZE, GraphArrays
from .to_graph import MAX_GRAPH_SIZE, check_graph_type, check_memory

if TYPE_CHECKING:
    import typing_extensions

    Result = typing_extensions.TypeVar(
        "Result", bound=nx.Graph | Arrays, default=nx.DiGraph
    )
else:
    Result = TypeVar("Result")


def wants_arrays(create_using: Any) -> bool:
    return create_using is TreeArrays or create_using is GraphArrays


def check_size(n: Any, create_using: Any, vertices_each: int = 1) -> int:
    """Check a generator's `create_using`, and its `n` against that type's limit."""
    if wants_arrays(create_using):
        return checks.whole("n", n, 0, MAX_ARRAY_SIZE // vertices_each)
    check_graph_type(create_using, "the class nxc.TreeArrays or nxc.GraphArrays, ")
    why = " for a graph (create_using=nxc.TreeArrays or nxc.GraphArrays takes more)"
    count = checks.whole("n", n, 0, MAX_GRAPH_SIZE // vertices_each, why)
    check_memory(count * vertices_each, count * vertices_each)
    return count


def check_edges(n: int, edges: int, create_using: Any) -> None:
    """After `check_size`, check the most edges that a generator may come to make."""
    as_arrays = wants_arrays(create_using)
    if edges > (MAX_ARRAY_SIZE if as_arrays else MAX_GRAPH_SIZE):
        raise checks.ParameterError(
            f"n and m ask for {edges:,} edges, but a graph may have {MAX_GRAPH_SIZE:,} "
            f"and create_using=nxc.GraphArrays may have {MAX_ARRAY_SIZE:,}"
        )
    if not as_arrays:
        check_memory(n, edges)


def deliver(arrays: Arrays, create_using: Any) -> Any:
    """A generator's result, as the type that was asked for."""
    if not wants_arrays(create_using):
        return arrays._build(create_using)
    return create_using.from_networkx(arrays)
