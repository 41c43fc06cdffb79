"""A hook for marks that are sized in points, when the room for them can change."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes


class BeforeDraw(Artist):
    """Calls `refit` now, and whenever the axes are about to be drawn.

    By then any ``rc_context`` may have ended, so `refit` must not read rcParams. It
    must be a method, or the like, for the figure to be pickled.
    """

    def __init__(self, ax: Axes, refit: Callable[[], None]) -> None:
        super().__init__()
        self._refit = refit
        self.set(zorder=-np.inf, in_layout=False)
        ax.add_artist(self)
        refit()

    def draw(self, renderer: Any) -> None:
        self._refit()
