"""What the theory tests share."""

import numpy as np
from scipy import integrate, special, stats

SHARES = np.array([1e-6, 1e-3, 0.05, 0.3, 0.5, 0.7, 0.95, 1 - 1e-3, 1 - 1e-6])


def assert_close(actual, expected, rtol=1e-6):
    """Relative accuracy, wherever the expected value is 1e-200 or more."""
    np.testing.assert_allclose(actual, expected, rtol, atol=1e-200, equal_nan=False)


def disguised_gamma(shape, scale=1.0):
    """``stats.gamma`` would be recognised, and never reach the quadrature."""
    return stats.gengamma(shape, 1, scale=scale)


def disguised_levy(shape):
    return stats.invgamma(0.5, scale=shape**2 / 4)


def quad(f, low, high):
    return integrate.quad(f, low, high, epsabs=0, epsrel=1e-10, limit=200)[0]


def unit_rule(step=1 / 16, reach=3.0):
    """The tanh-sinh rule on (0, 1): nodes, their complements and weights."""
    t = np.arange(-reach, reach + step / 2, step)
    p, q = special.expit(np.pi * np.sinh(t)), special.expit(-np.pi * np.sinh(t))
    return p, q, step * np.pi * np.cosh(t) * p * q
