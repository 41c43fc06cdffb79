"""Labels that stand beside their dots."""

import numpy as np
from matplotlib.axes import Axes

from ..core.types import Floats
from ..trees.network import Network
from . import style
from .frame import on_page

_SIDES = np.array(
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]
)
_HEADINGS = _SIDES / np.hypot(*_SIDES.T)[:, None]
_SMALLEST_FONT, _GAP = 5.0, 1.5  # points
_MOST_COMPARISONS = 10**6


class Labels:
    """The texts of one drawing. Each takes the side of its dot that is most clear."""

    def __init__(
        self, ax: Axes, net: Network, points: Floats, texts: dict[int, str], plain: bool
    ) -> None:
        self._ax, self._points, self._vertices = ax, points, list(texts)
        real = net.target >= 0
        pairs = np.array([net.source[real], net.target[real]])
        if net.is_forest:  # a label between two siblings could be read as either's
            member, owner = pairs[:, np.argsort(pairs[1], kind="stable")]
            adjacent = np.array([member[:-1], member[1:]])[:, owner[:-1] == owner[1:]]
            pairs = np.hstack([pairs, adjacent])
        self._ends, self._others = np.hstack([pairs, pairs[::-1]])
        self._font = style.font_size()
        self._size = self._fitting_size()
        paper = style.tint(ax, style.ink(), 0)[0]
        backing = {"boxstyle": "round,pad=0.08", "fc": paper, "lw": 0, "alpha": 0.75}
        self._texts = [
            ax.annotate(
                text, tuple(points[v]), (0, 0), textcoords="offset points", gid="label",
                ha="center", va="center", size=self._size, bbox=backing, zorder=2.5,
                in_layout=False, **(style.PLAIN if plain else {}),
            )
            for v, text in texts.items()
        ]  # fmt: skip
        # Measuring is slow, so it is done once, in units of the font size.
        pixels = np.reshape([t.get_window_extent().size for t in self._texts], (-1, 2))
        self._shapes = np.nan_to_num(pixels) * (72 / ax.figure.dpi) / self._size
        if texts:
            self._widen_the_view()

    def show(self, count: int) -> None:
        """Show those of the first vertices. A legend keeps off the others too."""
        for v, text in zip(self._vertices, self._texts, strict=True):
            text.set_alpha(None if v < count else 0)
            text.get_bbox_patch().set_visible(v < count)  # type: ignore[union-attr]

    def place(self, radii: Floats, ring: float) -> None:
        """Keep off dots of these radii, and if possible off the rings around them."""
        if not self._texts:
            return
        spots = on_page(self._ax, self._points)
        halves, crowding = self._half_sizes(), self._crowding(spots)
        # What is in the way: a middle and a half size for each dot, then each label.
        middles = np.vstack([spots, np.full_like(halves, np.nan)])
        reaches = np.vstack([np.column_stack([radii, radii]), halves])
        page = self._ax.bbox.get_points() * (72 / self._ax.figure.dpi)
        is_affordable = len(halves) * len(middles) <= _MOST_COMPARISONS
        for i, (v, half) in enumerate(zip(self._vertices, halves, strict=True)):
            offsets = _HEADINGS * (max(radii[v], ring) + _GAP) + _SIDES * half
            tried = spots[v] + offsets
            sticks_out = ((tried - half < page[0]) | (tried + half > page[1])).any(1)
            cost = crowding[v] + 3 * sticks_out
            if is_affordable:
                gaps = abs(tried[:, None] - middles) - half
                gaps[:, v] = np.inf
                cost += 8 * (gaps < reaches).all(axis=2).sum(axis=1)
                cost += (gaps[:, : len(spots)] < ring).all(axis=2).sum(axis=1)
            middles[len(spots) + i] = tried[cost.argmin()]
            self._texts[i].xyann = tuple(offsets[cost.argmin()])

    def _fitting_size(self) -> float:
        """The font shrinks as the labels crowd."""
        share = style.size_in_points(self._ax).prod() / max(len(self._vertices), 1)
        return min(max(np.sqrt(share) / 5, _SMALLEST_FONT), self._font)

    def _half_sizes(self) -> Floats:
        size = self._fitting_size()
        for text in self._texts:
            if text.get_fontsize() == self._size:  # or else the user has set it
                text.set_fontsize(size)
        self._size = size
        return self._shapes * [[float(text.get_fontsize()) / 2] for text in self._texts]

    def _crowding(self, spots: Floats) -> Floats:
        """For each side of each vertex, the cosine of the angle to a neighbour."""
        crowding = np.full((len(spots), len(_SIDES)), -1.0)
        with np.errstate(invalid="ignore"):
            along = spots[self._others] - spots[self._ends]
            cosines = along @ _HEADINGS.T / np.hypot(*along.T)[:, None]
        np.fmax.at(crowding, self._ends, cosines)
        return crowding + 0.02 * np.arange(len(_SIDES))

    def _widen_the_view(self) -> None:
        """Make room for the labels at the far left and the far right."""
        ax, width = self._ax, style.size_in_points(self._ax)[0]
        spots = on_page(ax, self._points[self._vertices])
        x = spots[:, 0] / width - ax.bbox.x0 / ax.bbox.width
        reach = (2 * self._half_sizes()[:, 0] + 12) / width
        left = np.nanmin(x - reach, initial=0).clip(-0.1)
        right = np.nanmax(x + reach, initial=1).clip(max=1.3)
        ends = (ax.transAxes - ax.transData).transform([(left, 0), (right, 0)])
        ax.update_datalim(ends, updatey=False)
        ax.margins(x=0.01)
