"""The way in for functions that take a network as well as a tree."""

from typing import TypeAlias

import networkx as nx

from .base_arrays import Arrays, read
from .by_birth import Network
from .rooted import Rooted

__all__ = ["AnyGraph", "Network", "as_network"]

AnyGraph: TypeAlias = nx.Graph | Arrays


def as_network(G: AnyGraph, name: str = "G", trusts_arrows: bool = False) -> Network:
    """G in order of birth, as a `Rooted` if it is a forest."""
    listed = read(G, name, trusts_arrows)
    return (Rooted if listed.links.is_forest else Network)(listed, name)
