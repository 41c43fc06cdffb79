"""Degrees against their limiting law."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import is_math_text
from matplotlib.colors import is_color_like
from matplotlib.mathtext import MathTextParser

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..core.types import Floats, Ints
from ..growth.degrees.choose import degree_law
from ..trees.network import AnyGraph
from . import style
from .before_draw import BeforeDraw
from .histograms import histograms, named_graphs
from .legend import add_legend, plain
from .log_axes import band, log_spaced, tidy_log_ticks

_X_LABELS = {"in": "in-degree $k$", "total": "degree $k$"}
_Y_LABELS = {"tail": r"$P(K \geq k)$", "pmf": "$P(K = k)$"}
_MARKERS = "os^Dv<"


@allows_underflow
def plot_degree_law(
    graphs: AnyGraph | Iterable[AnyGraph] | None = None,
    *,
    theory: Any = True,
    kind: Literal["tail", "pmf"] = "tail",
    degree: Literal["in", "total"] | None = None,
    label: str | None = None,
    color: Any = None,
    legend: bool = True,
    ax: Axes | None = None,
    trees: AnyGraph | Iterable[AnyGraph] | None = None,
) -> Axes:
    """Plot the degrees of a graph on log axes, against the law they tend to.

    Every vertex counts in the denominator, for data and theory alike. A log axis has no
    place for k = 0, so that share is in the legend. Call it again to add to the axes.

    Parameters
    ----------
    graphs : networkx graph, TreeArrays or GraphArrays, or an iterable of them
        Any graphs. Several give their median, in a band from the 10th to the 90th
        percentile. Parallel edges and loops count as they do in ``G.degree``.
    theory : bool or a result of `degree_law`, default True
        True draws the law of the model that grew the graphs. If none is known, or their
        models differ, the data are drawn alone and the legend says so.
    kind : {"tail", "pmf"}, default "tail"
        P(K ≥ k), or P(K = k) averaged over bins of equal width on the log axis. The
        legend gives the power of k for the curve that is drawn: that of the tail is
        1 − ``exponent``. Under condensation it says so instead.
    degree : {"in", "total"}, optional
        The default is "total" if a graph is undirected and has a cycle, and otherwise
        "in". In a tree that is the number of children, whichever way the edges point.
    label : str, optional
        A name for the data, which may hold mathtext.
    color : matplotlib colour, optional
        The default is the next in the palette.
    legend : bool, default True
        Whether to draw a legend. It says less where room is short.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.
    trees
        Another name for `graphs`.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If there is no graph, or one is empty.

    Examples
    --------
    >>> G = nxc.cluster_free_tree(10_000, mass_mode="mean", seed=1)
    >>> ax = nxc.plot_degree_law(G)
    >>> data, law = ax.lines
    >>> law.get_ydata()[:3].round(3).tolist()
    [0.333, 0.167, 0.1]
    """
    kind = checks.choice("kind", kind, _Y_LABELS)
    legend = checks.flag("legend", legend)
    if degree is not None:
        checks.choice("degree", degree, _X_LABELS)
    if label is not None and not isinstance(label, str):
        raise checks.refuse("label", "a string", label)
    if color is not None and not is_color_like(color):
        raise checks.refuse("color", "a matplotlib colour", color)
    if not (isinstance(theory, bool | np.bool_) or hasattr(theory, "exponent")):
        raise checks.refuse("theory", "True, False or a result of degree_law", theory)
    if graphs is not None and trees is not None:
        raise ParameterError("trees is another name for graphs: give only one of them")
    given = ("graphs", graphs) if trees is None else ("trees", trees)
    counted, law, remark = _read(*given, degree, theory)
    degree = degree or ("in" if all("in" in each for each in counted) else "total")
    counts = [each[degree] for each in counted]

    seen = np.unique(np.concatenate([np.flatnonzero(h[1:]) + 1 for h in counts]))
    top = int(seen.max(initial=1))
    if kind == "tail":
        # Between the degrees that one graph has, its tail is flat: a median of many
        # would be a staircase of markers.
        k = seen if len(counts) == 1 else log_spaced(top, 10)
        law_k = log_spaced(top, 20)
    else:
        k = law_k = log_spaced(top, 5)
    if degree == "total" and len(seen):  # no bin should start below the least degree
        k, law_k = (np.append(seen[0], each[each > seen[0]]) for each in (k, law_k))
    x, shares = zip(*(_curve(kind, k, _tail(h, k)) for h in counts), strict=True)
    low, median, high = np.quantile(shares, [0.1, 0.5, 0.9], axis=0)
    limit = None if law is None else _curve(kind, law_k, _law_tail(law, degree, law_k))

    ax = style.axes(ax)
    earlier = sum(line.get_gid() == "data" for line in ax.lines)
    color = style.series_color(earlier) if color is None else color
    x_label = _X_LABELS[degree]
    if earlier and ax.get_xlabel() != x_label and "degree $k$" in ax.get_xlabel():
        x_label = "in-degree or total degree $k$"
    ax.set(xscale="log", yscale="log", xlabel=x_label, ylabel=_Y_LABELS[kind])
    name, share_of_0 = _name(label, counts), _share_of_0(counts, degree)
    (data,) = ax.plot(
        x[0][median > 0], median[median > 0], ls="", color=color, mfc="none",
        marker=_MARKERS[earlier % len(_MARKERS)], gid="data",
        label=name + share_of_0 + remark,
    )  # fmt: skip
    _shorten(data, name, name)
    BeforeDraw(ax, _Markers(data).resize)
    if len(counts) > 1:
        if limit is None and (median > 0).sum() > 1:  # to tell it from observed data
            data.set(ls="-", lw=1.2, marker="")
        spread = band(ax, x[0], low, high, color, high[high > 0].min(initial=1) / 1e3)
        spread.set_label(None if earlier else "10th to 90th percentile")
        _shorten(spread, None, None)
    _fit_limits(ax)
    if limit is not None:
        (curve,) = ax.plot(*limit, color=color, lw=1.2, gid="law")
        power = _power(law, kind)
        leaves = f"{float(law.pmf(0)):.1%} leaves, " if degree == "in" else ""
        curve.set_label(rf"$n \to \infty$: {leaves}{power}")
        _shorten(curve, power, None)
    if legend:
        _add_legend(ax)
    return ax


def _read(
    argument: str, graphs: Any, degree: str | None, theory: Any
) -> tuple[list[dict[str, Ints]], Any, str]:
    """Each graph's histograms of degrees, the law to draw, and why there is none."""
    counted, models = [], set()
    for name, G in named_graphs(argument, graphs):
        counted.append(histograms(G, name, degree))
        checks.whole(f"the number of vertices in {name}", len(G), 1)
        record = {**G.graph, "n": None, "initial_size": None}  # sizes may differ
        models.add(repr(sorted((str(key), repr(x)) for key, x in record.items())))
    if not counted:
        raise checks.refuse(argument, "at least one graph", graphs)

    if not isinstance(theory, bool | np.bool_):
        return counted, theory, ""
    if not theory:
        return counted, None, ""
    try:
        # Reading a large graph only to learn that it records no model would be slow.
        law = degree_law(G) if "model" in G.graph else None
    except ParameterError:
        law = None
    if law is None:
        return counted, None, " (no known law)"
    if len(models) > 1:
        return counted, None, " (models differ: no one law)"
    return counted, law, ""


def _law_tail(law: Any, degree: str, k: Ints) -> Floats:
    """P(K ≥ k) in the limit. A total degree adds m links, unless it is a root's."""
    if degree == "in":
        return law.sf(k - 1)
    roots = law.root_share
    return roots * law.sf(k - 1) + (1 - roots) * law.sf(k - 1 - law.m)


def _tail(counts: Ints, k: Ints) -> Floats:
    """P(K ≥ k) in a graph that has ``counts[i]`` vertices of degree i."""
    share = np.append(counts[::-1].cumsum()[::-1], 0) / counts.sum()
    return share[np.minimum(k, len(counts))]


def _curve(kind: str, k: Ints, tail: Floats) -> tuple[Floats, Floats]:
    """The tail itself, or the centre and the mean pmf of each bin [k, next k)."""
    if kind == "tail":
        return k.astype(float), tail
    return np.sqrt(k[:-1] * (k[1:] - 1.0)), -np.diff(tail) / np.diff(k)


def _name(label: str | None, counts: list[Ints]) -> str:
    if label is None:
        count, size = len(counts), counts[0].sum()
        return f"median of {count:,}" if count > 1 else f"n = {size:,}"
    try:
        if is_math_text(label):
            MathTextParser("path").parse(label)
    except ValueError:  # it would fail when the figure is drawn, far from its cause
        label = plain(label)
    return " " + label if label.startswith("_") else label  # or legends would skip it


def _share_of_0(counts: list[Ints], degree: str) -> str:
    share = np.median([histogram[0] / histogram.sum() for histogram in counts])
    if degree == "in":
        return f": {share:.1%} leaves"
    return f": {share:.1%} isolated" if share else ""


def _power(law: Any, kind: str) -> str:
    if law.condensation:
        return "condensation"
    power = law.exponent - (kind == "tail")
    return rf"$\sim k^{{-{power:.3g}}}$" if np.isfinite(power) else "no power tail"


class _Markers:
    """The markers of one curve, which are smaller in a small panel."""

    def __init__(self, line: Any) -> None:
        self._line, self._size = line, line.get_markersize()

    def resize(self) -> None:
        line = self._line
        if line.axes and line.get_markersize() == self._size:  # or the user has set it
            side = np.sqrt(style.size_in_points(line.axes).prod())
            self._size = float(np.clip(0.25 * np.sqrt(side), 2, 12))
            line.set(markersize=self._size, markeredgewidth=0.2 * self._size)


def _fit_limits(ax: Axes) -> None:
    """Frame the data of every call so far. A law may fall far below them."""
    k, share = (
        np.concatenate(
            [line.get_data()[i] for line in style.lines_that_share(ax, axis, "data")]
        )
        for i, axis in enumerate("xy")
    )
    ax.set_xlim(0.8 * k.min(initial=k.max(initial=1)), 1.5 * k.max(initial=7))
    ax.set_ylim(share.min(initial=0.2) / 2.5, 1.3)
    tidy_log_ticks(ax)


def _shorten(artist: Any, brief: str | None, briefest: str | None) -> None:
    """Keep what a short legend says for an artist, for this call and later ones."""
    artist._short_labels = {artist.get_label(): (brief, briefest)}


def _add_legend(ax: Axes) -> None:
    """Of every labelled artist. A label that the user has set is never shortened."""
    handles, labels = ax.get_legend_handles_labels()
    shorter = (
        getattr(handle, "_short_labels", {}).get(label, (label, label))
        for handle, label in zip(handles, labels, strict=True)
    )
    brief, briefest = zip(*shorter, strict=True)
    wordings: Any = {"labels": labels, "brief": brief, "briefest": briefest}
    add_legend(ax, handles, framed=True, handlelength=1.1, **wordings)
