"""A generator's ``create_using``."""

from typing import TYPE_CHECKING, Any, TypeVar

import networkx as nx

from ..core import checks
from .arrays import TreeArrays
from .to_graph import MAX_GRAPH_VERTICES, check_graph_type, memory_for_graph

if TYPE_CHECKING:
    import typing_extensions

    Result = typing_extensions.TypeVar(
        "Result", bound=nx.Graph | TreeArrays, default=nx.DiGraph
    )
else:
    Result = TypeVar("Result")

MAX_ARRAY_VERTICES = 2**31 - 1


def check_size(n: Any, create_using: Any, vertices_each: int = 1) -> int:
    """Check a generator's `create_using`, and its `n` against that type's limit."""
    if create_using is TreeArrays:
        return checks.whole("n", n, 0, MAX_ARRAY_VERTICES // vertices_each)
    check_graph_type(create_using, "the class nxc.TreeArrays, ")
    why = " for a graph (create_using=nxc.TreeArrays takes more)"
    count = checks.whole("n", n, 0, MAX_GRAPH_VERTICES // vertices_each, why)
    with memory_for_graph(count * vertices_each):  # before any time goes on sampling
        return count


def deliver(tree: TreeArrays, create_using: Any) -> Any:
    """A generator's result, as the type that was asked for."""
    return tree if create_using is TreeArrays else tree._build(create_using)
