"""Dates as the ticks of an axis or of a colorbar."""

from datetime import tzinfo
from typing import Any

from matplotlib.colors import Normalize, make_norm_from_scale
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.scale import LinearScale


class _DateScale(LinearScale):
    def __init__(self, axis: Any, zone: tzinfo) -> None:
        self._zone = zone

    def set_default_locators_and_formatters(self, axis: Any) -> None:
        super().set_default_locators_and_formatters(axis)
        locator = AutoDateLocator(self._zone, minticks=3, maxticks=7)
        axis.set_major_locator(locator)
        axis.set_major_formatter(date_formatter(locator, self._zone))


def date_formatter(locator: AutoDateLocator, zone: tzinfo) -> ConciseDateFormatter:
    formatter = ConciseDateFormatter(locator, zone)
    # By default a day is shown without its month, which may not be the last tick's.
    formatter.formats[2] = formatter.zero_formats[2] = "%b %d"
    formatter.offset_formats[2] = "%Y"
    return formatter


# A colorbar takes its ticks from the scale of its norm.
@make_norm_from_scale(
    _DateScale, init=lambda zone, vmin=None, vmax=None, clip=False: None
)
class DateNorm(Normalize):
    """Takes matplotlib's numbers for dates, and the `zone` in which to show them."""
