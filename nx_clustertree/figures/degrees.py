"""In-degrees against their limiting law."""

from collections.abc import Iterable
from typing import Any, Literal

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like
from matplotlib.ticker import LogFormatterSciNotation, LogLocator, NullFormatter

from ..core import checks
from ..core.checks import ParameterError
from ..core.runtime import allows_underflow
from ..core.types import Floats, Ints
from ..growth.degrees.choose import degree_law
from ..trees.arrays import TreeArrays
from ..trees.rooted import AnyTree, Rooted
from . import style

_Y_LABELS = {"tail": r"$P(K \geq k)$", "pmf": "$P(K = k)$"}
_MARKERS = "os^Dv<"


@allows_underflow
def plot_degree_law(
    trees: AnyTree | Iterable[AnyTree],
    *,
    theory: Any = True,
    kind: Literal["tail", "pmf"] = "tail",
    label: str | None = None,
    color: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the in-degrees of a tree on log axes, against the law they tend to.

    Leaves count in the denominator, for data and theory alike. A log axis has no place
    for k = 0, so their share is in the legend. Call it again to add to the same axes.

    Parameters
    ----------
    trees : networkx graph or TreeArrays, or an iterable of them
        Several trees give their median, in a band from the 10th to 90th percentile.
    theory : bool or a result of `degree_law`, default True
        True draws the law of the model that grew the trees. If none is known, or their
        models differ, the data are drawn alone and the legend says so.
    kind : {"tail", "pmf"}, default "tail"
        P(K ≥ k), or P(K = k) averaged over bins of equal width on the log axis. The
        legend gives the power of k for the curve that is drawn: that of the tail is
        1 − ``exponent``. Under condensation it says so instead.
    label : str, optional
        A name for the data, shown as plain text.
    color : matplotlib colour, optional
        The default is the next in the palette.
    ax : matplotlib.axes.Axes, optional
        The default is the current axes.

    Returns
    -------
    matplotlib.axes.Axes

    Raises
    ------
    ParameterError
        If there is no tree, or one is empty or not a forest.

    Examples
    --------
    >>> G = nxc.cluster_free_tree(10_000, mass_mode="mean", seed=1)
    >>> ax = nxc.plot_degree_law(G)
    >>> data, law = ax.lines
    >>> law.get_ydata()[:3].round(3).tolist()
    [0.333, 0.167, 0.1]
    """
    kind = checks.choice("kind", kind, _Y_LABELS)
    if label is not None and not isinstance(label, str):
        raise checks.refuse("label", "a string", label)
    if color is not None and not is_color_like(color):
        raise checks.refuse("color", "a matplotlib colour", color)
    if not (isinstance(theory, bool | np.bool_) or hasattr(theory, "exponent")):
        raise checks.refuse("theory", "True, False or a result of degree_law", theory)
    histograms, law, remark = _read(trees, theory)

    seen = np.unique(np.concatenate([np.flatnonzero(h[1:]) + 1 for h in histograms]))
    top = int(seen.max(initial=1))
    if kind == "tail":
        # Between the degrees that one tree has, its tail is flat: a median of many
        # would be a staircase of markers.
        k = seen if len(histograms) == 1 else _log_spaced(top, 10)
        law_k = _log_spaced(top, 20)
    else:
        k = law_k = _log_spaced(top, 5)
    x, shares = zip(*(_curve(kind, k, _tail(h, k)) for h in histograms), strict=True)
    low, median, high = np.quantile(shares, [0.1, 0.5, 0.9], axis=0)
    limit = None if law is None else _curve(kind, law_k, law.sf(law_k - 1))

    ax = style.axes(ax)
    earlier = sum(line.get_gid() == "data" for line in ax.lines)
    color = style.series_color(earlier) if color is None else color
    ax.set(xscale="log", yscale="log", xlabel="in-degree $k$", ylabel=_Y_LABELS[kind])
    (data,) = ax.plot(
        x[0][median > 0], median[median > 0], ls="", color=color, ms=4, mew=0.8,
        marker=_MARKERS[earlier % len(_MARKERS)], mfc="none", gid="data",
        label=_data_label(label, histograms) + remark,
    )  # fmt: skip
    if len(histograms) > 1:
        if limit is None and (median > 0).sum() > 1:  # to tell it from observed data
            data.set(ls="-", lw=1.2, marker="")
        ax.fill_between(
            x[0], low, high, color=color, alpha=0.2, lw=0, gid="band",
            label=None if earlier else "10th to 90th percentile",
        )  # fmt: skip
    _fit_limits(ax)
    if limit is not None:
        ax.plot(*limit, color=color, lw=1.2, gid="law", label=_law_label(law, kind))
    _add_legend(ax)
    return ax


def _read(trees: Any, theory: Any) -> tuple[list[Ints], Any, str]:
    """Each tree's histogram of in-degrees, the law to draw, and why there is none."""
    if isinstance(trees, nx.Graph | TreeArrays):
        named: Iterable[tuple[str, Any]] = [("trees", trees)]
    elif isinstance(trees, Iterable) and not isinstance(trees, str):
        named = ((f"trees[{i}]", G) for i, G in enumerate(trees))
    else:
        raise checks.refuse("trees", "a tree or a list of trees", trees)
    histograms: list[Ints] = []
    models = []
    for name, G in named:
        tree = Rooted(G, name)
        checks.whole(f"the number of vertices in {name}", len(tree), 1)
        histograms.append(np.bincount(tree.in_degree))
        record = {**G.graph, "n": None, "initial_size": None}  # sizes may differ
        models.append(repr(sorted((str(key), value) for key, value in record.items())))
    if not histograms:
        raise checks.refuse("trees", "at least one tree", trees)

    if not isinstance(theory, bool | np.bool_):
        return histograms, theory, ""
    if not theory:
        return histograms, None, ""
    try:
        law = degree_law(G)
    except ParameterError:
        return histograms, None, " (no known law)"
    if len(set(models)) > 1:
        return histograms, None, " (models differ: no one law)"
    return histograms, law, ""


def _log_spaced(top: int, per_decade: int) -> Ints:
    """Whole numbers from 1 until past `top`, evenly spread on a log axis."""
    count = int(np.log10(top + 1) * per_decade) + 2
    k = np.unique(np.round(10 ** (np.arange(count) / per_decade)).astype(np.int64))
    return k[: np.searchsorted(k, top, side="right") + 1]


def _tail(counts: Ints, k: Ints) -> Floats:
    """P(K ≥ k) in a tree that has ``counts[i]`` vertices of in-degree i."""
    share = np.append(counts[::-1].cumsum()[::-1], 0) / counts.sum()
    return share[np.minimum(k, len(counts))]


def _curve(kind: str, k: Ints, tail: Floats) -> tuple[Floats, Floats]:
    """The tail itself, or the centre and the mean pmf of each bin [k, next k)."""
    if kind == "tail":
        return k.astype(float), tail
    return np.sqrt(k[:-1] * (k[1:] - 1.0)), -np.diff(tail) / np.diff(k)


def _data_label(label: str | None, histograms: list[Ints]) -> str:
    if label is None:
        count, size = len(histograms), histograms[0].sum()
        label = f"median of {count:,} trees" if count > 1 else f"n = {size:,}"
    # matplotlib reads dollars as mathtext, and hides a label that starts with "_".
    label = label.replace("$", r"\$")
    label = " " + label if label.startswith("_") else label
    leaves = np.median([counts[0] / counts.sum() for counts in histograms])
    return f"{label}: {leaves:.1%} leaves"


def _law_label(law: Any, kind: str) -> str:
    power = law.exponent - (kind == "tail")
    tail = rf"$\sim k^{{-{power:.3g}}}$" if np.isfinite(power) else "no power tail"
    if law.condensation:
        tail = "condensation"
    return rf"$n \to \infty$: {float(law.pmf(0)):.1%} leaves, {tail}"


def _fit_limits(ax: Axes) -> None:
    """Frame the data of every call so far. A law may fall far below them."""
    k, share = (
        np.concatenate(
            [line.get_data()[i] for line in style.lines_that_share(ax, axis, "data")]
        )
        for i, axis in enumerate("xy")
    )
    ax.set_xlim(0.8, 1.5 * k.max(initial=7))
    ax.set_ylim(share.min(initial=0.2) / 2.5, 1.3)
    few = k.max(initial=1) < 60
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if few else (1,)))
    ax.xaxis.set_major_formatter("{x:g}" if few else LogFormatterSciNotation())
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.yaxis.set_minor_formatter(NullFormatter())


def _add_legend(ax: Axes) -> None:
    ours = {line.get_label() for line in ax.lines if line.get_gid() in ("data", "law")}
    for text in style.add_legend(ax, loc="best", handlelength=1.4).get_texts():
        if text.get_text() in ours:
            text.set(usetex=False, parse_math=True)
