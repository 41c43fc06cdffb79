"""Which parts of some axes are covered by marks, in display coordinates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import BboxBase

from ..core.types import Floats


class Covered:
    """Everything that is on the axes now, ours or the user's.

    Each mark is a stroke: a box that is swept along a segment. A dot or a text is a
    stroke of no length.
    """

    def __init__(self, ax: Axes, renderer: Any = None) -> None:
        self._point = ax.figure.dpi / 72
        self._filled: list[Path] = []
        kinds = ax.lines, ax.collections, ax.patches, ax.texts, ax.images, ax.child_axes
        shown = [artist for kind in kinds for artist in kind if artist.get_visible()]
        with np.errstate(all="ignore"):  # a log axis has no place for some points
            parts = [part for artist in shown for part in self._of(artist, renderer)]
        strokes = np.vstack([np.empty((0, 6)), *parts])
        self._strokes = strokes[np.isfinite(strokes).all(axis=1)].T.copy()

    def meets(self, box: BboxBase) -> bool:
        """Whether any mark reaches into the box."""
        x, y, dx, dy, reach_x, reach_y = self._strokes
        middle = box.get_points().mean(axis=0)
        x, y = x - middle[0], y - middle[1]
        reach_x, reach_y = reach_x + box.width / 2, reach_y + box.height / 2
        # A segment misses a box if they are apart in x, in y, or across the segment.
        near = (abs(x) < reach_x + abs(dx)) & (abs(y) < reach_y + abs(dy))
        across = abs(x * dy - y * dx) <= reach_x * abs(dy) + reach_y * abs(dx)
        inside = (path.contains_point(tuple(middle)) for path in self._filled)
        return bool((near & across).any()) or any(inside)

    def _of(self, artist: Any, renderer: Any) -> Iterator[Floats]:
        if isinstance(artist, PathCollection):
            spots = artist.get_offset_transform().transform(artist.get_offsets())
            widths = np.resize(np.sqrt(artist.get_sizes()), len(spots))
            yield self._dots(spots, widths + np.max(artist.get_linewidth(), initial=0))
        elif isinstance(artist, Line2D):
            if artist.get_linestyle() != "None":
                yield self._lines(artist, [artist.get_path()])
            if artist.get_marker() not in ("None", "none", "", " "):
                spots = artist.get_transform().transform(artist.get_xydata())
                yield self._dots(spots, artist.get_markersize())
        elif isinstance(artist, Collection | Patch):
            paths: Any = (
                [artist.get_path()] if isinstance(artist, Patch) else artist.get_paths()
            )
            yield self._lines(artist, paths)
            if isinstance(artist, PolyCollection | Patch) and artist.get_fill():
                self._filled += map(artist.get_transform().transform_path, paths)
        else:
            low, high = artist.get_window_extent(renderer).get_points()
            yield np.hstack([(low + high) / 2, 0, 0, abs(high - low) / 2])

    def _dots(self, spots: Floats, widths: Any) -> Floats:
        spots = np.ma.filled(spots, np.nan)
        return self._swept(spots, spots, widths)

    def _lines(self, artist: Any, paths: list[Any]) -> Floats:
        sizes = np.array([len(path.vertices) for path in paths], np.int64)
        if not sizes.any():
            return np.empty((0, 6))
        vertices = np.concatenate([path.vertices for path in paths])
        spots = artist.get_transform().transform(vertices)
        widths = np.resize(artist.get_linewidth(), len(paths)).repeat(sizes)
        starts = sizes.cumsum() - sizes
        is_joined = np.ones(len(spots) + 1, bool)
        is_joined[starts] = False
        for start, path in zip(starts.tolist(), paths, strict=True):
            if path.codes is not None:
                is_joined[start : start + len(path)] = path.codes != Path.MOVETO
        ends = np.flatnonzero(is_joined[:-1])
        return self._swept(spots[ends - 1], spots[ends], widths[ends])

    def _swept(self, start: Floats, end: Floats, widths: Any) -> Floats:
        """Rows of a stroke's middle, half its span, and its reach in x and in y."""
        reach = np.broadcast_to(widths * self._point / 2, len(start))
        return np.column_stack([(start + end) / 2, (end - start) / 2, reach, reach])
