"""Attributes as one array each, in which None marks a missing value."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import chain
from typing import Any

import numpy as np

from ..core.checks import ParameterError, refuse, show
from ..core.types import Array, Floats, Ints

MOMENT = date | np.datetime64
DURATION = timedelta | np.timedelta64


class Rearranged(Mapping[Any, Array]):
    """Columns in which entry i is ``column[index[i]]``, or a blank where that is −1."""

    def __init__(self, columns: Mapping[Any, Array], index: Ints) -> None:
        self._columns, self._index = columns, index

    def __getitem__(self, name: Any) -> Array:
        column, is_known = self._columns[name], self._index >= 0
        make = np.empty if column.dtype == object else np.zeros  # None, or else 0
        rearranged = make((len(is_known), *column.shape[1:]), column.dtype)
        rearranged[is_known] = column[self._index[is_known]]
        return rearranged

    def __contains__(self, name: Any) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[Any]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def integer_labels(labels: Sequence[Any]) -> Array | None:
    """The labels as an array, if all of them are integers."""
    kinds = set(map(type, labels))
    if not all(kind is int or issubclass(kind, np.integer) for kind in kinds):
        return None
    try:
        return np.array(labels, np.int64)
    except OverflowError:
        return np.array(labels, object)


def label_numbers(labels: Sequence[Any]) -> Array | None:
    """`integer_labels`, also where a file has turned them all into text."""
    if all(type(label) is str and label.isdecimal() for label in labels):
        labels = list(map(int, labels))
    return integer_labels(labels)


def to_column(values: list[Any]) -> Array:
    """Pack values, as numbers only where `to_values` would give them back unchanged."""
    kinds = set(map(type, values))
    if kinds == {tuple} and len(set(map(len, values))) == 1:
        if set(map(type, chain.from_iterable(values))) == {float}:
            return np.array(values)
    elif kinds == {float} or kinds == {bool}:
        return np.array(values)
    elif kinds == {int} and -(2**63) <= min(values) <= max(values) < 2**63:
        return np.array(values, np.int64)
    return np.fromiter(values, object, len(values))


def to_values(column: Array) -> list[Any]:
    """Unpack a column into plain Python values, with a row as a tuple."""
    if column.ndim == 2:
        return list(zip(*column.T.tolist(), strict=True))
    # tolist would turn nanosecond times into integers.
    return list(column) if column.dtype.kind in "mM" else column.tolist()


def to_numbers(
    name: str, column: Array, labels: Sequence[Any], owner: Ints | None = None
) -> Floats:
    """A column as floats, NaN where missing. Strings of digits count, for GML.

    `owner` is each entry's vertex, where there is not one entry for each.
    """
    try:
        if column.ndim == 1:
            return column.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    values = to_values(column)
    i = next(i for i, value in enumerate(values) if not _is_number(value))
    vertex = show(labels[i if owner is None else owner[i]])
    raise refuse(f"the {name!r} of vertex {vertex}", "a number", values[i])


def to_steps(column: Array | None, labels: Sequence[Any]) -> Array | None:
    """A `step` column as integers if all are whole, or else as `to_numbers` has it.

    Datetimes and timedeltas are counted in their `common_unit`.
    """
    if column is None or (column.dtype.kind == "i" and column.ndim == 1):
        return column
    if (clock := to_clock("the steps", column)) is not None:
        ticks, missing = to_ticks(clock, common_unit([clock])), np.isnat(clock)
        return np.where(missing, np.nan, ticks) if missing.any() else ticks
    if column.dtype.kind in "uO" and all(
        isinstance(x, int | np.integer) and abs(int(x)) < 2**63 for x in column
    ):
        return column.astype(np.int64)  # as floats, nanoseconds would merge
    step = to_numbers("step", column, labels)
    whole = (abs(step) < 2**63).all() and (step % 1 == 0).all()
    return step.astype(np.int64) if whole else step


def common_unit(clocks: Sequence[Array]) -> str:
    """The longest unit, up to a day, in which all gaps within each clock are whole."""
    gaps = np.concatenate([np.diff(clock[~np.isnat(clock)]) for clock in clocks])
    return np.datetime_data(_coarsest(gaps).dtype)[0]


def to_ticks(clock: Array, unit: str) -> Ints:
    return clock.astype(f"{clock.dtype.kind}8[{unit}]").astype(np.int64)


def to_clock(name: str, column: Array) -> Array | None:
    """A column of datetimes or timedeltas as numpy's, or None for any other column.

    Times with a zone become UTC. The unit is the longest, up to a day, that loses
    nothing, so it does not depend on the library that the times came from.
    """
    if column.ndim != 1 or column.dtype.kind not in "mMO":
        return None
    if column.dtype == object:
        kinds = set(map(type, column)) - {type(None)}
        if not kinds or not all(issubclass(k, MOMENT | DURATION) for k in kinds):
            return None
        is_ready = kinds == {np.datetime64}
        column = column.astype("M8") if is_ready else _numpy_times(name, column)
    return _coarsest(column)


def _coarsest(column: Array) -> Array:
    for unit in "D", "h", "m", "s", "ms", "us":
        rounded = column.astype(f"{column.dtype.kind}8[{unit}]")
        if ((rounded.astype(column.dtype) == column) | np.isnat(column)).all():
            return rounded
    return column


def _numpy_times(name: str, times: Array) -> Array:
    forms = {
        (isinstance(time, DURATION), getattr(time, "tzinfo", None) is None)
        for time in times
        if time is not None and time == time
    }
    if len(forms) > 1:
        raise ParameterError(
            f"{name} must be of one kind: all datetimes with a time zone, all without "
            "one, or all timedeltas"
        )
    are_durations = any(is_duration for is_duration, _ in forms)
    return np.array(list(map(_numpy_time, times)), "m8" if are_durations else "M8")


def _numpy_time(time: Any) -> Any:
    if time != time:  # NaT
        return None
    if hasattr(time, "to_numpy"):  # numpy alone would drop pandas' nanoseconds
        return time.to_numpy()
    if isinstance(time, datetime) and (offset := time.utcoffset()) is not None:
        return time.replace(tzinfo=None) - offset
    return time


def _is_number(value: Any) -> bool:
    try:
        return value is None or isinstance(float(value), float)
    except (TypeError, ValueError, OverflowError):
        return False
