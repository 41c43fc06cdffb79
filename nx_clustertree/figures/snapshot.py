"""A tree or a network as it was at one step, for panels and for frames."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from ..core import checks
from ..trees.network import AnyGraph, Network
from . import style
from .frame import Fitter, frame, link_opacity
from .labels import Labels
from .layout import Placement, edge_segments, read_network
from .legend import Key, Rank, add_keys
from .sizes import DotSizes
from .steps import Steps
from .styling import Styling, category_keys

_KINDS = {"leaf": "leaf", "deep vertex": "deep", "newest wave": "newest"}
"""Each with its label for when room is short."""

_WIDEST_DOT = 7.0  # points


class Moment(NamedTuple):
    """The end of one step."""

    count_born: int
    title: str


def read_growth(G: AnyGraph) -> Network:
    net = read_network(G)
    checks.whole("the number of vertices in G", len(net), 1)
    return net


def moments(net: Network, steps: Any, usual: int, most: int) -> list[Moment]:
    """One for each of the user's `steps`, or else about the `usual` number."""
    own = Steps(net)
    shown = own.spread(usual) if steps is None else own.checked(steps, most)
    counts = np.searchsorted(own.born, shown, side="right")
    return list(map(Moment, counts.tolist(), own.titles(shown)))


class Snapshot:
    """The marks on one axes. Their places and sizes do not depend on what is shown.

    `last` is the latest moment that they will be asked to show. Unless the user has set
    the sizes, the newest vertices are at least `least_new` points wide, so that they
    can be found in a crowd.
    """

    def __init__(
        self, ax: Axes, net: Network, placement: Placement, styling: Styling,
        last: Moment, least_new: float = 3.5,
    ) -> None:  # fmt: skip
        self._ax, self._points, self._born = ax, placement.points, net.arrival
        self._crosses, self._least_new = not net.is_forest, least_new
        self._styling = styling
        is_colored = styling.faces is not None
        self.sizes = styling.sizes and DotSizes(ax, *styling.sizes, is_colored)
        real = net.target >= 0
        self._source, self._target = net.source[real], net.target[real]
        self._segments = edge_segments(net.target, self._points, net.source)
        paper, grey = (style.tint(ax, style.ink(), strength) for strength in (0, 0.7))
        # Among the user's colours, any colour of ours could be taken for one of them.
        new = style.tint(ax, style.ink() if is_colored else style.VERMILION, 1)
        old = style.tint(ax, style.ink(), 0.35) if is_colored else grey
        self._faces = np.vstack([paper, grey, paper if is_colored else new])
        self._outlines = np.vstack([old, old, new])
        self._unseen_links = style.lines(ax, [], colors="none", linewidths=_WIDEST_DOT)
        self._unseen_dots = style.dots(ax, self._points[:0], "", color="none")
        self._edges = style.lines(ax, [], gid="edges")
        self._vertices = style.dots(ax, self._points[:0], "vertices")
        frame(ax, placement)
        self._labels = Labels(ax, net, self._points, *styling.texts)
        ax.set_title("step", fontsize="medium")
        self.show(last)
        self._most, self._most_links = len(self._is_new), len(self._link_is_new)
        self._fitter = Fitter(ax, placement, self._resize)

    def show(self, moment: Moment) -> None:
        count, (faces, strokes, *_) = moment.count_born, self._styling
        links = np.searchsorted(self._source, count)
        self._is_new = self._born[:count] == self._born[count - 1]
        self._link_is_new = self._is_new[self._source[:links]]
        is_deep = np.bincount(self._target[:links], minlength=count) > 0
        kind = np.where(self._is_new, 2, is_deep)  # its place in `_KINDS`
        self._edges.set_segments(list(self._segments[:links]))
        if strokes is not None:
            strokes.paint(self._edges, slice(links))
        if faces is None:
            self._vertices.set_facecolor(self._faces[kind])
        else:
            faces.paint(self._vertices, slice(count))
        self._vertices.set(offsets=self._points[:count], edgecolor=self._outlines[kind])
        self._labels.show(count)
        self._ax.title.set_text(moment.title)

    def reserve_room(self) -> None:
        """Lay unseen marks over all that is shown now, for a legend to keep off."""
        self._unseen_links.set_segments(self._edges.get_segments())
        self._unseen_dots.set_offsets(self._vertices.get_offsets())

    def legend_keys(self) -> list[Key]:
        """Those for the sizes come last."""
        faces, strokes, *_ = self._styling
        looks = zip(_KINDS.items(), self._faces, self._outlines, strict=True)
        kinds = [
            Key(style.key(name, ms=5, mfc=face, mec=edge), Rank.USEFUL, brief)
            for (name, brief), face, edge in looks
        ]
        sizes = self.sizes.keys() if self.sizes else []
        return category_keys(faces, strokes) + kinds[2 if faces else 0 :] + sizes

    def explain(self, above: bool) -> None:
        legend = add_keys(self._ax, self.legend_keys(), above)
        self.size_the_keys_of(legend)

    def size_the_keys_of(self, legend: Legend) -> None:
        if self.sizes:
            self.sizes.follow(legend)
            self._fitter.fit()

    def _resize(self, room: float) -> None:
        # The room is that of the whole tree, but an early panel can afford more.
        page = np.sqrt(style.size_in_points(self._ax).prod())
        least = min(0.2 * page / np.sqrt(self._most), 3.0)
        diameter = float(np.clip(0.5 * room, least, _WIDEST_DOT))
        thickness = float(np.clip(0.14 * diameter, 0.25, 0.9))
        is_new = self._is_new
        if self.sizes:
            diameters = self.sizes.diameters(room)
        else:
            diameters = np.full(len(self._points), diameter)
            diameters[: len(is_new)][is_new] = max(diameter, self._least_new)
        self._vertices.set_sizes(diameters[: len(is_new)] ** 2)
        self._unseen_dots.set_sizes(diameters[: self._most] ** 2)
        self._labels.place(diameters / 2, 0)
        outline: Any = min(thickness, 0.3 * diameter)
        if self._styling.faces is not None:  # only the outline marks the newest
            outline = np.where(is_new, thickness + 0.3, 0)
        self._vertices.set_linewidth(outline)

        self._edges.set_linewidth((thickness + 0.5 * self._link_is_new).tolist() or 0)
        if self._styling.strokes is None:
            opacity = 1.0
            if self._crosses:
                segments = self._segments[: self._most_links]
                opacity = link_opacity(self._ax, segments, thickness)
            old_and_new = np.column_stack([self._outlines[1:], [opacity, 1]])
            self._edges.set_color(old_and_new[1 * self._link_is_new])
