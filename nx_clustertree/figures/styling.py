"""Styling keywords, as ``nx.draw_networkx`` takes them or as an attribute's name.

The functions here only check and look up, so call them before anything is drawn. What
they return is in order of birth.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.collections import Collection
from matplotlib.colors import (
    Colormap,
    ListedColormap,
    Normalize,
    is_color_like,
    to_rgba,
    to_rgba_array,
)
from matplotlib.dates import date2num
from matplotlib.lines import Line2D

from ..core import checks
from ..core.checks import ParameterError
from ..core.types import Array, Floats
from ..trees.columns import to_clock, to_column, to_values
from ..trees.rooted import Rooted
from . import style

MISSING = "#999999"
MAX_KEYS = 20
"""With more categories than this, a legend would be no help."""

_MEASURED = "in_degree", "depth"
"""Names that need not be stored in the graph."""


@dataclass
class Coloring:
    """A colour for each vertex or link: a row of RGBA, or a number for `cmap`."""

    values: Floats
    cmap: Colormap | None = None
    categories: dict[str, Any] = field(default_factory=dict)
    """The colour of each category, by name."""
    norm: Normalize = field(default_factory=Normalize)

    @property
    def varies(self) -> bool:
        return self.cmap is not None or bool((self.values != self.values[:1]).any())

    def paint(self, marks: Collection, which: Any = slice(None)) -> None:
        """Colour dots or lines that are on their axes, and that stand for `which`.

        Numbers share one scale among all the marks painted. The last of these becomes
        the axes' current image, so that ``plt.colorbar()`` finds it.
        """
        if self.cmap is None:
            marks.set_color(self.values[which])
            return
        numbers = np.ma.masked_invalid(self.values)
        self.norm.autoscale_None(numbers)
        marks.set(array=numbers[which], cmap=self.cmap, norm=self.norm)
        marks.axes._sci(marks)  # type: ignore[union-attr]

    def keys(self, marker: str = "o") -> list[Line2D]:
        """Legend entries for the categories, if there are any."""
        named = self.categories if len(self.categories) <= MAX_KEYS else {}
        return [
            style.key(literal(name), marker, color=color, ms=5)
            for name, color in named.items()
        ]


def vertex_colors(tree: Rooted, node_color: Any, cmap: Any = None) -> Coloring | None:
    """One colour, an attribute's name, or a colour, number or category for each."""
    cmap = _checked_cmap(cmap)
    if node_color is None:
        return None
    if (column := _attribute(tree, node_color)) is not None:
        return _coloring("node_color", column, cmap, is_data=True)
    if (color := _one_color(node_color, len(tree))) is not None:
        return Coloring(np.tile(color, (len(tree), 1)))
    column = _per_vertex(tree, "node_color", node_color, "a colour")
    return _coloring("node_color", column, cmap, is_data=False)


def literal(name: Any) -> str:
    """A name from data, as a legend will show it letter for letter."""
    text = str(name).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text  # legends skip these


def _attribute(tree: Rooted, name: Any) -> Array | None:
    if not isinstance(name, str):
        return None
    column = tree.column(name)
    return getattr(tree, name) if column is None and name in _MEASURED else column


def _per_vertex(tree: Rooted, name: str, values: Any, single: str) -> Array:
    """A value for each vertex, from a dict by label or a sequence in G's order."""
    if isinstance(values, str):
        names = ", ".join(map(repr, dict.fromkeys([*tree.vertex_data, *_MEASURED])))
        raise checks.refuse(name, f"{single} or the name of one of {names}", values)
    if hasattr(values, "items"):  # a pandas Series goes by its index too
        by_label = dict(values.items())
        if by_label and by_label.keys().isdisjoint(tree.labels):
            raise ParameterError(
                f"no key of {name} is a vertex of G: use the vertices as keys, or "
                "pass a list in G's order"
            )
        return to_column([by_label.get(label) for label in tree.labels])
    column = _sequence(name, values, len(tree), single, "vertices")
    return column if tree.order is None else column[tree.order]


def _sequence(name: str, values: Any, count: int, single: str, things: str) -> Array:
    try:
        column = to_column(list(values))
    except TypeError:
        allowed = f"{single}, an attribute's name, or a value for each of the {things}"
        raise checks.refuse(name, allowed, values) from None
    if len(column) not in (1, count):
        raise ParameterError(
            f"{name} has {len(column):,} values, but G has {count:,} {things}"
        )
    return column if len(column) == count else column.repeat(count, axis=0)


def _checked_cmap(cmap: Any) -> Colormap | None:
    try:
        return None if cmap is None else mpl.colormaps.get_cmap(cmap)
    except (TypeError, ValueError):
        raise checks.refuse("cmap", "a colormap or the name of one", cmap) from None


def _one_color(value: Any, count: int) -> Floats | None:
    """As in ``scatter``, three numbers for three vertices are values and not RGB."""
    if not is_color_like(value):
        return None
    is_one_each = len(value) == count and not isinstance(value[0], str)
    return None if is_one_each else np.array(to_rgba(value))


def _coloring(
    name: str, column: Array, cmap: Colormap | None, *, is_data: bool
) -> Coloring:
    """Read a column as colours, or else as numbers, or else as categories.

    In data, text such as "0.5" is a number. In a list it is matplotlib's grey.
    """
    values = [None if _is_missing(value) else value for value in to_values(column)]
    kinds = set(map(type, values)) - {type(None)}
    numbers = None if kinds <= {bool, np.bool_} else _numbers(name, to_column(values))
    if numbers is None or (str in kinds and not is_data):
        with suppress(TypeError, ValueError):
            if kinds.isdisjoint({bool, np.bool_}):
                colors = [MISSING if value is None else value for value in values]
                return Coloring(np.array(list(map(to_rgba, colors))))
    if numbers is None:
        return _by_category(values, cmap)
    cmap = cmap or mpl.colormaps[mpl.rcParams["image.cmap"]]
    return Coloring(numbers, cmap.with_extremes(bad=MISSING))


def _is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value
    # pandas' NA and NaT, numpy's NaT and masked entries are known by how they print.
    return value is None or str(value) in ("nan", "<NA>", "NaT", "--")


def _numbers(name: str, column: Array) -> Floats | None:
    """Numbers, or dates as matplotlib counts them. NaN marks those that are missing."""
    if (clock := to_clock(name, column)) is not None:
        is_date = clock.dtype.kind == "M"
        return date2num(clock) if is_date else clock / np.timedelta64(1, "D")
    with suppress(TypeError, ValueError, OverflowError):
        return column.astype(float) if column.ndim == 1 else None
    return None


def _by_category(values: list[Any], cmap: Colormap | None) -> Coloring:
    names = [None if value is None else str(value) for value in values]
    distinct = sorted({name for name in names if name is not None})
    colors = dict(zip(distinct, _palette(len(distinct), cmap), strict=True))
    missing = to_rgba_array(MISSING)[0]
    rows = np.array([missing if name is None else colors[name] for name in names])
    if None in names:
        colors["(missing)"] = missing
    return Coloring(rows.reshape(-1, 4), categories=colors)


def _palette(count: int, cmap: Colormap | None) -> Floats:
    """Colours that all differ: the usual series, unless there are too few of those."""
    if cmap is None:
        series = to_rgba_array([style.series_color(i) for i in range(count)])
        if len(np.unique(series, axis=0)) == count:
            return series
        cmap = mpl.colormaps["tab10" if count <= 7 else "turbo"]
    is_qualitative = isinstance(cmap, ListedColormap) and count <= cmap.N <= MAX_KEYS
    return cmap(np.arange(count) if is_qualitative else np.linspace(0, 1, count))
