"""A fit's simulations beside the data that it was fitted to."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core import checks
from ..core.runtime import allows_underflow
from ..core.seeds import Seed
from ..core.types import Array, Floats
from ..fitting.result import Fit
from ..growth.pull import Aging, PowerKernel, Pull
from . import style
from .legend import add_legend
from .log_axes import band, tidy_log_ticks
from .panels import checked_axes, new_panels
from .profiles import Profile, comparison


@allows_underflow
def plot_fit(
    fit: Fit,
    *,
    replicates: int = 200,
    seed: Seed = None,
    axes: Sequence[Axes] | None = None,
) -> Figure:
    """Set the data against simulations from the model that was fitted to them.

    Each panel has the observed curve, the simulations' median, and a band that holds
    the central 95% of them at each point. Even the right model's data may stray a
    little, but a curve that leaves its band for long shows what the model misses.

    A growth fit has panels for in-degree, depth and the age of parents, and one more
    for each of a fitted kernel and aging. A diffusion fit has balance and the depth of
    tips, then the sizes of forks if `theta` was fitted, and lineages through time if
    the times were.

    Parameters
    ----------
    fit : Fit
        From `fit_growth` or `fit_diffusion`. A list of graphs is measured as one graph
        in several parts.
    replicates : int, default 200
        The number of simulations, from 2 to 10⁶.
    seed
        As in `cluster_free_tree`.
    axes : sequence of matplotlib.axes.Axes, optional
        One for each panel. Any that are left over are turned off. The default is a new
        figure.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    ParameterError
        If `fit` is not a fit, or there are too few `axes`.

    See Also
    --------
    Fit.check : the same comparison in numbers.

    Examples
    --------
    >>> fit = nxc.fit_growth(nx.barabasi_albert_graph(300, 1, seed=1))
    >>> [ax.get_xlabel() for ax in nxc.plot_fit(fit, replicates=40, seed=1).axes]
    ['in-degree $k$', 'depth $d$', 'age of parent $t$, in steps']
    """
    if not isinstance(fit, Fit):
        raise checks.refuse("fit", "a result of fit_growth or fit_diffusion", fit)
    simulations = fit._simulations(replicates, seed)
    read, profiles = comparison(fit._observed, fit._statistics(fit._observed))
    kernel, aging = fit.params.get("kernel"), fit.params.get("aging")
    count = len(profiles) + (kernel is not None) + (aging is not None)
    given = [] if axes is None else checked_axes(axes)
    if 0 < len(given) < count:
        raise checks.refuse("axes", f"{count} axes for this fit", axes)
    observed = read(fit._observed)
    simulated = [
        [profile.measure(sample) for profile in profiles]
        for sample in map(read, simulations)
    ]

    columns = 2 if count in (2, 4) else 3
    panels = given or new_panels(count, columns, 0.42 * columns, 0.52)
    unused = iter(panels)
    for profile, rows in zip(profiles, zip(*simulated, strict=True), strict=True):
        _compare(next(unused), profile, profile.measure(observed), np.array(rows))
    if kernel is not None:
        _draw_kernel(next(unused), kernel, observed.in_degree)
    if aging is not None:
        _draw_aging(next(unused), aging, observed.age)
    for ax in unused:
        ax.set_axis_off()
    data, median = panels[0].lines[-2:][::-1]
    add_legend(
        panels[0],
        [data, (panels[0].collections[-1], median)],  # type: ignore[list-item]
        labels=["observed", "simulated: median, 95%"],
        brief=["observed", "simulated"],
    )
    return panels[0].figure.figure


def _compare(ax: Axes, profile: Profile, observed: Floats, simulated: Floats) -> None:
    x = profile.x
    known = ~np.isnan(simulated).all(axis=0)
    ends = np.full((3, len(x)), np.nan)
    ends[:, known] = np.nanquantile(simulated[:, known], [0.025, 0.5, 0.975], axis=0)
    # A tail is measured far beyond its end, to allow for any simulation.
    reach = np.flatnonzero((observed > 0) | (ends[2] > 0)).max(initial=0) + 2
    x, observed, (low, median, high) = x[:reach], observed[:reach], ends[:, :reach]
    ax.set(xlabel=profile.x_label, ylabel=profile.y_label)
    ax.set(xscale=profile.x_scale, yscale=profile.y_scale)
    is_log = profile.y_scale == "log"
    color = style.series_color(0)
    lines = (median, color, "median"), (observed, style.ink(), "observed")
    for y, ink, gid in lines:
        shown = y > 0 if is_log else ~np.isnan(y)
        marker = "o" if gid == "observed" and shown.sum() <= 12 else ""
        ax.plot(x[shown], y[shown], color=ink, marker=marker, ms=3, lw=1.2, gid=gid)
    least = min(y[y > 0].min(initial=1) for y in (observed, median))
    band(ax, x, low, high, color, floor=least / 100 if is_log else 0)
    if is_log:
        ax.set_ylim(least / 1.6, 1.6 * np.nanmax([*observed, *high, least]))
    if x[0] > x[-1] and not ax.xaxis_inverted():
        ax.invert_xaxis()
    if profile.x_scale == "linear" and x.dtype.kind == "i":
        ax.locator_params("x", integer=True)
    tidy_log_ticks(ax)


def _draw_kernel(ax: Axes, kernel: PowerKernel, in_degrees: Array) -> None:
    k = _from_one_to(in_degrees.max())
    ax.set(xlabel="in-degree $k$", ylabel="fitted kernel $K(k)$")
    _draw_curve(ax, "kernel", kernel, k, kernel(k), reach=1e12)


def _draw_aging(ax: Axes, aging: Aging, ages: Array) -> None:
    """Only ratios of A matter, and a hump's own values can be too large for a float."""
    t = _from_one_to(ages.max(initial=1))
    logs = Pull(aging=aging).log_aging(t)
    ax.set(xlabel="age $t$, in steps", ylabel=r"fitted aging $A(t)\,/\,A_{\max}$")
    _draw_curve(ax, "aging", aging, t, np.exp(logs - logs.max()), reach=1e6)


def _from_one_to(top: float) -> Floats:
    """Whole numbers that are close enough together to trace a narrow hump."""
    return np.unique(np.geomspace(1, max(float(top), 2), 1000).round())


def _draw_curve(
    ax: Axes, name: str, curve: Any, x: Floats, y: Floats, reach: float
) -> None:
    """The part that is within a factor of `reach` of 1, and where it leaves."""
    within = np.flatnonzero((1 / reach <= y) & (y <= reach))
    shown = slice(max(within[0] - 1, 0), within[-1] + 2)
    label = "\n".join(f"{key} = {value:.3g}" for key, value in vars(curve).items())
    y = y[shown].clip(1e-100, 1e100)
    ax.plot(x[shown], y, color=style.series_color(0), gid=name)
    ax.set(xscale="log", yscale="log")
    low, high = max(y.min(), 1 / reach), min(y.max(), reach)
    margin = (high / low) ** 0.05
    low, high = low / margin, high * margin
    # A curve that is nearly flat should look so.
    ax.set_ylim(min(low, high / 4), max(high, min(low, high / 4) * 6))
    tidy_log_ticks(ax)
    add_legend(ax, [style.key(label, marker="")], handlelength=0, handletextpad=0)
