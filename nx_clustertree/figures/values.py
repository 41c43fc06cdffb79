"""Users' values as numbers that can go on an axis or a colour scale."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any, NamedTuple

import numpy as np
from matplotlib.dates import date2num

from ..core.types import Floats
from ..trees.columns import to_clock, to_column


class Quantities(NamedTuple):
    numbers: Floats
    """NaN where a value is missing. Dates and durations are in days."""
    zone: tzinfo | None = None
    """The time zone in which to show dates, or None if these are not dates."""


def quantities(name: str, values: list[Any]) -> Quantities | None:
    """Numbers, dates or durations, or None if the values are not all of one such kind.

    Text counts if it spells a number or an ISO date, as files and `from_table` have it.
    """
    if has_underscores(values):
        return None
    if (clock := to_clock(name, column := to_column(values))) is not None:
        if clock.dtype.kind == "M":
            zone = getattr(values[0], "tzinfo", None) or UTC
            return Quantities(date2num(clock), zone)
        return Quantities(clock / np.timedelta64(1, "D"))
    with suppress(TypeError, ValueError, OverflowError):
        return Quantities(column.astype(float)) if column.ndim == 1 else None
    with suppress(TypeError, ValueError):
        dates = [text and datetime.fromisoformat(text) for text in values]
        return quantities(name, [date or None for date in dates])
    return None


def has_underscores(values: list[Any]) -> bool:
    """If so they are names, though Python reads both "1_11" and "11_1" as 111."""
    return any(isinstance(value, str) and "_" in value for value in values)


def blanked(values: list[Any]) -> list[Any]:
    """The values, with None for each that is missing in any library's manner."""
    return [None if _is_missing(value) else value for value in values]


def _is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value
    # This knows pandas' NA and NaT, and numpy's masked entries, with no import.
    return not np.ndim(value) and str(value) in ("nan", "<NA>", "NaT", "--")
