"""What a generator records in ``G.graph``."""

from collections.abc import Mapping
from typing import Any

from .checks import ParameterError

CUSTOM = "custom"
"""The record of an array, a function or anything else that no string can rebuild."""


def recorded(graph: Mapping[str, Any], name: str) -> Any:
    """An entry of ``G.graph`` that the caller cannot do without."""
    if name not in graph:
        raise ParameterError(
            f"G.graph has no {name!r}, so the model that grew G is unknown: pass a "
            "tree from one of the generators (GEXF files do not keep G.graph)"
        )
    return graph[name]


def is_ours(graph: Mapping[str, Any]) -> bool:
    """Whether one of our generators wrote ``G.graph``, whose keys are common words."""
    marks = {"mass_mode"}, {"concentration"}, {"a", "dim", "sigma"}
    return any(graph.keys() >= {"model", "n", *mark} for mark in marks)


def recorded_m(graph: Mapping[str, Any]) -> Any:
    """The `m` of a network generator, or None. Any other ``"m"`` is the user's own."""
    is_network = is_ours(graph) and str(graph["model"]).endswith("_graph")
    return graph.get("m") if is_network else None
