"""Random trees for networkx: the cluster model and Dirichlet diffusion trees."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.checks import ParameterError
from .generators.cluster import (
    affine_forest,
    chinese_restaurant_forest,
    cluster_free_tree,
    cluster_leaf_tree,
)
from .generators.diffusion import dirichlet_diffusion_tree
from .models.divergence import Divergence
from .models.laws import Stable
from .replicates import ensemble
from .structure.chances import attachment_probabilities
from .structure.shape import clusters, tree_statistics
from .trees.arrays import TreeArrays

if TYPE_CHECKING:
    from .figures.clusters import draw_clusters
    from .figures.degrees import plot_degree_law
    from .figures.diffusion import draw_diffusion_tree
    from .figures.growth import draw_growth
    from .figures.layout import tree_layout
    from .figures.marginals import plot_mass_marginals
    from .figures.simplex import plot_simplex
    from .observed.diffusion.fit import fit_diffusion
    from .observed.diffusion.likelihood import diffusion_log_likelihood
    from .observed.fitting.result import Fit
    from .observed.formats.linkage import to_linkage
    from .observed.formats.newick_in import read_newick
    from .observed.formats.newick_out import to_newick
    from .observed.formats.table import from_table
    from .observed.growth.fit import fit_growth
    from .observed.growth.likelihood import growth_log_likelihood
    from .theory.degrees.choose import degree_law
    from .theory.laplace import laplace_transform
    from .theory.masses import mass_distribution
    from .theory.shares import normalized_mass
    from .theory.sums import convolve

__version__ = "0.1.0"

# These need scipy or matplotlib, which take several times as long to import as all of
# the rest. They load when first used.
_ON_DEMAND = {
    "convolve": "theory.sums",
    "degree_law": "theory.degrees.choose",
    "laplace_transform": "theory.laplace",
    "mass_distribution": "theory.masses",
    "normalized_mass": "theory.shares",
    "draw_clusters": "figures.clusters",
    "draw_diffusion_tree": "figures.diffusion",
    "draw_growth": "figures.growth",
    "plot_degree_law": "figures.degrees",
    "plot_mass_marginals": "figures.marginals",
    "plot_simplex": "figures.simplex",
    "tree_layout": "figures.layout",
    "Fit": "observed.fitting.result",
    "diffusion_log_likelihood": "observed.diffusion.likelihood",
    "fit_diffusion": "observed.diffusion.fit",
    "fit_growth": "observed.growth.fit",
    "from_table": "observed.formats.table",
    "growth_log_likelihood": "observed.growth.likelihood",
    "read_newick": "observed.formats.newick_in",
    "to_linkage": "observed.formats.linkage",
    "to_newick": "observed.formats.newick_out",
}

__all__ = [
    "Divergence",
    "Fit",
    "ParameterError",
    "Stable",
    "TreeArrays",
    "affine_forest",
    "attachment_probabilities",
    "chinese_restaurant_forest",
    "cluster_free_tree",
    "cluster_leaf_tree",
    "clusters",
    "convolve",
    "degree_law",
    "diffusion_log_likelihood",
    "dirichlet_diffusion_tree",
    "draw_clusters",
    "draw_diffusion_tree",
    "draw_growth",
    "ensemble",
    "fit_diffusion",
    "fit_growth",
    "from_table",
    "growth_log_likelihood",
    "laplace_transform",
    "mass_distribution",
    "normalized_mass",
    "plot_degree_law",
    "plot_mass_marginals",
    "plot_simplex",
    "read_newick",
    "to_linkage",
    "to_newick",
    "tree_layout",
    "tree_statistics",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
