"""Laplace transforms: Theorem 1."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks
from ..core.checks import as_floats
from ..core.types import Floats, Frozen
from .atoms import atoms
from .laws import Gamma, Scaled, Stable
from .mass import Mass
from .numerics.products import ray_integral
from .numerics.scipy_density import ScipyDensity
from .sums import Sum, Summand, as_summand


def laplace_transform(distribution: Frozen, s: ArrayLike) -> Any:
    """The Laplace transform E exp(−sX) of a mass X.

    It is in closed form for gamma and stable masses, a product for a sum (Theorem 1
    of [1]_), and otherwise computed to a relative 1e-6 or better.

    Parameters
    ----------
    distribution : distribution
        A frozen scipy distribution on [0, ∞), or a result of `mass_distribution` or
        `convolve`.
    s : float or array of float
        From 0 up.

    Returns
    -------
    float or numpy.ndarray

    Raises
    ------
    ParameterError
        If an argument is not as described, or the accuracy cannot be reached.

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> nxc.laplace_transform(nxc.mass_distribution(2), [0, 1, 3])
    array([1.    , 0.25  , 0.0625])
    >>> from scipy import stats
    >>> print(nxc.laplace_transform(stats.lognorm(1), 1).round(6))
    0.381756
    """
    mass, s = as_summand("distribution", distribution), as_floats("s", s)
    if not (s >= 0).all():
        raise checks.refuse("s", "0 or more", s[~(s >= 0)][0])
    mass.broadcast("s", s.shape)
    with np.errstate(all="ignore"):
        return _transform(mass, s)[()]


def _transform(mass: Summand, s: Floats) -> Floats:
    if isinstance(mass, Sum):
        x, y = mass.parts
        return _transform(x, s) * _transform(y, s)
    s = np.where(mass.shape == 0, 0.0, s * mass.scale)
    match mass.law:
        case Gamma():
            return np.exp(-mass.shape * np.log1p(s))
        case Stable(nu=nu):
            return np.exp(-mass.shape * s**nu)
        case Scaled(distribution=distribution):
            s = np.asarray(s * mass.shape)
            values = np.where(s == 0, 1.0, distribution.cdf(0))
            inside = (s > 0) & (s < np.inf)
            method = _summed if mass.is_discrete else _integrated
            values[inside] = method(distribution, s[inside])
            return values
    raise checks.refuse("distribution", "a mass with a known law", mass)


def _summed(distribution: Frozen, s: Floats) -> Floats:
    values, weights = atoms("distribution", distribution)
    return np.array([weights @ np.exp(-rate * values) for rate in s])


def _integrated(distribution: Frozen, s: Floats) -> Floats:
    """exp(−sx) is the exponential density at sx, which makes this a ray integral."""
    densities = [ScipyDensity(distribution), Mass(1.0, Gamma()).density]
    log_speeds = np.column_stack([np.zeros(len(s)), np.log(s)])
    return np.minimum(np.exp(ray_integral(densities, log_speeds, 0)), 1)
