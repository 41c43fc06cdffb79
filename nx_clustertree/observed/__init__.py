"""Observed trees: reading, scoring, fitting and exporting them."""

from .formats.linkage import to_linkage
from .formats.newick import read_newick, to_newick
from .formats.table import from_table

__all__ = ["from_table", "read_newick", "to_linkage", "to_newick"]
