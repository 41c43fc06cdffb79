"""The joint distribution of masses divided by their sum: Theorem 3."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..core import checks, extended
from ..core.checks import ParameterError, as_floats
from ..core.runtime import errstate
from ..core.seeds import Seed, as_generator
from ..core.types import Array, Floats
from .distribution import NEGLIGIBLE, Constant, Distribution, Size, Values, as_size
from .laws import Gamma, Law, MassLaw, Stable, as_law
from .marginals import draw_log_masses, share
from .mass import Mass, as_shapes
from .numerics.density import check_above_floor, limit_at_end
from .numerics.products import ray_ends, ray_integral
from .scipy_laws import DistributionLike
from .sums import Adder, as_list, as_summands, check_count, family, is_zero

_OFF_SIMPLEX = 1e-6  # lets single-precision shares through


def normalized_mass(
    masses: Iterable[float | DistributionLike], law: Law = "gamma"
) -> "NormalizedMass":
    """The joint distribution of independent masses divided by their sum.

    This is Theorem 3 of [1]_. Gamma masses give the Dirichlet distribution. That, the
    Lévy joint density and all stable marginals are in closed form. Everything else is
    integrated numerically, to a relative 1e-6 or better.

    Parameters
    ----------
    masses : sequence of float or of distributions
        Shapes, each 0 or from 1e-6 to 1e6; or continuous distributions on [0, ∞),
        each scipy's or a `Distribution`; or a mix. A shape of 0 is a share of exactly
        0. Without a closed form, at most 200.
    law : {"gamma", "levy"}, Stable or distribution, default "gamma"
        The law of the masses that are given as shapes.

    Returns
    -------
    NormalizedMass
        Its methods raise `ParameterError` where they cannot reach their accuracy.

    Raises
    ------
    ParameterError
        If an argument is not as described, or every shape is 0.

    See Also
    --------
    mass_distribution, plot_mass_marginals, plot_simplex

    References
    ----------
    .. [1] N. K. Sibisi, "A Cluster Model for Growth of Random Trees", 2021.

    Examples
    --------
    >>> P = nxc.normalized_mass([1, 2, 3], law="levy")
    >>> print(P.pdf([0.2, 0.3, 0.5]).round(6), P.marginal(0).pdf(0.3).round(6))
    0.839135 0.423542
    >>> from scipy import stats
    >>> nxc.normalized_mass([stats.lognorm(1), stats.expon()]).mean().round(4)
    array([0.5884, 0.4116])
    """
    checked = as_law(law)
    listed = as_list("masses", masses, "shapes or distributions")
    is_shape = [checks.is_number(item) for item in listed]
    shapes = as_shapes(
        "masses", [x if given else 0 for x, given in zip(listed, is_shape, strict=True)]
    )
    if all(is_shape) and checked.is_closed:
        return ClosedNormalizedMass(shapes, checked)
    if not any(is_shape) and checked != Gamma():
        raise checks.refuse("law", "left out when no mass is given as a shape", law)
    by_shape = {shape: Mass(shape, checked) for shape in shapes}
    items = zip(listed, shapes, is_shape, strict=True)
    parts = as_summands(
        "masses", [by_shape[a] if given else x for x, a, given in items]
    )
    families = {family(part) for part in parts if not is_zero(part)}
    if len(families) == 1 and None not in families:
        shapes = np.array([part.shape for part in parts if isinstance(part, Mass)])
        return ClosedNormalizedMass(shapes, families.pop()[0])
    positive = np.array([not is_zero(part) for part in parts])
    check_count("masses", int(positive.sum()))
    return NormalizedMass(positive, [part for part in parts if not is_zero(part)])


class NormalizedMass:
    """The distribution of n shares that add up to 1, from `normalized_mass`.

    Examples
    --------
    >>> P = nxc.normalized_mass([1, 0, 3])
    >>> print(P.pdf([0.5, 0, 0.5]).round(4), P.logpdf([0.5, 0, 0.5]).round(4))
    0.75 -0.2877
    >>> P.mean()
    array([0.25, 0.  , 0.75])
    >>> P.rvs(4, random_state=1)[:, 1]
    array([0., 0., 0., 0.])
    >>> print(P.marginal(2).cdf(0.5))
    0.125
    """

    def __init__(self, positive: Array, masses: Sequence[Distribution] = ()) -> None:
        if not positive.any():
            raise ParameterError("masses are all 0; at least one must be positive")
        self._positive, self._count = positive, int(positive.sum())
        self._masses, self._adder = masses, Adder()
        self._marginals: dict[Distribution, Distribution] = {}

    def __repr__(self) -> str:
        return f"<normalized_mass of {len(self._positive)} masses>"

    @errstate(all="ignore")
    def pdf(self, p: ArrayLike) -> Values:
        """The density at `p`, an array of shape (..., n).

        It is with respect to all but one of the shares that are not fixed at 0. It is
        0 if a share is negative. On the boundary it is the limit as the shares that
        are 0 shrink together. Shares that do not add up to 1 are refused.
        """
        return np.exp(self._logpdf(p, NEGLIGIBLE))

    @errstate(all="ignore")
    def logpdf(self, p: ArrayLike) -> Values:
        """The logarithm of `pdf`."""
        return self._logpdf(p, -np.inf)

    @errstate(all="ignore")
    def rvs(self, size: Size = None, random_state: Seed = None) -> Floats:
        """Draw an array of shape ``(*size, n)``, whose last axis adds up to 1."""
        n = len(self._positive)
        shape = as_size(size, n)
        rng = as_generator(random_state, "random_state")
        shares = np.zeros((math.prod(shape), n))
        logs = self._draw_log_masses(len(shares), rng)
        shares[:, self._positive] = special.softmax(logs, axis=1)
        return shares.reshape(*shape, n)

    @errstate(all="ignore")
    def mean(self) -> Floats:
        """The mean of each share."""
        means = np.zeros(len(self._positive))
        means[self._positive] = self._relative_means() if self._count > 1 else 1.0
        return means / means.sum()

    def marginal(self, i: int) -> Distribution:
        """The distribution of share `i`."""
        n = len(self._positive)
        i = checks.whole("i", i, -n, n - 1)
        if self._count == 1 or not self._positive[i]:
            return Constant(float(self._positive[i]))
        return self._marginal(int(self._positive[:i].sum()))

    def _logpdf(self, p: ArrayLike, negligible: float) -> Values:
        p, n = as_floats("p", p), len(self._positive)
        if p.shape[-1:] != (n,):
            raise checks.refuse("the shape of p", f"(..., {n})", p.shape)
        rows = p.reshape(-1, n)
        total = rows.sum(axis=1)
        if (off := abs(total - 1) > _OFF_SIMPLEX).any():
            raise checks.refuse("the sum of the shares p", "1", total[off][0])
        logs = np.where(np.isnan(total), np.nan, -np.inf)
        possible = (rows >= 0).all(axis=1) & ~rows[:, ~self._positive].any(axis=1)
        log_p = np.log((rows / total[:, None])[possible][:, self._positive])
        logs[possible] = self._log_with_limits(log_p, negligible)
        return logs.reshape(p.shape[:-1])[()]

    def _log_with_limits(self, log_p: Floats, negligible: float) -> Floats:
        logs = np.zeros(len(log_p))
        if self._count > 1:
            inside = np.isfinite(log_p).all(axis=1)
            logs[inside] = self._log_density(log_p[inside], negligible)
            edge = log_p[~inside]
            logs[~inside] = limit_at_end(
                lambda depth: self._log_density(
                    np.nan_to_num(edge, neginf=depth), np.inf
                )
            )
        return logs

    # These see only the masses that are not 0.

    def _log_density(self, log_p: Floats, negligible: float) -> Floats:
        return _theorem_3(self._masses, log_p, negligible)

    def _draw_log_masses(self, count: int, rng: np.random.Generator) -> Floats:
        return draw_log_masses(self._masses, count, rng)

    def _relative_means(self) -> Floats:
        return np.array([self._marginal(i).mean() for i in range(self._count)])

    def _marginal(self, i: int) -> Distribution:
        mass = self._masses[i]
        if mass not in self._marginals:
            self._marginals[mass] = share(mass, self._adder.without(self._masses, i))
        return self._marginals[mass]


class ClosedNormalizedMass(NormalizedMass):
    """Shares of masses whose shapes add, of which there may be very many."""

    def __init__(self, shapes: Floats, law: MassLaw) -> None:
        super().__init__(shapes > 0)
        self._shapes, self._law = shapes[shapes > 0], law

    def _log_density(self, log_p: Floats, negligible: float) -> Floats:
        a, half = self._shapes, self._count / 2
        if self._law == Gamma():
            return log_p @ (a - 1) + special.gammaln(a.sum()) - special.gammaln(a).sum()
        if self._count == 2 and isinstance(self._law, Stable):
            return self._marginal(0).density.logpdf(*log_p.T)
        if self._law == Stable(0.5):
            constant = special.gammaln(half) + np.log(a).sum() - half * np.log(np.pi)
            log_rate = np.logaddexp.reduce(2 * np.log(a) - log_p, axis=1)
            return constant - 1.5 * log_p.sum(axis=1) - half * log_rate
        check_count("masses", self._count)
        return _theorem_3([Mass(x, self._law) for x in a], log_p, negligible)

    def _draw_log_masses(self, count: int, rng: np.random.Generator) -> Floats:
        masses = self._law.draw(np.tile(self._shapes, count), count * self._count, rng)
        return extended.to_logs(masses).reshape(-1, self._count)

    def _relative_means(self) -> Floats:
        return self._shapes

    def _marginal(self, i: int) -> Distribution:
        rest = np.delete(self._shapes, i).sum()
        return share(Mass(self._shapes[i], self._law), Mass(rest, self._law))


def _theorem_3(
    masses: Sequence[Distribution], log_p: Floats, negligible: float
) -> Floats:
    densities = [mass.density for mass in masses]
    logs = ray_integral(densities, log_p, len(masses) - 1)
    enter, leave = ray_ends(densities, log_p)
    # A density of exactly 0 is no underflow if the ray misses a support.
    meets = enter.max(axis=1) < leave.min(axis=1)
    floor = max(density.floor for density in densities) - log_p.min(axis=1)
    return check_above_floor(logs, np.where(meets, floor, -np.inf), negligible)
