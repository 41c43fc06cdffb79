"""Layouts and figures. pyplot is loaded only when a figure or axes must be made."""

from .clusters import draw_clusters
from .degrees import plot_degree_law
from .diffusion import draw_diffusion_tree
from .growth import draw_growth
from .layout import tree_layout
from .marginals import plot_mass_marginals
from .simplex import plot_simplex

__all__ = [
    "draw_clusters",
    "draw_diffusion_tree",
    "draw_growth",
    "plot_degree_law",
    "plot_mass_marginals",
    "plot_simplex",
    "tree_layout",
]
