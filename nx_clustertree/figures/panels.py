"""The axes of a figure that has several panels."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from ..core import checks


def checked_axes(axes: Any) -> list[Axes]:
    """A user's axes as a flat list, whatever shape they came in."""
    listed = list(axes) if np.iterable(axes) else axes
    panels = np.array(listed, object).ravel().tolist()
    is_flat = all(isinstance(ax, Axes) and ax.name == "rectilinear" for ax in panels)
    if not (panels and is_flat):
        raise checks.refuse("axes", "rectilinear matplotlib axes, one per panel", axes)
    return panels


def new_panels(count: int, columns: int, width: float, row_height: float) -> list[Axes]:
    """A grid on a new figure. Sizes are in units of the default figure's."""
    import matplotlib.pyplot as plt

    rows = -(-count // columns)
    size = np.multiply(mpl.rcParams["figure.figsize"], [width, rows * row_height])
    figure = plt.figure(figsize=tuple(size), layout="constrained")
    return [figure.add_subplot(rows, columns, i + 1) for i in range(count)]
