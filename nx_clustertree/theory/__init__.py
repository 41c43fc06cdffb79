"""The distributions of the cluster model, and its limiting degree laws."""

from .degrees import degree_law
from .laplace import laplace_transform
from .masses import mass_distribution
from .shares import normalized_mass
from .sums import convolve

__all__ = [
    "convolve",
    "degree_law",
    "laplace_transform",
    "mass_distribution",
    "normalized_mass",
]
