"""A legend that keeps off the data: at each draw it moves, shrinks or is left out."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.offsetbox import VPacker
from matplotlib.transforms import Bbox

from . import style
from .covered import Covered

SMALLEST_FONT = 6.0
MOST_ROOM = 0.2
"""The greatest share of the axes' height that is cleared for a legend."""

MOST_VITAL_ROOM = 0.4
"""The same, for a legend without which the drawing cannot be read."""

_MOST_AREA = 0.36
_SCALES = 1.0, 0.85, 0.72
_ANCHORS: dict[Any, Any] = {
    "upper right": "NE", "upper left": "NW", "upper center": "N", "lower left": "SW",
    "lower right": "SE", "center right": "E", "center left": "W", "lower center": "S",
}  # fmt: skip


class Rank(IntEnum):
    """Where room is short, the lowest keys are dropped first."""

    MINOR = 0
    USEFUL = 1
    VITAL = 2


class Key(NamedTuple):
    handle: Any
    rank: Rank
    brief: str | None = None
    """A shorter label than the handle's own."""


def add_keys(ax: Axes, keys: Sequence[Key], above: bool) -> Legend:
    """`add_legend` for keys that do not all matter as much."""
    top = max(key.rank for key in keys)
    brief, briefest = (
        [k.brief or k.handle.get_label() if k.rank >= rank else None for k in keys]
        for rank in (min(Rank.USEFUL, top), top)
    )
    return add_legend(
        ax,
        [key.handle for key in keys],
        brief=brief,
        briefest=None if briefest == brief else briefest,
        above=above,
        vital=top == Rank.VITAL,
        handlelength=0.8 if top == Rank.VITAL else 1.4,
    )


def add_legend(
    ax: Axes,
    handles: Sequence[Artist],
    *,
    labels: Sequence[str] | None = None,
    brief: Sequence[str | None] | None = None,
    briefest: Sequence[str | None] | None = None,
    above: bool = False,
    vital: bool = False,
    framed: bool = False,
    **options: Any,
) -> Legend:
    """Give the axes a legend. Call this last, once the limits and sizes are set.

    `labels` default to the handles' own, and are mathtext: see `plain`. `brief`, and
    then `briefest`, have what to say for each handle where room is short, or None.
    `above` is for a drawing that fills its axes: the legend runs along the top, where
    the y limit is raised for it if that costs little, or more if it is `vital`.
    `framed` is for keys that could be taken for data points. `options` go to
    matplotlib.
    """
    labels = [str(h.get_label()) for h in handles] if labels is None else labels
    wordings = [wording for wording in (labels, brief, briefest) if wording]
    legend = _FittedLegend(ax, handles, wordings, above, options)
    outline = {"fc": "none", "ec": style.tint(ax, style.ink(), 0.35)[0], "lw": 0.5}
    legend.get_frame().set(visible=framed, **outline)
    ax.legend_ = legend
    if above:
        legend.clear_the_top(vital)
    return legend


def plain(name: Any) -> str:
    """A label that shows a name from the data as it is."""
    return str(name).replace("$", r"\$")


class _FittedLegend(Legend):
    """It finds its own place and size, until the user changes either or its text."""

    def __init__(
        self, ax: Axes, handles: Sequence[Any], wordings: list[Any], above: bool,
        options: dict[str, Any],
    ) -> None:  # fmt: skip
        options = {
            "fontsize": style.font_size(), "borderaxespad": 0.3, "borderpad": 0.3,
            "columnspacing": 1.0, "handlelength": 1.4, "handletextpad": 0.4,
            "labelspacing": 0.35, **options,
        }  # fmt: skip
        self._left_out = False
        # The labels are set later, since matplotlib hides one that starts with "_".
        super().__init__(ax, handles, ["-"] * len(handles), loc="best", **options)
        self._ax, self._above = ax, above
        self._wordings = wordings
        self._full_size = self.prop.get_size_in_points()
        self._table: Any = self.get_children()[0].get_children()[1]
        self._entries = self._table.get_children()[0].get_children()
        for text in self.texts:
            text.set(usetex=False, parse_math=True)
        self._reset()

    def remove(self) -> None:
        if self._ax.legend_ is self:
            self._ax.legend_ = None

    def get_visible(self) -> bool:
        return super().get_visible() and not (self._left_out and self._is_automatic())

    def get_in_layout(self) -> bool:
        return super().get_in_layout() and not self._is_automatic()

    def draw(self, renderer: Any) -> None:
        if super().get_visible() and self._is_automatic():
            self._left_out = not self._settle(renderer)
        super().draw(renderer)

    def clear_the_top(self, is_vital: bool) -> None:
        """Raise the y limit by the height of the best form that needs little room."""
        ax = self._ax
        ax.apply_aspect()
        spare = 2 * self._margin()  # for marks that reach past the old limit
        # Slightly smaller letters, or fewer words, are better than a third row.
        three_rows = 4.5 * self._full_size * ax.figure.dpi / 72
        most = min(MOST_ROOM * ax.bbox.height, three_rows)
        height = np.inf
        for box in self._forms(None):
            if (height := min(height, box.height + spare)) <= most:
                break
        most = MOST_VITAL_ROOM * ax.bbox.height if is_vital else most
        share = height / ax.bbox.height if height <= most else 0
        self._reset()
        strip = Bbox.from_extents(0, 1 - share, 1, 1).transformed(ax.transAxes)
        if share and Covered(ax).meets(strip):
            to_data = ax.transAxes - ax.transData
            ax.set_ylim(*to_data.transform([(0, 0), (0, 1 / (1 - share))])[:, 1])

    def _settle(self, renderer: Any) -> bool:
        """Take the best form and place that cover nothing, if there are any."""
        covered, places = Covered(self._ax, renderer), list(_ANCHORS)
        places.sort(key=lambda place: self._above and place != "upper center")
        for box in self._forms(renderer):
            for place in places:
                spot = box.anchored(_ANCHORS[place], container=self._ax.bbox)
                if not covered.meets(spot.padded(-self._margin())):
                    self.set_loc(place)
                    self._ours = self._settings()
                    return True
        self._reset()
        return False

    def _forms(self, renderer: Any) -> Iterator[Bbox]:
        """Take each form that the axes can hold, and give its box with its margin."""
        # Fewer words are better than the smallest letters.
        usual = product(self._wordings, _SCALES[:-1])
        for labels, scale in [*usual, (self._wordings[-1], _SCALES[-1])]:
            size = max(scale * self._full_size, min(SMALLEST_FONT, self._full_size))
            count = sum(label is not None for label in labels)
            widths = {-(-count // rows) for rows in range(1, count + 1)}
            for columns in sorted(widths, reverse=self._above):
                self._arrange(labels, size, columns)
                box = self.get_window_extent(renderer).padded(self._margin())
                shares = np.divide(box.size, self._ax.bbox.size)
                if shares.max() <= 1 and shares.prod() <= _MOST_AREA:
                    yield box
                    if self._above:  # more rows would only reach further down
                        break

    def _arrange(self, labels: Any, size: float, columns: int) -> None:
        shown: list[Artist] = []
        for entry, text, label in zip(self._entries, self.texts, labels, strict=True):
            text.set_text(label or "")
            text.set_fontsize(size)
            shown += [] if label is None else [entry]
        self.get_title().set_fontsize(size)
        gap = self.labelspacing * size
        self._table.get_children()[:] = [
            VPacker(0, gap, align="baseline", children=shown[i::columns])
            for i in range(columns)  # to be read row by row
        ]
        self._table.sep = self.columnspacing * size
        self._table.set_figure(self.figure)

    def _reset(self) -> None:
        self._arrange(self._wordings[0], self._full_size, 1)
        self.set_loc("best")
        self._ours = self._settings()

    def _margin(self) -> float:
        return float(self.borderaxespad * self._full_size * self._ax.figure.dpi / 72)

    def _settings(self) -> tuple[Any, ...]:
        texts = [(text.get_text(), text.get_fontsize()) for text in self.texts]
        return texts, self._loc, self.get_bbox_to_anchor() is self._ax.bbox  # type: ignore[attr-defined]

    def _is_automatic(self) -> bool:
        return self._settings() == self._ours
