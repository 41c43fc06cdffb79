"""The times of a table: their order, their steps, and a form that files can hold."""

import math
from datetime import UTC, tzinfo
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from ..core.checks import ParameterError, positive, refuse, show
from ..core.types import Array, Ints
from ..trees.columns import DURATION, to_clock, to_column
from .cells import RowName, spelled_number

_DAY = np.timedelta64(1, "D")


class Times:
    """A column of times, held as its `distinct` values in order and each row's `rank`.

    Nothing is turned into a float that a float would round, such as nanoseconds.
    """

    def __init__(self, cells: list[Any], zone: tzinfo | None, name: RowName) -> None:
        self.zone = zone
        column = to_column(cells)
        if (clock := to_clock("times", column)) is not None:
            column = clock
        if column.dtype == object or not np.isfinite(column).all():
            _check_cells(cells, name)
            column = _as_one_type(cells)
        try:
            self.distinct, self.rank = np.unique(column, return_inverse=True)
        except TypeError as error:
            raise ParameterError(
                f"times must be all numbers or all datetimes of one kind: {error}"
            ) from None

    def writable(self) -> Array:
        """Each row's time as an int or a float, or else as text that loses nothing."""
        times = self.distinct
        if times.dtype.kind == "M":
            # ISO 8601 readers expect seconds, unless the times are plain dates.
            if self.zone is not None or times.dtype != "M8[D]":
                times = times.astype(np.promote_types(times.dtype, "M8[s]"))
            times = np.datetime_as_string(times, None, "UTC" if self.zone else "naive")
            times = times.astype(object)
        elif times.dtype.kind not in "if":
            times = to_column([str(time) for time in times])
        return times[self.rank]

    def steps(self, resolution: Any) -> Ints:
        """The step of each distinct time."""
        if resolution is None:
            return np.arange(len(self.distinct))
        if self.distinct.dtype.kind in "mM":
            return self._clock_steps(resolution)
        return self._number_steps(resolution)

    def _clock_steps(self, resolution: Any) -> Ints:
        length: Any = to_clock("resolution", to_column([resolution]))
        in_months = getattr(resolution, "dtype", None) in ("m8[M]", "m8[Y]")
        if not isinstance(resolution, DURATION) or in_months or not length > 0 * _DAY:
            allowed = "a positive timedelta of fixed length, for times like these"
            raise refuse("resolution", allowed, resolution)
        times = self.distinct
        if self.zone is not None and length.dtype == _DAY.dtype:
            # A day has 23 or 25 hours when the clocks change. The hour that they
            # repeat must not lead back into the day before.
            utc = (time.replace(tzinfo=UTC) for time in times.astype("M8[s]").tolist())
            offsets = [time.astimezone(self.zone).utcoffset() for time in utc]
            times = np.maximum.accumulate(times + np.array(offsets, "m8[s]"))
        return (times - times[0]) // length

    def _number_steps(self, resolution: Any) -> Ints:
        times = self.distinct
        if not isinstance(times[0], Real | Decimal):
            raise refuse("times", "numbers or datetimes to have a resolution", times[0])
        if isinstance(resolution, DURATION):
            raise refuse("resolution", "a number, as the times are", resolution)
        length = positive("resolution", resolution)
        # Floats only come near the times that were meant, as 0.3 falls short of
        # 3 × 0.1. A time within rounding of a step's start belongs to that step.
        rounding = np.spacing(abs(times).max()) if times.dtype == float else 0
        elapsed = times.astype(object) - times[:1].astype(object)
        if length <= 2 * rounding or elapsed[-1] >= length * 2**48:
            raise refuse("resolution", "coarser than the times' rounding", resolution)
        if not rounding and length.is_integer():
            return (elapsed // int(resolution)).astype(np.int64)
        elapsed = (elapsed.astype(float) + rounding) * (1 + 2 * np.finfo(float).eps)
        return (elapsed // length).astype(np.int64)


def _check_cells(times: list[Any], name: RowName) -> None:
    if blanks := [v for v, time in enumerate(times) if time is None]:
        raise ParameterError(
            f"{name(blanks[0])} has no time (blank times: {len(blanks):,} of "
            f"{len(times):,}): give every row one, or leave the times out"
        )
    if texts := [v for v, time in enumerate(times) if isinstance(time, str | bytes)]:
        # One stray word makes a reader leave a whole column of numbers as text.
        v = next((v for v in texts if spelled_number(times[v]) is None), texts[0])
        raise ParameterError(
            f"times must be numbers or datetimes, but {name(v)} has the text "
            f"{show(times[v])}: parse the column first, as with pandas.to_datetime or "
            "pandas.to_numeric"
        )
    for v, time in enumerate(times):
        if isinstance(time, float | np.floating) and math.isinf(time):
            raise refuse(f"the time in {name(v)}", "finite", time)


def _as_one_type(times: list[Any]) -> Array:
    """Floats, if the times are numbers that print the same as floats.

    GEXF gives an attribute one type, and networkx writes no Decimal or float32.
    """
    numbers = list(map(spelled_number, times))
    if all(x is not None and x == spelled_number(float(x)) for x in numbers):
        return np.array(numbers, float)
    return np.fromiter(times, object, len(times))
