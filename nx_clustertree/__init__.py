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
from .structure import attachment_probabilities, clusters, tree_statistics
from .trees.arrays import TreeArrays

if TYPE_CHECKING:
    from .figures import (
        draw_clusters,
        draw_diffusion_tree,
        draw_growth,
        plot_degree_law,
        plot_mass_marginals,
        plot_simplex,
        tree_layout,
    )
    from .observed import (
        Fit,
        diffusion_log_likelihood,
        fit_diffusion,
        fit_growth,
        from_table,
        growth_log_likelihood,
        read_newick,
        to_linkage,
        to_newick,
    )
    from .theory import (
        convolve,
        degree_law,
        laplace_transform,
        mass_distribution,
        normalized_mass,
    )

__version__ = "0.1.0"

# These need scipy or matplotlib, which take several times as long to import as all of
# the rest. They load when first used.
_ON_DEMAND = {
    "convolve": "theory",
    "degree_law": "theory",
    "laplace_transform": "theory",
    "mass_distribution": "theory",
    "normalized_mass": "theory",
    "draw_clusters": "figures",
    "draw_diffusion_tree": "figures",
    "draw_growth": "figures",
    "plot_degree_law": "figures",
    "plot_mass_marginals": "figures",
    "plot_simplex": "figures",
    "tree_layout": "figures",
    "Fit": "observed",
    "diffusion_log_likelihood": "observed",
    "fit_diffusion": "observed",
    "fit_growth": "observed",
    "from_table": "observed",
    "growth_log_likelihood": "observed",
    "read_newick": "observed",
    "to_linkage": "observed",
    "to_newick": "observed",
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
