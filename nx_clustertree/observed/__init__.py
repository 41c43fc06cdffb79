"""Observed trees: reading, scoring, fitting and exporting them."""

from .diffusion.fit import fit_diffusion
from .diffusion.likelihood import diffusion_log_likelihood
from .fitting.result import Fit
from .formats.linkage import to_linkage
from .formats.newick import read_newick, to_newick
from .formats.table import from_table
from .growth.fit import fit_growth
from .growth.likelihood import growth_log_likelihood

__all__ = [
    "Fit",
    "diffusion_log_likelihood",
    "fit_diffusion",
    "fit_growth",
    "from_table",
    "growth_log_likelihood",
    "read_newick",
    "to_linkage",
    "to_newick",
]
