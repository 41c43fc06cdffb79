"""Densities and their integrals, all in logarithms so that tails keep their digits.

Infinities are routine here, so each public method that leads here silences numpy.
"""
