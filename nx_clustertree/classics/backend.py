"""The networkx backend ``clustertree``. networkx finds its functions here by name."""

from .barabasi_albert import barabasi_albert_graph
from .growing_networks import gn_graph, gnr_graph

__all__ = ["barabasi_albert_graph", "gn_graph", "gnr_graph"]
