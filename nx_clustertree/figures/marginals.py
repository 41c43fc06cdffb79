"""The density of each share of a normalised mass."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike
from scipy import special

from ..core import checks
from ..core.checks import ParameterError, vector
from ..core.runtime import allows_underflow
from ..core.types import Floats
from ..masses.distribution import Constant
from ..masses.shares import NormalizedMass
from . import style
from .legend import add_legend

MAX_CURVES = 12

_DASHES = ["-", "--", "-.", ":"]
_NEAREST_END = 1e-9
_RIM = 0.04
"""The part of the axis, at either end, in which a pole may leave the plot."""


@allows_underflow
def plot_mass_marginals(
    P: NormalizedMass,
    *,
    shares: ArrayLike | None = None,
    logit: bool = False,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Plot the density of each share of a normalised mass.

    A density that is infinite at 0 or 1 runs off the top, rather than flattening the
    rest. Shares with the same law have one curve.

    Parameters
    ----------
    P : result of `normalized_mass`
    shares : sequence of int, optional
        Which to plot, numbered from 0. The default is all that are not constant.
    logit : bool, default False
        Plot the density of log(p / (1 − p)) on a logit axis. It has no poles, so it
        shows how much probability lies close to 0 and 1.
    legend : bool, default True
        Whether to name the curves, where there is room.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If a chosen share is constant, or there would be more than 12 curves.

    Examples
    --------
    >>> ax = nxc.plot_mass_marginals(nxc.normalized_mass([1, 1, 3], law="levy"))
    >>> [line.get_label() for line in ax.lines]
    ['$p_{0}$, $p_{1}$', '$p_{2}$']
    """
    logit = checks.flag("logit", logit)
    legend = checks.flag("legend", legend)
    sample = typical_shares(P)
    marginals = _chosen(P, shares, sample.shape[1])
    sample = sample[:, list(marginals)]
    limits = _logit_limits(sample) if logit else _linear_limits(sample)
    p = _grid(sample, *limits)
    curves = _curves(marginals, p, logit)

    ax = style.axes(ax)
    top = 1.12 * max(y.max() if logit else _peak_beside_poles(p, y) for _, y in curves)
    if not logit:  # keep poles off the frame
        margin = 0.015 * (limits[1] - limits[0])
        limits = limits[0] - margin, limits[1] + margin
    if style.lines_that_share(ax, "y", "marginal"):
        top = max(top, ax.get_ylim()[1])
    if style.lines_that_share(ax, "x", "marginal"):
        limits = min(limits[0], ax.get_xlim()[0]), max(limits[1], ax.get_xlim()[1])
    earlier = sum(line.get_gid() == "marginal" for line in ax.lines)
    for i, (alike, height) in enumerate(curves, earlier):
        color, dashes = style.series_color(i), _DASHES[i % len(_DASHES)]
        ax.plot(p, height, color=color, ls=dashes, label=_label(alike), gid="marginal")
    if logit:
        ax.set_xscale("logit")
        ax.xaxis.set_minor_locator(NullLocator())
        ax.locator_params("x", nbins=5)
    ax.set(xlim=limits, ylim=(0, top), xlabel="share $p$")
    ax.set_ylabel("density of log-odds" if logit else "density")
    if legend:
        handles, labels = ax.get_legend_handles_labels()
        add_legend(ax, handles, labels=labels, handlelength=1.8)
    return ax


def typical_shares(P: Any) -> Floats:
    """Rows of shares that show where P lies, so that no grid misses a narrow peak.

    They are the same at every call, and leave numpy's global state alone.
    """
    if not isinstance(P, NormalizedMass):
        raise checks.refuse("P", "a result of normalized_mass", P)
    return P.rvs(500, random_state=0)


def share_name(i: int) -> str:
    """Shares are numbered from 0, as in ``P.marginal(i)``."""
    return f"$p_{{{i}}}$"


def _chosen(P: NormalizedMass, shares: Any, count: int) -> dict[int, Any]:
    """The marginal of each share that is to be plotted."""
    marginals = {}
    allowed = "a non-empty sequence of indices"
    listed = range(count) if shares is None else vector("shares", shares, allowed)
    for place, index in enumerate(listed):
        i = checks.whole(f"shares[{place}]", index, 0, count - 1)
        if not isinstance(marginal := P.marginal(i), Constant):
            marginals[i] = marginal
        elif shares is not None:
            raise ParameterError(f"share {i} of P is constant, so it has no density")
    if marginals:
        return marginals
    if shares is not None:
        raise checks.refuse("shares", allowed, shares)
    raise ParameterError("P has only one mass above 0, so no share has a density")


def _linear_limits(sample: Floats) -> tuple[float, float]:
    """All of [0, 1], unless the shares keep to a small part of it."""
    low, high = sample.min(), sample.max()
    if not 0 < high - low < 0.3:
        return 0.0, 1.0
    margin = 0.1 * (high - low)
    return max(low - margin, 0.0), min(high + margin, 1.0)


def _logit_limits(sample: Floats) -> tuple[float, float]:
    odds = _log_odds(sample)
    low, high = np.quantile(odds, [0.002, 0.998], axis=0)
    margin = 0.1 * (high.max() - low.min()) or 5.0
    ends = special.expit(np.array([low.min() - margin, high.max() + margin]))
    return tuple(ends.clip(_NEAREST_END, 1 - _NEAREST_END))


def _grid(sample: Floats, low: float, high: float) -> Floats:
    """Points that are close together near the ends and wherever a share is narrow."""
    ends = _log_odds(np.array([low, high]))
    even_odds = np.linspace(ends[0], ends[1], 201)
    parts = [np.linspace(low, high, 201), special.expit(even_odds)]
    least, most = sample.min(axis=0), sample.max(axis=0)
    for i in np.flatnonzero(most - least < (high - low) / 4)[:MAX_CURVES]:
        margin = (most[i] - least[i]) / 2
        parts.append(np.linspace(least[i] - margin, most[i] + margin, 101))
    return np.unique(np.concatenate(parts).clip(*special.expit(ends)))


def _curves(marginals: dict[int, Any], p: Floats, logit: bool) -> list[Any]:
    """Each different density at `p`, after a list of the shares that have it."""
    curves: list[tuple[list[int], Floats]] = []
    for i, marginal in marginals.items():
        height = marginal.pdf(p) * (p * (1 - p) if logit else 1)
        for alike, known in curves:
            if np.allclose(known, height, rtol=1e-6, atol=1e-300):
                alike.append(i)
                break
        else:
            curves.append(([i], height))
        if len(curves) > MAX_CURVES:
            raise ParameterError(
                f"P's shares have more than {MAX_CURVES} different densities, which "
                "is too many to read: choose some with shares=[...]"
            )
    return curves


def _peak_beside_poles(p: Floats, height: Floats) -> float:
    """The greatest height, leaving out an end at which it is still climbing steeply."""
    rim = _RIM * (p[-1] - p[0])
    shown = np.ones(len(p), bool)
    for end, distance in (0, p), (-1, 1 - p):
        nearby = np.abs(distance - 2 * distance[end]).argmin()
        if distance[end] < 2 * _NEAREST_END and height[end] > 1.005 * height[nearby]:
            shown &= distance > rim
    # If the poles hold all the probability, what is left should look like 0.
    return float(height[shown].max(initial=0.1 / (p[-1] - p[0])))


def _label(shares: list[int]) -> str:
    names = [share_name(i) for i in shares[:3]]
    more = f" and {len(shares) - 3:,} more" if len(shares) > 3 else ""
    return ", ".join(names) + more


def _log_odds(p: Floats) -> Floats:
    return special.logit(p.clip(_NEAREST_END, 1 - _NEAREST_END))
