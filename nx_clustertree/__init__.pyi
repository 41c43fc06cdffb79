# The public names. `__init__.py` reads this list, and loads each when first used.

from .core.checks import ParameterError as ParameterError
from .diffusion.divergence import Divergence as Divergence
from .diffusion.fit import fit_diffusion as fit_diffusion
from .diffusion.generator import dirichlet_diffusion_tree as dirichlet_diffusion_tree
from .diffusion.likelihood import diffusion_log_likelihood as diffusion_log_likelihood
from .figures.clusters import draw_clusters as draw_clusters
from .figures.degrees import plot_degree_law as plot_degree_law
from .figures.diffusion import draw_diffusion_tree as draw_diffusion_tree
from .figures.growth import draw_growth as draw_growth
from .figures.layout import tree_layout as tree_layout
from .figures.marginals import plot_mass_marginals as plot_mass_marginals
from .figures.simplex import plot_simplex as plot_simplex
from .fitting.check import Check as Check
from .fitting.result import Fit as Fit
from .fitting.result import Score as Score
from .growth.degrees.choose import degree_law as degree_law
from .growth.degrees.law import DegreeLaw as DegreeLaw
from .growth.inference.fit import fit_growth as fit_growth
from .growth.inference.likelihood import growth_log_likelihood as growth_log_likelihood
from .growth.probabilities import attachment_probabilities as attachment_probabilities
from .growth.pull import Aging as Aging
from .growth.pull import PowerKernel as PowerKernel
from .growth.rules.forest import affine_forest as affine_forest
from .growth.rules.forest import chinese_restaurant_forest as chinese_restaurant_forest
from .growth.rules.free import cluster_free_tree as cluster_free_tree
from .growth.rules.leaf import cluster_leaf_tree as cluster_leaf_tree
from .io.linkage import to_linkage as to_linkage
from .io.newick_out import to_newick as to_newick
from .io.table import from_table as from_table
from .io.tree_files import read_newick as read_newick
from .io.tree_files import read_nexus as read_nexus
from .masses.distribution import Distribution as Distribution
from .masses.laws import Stable as Stable
from .masses.mass import mass_distribution as mass_distribution
from .masses.shares import NormalizedMass as NormalizedMass
from .masses.shares import normalized_mass as normalized_mass
from .masses.sums import convolve as convolve
from .masses.sums import laplace_transform as laplace_transform
from .replicates import ensemble as ensemble
from .trees.arrays import TreeArrays as TreeArrays
from .trees.graph_arrays import GraphArrays as GraphArrays
from .trees.statistics import clusters as clusters
from .trees.statistics import tree_statistics as tree_statistics

__version__: str
