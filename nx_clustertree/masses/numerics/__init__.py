"""Densities and their integrals, all in logarithms so that tails keep their digits."""
