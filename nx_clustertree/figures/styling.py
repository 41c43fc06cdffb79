"""Styling keywords, as ``nx.draw_networkx`` takes them or as an attribute's name.

The functions here only check and look up, so call them before anything is drawn. What
they return is in order of birth.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, NamedTuple

import matplotlib as mpl
import networkx as nx
import numpy as np
from matplotlib.collections import Collection
from matplotlib.colors import (
    CSS4_COLORS,
    TABLEAU_COLORS,
    Colormap,
    ListedColormap,
    Normalize,
    is_color_like,
    to_hex,
    to_rgba,
    to_rgba_array,
)
from matplotlib.lines import Line2D

from ..core import checks
from ..core.checks import ParameterError
from ..core.types import Array, Floats, Ints
from ..trees.columns import to_column, to_values
from ..trees.network import AnyGraph, Network
from . import style
from .dates import DateNorm
from .legend import Key, Rank, plain
from .values import blanked, has_underscores, quantities

MISSING = "#999999"
MAX_KEYS = 20
"""With more categories than this, a legend would be no help."""

_MEASURED = "in_degree", "depth"
"""Names that need not be stored in the graph."""

_COLOR_CODE = re.compile(r"#\w{6,8}|(tab|xkcd):.+|[(\[].+")
_COMMON_COLORS = [name.removeprefix("tab:") for name in TABLEAU_COLORS]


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

    def keys(self, of_links: bool = False) -> list[Line2D]:
        """Legend entries for the categories, if there are any."""
        look: Any = {"marker": "", "ls": "-"} if of_links else {"ms": 5}
        named = self.categories if len(self.categories) <= MAX_KEYS else {}
        return [
            style.key(plain(name), color=color, **look) for name, color in named.items()
        ]


class Styling(NamedTuple):
    """All the keywords of one drawing, as the functions below give them."""

    faces: Coloring | None
    strokes: Coloring | None
    sizes: tuple[Floats, str | None] | None
    texts: tuple[dict[int, str], bool]


def checked_styling(
    G: AnyGraph, net: Network, node_color: Any, node_size: Any, edge_color: Any,
    cmap: Any, with_labels: Any, labels: Any,
) -> Styling:  # fmt: skip
    return Styling(
        vertex_colors(net, node_color, cmap),
        link_colors(G, net, edge_color, cmap),
        None if node_size is None else vertex_sizes(net, node_size),
        vertex_labels(net, with_labels, labels),
    )


def category_keys(faces: Coloring | None, strokes: Coloring | None) -> list[Key]:
    """Edges that are coloured as their vertices are need no keys of their own."""
    handles = [
        *(strokes.keys(of_links=True) if strokes else []),
        *(faces.keys() if faces else []),
    ]
    distinct = {(h.get_label(), to_hex(h.get_color())): h for h in handles}
    return [Key(handle, Rank.VITAL) for handle in distinct.values()]


def vertex_colors(net: Network, node_color: Any, cmap: Any = None) -> Coloring | None:
    """One colour, an attribute's name, or a colour, number or category for each."""
    cmap = _checked_cmap(cmap)
    if node_color is None:
        return None
    if (column := _attribute(net, node_color)) is not None:
        return _coloring("node_color", column, cmap, is_data=True)
    if (color := _one_color(node_color, len(net))) is not None:
        return Coloring(np.tile(color, (len(net), 1)))
    column = _per_vertex(net, "node_color", node_color, "a colour")
    return _coloring("node_color", column, cmap, is_data=False)


def link_colors(
    G: AnyGraph, net: Network, edge_color: Any, cmap: Any = None
) -> Coloring | None:
    """As `vertex_colors`, for each link that is not a root's stub.

    A name is that of an edge attribute, or else one of the vertex at the newer end.
    """
    cmap = _checked_cmap(cmap)
    if edge_color is None:
        return None
    real = net.target >= 0
    count = int(real.sum())
    if isinstance(edge_color, str):
        if (column := net.column(edge_color, edge=True)) is not None:
            return _coloring("edge_color", column[real], cmap, is_data=True)
        if (column := _attribute(net, edge_color)) is not None:
            by_vertex = _coloring("edge_color", column, cmap, is_data=True)
            return replace(by_vertex, values=by_vertex.values[net.source[real]])
    if (color := _one_color(edge_color, count)) is not None:
        return Coloring(np.tile(color, (count, 1)))
    if isinstance(edge_color, str):
        names = *net.edge_data, *net.vertex_data
        raise _no_such_name("edge_color", "a colour", names, edge_color)
    column = _sequence("edge_color", edge_color, count, "a colour", "edges")
    return _coloring("edge_color", column[_edge_places(G, net)], cmap, is_data=False)


def vertex_sizes(net: Network, node_size: Any) -> tuple[Floats, str | None]:
    """The values of an attribute and its name, or else areas in points² and None."""
    if isinstance(name := node_size, str):
        if name in net.vertex_data:
            return net.optional(name), name
        if name in _MEASURED:
            return getattr(net, name).astype(float), name
    one_each = [node_size] if checks.is_number(node_size) else node_size
    column = _per_vertex(net, "node_size", one_each, "a number")
    areas = checks.vector("node_size", to_values(column), "made of numbers")
    if not (good := (areas >= 0) & (areas < np.inf)).all():
        v = good.argmin()
        where = f"the node_size of {net.name(v)}"
        raise checks.refuse(where, "a finite number from 0 up", column[v])
    return areas, None


def vertex_labels(
    net: Network, with_labels: Any, labels: Any
) -> tuple[dict[int, str], bool]:
    """The text for each vertex that has any, and whether it is data, not mathtext."""
    with_labels = checks.flag("with_labels", with_labels)
    if labels is None:
        return dict(enumerate(map(str, net.labels if with_labels else ()))), True
    column = _attribute(net, labels)
    is_data = column is not None
    if column is None:
        column = _per_vertex(net, "labels", labels, "a dict")
    texts = enumerate(blanked(to_values(column)))
    return {v: str(text) for v, text in texts if text is not None}, is_data


def _edge_places(G: AnyGraph, net: Network) -> Ints:
    """Where each link comes in ``G.edges``."""
    ends: Ints
    if isinstance(G, nx.Graph):
        index = {label: v for v, label in enumerate(net.labels)}
        ends = np.array([(index[u], index[v]) for u, v in G.edges()], np.int64)
    else:
        ends = G.edges if net.order is None else np.argsort(net.order)[G.edges]
    # An edge of the user's may point either way, but a link points to the lower number.
    listed = np.sort(ends.reshape(-1, 2)) @ [1, len(net)]
    ours = (net.target + len(net) * net.source.astype(np.int64))[net.target >= 0]
    order = np.argsort(listed)
    return order[np.searchsorted(listed, ours, sorter=order)]


def _no_such_name(
    name: str, single: str, stored: Iterable[Any], value: str
) -> ParameterError:
    names = ", ".join(map(repr, dict.fromkeys([*stored, *_MEASURED])))
    return checks.refuse(name, f"{single} or one of the attributes {names}", value)


def _attribute(net: Network, name: Any) -> Array | None:
    if not isinstance(name, str):
        return None
    column = net.column(name)
    return getattr(net, name) if column is None and name in _MEASURED else column


def _per_vertex(net: Network, name: str, values: Any, single: str) -> Array:
    """A value for each vertex, from a dict by label or a sequence in G's order."""
    if isinstance(values, str):
        raise _no_such_name(name, single, net.vertex_data, values)
    if isinstance(values, Mapping):
        if values and set(values).isdisjoint(net.labels):
            raise ParameterError(
                f"no key of {name} is a vertex of G: use the vertices as keys, or "
                "pass a list in G's order"
            )
        return to_column([values.get(label) for label in net.labels])
    column = _sequence(name, values, len(net), single, "vertices")
    order = np.arange(len(net)) if net.order is None else net.order
    if hasattr(values, "to_dict") and len(values) == len(net):  # a pandas Series
        index = list(values.index[order])
        if index != list(net.labels) and set(index) == set(net.labels):
            raise ParameterError(
                f"{name} is indexed by the vertices, but not in G's order: pass its "
                "to_dict() to go by the index, or its tolist() to go by position"
            )
    return column[order]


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
    values = blanked(to_values(column))
    kinds = set(map(type, values)) - {type(None)}
    if kinds <= {bool, np.bool_}:
        return _by_category(values, cmap)
    found = quantities(name, values)
    may_be_colors = found is None or (str in kinds and not is_data)
    if may_be_colors and not has_underscores(values):
        with suppress(TypeError, ValueError):
            return _as_colors(values, is_data)
    if found is None:
        if not is_data:
            _refuse_a_misspelt_color(name, values)
        return _by_category(values, cmap)
    cmap = cmap or mpl.colormaps[mpl.rcParams["image.cmap"]]
    norm = Normalize() if found.zone is None else DateNorm(found.zone)  # type: ignore[arg-type]
    return Coloring(found.numbers, cmap.with_extremes(bad=MISSING), norm=norm)


def _refuse_a_misspelt_color(name: str, values: list[Any]) -> None:
    """As categories, a list of colours with a slip in it would all change colour.

    Categories are often colours by chance, as "m", "C1", "none" and "white" are. So it
    takes a colour's code, or a colour's name among near misses, to suspect a slip.
    """
    given = {str(value): value for value in values if value is not None}
    odd = [text for text in given if "_" in text or not is_color_like(given[text])]
    colors = [text.lower() for text in given.keys() - odd]
    has_code = any(map(_COLOR_CODE.fullmatch, colors))
    has_name = any(color in CSS4_COLORS for color in colors)
    if odd and (has_code or (has_name and all(map(_is_nearly_a_color, odd)))):
        raise ParameterError(
            f"{name} holds colours, but {odd[0]!r} is not one: correct it, or, if "
            "these are categories, store them as an attribute and pass its name"
        )


def _is_nearly_a_color(text: str) -> bool:
    """Many words are like some rare colour, as "pear" is like "peru"."""
    return text.startswith(("#", "(", "[", "tab:", "xkcd:")) or any(
        get_close_matches(text.lower(), names, cutoff=cutoff)
        for names, cutoff in [(_COMMON_COLORS, 0.75), (CSS4_COLORS, 0.85)]
    )


def _as_colors(values: list[Any], is_data: bool) -> Coloring:
    rows = np.array([to_rgba(MISSING if value is None else value) for value in values])
    # Data such as "C1" or "white" may only happen to name a colour, so it gets a key.
    words = {value for value in values if isinstance(value, str) and value[0] != "#"}
    return Coloring(rows, categories={w: to_rgba(w) for w in sorted(words) if is_data})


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
