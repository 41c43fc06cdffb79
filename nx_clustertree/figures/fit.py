"""A fit's simulations beside the data that it was fitted to."""

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core import checks
from ..core.runtime import allows_underflow
from ..core.seeds import Seed
from ..core.types import Floats
from ..fitting.result import Fit
from . import style
from .legend import add_legend
from .log_axes import band, log_spaced, tidy_log_ticks
from .profiles import Profile, profiles_of, read_parts

_CURVES = {
    "kernel": ("in-degree $k$", "fitted kernel $K(k)$"),
    "aging": ("age $t$, in steps", "fitted aging $A(t)$"),
}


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
        One for each panel. The default is a new figure.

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
    observed = read_parts(fit._observed)
    profiles = profiles_of(observed, fit.params)
    curves = [name for name in _CURVES if fit.params.get(name) is not None]
    count = len(profiles) + len(curves)
    panels = None if axes is None else _checked_axes(axes, count)
    simulated = [
        [profile.measure(parts) for profile in profiles]
        for parts in map(read_parts, simulations)
    ]

    panels = panels or _new_axes(count)
    by_profile = zip(*simulated, strict=True)
    for ax, profile, rows in zip(panels, profiles, by_profile, strict=False):
        _compare(ax, profile, profile.measure(observed), np.array(rows))
    for ax, name in zip(panels[len(profiles) :], curves, strict=True):
        profile = profiles[0 if name == "kernel" else -1]
        seen = profile.x[profile.measure(observed) > 0]
        _draw_curve(ax, name, fit.params[name], int(seen.max(initial=2)))
    data, median = panels[0].lines[-2:][::-1]
    add_legend(
        panels[0],
        [data, (panels[0].collections[-1], median)],  # type: ignore[list-item]
        labels=["observed", "simulated: median, 95%"],
        brief=["observed", "simulated"],
    )
    return panels[0].figure.figure


def _checked_axes(axes: Any, count: int) -> list[Axes]:
    listed = np.ravel(np.array(axes, object)).tolist()
    if len(listed) < count or not all(isinstance(ax, Axes) for ax in listed):
        raise checks.refuse("axes", f"{count} axes for this fit", axes)
    return [style.axes(ax) for ax in listed[:count]]


def _new_axes(count: int) -> list[Axes]:
    import matplotlib.pyplot as plt

    columns = 2 if count in (2, 4) else 3
    rows = -(-count // columns)
    width, height = mpl.rcParams["figure.figsize"]
    size = 0.42 * width * columns, 0.52 * height * rows
    figure = plt.figure(figsize=size, layout="constrained")
    return [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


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


def _draw_curve(ax: Axes, name: str, curve: Any, top: int) -> None:
    """A kernel or an aging, over the in-degrees or the ages in the data."""
    x = log_spaced(max(top, 2), 20)
    y, color = curve(x), style.series_color(0)
    shown = (y > 0) & (y < np.inf)
    shown &= y >= 1e-6 * y[shown].max() if name == "aging" else True
    label = "\n".join(f"{key} = {value:.3g}" for key, value in vars(curve).items())
    ax.plot(x[shown], y[shown], color=color, gid=name)
    x_label, y_label = _CURVES[name]
    ax.set(xscale="log", yscale="log", xlabel=x_label, ylabel=y_label)
    # A curve that is nearly flat should look so.
    low, high = ax.get_ylim()
    ax.set_ylim(min(low, high / 4), max(high, min(low, high / 4) * 6))
    tidy_log_ticks(ax)
    add_legend(ax, [style.key(label, marker="")], handlelength=0, handletextpad=0)
